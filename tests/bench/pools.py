"""Pools of a thousand to a million patches, as scenes that are laid together from EuroSAT's."""

from concurrent.futures import ThreadPoolExecutor
from math import ceil, isqrt
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

PATCH = 64
MOST_ACROSS = 63  # patches along a scene's side: 16 megapixels


def write_mosaics(eurosat: Path, folder: Path, items: int) -> NDArray[np.int64]:
    """Writes JPEG scenes of at least `items` patches, and returns the class of each in id order.

    Each scene has a turn, a mirroring and a brightness of its own, so that few patches are alike.
    """
    paths = sorted(eurosat.glob("*/*"))
    classes = np.unique([path.parent.name for path in paths], return_inverse=True)[1]
    across = min(MOST_ACROSS, isqrt(items - 1) + 1)
    scenes = ceil(items / across**2)
    rng = np.random.default_rng(0)
    picks = np.array([rng.choice(len(paths), across**2, replace=False) for _ in range(scenes)])
    gains = rng.uniform(0.9, 1.1, scenes)

    def write(scene: int) -> None:
        turned = np.rot90(patches[picks[scene]], scene % 4, (1, 2))[:, :: 1 if scene % 8 < 4 else -1]
        pixels = turned.reshape(across, across, PATCH, PATCH, 3).swapaxes(1, 2).reshape(across * PATCH, -1, 3)
        Image.fromarray(pixels).point(lambda value: value * gains[scene]).save(folder / f"{scene:03}.jpg", quality=90)

    if not (folder / f"{scenes - 1:03}.jpg").exists():
        folder.mkdir(parents=True, exist_ok=True)
        patches = np.array([np.asarray(Image.open(path).convert("RGB")) for path in paths])
        with ThreadPoolExecutor() as workers:
            list(workers.map(write, range(scenes)))
    truth: NDArray[np.int64] = classes[picks.ravel()]
    return truth
