"""--mask, and the class masks that lie beside scenes."""

import json
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, osr
from support.exports import NORTH_UP, ROTATED, reference_system
from support.pools import write_scene
from support.program import fieldmark, refusal
from support.sources import corners, names, new, noise, write_image, write_raster

INSIDE = [(16, 16), (32, 16), (16, 32), (32, 32)]
OUTLINE = [(10, 12), (52, 12), (52, 50), (10, 50), (10, 12)]


def marked(value=255):
    mask = np.zeros((64, 80), np.uint8)
    mask[12:50, 10:52] = value
    return mask


def write_polygon(path, ring):
    geometry = {"type": "Polygon", "coordinates": [ring]}
    feature = {"type": "Feature", "properties": {}, "geometry": geometry}
    Path(path).write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))


@pytest.mark.parametrize(
    "name, mask",
    [
        ("mask.png", marked(1)),
        ("mask.jpg", marked()),
        ("mask.png", np.dstack([marked(0), marked(90), marked(0)])),
        ("mask.png", np.dstack([np.full((64, 80, 3), 200, np.uint8), marked()])),
    ],
    ids=["ones", "lossy", "green", "opaque"],
)
def test_an_image_keeps_the_patches_that_lie_wholly_in_it(name, mask):
    write_image("a.png", noise(64, 80, 3))
    write_image(name, mask)
    assert "16 patches outside the mask left out" in new(".", "--patch", 16, "--mask", name)
    assert corners() == INSIDE


@pytest.mark.parametrize("suffix", ["_mask", "-Label", "_gt"])
def test_a_folder_has_a_mask_for_each_scene(suffix):
    write_image("a.jpg", noise(64, 80, 3))
    write_image("b.jpg", noise(16, 32, 3))
    write_image("masks/a.png", marked())
    command = ("new", "t.fm", ".", "--patch", 16, "--mask")
    assert "b.jpg: there is no mask for it under masks" in refusal(*command, "masks")
    assert "the mask has 80 x 64 pixels, but" in refusal(*command[:2], "b.jpg", *command[3:], "masks/a.png")
    write_image(f"masks/b{suffix}.png", np.ones((16, 32), np.uint8))
    new(".", "--patch", 16, "--mask", "masks")
    assert names() == [f"a.jpg#{x},{y}" for x, y in INSIDE] + ["b.jpg#0,0", "b.jpg#16,0"]


def test_a_mask_is_not_for_its_namesake_in_another_folder():
    scenes = ["drive1/7.png", "drive2/7.png"]
    for seed, scene in enumerate(scenes):
        write_image(scene, noise(64, 80, 3, seed=seed))
    write_image("masks/drive2/7.png", marked())
    assert "drive1/7.png: there is no mask for it" in refusal("new", "t.fm", *scenes, "--patch", 16, "--mask", "masks")
    new(scenes[1], "--patch", 16, "--mask", "masks")
    assert "7.png lies closer to another scene" in refusal("add", "s.fm", scenes[0], "--mask", "masks")
    write_image("masks/7.png", np.ones((64, 80), np.uint8))
    new(*scenes, "--patch", 16, "--mask", "masks")
    assert [name[:6] for name in names()] == ["drive1"] * 20 + ["drive2"] * 4


@pytest.mark.parametrize("scene, mask", [("_sat", "_mask"), ("", "_L"), ("_RGB", "_label"), ("_rgb", "_rgb_mask")])
def test_a_scene_and_its_mask_may_each_say_what_they_are(scene, mask):
    write_image(f"7{scene}.jpg", noise(64, 80, 3))
    write_image(f"areas/7{mask}.png", marked())
    write_image(f"areas/7_2{mask}.png", marked(0))
    new(f"7{scene}.jpg", "--patch", 16, "--mask", "areas")
    assert corners() == INSIDE


