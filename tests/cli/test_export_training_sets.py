"""Training sets and masks, read back by Pillow and NumPy."""

import os
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from support.exports import files_in, label_bands, label_patches, read_csv, write_geotiff
from support.pools import write_patches, write_scene
from support.program import fieldmark, import_labels, new_session, refusal, table


def pixels_of(path):
    return np.asarray(Image.open(path))


def window(row):
    x, y, width, height = (int(row[key]) for key in ("x", "y", "width", "height"))
    return np.s_[y : y + height, x : x + width]


def test_folders_hold_the_pixels_in_the_order_of_the_class_ids(session):
    import_labels(session, {40: "sky", 0: "grass", 20: "rock"})
    done = fieldmark("export", session, "--format", "folders", "-o", "out", "--min-confidence", 0)
    assert "3 human, 57 predicted" in done.stderr
    assert sorted(path.name for path in Path("out").iterdir() if path.is_dir()) == ["00_sky", "01_grass", "02_rock"]
    manifest = read_csv("out/manifest.csv")
    assert sorted(row["file"] for row in manifest) == [path for path in files_in("out") if path.endswith(".png")]
    for row in manifest:
        assert row["file"].startswith(f"0{row['class_id']}_{row['class']}/")
        assert np.array_equal(pixels_of(Path("out", row["file"])), pixels_of(row["item"]))


