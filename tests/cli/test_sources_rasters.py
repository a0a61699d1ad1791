"""Sources that GDAL reads: formats, depths, bands and fill."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from PIL import Image
from support.program import fieldmark, import_labels, refusal, table
from support.sources import corners, cut, names, new, noise, shown, values, write_raster

LANDSAT_8 = "LC08_L2SP_198031_20200102_20200823_02_T1"


def vectors(session):
    with closing(sqlite3.connect(session)) as file:
        return file.execute("SELECT data FROM arrays WHERE name = 'vectors'").fetchone()[0]


def grid(metres):
    return (500000, metres, 0, 4600000, 0, -metres)


def test_formats_and_layouts_give_the_same_pixels():
    pixels = noise(32, 48, 3)
    for name, driver, options in [
        ("lines.TIF", "GTiff", ["COMPRESS=LZW", "INTERLEAVE=BAND"]),
        ("tiles.tiff", "GTiff", ["TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16", "BIGTIFF=YES"]),
        ("erdas.img", "HFA", []),
        ("envi.dat", "ENVI", []),
        ("wavelets.jp2", "JP2OpenJPEG", ["REVERSIBLE=YES", "QUALITY=100"]),
        ("windows.bmp", "BMP", []),
    ]:
        write_raster(f"in/{name}", pixels, driver, options)
    write_raster("tile.tif", pixels)
    gdal.BuildVRT("in/mosaic.vrt", ["tile.tif"])
    indexed = Image.fromarray(pixels).quantize(50)
    indexed.save("in/z-palette.gif")
    assert "left out" not in new("in", "--patch", 16)
    expected = [cut(pixels, 16)] * 7 + [cut(np.array(indexed.convert("RGB")), 16)]
    assert np.array_equal(values(), np.concatenate(expected))


def test_every_depth_gives_its_own_values():
    expected = []
    for dtype in ("f4", "f8", "i2", "i4", "u1", "u2", "u4"):
        low, high = (1, min(np.iinfo(dtype).max, 60000)) if dtype[0] == "u" else (-9000, 30000)
        expected.append(write_raster(f"in/{dtype}.tif", noise(16, 16, 2, dtype=dtype, low=low, high=high)))
    signed = noise(16, 16, 2, dtype="i1", low=-127, high=127)
    raster = gdal.GetDriverByName("GTiff").Create("in/z.tif", 16, 16, 2, gdal.GDT_Byte, ["PIXELTYPE=SIGNEDBYTE"])
    raster.WriteRaster(0, 0, 16, 16, signed.transpose(2, 0, 1).tobytes())
    del raster
    new("in")
    assert np.array_equal(values(), np.array(expected + [signed], "f4"))


def test_all_bands_are_features_and_three_are_shown():
    pixels = noise(32, 96, 9, dtype="u2", low=1000, high=1100)
    pixels[16:, :, 8] += 3000
    write_raster("a.tif", pixels)
    fieldmark("new", "s.fm", "a.tif", "--patch", 16)
    import_labels("s.fm", {0: "dry", 11: "wet"})
    assert [row["class"] for row in table("export", "s.fm")] == ["dry"] * 6 + ["wet"] * 6

    new("a.tif", "--patch", 16, "--bands", "5,9,2")
    pictures = np.array(shown()).reshape(-1, 3)
    for colour, band in enumerate((4, 8, 1)):
        assert np.corrcoef(pictures[:, colour], cut(pixels, 16)[..., band].ravel())[0, 1] > 0.999
    assert "it has 9 bands, and no band 10" in refusal("new", "t.fm", "a.tif", "--patch", 16, "--bands", "10,1,2")
    assert "one band or three" in refusal("new", "t.fm", "a.tif", "--bands", "1,2", code=2)


def test_sources_with_other_bands_are_refused():
    write_raster("a.tif", noise(16, 32, 5))
    write_raster("b.tif", noise(16, 32, 3))
    said = refusal("new", "s.fm", "a.tif", "b.tif", "--patch", 16)
    assert "b.tif: it has 3 bands, but a.tif has 5" in said


@pytest.mark.parametrize("dtype, unit", [("u2", 1), ("f4", 1e-5)])
def test_a_small_range_is_stretched_once_for_the_pool(dtype, unit):
    dark = noise(32, 32, 3, dtype="f8", low=7000, high=7100)
    dark[3, 3] = 65000
    write_raster("a.tif", (dark * unit).astype(dtype))
    write_raster("b.tif", (noise(32, 32, 3, dtype="f8", low=7300, high=7400) * unit).astype(dtype))
    new("a.tif", "b.tif", "--patch", 16)
    pictures = np.array(shown())
    assert 20 < pictures[:4].mean() < 60 and 195 < pictures[4:].mean() < 235
    assert pictures.std(axis=(1, 2, 3)).min() > 10


def diamond():
    """Where a scene of 96 x 96 pixels has imagery."""
    y, x = np.abs(np.mgrid[:96, :96] - 47.5)
    return x + y < 50


def filled_corners():
    return [
        (x, y) for y in range(0, 96, 16) for x in range(0, 96, 16) if diamond()[y : y + 16, x : x + 16].mean() >= 0.5
    ]


def test_fill_of_any_kind_affects_neither_stretch_nor_features():
    ground = noise(96, 96, 3, low=100).astype("f4")
    cases = [(fill, None, []) for fill in (-9999, np.nan, 0, -3.4e38)] + [(7, 7, []), (7, None, ["--nodata", 7])]
    results = []
    for fill, declared, options in cases:
        write_raster("a.tif", np.where(diamond()[..., None], ground, fill).astype("f4"), nodata=declared)
        Path("s.fm").unlink(missing_ok=True)
        said = fieldmark("new", "s.fm", "a.tif", "--patch", 16, *options).stderr
        assert f"{36 - len(filled_corners())} empty patches left out" in said
        results.append((vectors("s.fm"), np.array(shown()).tobytes()))
    assert corners() == filled_corners()
    assert [result == results[0] for result in results] == [True] * len(cases)


def test_alpha_and_masks_mark_fill():
    ground = noise(96, 96, 3)
    write_raster("alpha.tif", np.dstack([ground, diamond() * np.uint8(255)]), options=["PHOTOMETRIC=RGB", "ALPHA=YES"])
    gdal.Translate("masked.tif", "alpha.tif", bandList=[1, 2, 3], maskBand=4)
    new("alpha.tif", "masked.tif", "--patch", 16)
    assert corners() == filled_corners() * 2
    assert np.array_equal(values(), cut(ground, 16, filled_corners() * 2))


def test_zero_is_fill_only_in_every_band_and_joined_to_the_edge_of_a_map():
    pixels = noise(48, 80, 2, dtype="u2")
    pixels[16:32, 16:32] = 0  # a lake
    pixels[:16, :16, 0] = 0
    pixels[16:32, 48:64] = pixels[24, 64:] = 0  # a bay
    write_raster("map.tif", pixels)
    write_raster("photo.tif", pixels, transform=None)
    assert "1 empty patch left out" in new("map.tif", "photo.tif", "--patch", 16)
    assert len(names()) == 29 and "map.tif#48,16" not in names()
    assert "left out" not in new("map.tif", "--patch", 16, "--nodata", "none")


def test_a_raster_that_cannot_be_used_is_named():
    write_raster("good.tif", noise(32, 32))
    write_raster("void.tif", np.zeros((32, 32), "u1"), nodata=0)
    write_raster("short.tif", noise(128, 128))
    Path("short.tif").write_bytes(Path("short.tif").read_bytes()[:9000])
    Path("text.tif").write_text("not an image")
    write_raster("tile.tif", noise(32, 32))
    gdal.BuildVRT("lost.vrt", ["tile.tif"])
    Path("tile.tif").unlink()
    said = new(".", "--patch", 16)
    assert all(f"/{name}: " in said for name in ("short.tif", "text.tif", "lost.vrt"))
    assert len(names()) == 4
    assert "void.tif: everything is empty" in refusal("new", "t.fm", "void.tif", "--patch", 16)


def test_the_tiles_of_a_mosaic_are_not_taken_twice():
    left = write_raster("in/left.tif", noise(16, 32, 3))
    right = write_raster("in/right.tif", noise(16, 32, 3, seed=1), transform=(500320, 10, 0, 4600000, 0, -10))
    gdal.BuildVRT("in/all.vrt", ["in/left.tif", "in/right.tif"])
    new("in", "--patch", 16)
    assert np.array_equal(values(), cut(np.hstack([left, right]), 16))


def test_a_landsat_download_is_one_scene_in_true_colour():
    bands = {
        band: write_raster(f"in/{LANDSAT_8}_SR_B{band}.TIF", noise(32, 48, dtype="u2", high=9000, seed=band))
        for band in (1, 2, 3, 4, 10)
    }
    write_raster(f"in/{LANDSAT_8}_QA_PIXEL.TIF", noise(32, 48, dtype="u2"))
    Image.fromarray(noise(30, 30, 3)).save(f"in/{LANDSAT_8}_thumb_small.jpeg")
    said = new("in", "--patch", 16)
    assert "5 bands (coastal=B1 blue=B2 green=B3 red=B4 lwir1=B10)" in said and "shown in true colour" in said
    assert "2 files left out as quality layers" in said
    pictures = np.array(shown()).reshape(-1, 3)
    for colour, band in enumerate((4, 3, 2)):
        assert np.corrcoef(pictures[:, colour], cut(bands[band], 16).ravel())[0, 1] > 0.999
    assert "shown as lwir1,red,green;" in new("in", "--patch", 16, "--bands", "10,4,3")


def test_sentinel_bands_are_laid_on_the_finest_grid():
    layers = []
    bands = [("B02", 10, "u2"), ("B03", 10, "u2"), ("B04", 10, "u2"), ("B8A", 20, "u1"), ("B09", 60, "f4")]
    for band, metres, dtype in bands:
        pixels = noise(480 // metres, 480 // metres, dtype=dtype, seed=len(layers))
        write_raster(f"in/R{metres}m/T31TCJ_20200102T105441_{band}_{metres}m.tif", pixels, transform=grid(metres))
        layers.append(pixels.repeat(metres // 10, 0).repeat(metres // 10, 1))
    write_raster("in/R20m/T31TCJ_20200102T105441_B02_20m.tif", noise(24, 24, dtype="u2"), transform=grid(20))
    write_raster("in/R20m/T31TCJ_20200102T105441_SCL_20m.tif", noise(24, 24), transform=grid(20))
    assert "(blue=B2 green=B3 red=B4 nir08=B8A nir09=B9), shown in true" in new("in", "--patch", 16, "--stride", 11)
    assert np.array_equal(values(), cut(np.dstack(layers), 16, corners()))
    assert "nothing new" in fieldmark("add", "s.fm", "in").stderr


def test_files_of_other_ground_are_not_bands_of_one_scene():
    write_raster("plot_b1.tif", noise(16, 32))
    write_raster("plot_b2.tif", noise(16, 32, seed=1), transform=grid(30))
    assert "2 scenes of 1 band" in new(".", "--patch", 16)
    assert len(names()) == 4


@pytest.mark.parametrize("options", [[], ["TILED=YES"]], ids=["lines", "tiles"])
def test_a_large_scene_gives_every_patch_across_its_windows(options):
    pixels = noise(1100, 1000)
    pixels[500:, :300] = 0
    write_raster("a.tif", pixels, options=options)
    new("a.tif", "--patch", 100, "--stride", 90)
    places = [(x, y) for y in [*range(0, 1000, 90), 1000] for x in range(0, 901, 90)]
    assert corners() == [place for place in places if (cut(pixels, 100, [place]) > 0).mean() >= 0.5]
    assert np.array_equal(values(), cut(pixels, 100, corners()))
