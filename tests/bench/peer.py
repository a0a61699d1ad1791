"""The peer: scikit-image's LBP, scikit-learn's LabelSpreading on a neighbour graph, and
smallest-margin queries. Its graph is built once, and it starts with one label per class."""

import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.feature import local_binary_pattern
from sklearn.neighbors import kneighbors_graph
from sklearn.semi_supervised import LabelSpreading

NEIGHBOURS = 10
ALPHA = 0.95
SWEEPS = 1000  # at most; it stops when it has converged
COLOUR_LEVELS = 4  # a channel, in one joint histogram
LBP_POINTS = 8

Vectors = NDArray[np.float64]
Classes = NDArray[np.int64]


@dataclass(frozen=True)
class Result:
    setup_seconds: float  # reading, features and graph
    step_seconds: float  # update and select: the median
    accuracy: dict[int, float]  # by the number of labels, in percent of the unlabeled items


def describe(path: Path) -> Vectors:
    """The square roots of a colour histogram and an LBP histogram."""
    image = Image.open(path).convert("RGB")
    levels = np.asarray(image).reshape(-1, 3) // (256 // COLOUR_LEVELS)
    colours = np.bincount(levels @ COLOUR_LEVELS ** np.arange(3), minlength=COLOUR_LEVELS**3)
    codes = local_binary_pattern(np.asarray(image.convert("L")), LBP_POINTS, 1, "nri_uniform").astype(int)
    patterns = np.bincount(codes.ravel(), minlength=LBP_POINTS * (LBP_POINTS - 1) + 3)
    vector: Vectors = np.sqrt(np.concatenate([colours, patterns]) / codes.size)
    return vector


def read_pool(pool: Path) -> tuple[Vectors, Classes]:
    """A folder of class folders, or one that has images.npy and labels.npy."""
    if (pool / "images.npy").exists():
        images, names = np.load(pool / "images.npy"), np.load(pool / "labels.npy")
        vectors = images.reshape(len(images), -1).astype(float)
    else:
        paths = sorted(pool.glob("*/*"))
        vectors, names = np.array([describe(path) for path in paths]), [path.parent.name for path in paths]
    return vectors, np.unique(names, return_inverse=True)[1]


def measure(pool: Path, checkpoints: tuple[int, ...], seed: int = 0) -> Result:
    start = time.perf_counter()
    vectors, truth = read_pool(pool)
    graph = kneighbors_graph(vectors, NEIGHBOURS, n_jobs=-1)
    graph = graph.maximum(graph.T)
    setup_seconds = time.perf_counter() - start

    rng = np.random.default_rng(seed)
    labels = np.full(len(truth), -1)
    for label in range(truth.max() + 1):
        labels[rng.choice(np.flatnonzero(truth == label))] = label
    model = LabelSpreading(kernel=lambda *_: graph, alpha=ALPHA, max_iter=SWEEPS)

    steps, accuracy = [], {}
    for count in range(truth.max() + 1, max(checkpoints) + 1):
        start = time.perf_counter()
        second, first = np.sort(model.fit(vectors, labels).label_distributions_)[:, -2:].T
        query = np.where(labels < 0, first - second, np.inf).argmin()
        steps.append(time.perf_counter() - start)
        if count in checkpoints:
            accuracy[count] = 100 * float((model.transduction_ == truth)[labels < 0].mean())
        labels[query] = truth[query]
    return Result(setup_seconds, median(steps), accuracy)