def test_scenes_that_differ_only_in_such_a_word_keep_their_own_masks():
    for seed, name in enumerate(["a", "a_L"]):
        write_image(f"{name}.jpg", noise(16, 32, 3, seed=seed))
        write_image(f"areas/{name}.png", np.roll(np.uint8([[1] * 16 + [0] * 16] * 16), 16 * seed, 1))
    new("a.jpg", "a_L.jpg", "--patch", 16, "--mask", "areas")
    assert names() == ["a.jpg#0,0", "a_L.jpg#16,0"]
    Path("areas/a_L.png").unlink()
    assert "name one a_L.png" in refusal("new", "t.fm", "a.jpg", "a_L.jpg", "--patch", 16, "--mask", "areas")


@pytest.mark.parametrize("name, transform", [("area.geojson", ROTATED), ("area.gpkg", NORTH_UP)])
def test_polygons_in_another_system_are_laid_on_the_scene(name, transform):
    write_raster("a.tif", noise(64, 80, 3), transform=transform)
    to_degrees = osr.CoordinateTransformation(reference_system(32631), reference_system(4326))
    write_polygon(
        "drawn.json", [to_degrees.TransformPoint(*gdal.ApplyGeoTransform(transform, *p))[:2] for p in OUTLINE]
    )
    gdal.VectorTranslate(name, "drawn.json")
    new("a.tif", "--patch", 16, "--mask", name)
    assert corners() == INSIDE


def test_polygons_on_a_photograph_are_in_pixels():
    write_image("a.png", noise(64, 80, 3))
    write_polygon("area.geojson", OUTLINE)
    new("a.png", "--patch", 16, "--mask", "area.geojson")
    assert corners() == INSIDE
    assert "no patch lies wholly inside" in refusal("new", "t.fm", "a.png", "--patch", 48, "--mask", "area.geojson")


def test_a_map_on_another_grid_is_laid_on_the_scene():
    write_raster("a.tif", noise(64, 80, 3))
    write_raster("mask.tif", np.ones((19, 21), np.uint8), transform=(500100, 20, 0, 4599880, 0, -20))
    new("a.tif", "--patch", 16, "--mask", "mask.tif")
    assert corners() == INSIDE


def test_a_map_of_ones_may_be_compressed_as_jpeg():
    write_raster("a.tif", noise(64, 80, 3))
    write_raster("exact.tif", np.pad(np.ones((32, 32), np.uint8), ((16, 16), (16, 32))))
    gdal.Translate("mask.tif", "exact.tif", creationOptions=["COMPRESS=JPEG"])
    new("a.tif", "--patch", 16, "--mask", "mask.tif")
    assert corners() == INSIDE


def test_each_scene_takes_the_class_mask_in_its_own_folder():
    for tile, classes in {"one": ("sky", "rock"), "two": ("rock", "sand")}.items():
        write_scene(f"set/{tile}/images/part.jpg", classes, width=64, band=32)
        colours = np.uint8([{"sky": (0, 0, 255), "rock": (9, 9, 9), "sand": (255, 200, 0)}[name] for name in classes])
        write_image(f"set/{tile}/masks/part.png", colours.repeat(32, 0)[:, None].repeat(64, 1))
    options = ("--patch", 16, "--truth", "set", "--budget", 3, "--trials", 1)
    said = fieldmark("simulate", "set/one/images", "set/two/images", *options).stderr
    assert all(count in said for count in ("0000FF (8)", "090909 (16)", "FFC800 (8)"))
    assert "such as set/*/images" in refusal("simulate", "set", *options)


def test_the_masks_of_a_data_set_are_no_imagery():
    images = ["set/b.jpg", "set/c_sat.jpg", "set/faces/mask/1.png", "set/faces/none/1.png"]
    images += ["set/one/Images/a.jpg", "set/two/masks/a.png"]
    masks = ["set/b_mask.png", "set/c_mask.png", "set/one/masks/a.png"]
    for seed, path in enumerate(images + masks):
        write_image(path, noise(16, 16, 3, seed=seed))
    assert "3 masks of images left out" in new("set")
    assert names() == images
    fieldmark("add", "s.fm", "set")
    assert names() == images
    new("set/b.jpg", "set/b_mask.png", "set/c_mask.png", "set/one/masks")
    assert names() == ["set/b.jpg", *masks]
