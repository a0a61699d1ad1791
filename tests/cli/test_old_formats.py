"""Every later release must open these sessions whole. Never make them again.

Each folder has a session, its made-up imagery, and what the release that wrote it printed. The labels were scripted.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest
from support.pools import write_scene
from support.program import import_labels, status, table


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def expected(request):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    with open("export.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_it_exports_what_it_did(expected):
    """A better model may be surer, but this pool leaves it no choice of class."""
    for row, old in zip(table("export", "session.fm"), expected, strict=True):
        if old["origin"] == "predicted":
            del old["confidence"]
        assert old.items() <= row.items()
    assert json.loads(Path("status.json").read_bytes()).items() <= status("session.fm").items()


def test_its_features_still_fit_new_imagery(expected):
    write_scene("new.png", width=64, band=32, seed=2)
    rows = table("apply", "session.fm", "new.png")
    assert [row["class_id"] for row in rows] == ["0"] * 8 + ["1"] * 8 + ["2"] * 8


def test_work_goes_on(expected):
    (query,) = table("next", "session.fm")
    assert expected[int(query["id"])]["origin"] == "predicted"
    import_labels("session.fm", {query["id"]: "cloud"})
    assert table("export", "session.fm")[int(query["id"])]["class"] == "cloud"
