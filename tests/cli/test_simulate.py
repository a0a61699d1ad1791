"""simulate: where the truth comes from, the protocol's options, and what it prints and draws."""

import gzip
import os
import pty
import re
import struct
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from support.pools import folder_class, write_patches, write_scene
from support.program import PROGRAM, fieldmark, import_labels, refusal, table

SVG = "{http://www.w3.org/2000/svg}"
BLOBS = ("blobs.npy", "--truth", "labels.npy", "--features", "pixels")


@pytest.fixture
def blobs():
    """Four classes of 40 noisy pictures that overlap, so that the curves have somewhere to go."""
    rng = np.random.default_rng(1)
    labels = np.arange(160) % 4
    pictures = rng.uniform(90, 160, (4, 8, 8))[labels] + rng.normal(0, 45, (160, 8, 8))
    np.save("blobs.npy", pictures.clip(0, 255).astype(np.uint8))
    np.save("labels.npy", labels)
    return labels


def column(rows, name, method=None):
    return [row[name] for row in rows if method in (None, row["method"])]


def test_class_folders_are_the_truth_and_random_stands_beside():
    write_patches("patches")
    rows = table("simulate", "patches", "--budget", 12)
    assert column(rows, "method") == ["minrisk", "random"] * 12
    assert column(rows, "queries", "random") == [str(n) for n in range(1, 13)]
    assert (rows[-2]["accuracy"], rows[-2]["classes_found"]) == ("100.00", "3.00")
    assert table("simulate", "patches/grass", "patches/rock", "patches/sky", "--budget", 12) == rows


@pytest.mark.parametrize("options", [(), ("--preset", "paper"), ("--learner", "svm"), ("--learner", "gfhf")])
def test_it_is_the_loop_of_a_session(blobs, options):
    options = ("--features", "pixels", "--seed", 5, *options)
    fieldmark("new", "s.fm", "blobs.npy", "--classes", "0,1,2,3", *options)
    for _ in range(9):
        item = int(table("next", "s.fm")[0]["id"])
        import_labels("s.fm", {item: blobs[item]})
    rest = [row for row in table("export", "s.fm") if row["origin"] != "human"]
    right = np.array([row["class"] == str(blobs[int(row["id"])]) for row in rest])
    truth = blobs[[int(row["id"]) for row in rest]]

    row = table("simulate", "blobs.npy", "--truth", "labels.npy", "--at", 9, "--trials", 1, *options)[0]
    assert float(row["accuracy"]) == pytest.approx(100 * right.mean(), abs=0.006)
    balanced = np.mean([right[truth == label].mean() for label in range(4)])
    assert float(row["balanced_accuracy"]) == pytest.approx(100 * balanced, abs=0.006)
    sure = np.mean([float(row["confidence"] or 0) >= 0.9 for row in rest])
    assert float(row["sure_share"]) == pytest.approx(100 * sure, abs=1)


def test_trial_t_has_seed_plus_t_and_the_spread_is_their_deviation(blobs):
    options = ("simulate", *BLOBS, "--methods", "random", "--at", 6, "--per-class", 30, "--wrong", 0.2)
    single = [float(table(*options, "--trials", 1, "--seed", seed)[0]["accuracy"]) for seed in (7, 8, 9)]
    row = table(*options, "--trials", 3, "--seed", 7)[0]
    assert len(set(single)) > 1
    assert float(row["accuracy"]) == pytest.approx(np.mean(single), abs=0.02)
    assert float(row["sd"]) == pytest.approx(np.std(single, ddof=1), abs=0.02)


