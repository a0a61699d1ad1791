"""The default method's accuracy and confidence, as means over five seeds, beside random selection.

python3 tests/bench/accuracy.py DATA
"""

import csv
import io
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from timing import BUILD, PROGRAM, print_table, run

SEEDS = 5
FASHION = Path("/usr/share/datasets/fashion-mnist")
LABELS = (20, 50, 100, 500, 1000)

Word = str | Path | int | float
Curves = dict[tuple[str, int], dict[str, str]]  # simulate's rows, by method and number of queries


def pools(data: Path) -> dict[str, list[Word]]:
    """What names each pool and its truth to simulate."""
    scenes = sorted(data.glob("dubai/*/images"))
    return {
        "aid": [data / "aid"],
        "eurosat": [data / "eurosat"],
        "msrc": [data / "msrc"],
        "usps": [data / "usps/images.npy", "--truth", data / "usps/labels.npy"],
        "mnist": [data / "mnist/images-idx3-ubyte", "--truth", data / "mnist/labels-idx1-ubyte"],
        "kmnist": [data / "glyphs/kmnist/images.npy", "--truth", data / "glyphs/kmnist/labels.npy"],
        "fashion": [FASHION / "train-images-idx3-ubyte.gz", "--truth", FASHION / "train-labels-idx1-ubyte.gz"],
        "dubai": [*scenes, "--patch", 64, "--truth", data / "dubai", "--ignore", "9B9B9B", "--purity", 0.95],
    }


def simulate(pool: list[Word], at: tuple[int, ...], *options: Word, methods: str = "default") -> Curves:
    text = run(
        PROGRAM, "simulate", *pool, "--at", ",".join(map(str, at)), "--trials", SEEDS, "--methods", methods, *options
    )
    return {(row["method"], int(row["queries"])): row for row in csv.DictReader(io.StringIO(text))}


def figure(curves: Curves, queries: int, column: str = "accuracy", method: str = "default") -> str:
    value = curves[method, queries][column]
    return f"{float(value):.1f}" if value else "-"


def print_curves(curves: dict[str, Curves]) -> None:
    header = ["labels", *LABELS]
    accuracy, confidence = [header], [header]
    for name, curve in curves.items():
        (random,) = {method for method, _ in curve} - {"default"}
        accuracy.append([name, *(f"{figure(curve, n)} ({figure(curve, n, method=random)})" for n in LABELS)])
        confidence.append(
            [name, *(f"{figure(curve, n, 'sure_accuracy')} ({figure(curve, n, 'sure_share')})" for n in LABELS)]
        )
    print_table("Percent right of the items still unlabeled (with random selection)", accuracy)
    print_table("Percent right of the items given 0.9 or more (their share of the pool)", confidence)


def mishaps(folder: Path) -> dict[str, float]:
    """The figures of robustness.c on a folder of class folders."""
    figures = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        session = Path(scratch, "s.fm")
        run(PROGRAM, "new", session, folder)
        names = [Path(row["item"]).parent.name for row in csv.DictReader(io.StringIO(run(PROGRAM, "export", session)))]
        classes = sorted(set(names))
        truth = "".join(f"{classes.index(name)}\n" for name in names)
        for seed in range(SEEDS):
            for line in run(BUILD / "tests/bench/robustness", session, seed, input=truth).splitlines():
                name, value = line.split()
                figures[name].append(float(value))
    return {name: mean(values) for name, values in figures.items()}


def print_hard_cases(data: Path, eurosat: Curves) -> None:
    pool = pools(data)
    dubai = simulate(pool["dubai"], (20, 200))
    batches = simulate(pool["eurosat"], (100,), "--batch", 10)
    wrong = simulate(pool["eurosat"], (300,), "--wrong", 0.1)
    mishap = mishaps(data / "eurosat")
    rows = [
        ("case", "figure"),
        ("dubai: classes found of 5, after 20 labels", figure(dubai, 20, "classes_found")),
        ("dubai: classes found of 5, after 200 labels", figure(dubai, 200, "classes_found")),
        ("eurosat, 100 labels: asked one by one", figure(eurosat, 100)),
        ("eurosat, 100 labels: asked in batches of 10", figure(batches, 100)),
        ("eurosat, 100 labels: before an import", f"{mishap['before_flood']:.1f}"),
        ("eurosat, 100 labels and 200 of one class: mean", f"{mishap['flood_mean']:.1f}"),
        ("eurosat, 100 labels and 200 of one class: worst class", f"{mishap['flood_worst']:.1f}"),
        ("eurosat, 300 labels, a tenth wrong", figure(wrong, 300)),
        ("eurosat, those wrong labels in the most doubtful fifth", f"{mishap['doubt']:.1f}"),
    ]
    print_table("Rare classes, batches, imports and wrong answers", rows)


def print_long_runs(data: Path) -> None:
    at = (1000, 2000, 3500, 5000)
    rows: list[list[Word]] = [["labels", *at]]
    for name in ("eurosat", "fashion"):
        curve = simulate(pools(data)[name], at)
        rows.append([name, *(figure(curve, n) for n in at)])
    print_table("Percent right after thousands of labels", rows)


def report(data: Path) -> None:
    curves = {name: simulate(pool, LABELS, methods="default,random") for name, pool in pools(data).items()}
    print_curves(curves)
    print_hard_cases(data, curves["eurosat"])
    print_long_runs(data)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report(Path(sys.argv[1]))
