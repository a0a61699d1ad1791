"""Is an export good to train on? An SVC learns from one, and is scored on patches kept out of it.

    python3 tests/bench/training.py DATA

DATA holds eurosat/.
"""

import csv
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.feature import local_binary_pattern
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from timing import PROGRAM, print_table, run, timed

ANSWERS = 100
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


def answer_truthfully(session: Path) -> None:
    """Gives each item that is asked the name of its folder."""
    for _ in range(ANSWERS):
        (query,) = csv.DictReader(run(PROGRAM, "next", session).splitlines())
        timed(PROGRAM, "import", session, "-", input=f"id,class\n{query['id']},{Path(query['item']).parent.name}\n")


def export_after_answers(offered: list[Path], folder: Path) -> list[Path]:
    """The images in the `folders` export of a session on `offered`."""
    patches, session, export = (folder / name for name in ("patches", "s.fm", "export"))
    for path in offered:
        (patches / path.parent.name).mkdir(parents=True, exist_ok=True)
        (patches / path.parent.name / path.name).symlink_to(path)
    timed(PROGRAM, "new", session, patches)
    answer_truthfully(session)
    timed(PROGRAM, "export", session, "--format", "folders", "-o", export)
    return sorted(export.glob("*/*.png"))


def score(pool: Path, seed: int) -> float:
    """The accuracy on a random part of `pool`, a folder of class folders, that no session has seen."""
    paths = sorted(pool.resolve().glob("*/*"))
    order = np.random.default_rng(seed).permutation(len(paths))
    kept_out, offered = ([paths[i] for i in part] for part in np.split(order, [int(KEPT_OUT * len(paths))]))
    with tempfile.TemporaryDirectory() as folder:
        training = export_after_answers(offered, Path(folder))
        model = make_pipeline(StandardScaler(), SVC())
        model.fit([describe(path) for path in training], [path.parent.name.split("_", 1)[1] for path in training])
    return float(model.score([describe(path) for path in kept_out], [path.parent.name for path in kept_out]))


def report(data: Path, seeds: int = 3) -> None:
    rows = [(seed, f"{score(data / 'eurosat', seed):.1%}", "82%") for seed in range(seeds)]
    title = f"SVC trained on the export after {ANSWERS} eurosat answers, on the {KEPT_OUT:.0%} kept out"
    print_table(title, [("draw", "accuracy", "target"), *rows])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report(Path(sys.argv[1]))
