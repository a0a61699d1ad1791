"""Folders of PNG and JPEG files, and how images are cut."""

import io
import os
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from support.pools import texture
from support.program import fieldmark, import_labels, refusal, table
from support.sources import corners, cut, names, new, noise, png_bytes, shown, values, write_image, write_images

GREY, COLOUR, PALETTE, GREY_ALPHA, COLOUR_ALPHA = 0, 2, 3, 4, 6
DEPTHS = {GREY: (1, 2, 4, 8, 16), COLOUR: (8, 16), PALETTE: (1, 2, 4, 8), GREY_ALPHA: (8, 16), COLOUR_ALPHA: (8, 16)}
CHANNELS = {GREY: 1, COLOUR: 3, PALETTE: 1, GREY_ALPHA: 2, COLOUR_ALPHA: 4}
ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
ORIENTATION = 0x0112


def encode_png(samples, depth, kind, interlaced=False, **chunks):
    data = b""
    for x, y, across, down in ADAM7 if interlaced else [(0, 0, 1, 1)]:
        for line in samples[y::down, x::across]:
            bits = line.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
            data += b"\0" + np.packbits(bits).tobytes()
    return png_bytes(samples.shape[1], samples.shape[0], depth, kind, data, interlaced, **chunks)


def turned(orientation):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    return exif


