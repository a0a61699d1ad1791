"""`report` against reference data, and as a page. tui/test_audit.py has it after an audit."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.exports import BANDS, label_bands, label_patches, report, write_geotiff
from support.pools import folder_class, write_patches, write_scene
from support.program import fieldmark, import_labels, new_session, refusal, status, table


def write_truth(name, shift):
    """Bands that lie `shift` pixels lower than the scene's, with a strip of value 3 that is to be ignored."""
    truth = np.clip((np.arange(192) - shift) // 64, 0, 2).astype(np.uint8)[:, None].repeat(256, 1)
    truth[:, 200:210] = 3
    Path("masks").mkdir()
    Image.fromarray(truth).save(f"masks/{name}.png")
    Path("masks/classes.json").write_text(json.dumps(dict(enumerate([*BANDS, "void"]))))
    return truth


@pytest.mark.parametrize("cut", [("--patch", 32), ("--patch", 32, "--stride", 16), ("--regions", 12)])
def test_it_equals_a_comparison_of_the_exported_masks(cut):
    write_geotiff("scenes/a.tif", fill_columns=10)
    fieldmark("new", "s.fm", "scenes", "--classes", ",".join(BANDS), *cut)
    label_bands("s.fm")
    truth = write_truth("a", 9)
    fieldmark("export", "s.fm", "--format", "mask", "-o", "out")
    mask = np.asarray(Image.open(next(Path("out/masks").rglob("a*.png"))))
    result = report("--truth", "masks", "--ignore", "void")
    assert result["passed"] == (truth[mask == 255] < 3).sum() == 10 * 192
    truth[mask == 255] = 3
    assert 0.8 < result["accuracy"] == pytest.approx((mask == truth)[truth < 3].mean(), abs=1e-9)
    assert result["confusion"] == [[int(((truth == t) & (mask == m)).sum()) for m in (0, 1, 2, 255)] for t in range(3)]
    for index, row in enumerate(result["classes"]):
        assert row["mapped_hectares"] == pytest.approx((mask == index).sum() / 100)
        assert row["users_accuracy"] == pytest.approx((truth[(mask == index) & (truth < 3)] == index).mean())
        assert row["producers_accuracy"] == pytest.approx((mask[truth == index] == index).mean())
    assert [row["name"] for row in report("--truth", "masks")["classes"]] == [*BANDS, "void"]


def test_what_was_used_as_labels_is_left_out():
    write_patches("patches")
    new_session("s.fm", "patches")
    assert report()["classes"] == []
    given = label_patches("s.fm")
    rows = table("export", "s.fm")
    names = {row["id"]: "sky" if row["id"] in "123" else folder_class(row["item"]) for row in rows[:45]}
    Path("truth.csv").write_text("id,class\n" + "".join(f"{key},{name}\n" for key, name in names.items()))
    right = [row["class"] == names[row["id"]] for row in rows[:45] if int(row["id"]) not in given]
    result = report("--truth", "truth.csv")
    assert (result["answered"], result["on_labels"]) == (len(right), 45 - len(right))
    assert result["interval"][0] < result["accuracy"] == pytest.approx(np.mean(right)) != 1

    fieldmark("export", "s.fm", "--only", "human", "-o", "own.csv")
    assert "keep some reference data out" in refusal("report", "s.fm", "--truth", "own.csv")
    Path("other.csv").write_text("id,class\n1,moss\n")
    assert "'moss'" in refusal("report", "s.fm", "--truth", "other.csv")
    assert "--truth" in refusal("report", "s.fm", "--ignore", "sky", code=2)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_names_stay_text():
    name = '<script>"&amp;'
    write_scene("scenes/<b>.png")
    new_session("s.fm", "scenes", "--patch", 32)
    import_labels("s.fm", {0: name, 20: "rock", 47: "grass"}, "--as", "<u>")
    Path("truth.csv").write_text("id,class\n21,rock\n22,<s>\n")
    for _ in range(2):
        assert "report to r.html" in fieldmark("report", "s.fm", "--truth", "truth.csv", "-o", "r.html").stderr
    page = Page("r.html")
    assert all(text in page.text for text in (name, "<b>.png", "<u>", "<s>", "Confusion", "How it was made"))
    assert not {"script", "u", "s", "link"} & {tag for tag, _ in page.tags}
    pictures = [attributes for tag, attributes in page.tags if tag == "img"]
    assert {picture["alt"] for picture in pictures} == {"imagery", "map", "labeled", "predicted"}
    assert all(re.match("data:image/jpeg;base64,", picture["src"]) for picture in pictures)

    Path("mine.html").write_text("<p>mine")
    assert "is no report" in refusal("report", "s.fm", "-o", "mine.html")
    assert "HTML" in refusal("report", "s.fm", "-o", "s.fm", code=2)
    assert Path("mine.html").read_text() == "<p>mine" and status("s.fm")["labeled"] == 3


def test_a_photograph_given_as_a_mask_is_refused():
    write_scene("scene.png")
    new_session("s.fm", "scene.png", "--patch", 32)
    import_labels("s.fm", {0: "FF0000", 40: "0000FF"})
    mask = np.random.default_rng(0).integers(0, 256, (192, 256, 3), np.uint8)
    mask[:187] = (255, 0, 0)  # past 2,048 interned names, GLib leaks on purpose
    Image.fromarray(mask).save("mask.png")
    assert "one value or colour per class" in refusal("report", "s.fm", "--truth", "mask.png")


def test_the_truths_columns_can_be_chosen(session):
    import_labels(session, {1: "grass", 21: "rock", 41: "sky"})
    Path("truth.csv").write_text("pic,cover\ngrass/005.png,grass\nrock/005.png,sky\n")
    assert "--class-field" in refusal("report", session, "--truth", "truth.csv")
    result = report("--truth", "truth.csv", "--class-field", "cover", "--item-field", "pic")
    assert (result["answered"], result["correct"]) == (2, 1)
