"""Runs and times whole commands, and prints tables."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / os.environ.get("FIELDMARK_BUILD", "build")
PROGRAM = BUILD / "ui" / "fieldmark"
MODEL = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "fieldmark/model.onnx")

# Only a benchmark that names the installed model gets it.
os.environ["XDG_DATA_HOME"] = "/nonexistent"


@dataclass(frozen=True, order=True)
class Cost:
    """Of one command, from its start to its exit."""

    seconds: float
    cpu_seconds: float
    megabytes: float  # the most that was resident


def run(*command: str | Path | float, input: str = "", folder: Path | None = None) -> str:
    """A command's output. If it fails, so does the benchmark."""
    done = subprocess.run(list(map(str, command)), input=input, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def timed(*command: str | Path | int, input: str = "") -> Cost:
    """Runs a command, whose output is written to a file. If it fails, so does the benchmark."""
    with tempfile.NamedTemporaryFile("r") as figures, tempfile.TemporaryFile() as output:
        # Started from this process, it would be charged with this process's memory.
        words = ["/usr/bin/time", "-f", "%U %S %M", "-o", figures.name, *map(str, command)]
        start = time.perf_counter()
        done = subprocess.run(words, input=input, stdout=output, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(done.stderr)
        user, system, kibibytes = map(float, figures.read().split())
    return Cost(seconds, user + system, kibibytes * 1024 / 1e6)


def median(costs: Iterable[Cost]) -> Cost:
    in_order = sorted(costs)
    return in_order[len(in_order) // 2]


def print_table(title: str, rows: Sequence[Sequence[object]]) -> None:
    """The first row is the header. The first column is set to the left, and the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    print(f"\n{title}")
    for name, *rest in cells:
        print(f"  {name:{first}}" + "".join(f"  {cell:>{width}}" for cell, width in zip(rest, widths)), flush=True)