def test_a_training_set_leaves_out_a_few_doubtful_predictions_and_says_what_it_rests_on():
    np.save("noise.npy", np.random.default_rng(0).integers(0, 255, (300, 8, 8), np.uint8))
    new_session("s.fm", "noise.npy")
    import_labels("s.fm", dict(enumerate("aaabbcd")))
    notes = fieldmark("export", "s.fm", "--format", "npy", "-o", "out").stderr
    kept, rows = set(np.load("out/ids.npy")), table("export", "s.fm")
    assert f"Left out {300 - len(kept)} doubtful" in notes and len(kept) < 300
    for about, answers in zip(read_csv("out/classes.csv"), (3, 2, 1, 1), strict=True):
        own = [row for row in rows if row["class"] == about["class"]]
        sureness = sorted(float(row["confidence"]) for row in own)
        gone = sorted(float(row["confidence"]) for row in own if int(row["id"]) not in kept)
        assert gone == [value for value in sureness if value < 0.5][: (len(own) - answers) // 10]
        assert about["answers"] == str(answers) and f"{len(own) - len(gone):9} {answers:9}  {about['class']}" in notes
    fieldmark("export", "s.fm", "--format", "npy", "-o", "all", "--min-confidence", 0)
    assert len(np.load("all/ids.npy")) == 300


def test_changing_classes_moves_no_index(session):
    label_patches(session)
    fieldmark("classes", session, "rename", "grass", "zoysia")
    fieldmark("classes", session, "add", "alder")
    fieldmark("classes", session, "remove", "rock")
    fieldmark("export", session, "--format", "npy", "-o", "arrays", "--only", "human")
    assert np.load("arrays/labels.npy").tolist() == [0] * 4 + [2] * 4
    classes = [(row["class_id"], row["class"], row["human"]) for row in read_csv("arrays/classes.csv")]
    assert classes == [("0", "zoysia", "4"), ("2", "sky", "4"), ("3", "alder", "0")]
    assert "class id 1" in fieldmark("export", session, "--format", "folders", "-o", "out").stderr
    assert sorted(path.name for path in Path("out").iterdir() if path.is_dir()) == ["00_zoysia", "02_sky"]


def test_no_name_leads_out_of_the_folder():
    write_scene("scenes/a.png")
    write_scene("scenes/a.jpg", seed=1)
    os.makedirs("deep/down")
    new_session("deep/down/s.fm", "scenes", "--patch", 32)
    import_labels("deep/down/s.fm", dict(enumerate(["../../x", "/etc", "..", "a\\b\n\x1b", "잔" * 200])))
    before = files_in(".")
    fieldmark("export", "deep/down/s.fm", "--format", "folders", "-o", "deep/set")
    fieldmark("export", "deep/down/s.fm", "--format", "mask", "-o", "deep/maps")
    assert [path for path in files_in(".") if not path.startswith(("deep/set/", "deep/maps/"))] == before
    assert {len(Path(row["file"]).parts) for row in read_csv("deep/set/manifest.csv")} == {2}
    assert files_in("deep/maps/masks") == ["scenes/a.png", "scenes/a.png.png"]


def test_npy_has_every_band_unstretched():
    pixels = write_geotiff("scene.tif")
    new_session("s.fm", "scene.tif", "--patch", 32)
    assert "label some first" in refusal("export", "s.fm", "--format", "npy", "-o", "out")
    label_bands("s.fm")
    fieldmark("export", "s.fm", "--format", "npy", "-o", "out")
    rows = table("export", "s.fm")
    images = np.load("out/images.npy")
    assert images.dtype == np.uint16 and np.array_equal(images, [pixels[window(row)] for row in rows])
    assert np.load("out/labels.npy").tolist() == [int(row["class_id"]) for row in rows]
    assert np.load("out/ids.npy").tolist() == list(range(48))


def test_an_array_comes_back_as_it_went_in():
    digits = np.random.default_rng(0).integers(0, 255, (30, 8, 9), np.uint8)
    np.save("digits.npy", digits)
    new_session("s.fm", "digits.npy")
    import_labels("s.fm", {id: id % 2 for id in range(30)})
    fieldmark("export", "s.fm", "--format", "npy", "-o", "out")
    fieldmark("export", "s.fm", "--format", "folders", "-o", "set")
    assert np.array_equal(np.load("out/images.npy"), digits)
    assert np.array_equal(pixels_of("set/01_1/000007.png"), digits[7])
    assert "--format npy" in refusal("export", "s.fm", "--format", "mask", "-o", "masks")


def test_npy_of_mixed_images():
    write_patches("in", classes=("grass",))
    grey = pixels_of("in/grass/000.png")[..., 1]
    Image.fromarray(grey).save("in/a.png")
    Image.fromarray(grey.astype(np.uint16) * 200).save("in/z.png")
    Image.fromarray(grey[:20]).save("in/zz.png")
    new_session("s.fm", "in")
    import_labels("s.fm", {id: "a" for id in range(22)})
    assert "in/zz.png differ in size" in refusal("export", "s.fm", "--format", "npy", "-o", "out")
    fieldmark("export", "s.fm", "--format", "npy", "-o", "out", "--only", "human")
    for image, row in zip(np.load("out/images.npy"), read_csv("out/manifest.csv"), strict=True):
        assert (image == np.atleast_3d(pixels_of(row["item"]))).all()


def test_overlaps_in_a_mask_go_by_vote():
    write_scene("photos/hill.png", width=250)
    new_session("s.fm", "photos", "--patch", 32, "--stride", 12)
    label_bands("s.fm", step=37)
    fieldmark("import", "s.fm", "-", input="id,class,origin\n10,,unusable\n")
    fieldmark("export", "s.fm", "--format", "mask", "-o", "out")
    votes = np.zeros((256, 192, 250), int)
    for row in table("export", "s.fm"):
        if row["origin"] != "none":
            votes[int(row["class_id"] or 255)][window(row)] += 1 if row["origin"] == "predicted" else 1000

    mask = Image.open("out/masks/photos/hill.png")
    indices = np.asarray(mask)
    assert mask.mode == "P" and set(np.unique(indices)) == {0, 1, 2, 255}
    assert np.array_equal(np.take_along_axis(votes, indices[None], 0)[0], votes.max(0))
    for row in read_csv("out/classes.csv"):
        assert "#" + bytes(mask.getpalette()[3 * int(row["class_id"]) :][:3]).hex() == row["colour"]
    tinted = (pixels_of("out/overlays/photos/hill.png") != pixels_of("photos/hill.png")).any(2)
    assert not tinted[indices == 255].any() and tinted[indices != 255].mean() > 0.99


def test_no_filter_lets_predictions_paint_over_an_unusable_patch():
    write_scene("hill.png")
    new_session("s.fm", "hill.png", "--patch", 32, "--stride", 16)
    label_bands("s.fm", step=7)
    fieldmark("import", "s.fm", "-", input='item,class,origin\n"hill.png#48,16",,unusable\n')
    fieldmark("export", "s.fm", "--format", "mask", "-o", "out", "--min-confidence", 0.01)
    unknown = pixels_of("out/masks/hill.png")[:48, 32:96] == 255
    assert unknown[16:, 16:48].all() and unknown.sum() == 32 * 32


def test_apply_draws_a_finer_mask_of_another_scene():
    write_scene("hill.png")
    write_scene("other.png", classes=("grass", "sky"), width=100, seed=1)
    new_session("s.fm", "hill.png", "--patch", 32)
    label_bands("s.fm")
    done = fieldmark("apply", "s.fm", "other.png", "--stride", 8, "--format", "mask", "-o", "out")
    mask = pixels_of("out/masks/other.png")
    assert "0 human, 130 predicted" in done.stderr and mask.shape == (128, 100)
    assert (mask[:32] == 2).all() and (mask[96:] == 0).all()


def test_exports_of_a_turned_photograph_are_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(write_scene("upright.png"))).save("photo.jpg", exif=exif, quality=95)
    upright = np.asarray(ImageOps.exif_transpose(Image.open("photo.jpg"))).astype(int)
    new_session("s.fm", "photo.jpg", "--patch", 32)
    label_bands("s.fm", step=1)
    for format in ("mask", "npy", "folders"):
        fieldmark("export", "s.fm", "--format", format, "-o", format)

    assert np.array_equal(pixels_of("mask/masks/photo.png"), np.arange(3).repeat(64)[:, None].repeat(256, 1))
    for image, row in zip(np.load("npy/images.npy"), read_csv("folders/manifest.csv"), strict=True):
        assert np.abs(image - upright[window(row)]).mean() < 2
        assert np.array_equal(pixels_of(Path("folders", row["file"])), image)


