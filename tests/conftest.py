import os

import pytest

pytest.register_assert_rewrite("support")

from support.pools import write_patches
from support.program import new_session

# No test may find the model that its user has installed.
os.environ["XDG_DATA_HOME"] = "/nonexistent"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def session():
    """s.fm, made from patches/CLASS/NNN.png: three classes of twenty, and no labels."""
    write_patches("patches")
    new_session("s.fm", "patches")
    return "s.fm"


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors, skipped = (
            len(reporter.stats.get(outcome, [])) for outcome in ("passed", "failed", "error", "skipped")
        )
        print(f"{passed} passed, {failed + errors} failed" + (f", {skipped} skipped" if skipped else ""))
