"""The screen inside tmux."""

import os
import signal

import pytest
from support.program import PROGRAM, table
from tui.desk import PATCH, colour, labels, mean_of_file, truth
from tui.terminal import MUTE, Terminal, Tmux


def test_a_truthful_run_from_nothing_survives_kill_9(closing):
    given = {}
    for _ in range(2):
        waiting = table("next", "bare.fm")[0]["item"]
        tmux = closing(Tmux("bare.fm"))
        tmux.see(f"{len(given)} labeled")
        assert tmux.item == waiting
        for _ in range(5):
            given[tmux.item] = truth(tmux.item)
            tmux.answer(truth(tmux.item))
        os.kill(tmux.pid, signal.SIGKILL)

    assert len(given) == 10 and labels("bare.fm") == given
    rest = [row for row in table("export", "bare.fm") if row["origin"] != "human"]
    assert sum(row["class"] == truth(row["item"]) for row in rest) >= 0.92 * 50


@pytest.mark.parametrize("features", ["RGB", "256"])
def test_colours_reach_the_client_and_one_without_true_colour_is_told_the_cure(closing, features):
    tmux = ["tmux", "-u", "-f", "/dev/null", "-S", "socket"]
    options = ["-T", features, "new-session", PROGRAM, "label", "s.fm", ";", "set", "destroy-unattached", "on"]
    terminal = closing(Terminal(tmux + options, size=(80, 25), replies=MUTE))
    terminal.see("0 labeled")
    assert colour(terminal, PATCH) == pytest.approx(mean_of_file(terminal.item), abs=8)
    terminal.see("class>")
    assert ("tmux -T RGB" in terminal.text) == (features != "RGB")
    terminal.quit()