def split(session, shares="80,10,10"):
    rows = table("export", session, "--split", shares)
    assert all(row["origin"] == "human" for row in rows if row["split"] != "train")
    return rows


def sides_by(key, rows):
    sides = {}
    for row in rows:
        sides.setdefault(key(row), set()).add(row["split"])
    return sides


def test_a_split_keeps_each_scene_and_its_copy_in_one_split():
    for seed, name in enumerate("abcdefghij"):
        write_scene(f"in/{name}.png", width=64, seed=seed)
    write_scene("in/a copy.png", width=64, seed=0)
    new_session("s.fm", "in", "--patch", 32)
    label_bands("s.fm", step=3)
    rows = split("s.fm")
    sides = sides_by(lambda row: row["item"][3], rows)
    assert Counter(side for (side,) in sides.values()) == {"train": 8, "val": 1, "test": 1}
    assert any(row["origin"] == "predicted" for row in rows) and rows == split("s.fm")

    fieldmark("export", "s.fm", "--split", "80,10,10", "--format", "mask", "-o", "maps")
    for name, (side,) in sides.items():
        assert [path.parts[1] for path in Path("maps").glob(f"*/masks/in/{name}.png")] == [side]


def test_a_split_keeps_runs_of_frames_together():
    write_patches("made", classes=("grass", "rock"), each=25)
    os.mkdir("in")
    for run in range(10):
        for frame, path in enumerate(sorted(Path("made").rglob("*.png"))[:: 10 - run][:5]):
            path.rename(f"in/IMG_{run}{frame + 1:02}.png")
    new_session("s.fm", "in")
    import_labels("s.fm", {id: id % 2 for id in range(50)})
    sides = sides_by(lambda row: row["item"][7], split("s.fm", "60,20,20"))
    assert Counter(side for (side,) in sides.values()) == {"train": 6, "val": 2, "test": 2}


