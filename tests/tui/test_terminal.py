"""Taking the terminal, keeping it right, and giving it back."""

import signal

import pytest
from support.program import PROGRAM
from tui.screen_helpers import PATCH, SCENE, answer, cells, is_painted, labels, picture, teach, terrain_at, truth
from tui.terminal import (
    ACK_REQUEST, CLASSES, ENTER, ESCAPE, FRAME_ENDS, KITTY, MAP, PAGES, PATIENCE, PROGRESS, QUIT, ACK, REVIEW,
    SUSPEND, Terminal,
)


def test_overlays_and_other_views_leave_nothing_stale(label):
    teach("scene.fm", 7)
    terminal = label("scene.fm")
    patch, scene = picture(terminal, PATCH), picture(terminal, SCENE)
    terminal.see("33%")
    body = cells(terminal, (0, 0, 80, 21))
    terminal.press(".", "most similar")  # lines of text move, and the patch beside them must not
    assert cells(terminal, PATCH) == patch and cells(terminal, SCENE) != scene
    terminal.press(".", "in its scene")
    for key, text in ("?", "keys:"), (REVIEW, "by class"), (CLASSES, "1 of 3"), (PROGRESS, "annotators"):
        terminal.press(key, text)
        if key in ("?", PROGRESS):
            assert not any(cell.bg != "default" for cell in cells(terminal, PATCH))
        terminal.send(ESCAPE)
        terminal.until(lambda: cells(terminal, (0, 0, 80, 21)) == body)


def test_a_resize_draws_what_a_start_at_that_size_would(label):
    def contents(terminal):
        return cells(terminal, (0, 0, 100, 30))

    fresh = label(size=(100, 30))
    expected = contents(fresh)
    fresh.quit()
    terminal = label()
    terminal.resize(100, 30)
    terminal.until(lambda: contents(terminal) == expected)
    assert is_painted(terminal, (1, 2, 49, 26))


def test_every_view_bears_any_size(label):
    teach("scene.fm", 7)
    terminal = label("scene.fm")
    for size in (40, 12), (41, 40), (150, 12), (1, 1):
        terminal.resize(*size)
        for key in MAP, REVIEW, PAGES, CLASSES, "%", PROGRESS, "?", PROGRESS:
            frames = terminal.output.count(FRAME_ENDS)
            terminal.send(key)
            terminal.until(lambda: terminal.output.count(FRAME_ENDS) > frames)
    terminal.quit()


def test_an_idle_screen_draws_nothing(label):
    terminal = label()
    answer(terminal)
    terminal.see("still changing")
    terminal.until(lambda: not terminal.pump(1.2))  # longer than two looks at the session file


@pytest.mark.parametrize("variables", [{"TERM": "no-such"}, {"TERM": "dumb"}, {"TERM": "vt100"}, {"LC_ALL": "C"}])
def test_an_unknown_terminal_or_locale_still_works(label, variables):
    terminal = label(**variables)
    item = terminal.item
    assert "╭─ item ─" in terminal.text and terrain_at(terminal, PATCH) == truth(item)
    terminal.press("ñ" + ENTER, "create the class 'ñ'?")
    terminal.go(ENTER).quit()
    assert labels() == {item: "ñ"} and terminal.is_restored()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGABRT"])
def test_a_signal_restores_the_terminal(label, name):
    terminal = label("scene.fm")
    given = answer(terminal)
    terminal.go(MAP)
    assert not terminal.is_restored() and 1000 in terminal.modes
    terminal.process.send_signal(signal.Signals[name])
    assert terminal.wait() == (0 if name == "SIGINT" else -signal.Signals[name])
    assert terminal.is_restored() and labels("scene.fm") == given


def test_quitting_leaves_the_shell_no_reply(label):
    terminal = label()
    del terminal.replies[ACK_REQUEST]
    terminal.go("1").send(QUIT)
    terminal.look().send(ACK)
    assert terminal.wait() == 0 and terminal.is_restored()
    assert b"[0n" not in terminal.output  # as an echo


def test_a_hang_up_ends_the_program_and_loses_nothing(label):
    terminal = label()
    given = answer(terminal, 2)
    terminal.hang_up()
    assert terminal.process.wait(PATIENCE) in (0, -signal.SIGHUP)
    assert labels() == given


def test_a_failure_to_start_leaves_the_terminal_alone(start):
    terminal = start("missing.fm")
    assert terminal.wait() == 1 and terminal.is_restored()
    assert terminal.output.startswith(b"fieldmark: missing.fm") and b"\033" not in terminal.output


def test_ctrl_z_gives_the_terminal_back_and_takes_it_again(closing):
    script = '"$0" label s.fm; echo in the shell; read; fg'
    terminal = closing(Terminal(["bash", "-m", "-c", script, PROGRAM], replies=KITTY)).look()
    item = terminal.item
    terminal.press(SUSPEND, "in the shell")
    assert terminal.is_restored() and "labeled" not in terminal.text
    assert terminal.strings[-1][2] == b"\033_Ga=d,d=A\033\\"
    terminal.go("\n")
    assert terminal.item == item and "shell" not in terminal.text and terminal.strings[-1][:2] == PATCH[:2]
    given = answer(terminal)
    terminal.quit()
    assert labels() == given
