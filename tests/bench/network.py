"""Accuracy and time with the model that data/model installs, beside a peer on the same model.

python3 tests/bench/network.py DATA [times]

The peer is what a practitioner does with it: standardised mean tokens, a k-means start, logistic
regression, and smallest-margin queries.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from accuracy import SEEDS, Word, figure, pools, simulate
from numpy.typing import NDArray
from PIL import Image
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from timing import BUILD, MODEL, PROGRAM, print_table, run, timed

SIDES = {"aid": 154, "eurosat": 98}  # as fieldmark gives these pools to the model
SCENES = ("camvid", "dubai", "ai4mars", "nc_landsat")
LABELS = (25, 50, 100, 200)
CHANNELS = 384  # in each of the model's four layers
START = 25  # labels, at the centres of as many clusters

Vectors = NDArray[np.float32]
Classes = NDArray[np.int64]


def infer(pool: Path, side: int) -> tuple[Vectors, Classes, float]:
    """The mean token of each layer, the classes, and the seconds of inference."""
    paths = sorted(pool.glob("*/*"))
    with tempfile.TemporaryDirectory() as scratch:
        pictures, means = Path(scratch, "pictures"), Path(scratch, "means")
        with pictures.open("wb") as out:
            for path in paths:
                picture = Image.open(path).convert("RGB").resize((side, side), Image.Resampling.BICUBIC)
                out.write(np.asarray(picture).transpose(2, 0, 1).tobytes())
        seconds = float(run(BUILD / "tests/bench/bare_network", MODEL, side, pictures, means))
        vectors = np.fromfile(means, np.float32).reshape(len(paths), -1)
    return vectors, np.unique([path.parent.name for path in paths], return_inverse=True)[1], seconds


def peer_trial(vectors: Vectors, truth: Classes, seed: int) -> list[float]:
    """Percent right of the unlabeled items, at each of LABELS."""
    distances = KMeans(START, n_init=1, random_state=seed).fit_transform(vectors)
    labeled = np.zeros(len(truth), bool)
    labeled[distances.argmin(0)] = True
    model, accuracy = LogisticRegression(max_iter=1000), []
    for count in range(START, max(LABELS) + 1):
        model.fit(vectors[labeled], truth[labeled])
        model.coef_ = model.coef_.astype(np.float32)
        probabilities = model.predict_proba(vectors)
        if count in LABELS:
            accuracy.append(100 * float((model.classes_[probabilities.argmax(1)] == truth)[~labeled].mean()))
        second, first = np.sort(probabilities)[:, -2:].T
        labeled[np.where(labeled, np.inf, first - second).argmin()] = True
    return accuracy


def peer_rows(vectors: Vectors, truth: Classes) -> list[list[str]]:
    rows = []
    for name, layers in ("peer, last layer", vectors[:, -CHANNELS:]), ("peer, all four", vectors):
        standardised = scale(layers.astype(float)).astype(np.float32)
        trials = [peer_trial(standardised, truth, seed) for seed in range(SEEDS)]
        rows.append([name, *(f"{mean:.1f}" for mean in np.mean(trials, 0))])
    return rows


def print_maps(data: Path) -> None:
    rows = [["", "with the model", "without"]]
    for name in SCENES:
        folder = data / "scenes" / name
        rows.append([name])
        for model in str(MODEL), "none":
            pool: list[Word] = [folder / "images", "--truth", folder / "masks", "--map", "--regions", "auto"]
            curves = simulate(pool, (100,), "--model", model)
            rows[-1].append(f"{figure(curves, 100, 'pixel_accuracy')}/{figure(curves, 100, 'mean_iou')}")
    print_table("Percent of the pixels right / mean IoU, after 100 answers", rows)


def report(data: Path, only_times: bool = False) -> None:
    times = [["", "new --model none", "bare inference", "new", "over their sum"]]
    for name, side in SIDES.items():
        vectors, truth, bare = infer(data / name, side)
        with tempfile.TemporaryDirectory() as scratch:
            without, with_model = (
                timed(PROGRAM, "new", Path(scratch, f"{number}.fm"), data / name, "--model", model).seconds
                for number, model in enumerate(["none", str(MODEL)])
            )
        times.append([name, *(f"{x:.2f}" for x in (without, bare, with_model, with_model / (without + bare)))])
        if only_times:
            continue
        rows = [["labels", *map(str, LABELS)]]
        for title, model in ("with the model", str(MODEL)), ("without", "none"):
            curves = simulate(pools(data)[name], LABELS, "--model", model)
            rows.append([title, *(figure(curves, labels) for labels in LABELS)])
        print_table(f"{name}: percent right of the items still unlabeled", rows + peer_rows(vectors, truth))
    print_table("Seconds", times)
    if not only_times:
        print_maps(data)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["times"]):
        sys.exit(__doc__)
    report(Path(sys.argv[1]), only_times=len(sys.argv) > 2)
