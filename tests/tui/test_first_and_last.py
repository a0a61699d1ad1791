"""The way in and out, and the list of classes."""

from support.program import fieldmark, table
from tui.screen_helpers import answer, class_colour
from tui.terminal import CLASSES, ENTER, ESCAPE


def test_the_first_screen_says_what_to_do_and_quitting_what_comes_next(label):
    assert "Type a name for it, and press Enter" in label("bare.fm").text
    terminal = label()
    assert "Press a class's digit" in terminal.text
    answer(terminal, 2)
    terminal.quit()
    assert b"2 labels saved" in terminal.output and b"fieldmark export s.fm -o labels.csv" in terminal.output


def test_digits_are_listed_in_their_order_and_once(label):
    fieldmark("classes", "bare.fm", "add", "7", "10", "2", "4")
    rows = [line[40:].split()[:-2] for line in label("bare.fm").lines if line.rstrip().endswith("%")]
    assert rows == [["2"], ["4"], ["7"], ["1", "10"]]


def test_a_colour_is_typed_in_the_classes_view_and_undone(label):
    terminal = label()
    before = class_colour(terminal, "grass")
    terminal.press(CLASSES + "#ff00ff" + ENTER, "saved: the colour")
    assert class_colour(terminal, "grass") == "ff00ff"
    assert table("classes", "s.fm", "colour")[0]["colour"] == "#ff00ff"
    terminal.press("<", "undone: a class's colour")
    assert class_colour(terminal.go(ESCAPE), "grass") == before
