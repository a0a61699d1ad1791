"""Labels reach the scene that they were given on, and no other of the same ground."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.exports import human_labels, write_geotiff
from support.program import fieldmark, import_labels, new_session, refusal, table

DATES = ("2020", "2021")
REGIONS = ("--regions", 16)


def write_dates():
    for seed, date in enumerate(DATES):
        write_geotiff(f"{date}/a.tif", seed=seed)
    return [f"{date}/a.tif" for date in DATES]


def write_mosaics():
    """Two VRTs with the same bytes."""
    for date, tile in zip(DATES, write_dates()):
        gdal.BuildVRT(f"{date}/mosaic.vrt", [tile])
    assert Path("2020/mosaic.vrt").read_bytes() == Path("2021/mosaic.vrt").read_bytes()
    return [f"{date}/mosaic.vrt" for date in DATES]


def label_dates(session):
    """Gives every item of a date the date as its class."""
    import_labels(session, {int(row["id"]): row["item"][:4] for row in table("export", session)})


def classes_by_date(session):
    return {(row["item"][:4], row["class"]) for row in table("export", session, "--only", "human")}


@pytest.mark.parametrize("cut, output", [(("--patch", 64), "a.geojson"), (REGIONS, "a.gpkg")])
def test_exported_polygons_return_to_their_date(cut, output):
    scenes = write_dates()
    fieldmark("new", "theirs.fm", *scenes, *cut)
    label_dates("theirs.fm")
    fieldmark("export", "theirs.fm", "-o", output, "--only", "human")
    new_session("s.fm", *scenes, "--patch", 32)
    fieldmark("import", "s.fm", output)
    assert classes_by_date("s.fm") == set(zip(DATES, DATES))
    assert len(human_labels("s.fm")) == 96


def test_a_point_labels_the_scene_that_it_names_or_else_all():
    new_session("s.fm", *write_dates(), "--patch", 32)
    rows = "2021/a.tif,500100,4599900,a\n,500500,4599900,b\nphoto.jpg,500800,4599900,c\n"
    fieldmark("import", "s.fm", "-", input="image,easting,northing,class\n" + rows)
    assert human_labels("s.fm") == {48: "a", 1: "b", 49: "b", 2: "c", 50: "c"}


def test_mosaics_with_the_same_bytes_are_told_apart():
    mosaics = write_mosaics()
    new_session("theirs.fm", *mosaics, "--patch", 64)
    label_dates("theirs.fm")
    new_session("s.fm", *mosaics, "--patch", 32)
    fieldmark("import", "s.fm", "theirs.fm")
    assert classes_by_date("s.fm") == set(zip(DATES, DATES))


@pytest.mark.parametrize("cut", [("--patch", 32), REGIONS])
def test_labels_reach_a_scene_that_was_compressed_since(cut):
    scenes = write_dates()
    new_session("theirs.fm", *scenes, "--patch", 64)
    label_dates("theirs.fm")
    for scene in scenes:
        gdal.Translate("packed.tif", scene, creationOptions=["COMPRESS=DEFLATE", "TILED=YES"])
        shutil.move("packed.tif", scene)
    fieldmark("new", "s.fm", *scenes, *cut)
    fieldmark("import", "s.fm", "theirs.fm")
    assert classes_by_date("s.fm") == set(zip(DATES, DATES))
    assert len(human_labels("s.fm")) == len(table("export", "s.fm"))


def test_an_overlapping_patch_labels_all_its_ground_but_what_another_disputes():
    write_geotiff("a.tif")
    new_session("theirs.fm", "a.tif", "--patch", 64, "--stride", 16)
    fieldmark("import", "theirs.fm", "-", input='item,class\n"a.tif#64,64",a\n"a.tif#96,96",b\n')
    new_session("s.fm", "a.tif", "--patch", 32)
    fieldmark("import", "s.fm", "theirs.fm")
    assert human_labels("s.fm") == dict.fromkeys((18, 19, 26), "a") | dict.fromkeys((28, 35, 36), "b")


def test_polygons_leave_out_a_scene_in_an_unknown_system():
    write_geotiff("known.tif")
    write_geotiff("unknown.tif", epsg=None, seed=1)
    new_session("s.fm", "known.tif", "unknown.tif", "--patch", 64)
    result = fieldmark("export", "s.fm", "--format", "geojson")
    assert "Left out 12 items with no map coordinates in a known system" in result.stderr
    assert {feature["properties"]["item"][:9] for feature in json.loads(result.stdout)["features"]} == {"known.tif"}


def test_exported_areas_leave_an_unusable_patch_among_overlapping_ones():
    write_geotiff("a.tif")
    new_session("s.fm", "a.tif", "--patch", 64, "--stride", 16)
    import_labels("s.fm", dict.fromkeys(range(9 * 13), "sky"))
    fieldmark("import", "s.fm", "-", input="id,class,origin\n28,,unusable\n")
    before = human_labels("s.fm")
    fieldmark("export", "s.fm", "-o", "areas.geojson", "--polygons", "areas", "--only", "human")
    fieldmark("import", "s.fm", "areas.geojson")
    assert 28 not in before and human_labels("s.fm") == before


def import_top_rows(*rows):
    """Imports polygons of the top 64 pixels, as (left, right, class, scene)."""
    lines = ["wkt,class,scene"]
    for left, right, name, scene in rows:
        corners = ((left, 0), (right, 0), (right, 64), (left, 64), (left, 0))
        ring = ", ".join(f"{500000 + 10 * x} {4600000 - 10 * y}" for x, y in corners)
        lines.append(f'"POLYGON(({ring}))",{name},{scene}')
    Path("a.csv").write_text("\n".join(lines))
    fieldmark("import", "s.fm", "a.csv")
    return {row["item"]: row["class"] for row in table("export", "s.fm", "--only", "human")}


def test_an_area_that_was_drawn_on_into_the_next_tile_labels_that_but_no_other_date():
    for seed, (date, shift) in enumerate(zip(DATES, (0, 80))):
        write_geotiff(f"{date}/a.tif", transform=(500000 + shift, 10, 0, 4600000, 0, -10), seed=seed)
        write_geotiff(f"{date}/b.tif", transform=(502560 + shift, 10, 0, 4600000, 0, -10), seed=seed + 2)
    new_session("s.fm", *DATES, "--patch", 64)
    assert set(import_top_rows((192, 320, "sky", "2020/a.tif"))) == {"2020/a.tif#192,0", "2020/b.tif#0,0"}


def test_a_scene_may_be_named_in_several_ways():
    for seed, name in enumerate("ab"):
        write_geotiff(f"in/{name}.tif", seed=seed)
    new_session("s.fm", "in", "--patch", 64)
    rows = (0, 64, "x", "in/a.tif"), (64, 128, "y", "a"), (128, 192, "z", "../in/B.TIF")
    assert import_top_rows(*rows) == {"in/a.tif#0,0": "x", "in/a.tif#64,0": "y", "in/b.tif#128,0": "z"}


@pytest.mark.parametrize("is_here", [True, False])
def test_a_scene_takes_another_date_s_areas_only_if_it_has_none(is_here):
    scenes = write_dates()
    fieldmark("new", "theirs.fm", *scenes, *REGIONS)
    label_dates("theirs.fm")
    fieldmark("export", "theirs.fm", "-o", "a.gpkg", "--only", "human")
    gdal.VectorTranslate("2020.gpkg", "a.gpkg", where="class = '2020'")
    if not is_here:
        shutil.rmtree("2020")
    for path, date in ("a.gpkg", "2021"), ("2020.gpkg", "2020"):
        new_session(f"{date}.fm", scenes[1], "--patch", 32)
        said = fieldmark("import", f"{date}.fm", path).stderr
        assert ("1 feature passed over for naming another scene" in said) == (path == "a.gpkg")
        assert human_labels(f"{date}.fm") == dict.fromkeys(range(48), date)


def test_a_row_of_another_file_of_the_same_name_and_size_is_refused():
    new_session("s.fm", write_dates()[1], "--patch", 64)
    Path("a.csv").write_text('item,class\n"2020/a.tif#0,0",sky\n')
    assert "2020/a.tif" in refusal("import", "s.fm", "a.csv")
    shutil.copy("2021/a.tif", "2020/a.tif")
    fieldmark("import", "s.fm", "a.csv")
    assert human_labels("s.fm") == {0: "sky"}


def test_labels_reach_a_mosaic_that_was_retouched_since():
    mosaic = write_mosaics()[0]
    new_session("theirs.fm", mosaic, "--patch", 64)
    label_dates("theirs.fm")
    gdal.Open("2020/a.tif", gdal.GA_Update).WriteArray(np.full((4, 2, 2), 9, np.uint16))
    new_session("s.fm", mosaic, "--patch", 32)
    fieldmark("import", "s.fm", "theirs.fm")
    assert len(human_labels("s.fm")) == 48


def test_labels_reach_other_bands_of_their_scene():
    write_geotiff("all.tif")
    bands = [f"a_B{band}.tif" for band in (1, 2, 3, 4)]
    for band, path in enumerate(bands, 1):
        gdal.Translate(path, "all.tif", bandList=[band])
    new_session("theirs.fm", *bands[:3], "--patch", 64)
    import_labels("theirs.fm", {1: "sky", 6: "rock"})
    new_session("s.fm", *bands[1:], "--patch", 64)
    fieldmark("import", "s.fm", "theirs.fm")
    assert human_labels("s.fm") == {1: "sky", 6: "rock"}
