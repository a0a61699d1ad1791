"""The screen inside tmux and GNU screen."""

import os
import signal
import subprocess
import time

import pytest
from support.program import PROGRAM, table
from tui.screen_helpers import PATCH, colour, labels, mean_of_file, truth
from tui.terminal import ENTER, VIEWING_TIME, MUTE, SlowTerminal, Terminal, Tmux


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


TMUX = ["tmux", "-u", "-f", "/dev/null", "-S", "socket"]


def give(terminal, count):
    """Types a class until it is taken."""
    while f"{count} labeled" not in terminal.text:
        terminal.press("gr", "class> gr")
        terminal.look(0).send(ENTER)
        terminal.lose("class> gr")


@pytest.mark.parametrize("multiplexer", ["tmux", "screen"])
def test_a_key_waits_for_the_terminal_behind_a_multiplexer(closing, multiplexer, tmp_path):
    (tmp_path / "screenrc").write_text("autodetach off\n")
    command = {
        "tmux": [*TMUX, "new-session", PROGRAM, "label", "s.fm", ";", "set", "destroy-unattached", "on"],
        "screen": ["screen", "-U", "-c", "screenrc", PROGRAM, "label", "s.fm"],
    }[multiplexer]
    terminal = closing(SlowTerminal(command, size=(80, 25), SCREENDIR=str(tmp_path / "sockets")))
    terminal.see("0 labeled")
    give(terminal, 1)
    terminal.look(0).stall()
    terminal.send("\x0c")
    terminal.until(lambda: terminal.acks > terminal.answered)
    time.sleep(3 * VIEWING_TIME)
    terminal.press("2", "too soon")
    terminal.resume()
    give(terminal, 2)
    terminal.quit()
    assert list(labels().values()) == ["grass", "grass"]


def test_other_panes_get_no_reports_and_passthrough_ends_with_the_program(closing):
    def tmux(*arguments):
        return subprocess.run([*TMUX, *arguments], capture_output=True, text=True).stdout.strip()

    script = f"sh -c 'echo $$ >pid; exec {PROGRAM} label s.fm'; cat"
    terminal = closing(Terminal([*TMUX, "new-session", script, ";", "set", "destroy-unattached", "on"], size=(80, 50)))
    terminal.see("0 labeled")
    give(terminal, 1)
    asked = terminal.look(0).acks
    tmux("split-window", "cat")
    terminal.until(lambda: "class>" in "".join(terminal.lines[:25]))
    assert terminal.look(0).acks == asked
    assert tmux("show-options", "-pv", "-t", "%0", "allow-passthrough") == "on"
    with open("pid") as file:
        os.kill(int(file.read()), signal.SIGKILL)
    terminal.until(lambda: not tmux("show-options", "-pv", "-t", "%0", "allow-passthrough"))


def test_a_report_that_lost_its_start_is_no_label(label):
    terminal = label()
    terminal.press("0nr", "class> r▏")


def test_screen_at_the_near_end_of_ssh_gets_no_true_colour(label):
    terminal = label(TERM="screen.xterm-256color", SSH_CONNECTION="x")
    assert "dithered" in terminal.text and b"48;2;" not in terminal.output
