"""Every later release must open these sessions whole. Never make them again.

Each folder has a session, its made-up imagery, and what the release that wrote it printed. The labels were scripted.
Format 1's folder `kinds` has a session for each further way of storing the graph, the features and the pool.
Format 2's session has regions, a stroke, a split, a strike-out, colours, an audit's sample and an exchange.
"""

import csv
import io
import json
import lzma
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.pools import write_scene
from support.program import fieldmark, import_labels, status, table

FORMAT_1, FORMAT_2 = (Path(__file__).parent / f"format-{number}" for number in (1, 2))

# What `apply` is given to classify each kind's own imagery.
KINDS = {
    "nodes": ["strip.png"],
    "bands": ["bands"],
    "glyph": ["marks.npy"],
    "paper": ["marks.npy"],
    "embeddings": ["marks.npy", "--embeddings", "vectors.npy"],
}


def read_table(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def expected():
    shutil.copytree(FORMAT_1, ".", dirs_exist_ok=True)
    return read_table("export.csv")


@pytest.fixture
def format_2():
    shutil.copytree(FORMAT_2, ".", dirs_exist_ok=True)
    Path("session.fm").write_bytes(lzma.decompress(Path("session.fm.xz").read_bytes()))


def unpack(kind):
    """Makes session.fm, and returns the rows that it exported."""
    shutil.copytree(FORMAT_1 / "kinds", ".", dirs_exist_ok=True)
    session, export = (lzma.decompress(Path(f"{kind}.{ending}.xz").read_bytes()) for ending in ("fm", "csv"))
    Path("session.fm").write_bytes(session)
    return list(csv.DictReader(io.StringIO(export.decode(), newline="")))


def assert_exports(expected, split=()):
    """Items and answers are promised. Predictions are free to improve."""
    rows = table("export", "session.fm")
    for row, old in zip(rows, expected, strict=True):
        is_predicted = old["origin"] in ("predicted", "mixed") and old["id"] not in split
        free = ("class", "class_id", "confidence") if is_predicted else ()
        assert {key: value for key, value in old.items() if key not in free}.items() <= row.items()
    return rows


def stored_vectors(path):
    with closing(sqlite3.connect(path)) as database:
        chunks = database.execute("SELECT data FROM arrays WHERE name = 'vectors' ORDER BY id").fetchall()
    assert chunks
    return b"".join(chunk for (chunk,) in chunks)


def test_it_exports_what_it_did(expected):
    assert_exports(expected)
    then = json.loads(Path("status.json").read_bytes()) | {"audit": None}  # an import followed the audit
    assert then.items() <= status("session.fm").items()


def test_its_features_still_fit_new_imagery(expected):
    write_scene("new.png", width=64, band=32, seed=2)
    rows = table("apply", "session.fm", "new.png")
    assert [row["class_id"] for row in rows] == ["0"] * 8 + ["1"] * 8 + ["2"] * 8


def test_work_goes_on(expected):
    (query,) = table("next", "session.fm")
    assert expected[int(query["id"])]["origin"] == "predicted"
    import_labels("session.fm", {query["id"]: "cloud"})
    assert table("export", "session.fm")[int(query["id"])]["class"] == "cloud"


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_exports_classifies_and_asks(kind):
    expected = unpack(kind)
    vectors = stored_vectors("session.fm")
    exported = assert_exports(expected)
    # The imagery is still described as it was when its vectors were stored.
    applied = table("apply", "session.fm", *KINDS[kind])
    assert [row["class"] for row in applied] == [row["class"] for row in exported]
    (query,) = table("next", "session.fm")
    assert expected[int(query["id"])]["origin"] == "predicted"
    import_labels("session.fm", {query["id"]: "cloud"})
    assert stored_vectors("session.fm") == vectors


@pytest.mark.parametrize("kind", ["nodes", "bands"])
def test_scenes_look_as_they_did(kind):
    """The one overlay is drawn from the stored preview, and the other with the stored bands, stretch and fill."""
    unpack(kind)
    fieldmark("export", "session.fm", "--format", "mask", "--only", "human", "-o", "out")
    (overlay,) = Path("out/overlays").rglob("*.png")
    now, then = (np.asarray(Image.open(path), float) for path in (overlay, f"{kind}.png"))
    assert np.abs(now - then).mean() < 1


def test_only_a_change_migrates_it(expected):
    before = Path("session.fm").read_bytes()
    shutil.copy("session.fm", "mine.fm")
    for command in ("status", "export", "next"):
        fieldmark(command, "session.fm")
    fieldmark("classes", "mine.fm", "add", "cloud")
    fieldmark("import", "mine.fm", "session.fm")
    assert Path("session.fm").read_bytes() == before
    assert Path("mine.fm").read_bytes()[60:64] == (2).to_bytes(4, "big")
    assert table("export", "mine.fm", "--only", "human") == table("export", "session.fm", "--only", "human")


def test_format_2_has_its_answers_outlines_and_parts(format_2):
    with closing(sqlite3.connect("session.fm")) as database:
        split = [str(item) for (item,) in database.execute("SELECT item FROM events WHERE kind = 'part'")]
    assert_exports(read_table("export.csv"), split)
    fieldmark("export", "session.fm", "--format", "ids", "-o", "ids")
    assert (np.load("ids/ids/scene.npy") == np.asarray(Image.open("ids.png"))).all()
    fieldmark("export", "session.fm", "--format", "mask", "--only", "human", "-o", "out")
    for mode in "P", "RGB":  # the classes, and their colours
        now, then = (np.asarray(Image.open(path).convert(mode)) for path in ("out/masks/scene.png", "human.png"))
        assert (now == then).all()


def test_format_2_has_its_classes_annotators_and_sample(format_2):
    then, now = json.loads(Path("status.json").read_bytes()), status("session.fm")
    audits = then.pop("audit"), now["audit"]
    assert then.items() <= now.items()
    answers = [[sum(row) for row in audit["confusion"]] for audit in audits]
    assert answers[0] == answers[1] and sum(answers[0]) == 6


def test_work_goes_on_in_format_2(format_2):
    exported = table("export", "session.fm")
    pairs = zip(table("apply", "session.fm", "scene.tif"), exported, strict=True)
    assert np.mean([new["class"] == old["class"] for new, old in pairs if old["origin"] == "predicted"]) > 0.95
    with closing(sqlite3.connect("session.fm")) as database:
        ((item, struck),) = database.execute("SELECT item, class FROM events WHERE kind = 'strike'")
    assert exported[item]["class_id"] != str(struck)

    shutil.copy("session.fm", "copy.fm")
    (query,) = table("next", "copy.fm")
    import_labels("copy.fm", {query["id"]: "snow"})
    fieldmark("import", "session.fm", "copy.fm")
    assert table("export", "session.fm", "--only", "human") == table("export", "copy.fm", "--only", "human")
