"""Sources in .npy and IDX files, and --embeddings."""

import gzip
import struct
from pathlib import Path

import numpy as np
import pytest
from support.program import fieldmark, import_labels, refusal, table
from support.sources import cut, names, new, noise, shown, values, write_images

IDX_TYPES = {"u1": 0x08, "i1": 0x09, ">i2": 0x0B, ">i4": 0x0C, ">f4": 0x0D, ">f8": 0x0E}


def idx_bytes(array, dtype="u1"):
    header = struct.pack(f">2xBB{array.ndim}I", IDX_TYPES[dtype], array.ndim, *array.shape)
    return header + array.astype(dtype).tobytes()


def numbers(dtype):
    kind = np.dtype(dtype).kind
    if kind == "b":
        return noise(2, 9, 11) > 128
    bound = 1000 if kind == "f" else min(np.iinfo(dtype).max, 9000)
    return noise(2, 9, 11, dtype=dtype, low=0 if kind == "u" else -bound, high=bound)


def test_every_type_byte_order_and_packing_gives_its_numbers():
    arrays = {}
    for dtype in ["?", "u1", "i1"] + [order + kind + size for order in "<>" for kind in "uif" for size in "248"]:
        for layout in "CF":
            name = f"{len(arrays):02}.npy"
            arrays[name] = numbers(dtype)
            np.save(name, np.asarray(arrays[name], order=layout))
    for dtype in IDX_TYPES:
        arrays[f"{dtype[-2:]}-idx3-ubyte"] = numbers(dtype)
        Path(f"{dtype[-2:]}-idx3-ubyte").write_bytes(idx_bytes(numbers(dtype), dtype))
    for version in (2, 3):
        arrays[f"v{version}.npy"] = numbers("u1")
        with open(f"v{version}.npy", "wb") as file:
            np.lib.format.write_array(file, numbers("u1"), (version, 0))
    for name in ("02.npy", "f4-idx3-ubyte"):
        plain = Path(name).read_bytes()
        arrays[f"{name}.gz"] = arrays[name]
        Path(f"{name}.gz").write_bytes(gzip.compress(plain[:150]) + gzip.compress(plain[150:]))

    np.save("first.npy", noise(2, 9, 11, seed=1))
    new("first.npy")
    fieldmark("add", "s.fm", *arrays)
    assert names()[2:] == [f"{name}#{row}" for name in sorted(arrays) for row in (0, 1)]
    assert np.array_equal(values()[2:], np.concatenate([arrays[name] for name in sorted(arrays)]).astype("f4"))


@pytest.mark.parametrize(
    "shape, arrange",
    [
        ((12, 10, 14, 3), lambda images: images),
        ((12, 10, 14, 3), lambda images: images.transpose(0, 3, 1, 2).copy()),
        ((12, 10, 14, 3), np.asfortranarray),
        ((12, 20, 20, 13), lambda images: images.transpose(0, 3, 1, 2).copy()),
        ((12, 10, 14), lambda images: images[:, None]),
        ((12, 10, 14), lambda images: images[..., None]),
        ((12, 8, 8), lambda images: images.reshape(12, 64)),
    ],
    ids=["bands last", "bands first", "Fortran", "many bands", "one band first", "one band last", "flat"],
)
def test_the_shape_says_which_axis_is_which(shape, arrange):
    np.save("a.npy", arrange(noise(*shape)))
    new("a.npy")
    assert names() == [f"a.npy#{row}" for row in range(12)]
    assert np.array_equal(values(), noise(*shape))


@pytest.mark.parametrize("axes", [(0, 1, 2), (2, 0, 1)], ids=["bands last", "bands first"])
def test_an_array_can_be_one_patch_or_one_scene(axes):
    patches = noise(12, 16, 16, 6, dtype="u2", high=4000)
    for i, patch in enumerate(patches):
        np.save(f"{i:02}.npy", patch.transpose(axes).copy())
    new(*Path().glob("*.npy"))
    assert np.array_equal(values(), patches)

    scene = noise(32, 48, 6, dtype="f4")
    np.save("scene.npy", scene.transpose(axes).copy())
    new("scene.npy", "--patch", 16)
    assert np.array_equal(values(), cut(scene, 16))


def test_labels_beside_the_images_are_passed_over():
    Path("images-idx3-ubyte.gz").write_bytes(gzip.compress(idx_bytes(noise(100, 8, 8))))
    Path("labels-idx1-ubyte").write_bytes(idx_bytes(noise(100)))
    np.save("one-hot.npy", noise(100, 10))
    assert "left out" not in new(".")
    assert len(names()) == 100
    assert "holds no images" in refusal("new", "t.fm", "labels-idx1-ubyte")


@pytest.mark.parametrize("scale, dtype", [(1, "f4"), (16, "u1"), (255, "i8")])
def test_digits_are_shown_from_black_to_white_whatever_their_range(scale, dtype):
    ink = noise(12, 8, 8) > 180
    np.save("a.npy", (ink * scale).astype(dtype))
    new("a.npy")
    assert np.array_equal(np.array(shown())[..., 0], ink * 255)