def test_a_split_of_one_scene_shares_no_pixel():
    write_scene("scene.png", width=500)
    new_session("s.fm", "scene.png", "--patch", 16, "--stride", 8)
    label_bands("s.fm", step=7)
    covered = {side: np.zeros((192, 500), bool) for side in ("train", "val", "test")}
    for row in split("s.fm"):
        covered[row["split"]][window(row)] = True
    assert sum(covered.values()).max() == 1 and covered["train"].mean() > 0.6
    assert covered["val"].any() and covered["test"].any()


def test_a_split_shares_no_ground_between_two_dates():
    write_geotiff("in/june.tif")
    write_geotiff("in/october.tif", (500000 + 50, 10, 0, 4600000 - 30, 0, -10), seed=1)
    new_session("s.fm", "in", "--patch", 16)
    label_bands("s.fm")
    covered = {side: np.zeros((200, 270), bool) for side in ("train", "val", "test")}
    for row in split("s.fm"):
        x, y = round((float(row["map_x"]) - 500000) / 10), round((4600000 - float(row["map_y"])) / 10)
        covered[row["split"]][y - 8 : y + 8, x - 8 : x + 8] = True
    assert sum(covered.values()).max() == 1 and covered["train"].mean() > 0.6
    assert covered["val"].any() and covered["test"].any()


def test_a_loader_numbers_the_classes_alike_in_every_split(session):
    def export(path):
        done = fieldmark("export", session, "--split", "80,10,10", "--format", "folders", "-o", path)
        sides = [sorted(Path(path, side).iterdir()) for side in ("train", "val", "test")]
        assert [[folder.name for folder in side] for side in sides] == [["00_grass", "01_rock", "02_sky"]] * 3
        return done.stderr, [folder.name for side in sides for folder in side if not os.listdir(folder)]

    import_labels(session, {0: "grass", 20: "rock", 26: "rock", 32: "rock"} | {id: "sky" for id in range(40, 60, 2)})
    notes, empty = export("few")
    assert empty == ["00_grass"] * 2 and "allow_empty" in notes
    import_labels(session, {6: "grass", 12: "grass"})
    assert export("enough")[1] == []


def test_a_split_of_class_folders_has_each_class_in_each_split_and_no_duplicates_across():
    write_patches("patches")
    for number in range(20):
        Path(f"patches/sky/twin {'x' * number}.png").write_bytes(Path(f"patches/sky/{number:03}.png").read_bytes())
    new_session("s.fm", "patches")
    import_labels("s.fm", {0: "grass"})
    assert "label more" in refusal("export", "s.fm", "--split", "80,10,10")
    fieldmark("import", "s.fm", "patches")
    fieldmark("export", "s.fm", "--split", "80,10,10", "--format", "folders", "-o", "out")
    for side, each in (("train", 16), ("val", 2), ("test", 2)):
        folders = Counter(Path(path).parent.name for path in files_in(f"out/{side}"))
        assert folders == {"00_grass": each, "01_rock": each, "02_sky": 2 * each}
    manifest = read_csv("out/manifest.csv")
    assert all(
        len(sides) == 1 for sides in sides_by(lambda row: Path("out", row["file"]).read_bytes(), manifest).values()
    )


def test_removing_an_earlier_export_is_announced(session):
    fieldmark("import", session, "patches")
    command = ("export", session, "--format", "folders", "-o", "set", "--force")
    assert ["removing the old" in fieldmark(*command).stderr for _ in range(2)] == [False, True]
