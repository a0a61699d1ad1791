"""Is an export good to train on? An SVC learns from one, and is scored on items kept out of the session.

    python3 tests/bench/training.py DATA

DATA holds the POOLS: class folders, or images.npy and labels.npy. Those that it lacks are passed over.
"""

import csv
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.feature import local_binary_pattern
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from timing import PROGRAM, print_table, run, timed

POOLS = ("eurosat", "aid", "usps", "glyphs/kmnist", "msrc")
MOST_ITEMS = 5000
BATCHES = {30: 2, 100: 10, 300: 10, 1000: 50}  # up to so many answers, so many are asked at a time
EXPORTS = {"default": (), "everything": ("--min-confidence", "0"), "human": ("--only", "human")}
KEPT_OUT = 0.2
COLOUR_BINS = 32
LBP_SCALES = ((8, 1), (16, 2), (24, 3))  # points, radius


def describe(path: Path) -> NDArray[np.float64]:
    """A histogram for each colour, and one of uniform LBP codes for each scale."""
    image = Image.open(path).convert("RGB")
    colours, grey = np.asarray(image), np.asarray(image.convert("L"))
    parts = [
        np.bincount(colours[..., band].ravel() // (256 // COLOUR_BINS), minlength=COLOUR_BINS) for band in range(3)
    ]
    for points, radius in LBP_SCALES:
        codes = local_binary_pattern(grey, points, radius, "uniform").astype(int)
        parts.append(np.bincount(codes.ravel(), minlength=points + 2))
    histograms: NDArray[np.float64] = np.concatenate(parts) / grey.size
    return histograms


def draw(pool: Path, folder: Path) -> tuple[Path, NDArray[np.float64], NDArray[np.int64], int]:
    """A source with the first so many of some random items, and the features and classes of them all."""
    if (pool / "images.npy").exists():
        images, classes = np.load(pool / "images.npy"), np.load(pool / "labels.npy")
        order = np.random.default_rng(0).permutation(len(classes))[:MOST_ITEMS]
        offered = round(len(order) * (1 - KEPT_OUT))
        np.save(folder / "images.npy", images[order[:offered]])
        return folder / "images.npy", images[order].reshape(len(order), -1) / 255, classes[order], offered
    paths = sorted(pool.resolve().glob("*/*"))
    paths = [paths[i] for i in np.random.default_rng(0).permutation(len(paths))[:MOST_ITEMS]]
    offered = round(len(paths) * (1 - KEPT_OUT))
    (folder / "images").mkdir()
    for id, path in enumerate(paths[:offered]):
        (folder / "images" / f"{id:05}{path.suffix}").symlink_to(path)
    features = np.sqrt([describe(path) for path in paths])
    classes = np.unique([path.parent.name for path in paths], return_inverse=True)[1]
    return folder / "images", (features - features.mean(0)) / (features.std(0) + 1e-9), classes, offered


def score(pool: Path, folder: Path) -> list[list[str]]:
    """For each number of answers, the accuracy from each of the EXPORTS."""
    source, features, classes, offered = draw(pool, folder)
    kernel = rbf_kernel(features, features[:offered], gamma=1 / (features.shape[1] * features.var()))
    session, export, answers, rows = folder / "s.fm", folder / "export", 0, []
    timed(PROGRAM, "new", session, source)
    for goal, batch in BATCHES.items():
        for _ in range(answers, goal, batch):
            asked = [int(row["id"]) for row in csv.DictReader(run(PROGRAM, "next", session, "-n", batch).splitlines())]
            timed(PROGRAM, "import", session, "-", input="id,class\n" + "".join(f"{i},{classes[i]}\n" for i in asked))
        answers = goal
        rows.append([pool.name, str(goal)])
        for options in EXPORTS.values():
            timed(PROGRAM, "export", session, "--format", "npy", "-o", export, "--force", *options)
            manifest = list(csv.DictReader((export / "manifest.csv").read_text().splitlines()))
            ids, labels = ([int(row[column]) for row in manifest] for column in ("id", "class"))
            model = SVC(C=10, kernel="precomputed").fit(kernel[np.ix_(ids, ids)], labels)
            rows[-1].append(f"{model.score(kernel[offered:, ids], classes[offered:]):.1%}")
    return rows


def report(data: Path) -> None:
    rows = []
    for pool in filter(Path.exists, (data / name for name in POOLS)):
        with tempfile.TemporaryDirectory() as folder:
            rows += score(pool, Path(folder))
    print_table(f"SVC trained on an export, on the {KEPT_OUT:.0%} kept out", [["pool", "answers", *EXPORTS], *rows])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report(Path(sys.argv[1]))
