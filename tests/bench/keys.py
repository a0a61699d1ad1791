"""Times the screen on a pseudo-terminal: a key to the next picture, a resume, and opening each view.

    python3 tests/bench/keys.py SESSION [--keys N] [--map]

A time runs from the key's write until the last byte of the picture has been read, so it includes the
commit. The answers are random classes, which is the hardest case for the pictures that are prepared
ahead. They go into a copy of the session, which must have classes. CPU time is that of all threads, from
one key to the next: it includes what is prepared ahead, and is less disturbed by other programs.
"""

import argparse
import fcntl
import json
import os
import random
import select
import shutil
import struct
import subprocess
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from timing import PROGRAM, print_table, run

SMALL, LARGE = (80, 24), (200, 50)  # in cells
CELL = (9, 18)  # in pixels
THINKING, TYPING = 0.3, 0.1  # seconds from a picture to a name, and from that to Enter
PATIENCE = 60.0
# The screen asks for a status report when the picture to be labeled is up.
PICTURE_UP, REPORT = b"\033[5n", b"\033[0n"
FRAME_ENDS, PIXELS_END = b"\033[?2026l", b"\0338"
TINT, ENTER, STROKE, UNUSABLE, END = "#", "\r", "[", "/", "\033[F"
ARROWS = [f"\033[{letter}" for letter in "ACBD"]  # clockwise
LEAPS = [f"\033[1;2{letter}" for letter in "ACBD"]
VIEWS = {"map": "\x0f", "review": "\x12", "page": "\x10", "classes": "\x0b", "progress": "\x04", "audit": "%"}


@dataclass(frozen=True)
class Figure:
    """Times are in milliseconds."""

    resume: float  # from the program's start to its first picture
    p50: float  # from a key to the next picture
    p95: float
    scene_p95: float  # until the scene is there too, which follows the patch if it is slow or large
    kilobytes: float  # written for an answer, on average
    cpu: float  # for an answer, on average


class Screen:
    def __init__(self, command: list[str | Path], size: tuple[int, int]) -> None:
        self.master, slave = os.openpty()
        window = struct.pack("4H", size[1], size[0], size[0] * CELL[0], size[1] * CELL[1])
        fcntl.ioctl(slave, termios.TIOCSWINSZ, window)
        self.written = self.pictures = self.frames = 0
        self.tail = b""
        self.painted_at = 0.0
        start = time.perf_counter()
        environment = {"PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        environment |= {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")}
        self.process = subprocess.Popen(command, stdin=slave, stdout=slave, env=environment)
        os.close(slave)
        while self.pictures < 2:  # the first request comes before any picture
            self.read(PATIENCE)
        self.resume = 1000 * (time.perf_counter() - start)

    def read(self, seconds: float) -> None:
        if not select.select([self.master], [], [], seconds)[0]:
            if seconds >= PATIENCE:
                raise TimeoutError("the screen drew nothing")
            return
        fresh = os.read(self.master, 1 << 20)
        data = self.tail + fresh
        pictures = data.count(PICTURE_UP) - self.tail.count(PICTURE_UP)
        if pictures:
            os.write(self.master, REPORT * pictures)
        self.pictures += pictures
        self.frames += data.count(FRAME_ENDS) - self.tail.count(FRAME_ENDS)
        if data.count(PIXELS_END) > self.tail.count(PIXELS_END):
            self.painted_at = time.perf_counter()
        self.written += len(fresh)
        self.tail = data[-len(FRAME_ENDS) :]

    def cpu(self) -> float:
        """The milliseconds that the program's threads have run for."""
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e6

    def think(self, keys: str = "", seconds: float = THINKING) -> None:
        os.write(self.master, keys.encode())
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            self.read(left)

    def time_key(self, key: str, until: str = "pictures") -> float:
        before, start = getattr(self, until), time.perf_counter()
        os.write(self.master, key.encode())
        while getattr(self, until) == before:
            self.read(PATIENCE)
        return 1000 * (time.perf_counter() - start)


@contextmanager
def screen_on_copy(session: Path, size: tuple[int, int], graphics: str) -> Iterator[Screen]:
    with tempfile.NamedTemporaryFile(dir=session.parent, suffix=".fm") as copy:  # sources are relative to it
        shutil.copyfile(session, copy.name)
        os.fsync(copy.fileno())
        screen = Screen([PROGRAM, "label", copy.name, "--graphics", graphics], size)
        try:
            yield screen
        finally:
            screen.process.kill()
            screen.process.wait()
            os.close(screen.master)


def answers_of(session: Path) -> list[str]:
    """The keys that give each class: its digit, or else its name. After a space no digit is a shortcut."""
    status = json.loads(run(PROGRAM, "status", session, "--json"))
    spelling = {entry["name"][0] for entry in status["classes"] if len(entry["name"]) > 1}
    return [
        entry["key"] if entry["key"] and entry["key"] not in spelling else f" {entry['name']}{ENTER}"
        for entry in status["classes"]
    ]


