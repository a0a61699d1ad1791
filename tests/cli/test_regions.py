"""Scenes cut into regions: the cut, the commands that change a session's imagery, and simulate."""

import ctypes
import os
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.pools import texture, write_patches
from support.program import fieldmark, import_labels, large, refusal, status, table
from support.sources import noise, write_image, write_raster

CLASSES = ("grass", "sand", "water")


def write_land(name, seed=0, width=160, height=120):
    """Writes scenes/NAME.png and masks/NAME.png, of a disc and a slanting border, and returns the mask."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width]
    mask = np.where(np.hypot(x - 50 - 9 * seed, y - 60) < 30, 2, x + y > 170).astype(np.uint8)
    layers = [texture(ground, width, height, rng) for ground in CLASSES]
    write_image(f"scenes/{name}.png", np.choose(mask[..., None], layers))
    return write_image(f"masks/{name}.png", mask)


def exported(format, *command):
    """What an export has for each scene, by the scene's name."""
    shutil.rmtree("out", ignore_errors=True)
    fieldmark(*(command or ("export", "s.fm")), "--format", format, "-o", "out")
    if format == "ids":
        return {path.name[0]: np.load(path) for path in Path("out").rglob("*.npy")}
    return {path.name[0]: np.array(Image.open(path)) for path in Path("out/masks").rglob("*.png")}


def place(row):
    x, y = map(int, row["item"].split("#")[1].split(","))
    return y, x


def answer(mask, count):
    for _ in range(count):
        (row,) = table("next", "s.fm")
        import_labels("s.fm", {row["id"]: CLASSES[mask[place(row)]]})


def start(*options):
    mask = write_land("a")
    fieldmark("new", "s.fm", "scenes/a.png", "--classes", ",".join(CLASSES), *options)
    return mask


def vectors(session):
    with sqlite3.connect(session) as file:
        return b"".join(part for (part,) in file.execute("SELECT data FROM arrays WHERE name = 'vectors' ORDER BY id"))


def test_a_few_answers_give_a_map_that_follows_the_ground():
    mask = start("--regions", 8)
    rows, ids = table("export", "s.fm"), exported("ids")["a"]
    assert [ids[place(row)] for row in rows] == list(range(len(rows))) == list(np.unique(ids))
    assert 6 < np.sqrt(ids.size / len(rows)) < 10
    answer(mask, 10)
    assert (exported("mask")["a"] == mask).mean() > 0.98


@pytest.mark.parametrize("large, small, cut", [(1, 0, True), (1, 8, True), (1, 9, False), (7, 6, True), (0, 2, False)])
def test_a_few_large_images_are_taken_for_scenes(large, small, cut):
    for i in range(large + small):
        write_image(f"images/{i}.png", noise(20, 520 if i < large else 40, 3, seed=i))
    assert ("region features" in fieldmark("new", "s.fm", "images").stderr) == cut


def test_none_keeps_large_images_whole():
    for i in range(3):
        write_image(f"images/{i}.png", noise(20, 520, 3, seed=i))
    assert "3 items" in fieldmark("new", "s.fm", "images", "--regions", "none").stderr
    np.save("vectors.npy", np.eye(3))
    Path("vectors.txt").write_text("".join(f"images/{i}.png\n" for i in range(3)))
    assert "3 items" in fieldmark("new", "t.fm", "images", "--embeddings", "vectors.npy").stderr
    write_image("others/0.png", noise(20, 520, 3, seed=9))
    assert "4 items in 2 classes" in fieldmark("simulate", "images", "others").stderr


@pytest.mark.parametrize("bands", [1, *large([2], [4], [40])])
def test_any_bands_with_nodata(bands):
    mask = write_land("a")
    pixels = noise(120, 160, bands, dtype=np.uint16, low=1000, high=1200)
    pixels[..., -1] += mask.astype(np.uint16) * 1000
    pixels[30:50, 100:140] = 9
    write_raster("a.tif", pixels, nodata=9)
    fieldmark("new", "s.fm", "a.tif")
    assert np.array_equal(exported("ids")["a"] < 0, pixels[..., 0] == 9)
    row = table("simulate", "a.tif", "--truth", "masks/a.png", "--at", 20, "--trials", 1, "--methods", "default")[0]
    assert float(row["pixel_accuracy"]) > 97


