"""The session file and the imagery, changed by others while the screen is open."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.pools import write_patches
from support.program import fieldmark, import_labels, status, table
from tui.screen_helpers import SCENE, answer, labels, picture, rgb
from tui.terminal import QUIT


def diverge():
    """As many commits as the open file has had since the backup: SQLite's cache looks valid."""
    for item in range(2):
        import_labels("backup.fm", {item: "sky"}, "--as", "bob")
    shutil.copyfile("backup.fm", "s.fm")


MISHAPS = {
    "older": (lambda: shutil.copyfile("backup.fm", "s.fm"), "was overwritten"),
    "diverged": (diverge, "was overwritten"),
    "different": (lambda: shutil.copyfile("scene.fm", "s.fm"), "was overwritten"),
    "half copied": (lambda: os.truncate("s.fm", 20000), "was overwritten"),
    "emptied": (lambda: os.truncate("s.fm", 0), "was overwritten"),
    "replaced": (lambda: os.rename("backup.fm", "s.fm"), "was replaced by another file"),
    "deleted": (lambda: os.remove("s.fm"), "was moved or deleted"),
}


def session_files():
    return {path: path.read_bytes() for path in Path().glob("*.fm*") if "rescued" not in path.name}


@pytest.mark.parametrize("name", MISHAPS)
def test_a_displaced_session_is_not_written_to_and_its_labels_are_rescued(label, name):
    mishap, cause = MISHAPS[name]
    terminal = label()
    shutil.copy("s.fm", "backup.fm")
    given = answer(terminal, 2)
    terminal.go("/").go("&")
    mishap()
    before = session_files()
    terminal.press("1", f"NOT SAVED: s.fm {cause} while open")
    terminal.send(QUIT)
    assert terminal.wait() == 1 and session_files() == before

    (rescued,) = Path().glob("s.fm.rescued-*.fm")
    assert rescued.name.encode() in terminal.output
    fieldmark("import", "bare.fm", rescued)
    assert labels("bare.fm") == given
    assert (status("bare.fm")["unusable"], status("bare.fm")["mixed"]) == (1, 1)


def dump(path):
    with closing(sqlite3.connect(path)) as file:
        return {
            name: sorted(file.execute(f"SELECT * FROM {name}"), key=repr)
            for name in ("events", "history", "items", "sources", "files", "settings", "arrays")
        }


def test_a_rescued_session_is_whole(label):
    import_labels("bare.fm", {3: "rock"}, "--as", "bob")
    terminal = label()
    answer(terminal, 2)
    fieldmark("import", "s.fm", "bare.fm")
    terminal.go("%").go("1").go("2")
    before = dump("s.fm")
    assert before["history"] and [event[3] for event in before["events"]].count("sample") == 2
    os.truncate("s.fm", 0)
    terminal.send(QUIT)
    assert terminal.wait() == 1
    assert dump(*Path().glob("s.fm.rescued-*.fm")) == before


def test_a_session_that_has_grown_meanwhile_is_rescued_with_the_items_that_were_open(label):
    terminal = label()
    items = status("s.fm")["items"]
    write_patches("more", each=2, seed=5)
    fieldmark("add", "s.fm", "more")
    import_labels("s.fm", {items: "sky"}, "--as", "bob")
    terminal.see("imagery was added")
    answer(terminal, 2)
    given = {item: name for item, name in labels().items() if not item.startswith("more")}
    os.remove("s.fm")
    terminal.send(QUIT)
    assert terminal.wait() == 1
    os.rename(*Path().glob("s.fm.rescued-*.fm"), "s.fm")
    assert status("s.fm")["items"] == items and labels() == given


def test_work_goes_on_when_the_session_is_put_back(label):
    terminal = label()
    os.rename("s.fm", "moved.fm")
    terminal.see("s.fm was moved or deleted while open")
    os.rename("moved.fm", "s.fm")
    terminal.see("the session file is back")
    given = answer(terminal)
    terminal.quit()
    assert labels() == given and not list(Path().glob("*rescued*"))


def test_items_are_set_aside_as_their_pixels_change_and_come_back(label):
    rows = table("export", "s.fm")
    import_labels("s.fm", {row["id"]: "grass" for row in rows[2:]})
    terminal = label()
    first = terminal.item
    (second,) = {row["item"] for row in rows[:2]} - {first}
    os.rename("patches", "originals")
    write_patches("patches", seed=1)
    terminal.see("Nothing is left to ask")
    terminal.see("2 items set aside")
    shutil.copy(second.replace("patches", "originals"), second)
    terminal.until(lambda: terminal.item == second)
    terminal.look().press("2", "saved: rock")
    assert labels()[second] == "rock" and first not in labels()


def test_the_changed_part_of_a_scene_is_not_drawn(label):
    pixels = np.array(Image.open("scene.png"))
    pixels[:, np.arange(pixels.shape[1]) % 64 < 32] = (255, 0, 255)
    Image.fromarray(pixels).save("scene.png")
    terminal = label("scene.fm")
    terminal.see("54 items set aside, missing or changed: scene.png")
    assert int(terminal.item.split("#")[1].split(",")[0]) % 64 == 32
    drawn = [rgb(cell.bg) for cell in picture(terminal, SCENE) if len(cell.bg) == 6]
    assert drawn and not any(min(red, blue) > green + 100 for red, green, blue in drawn)


def test_an_answer_does_not_undo_a_relink(label):
    os.utime("patches/grass/000.png")
    terminal = label()
    shutil.copytree("patches/sky", "far")
    lost = next(path for path in Path("patches/sky").iterdir() if str(path) != terminal.item)
    lost.unlink()
    fieldmark("relink", "s.fm", "far")
    answer(terminal)
    assert f"far/{lost.name}" in {row["item"] for row in table("export", "s.fm")}
