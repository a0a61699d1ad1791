"""Undo of more than one answer, and redo."""

import pytest
from support.program import fieldmark, import_labels
from tui.screen_helpers import answer, labels, teach
from tui.terminal import CLASSES, DELETE, ENTER, ESCAPE, LEFT, MAP, PAGES, REVIEW

REDO = "\x19"


def test_an_import_is_undone_only_after_a_question_and_can_be_redone(label):
    terminal = label()
    given = answer(terminal)
    import_labels("s.fm", dict.fromkeys(range(40), "sky"))
    imported = labels()
    terminal.press(LEFT, "undo an import of ")
    terminal.send(ESCAPE)
    terminal.lose("undo an import")
    assert labels() == imported
    terminal.press("<", "undo an import of ")
    terminal.press(ENTER, "undone: an import of ")
    assert labels() == given
    terminal.press(REDO, "redone: an import of ")
    assert labels() == imported


def test_consent_is_for_the_step_that_was_named(label):
    teach("s.fm", 10)
    terminal = label()
    terminal.press(LEFT, "undo an import of 6 labels?")
    fieldmark("classes", "s.fm", "add", "snow")
    terminal.press(ENTER, "you have taken another step meanwhile")
    assert len(labels()) == 6


@pytest.mark.parametrize("keys, step", [(DELETE, "the removal of a class"), ("sky" + ENTER, "the merging of classes")])
def test_undo_counts_the_labels_that_change_with_a_class(label, keys, step):
    teach("s.fm", 10)
    before = labels()
    terminal = label()
    terminal.press(CLASSES + keys, "Enter yes")
    terminal.send(ENTER)
    terminal.lose("Enter yes")
    terminal.press("<", f"undo {step}, which changes 2 labels?")
    terminal.press(ENTER, "undone")
    assert labels() == before


def test_redo_restores_answers_in_order_until_a_new_one_is_given(label):
    terminal = label()
    given = answer(terminal, 2)
    terminal.go(LEFT).go("<").go(REDO)
    assert labels() == dict([next(iter(given.items()))])
    terminal.go("3").press(REDO, "nothing of yours is left to redo")


@pytest.mark.parametrize("view", ["", MAP, REVIEW, PAGES, "%"])
def test_the_help_fits_80x24(label, view):
    teach("scene.fm", 7)
    terminal = label("scene.fm")
    terminal.press(view + "?", "keys: ")
    assert all(line in terminal.text for line in ("redo", "audit: a blind sample", "quit; all is saved"))
