"""Runs each case of the C test programs as one test."""

import subprocess
from pathlib import Path

import pytest
from support.program import BUILD


def cases():
    for source in sorted(Path(__file__).parent.glob("test_*.c")):
        program = BUILD / "tests" / "unit" / source.stem
        listing = subprocess.run([program, "-l"], capture_output=True, text=True, check=True).stdout
        for path in listing.splitlines():
            if path.startswith("/"):
                yield pytest.param(program, path, id=source.stem + path)


@pytest.mark.parametrize("program, path", cases())
def test_case(program, path):
    done = subprocess.run([program, "-p", path], capture_output=True, text=True, errors="replace", timeout=300)
    assert done.returncode == 0 and f"ok 1 {path}" in done.stdout, done.stdout + done.stderr
