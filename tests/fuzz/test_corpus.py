"""Gives each fuzz target its seeds, and every input that once made it fail."""

import subprocess
from pathlib import Path

import pytest
from support.networks import MODULE
from support.program import BUILD


@pytest.mark.parametrize("corpus", sorted(Path(__file__).parent.glob("corpus/*")), ids=lambda path: path.name)
def test_the_corpus_is_survived(corpus):
    if corpus.name == "network" and not MODULE.exists():
        pytest.skip("needs ONNX Runtime, which tests/run gets")
    inputs = sorted(map(str, corpus.iterdir()))
    program = BUILD / "tests" / "fuzz" / f"fuzz_{corpus.name}"
    done = subprocess.run([program, *inputs], capture_output=True, text=True, errors="replace", timeout=300)
    assert (done.returncode, done.stdout.splitlines()) == (0, inputs), done.stderr
