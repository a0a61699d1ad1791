"""Times every reader and writer, on a scene that is laid together from EuroSAT's patches.

    python3 tests/bench/formats.py DATA [small|large|million]...

DATA holds eurosat/. Times are of whole commands. A reader stands beside the library's own decoding
of the same files, and a writer beside a copy of what it wrote.
"""

import csv
import gzip
import os
import shutil
import struct
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal, osr
from PIL import Image
from timing import PROGRAM, Cost, print_table, timed

TILE = 64  # the side of EuroSAT's patches
MOST_FILES = 10_000  # in a folder that is read
MOST_FOLDER_ITEMS = 100_000  # in an export with one file per item
LABELS = 200
FEATURES = ("--features", "color-lbp")  # the cheapest
ORIGIN = (500_000, 4_600_000)  # in UTM zone 31 north, with pixels of one metre
TILED_DEFLATE = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1"]
WRITERS = ("csv", "jsonl", "folders", "npy", "mask", "geotiff", "geojson", "gpkg")
COLUMNS = ("format", "MB", "seconds", "CPU seconds", "peak MB")

Pixels = NDArray[np.uint8]
Row = tuple[str, ...]


@dataclass(frozen=True)
class Size:
    side: int
    patch: int

    @property
    def items(self) -> int:
        return (self.side // self.patch) ** 2


SIZES = {"small": Size(1024, 32), "large": Size(8192, 32), "million": Size(8192, 8)}


@dataclass(frozen=True)
class Scene:
    pixels: Pixels
    classes: list[list[str]]  # of its tiles, by row and column

    def class_at(self, x: int, y: int) -> str:
        return self.classes[y // TILE][x // TILE]


def lay_scene(eurosat: Path, side: int) -> Scene:
    paths = sorted(eurosat.glob("*/*"))
    picks = np.random.default_rng(0).choice(len(paths), (side // TILE, side // TILE))
    pixels = np.vstack([np.hstack([np.asarray(Image.open(paths[pick])) for pick in row]) for row in picks])
    return Scene(pixels, [[paths[pick].parent.name for pick in row] for row in picks])


def write_geotiff(path: Path, pixels: Pixels, bits: int, options: list[str]) -> Path:
    sample, gain = (gdal.GDT_Byte, 1) if bits == 8 else (gdal.GDT_UInt16, 40)
    raster = gdal.GetDriverByName("GTiff").Create(str(path), len(pixels), len(pixels), 3, sample, options)
    raster.SetGeoTransform((ORIGIN[0], 1, 0, ORIGIN[1], 0, -1))
    raster.SetProjection(osr.GetUserInputAsWKT("EPSG:32631"))
    for band in range(3):
        raster.GetRasterBand(band + 1).WriteArray(pixels[..., band].astype(np.uint16) * gain)
    return path


def files_of(path: Path) -> list[Path]:
    return [file for file in (path, *path.rglob("*")) if file.is_file()]


def row_of(format: str, path: Path, cost: Cost) -> Row:
    megabytes = sum(file.stat().st_size for file in files_of(path)) / 1e6
    return format, f"{megabytes:.1f}", f"{cost.seconds:.2f}", f"{cost.cpu_seconds:.2f}", f"{cost.megabytes:.0f}"


def write_imagery(folder: Path, pixels: Pixels, patch: int) -> Iterator[tuple[str, Path, Callable[[Path], object]]]:
    """Writes the scene in each format in turn, and yields the format, the path and a decoder."""
    across = len(pixels) // patch
    patches = pixels.reshape(across, patch, across, patch, 3).swapaxes(1, 2).reshape(-1, patch, patch, 3)
    for kind in ("png", "jpg"):
        (folder / kind).mkdir()
        for number, image in enumerate(patches[:MOST_FILES]):
            Image.fromarray(image).save(folder / kind / f"{number}.{kind}")
        yield f"{kind}, {len(patches[:MOST_FILES]):,} files", folder / kind, lambda path: Image.open(path).load()
        Image.fromarray(pixels).save(folder / f"scene.{kind}", compress_level=1)
        yield f"{kind} scene", folder / f"scene.{kind}", lambda path: Image.open(path).load()

    np.save(folder / "images.npy", patches)
    yield "npy", folder / "images.npy", np.load
    idx = struct.pack(">4I", 0x803, len(patches), patch, patch) + patches[..., 1].tobytes()
    (folder / "images-idx3-ubyte").write_bytes(idx)
    yield "idx", folder / "images-idx3-ubyte", Path.read_bytes
    (folder / "images-idx3-ubyte.gz").write_bytes(gzip.compress(idx, 1))
    yield "idx.gz", folder / "images-idx3-ubyte.gz", lambda path: gzip.decompress(path.read_bytes())

    for format, path in (
        ("geotiff scene", write_geotiff(folder / "plain.tif", pixels, 8, [])),
        ("16-bit deflate geotiff scene", write_geotiff(folder / "deep.tif", pixels, 16, TILED_DEFLATE)),
    ):
        yield format, path, lambda path: gdal.Open(str(path)).ReadAsArray()


def time_imagery(folder: Path, scene: Scene, size: Size) -> Iterator[Row]:
    for number, (format, path, decode) in enumerate(write_imagery(folder, scene.pixels, size.patch)):
        cutting = ("--patch", str(size.patch)) if format.endswith("scene") else ()
        cost = timed(PROGRAM, "new", folder / f"{number}.fm", path, *FEATURES, *cutting)
        files, start = files_of(path), time.process_time()
        for file in files:
            decode(file)
        yield *row_of(format, path, cost), f"{time.process_time() - start:.2f}"


def write_table(path: Path, column: str, rows: Iterable[tuple[object, str]]) -> Path:
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([(column, "class"), *rows])
    return path


def write_labels(folder: Path, scene: Scene, size: Size) -> Iterator[tuple[str, Path]]:
    """Writes a label for every patch of map.tif in each format in turn."""
    steps = range(0, size.side, size.patch)
    labels = [(x, y, scene.class_at(x, y)) for y in steps for x in steps]
    yield "csv, one row", write_table(folder / "one.csv", "id", [(0, labels[0][2])])
    yield "csv by id", write_table(folder / "id.csv", "id", enumerate(name for _, _, name in labels))
    yield "csv by item", write_table(folder / "item.csv", "item", ((f"map.tif#{x},{y}", name) for x, y, name in labels))
    lines = (f'{{"id":{id},"class":"{name}"}}\n' for id, (_, _, name) in enumerate(labels))
    (folder / "id.jsonl").write_text("".join(lines))
    yield "jsonl", folder / "id.jsonl"

    points = ((f"POINT ({ORIGIN[0] + x + 1} {ORIGIN[1] - y - 1})", name) for x, y, name in labels)
    source = str(write_table(folder / "points.csv", "WKT", points))
    for kind in ("geojson", "gpkg"):
        path = folder / f"points.{kind}"
        gdal.VectorTranslate(str(path), source, srcSRS="EPSG:32631", dstSRS="EPSG:4326", selectFields=["class"])
        yield f"{kind} points", path


def time_imports(session: Path, scene: Scene, size: Size) -> Iterator[Row]:
    for format, path in write_labels(session.parent, scene, size):
        copy = shutil.copy(session, session.with_name("copy.fm"))
        os.sync()  # or the command would wait for what was written before it
        yield row_of(format, path, timed(PROGRAM, "import", copy, path))


def time_exports(session: Path, scene: Scene, size: Size) -> Iterator[Row]:
    across = size.side // size.patch
    ids = np.random.default_rng(0).choice(size.items, LABELS, replace=False)
    labels = ((id, scene.class_at(id % across * size.patch, id // across * size.patch)) for id in ids)
    timed(PROGRAM, "import", session, write_table(session.with_name("few.csv"), "id", labels))

    for format, *options in (*((format,) for format in WRITERS), ("csv", "--split", "80,10,10")):
        if format == "folders" and size.items > MOST_FOLDER_ITEMS:
            continue
        output = session.with_name(f"out{len(options)}.{format}")
        os.sync()
        cost = timed(PROGRAM, "export", session, "--format", format, "-o", output, *options)
        copying = timed("sh", "-c", 'cp -r --reflink=never "$0" "$0.copy" && sync -f "$0"', output)
        yield *row_of(" ".join((format, *options)), output, cost), f"{copying.seconds:.2f}"


def report(data: Path, sizes: Iterable[str] = SIZES) -> None:
    """Prints tables for each of the keys of SIZES. The larger take 4 GB of temporary files."""
    for size in map(SIZES.__getitem__, sizes):
        with tempfile.TemporaryDirectory() as name:
            folder, items = Path(name), f"{size.items:,} items"
            scene = lay_scene(data / "eurosat", size.side)
            if size.items <= MOST_FOLDER_ITEMS:
                rows = time_imagery(folder, scene, size)
                print_table(f"new, {items}, graph included", [(*COLUMNS, "decoding alone"), *rows])
            session, raster = folder / "map.fm", write_geotiff(folder / "map.tif", scene.pixels, 8, ["TILED=YES"])
            timed(PROGRAM, "new", session, raster, "--patch", size.patch, *FEATURES)
            print_table(f"import, {items}", [COLUMNS, *time_imports(session, scene, size)])
            rows = time_exports(session, scene, size)
            print_table(f"export, {items}, {LABELS} labels", [(*COLUMNS, "copying alone"), *rows])


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(SIZES):
        sys.exit(__doc__)
    report(Path(sys.argv[1]), sys.argv[2:] or SIZES)
