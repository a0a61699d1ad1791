"""The check that the build runs on every #include."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).parents[2] / "src" / "check_layers.py"


def check(top, source, header):
    """Runs the check on a tree in which `source` includes `header`."""
    for name, text in [(header, ""), (source, f'\n#include "{header.partition("/")[2]}"\n')]:
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)
    return subprocess.run([sys.executable, CHECK, top], capture_output=True, text=True)


@pytest.mark.parametrize("source, header", [
    ("src/pool/a.c", "src/base/b.h"),
    ("src/pool/scan/a.c", "src/pool/pool_private.h"),
    ("ui/tui/a.c", "ui/tui/views/b.h"),
    ("ui/cli/a.c", "src/export/b.h"),
])
def test_an_include_of_a_lower_layer_passes(tmp_path, source, header):
    done = check(tmp_path, source, header)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("source, header, cause", [
    ("src/base/a.h", "src/pool/b.h", "src/base may not use src/pool"),
    ("src/store/a.c", "src/learn/b.h", "src/store may not use src/learn"),
    ("src/export/a.c", "ui/cli/b.h", "src/export may not use ui/cli"),
    ("ui/tui/widgets/a.c", "ui/tui/app.h", "ui/tui/widgets may not use ui/tui"),
    ("src/learn/a.c", "src/graph/graph_private.h", "private to src/graph"),
    ("src/new/a.c", "src/base/b.h", "add its folder to LAYERS"),
])
def test_any_other_include_fails_with_its_line(tmp_path, source, header, cause):
    done = check(tmp_path, source, header)
    assert done.returncode == 1
    assert done.stderr.startswith(f"{source}:2: error") and cause in done.stderr
