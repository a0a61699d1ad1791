"""What the screen did, against commands that come later."""

from support.exports import human_labels
from support.pools import write_patches
from support.program import fieldmark, status
from tui.screen_helpers import answer, teach
from tui.terminal import LEFT, PROGRESS


def test_an_old_export_brings_back_no_undone_label(label):
    terminal = label("s.fm")
    answer(terminal, 2)
    fieldmark("export", "s.fm", "--only", "human", "-o", "old.csv")
    terminal.go(LEFT)
    assert "1 outdated row" in fieldmark("import", "s.fm", "old.csv").stderr
    assert len(human_labels("s.fm")) == 1


def test_added_imagery_ends_an_audit_everywhere(label):
    teach("s.fm", 2)
    terminal = label("s.fm")
    terminal.go("%")
    answer(terminal, 3)
    assert status("s.fm")["audit"]["answered"] == 3

    write_patches("more", each=2, seed=1)
    fieldmark("add", "s.fm", "more")
    assert status("s.fm")["audit"] is None and "accuracy: unknown" in fieldmark("status", "s.fm").stdout
    label("s.fm").press(PROGRESS, "Some of the pool is new to the audit")
