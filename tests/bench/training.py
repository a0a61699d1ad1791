"""Is an export good to train on? An SVC learns from one, and is scored on patches kept out of it.

    python3 tests/bench/training.py FOLDER_OF_CLASS_FOLDERS [PROGRAM]
"""

import csv
import subprocess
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

KEPT_OUT = 0.2
COLOUR_BINS = 32
LBP_SCALES = ((8, 1), (16, 2), (24, 3))  # points, radius


def describe(path: Path) -> NDArray[np.float64]:
    """A histogram for each colour, and one of uniform LBP codes for each scale."""
    image = Image.open(path).convert("RGB")
    colours, grey = np.asarray(image), np.asarray(image.convert("L"))
    parts = [np.bincount(colours[..., band].ravel() // (256 // COLOUR_BINS), minlength=COLOUR_BINS) for band in range(3)]
    for points, radius in LBP_SCALES:
        codes = local_binary_pattern(grey, points, radius, "uniform").astype(int)
        parts.append(np.bincount(codes.ravel(), minlength=points + 2))
    histograms: NDArray[np.float64] = np.concatenate(parts) / grey.size
    return histograms


def answer_truthfully(program: Path, session: Path, answers: int) -> None:
    """Gives each item that is asked the name of its folder."""
    for _ in range(answers):
        (query,) = csv.DictReader(subprocess.check_output([program, "next", session], text=True).splitlines())
        row = f"id,class\n{query['id']},{Path(query['item']).parent.name}\n"
        subprocess.run([program, "import", session, "-"], input=row.encode(), check=True, capture_output=True)


def accuracy_after_export(program: Path, pool: Path, answers: int = 100, seed: int = 0) -> float:
    """The SVC's accuracy on a random fifth of `pool`, a folder of class folders, after it was trained
    on the `folders` export of a session that held the rest and was given `answers` answers."""
    paths = sorted(pool.resolve().glob("*/*"))
    order = np.random.default_rng(seed).permutation(len(paths))
    kept_out, offered = ([paths[i] for i in part] for part in np.split(order, [int(KEPT_OUT * len(paths))]))

    with tempfile.TemporaryDirectory() as name:
        patches, session, export = (Path(name, part) for part in ("patches", "s.fm", "export"))
        for path in offered:
            (patches / path.parent.name).mkdir(parents=True, exist_ok=True)
            (patches / path.parent.name / path.name).symlink_to(path)
        subprocess.run([program, "new", session, patches], check=True, capture_output=True)
        answer_truthfully(program, session, answers)
        subprocess.run([program, "export", session, "--format", "folders", "-o", export], check=True, capture_output=True)

        training = sorted(export.glob("*/*.png"))
        model = make_pipeline(StandardScaler(), SVC())
        model.fit([describe(path) for path in training], [path.parent.name.split("_", 1)[1] for path in training])
    return float(model.score([describe(path) for path in kept_out], [path.parent.name for path in kept_out]))


def main() -> None:
    program = Path(sys.argv[2]) if sys.argv[2:] else Path(__file__).parents[2] / "build/ui/fieldmark"
    print(f"{accuracy_after_export(program, Path(sys.argv[1])):.1%}")


if __name__ == "__main__":
    main()