def percentile(times: list[float], rank: int) -> float:
    return sorted(times)[len(times) * rank // 100]


def measure(
    session: Path, keys: int = 100, size: tuple[int, int] = SMALL, graphics: str = "symbols", with_map: bool = False
) -> Figure:
    """Gives `keys` answers. With the map, the scene beside the patch is tinted anew after each."""
    answers, draw, times, scene_times = answers_of(session), random.Random(0), [], []
    with screen_on_copy(session, size, graphics) as screen:
        screen.think(TINT if with_map else "")
        written, cpu = screen.written, screen.cpu()
        for _ in range(keys):
            answer = draw.choice(answers)
            screen.think(answer[:-1], TYPING)
            start = time.perf_counter()
            times.append(screen.time_key(answer[-1]))
            screen.think()
            scene_times.append(max(1000 * (screen.painted_at - start), times[-1]))
        costs = (screen.written - written) / keys / 1000, (screen.cpu() - cpu) / keys
    return Figure(screen.resume, percentile(times, 50), percentile(times, 95), percentile(scene_times, 95), *costs)


def measure_map(session: Path, keys: int, size: tuple[int, int], graphics: str) -> dict[str, tuple[float, ...]]:
    """For each kind of key in the map view: p50 and p95 until the map is whole, KB and CPU per key."""
    answers, draw = answers_of(session), random.Random(0)
    kinds: dict[str, Callable[[int], tuple[str, str]]] = {  # the keys that lead up to the timed one, and that key
        "move": lambda i: ("", ARROWS[i // 5 % 4]),
        "answer": lambda i: (LEAPS[i // 3 % 4], draw.choice(answers)),
        "stroke": lambda i: (STROKE + "".join(LEAPS), draw.choice(answers)),
    }
    figures: dict[str, tuple[float, ...]] = {}
    with screen_on_copy(session, size, graphics) as screen:
        screen.think(VIEWS["map"], 2 * THINKING)
        for kind, keys_of in kinds.items():
            times, written, cpu = [], 0, 0.0
            for i in range(keys):
                lead, key = keys_of(i)
                last = len(key) - 1 if key.endswith(ENTER) else 0
                screen.think(lead + key[:last], 2 * THINKING if lead else TYPING)
                start, written, cpu = time.perf_counter(), written - screen.written, cpu - screen.cpu()
                first_frame = screen.time_key(key[last:], until="frames")
                screen.think()
                times.append(max(1000 * (screen.painted_at - start), first_frame))
                written, cpu = written + screen.written, cpu + screen.cpu()
            figures[kind] = percentile(times, 50), percentile(times, 95), written / keys / 1000, cpu / keys
    return figures


def report_map(session: Path, keys: int) -> None:
    rows: list[tuple[str, ...]] = [("window and key", "p50", "p95", "KB a key", "CPU a key")]
    for size, graphics in (SMALL, "symbols"), (LARGE, "kitty"):
        for kind, figure in measure_map(session, keys, size, graphics).items():
            rows.append((f"{size[0]}x{size[1]} {graphics}, {kind}", *(f"{value:.1f}" for value in figure)))
    print_table(f"Key to the whole map in {session.name}, in ms", rows)


def measure_views(session: Path, size: tuple[int, int] = SMALL, graphics: str = "symbols") -> dict[str, float]:
    """Milliseconds from each view's key to its first frame. The session must have labels."""
    times = {}
    with screen_on_copy(session, size, graphics) as screen:
        for name, key in VIEWS.items():
            screen.think()
            times[name] = screen.time_key(key, until="pictures" if name in ("review", "page", "audit") else "frames")
            if name == "review":
                screen.think("\t")
                times["doubtful"] = screen.time_key("\t")
        screen.think(VIEWS["audit"])
        times["audit again"] = screen.time_key(VIEWS["audit"])
    return times


def measure_correction(session: Path) -> float:
    """Milliseconds that a key waits when it comes just after an old label has been changed in review."""
    with screen_on_copy(session, SMALL, "symbols") as screen:
        screen.think(VIEWS["review"], 2 * THINKING)
        screen.think(END, 2 * THINKING)
        screen.time_key(UNUSABLE, until="frames")
        screen.think(seconds=TYPING / 2)
        return screen.time_key(ARROWS[3], until="frames")


def report(session: Path, keys: int = 100) -> None:
    rows: list[tuple[str, ...]] = [
        ("window and pictures", "resume", "p50", "p95", "scene p95", "KB a key", "CPU a key")
    ]
    for size, graphics in (SMALL, "symbols"), (LARGE, "symbols"), (LARGE, "sixel"), (LARGE, "kitty"):
        for with_map in False, True:
            name = f"{size[0]}x{size[1]} {graphics}" + (", with the map" if with_map else "")
            figure = measure(session, keys, size, graphics, with_map)
            rows.append((name, *(f"{value:.1f}" for value in astuple(figure))))
    print_table(f"Key to next picture in {session.name}, in ms", rows)
    views = measure_views(session)
    print_table("To open a view at 80x24", [("view", "ms"), *((name, f"{ms:.0f}") for name, ms in views.items())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("session", type=Path)
    parser.add_argument("--keys", type=int, default=100, help="answers for each line of the table")
    parser.add_argument("--map", action="store_true", help="time moves, answers and strokes in the map view instead")
    options = parser.parse_args()
    if options.map:
        report_map(options.session, options.keys)
    else:
        report(options.session, options.keys)


if __name__ == "__main__":
    main()
