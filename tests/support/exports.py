"""Reads exports back, and makes the georeferenced scenes that they are tried on."""

import csv
import json
from pathlib import Path

import numpy as np
from osgeo import gdal, osr

from support.pools import folder_class, texture
from support.program import fieldmark, import_labels, table

gdal.UseExceptions()

NORTH_UP = (500000, 10, 0, 4600000, 0, -10)
ROTATED = (500000, 8, 6, 4600000, 6, -8)
BANDS = ("sky", "rock", "grass")  # of a scene, from the top, 64 rows each


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())


def human_labels(session):
    return {int(row["id"]): row["class"] for row in table("export", session, "--only", "human")}


def report(*arguments):
    return json.loads(fieldmark("report", "s.fm", "--json", *arguments).stdout)


def label_patches(session, step=5):
    """Labels every `step`-th item by its folder."""
    labels = {int(row["id"]): folder_class(row["item"]) for row in table("export", session)[::step]}
    import_labels(session, labels)
    return labels


def label_bands(session, step=5):
    """Labels every `step`-th patch by the band that its centre lies in."""
    rows = table("export", session)[::step]
    labels = {int(row["id"]): BANDS[(int(row["y"]) + int(row["height"]) // 2) // 64] for row in rows}
    import_labels(session, labels)
    return labels


def reference_system(epsg):
    system = osr.SpatialReference()
    system.ImportFromEPSG(epsg)
    system.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return system


def write_geotiff(path, transform=NORTH_UP, epsg=32631, seed=0, fill_columns=0):
    """Writes 256 by 192 pixels in four bands of 16 bits, and returns them."""
    rng = np.random.default_rng(seed)
    colours = np.vstack([texture(name, 256, 64, rng) for name in BANDS]).astype(np.uint16)
    pixels = np.dstack([colours, colours[..., 1] // 2]) * 40 + 1
    pixels[:, :fill_columns] = 0
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    raster = gdal.GetDriverByName("GTiff").Create(str(path), 256, 192, 4, gdal.GDT_UInt16)
    raster.SetGeoTransform(transform)
    if epsg:
        raster.SetSpatialRef(reference_system(epsg))
    for band in range(4):
        raster.GetRasterBand(band + 1).SetNoDataValue(0)
        raster.GetRasterBand(band + 1).WriteArray(pixels[..., band])
    return pixels
