"""Several annotators, each on a screen, on one session."""

import re
from concurrent.futures import ThreadPoolExecutor

from support.program import import_labels, table
from tui.screen_helpers import answer, labels, teach
from tui.terminal import ENTER, LEFT, PAGES, PROGRESS, REVIEW


def test_four_at_full_speed_lose_nothing_and_never_share_an_item(label):
    terminals = [label("s.fm", "--as", name) for name in ("ann", "bob", "cy", "di")]
    with ThreadPoolExecutor(len(terminals)) as threads:
        given = list(threads.map(lambda terminal: answer(terminal, 5), terminals))
    everything = {item: name for answers in given for item, name in answers.items()}
    assert len(everything) == 20 and labels() == everything
    for terminal in terminals:
        terminal.see("20 labeled")
    assert len({terminal.item for terminal in terminals}) == 4


def test_two_pages_of_one_class_share_no_item(label):
    teach("s.fm", 10)
    ann, bob = label("s.fm", "--as", "ann").go(PAGES), label("s.fm", "--as", "bob").go(PAGES)
    sizes = []
    for terminal in ann, bob:
        terminal.press(ENTER, "as grass, with 0")
        sizes.append(int(re.search(r"accept (\d+)", terminal.text)[1]))
    for terminal, size in zip((ann, bob), sizes):
        terminal.look().press(ENTER, f"saved: {size} label")
    assert min(sizes) > 0 and list(labels().values()).count("grass") == 2 + sum(sizes)


def test_undo_takes_back_only_ones_own(label):
    ann, bob = label("s.fm", "--as", "ann"), label("s.fm", "--as", "bob")
    answer(ann)
    bobs = answer(bob)
    ann.go(LEFT).press("<", "nothing of yours is left to undo")
    assert labels() == bobs


def test_a_second_opinion_is_blind_and_a_conflict_is_settled_in_review(label):
    ann, bob = label("s.fm", "--as", "ann"), label("s.fm", "--as", "bob")
    item = ann.item
    ann.go("1").press("@", "the next other annotator is asked")
    answer(bob)
    assert bob.item == item and "second opinion, blind" in bob.text and "ann" not in bob.text
    bob.press("!", "this answer is blind")
    bob.go("2").press(PROGRESS, "agreed with others on 0 of 1")
    assert labels()[item] == "grass"

    ann.go(REVIEW).go("\033[Z")
    assert ann.item == item
    ann.see("grass  by ann · bob says rock")
    ann.press("2", "saved: rock")
    assert labels()[item] == "rock"


def test_an_item_that_is_labeled_elsewhere_is_replaced(label):
    terminal = label()
    item = terminal.item
    import_labels("s.fm", {table("next", "s.fm")[0]["id"]: "moss"})
    terminal.see(" 4  moss")
    assert terminal.item != item