def test_a_curve_depends_on_neither_the_other_methods_nor_the_cores(blobs):
    options = ("simulate", *BLOBS, "--budget", 5, "--initial", 1, "--per-class", 25)
    rows = table(*options, "--methods", "paper-five,mincut,cd-lnp+alpha=0.8")
    assert len(set(column(rows, "method"))) == 7
    one_core = {min(os.sched_getaffinity(0))}
    alone = table(*options, "--methods", "paper+margin+llgc", preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert alone == [row for row in rows if row["method"] == "paper+margin+llgc"]
    assert len({row["accuracy"] for row in rows[:3]}) == 1, "LLGC starts from the same labels three times"


def test_held_out_items_are_scored_but_never_asked(blobs):
    options = ("simulate", *BLOBS, "--methods", "minrisk", "--at", "5,160")
    assert "held_out_accuracy" not in table(*options)[0]
    first, last = table(*options, "--hold-out", 0.25, "--plot", "curve.svg")
    assert (last["labels"], last["accuracy"]) == ("120", "")
    assert float(first["held_out_accuracy"]) < float(last["held_out_accuracy"]) > 85
    assert float(first["held_out_sd"]) > 0
    assert "held-out items" in Path("curve.svg").read_text()

    np.save("labels.npy", np.random.default_rng(2).permutation(blobs))
    last = table(*options, "--hold-out", 0.25, "--unusable")[-1]
    assert last["labels"] == "120"
    assert float(last["held_out_accuracy"]) < 40, "shuffled classes can only be guessed, unless they leak"


def test_the_pool_is_drawn_from_what_is_not_held_out(blobs):
    options = ("simulate", *BLOBS, "--hold-out", 0.25)
    assert "used up after 80 queries" in fieldmark(*options, "--per-class", 20).stderr
    assert "has 30 items after --hold-out" in fieldmark(*options, "--per-class", 31, code=1).stderr
    assert "leave out --hold-out or --map" in fieldmark(*options, "--map", code=2).stderr


def test_the_protocol_shapes_the_pool(blobs):
    options = ("simulate", *BLOBS, "--classes", "1,3", "--per-class", 10, "--initial", 2)
    assert "used up after 16 queries" in fieldmark(*options).stderr
    rows = table(*options, "--methods", "default")
    assert [(row["queries"], row["labels"]) for row in rows] == [(str(n), str(n + 4)) for n in range(17)]
    assert (rows[0]["classes_found"], rows[-1]["accuracy"]) == ("2.00", "")


def test_wrong_answers_teach_the_wrong_classes():
    write_patches("patches", classes=("grass", "sky"))
    row = table("simulate", "patches", "--at", 10, "--wrong", 1)[0]
    assert (row["accuracy"], row["classes_found"]) == ("0.00", "0.00")


def test_a_batch_is_what_next_gives():
    write_patches("patches", classes=("grass", "rock", "sky", "sand", "water"), each=12)
    fieldmark("new", "s.fm", "patches")
    found = {folder_class(row["item"]) for row in table("next", "s.fm", "-n", 4)}
    row = table("simulate", "patches", "--batch", 4, "--at", "4,7", "--trials", 1)[0]
    assert (row["labels"], float(row["classes_found"])) == ("4", len(found))


def test_every_kind_of_label_file_gives_the_same_curve(blobs):
    Path("labels.idx.gz").write_bytes(gzip.compress(struct.pack(">II", 0x801, 160) + bytes(blobs.tolist())))
    Path("labels.csv").write_text("id;class\n" + "".join(f"{i};{label}\n" for i, label in enumerate(blobs)))
    first, *others = (
        table("simulate", "blobs.npy", "--truth", truth, "--features", "pixels", "--budget", 6)
        for truth in ("labels.npy", "labels.idx.gz", "labels.csv")
    )
    assert others == [first, first]


@pytest.fixture
def masked():
    """A scene of 8 by 6 patches. The third row's are three quarters rock, and the last row is void."""
    write_scene("scenes/a.png")
    mask = np.zeros((192, 256, 3), np.uint8)
    mask[:72], mask[72:128], mask[128:160], mask[160:] = (0, 0, 255), (60, 16, 152), (0, 255, 0), (155, 155, 155)
    Path("masks").mkdir()
    Image.fromarray(mask).save("masks/a.png")
    return ("simulate", "scenes", "--patch", 32, "--budget", 10, "--ignore", "#9b9b9b")


def test_masks_give_the_classes_of_pure_patches(masked):
    for truth in ("masks", "masks/a.png"):
        said = fieldmark(*masked, "--truth", truth).stderr
        assert "32 items in 3 classes" in said and "3C1098 (8)" in said and "left out: 16 items" in said
    assert "3C1098 (16)" in fieldmark(*masked, "--truth", "masks", "--purity", 0.75).stderr


def test_items_without_a_class_can_stay_as_unusable(masked):
    row = table(*masked, "--truth", "masks", "--unusable", "--budget", 48)[-1]
    assert (row["queries"], row["labels"]) == ("48", "32")


def test_the_svg_draws_the_table(blobs):
    rows = table("simulate", *BLOBS, "--budget", 8, "--plot", "curves.svg")
    picture = ElementTree.parse("curves.svg")
    assert {"minrisk", "random", "queries"} <= {text.text for text in picture.iter(SVG + "text")}
    points = [pair.split(",") for line in picture.iter(SVG + "polyline") for pair in line.get("points").split()]
    drawn = np.array(points, float)
    for axis, name, sign in ((0, "queries", 1), (1, "accuracy", -1)):
        printed = np.array(column(rows, name, "random") + column(rows, name, "minrisk"), float)
        assert sign * np.corrcoef(drawn[:, axis], printed)[0, 1] > 0.9999


def test_the_chart_is_drawn_on_a_terminal_or_on_request(blobs):
    options = ("simulate", *BLOBS, "--budget", "8")
    assert "queries" not in fieldmark(*options).stderr
    plain = fieldmark(*options, "--chart").stderr
    assert plain.isascii() and "\033" not in plain and re.search(r"\*\* minrisk +\d+\.\d%", plain)
    assert max(map(len, plain.splitlines())) < 80

    ours, theirs = pty.openpty()
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "TERM": "xterm", "NO_COLOR": ""}
    with subprocess.Popen([PROGRAM, *options], stdout=subprocess.DEVNULL, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        while b" random " not in shown:
            shown += os.read(ours, 65536)
    os.close(ours)
    assert len(set(re.findall("\033\\[38;5;(\\d+)m[\u2801-\u28ff]", shown.decode(errors="ignore")))) == 2


@pytest.mark.parametrize(
    "options, code, words",
    [
        (("--methods", "minrisk+svm"), 2, "margin"),
        (("--learner", "mincut", "--selector", "margin"), 2, "random"),
        (("--methods", "default,lpn"), 2, "'lpn' is no learner"),
        (("--methods", "default,"), 2, "empty name"),
        (("--at", "5,3"), 2, "rising"),
        (("--at", "50", "--budget", "20"), 2, "from 0 to 20"),
        (("--budget", "0"), 2, "raise --budget"),
        (("--wrong", "10"), 2, "from 0 to 1"),
        (("--plot", "labels.npy"), 2, ".svg"),
        (("--plot", "nowhere/curves.svg"), 1, "nowhere/curves.svg"),
        (("--classes", "1,7"), 1, "there are 0, 1, 2, 3"),
        (("--classes", "1"), 1, "needs two"),
        (("--per-class", "41"), 1, "has 40 items"),
    ],
)
def test_refusals(blobs, options, code, words):
    assert words in refusal("simulate", *BLOBS, *options, code=code)


def test_truth_that_does_not_fit_is_refused(blobs):
    assert "--truth" in refusal("simulate", "blobs.npy")
    np.save("short.npy", blobs[:-1])
    assert "159" in refusal("simulate", "blobs.npy", "--truth", "short.npy")
