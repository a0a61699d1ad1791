"""Times every reader and writer, on a small and a large input that it makes itself.

    python3 tests/bench/formats.py [PROGRAM]
"""

import csv
import gzip
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal, osr
from PIL import Image

PATCH = 32
SIDES = {"small": 512, "large": 8192}  # of the scene: 256 and 65,536 patches
MAX_FILES = 10_000  # in a folder of patches
LABELS = 200
ORIGIN = (500_000, 4_600_000)  # in UTM zone 31 north, with pixels of one metre
COLOURS = np.array([(70, 140, 50), (140, 125, 110), (110, 160, 230), (215, 190, 130)], np.uint8)
WRITERS = ("csv", "jsonl", "folders", "npy", "mask", "geotiff", "geojson", "gpkg")

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class Figure:
    """One whole command, from its start to its exit."""

    command: str  # new, import or export
    format: str
    size: str  # a key of SIDES
    items: int
    file_megabytes: float  # read or written
    seconds: float
    cpu_seconds: float


def megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file()) / 1e6


def run_timed(*command: str | Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    start, before = time.perf_counter(), os.times()
    subprocess.run(command, check=True, capture_output=True)
    seconds, after = time.perf_counter() - start, os.times()
    return seconds, after.children_user + after.children_system - before.children_user - before.children_system


def class_at(y: int, side: int) -> int:
    return y * len(COLOURS) // side


def make_scene(side: int) -> Pixels:
    """A grainy horizontal band a class."""
    pixels: Pixels = np.random.default_rng(0).integers(0, 24, (side, side, 3), np.uint8)
    pixels += COLOURS.repeat(side // len(COLOURS), 0)[:, None]
    return pixels


def cut(scene: Pixels) -> Pixels:
    across = len(scene) // PATCH
    return scene.reshape(across, PATCH, across, PATCH, 3).swapaxes(1, 2).reshape(-1, PATCH, PATCH, 3)


def write_geotiff(path: Path, scene: Pixels, bits: int, options: list[str]) -> None:
    sample, gain = (gdal.GDT_Byte, 1) if bits == 8 else (gdal.GDT_UInt16, 40)
    raster = gdal.GetDriverByName("GTiff").Create(str(path), len(scene), len(scene), 3, sample, options)
    raster.SetGeoTransform((ORIGIN[0], 1, 0, ORIGIN[1], 0, -1))
    raster.SetProjection(osr.GetUserInputAsWKT("EPSG:32631"))
    for band in range(3):
        raster.GetRasterBand(band + 1).WriteArray(scene[..., band].astype(np.uint16) * gain)


def write_imagery(folder: Path, side: int) -> Iterator[tuple[str, Path, int]]:
    """Writes the scene in each format in turn, and yields the format, the path and its items."""
    scene = make_scene(side)
    patches = cut(scene)
    some = patches[:: -(-len(patches) // MAX_FILES)]
    for kind in ("png", "jpg"):
        (folder / kind).mkdir()
        for number, patch in enumerate(some):
            Image.fromarray(patch).save(folder / kind / f"{number}.{kind}")
        yield f"{kind} files", folder / kind, len(some)
        Image.fromarray(scene).save(folder / f"scene.{kind}", compress_level=1)
        yield f"{kind} scene", folder / f"scene.{kind}", len(patches)

    np.save(folder / "images.npy", patches)
    yield "npy", folder / "images.npy", len(patches)
    idx = struct.pack(">4I", 0x803, len(patches), PATCH, PATCH) + patches[..., 1].tobytes()
    (folder / "images-idx3-ubyte").write_bytes(idx)
    yield "idx", folder / "images-idx3-ubyte", len(patches)
    (folder / "images-idx3-ubyte.gz").write_bytes(gzip.compress(idx, 1))
    yield "idx.gz", folder / "images-idx3-ubyte.gz", len(patches)

    write_geotiff(folder / "deep.tif", scene, 16, ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1"])
    yield "16-bit deflate geotiff scene", folder / "deep.tif", len(patches)
    write_geotiff(folder / "plain.tif", scene, 8, [])
    yield "geotiff scene", folder / "plain.tif", len(patches)


def time_imagery(program: Path, folder: Path, size: str) -> list[Figure]:
    """`new` on each format, with the cheapest features."""
    figures = []
    for number, (format, path, items) in enumerate(write_imagery(folder, SIDES[size])):
        cutting = ["--patch", str(PATCH)] if format.endswith("scene") else []
        times = run_timed(program, "new", folder / f"{number}.fm", path, "--features", "pixels", *cutting)
        figures.append(Figure("new", format, size, items, megabytes(path), *times))
    return figures


def write_labels(folder: Path, side: int) -> Iterator[tuple[str, Path]]:
    """Writes a label for every patch of map.tif in each format in turn."""
    places = [(x, y) for y in range(0, side, PATCH) for x in range(0, side, PATCH)]
    for column in ("id", "item"):
        with open(folder / f"{column}.csv", "w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow((column, "class"))
            for id, (x, y) in enumerate(places):
                writer.writerow((id if column == "id" else f"map.tif#{x},{y}", class_at(y, side)))
        yield f"csv by {column}", folder / f"{column}.csv"

    points = [
        {
            "type": "Feature",
            "properties": {"class": class_at(y, side)},
            "geometry": {"type": "Point", "coordinates": (ORIGIN[0] + x + 9, ORIGIN[1] - y - 9)},
        }
        for x, y in places
    ]
    text = json.dumps({"type": "FeatureCollection", "features": points})
    for name in ("points.geojson", "points.gpkg"):
        gdal.VectorTranslate(str(folder / name), text, srcSRS="EPSG:32631", dstSRS="EPSG:4326")
        yield f"{name.split('.')[1]} points", folder / name


def make_session(program: Path, folder: Path, side: int) -> Path:
    write_geotiff(folder / "map.tif", make_scene(side), 8, ["TILED=YES"])
    run_timed(program, "new", folder / "map.fm", folder / "map.tif", "--patch", str(PATCH), "--features", "pixels")
    return folder / "map.fm"


def time_imports(program: Path, session: Path, size: str) -> list[Figure]:
    """`import` of a label for every item, into a fresh copy of the session."""
    figures = []
    for format, path in write_labels(session.parent, SIDES[size]):
        times = run_timed(program, "import", shutil.copy(session, session.with_name("copy.fm")), path)
        figures.append(Figure("import", format, size, (SIDES[size] // PATCH) ** 2, megabytes(path), *times))
    return figures


def time_exports(program: Path, session: Path, size: str) -> list[Figure]:
    """`export` in each format, predictions included."""
    across = SIDES[size] // PATCH
    ids = np.random.default_rng(0).choice(across**2, LABELS, replace=False)
    labels = session.with_name("few.csv")
    labels.write_text("id,class\n" + "".join(f"{id},{class_at(id // across, across)}\n" for id in ids))
    run_timed(program, "import", session, labels)

    figures = []
    for format in WRITERS:
        output = session.with_name(f"out.{format}")
        os.sync()  # or the export would wait for what others have written
        times = run_timed(program, "export", session, "--format", format, "-o", output)
        figures.append(Figure("export", format, size, across**2, megabytes(output), *times))
    return figures


def measure(program: Path, size: str) -> list[Figure]:
    """All figures for one key of SIDES. The large input takes 3 GB of temporary files."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        session = make_session(program, folder, SIDES[size])
        figures = time_imagery(program, folder, size) + time_imports(program, session, size)
        return figures + time_exports(program, session, size)


def describe(figure: Figure) -> str:
    return (
        f"{figure.command:7}{figure.format:29}{figure.items:7,} items{figure.file_megabytes:8.1f} MB"
        f"{figure.seconds:7.2f} s{figure.cpu_seconds:7.2f} s of CPU"
    )


def main() -> None:
    program = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "build/ui/fieldmark"
    for size in SIDES:
        print(*map(describe, measure(program, size)), sep="\n", flush=True)


if __name__ == "__main__":
    main()
