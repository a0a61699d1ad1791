"""The map, review, pages, classes, the audit and the help."""

import re

import numpy as np
from support.program import status
from tui.screen_helpers import (
    KEYS, MAP_SCENE, PATCH, answer, cells, class_colour, colour, labels, picture, rgb, teach, terrain_at, tile,
    truth,
)
from tui.terminal import CLASSES, DELETE, DOWN, ENTER, ESCAPE, MAP, PAGES, PROGRESS, REVIEW, RIGHT, TAB, click


def tint_at(terminal, row):
    """The class whose colour the map has, apart from the brightness of the ground."""
    seen = colour(terminal, (MAP_SCENE[0], row, MAP_SCENE[2], row + 1))
    hues = {name: rgb(class_colour(terminal, name)) for name in KEYS}
    return max(hues, key=lambda name: np.corrcoef(seen, hues[name])[0, 1])


def test_the_map_follows_each_answer_at_its_cursor(label):
    terminal = label("scene.fm").go(MAP)
    picture(terminal, MAP_SCENE)
    assert terminal.go(click(5, 19)).item == "scene.png#0,256"
    assert terminal.go(RIGHT).item == "scene.png#32,256"
    item = terminal.item
    terminal.press("3", "saved: sky")
    terminal.until(lambda: tint_at(terminal, 15) == "sky")
    terminal.look().press("1", "saved: grass")
    terminal.until(lambda: tint_at(terminal, 15) == "grass")
    assert labels("scene.fm") == {item: "grass"}
    terminal.press(DELETE, "0 labeled")


def test_the_map_shows_classes_and_doubt(label):
    teach("scene.fm", 7)
    terminal = label("scene.fm").go(MAP)
    terminal.until(lambda: [tint_at(terminal, row) for row in (3, 11, 18)] == ["sky", "rock", "grass"])
    terminal.press("#", "map by doubt")
    terminal.until(lambda: colour(terminal, MAP_SCENE).argmax() == 2 and colour(terminal, MAP_SCENE).max() < 130)
    terminal.press(ESCAPE, "in its scene")
    assert 1000 not in terminal.modes


def test_the_map_needs_scenes(label):
    label().press(MAP, "a map needs scenes")


def test_review_changes_and_removes_any_label(label):
    teach("s.fm", 10)
    before = labels()
    terminal = label().go(REVIEW)
    assert [terrain_at(terminal, tile(i)) for i in range(6)] == list(before.values())[::-1]
    assert terminal.row(10)[2].bg != terminal.row(10)[34].bg != "default"
    terminal.press(RIGHT, "2 of 6")
    changed = terminal.item
    terminal.go("1")
    terminal.press(click(*tile(5)[:2]), "6 of 6")
    removed = terminal.item
    terminal.go(DELETE)
    assert labels() == {item: name for item, name in (before | {changed: "grass"}).items() if item != removed}
    terminal.go("<").go("<")
    assert labels() == before
    terminal.press(ENTER, "close-up ─")
    terminal.until(lambda: terrain_at(terminal, PATCH) == truth(changed))


def test_review_orders_by_class_by_doubt_and_lists_skips(label):
    teach("s.fm", 4, wrong=[8])
    terminal = label()
    skipped = terminal.item
    terminal.go(RIGHT).go(REVIEW).go(TAB)
    assert re.findall("[╰┗] (\\w+)", terminal.text) == ["grass"] * 4 + ["rock"] * 5 + ["sky"]
    assert terminal.go(TAB).item == "patches/grass/008.png"
    assert terminal.go(TAB).item == skipped
    terminal.go("2")
    assert labels()[skipped] == "rock"


def test_classes_are_renamed_merged_removed_and_added(label):
    def classes():
        return {entry["name"]: entry["labeled"] for entry in status("s.fm")["classes"]}

    teach("s.fm", 10)
    terminal = label()
    sky = class_colour(terminal, "sky")
    terminal.press(CLASSES + DOWN, "2 of 3")
    assert terrain_at(terminal, (43, 2, 57, 9)) == "rock"
    terminal.press("Fels" + ENTER, "rename 'rock' to 'Fels'?")
    terminal.press(ENTER, " 2  Fels")
    terminal.press("grass" + ENTER, "merge 'Fels' and its 2 labels into 'grass'?")
    terminal.press(ENTER, "saved: merged")
    assert classes() == {"grass": 4, "sky": 2} and class_colour(terminal, "sky") == sky
    terminal.press(DELETE, "remove 'sky' and its 2 labels?")
    terminal.press(ENTER, "saved: removed")
    terminal.press(" snow" + ENTER, "create the class 'snow'?")
    terminal.press(ENTER, "saved: a new class")
    assert classes() == {"grass": 4, "snow": 0}


def test_the_audit_is_blind_and_is_scored_with_an_interval(label):
    teach("s.fm", 2)
    terminal = label("s.fm", "--as", "ann")
    terminal.press(PROGRESS, "Only a random sample can tell")
    terminal.go("%")
    answer(terminal, 3)
    terminal.go("1" if truth(terminal.item) == "sky" else "3")
    assert "audit, blind: 4 answered" in terminal.text and not re.search("guess|right", terminal.text)
    terminal.press(ESCAPE, "3 of 4 in the sample")
    low, high = map(float, re.search(r"95% interval: (\S+) to (\S+)%", terminal.text).groups())
    assert 50 < low < 75 and high > 90
    column, row = terminal.find("you ↓ model →")
    counts = [cell for cell in cells(terminal, (column + 14, row + 1, 78, row + 4)) if cell.data.isdigit()]
    assert [sum(int(cell.data) for cell in counts if cell.fg == ink) for ink in ("5faf5f", "d75f5f")] == [3, 1]
    assert re.search(r"ann +4 labels", terminal.text) and "predictions changed by each answer" in terminal.text


def test_the_help_of_every_view_fits(label):
    teach("scene.fm", 7)
    terminal = label("scene.fm")
    views = {"": "labeling", MAP: "map", REVIEW: "review", PAGES: "confirm a page", CLASSES: "classes", "%": "audit"}
    for key, title in (views | {PROGRESS: "progress"}).items():
        terminal.press(key + "?", f"keys: {title}")
        assert "…" not in terminal.text and "quit; all is saved" in terminal.text and "a blind sample" in terminal.text
    terminal.press(PROGRESS + "?sky", "class> sky▏")
