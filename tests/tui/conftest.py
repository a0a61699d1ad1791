import shutil
from contextlib import ExitStack

import pytest
from support.pools import write_patches, write_scene
from support.program import PROGRAM, fieldmark
from tui.terminal import Terminal


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    write_patches(folder / "patches")
    write_scene(folder / "scene.png", width=384, band=96)
    fieldmark("new", "bare.fm", "patches", cwd=folder)
    fieldmark("new", "s.fm", "patches", "--classes", "grass,rock,sky", cwd=folder)
    fieldmark("new", "scene.fm", "scene.png", "--patch", 32, "--classes", "grass,rock,sky", cwd=folder)
    return folder


@pytest.fixture(autouse=True)
def sessions(originals, tmp_path):
    """Three sessions without labels. s.fm has patches/CLASS/NNN.png, twenty each of the classes
    1 grass, 2 rock and 3 sky; bare.fm has no classes; scene.fm has 12 by 9 patches of scene.png."""
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def closing():
    """Returns its argument, which is closed after the test."""
    with ExitStack() as stack:

        def remember(terminal):
            stack.callback(terminal.close)
            return terminal

        yield remember


@pytest.fixture
def start(closing):
    """Starts `fieldmark label` on a terminal."""
    return lambda *arguments, **options: closing(Terminal([PROGRAM, "label", *(arguments or ["s.fm"])], **options))


@pytest.fixture
def label(start):
    """The same, and looks at the first picture."""
    return lambda *arguments, **options: start(*arguments, **options).look()
