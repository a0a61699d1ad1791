"""Masks and arrays that `export` wrote, as they come back to `import` and `report`."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.exports import BANDS, human_labels, label_bands, label_patches, report, write_geotiff
from support.pools import write_patches
from support.program import fieldmark, new_session, refusal, table

MASK = "out/masks/a.png"


def start(*scenes, options=("--only", "human")):
    """Exports masks of some labels, and returns those. bare.fm has none."""
    for seed, scene in enumerate(scenes):
        write_geotiff(scene, (500000 + 10000 * seed, 10, 0, 4600000, 0, -10), seed=seed)
    new_session("s.fm", *scenes, "--patch", 32)
    shutil.copy("s.fm", "bare.fm")
    given = label_bands("s.fm")
    fieldmark("export", "s.fm", "--format", "mask", "-o", "out", *options)
    return given


def taken(path):
    fieldmark("import", "bare.fm", path, "--force")
    return human_labels("bare.fm")


RESAVED = {
    "as it is": lambda mask: mask,
    "colours": lambda mask: mask.convert("RGB"),
    "another palette": lambda mask: mask.convert("RGB").quantize(8),
    "indices": lambda mask: Image.fromarray(np.array(mask)),
    "a ramp of greys": lambda mask: Image.fromarray(np.array(mask)).convert("P"),
    "16 bits": lambda mask: Image.fromarray(np.array(mask).astype(np.uint16)),
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_mask_has_its_classes_and_no_others(form):
    given = start("a.tif")
    RESAVED[form](Image.open(MASK).copy()).save(MASK)
    assert "mostly predictions" in refusal("import", "bare.fm", "out/masks")
    assert taken("out/masks") == given


def test_so_has_one_that_was_copied_without_hidden_files():
    given = start("a.tif")
    Path("out/.fieldmark-export").unlink()
    assert taken("out/masks") == given


def test_values_and_colours_that_name_no_one_class_are_refused():
    start("a.tif")
    Image.open(MASK).convert("L").save(MASK)
    assert "not one class's in" in refusal("import", "bare.fm", MASK, "--force")
    for name in BANDS[:2]:
        fieldmark("classes", "s.fm", "colour", name, "#102030")
    fieldmark("export", "s.fm", "--format", "mask", "-o", "out", "--only", "human", "--force")
    assert taken(MASK) == human_labels("s.fm")
    Image.open(MASK).convert("RGB").save(MASK)
    assert "#102030" in refusal("import", "bare.fm", MASK, "--force")


def test_a_split_has_the_exports_names_and_the_masks_of_its_own_scenes_only():
    start("one/a.tif", "two/a.tif", options=("--split", "50,50"))
    (mask,) = Path("out/train/masks").rglob("*.png")
    assert "1 scene passed over" in fieldmark("report", "s.fm", "--truth", "out/train/masks").stderr
    result = report("--truth", "out/train/masks")
    assert (result["accuracy"], result["answered"]) == (1, 256 * 192)
    rows = table("export", "s.fm")
    assert taken(mask) == {int(row["id"]): row["class"] for row in rows if row["item"].startswith(mask.parent.name)}


def test_a_former_name_means_the_class_as_it_is_now():
    start("a.tif")
    fieldmark("classes", "s.fm", "rename", "sky", "air")
    fieldmark("classes", "s.fm", "merge", "grass", "rock")
    before = human_labels("s.fm")
    fieldmark("import", "s.fm", "out/masks", "--force")
    assert human_labels("s.fm") == before


def test_an_array_of_class_ids():
    write_patches("patches")
    new_session("s.fm", "patches")
    shutil.copy("s.fm", "bare.fm")
    label_patches("s.fm")
    fieldmark("export", "s.fm", "--format", "npy", "--min-confidence", 0, "-o", "out")
    assert "mostly predictions" in refusal("import", "bare.fm", "out/labels.npy")
    assert report("--truth", "out/labels.npy")["accuracy"] == 1
    assert taken("out/labels.npy") == {int(row["id"]): row["class"] for row in table("export", "s.fm")}
    fieldmark("simulate", "out/images.npy", "--truth", "out/labels.npy", "--classes", "0,1", "--budget", 2)
