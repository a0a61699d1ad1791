"""The peer for whole scenes, after ilastik and Labkit: a random forest on multi-scale pixel features.

An answer is one dab of a 5 x 5 brush, which paints only pixels of the class under its centre, so none is
wasted. Dabs go to random pixels, or to those with the smallest margin. The score is on a separate sample.
"""

import json
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal
from PIL import Image
from skimage.feature import multiscale_basic_features
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier

SAMPLE = 30_000  # pixels that may be dabbed, and as many again that are scored
MOST_BANDS = 8  # more are reduced to principal components
BRUSH = np.array([(dy, dx) for dy in (-2, 0, 2) for dx in (-2, 0, 2)])
CENTRE = len(BRUSH) // 2
FIRST_DABS = 10
SEARCHED = 5000  # pixels per round of queries
TREES, QUERY_TREES = 100, 40

Features = NDArray[np.float32]
Classes = NDArray[np.int64]


@dataclass(frozen=True)
class Pixels:
    dabs: Features  # dabs x brush x features
    dab_classes: Classes  # -1 without truth
    scored: Features
    scored_classes: Classes
    cpu_seconds: float  # reading, and the features of every pixel


def read_masks(folder: Path) -> dict[str, Classes]:
    ignored = json.loads((folder / "classes.json").read_text())["ignore"]
    masks = {path.stem: np.asarray(Image.open(path), np.int64) for path in (folder / "masks").iterdir()}
    return {name: np.where(np.isin(mask, ignored), -1, mask) for name, mask in masks.items()}


def feature_maps(path: Path) -> Features:
    bands = gdal.Open(str(path)).ReadAsArray().astype(np.float32)
    pixels = bands.reshape(-1, bands.shape[-2] * bands.shape[-1]).T
    if pixels.shape[1] > MOST_BANDS:
        pixels = PCA(MOST_BANDS, random_state=0).fit_transform(pixels)
    image = pixels.reshape(*bands.shape[-2:], -1)
    maps: Features = multiscale_basic_features(image, channel_axis=-1, sigma_min=0.7, sigma_max=11.2)
    return maps


def sample_pixels(folder: Path) -> Pixels:
    """From a folder with images/, masks/ and classes.json."""
    masks = read_masks(folder)
    share = SAMPLE / sum(int((mask >= 0).sum()) for mask in masks.values())
    rng = np.random.default_rng(0)
    start, parts = time.process_time(), []
    for path in sorted((folder / "images").iterdir()):
        maps, mask = feature_maps(path), masks[path.stem]
        centres, scored = (np.argwhere((mask >= 0) & (rng.random(mask.shape) < share)) for _ in range(2))
        y, x = (centres[:, None] + BRUSH).clip(0, np.subtract(mask.shape, 1)).transpose(2, 0, 1)
        parts.append((maps[y, x], mask[y, x], maps[tuple(scored.T)], mask[tuple(scored.T)]))
    dabs, dab_classes, features, classes = (np.concatenate(part) for part in zip(*parts))
    return Pixels(dabs, dab_classes, features, classes, time.process_time() - start)


def train(pixels: Pixels, dabbed: list[int], trees: int) -> RandomForestClassifier:
    classes = pixels.dab_classes[dabbed]
    painted = classes == classes[:, [CENTRE]]
    return RandomForestClassifier(trees, random_state=0).fit(pixels.dabs[dabbed][painted], classes[painted])


def score(truth: Classes, mapped: Classes) -> tuple[float, float]:
    """Pixel accuracy and mean IoU, in percent."""
    iou = [((truth == j) & (mapped == j)).sum() / ((truth == j) | (mapped == j)).sum() for j in np.unique(truth)]
    return 100 * float((truth == mapped).mean()), 100 * float(np.mean(iou))


def curve(pixels: Pixels, checkpoints: tuple[int, ...], by_margin: bool, seed: int) -> list[tuple[float, float]]:
    rng = np.random.default_rng(seed)
    order = list(rng.permutation(len(pixels.dabs)))
    dabbed, scores = order[:FIRST_DABS], []
    for answers in checkpoints:
        while by_margin and len(dabbed) < answers:
            searched = rng.permutation(np.setdiff1d(order, dabbed))[:SEARCHED]
            votes = train(pixels, dabbed, QUERY_TREES).predict_proba(pixels.dabs[searched, CENTRE])
            second, first = np.sort(np.pad(votes, ((0, 0), (1, 0))))[:, -2:].T
            batch = min(max(4, len(dabbed) // 8), answers - len(dabbed))
            dabbed += list(searched[np.argsort(first - second, kind="stable")[:batch]])
        forest = train(pixels, dabbed if by_margin else order[:answers], TREES)
        scores.append(score(pixels.scored_classes, forest.predict(pixels.scored)))
    return scores
