"""The default method's accuracy on held-out items, and its confidence, beside random selection and a peer.

python3 tests/bench/accuracy.py DATA
"""

import csv
import io
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

import classifier_peer
import numpy as np
from sklearn.datasets import load_digits
from timing import BUILD, PROGRAM, print_table, run

SEEDS = 5
LABELS = (20, 50, 100, 300)
PEER_LABELS = (50, 100)
HOLD_OUT = 0.2
HELD_OUT = "held_out_accuracy"

Word = str | Path | int | float
Curves = dict[tuple[str, int], dict[str, str]]  # simulate's rows, by method and number of queries


def pools(data: Path) -> dict[str, list[Word]]:
    """What names each pool and its truth to simulate."""
    return {
        "aid": [data / "aid"],
        "eurosat": [data / "eurosat"],
        "msrc": [data / "msrc"],
        "usps": [data / "usps/images.npy", "--truth", data / "usps/labels.npy"],
        "kmnist": [data / "glyphs/kmnist/images.npy", "--truth", data / "glyphs/kmnist/labels.npy"],
        "ai4mars": [data / "scenes/ai4mars/images", "--truth", data / "scenes/ai4mars/masks", "--patch", 64],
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
        pairs = ([figure(curve, n, HELD_OUT, method) for method in ("default", "random")] for n in LABELS)
        accuracy.append([name, *map("/".join, pairs)])
        confidence.append(
            [name, *(f"{figure(curve, n, 'sure_accuracy')} ({figure(curve, n, 'sure_share')})" for n in LABELS)]
        )
    print_table("Percent right of the held-out items / with random selection", accuracy)
    print_table("Percent right of the items given 0.9 or more (their share of the unlabeled)", confidence)


def print_peer(folders: dict[str, Path]) -> None:
    rows: list[list[Word]] = [["labels", *PEER_LABELS]]
    for name, folder in folders.items():
        own, ours, truth = classifier_peer.read_pool(folder)
        for features, vectors in (("its own", own), ("fieldmark's", ours)):
            curves = [classifier_peer.curve(vectors, truth, PEER_LABELS, HOLD_OUT, seed) for seed in range(SEEDS)]
            rows.append([f"{name}, on {features} features", *(f"{mean(scores):.1f}" for scores in zip(*curves))])
    print_table("The SVC: percent right of the held-out items", rows)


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


def print_hard_cases(data: Path) -> None:
    batches = simulate([data / "eurosat"], (100,), "--hold-out", HOLD_OUT, "--batch", 10)
    wrong = simulate([data / "eurosat"], (300,), "--hold-out", HOLD_OUT, "--wrong", 0.1)
    mishap = mishaps(data / "eurosat")
    rows = [
        ("case", "figure"),
        ("100 labels, asked in batches of 10", figure(batches, 100, HELD_OUT)),
        ("100 labels, before an import", f"{mishap['before_flood']:.1f}"),
        ("100 labels and 200 of one class: mean", f"{mishap['flood_mean']:.1f}"),
        ("100 labels and 200 of one class: worst class", f"{mishap['flood_worst']:.1f}"),
        ("300 labels, a tenth wrong", figure(wrong, 300, HELD_OUT)),
        ("those wrong labels in the most doubtful fifth", f"{mishap['doubt']:.1f}"),
    ]
    print_table("Batches, imports and wrong answers on eurosat", rows)


def write_digits(folder: Path) -> list[Word]:
    """Those that come with scikit-learn, which have 17 grey levels."""
    digits = load_digits()
    np.save(folder / "images.npy", np.rint(digits.images * 255 / 16).astype(np.uint8))
    np.save(folder / "labels.npy", digits.target)
    return [folder / "images.npy", "--truth", folder / "labels.npy"]


def report(data: Path) -> None:
    with tempfile.TemporaryDirectory() as digits:
        named = pools(data) | {"digits": write_digits(Path(digits))}
        options = "--hold-out", HOLD_OUT
        print_curves({name: simulate(pool, LABELS, *options, methods="default,random") for name, pool in named.items()})
        print_peer({"aid": data / "aid", "eurosat": data / "eurosat", "digits": Path(digits)})
    print_hard_cases(data)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report(Path(sys.argv[1]))
