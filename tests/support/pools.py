"""Made-up terrain: each class is a colour with a grain of its own."""

from pathlib import Path

import numpy as np
from PIL import Image

TERRAIN = {
    "grass": ((70, 140, 50), (1, 4)),
    "rock": ((140, 125, 110), (4, 4)),
    "sky": ((110, 160, 230), (16, 16)),
    "sand": ((215, 190, 130), (1, 1)),
    "water": ((25, 60, 110), (8, 1)),
}


def texture(name, width, height, rng):
    colour, (across, down) = TERRAIN[name]
    grain = rng.normal(0, 14, (height // down + 1, width // across + 1)).repeat(down, 0).repeat(across, 1)
    pixels = np.array(colour) + rng.normal(0, 5, 3) + grain[:height, :width, None]
    return pixels.clip(0, 255).astype(np.uint8)


def write_patches(folder, classes=("grass", "rock", "sky"), each=20, side=32, seed=0):
    """Writes folder/CLASS/NNN.png."""
    rng = np.random.default_rng(seed)
    for name in classes:
        Path(folder, name).mkdir(parents=True, exist_ok=True)
        for number in range(each):
            Image.fromarray(texture(name, side, side, rng)).save(Path(folder, name, f"{number:03}.png"))


def write_scene(path, classes=("sky", "rock", "grass"), width=256, band=64, seed=0):
    """Writes a scene of one horizontal band a class, and returns its pixels."""
    rng = np.random.default_rng(seed)
    pixels = np.vstack([texture(name, width, band, rng) for name in classes])
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)
    return pixels


def folder_class(item):
    """The true class of an item that write_patches made."""
    return Path(item).parent.name
