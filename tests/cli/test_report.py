"""`report` against reference data, and as a page. tui/test_audit.py has it after an audit."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from PIL import Image
from support.exports import BANDS, NORTH_UP, label_bands, label_patches, write_geotiff
from support.pools import folder_class, write_patches, write_scene
from support.program import fieldmark, import_labels, new_session, refusal, status, table


def report(*arguments):
    return json.loads(fieldmark("report", "s.fm", "--json", *arguments).stdout)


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
    assert 0.8 < result["accuracy"] == pytest.approx((mask == truth)[truth < 3].mean(), abs=1e-9)
    assert result["confusion"] == [[int(((truth == t) & (mask == m)).sum()) for m in (0, 1, 2, 255)] for t in range(3)]
    for index, row in enumerate(result["classes"]):
        assert row["mapped_hectares"] == pytest.approx((mask == index).sum() / 100)
        assert row["users_accuracy"] == pytest.approx((truth[(mask == index) & (truth < 3)] == index).mean())
        assert row["producers_accuracy"] == pytest.approx((mask[truth == index] == index).mean())
    assert [row["name"] for row in report("--truth", "masks")["classes"]] == [*BANDS, "void"]


def test_hectares_in_a_geographic_system():
    write_geotiff("scenes/a.tif", (10, 0.001, 0, 60.096, 0, -0.001), epsg=4326)
    new_session("s.fm", "scenes", "--patch", 32)
    label_bands("s.fm")
    result = report()
    degree = 55800 * 111412 / 1e4  # hectares in a square degree of WGS 84, at 60° north
    assert sum(row["mapped_hectares"] for row in result["classes"]) == pytest.approx(0.256 * 0.192 * degree, rel=1e-3)
    assert result["accuracy"] is None and "accuracy: unknown" in fieldmark("report", "s.fm").stdout


def hectares(*arguments, key="mapped_hectares"):
    return {row["name"]: row[key] for row in report(*arguments)["classes"]}


def east_by(pixels):
    return (NORTH_UP[0] + 10 * pixels, *NORTH_UP[1:])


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
    band = 256 * 64 / 100
    assert hectares() == pytest.approx({"sky": 2.5 * band, "rock": 0.5 * band})

    fieldmark("export", "s.fm", "--format", "mask", "-o", "out")
    assert hectares("--truth", "out/masks", key="hectares") == pytest.approx(hectares())


@pytest.mark.parametrize("truth", ["masks", "points.csv"])
def test_adjusted_areas_take_in_the_ground_that_has_no_class(truth):
    write_geotiff("scenes/a.tif")
    new_session("s.fm", "scenes", "--regions", 12, "--classes", ",".join(BANDS))
    import_labels("s.fm", {0: "sky"})
    bands = write_truth("a", 0)
    Image.fromarray(bands[:, :1].repeat(256, 1)).save("masks/a.png")
    points = (f"{500015 + 10 * x},{4599985 - 10 * y},{BANDS[y // 64]}" for x in range(0, 256, 4) for y in range(0, 192, 4))
    Path("points.csv").write_text("easting,northing,class\n" + "\n".join(points))
    assert sum(hectares().values()) < 400
    rows = report("--truth", truth)["classes"]
    assert [row["hectares"] for row in rows] == pytest.approx([256 * 64 / 100] * 3, rel=0.02)
    assert [row["share"] for row in rows] == pytest.approx([1 / 3] * 3, rel=0.02)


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
