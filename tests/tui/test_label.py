"""The labeling view: the picture, the prompt, and the ways to answer."""

import re
import resource
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.program import fieldmark, import_labels, refusal, status, table
from tui.screen_helpers import (
    KEYS,
    PATCH,
    answer,
    cells,
    class_colour,
    colour,
    labels,
    mean_of_file,
    teach,
    terrain_at,
    truth,
)
from tui.terminal import BACKSPACE, ENTER, ESCAPE, LEFT, REDRAW, REVIEW, RIGHT, TAB


def test_the_item_that_next_names_is_shown_in_its_own_colours(label):
    expected = table("next", "s.fm")[0]["item"]
    terminal = label("s.fm", "--as", "ann")
    assert terminal.item == expected
    assert terminal.lines[0].endswith("ann · 0 labeled of 60 ")
    assert colour(terminal, PATCH) == pytest.approx(mean_of_file(expected), abs=5)
    assert len({class_colour(terminal, name) for name in KEYS} - {"default"}) == 3


def test_answers_are_saved_counted_and_charted(label):
    terminal = label()
    given = answer(terminal, 4)
    assert terrain_at(terminal, PATCH) == truth(terminal.item)
    assert labels() == given
    for name in KEYS:
        terminal.until(lambda: re.search(rf"{name} +{list(given.values()).count(name)}  ━+╸? +33%", terminal.text))
    assert re.search(rf"saved: {list(given.values())[-1]} +still changing [▁-█]{{4}} ", terminal.lines[-3])


def test_names_are_completed_whatever_their_case_and_an_exact_one_wins(label):
    fieldmark("classes", "s.fm", "add", "rockfall", "gravel")
    terminal = label()
    first = terminal.item
    terminal.press(ENTER + "gra" + ENTER, "several classes start so")
    terminal.press("V", "graV▏el")
    terminal.go(ENTER)
    second = terminal.item
    terminal.press("r" + TAB, "class> rock▏")
    terminal.go(ENTER)
    terminal.press("skx" + BACKSPACE * 5 + "s", "class> s▏ky")
    assert labels() == {first: "gravel", second: "rock"}


def test_a_new_class_needs_consent(label):
    terminal = label("bare.fm")
    item = terminal.item
    terminal.see("No classes yet")
    terminal.press("skye" + ENTER, "create the class 'skye'?")
    terminal.send(ESCAPE)
    terminal.lose("skye")
    terminal.press("sky" + ENTER, "create the class 'sky'?")
    terminal.go(ENTER)
    assert " 1  sky" in terminal.text
    assert labels("bare.fm") == {item: "sky"}


def test_a_digit_waits_where_a_name_starts_with_it(label):
    terminal = label()
    items = [terminal.item]
    terminal.press(" 311" + ENTER, "create the class '311'?")
    items.append(terminal.go(ENTER).item)
    terminal.press("3", "class> 3▏")
    items.append(terminal.go(ENTER).item)
    terminal.go("31" + ENTER)
    assert labels() == dict(zip(items, ["311", "sky", "311"]))


def test_a_class_named_by_a_digit_has_that_key(label):
    fieldmark("classes", "bare.fm", "add", "7", "0")
    terminal = label("bare.fm")
    item = terminal.item
    terminal.go("7")
    assert labels("bare.fm") == {item: "7"}


def test_skip_and_unusable_are_no_labels(label):
    terminal = label()
    skipped, unusable = terminal.item, terminal.go(RIGHT).item
    assert terminal.go("/").item not in (skipped, unusable)
    origins = {row["item"]: row["origin"] for row in table("export", "s.fm")}
    assert (origins[skipped], origins[unusable]) == ("none", "unusable")


def test_undo_goes_back_to_the_start_after_a_resume(label):
    terminal = label()
    given = answer(terminal, 2)
    waiting = terminal.item
    terminal.quit()
    terminal = label()
    assert terminal.item == waiting
    assert [terminal.go(LEFT).item, terminal.go("<").item] == list(given)[::-1]
    terminal.press(LEFT, "nothing of yours is left to undo")
    assert labels() == {}


def test_the_guess_and_similar_items_show_only_on_request(label):
    teach("s.fm", 2)
    terminal = label()
    assert "guess" not in terminal.text
    terminal.press("!", f"guess:  {truth(terminal.item)} ")
    terminal.press(".", "most similar labeled")
    assert terminal.text.count(f"╰ {truth(terminal.item)} ") == 3
    answer(terminal)
    assert "guess" not in terminal.text


