"""Sources that are added, moved or changed: labels stay with their pixels."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support.exports import human_labels
from support.program import fieldmark, import_labels, refusal, table
from support.sources import cut, names, new, noise, shown, values, write_image, write_images, write_raster

LABELS = {0: "a", 1: "b", 5: "a"}


@pytest.fixture
def pictures():
    written = write_images("in", 12)
    new("in")
    import_labels("s.fm", LABELS)
    return written


def swap(a, b):
    os.rename(a, "between")
    os.rename(b, a)
    os.rename("between", b)


def stamps():
    with closing(sqlite3.connect("s.fm")) as file:
        return file.execute("SELECT stamp FROM files").fetchall()


@pytest.mark.parametrize("cause", ["is missing", "has changed"])
def test_a_lost_source_is_named_and_set_aside_until_it_is_back(pictures, cause):
    before = table("export", "s.fm")
    for name in ("01", "03"):
        os.rename(f"in/{name}.png", f"{name}.bak")
        if cause == "has changed":
            write_image(f"in/{name}.png", noise(16, 16, 3, seed=99))
    assert table("export", "s.fm") == before
    assert {int(row["id"]) for row in table("next", "s.fm", "-n", 20)} == set(range(12)) - {0, 1, 3, 5}
    assert "Left out 2 items whose pixels" in fieldmark("export", "s.fm", "--format", "npy", "-o", "set").stderr
    assert np.load("set/ids.npy").tolist() == [0, 2, *range(4, 12)]
    fieldmark("export", "s.fm", "--format", "folders", "-o", "folders")
    assert len(list(Path("folders").glob("*/*.png"))) == 10

    more = write_images("more", 1, seed=1)
    for command, *rest in (["next"], ["export"], ["import", "-"], ["add", "more"]):
        said = fieldmark(command, "s.fm", *rest, input="id,class\n2,a\n").stderr
        assert f"in/03.png: this source {cause}" in said and "2 items set aside" in said and "relink" in said
    assert len(table("apply", "s.fm", "more")) == 1

    for name in ("01", "03"):
        os.rename(f"{name}.bak", f"in/{name}.png")
    assert human_labels("s.fm") == LABELS | {2: "a"} and np.array_equal(values(), pictures + more)


def test_the_same_pixels_are_the_same_source(pictures):
    write_image("in/01.png", pictures[1], compress_level=0)
    assert "set aside" not in fieldmark("next", "s.fm").stderr and np.array_equal(values(), pictures)
    os.remove("in/05.png")
    write_image("far/five.tif", pictures[5])
    assert "nothing new" in fieldmark("add", "s.fm", "far").stderr
    assert "1 file found again" in fieldmark("relink", "s.fm", "far").stderr
    assert names()[5] == "far/five.tif" and np.array_equal(values(), pictures)


def test_only_the_changed_patches_of_a_scene_are_set_aside_and_maps_keep_their_labels():
    scene = noise(32, 48, 3)
    write_raster("in/a.tif", scene)
    new("in", "--patch", 16)
    import_labels("s.fm", LABELS)

    def maps():
        fieldmark("export", "s.fm", "-o", "map.tif", "--force")
        fieldmark("export", "s.fm", "--format", "mask", "-o", "masks", "--force")
        return gdal.Open("map.tif").ReadAsArray().tolist(), Path("masks/masks/in/a.png").read_bytes()

    before = maps()
    edited = scene.copy()
    edited[3, 20] ^= 128
    write_raster("in/a.tif", edited, options=["COMPRESS=DEFLATE"])
    assert maps() == before and not Path("masks/overlays").exists()
    assert np.array_equal(values(), np.delete(cut(scene, 16), 1, axis=0))
    before = maps()
    os.remove("in/a.tif")
    assert maps() == before
    assert "csv has their labels" in fieldmark("export", "s.fm", "--format", "npy", "-o", "none", code=1).stderr

    write_raster("far/b.tif", scene, options=["COMPRESS=LZW"])
    fieldmark("relink", "s.fm", "far")
    assert np.array_equal(values(), cut(scene, 16))


def test_add_fits_no_features_to_changed_pixels():
    scene = noise(256, 256, 3)
    write_image("a.png", scene)
    fieldmark("new", "s.fm", "a.png", "--patch", 16)
    scene[0, 0] ^= 128
    write_image("a.png", scene)
    write_image("b.png", noise(32, 32, 3))
    assert "the features stay as they were fitted" in fieldmark("add", "s.fm", "b.png").stderr


def test_a_scene_whose_place_was_corrected_is_mapped_there_but_an_equal_one_elsewhere_is_new():
    scene, east = noise(32, 48, 3), (600000, 10, 0, 4600000, 0, -10)
    write_raster("in/a.tif", scene)
    new("in", "--patch", 16)
    import_labels("s.fm", LABELS)
    write_raster("in/a.tif", scene, transform=east)
    fieldmark("export", "s.fm", "-o", "map.tif")
    assert gdal.Open("map.tif").GetGeoTransform() == east
    write_raster("in/b.tif", scene, transform=(700000, *east[1:]))
    assert "6 items added" in fieldmark("add", "s.fm", "in").stderr


def test_files_of_one_size_and_time_that_trade_names_are_noticed():
    for name in ("a", "b"):
        np.save(name, noise(6, 8, 8, seed=ord(name)))
        os.utime(f"{name}.npy", (0, 0))
    new("a.npy", "b.npy")
    before = values()
    swap("a.npy", "b.npy")
    assert "a.npy: this source has changed" in fieldmark("export", "s.fm").stderr
    fieldmark("relink", "s.fm", ".")
    assert names()[0] == "b.npy#0" and np.array_equal(values(), before)


def test_a_copy_of_the_whole_folder_works_and_is_hashed_until_the_next_label(pictures, monkeypatch):
    before = table("export", "s.fm"), stamps()
    shutil.copytree("in", "copy/in", copy_function=shutil.copy)
    shutil.copy("s.fm", "copy")
    shutil.rmtree("in")
    monkeypatch.chdir("copy")
    assert (table("export", "s.fm"), stamps()) == before
    import_labels("s.fm", {2: "b"})
    assert not set(stamps()) & set(before[1])


def test_relink_finds_files_by_content_and_names_the_rest(pictures):
    Path("far/deep").mkdir(parents=True)
    for i in range(11):
        os.rename(f"in/{i:02}.png", f"far/deep/{99 - i}.bak")
    os.rename("in/11.png", "11.png")
    said = fieldmark("relink", "s.fm", "far", code=1).stderr
    assert "11 files found again" in said and "in/11.png: this source is missing" in said

    assert "1 file found again" in fieldmark("relink", "s.fm", ".").stderr
    assert names() == [f"far/deep/{99 - i}.bak" for i in range(11)] + ["11.png"]
    assert human_labels("s.fm") == LABELS and np.array_equal(values(), pictures)
    assert "every file is where it was" in fieldmark("relink", "s.fm", ".").stderr


def test_identical_files_keep_their_own_names_when_relinked():
    for i in range(100):
        write_image(f"in/{i:02}.png", noise(8, 8, seed=min(i, 1)))
    new("in")
    os.rename("in", "out")
    fieldmark("relink", "s.fm", "out")
    assert names() == [f"out/{i:02}.png" for i in range(100)]


def test_a_mosaic_needs_its_tiles_where_it_names_them():
    for i, name in enumerate(("left", "right")):
        write_raster(f"in/{name}.tif", noise(16, 16, seed=i), transform=(500000 + 160 * i, 10, 0, 4600000, 0, -10))
    gdal.BuildVRT("in/all.vrt", ["in/left.tif", "in/right.tif"])
    new("in/all.vrt", "--patch", 16)
    swap("in/left.tif", "in/right.tif")
    assert "left.tif: this source has changed" in fieldmark("next", "s.fm").stderr
    assert "left.tif: this source has changed" in fieldmark("relink", "s.fm", "in", code=1).stderr

    swap("in/left.tif", "in/right.tif")
    os.rename("in", "out")
    assert "3 files found again" in fieldmark("relink", "s.fm", "out").stderr
    assert np.array_equal(values(), [noise(16, 16, seed=i) for i in range(2)])


def test_of_identical_mosaics_the_one_beside_its_tiles_is_relinked():
    for seed, folder in enumerate(("a", "b")):
        write_raster(f"in/{folder}/tile.tif", noise(16, 32, seed=seed))
        gdal.BuildVRT(f"in/{folder}/all.vrt", [f"in/{folder}/tile.tif"])
    new("in/a/all.vrt", "in/b/all.vrt", "--patch", 16)
    os.rename("in/a", "in/spring")
    os.rename("in/b", "in/autumn")
    fieldmark("relink", "s.fm", "in")
    assert names() == [f"in/{folder}/all.vrt#{x},0" for folder in ("spring", "autumn") for x in (0, 16)]


def test_add_keeps_every_id_and_label_and_doubles_nothing(pictures):
    before = names()
    more = write_images("before", 3, seed=1)
    shutil.copy("in/04.png", "before/copy.png")
    said = fieldmark("add", "s.fm", ".").stderr
    assert "3 items added, 15 in all" in said and "13 files are in the session already" in said
    assert names() == before + [f"before/{i:02}.png" for i in range(3)]
    assert human_labels("s.fm") == LABELS

    fieldmark("export", "s.fm", "--format", "folders", "-o", "set")
    saved = Path("s.fm").read_bytes()
    assert "16 files are in the session already\ns.fm: nothing new" in fieldmark("add", "s.fm", ".").stderr
    np.save("bands.npy", noise(4, 16, 16, 5))
    assert "it has 5 bands, but the session has 3" in refusal("add", "s.fm", "bands.npy")
    assert Path("s.fm").read_bytes() == saved
    assert np.array_equal(values(), pictures + more)


def test_add_cuts_and_stretches_as_new_did():
    scene = noise(32, 32, 3, dtype="u2", low=5000, high=6000)
    np.save("a.npy", scene)
    np.save("b.npy", np.hstack([scene, scene + 9000]))
    new("a.npy", "--patch", 16, "--stride", 8)
    before = shown()
    fieldmark("add", "s.fm", "b.npy")
    after = dict(zip(names(), shown()))
    assert len(after) == 9 + 21
    assert np.array_equal(after["a.npy#8,0"], before[1]) and np.array_equal(after["b.npy#8,0"], before[1])


def test_a_scene_is_not_added_whole_to_small_images():
    write_images("small", 3)
    write_image("scene.png", noise(32, 528, 3))
    new("small")
    assert "is a scene, not a patch" in refusal("add", "s.fm", "scene.png")
    assert "66 items added" in fieldmark("add", "s.fm", "scene.png", "--patch", 16).stderr


def test_an_exported_map_beside_its_scene_is_no_imagery():
    write_raster("in/a.tif", noise(32, 48, 3))
    new("in", "--patch", 16)
    import_labels("s.fm", LABELS)
    fieldmark("export", "s.fm", "-o", "in/map.tif")
    assert "nothing new" in fieldmark("add", "s.fm", "in").stderr
    assert "6 items added" in fieldmark("add", "s.fm", "in/map.tif").stderr