def test_regions_fill_a_mask_to_its_very_edge():
    inside = write_land("a") == 2
    write_land("b", seed=1)
    write_image("area/a.png", inside.astype(np.uint8))
    write_image("area/b.png", np.zeros_like(inside, np.uint8))
    said = fieldmark("new", "s.fm", "scenes", "--regions", 6, "--mask", "area").stderr
    assert "1 scene outside the mask left out" in said
    assert np.array_equal(exported("ids")["a"] >= 0, inside)
    assert "check the mask" in refusal("new", "t.fm", "scenes/b.png", "--mask", "area/b.png")


@pytest.mark.large
def test_a_small_area_gets_smaller_regions():
    write_image("scene.png", noise(600, 600))
    write_image("area.png", np.pad(np.ones((150, 600), np.uint8), ((0, 450), (0, 0))))
    assert "about 5 pixels" in fieldmark("new", "s.fm", "scene.png").stderr
    assert "about 3 pixels" in fieldmark("new", "t.fm", "scene.png", "--mask", "area.png").stderr


@pytest.mark.large
def test_the_session_is_the_same_on_one_core():
    write_land("a", width=2100, height=40)
    one_core = {min(os.sched_getaffinity(0))}
    fieldmark("new", "s.fm", "scenes")
    fieldmark("new", "t.fm", "scenes", preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert table("export", "s.fm") == table("export", "t.fm") and vectors("s.fm") == vectors("t.fm")


def test_add_and_apply_cut_as_new_did():
    answer(start("--regions", 8), 12)
    before, ids = table("export", "s.fm", "--only", "human"), exported("ids")["a"]
    mask = write_land("b", seed=1)
    apply = ("apply", "s.fm", "scenes/b.png")
    assert (exported("mask", *apply)["b"] == mask).mean() > 0.97
    applied = exported("ids", *apply)["b"]

    assert "leave out --patch" in refusal("add", "s.fm", "scenes", "--patch", 16, code=2)
    assert "1 file is in the session already" in fieldmark("add", "s.fm", "scenes").stderr
    after = exported("ids")
    assert np.array_equal(after["a"], ids) and np.array_equal(after["b"], applied + ids.max() + 1)
    assert table("export", "s.fm", "--only", "human") == before
    assert (exported("mask")["b"] == mask).mean() > 0.97


def test_a_scene_is_known_by_its_pixels():
    answer(start("--regions", 8), 3)
    before, pixels = table("export", "s.fm"), np.array(Image.open("scenes/a.png"))
    write_image("copy/again.png", pixels, compress_level=1)
    assert "nothing new" in fieldmark("add", "s.fm", "copy").stderr
    write_image("scenes/a.png", pixels, compress_level=0)
    assert "changed" not in fieldmark("next", "s.fm").stderr and table("export", "s.fm") == before
    Path("scenes/a.png").unlink()
    assert "is missing" in fieldmark("export", "s.fm").stderr
    assert "1 file found again" in fieldmark("relink", "s.fm", "copy").stderr
    assert [row["class"] for row in table("export", "s.fm")] == [row["class"] for row in before]


def test_only_the_regions_that_were_painted_over_are_set_aside():
    start("--regions", 8)
    ids, pixels = exported("ids")["a"], np.array(Image.open("scenes/a.png"))
    pixels[:, :60] ^= 64
    write_image("scenes/a.png", pixels)
    asked = {int(row["id"]) for row in table("next", "s.fm", "-n", 1000)}
    assert asked.isdisjoint(ids[:, :60].ravel()) and asked >= set(ids[:, 110:].ravel())
    write_land("b", seed=1)
    assert "the features stay as they were" in fieldmark("add", "s.fm", "scenes/b.png").stderr


def test_sessions_of_one_cut_exchange_their_answers():
    mask = start("--regions", 8)
    fieldmark("new", "t.fm", "scenes", "--regions", 8, "--seed", 3)
    answer(mask, 5)
    fieldmark("import", "t.fm", "s.fm")
    given = [[(row["item"], row["class"]) for row in table("export", s, "--only", "human")] for s in ("s.fm", "t.fm")]
    assert given[0] == given[1] and status("t.fm")["labeled"] == 5


@pytest.mark.parametrize("options", [("--features", "terrain"), ("--preset", "paper"), ("--learner", "svm")])
def test_other_features_and_methods_work_on_regions(options):
    mask = start("--regions", 8, *options)
    answer(mask, 12)
    assert (exported("mask")["a"] == mask).mean() > 0.75


@pytest.mark.parametrize(
    "arguments, code, words",
    [
        (("scenes", "--regions", 1), 2, "from 2 to 128"),
        (("scenes", "--regions", "many"), 2, "auto, none"),
        (("scenes", "--regions", 8, "--patch", 16), 2, "leave out --patch"),
        (("patches", "--features", "region"), 2, "needs --regions"),
        (("dot.png", "--regions", 64), 1, "one region is too few"),
    ],
)
def test_refusals(arguments, code, words):
    write_land("a")
    write_patches("patches", each=4)
    write_image("dot.png", noise(4, 4))
    assert words in refusal("new", "s.fm", *arguments, code=code)


def test_items_that_do_not_fit_the_outlines_are_damage():
    start("--regions", 8)
    with sqlite3.connect("s.fm") as file:
        file.execute("UPDATE items SET x = 0, y = 0 WHERE id = 0")
        file.execute("UPDATE items SET x = 1, y = 0 WHERE id = 1")
    assert "damaged" in refusal("export", "s.fm")


def rewrite_array(path, name, change):
    """With the right hash, as a faulty writer would."""
    hash_of = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    hash_of.restype, hash_of.argtypes = ctypes.c_int64, (ctypes.c_char_p, ctypes.c_size_t)
    with sqlite3.connect(path) as file:
        ((data,),) = file.execute("SELECT data FROM arrays WHERE name = ?", (name,))
        data = change(data)
        file.execute("UPDATE arrays SET data = ?, hash = ? WHERE name = ?", (data, hash_of(data, len(data)), name))


@pytest.mark.large
def test_the_arrays_that_open_a_large_pool_sooner_change_nothing():
    write_land("a", width=1100, height=280)
    write_land("b", 1)
    fieldmark("new", "s.fm", "scenes/a.png", "--regions", 2)
    fieldmark("add", "s.fm", "scenes/b.png")
    shutil.copy("s.fm", "t.fm")
    with sqlite3.connect("t.fm") as file:
        assert file.execute("DELETE FROM arrays WHERE name IN ('pool.items', 'pool.regions.numbers')").rowcount == 2
    assert table("export", "s.fm") == table("export", "t.fm")
    np.testing.assert_equal(exported("ids"), exported("ids", "export", "t.fm"))

    for name in "pool.items", "pool.regions.numbers":
        for change in lambda data: data[:-4], lambda data: data[:24] * 2 + data[48:], lambda data: data[::-1]:
            shutil.copy("s.fm", "t.fm")
            rewrite_array("t.fm", name, change)
            assert "damaged" in refusal("status", "t.fm")


@pytest.mark.parametrize("cut", [("--regions", 12), ("--patch", 24), ("--patch", 32, "--stride", 12)])
def test_simulate_scores_the_map_that_a_session_exports(cut):
    mask = np.roll(start(*cut), 7, axis=1)  # off the imagery's edges, so that many items are mixed
    write_image("masks/a.png", mask)
    ids = exported("ids")["a"] if cut[0] == "--regions" else None
    unclear = 0
    for _ in range(15):
        (row,) = table("next", "s.fm")
        y, x = place(row)
        counts = np.bincount((mask[y:, x:][: cut[1], : cut[1]] if ids is None else mask[ids == ids[y, x]]).ravel())
        clear = 3 * counts.max() >= 2 * counts.sum()
        unclear += not clear
        label = f"{CLASSES[counts.argmax()]},human" if clear else ",mixed"
        fieldmark("import", "s.fm", "-", input=f"id,class,origin\n{row['id']},{label}\n")
    mapped = exported("mask")["a"]
    iou = [((mapped == j) & (mask == j)).sum() / ((mapped == j) | (mask == j)).sum() for j in range(3)]

    row = table("simulate", "scenes", *cut, "--map", "--truth", "masks", "--at", 15, "--trials", 1)[0]
    assert float(row["pixel_accuracy"]) == pytest.approx(100 * (mapped == mask).mean(), abs=0.006)
    assert float(row["mean_iou"]) == pytest.approx(100 * np.mean(iou), abs=0.006)
    assert float(row["unclear_share"]) == pytest.approx(100 * unclear / 15, abs=0.006)
    assert int(row["labels"]) == 15 - unclear < 15


def test_pixels_without_truth_count_for_nothing():
    mask = write_land("a")
    mask[::2] = 9
    write_image("masks/a.png", mask)
    row = table("simulate", "scenes", "--truth", "masks", "--ignore", 9, "--at", 12, "--trials", 1)[0]
    assert float(row["pixel_accuracy"]) > 98 and row["labels"] == "12"
