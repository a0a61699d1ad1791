"""Writes sources of many kinds, and shows what fieldmark read in them."""

import csv
import os
import resource
import struct
import tempfile
import zlib
from pathlib import Path

import numpy as np
from osgeo import gdal, gdal_array
from PIL import Image

from support.exports import NORTH_UP, reference_system
from support.program import SANITIZED, fieldmark, import_labels, table


def noise(*shape, dtype=np.uint8, low=1, high=255, seed=0):
    return np.random.default_rng(seed).uniform(low, high, shape).astype(dtype)


def write_image(path, pixels, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)
    return pixels


def write_images(folder, count, seed=0):
    return [write_image(f"{folder}/{i:02}.png", noise(16, 16, 3, seed=(seed, i))) for i in range(count)]


def png_bytes(width, height, depth, colour_type, data, interlaced=False, **chunks):
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(data), "IEND": b""}
    named = [name.encode() + body for name, body in parts.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in named
    )


def write_raster(path, pixels, driver="GTiff", options=(), transform=NORTH_UP, nodata=None):
    """Writes height x width (x bands) through GDAL."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    raster = gdal_array.OpenArray(np.ascontiguousarray(np.moveaxis(np.atleast_3d(pixels), 2, 0)))
    if transform:
        raster.SetGeoTransform(transform)
        raster.SetSpatialRef(reference_system(32631))
    gdal.Translate(str(path), raster, format=driver, creationOptions=list(options), noData=nodata)
    return pixels


def new(*arguments, session="s.fm"):
    """Makes a session with the cheapest features, and returns what was said."""
    Path(session).unlink(missing_ok=True)
    return fieldmark("new", session, *arguments, "--features", "pixels").stderr


def names(session="s.fm"):
    return [row["item"] for row in table("export", session)]


def corners(session="s.fm"):
    return [(int(row["x"]), int(row["y"])) for row in table("export", session)]


def export_all(session, format):
    import_labels(session, dict.fromkeys(range(len(names(session))), "any"))
    folder = Path(tempfile.mkdtemp(dir="."), "out")
    fieldmark("export", session, "--format", format, "-o", folder)
    return folder


def values(session="s.fm"):
    """Every item's own values, in id order."""
    return np.load(export_all(session, "npy") / "images.npy")


def shown(session="s.fm"):
    """Every item in the colours that the screen gives it, in id order."""
    folder = export_all(session, "folders")
    with open(folder / "manifest.csv", newline="") as manifest:
        rows = sorted(csv.DictReader(manifest), key=lambda row: int(row["id"]))
    return [np.array(Image.open(folder / row["file"]).convert("RGB")) for row in rows]


def cut(pixels, patch, places=None):
    """The patches at `places`; by default, side by side."""
    height, width = pixels.shape[:2]
    places = places or [(x, y) for y in range(0, height, patch) for x in range(0, width, patch)]
    return np.array([pixels[y : y + patch, x : x + patch] for x, y in places])


def within(megabytes, cpu_seconds=10):
    """Options that run a command on one core and within these limits. ASan needs all addresses."""

    def limit():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

    return {"preexec_fn": limit}
