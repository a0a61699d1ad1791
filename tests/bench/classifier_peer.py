"""The peer for accuracy: an RBF SVC per class. It first asks about the item nearest to each k-means
centre, and then about those with the smallest margin. It runs on its own features or on fieldmark's."""

import csv
import io
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.feature import local_binary_pattern
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from timing import PROGRAM, run

COLOUR_BINS = 32
LBP_CODES = 59  # of 8 points, with the uniform patterns told apart
REDUCTIONS = (1, 2, 4)
PENALTY = 10
CENTRES_PER_CLASS = 3
BATCH_SHARE = 0.05  # of the labels so far

Vectors = NDArray[np.float64]
Classes = NDArray[np.int64]


def describe(path: Path) -> Vectors:
    """The square roots of a histogram per colour, and of one of LBP codes per scale."""
    image = Image.open(path).convert("RGB")
    levels = np.asarray(image).reshape(-1, 3).T // (256 // COLOUR_BINS)
    counts = [np.bincount(band, minlength=COLOUR_BINS) for band in levels]
    for factor in REDUCTIONS:
        codes = local_binary_pattern(np.asarray(image.convert("L").reduce(factor)), 8, 1, "nri_uniform")
        counts.append(np.bincount(codes.astype(int).ravel(), minlength=LBP_CODES))
    vector: Vectors = np.sqrt(np.concatenate([part / part.sum() for part in counts]))
    return vector


def read_pool(pool: Path) -> tuple[Vectors, Vectors, Classes]:
    """The peer's features, fieldmark's, and the classes, of class folders or of images.npy and labels.npy."""
    array = pool / "images.npy"
    with tempfile.TemporaryDirectory() as scratch:
        session = Path(scratch, "s.fm")
        run(PROGRAM, "new", session, array if array.exists() else pool)
        paths = [Path(scratch, row["item"]) for row in csv.DictReader(io.StringIO(run(PROGRAM, "export", session)))]
        with closing(sqlite3.connect(session)) as database:
            rows = database.execute("SELECT data FROM arrays WHERE name = 'vectors' ORDER BY id")
            stored = b"".join(row[0] for row in rows)
        if array.exists():
            own, names = np.load(array).reshape(len(paths), -1).astype(float), np.load(pool / "labels.npy")
        else:
            own, names = scale([describe(path) for path in paths]), [path.parent.name for path in paths]
    vectors = np.frombuffer(stored, "<f4").reshape(len(paths), -1).astype(float)
    return own, vectors, np.unique(names, return_inverse=True)[1]


def curve(vectors: Vectors, truth: Classes, checkpoints: tuple[int, ...], hold_out: float, seed: int) -> list[float]:
    """Percent right of the held-out items, at each number of labels."""
    vectors = (vectors - vectors.mean(0)).astype(np.float32)
    gamma = 1 / vectors.var(0).sum()
    pool, held, answers, held_truth = train_test_split(
        vectors, truth, test_size=hold_out, stratify=truth, random_state=seed
    )
    start = KMeans(min(CENTRES_PER_CLASS * (truth.max() + 1), checkpoints[0]), n_init=1, random_state=seed).fit(pool)
    asked, scores = list(pairwise_distances_argmin(start.cluster_centers_, pool)), []
    model = OneVsRestClassifier(SVC(C=PENALTY, kernel="precomputed"))
    while True:
        kernel = rbf_kernel(pool, pool[asked], gamma=gamma)
        model.fit(kernel[asked], answers[asked])
        if len(asked) in checkpoints:
            scores.append(100 * model.score(rbf_kernel(held, pool[asked], gamma=gamma), held_truth))
        if len(scores) == len(checkpoints):
            return scores
        second, first = np.sort(model.decision_function(kernel))[:, -2:].T
        margins = first - second
        margins[asked] = np.inf
        batch = min(max(1, int(BATCH_SHARE * len(asked))), checkpoints[len(scores)] - len(asked))
        asked += list(np.argsort(margins)[:batch])