def test_every_kind_of_png_gives_its_own_values_whatever_its_gamma():
    rng = np.random.default_rng(0)
    expected = {}
    for kind, depths in DEPTHS.items():
        for depth in depths:
            for interlaced in (False, True):
                samples = rng.integers(0, 2**depth, (11, 13, CHANNELS[kind]))
                chunks = {"gAMA": struct.pack(">I", 25000)}
                if kind == PALETTE:
                    palette = rng.integers(0, 256, (2**depth, 3), np.uint8)
                    chunks["PLTE"], pixels = palette.tobytes(), palette[samples[..., 0]]
                else:
                    pixels = samples[..., : 3 if kind & COLOUR else 1] * max(255 // (2**depth - 1), 1)
                name = f"{kind}-{depth}-{interlaced}.png"
                Path(name).write_bytes(encode_png(samples, depth, kind, interlaced, **chunks))
                expected[name] = pixels
    new(".")
    read = dict(zip(names(), values()))
    assert read.keys() == expected.keys()
    assert [name for name in expected if (read[name] != expected[name]).any()] == []


def test_transparent_pixels_are_fill():
    samples = noise(16, 48, 4).astype(int)
    samples[:, :16] = (1, 2, 3, 0)
    Path("alpha.png").write_bytes(encode_png(samples, 8, COLOUR_ALPHA))
    Path("keyed.png").write_bytes(encode_png(samples[..., :3], 8, COLOUR, tRNS=struct.pack(">3H", 1, 2, 3)))
    assert "2 empty patches left out" in new(".", "--patch", 16)
    assert corners() == [(16, 0), (32, 0)] * 2


def test_every_kind_of_jpeg_gives_what_pillow_reads():
    picture = Image.fromarray(texture("grass", 40, 24, np.random.default_rng(0)))
    picture.save("baseline.jpg")
    picture.save("progressive.jpeg", progressive=True)
    picture.save("full.JPG", subsampling=0)
    picture.convert("L").save("grey.jpg")
    Image.fromarray(noise(24, 40, 4), "CMYK").save("inks.jpg")
    picture.save("misnamed.png", "JPEG")
    Path("unended.jpg").write_bytes(Path("baseline.jpg").read_bytes()[:-2])
    new(".")
    assert len(names()) == 7
    for name, pixels in zip(names(), values()):
        expected = Image.open(name.replace("unended", "baseline")).convert("RGB")
        assert np.abs(pixels.astype(int) - expected).max() <= (name == "inks.jpg"), name


@pytest.mark.parametrize("extension", ["jpg", "png"])
def test_a_photograph_is_upright_in_coordinates_and_exports(extension):
    for orientation in range(1, 9):
        write_image(f"in/{orientation}.{extension}", noise(32, 80, 3), exif=turned(orientation))
    new("in", "--patch", 16)
    upright = [np.array(ImageOps.exif_transpose(Image.open(path))) for path in sorted(Path("in").iterdir())]
    assert np.array_equal(values(), np.concatenate([cut(pixels, 16) for pixels in upright]))
    assert f"in/6.{extension}#16,64" in names()

    fieldmark("export", "s.fm", "--format", "mask", "-o", "out")
    assert Image.open(next(Path("out/masks").rglob("6*.png"))).size == (32, 80)


def test_a_mask_is_laid_on_the_upright_photograph():
    write_image("a.jpg", noise(32, 80, 3), exif=turned(6))
    write_image("mask.png", np.repeat(np.uint8([0, 0, 0, 0, 255]), 16)[:, None].repeat(32, 1))
    new("a.jpg", "--patch", 16, "--mask", "mask.png")
    assert corners() == [(0, 64), (16, 64)]


def test_broken_images_are_named_and_counted_and_clutter_is_passed_over():
    write_images("in", 10)
    png, jpeg, progressive = Path("in/00.png").read_bytes(), io.BytesIO(), io.BytesIO()
    Image.fromarray(noise(64, 64, 3)).save(jpeg, "JPEG")
    Image.fromarray(noise(64, 64, 3)).save(progressive, "JPEG", progressive=True)
    broken = {
        "short.png": png[:-100],
        "short.jpg": jpeg.getvalue()[:-500],
        "coarse.jpg": progressive.getvalue()[:-500],
        "flipped.png": png[:200] + bytes([png[200] ^ 1]) + png[201:],
        "signature.png": b"\x09" + png[1:],
        "depth.png": png_bytes(1, 1, 3, COLOUR, bytes(4)),
        "empty.jpg": b"",
        "page.jpg": b"<html>",
    }
    clutter = ["Thumbs.db", ".DS_Store", "._00.png", "notes.txt", "__MACOSX/00.png", ".cache/00.png"]
    for name, content in {**broken, **dict.fromkeys(clutter, b"\0\5\x16\7")}.items():
        Path("in", name).parent.mkdir(exist_ok=True)
        Path("in", name).write_bytes(content)
    os.mkfifo("in/pipe.png")

    said = new("in").splitlines()
    assert sorted(Path(line.split(": ")[0]).name for line in said if line.startswith("left out")) == sorted(broken)
    assert "8 broken files left out" in said
    assert names() == [f"in/{i:02}.png" for i in range(10)]
    assert "short.png: not a valid PNG file" in refusal("new", "t.fm", "in/short.png")


def test_nested_folders_and_links_give_each_file_once():
    write_images("in/a/deep", 2)
    write_image("in/b/LOUD.PNG", noise(16, 16, 3))
    write_images("elsewhere", 2, seed=1)
    write_images("beside", 1, seed=2)
    links = {"a/loop": "..", "up": "..", "self": "self", "0again": "a", "0twin.png": "b/LOUD.PNG", "gone.png": "none"}
    for name, target in {**links, "far": "../elsewhere", "a/far.png": "../../elsewhere/01.png"}.items():
        os.symlink(target, f"in/{name}")
    os.symlink("../in", "elsewhere/back")
    assert "left out in/gone.png" in new("in", "in/a/", "in/b/LOUD.PNG")
    assert names() == ["in/a/deep/00.png", "in/a/deep/01.png", "in/a/far.png", "in/b/LOUD.PNG", "in/far/00.png"]


def test_ids_follow_the_names_and_paths_start_at_the_session():
    write_images("b", 1)
    write_images("a", 1, seed=1)
    Path("work").mkdir()
    new("b", Path("a").absolute(), session="work/s.fm")
    assert names("work/s.fm") == ["../a/00.png", "../b/00.png"]


def test_awkward_file_names_stay_as_they_are():
    awkward = sorted(["é 한.png", 'a,"b".png', "50%.png", "two\nlines.png", "a#1,2.png", "-n.png"])
    for seed, name in enumerate(awkward):
        write_image(f"in/{name}", noise(16, 16, seed=seed))
    new("in")
    assert names() == [f"in/{name}" for name in awkward]


@pytest.mark.parametrize("features", ["terrain", "color-lbp", "pixels"])
def test_mixed_sizes_of_grey_and_colour_make_one_pool(features):
    rng = np.random.default_rng(0)
    for i in range(8):
        write_image(f"in/grass{i}.png", texture("grass", 24 + 9 * i, 64 - 5 * i, rng))
        write_image(f"in/snow{i}.jpg", noise(20 + 7 * i, 40, low=230, seed=i))
    fieldmark("new", "s.fm", "in", "--features", features)
    import_labels("s.fm", {0: "grass", 15: "snow"})
    assert [row["class"] for row in table("export", "s.fm")] == ["grass"] * 8 + ["snow"] * 8


@pytest.mark.parametrize(
    "stride, across, down",
    [(16, (0, 16, 32, 34), (0, 16)), (10, (0, 10, 20, 30, 34), (0, 10, 16)), (30, (0, 30, 34), (0, 16))],
)
def test_the_last_patches_are_flush_with_the_edge(stride, across, down):
    pixels = write_image("a.png", noise(32, 50, 3))
    new("a.png", "--patch", 16, "--stride", stride)
    places = [(x, y) for y in down for x in across]
    assert names() == [f"a.png#{x},{y}" for x, y in places]
    assert np.array_equal(values(), cut(pixels, 16, places))


def test_eight_bit_pictures_are_shown_as_they_are_and_zero_is_data():
    pixels = noise(16, 48, 3, high=20)
    pixels[:, :16] = 0
    write_image("dark.png", pixels)
    new("dark.png", "--patch", 16)
    assert np.array_equal(shown(), cut(pixels, 16))


def test_hundreds_of_identical_patches_take_one_answer():
    pixels = np.full((336, 320, 3), 255, np.uint8)
    pixels[320:] = texture("grass", 320, 16, np.random.default_rng(0))
    write_image("a.png", pixels)
    fieldmark("new", "s.fm", "a.png", "--patch", 16)
    import_labels("s.fm", {7: "sky", 410: "grass"})
    rows = table("export", "s.fm")
    assert [row["class"] for row in rows] == ["sky"] * 400 + ["grass"] * 20
    assert all(0 <= float(row["confidence"]) <= 1 for row in rows)
    assert all(int(row["id"]) >= 400 for row in table("next", "s.fm", "-n", 5))


def test_a_pool_that_cannot_be_learned_from_says_what_to_do():
    write_image("scene.png", np.zeros((600, 900), np.uint8))
    write_images("few", 3)
    Path("none").mkdir()
    assert "cut them with --regions auto or --patch" in refusal("new", "s.fm", "scene.png", "--regions", "none")
    assert "use a smaller --patch" in refusal("new", "s.fm", "few", "--patch", 64)
    assert "give more images" in refusal("new", "s.fm", "few/00.png")
    assert "none: no images found" in refusal("new", "s.fm", "none")
    assert "nowhere: " in refusal("new", "s.fm", "nowhere")
    assert not Path("s.fm").exists()

    assert "3 items are few to learn from; give more images" in new("few")
    assert "3 images smaller than a patch left out" in new("few", "scene.png", "--patch", 300)
    write_images("few", 10)
    shutil.move("scene.png", "few")
    assert "1 large image is a single item" in new("few")


def test_a_patch_decoded_by_itself_is_as_in_the_whole_photograph():
    """The first patch that is wanted of a large JPEG is decoded alone."""
    pixels = np.tile(noise(104, 104, 3), (10, 10, 1))
    for subsampling in range(3):
        write_image(f"{subsampling}.jpg", pixels, subsampling=subsampling, quality=50)
    mask = np.zeros((1040, 1040), np.uint8)
    mask[470:517, 799:846] = 1
    write_image("mask.png", mask)
    new(".", "--patch", 47, "--mask", "mask.png")
    assert np.array_equal(shown(), [np.array(Image.open(f"{i}.jpg"))[470:517, 799:846] for i in range(3)])
