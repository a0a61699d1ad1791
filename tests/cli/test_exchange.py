"""Session files that go back and forth. unit/test_session_merge.c has the rules and random histories."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.program import fieldmark, import_labels, status, table


def answers(path):
    rows = table("export", path, "--only", "human")
    return [(row["id"], row["class"], row["annotator"], row["time"]) for row in rows]


def append_event(path, **columns):
    """As the release that wrote format 1 would."""
    with closing(sqlite3.connect(path)) as db, db:
        ((number, time),) = db.execute("SELECT max(id) + 1, max(time) + 1 FROM events")
        row = {"id": number, "step": number, "time": time, "who": path, "logged_by": path} | columns
        db.execute(f"INSERT INTO events ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values()))


@pytest.fixture
def free_item():
    """Makes the format 1 copies ana.fm and bob.fm."""
    shutil.copytree(Path(__file__).parent / "format-1", ".", dirs_exist_ok=True)
    for name in ("ana.fm", "bob.fm"):
        shutil.copy("session.fm", name)
    return int(table("next", "session.fm")[0]["id"])


def exchange():
    report = fieldmark("import", "ana.fm", "bob.fm").stderr
    fieldmark("import", "bob.fm", "ana.fm")
    assert answers("ana.fm") == answers("bob.fm")
    assert status("ana.fm")["conflicts"] == status("bob.fm")["conflicts"]
    return report


def test_copies_of_format_1_converge(free_item):
    first, *others = answers("session.fm")
    append_event("ana.fm", kind="label", reason="query", item=free_item, **{"class": 0})
    append_event("bob.fm", kind="clear", reason="review", item=int(first[0]))
    append_event("bob.fm", kind="rename", name="blue", **{"class": 0})
    append_event("bob.fm", kind="label", reason="query", item=free_item, **{"class": 1})

    report = exchange()
    assert "1 class renamed" in report and "1 answer removed" in report and "1 conflict" in report
    expected = {item: name.replace("sky", "blue") for item, name, *_ in others} | {str(free_item): "blue"}
    assert {item: name for item, name, *_ in answers("ana.fm")} == expected


def test_an_answer_imported_in_format_1_is_still_the_same_answer(free_item):
    label = {"kind": "label", "item": free_item, "who": "bob.fm"}
    append_event("bob.fm", reason="query", **label, **{"class": 0})
    append_event("ana.fm", reason="import", **label, **{"class": 0})
    append_event("bob.fm", reason="review", **label, **{"class": 1})
    exchange()
    assert status("ana.fm")["conflicts"] == 0 and table("export", "ana.fm")[free_item]["class"] == "rock"


def test_an_old_copy_takes_nothing_back(free_item):
    fieldmark("classes", "ana.fm", "remove", "sky")
    import_labels("ana.fm", {free_item: "sky"})
    before = Path("ana.fm").read_bytes()
    fieldmark("import", "ana.fm", "bob.fm")
    assert Path("ana.fm").read_bytes() == before