def test_contrast_brightens_a_dark_patch(label):
    for path in Path("patches").glob("*/*"):
        Image.fromarray(np.asarray(Image.open(path)) // 8).save(path)
    fieldmark("new", "dark.fm", "patches")
    terminal = label("dark.fm")
    assert colour(terminal, PATCH).mean() < 30
    terminal.press("*", "contrast")
    terminal.until(lambda: colour(terminal, PATCH).mean() > 90)


def test_the_patch_is_marked_in_its_scene_which_zooms_and_swaps(label):
    terminal = label("scene.fm")
    column, row = terminal.find("┏")
    width = terminal.find("┓")[0] - column
    assert terminal.row(row)[column].fg == "ffe600"
    assert terrain_at(terminal, (column + 2, row + 1, column + 3, row + 2)) == truth(terminal.item)
    terminal.send("+")
    terminal.until(lambda: terminal.find("┓")[0] - terminal.find("┏")[0] > width)
    terminal.send(TAB)
    terminal.until(lambda: terminal.find("in its scene") < terminal.find("patch"))


def test_many_classes_are_narrowed_by_typing(label):
    fieldmark("classes", "s.fm", "add", *(f"{kind} {number}" for kind in ("crop", "marsh") for number in range(24)))
    terminal = label()
    item = terminal.item
    assert re.search(r"\+\d+ more", terminal.text) and "marsh 23" not in terminal.text
    terminal.press("marsh 2", "marsh 23")
    assert "crop" not in terminal.text
    terminal.go("3" + ENTER)
    assert labels() == {item: "marsh 23"}


@pytest.mark.parametrize("typed, name", [("숲", "숲속"), ("RÍ", "río"), ("лес", "Лес"), ("طر", "طريق")])
def test_names_in_any_script(label, typed, name):
    fieldmark("classes", "s.fm", "add", name)
    terminal = label()
    item = terminal.item
    row = terminal.row(terminal.find(f" 4  {name}")[1])
    assert "".join(cell.data for cell in row[77:]) == "0% "
    terminal.go(typed + ENTER)
    assert labels() == {item: name}


def test_escape_bytes_in_names_stay_text(label):
    Path("patches").rename("\033[41m")
    fieldmark("new", "odd.fm", "\033[41m", "--classes", "a\033]0;x\a")
    terminal = label("odd.fm", "--as", "\033[5mme")
    terminal.go("1")
    assert terminal.item.startswith(r"\x1b[41m/") and r"\x1b[5mme" in terminal.lines[0]
    assert r"saved: a\x1b]0;x" in terminal.text
    assert not re.search(rb"\033(\[41m|\]0|\[5m)|\a", terminal.output)


def test_a_label_that_cannot_be_saved_says_so_and_stays(label):
    terminal = label()
    item, limit = terminal.item, resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (0, limit[1]))
    terminal.press("1", "NOT SAVED")
    column, row = terminal.find("NOT SAVED")
    assert terminal.row(row)[column].bg == "af0000"
    assert terminal.item == item and "0 labeled" in terminal.lines[0] and labels() == {}
    resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, limit)
    terminal.go("2")
    assert labels() == {item: "rock"}


def test_a_picture_that_cannot_be_read_cannot_be_labeled(label):
    import_labels("s.fm", {0: "grass"}, "--as", "bob")
    terminal = label()
    Path("patches/grass/000.png").rename("elsewhere")
    terminal.press(REVIEW + ENTER, "close-up ─")
    terminal.until(lambda: any(cell.fg == "d75f5f" for cell in cells(terminal, PATCH)))
    terminal.press("2", "cannot be answered")
    assert status("s.fm")["classes"][0]["labeled"] == 1
    Path("elsewhere").rename("patches/grass/000.png")
    assert terrain_at(terminal.go(REDRAW), PATCH) == "grass"


def test_a_pool_can_be_labeled_to_its_end(label):
    rows = table("export", "s.fm")
    import_labels("s.fm", {row["id"]: truth(row["item"]) for row in rows[1:]})
    terminal = label()
    terminal.press("1", "Nothing is left to ask")
    terminal.send("2")
    terminal.quit()
    assert status("s.fm")["labeled"] == 60 and labels()[rows[0]["item"]] == "grass"


def test_label_refuses_a_pipe_and_an_unknown_mode():
    assert "needs a terminal" in refusal("label", "s.fm")
    assert "--graphics ascii is unknown" in refusal("label", "s.fm", "--graphics", "ascii", code=2)
