"""The areas in `report`, and what reference data that cover a part of the map say of the whole."""

import json
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from PIL import Image
from scipy.stats import binomtest
from support.exports import BANDS, NORTH_UP, label_bands, label_patches, report, write_geotiff
from support.pools import write_patches
from support.program import fieldmark, import_labels, new_session, status, table

ROWS = np.uint8(np.arange(192) // 64)[:, None].repeat(256, 1)
BAND = 256 * 64 / 100  # hectares


def hectares(*arguments, key="mapped_hectares"):
    return {row["name"]: row[key] for row in report(*arguments)["classes"]}


def east_by(pixels):
    return (NORTH_UP[0] + 10 * pixels, *NORTH_UP[1:])


def write_mask(values):
    Path("masks").mkdir()
    Image.fromarray(values).save("masks/a.png")
    Path("masks/classes.json").write_text(json.dumps({**dict(enumerate(BANDS)), "ignore": [9]}))


def write_points(points):
    """From x and y, in the pixels of a scene at NORTH_UP, and the class."""
    lines = (f"{500005 + 10 * x},{4599995 - 10 * y},{name}" for x, y, name in points)
    Path("points.csv").write_text("easting,northing,class\n" + "\n".join(lines))


def start(labeled_columns=32):
    """Every patch of "scenes" is right, and those on the left are a person's."""
    write_geotiff("scenes/a.tif")
    new_session("s.fm", "scenes", "--patch", 32, "--classes", ",".join(BANDS))
    rows = [row for row in table("export", "s.fm") if int(row["x"]) < labeled_columns]
    import_labels("s.fm", {row["id"]: BANDS[int(row["y"]) // 64] for row in rows})


def test_hectares_in_a_geographic_system():
    write_geotiff("scenes/a.tif", (10, 0.001, 0, 60.096, 0, -0.001), epsg=4326)
    new_session("s.fm", "scenes", "--patch", 32)
    label_bands("s.fm")
    result = report()
    degree = 55800 * 111412 / 1e4  # hectares in a square degree of WGS 84, at 60° north
    assert sum(row["mapped_hectares"] for row in result["classes"]) == pytest.approx(0.256 * 0.192 * degree, rel=1e-3)
    assert result["accuracy"] is None and "accuracy: unknown" in fieldmark("report", "s.fm").stdout


@pytest.mark.parametrize("cut", [("--patch", 32), ("--regions", 12)])
@pytest.mark.parametrize(
    "shifts, fill, columns", [([256], 0, 512), ([0], 0, 256), ([100, 150], 0, 406), ([200], 40, 456), ([200], 70, 442)]
)
def test_ground_that_scenes_share_counts_once(cut, shifts, fill, columns):
    write_geotiff("scenes/a.tif")
    for shift in shifts:
        write_geotiff(f"scenes/b{shift}.tif", east_by(shift), seed=shift + 1, fill_columns=fill)
    new_session("s.fm", "scenes", *cut)
    label_bands("s.fm")
    assert sum(hectares().values()) == pytest.approx(columns * 192 / 100)


@pytest.mark.parametrize("epsg, turn", [(32632, 0), (4326, 0), (4326, -360)])
def test_and_so_it_does_in_another_system(epsg, turn):
    write_geotiff("scenes/a.tif")
    other = gdal.Warp("scenes/b.tif", "scenes/a.tif", dstSRS=f"EPSG:{epsg}")
    other.SetGeoTransform(np.add(other.GetGeoTransform(), (turn, 0, 0, 0, 0, 0)))
    del other
    new_session("s.fm", "scenes", "--regions", 12)
    import_labels("s.fm", dict.fromkeys(range(status("s.fm")["items"]), "sky"))
    assert sum(hectares().values()) == pytest.approx(256 * 192 / 100, rel=0.01)


def test_two_dates_give_their_mean_and_what_is_unusable_in_one_goes_by_the_other():
    write_geotiff("scenes/a.tif")
    write_geotiff("scenes/b.tif", seed=1)
    new_session("s.fm", "scenes", "--patch", 32)
    lines = ["id,class,origin"]
    for row in table("export", "s.fm"):
        later = ("sky,human", "rock,human", ",unusable")[int(row["y"]) // 64]
        lines.append(f"{row['id']},{'sky,human' if 'a.tif' in row['item'] else later}")
    fieldmark("import", "s.fm", "-", input="\n".join(lines))
    assert hectares() == pytest.approx({"sky": 2.5 * BAND, "rock": 0.5 * BAND})

    fieldmark("export", "s.fm", "--format", "mask", "-o", "out")
    assert hectares("--truth", "out/masks", key="hectares") == pytest.approx(hectares())


@pytest.mark.parametrize("truth", ["masks", "points.csv"])
def test_adjusted_areas_take_in_the_ground_that_has_no_class(truth):
    write_geotiff("scenes/a.tif")
    new_session("s.fm", "scenes", "--regions", 12, "--classes", ",".join(BANDS))
    import_labels("s.fm", {0: "sky"})
    write_mask(ROWS)
    write_points((x, y, BANDS[y // 64]) for x in range(1, 256, 4) for y in range(1, 192, 4))
    assert sum(hectares().values()) < 400
    rows = report("--truth", truth)["classes"]
    assert [row["hectares"] for row in rows] == pytest.approx([BAND] * 3, rel=0.02)
    assert [row["share"] for row in rows] == pytest.approx([1 / 3] * 3, rel=0.02)


def test_a_mask_adjusts_areas_only_where_it_lies():
    start()
    truth = np.full_like(ROWS, 9)
    truth[:64, :128] = 1
    write_mask(truth)
    rows = report("--truth", "masks")["classes"]
    assert [row["hectares"] for row in rows] == pytest.approx([BAND / 2, 1.5 * BAND, BAND])
    assert [row["share"] for row in rows] == pytest.approx([1 / 6, 1 / 2, 1 / 3])


def test_a_class_without_points_adds_nothing_to_the_others():
    start()
    write_points((x, y, BANDS[y // 64]) for x in range(40, 256, 8) for y in (10, 70))
    adjusted = [row["hectares"] for row in report("--truth", "points.csv")["classes"]]
    assert adjusted == [pytest.approx(BAND), pytest.approx(BAND), None]


def test_points_adjust_the_predictions_and_not_what_a_person_labeled():
    start(labeled_columns=192)
    write_points((x, y, BANDS[0]) for x in range(200, 256, 8) for y in range(4, 192, 8))
    adjusted = hectares("--truth", "points.csv", key="hectares")
    assert adjusted == pytest.approx(dict(zip(BANDS, [1.5 * BAND, 0.75 * BAND, 0.75 * BAND])))


@pytest.mark.parametrize("dates", [1, 2])
def test_points_get_the_interval_of_a_simple_random_sample(dates):
    if dates == 2:
        write_geotiff("scenes/b.tif", seed=1)
    start()
    points = [(x, y, BANDS[min(y // 64, 1)]) for x in range(40, 240, 5) for y in (10, 70, 140)]
    write_points(points + [(40, 10, BANDS[1]), (-50, 10, BANDS[1])])  # one in another's pixel, and one outside
    result = report("--truth", "points.csv")
    assert (result["correct"], result["answered"]) == (80 * dates, 121 * dates)
    assert result["interval"] == pytest.approx(list(binomtest(80, 121).proportion_ci()), abs=1e-3)


def test_a_point_stands_for_as_much_ground_on_coarse_pixels_as_on_fine():
    write_geotiff("scenes/b.tif", (510000, 30, 0, 4600000, 0, -30), seed=1)
    start()
    fine = [(x, 10, BANDS[1]) for x in range(40, 50)]
    write_points(fine + [(x, 10, BANDS[0]) for x in range(1200, 1290)])
    sky = hectares("--truth", "points.csv", key="hectares")[BANDS[0]]
    assert sky == pytest.approx(10 * BAND - BAND * 7 / 8)


def test_points_on_nodata_and_unusable_items_are_left_out():
    write_geotiff("scenes/b.tif", east_by(256), seed=1, fill_columns=10)
    start()
    (item,) = (row["id"] for row in table("export", "s.fm") if row["item"].endswith("a.tif#64,0"))
    fieldmark("import", "s.fm", "-", input=f"id,class,origin\n{item},,unusable")
    write_points((x, 5, BANDS[0]) for x in (70, 100, 258))
    result = report("--truth", "points.csv")
    assert (result["accuracy"], result["answered"], result["passed"]) == (1, 1, 2)


def test_a_table_of_some_items_is_a_sample_and_one_of_all_is_not():
    start()
    lines = ["id,class"] + [f"{row['id']},{BANDS[int(row['y']) // 64]}" for row in table("export", "s.fm")]
    Path("all.csv").write_text("\n".join(lines))
    Path("some.csv").write_text("\n".join(lines[:9]))
    assert report("--truth", "all.csv")["interval"] is None
    assert report("--truth", "some.csv")["interval"] == pytest.approx(list(binomtest(7, 7).proportion_ci()), abs=1e-3)


def test_an_ignored_class_gives_its_ground_to_no_other():
    start()
    points = [(x, y, BANDS[1 if x < 60 and y > 128 else y // 64]) for x in range(34, 256, 4) for y in (10, 70, 140)]
    write_points(points)
    assert hectares("--truth", "points.csv", "--ignore", BANDS[2], key="hectares") == pytest.approx(
        hectares("--truth", "points.csv", key="hectares")
    )
    lines = [f"{row['id']},{BANDS[int(row['y']) // 64]}" for row in table("export", "s.fm")]
    Path("all.csv").write_text("id,class\n" + "\n".join(lines))
    assert report("--truth", "all.csv", "--ignore", BANDS[2])["interval"] is None


def test_an_ignored_polygon_leaves_points_a_sample():
    start()
    shapes = [("sky", {"type": "Point", "coordinates": [500405 + 50 * i, 4599895]}) for i in range(9)]
    ring = [[500000, 4599000], [500100, 4599000], [500100, 4599100], [500000, 4599000]]
    shapes.append(("cloud", {"type": "Polygon", "coordinates": [ring]}))
    features = [{"type": "Feature", "properties": {"class": name}, "geometry": shape} for name, shape in shapes]
    system = {"type": "name", "properties": {"name": "EPSG:32631"}}
    Path("a.geojson").write_text(json.dumps({"type": "FeatureCollection", "crs": system, "features": features}))
    assert report("--truth", "a.geojson")["interval"] is None
    result = report("--truth", "a.geojson", "--ignore", "cloud")
    assert result["interval"] == pytest.approx([0.025 ** (1 / 9), 1], abs=1e-3)


def test_a_row_is_one_draw_among_overlapping_patches():
    write_geotiff("scenes/a.tif")
    new_session("s.fm", "scenes", "--patch", 32, "--stride", 8)
    label_bands("s.fm", 40)
    rows = [row for row in table("export", "s.fm") if row["origin"] == "predicted"][50::100]
    Path("some.csv").write_text("id,class\n" + "".join(f"{row['id']},{row['class']}\n" for row in rows))
    assert report("--truth", "some.csv")["interval"] == pytest.approx([0.025 ** (1 / len(rows)), 1], abs=1e-3)


def test_metres_of_a_local_system_are_not_degrees():
    for seed, shift in enumerate((0, 100)):
        write_geotiff(f"scenes/{seed}.tif", east_by(shift), seed=seed)
        gdal.Open(f"scenes/{seed}.tif", gdal.GA_Update).SetProjection('LOCAL_CS["site",UNIT["metre",1]]')
    new_session("s.fm", "scenes", "--patch", 32)
    label_bands("s.fm")
    assert sum(hectares().values()) == pytest.approx(356 * 192 / 100)


def test_mixed_images_are_left_out():
    write_patches("patches")
    new_session("s.fm", "patches")
    label_patches("s.fm")
    rows = table("export", "s.fm")
    fieldmark("import", "s.fm", "-", input="id,class,origin\n1,,mixed\n2,,mixed")
    Path("all.csv").write_text("id,class\n" + "".join(f"{row['id']},sky\n" for row in rows))
    result = report("--truth", "all.csv")
    assert result["passed"] == 2 and result["answered"] + result["on_labels"] == result["size"]
    assert all(row["share"] > 0 for row in result["classes"])
