"""Tables, and what all formats share: choosing items, and never harming what is there."""

import json
import os
import resource
import signal
import subprocess
import time
from datetime import datetime, timezone
from pathlib import Path

import numpy as np
import pytest
from support.exports import files_in, label_patches, read_csv
from support.pools import folder_class, write_patches, write_scene
from support.program import PROGRAM, fieldmark, import_labels, new_session, refusal, table


def test_csv_has_a_row_an_item_and_says_who_labeled(session):
    assert {(row["class"], row["origin"], row["confidence"]) for row in table("export", session)} == {("", "none", "")}
    labels = label_patches(session)
    done = fieldmark("export", session, "-o", "out.csv")
    assert "12 human, 48 predicted" in done.stderr and done.stdout == ""

    rows = read_csv("out.csv")
    assert list(rows[0])[:5] == ["id", "item", "class", "origin", "confidence"]
    assert [int(row["id"]) for row in rows] == list(range(60))
    for row in rows:
        human = int(row["id"]) in labels
        assert row["class"] == folder_class(row["item"]) and row["origin"] == ("human" if human else "predicted")
        assert (row["x"], row["y"], row["width"], row["height"], row["map_x"]) == ("0", "0", "32", "32", "")
        assert bool(row["annotator"]) == bool(row["time"]) == human and 0 < float(row["confidence"]) <= 1
    assert abs((datetime.now(timezone.utc) - datetime.fromisoformat(rows[0]["time"][:-1] + "+00:00")).days) <= 1


def test_jsonl_has_the_same_values_with_types(session):
    import_labels(session, {0: 'a "b"\n잔디', 30: "=x"})
    fieldmark("export", session, "-o", "out.JSONL")
    objects = [json.loads(line) for line in Path("out.JSONL").read_bytes().splitlines()]
    rows = table("export", session)
    assert [list(entry) for entry in objects] == [list(row) for row in rows]
    assert [(entry["id"], entry["item"]) for entry in objects] == [(int(row["id"]), row["item"]) for row in rows]
    assert (objects[0]["class"], objects[30]["class"], objects[30]["class_id"]) == ('a "b"\n잔디', "=x", 1)
    assert objects[0]["confidence"] == 1 and objects[0]["map_x"] is None


def test_only_human_and_min_confidence(session):
    labels = label_patches(session, step=12)
    rows = table("export", session)
    assert table("export", session, "--only", "human") == [row for row in rows if int(row["id"]) in labels]
    least = sorted(row["confidence"] for row in rows)[30]
    sure = [row for row in rows if float(row["confidence"]) >= float(least)]
    assert table("export", session, "--min-confidence", least) == sure and len(sure) < 60


def test_wrong_usage(session):
    for options in ["--format xml", "--format npy", "-o a.xlsx", "-o a/", "--only me", "--min-confidence 2"]:
        refusal("export", session, *options.split(), code=2)
    for split in ["80", "80,30", "0,50,50", "a,b", "70,10,10,10"]:
        assert "80,10,10" in refusal("export", session, "--split", split, code=2)
    assert sorted(os.listdir()) == ["patches", "s.fm"]


def test_items_that_no_label_reaches_have_no_class():
    rng = np.random.default_rng(0)
    np.save("images.npy", rng.integers(0, 255, (120, 8, 8), np.uint8))
    np.save("vectors.npy", np.eye(8, dtype=np.float32)[:2].repeat(60, 0) + rng.normal(0, 0.01, (120, 8)))
    fieldmark("new", "s.fm", "images.npy", "--embeddings", "vectors.npy")
    import_labels("s.fm", {0: "a", 1: "b"})
    rows = table("export", "s.fm")
    assert {row["origin"] for row in rows[2:60]} == {"predicted"}
    assert {(row["class"], row["origin"], row["confidence"]) for row in rows[60:]} == {("", "none", "")}
    done = fieldmark("export", "s.fm", "--format", "npy", "-o", "out", "--min-confidence", 0)
    assert "Left out 60 items" in done.stderr
    assert np.load("out/ids.npy").tolist() == list(range(60))


@pytest.fixture(scope="module")
def large_session(tmp_path_factory):
    """Its table overfills a pipe, and its folders take a while to write."""
    folder = tmp_path_factory.mktemp("large")
    write_scene(folder / "scene.png")
    new_session(folder / "s.fm", folder / "scene.png", "--patch", 4, "--stride", 2)
    import_labels(folder / "s.fm", {0: "sky", 6000: "rock", 12000: "grass"})
    return folder / "s.fm"