def test_a_damaged_array_is_refused_with_the_cause():
    np.save("a.npy", noise(40, 16, 16))
    whole = Path("a.npy").read_bytes()
    packed = gzip.compress(whole)
    for name, content, cause in [
        ("short.npy", whole[:-1], "cut short"),
        ("short.npy.gz", packed[:-4], "cut short"),
        ("checksum.npy.gz", packed[:-8] + bytes(4) + packed[-4:], "damaged"),
        ("header.npy", whole.replace(b"shape", b"shope"), "header is damaged"),
        ("objects.npy", whole.replace(b"'|u1'", b"'|O' "), "neither integers nor floats"),
        ("complex.npy", whole.replace(b"|u1", b"<c8"), "neither integers nor floats"),
        ("none.npy", whole.replace(b"(40,", b"( 0,"), "empty"),
        ("vast.idx", struct.pack(">2xBB3I", 8, 3, *[2**32 - 1] * 3), "cut short"),
    ]:
        Path(name).write_bytes(content)
        line = refusal("new", "s.fm", name)
        assert f"{name}: not a usable array" in line and cause in line


def two_clusters(sides):
    """A vector for each side, 0 or 1."""
    return np.eye(64)[sides] + np.random.default_rng(0).normal(0, 0.02, (len(sides), 64))


def predicted(labels):
    import_labels("s.fm", labels)
    return [int(row["class"]) for row in table("export", "s.fm")]


SIDES = [0, 1, 1, 0, 0, 0, 1, 0, 1, 1] * 2


def test_embeddings_of_an_array_go_by_row():
    np.save("a.npy", noise(20, 8, 8))
    np.save("x.npy", two_clusters(SIDES))
    fieldmark("new", "s.fm", ".", "--embeddings", "x.npy")
    assert predicted({0: 0, 1: 1}) == SIDES

    np.save("x.npy", two_clusters(SIDES[1:]))
    assert "it has 19 rows, but a.npy has 20" in refusal("new", "t.fm", "a.npy", "--embeddings", "x.npy")


@pytest.mark.parametrize("prefix", ["in/", "../in/", "{here}/in/"])
def test_embeddings_of_files_go_by_the_names_beside_them(prefix):
    write_images("in", 20)
    Path("net").mkdir()
    order = np.random.default_rng(0).permutation(20)
    np.save("net/x.npy", two_clusters(SIDES)[order].astype(">f4"))
    lines = [f"{prefix.format(here=Path.cwd())}{i:02}.png\r\n" for i in order]
    Path("net/x.txt").write_text("\ufeff" + "".join(lines) + "\r\n")
    fieldmark("new", "s.fm", "in", "--embeddings", "net/x.npy")
    assert predicted({0: 0, 1: 1}) == SIDES

    write_images("more", 2, seed=1)
    assert "--embeddings" in refusal("add", "s.fm", "more", code=2)
    np.save("y.npy", two_clusters([0, 1]))
    Path("y.txt").write_text("more/01.png\nmore/00.png\n")
    fieldmark("add", "s.fm", "more", "--embeddings", "y.npy")
    assert predicted({0: 0}) == SIDES + [1, 0]


def test_embeddings_that_might_be_misaligned_are_refused():
    write_images("in", 20)
    vectors, listed = two_clusters(SIDES), [f"in/{i:02}.png" for i in range(20)]
    np.save("x.npy", vectors)
    command = ("new", "s.fm", "in", "--embeddings", "x.npy")
    assert "write their names to x.txt, one per line, such as in/00.png" in refusal(*command)
    for lines, cause in [
        ([], "0 names, but x.npy has 20 rows"),
        (listed[1:], "19 names, but x.npy has 20 rows"),
        (listed[1:] + ["in/03.png"], "in/03.png is listed twice"),
        (listed[1:] + ["in/99.png"], "in/00.png is not listed"),
    ]:
        Path("x.txt").write_text("\n".join(lines))
        assert cause in refusal(*command)

    Path("x.txt").write_text("\n".join(listed))
    vectors[5, 1] = np.nan
    np.save("x.npy", vectors)
    assert "row 5, for in/05.png, has NaN" in refusal(*command)


def test_embeddings_multiplied_by_a_thousand_give_the_same_queries():
    np.save("a.npy", noise(60, 8, 8))
    asked = []
    for scale in (1, 1000):
        np.save("x.npy", noise(60, 5, dtype="f8") * scale)
        fieldmark("new", f"{scale}.fm", "a.npy", "--embeddings", "x.npy")
        import_labels(f"{scale}.fm", {0: "a", 1: "b"})
        asked.append(table("next", f"{scale}.fm", "-n", 5))
    assert asked[0] == asked[1]
