"""Exports of regions, polygons of connected areas, and training sets for segmentation."""

from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, ogr, osr
from PIL import Image
from scipy import ndimage
from support.exports import BANDS, NORTH_UP, ROTATED, files_in, human_labels, read_csv, reference_system, write_geotiff
from support.pools import write_scene
from support.program import fieldmark, import_labels, new_session, refusal, table
from support.sources import noise, write_image


def pixel_of(row):
    x, y = row["item"].rpartition("#")[2].split(",")
    return int(y), int(x)


def label_by_name(step):
    rows = table("export", "s.fm")[::step]
    import_labels("s.fm", {row["id"]: BANDS[pixel_of(row)[0] // 64] for row in rows})


def regions(transform=NORTH_UP, **raster):
    pixels = write_geotiff("scene.tif", transform, **raster)
    fieldmark("new", "s.fm", "scene.tif", "--regions", 8)
    label_by_name(step=9)
    return pixels


def features(path):
    dataset = ogr.Open(path)
    return [feature.items() | {"shape": feature.GetGeometryRef().Clone()} for feature in dataset.GetLayer()]


def rasterized(path, field):
    scene = gdal.Open("scene.tif")
    canvas = gdal.GetDriverByName("MEM").Create("", scene.RasterXSize, scene.RasterYSize, 1, gdal.GDT_Int32)
    canvas.SetGeoTransform(scene.GetGeoTransform())
    canvas.SetSpatialRef(scene.GetSpatialRef())
    canvas.GetRasterBand(1).Fill(-1)
    gdal.Rasterize(canvas, path, attribute=field)
    return canvas.ReadAsArray()


def test_ids_the_table_and_the_map_agree():
    regions(fill_columns=5)
    fieldmark("export", "s.fm", "--format", "ids", "-o", "out")
    fieldmark("export", "s.fm", "-o", "map.tif")
    ids, rows = np.load("out/ids/scene.npy"), table("export", "s.fm")
    assert ids.dtype == np.int32 and (ids[:, :5] == -1).all() and (ids[:, 5:] >= 0).all()
    classes = np.array([int(row["class_id"]) for row in rows] + [255])
    assert np.array_equal(gdal.Open("map.tif").ReadAsArray(), classes[ids])
    for row, (down, across) in zip(rows, ndimage.find_objects(ids + 1), strict=True):
        box = [across.start, down.start, across.stop - across.start, down.stop - down.start]
        assert [int(row[key]) for key in ("x", "y", "width", "height")] == box and ids[pixel_of(row)] == int(row["id"])
        assert float(row["area"]) == 100 * int(row["pixels"]) == 100 * (ids == int(row["id"])).sum()

    fieldmark("export", "s.fm", "--format", "ids", "-o", "human", "--only", "human")
    assert set(np.unique(np.load("human/ids/scene.npy"))) == {-1, *human_labels("s.fm")}
    fieldmark("export", "s.fm", "-o", "items.gpkg", "--polygons", "items")
    assert np.array_equal(rasterized("items.gpkg", "id"), ids) and len(features("items.gpkg")) == len(rows)


def test_ids_of_overlapping_patches_are_the_nearest():
    write_scene("hill.png")
    new_session("s.fm", "hill.png", "--patch", 32, "--stride", 16)
    fieldmark("export", "s.fm", "--format", "ids", "-o", "out")
    ids = np.load("out/ids/hill.npy")
    for row in table("export", "s.fm"):
        assert (ids[int(row["y"]) + 8 :, int(row["x"]) + 8 :][:16, :16] == int(row["id"])).all()


@pytest.mark.parametrize("path, transform", [("a.gpkg", NORTH_UP), ("a.gpkg", ROTATED), ("a.geojson", ROTATED)])
def test_areas_of_a_speckled_map_are_valid_and_add_up(path, transform):
    write_geotiff("scene.tif", transform, fill_columns=3)
    new_session("s.fm", "scene.tif", "--patch", 8)
    rng = np.random.default_rng(0)
    import_labels("s.fm", dict(enumerate(rng.choice(list("abc"), 768, p=[0.68, 0.24, 0.08]))))
    fieldmark("export", "s.fm", "-o", "map.tif")
    fieldmark("export", "s.fm", "-o", path, "--polygons", "areas")
    classes, areas = gdal.Open("map.tif").ReadAsArray(), features(path)
    assert len(areas) == sum(ndimage.label(classes == id)[1] for id in range(3))
    assert np.array_equal(rasterized(path, "class_id").astype(np.uint8), classes)
    assert all(area["shape"].IsValid() and area["origin"] == "human" for area in areas)
    assert max(area["shape"].GetGeometryCount() for area in areas) > 10
    assert sum(area["area"] for area in areas) == 253 * 192 * 100
    for area in areas if path == "a.gpkg" else []:
        assert area["shape"].GetArea() == pytest.approx(area["area"])


@pytest.mark.parametrize(
    "epsg, transform", [(4326, (190, 0.25, 0, 80, 0, -0.25)), (3857, (0, 1000, 0, 8400000, 0, -1000))]
)
def test_areas_are_those_of_the_ground(epsg, transform):
    regions(transform, epsg=epsg)
    fieldmark("export", "s.fm", "-o", "a.geojson")
    equal_area = osr.CoordinateTransformation(reference_system(4326), reference_system(6933))
    areas = features("a.geojson")
    for area in areas:
        assert -180 <= area["shape"].GetEnvelope()[0] < area["shape"].GetEnvelope()[1] <= 180
        area["shape"].Transform(equal_area)
        assert area["area"] == pytest.approx(area["shape"].GetArea(), rel=1e-3)
    by_region = sum(float(row["area"]) for row in table("export", "s.fm"))
    assert by_region == pytest.approx(sum(area["area"] for area in areas), rel=1e-5)


def test_apply_draws_the_areas_of_another_scene():
    regions()
    write_geotiff("other.tif", seed=1)
    fieldmark("apply", "s.fm", "other.tif", "-o", "a.gpkg")
    areas = features("a.gpkg")
    assert sum(area["area"] for area in areas) == 256 * 192 * 100 and {area["scene"] for area in areas} == {"other.tif"}
    assert "items or areas" in refusal("export", "s.fm", "-o", "b.gpkg", "--polygons", "all", code=2)
    assert "--images for mask" in refusal("export", "s.fm", "-o", "b.gpkg", "--images", code=2)


def test_patches_around_regions_share_no_pixel_between_splits():
    pixels = regions()
    fieldmark("export", "s.fm", "--format", "npy", "-o", "out", "--split", "70,30")
    rows, covered = read_csv("out/manifest.csv"), []
    for split in ("train", "val"):
        covered.append(np.zeros((192, 256), bool))
        own = [row for row in rows if row["split"] == split]
        for image, row in zip(np.load(f"out/{split}/images.npy"), own, strict=True):
            side = len(image)
            y, x = np.clip(np.array(pixel_of(row)) - side // 2, 0, (192 - side, 256 - side))
            assert np.array_equal(image, pixels[y : y + side, x : x + side])
            covered[-1][y : y + side, x : x + side] = True
    assert covered[0].any() and covered[1].any() and not (covered[0] & covered[1]).any()


def test_masks_come_with_whole_images_when_split_by_scene():
    scenes = {name: write_scene(f"in/{name}.png", width=96, seed=seed) for seed, name in enumerate("abcd")}
    fieldmark("new", "s.fm", "in", "--regions", 8)
    label_by_name(step=9)
    fieldmark("export", "s.fm", "--format", "mask", "-o", "out", "--split", "75,25")
    for name, pixels in scenes.items():
        (path,) = Path("out").glob(f"*/images/in/{name}.png")
        assert np.array_equal(Image.open(path), pixels) and Path(str(path).replace("images", "masks")).exists()


def test_validation_has_peoples_labels_to_score_against_and_whole_pseudo_masks():
    for seed, name in enumerate("abcd"):
        write_scene(f"in/{name}.png", width=96, seed=seed)
    fieldmark("new", "s.fm", "in", "--regions", 8)
    label_by_name(step=9)
    for folder, options in {"all": [], "human": ["--only", "human"], "out": ["--split", "75,25"]}.items():
        fieldmark("export", "s.fm", "--format", "mask", "-o", folder, *options)
    (mask,) = Path("out/val/masks/in").iterdir()
    assert np.array_equal(Image.open(mask), Image.open(f"human/masks/in/{mask.name}"))
    (pseudo_mask,) = Path("out").glob("*/pseudo_masks/in/*")
    assert np.array_equal(Image.open(pseudo_mask), Image.open(f"all/masks/in/{mask.name}"))


def test_a_frame_that_nobody_answered_has_no_pseudo_mask_without_its_image():
    for seed, name in enumerate(("a1", "a2", "b1", "b2")):
        write_scene(f"in/{name}.png", width=96, seed=seed)
    fieldmark("new", "s.fm", "in", "--regions", 8)
    rows = [row for row in table("export", "s.fm")[::9] if "1.png" in row["item"]]
    import_labels("s.fm", {row["id"]: BANDS[pixel_of(row)[0] // 64] for row in rows})
    fieldmark("export", "s.fm", "--format", "mask", "-o", "out", "--split", "50,50")
    assert files_in("out/val/pseudo_masks") == files_in("out/val/images") in (["in/a1.png"], ["in/b1.png"])


def test_the_images_of_one_scene_show_each_split_its_own_ground_alone():
    pixels = regions()
    fieldmark("export", "s.fm", "--format", "mask", "-o", "whole", "--images")
    assert np.array_equal(np.load("whole/images/scene.npy"), pixels)
    fieldmark("export", "s.fm", "--format", "mask", "-o", "out", "--split", "70,30")
    shown = []
    for split in ("train", "val"):
        image, mask = np.load(f"out/{split}/images/scene.npy"), np.asarray(Image.open(f"out/{split}/masks/scene.png"))
        shown.append(image.any(2))
        assert np.array_equal(image[shown[-1]], pixels[shown[-1]]) and shown[-1][mask != 255].all()
    assert shown[0].any() and shown[1].any() and not (shown[0] & shown[1]).any()


def test_overlapping_patches_have_no_pseudo_mask_where_their_image_is_blank():
    write_geotiff("scene.tif")
    new_session("s.fm", "scene.tif", "--patch", 16, "--stride", 8)
    label_by_name(step=5)
    fieldmark("export", "s.fm", "--format", "mask", "-o", "out", "--split", "70,30")
    shown = np.load("out/val/images/scene.npy").any(2)
    assert np.array_equal(shown, np.asarray(Image.open("out/val/pseudo_masks/scene.png")) != 255)
    assert not (shown & np.load("out/train/images/scene.npy").any(2)).any()


def test_dates_of_one_scene_are_cut_into_the_same_blocks():
    for seed, name in enumerate(("may", "june", "july", "august")):
        write_geotiff(f"in/{name}.tif", seed=seed)
    new_session("s.fm", "in", "--patch", 32)
    label_by_name(step=1)
    assert len(table("export", "s.fm", "--split", "60,20,20")) == 4 * 48


def test_a_small_scene_of_regions_is_not_all_margins_between_splits():
    write_geotiff("scene.tif")
    fieldmark("new", "s.fm", "scene.tif", "--regions", 5)
    label_by_name(step=9)
    assert len(table("export", "s.fm", "--split", "60,20,20", "--only", "human")) > len(human_labels("s.fm")) / 2


@pytest.mark.parametrize("width, height", [(20, 4), (4, 20)])
def test_labels_that_crowd_together_keep_their_shares_in_a_split(width, height):
    write_image("a.png", noise(480, 480))
    fieldmark("new", "s.fm", "a.png", "--patch", 16, "--stride", 4, "--features", "pixels")
    places = [(x, y) for y in range(0, 4 * height, 4) for x in range(0, 4 * width, 4)]
    fieldmark("import", "s.fm", "-", input="item,class\n" + "".join(f'"a.png#{x},{y}",a\n' for x, y in places))
    splits = [row["split"] for row in table("export", "s.fm", "--split", "80,10,10", "--only", "human")]
    assert [splits.count(split) for split in ("train", "val", "test")] == [40, 8, 8]


def test_a_split_does_not_give_each_painted_class_to_another_split():
    write_image("a.png", noise(480, 480))
    fieldmark("new", "s.fm", "a.png", "--patch", 16, "--features", "pixels")
    rows = [f'"a.png#{160 * c + 16 * x},{16 * y}",{"abc"[c]}\n' for c in range(3) for x in range(4) for y in range(4)]
    fieldmark("import", "s.fm", "-", input="item,class\n" + "".join(rows))
    rows = table("export", "s.fm", "--split", "80,10,10", "--only", "human")
    assert {row["class"] for row in rows if row["split"] == "train"} == set("abc")


@pytest.mark.parametrize("system", ["EPSG:32631+5773", "EPSG:32630", "EPSG:4326"])
def test_a_split_shares_no_ground_between_coordinate_systems(system):
    write_geotiff("in/june.tif")
    write_geotiff("july.tif", seed=1)
    gdal.Warp("in/july.tif", "july.tif", dstSRS=system, width=256, height=192)
    new_session("s.fm", "in", "--patch", 16)
    import_labels("s.fm", {id: id % 3 for id in range(0, 300, 5)})
    fieldmark("export", "s.fm", "--split", "70,30", "-o", "a.gpkg")
    train, val = ([area["shape"] for area in features("a.gpkg") if area["split"] == s] for s in ("train", "val"))
    assert len(train) > 50 and len(val) > 5
    assert max(a.Intersection(b).GetArea() for a in train for b in val) < 0.002 * 160**2


def test_every_split_has_every_class_folder(session):
    import_labels(session, {id: "grass" for id in range(10)} | {25: "rare"})
    fieldmark("export", session, "--format", "folders", "-o", "out", "--split", "80,20")
    assert [sorted(path.name for path in Path("out", side).iterdir()) for side in ("train", "val")] == [
        ["00_grass", "01_rare"]
    ] * 2