def start_export(*arguments):
    return subprocess.Popen([PROGRAM, "export", *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_many_rows_keep_their_order(large_session):
    names = [f"scene.png#{x},{y}" for y in range(0, 189, 2) for x in range(0, 253, 2)]
    assert [row["item"] for row in table("export", large_session)] == names


def test_a_pager_blocks_nobody_and_may_quit(large_session):
    with start_export(large_session) as export:
        assert export.stdout.readline().startswith(b"id,item,")
        assert "1 new" in import_labels(large_session, {1: "sky"}).stderr and export.poll() is None
        export.stdout.close()
        assert export.stderr.read() == b"" and export.wait() == -signal.SIGPIPE


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_export_leaves_the_earlier_one(large_session, number):
    options = (large_session, "--format", "folders", "-o", "out", "--force")
    fieldmark("export", *options, "--only", "human")
    before = files_in("out")
    with start_export(*options) as export:
        while export.poll() is None and not any(Path().glob(".*/out/00_sky")):
            time.sleep(0.001)
        export.send_signal(number)
        assert export.wait() == -number
    assert files_in("out") == before
    if number == signal.SIGKILL:  # the next export clears away what that left
        fieldmark("export", *options, "--only", "human")
    assert os.listdir() == ["out"]


def test_a_file_is_replaced_only_by_force_and_never_a_session_or_source(session):
    Path("out.csv").write_text("mine")
    assert "--force" in refusal("export", session, "-o", "out.csv") and Path("out.csv").read_text() == "mine"
    fieldmark("export", session, "-o", "out.csv", "--force")
    assert len(read_csv("out.csv")) == 60

    os.symlink(session, "link.csv")
    Path("other.fm").write_bytes(Path(session).read_bytes())
    for path in (session, "link.csv", "other.fm", "patches/sky/../sky/003.png", "patches"):
        refusal("export", session, "--format", "csv", "-o", path, "--force")
    assert len(table("export", session)) == len(table("export", "other.fm")) == 60


def test_a_folder_is_replaced_only_if_an_export_wrote_all_of_it(session):
    label_patches(session)
    os.mkdir("out")
    assert "current folder" in refusal("export", "../s.fm", "--format", "folders", "-o", ".", cwd="out")
    fieldmark("export", session, "--format", "folders", "-o", "out/")
    assert "--force" in refusal("export", session, "--format", "npy", "-o", "out")

    Path("out/00_grass/notes.txt").write_text("mine")
    before = files_in(".")
    for path in ("out", "patches", ".", "s.fm"):
        refusal("export", session, "--format", "npy", "-o", path, "--force")
    assert files_in(".") == before

    os.remove("out/00_grass/notes.txt")
    Path("out/.DS_Store").touch()
    new_session("second.fm", "out")
    fieldmark("import", "second.fm", "out")
    assert "source" in refusal("export", "second.fm", "--format", "npy", "-o", "out", "--force")
    fieldmark("export", session, "--format", "npy", "-o", "out", "--force")
    assert len(np.load("out/labels.npy")) == 60 and not Path("out/00_grass").exists()


@pytest.mark.parametrize("format", ["csv", "folders", "npy", "mask"])
def test_a_failed_export_leaves_the_earlier_one_and_nothing_else(session, format):
    label_patches(session)
    command = ("export", session, "--format", format, "-o", "out", "--force")
    fieldmark(*command)
    before = {path: Path(path).read_bytes() for path in files_in(".")}
    message = refusal(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert message.startswith("fieldmark: out") and "too large" in message
    assert {path: Path(path).read_bytes() for path in files_in(".")} == before
    assert sorted(os.listdir()) == ["out", "patches", "s.fm"]


def test_a_pipe_is_written_to_and_not_replaced(session):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    fieldmark("export", session, "-o", "pipe")
    assert os.read(reader, 1 << 16).count(b"\n") == 61 and Path("pipe").is_fifo()
    os.close(reader)
    assert "No space left" in refusal("export", session, "-o", "/dev/full")


def test_apply_classifies_other_imagery_and_changes_nothing(session):
    write_patches("autumn", seed=1, each=4)
    assert "no labels" in refusal("apply", session, "autumn")
    label_patches(session)
    before = Path(session).read_bytes()

    rows = table("apply", session, "autumn", "patches/sky/000.png")
    assert [row["class"] for row in rows] == [folder_class(row["item"]) for row in rows] and len(rows) == 13
    assert [row["item"] for row in rows if row["origin"] == "human"] == ["patches/sky/000.png"]
    fieldmark("apply", session, "autumn", "--format", "folders", "-o", "sorted")
    assert len(files_in("sorted/01_rock")) == 4
    assert "source" in refusal("apply", session, "autumn", "--format", "csv", "-o", "autumn/sky/000.png", "--force")
    assert Path(session).read_bytes() == before
