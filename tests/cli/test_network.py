"""--model, with tiny networks that the tests make."""

import hashlib
import os
import pty
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.networks import MODULE, convolutional, needs_runtime, one_step, transformer
from support.pools import folder_class, write_patches, write_scene
from support.program import PROGRAM, fieldmark, import_labels, refusal, status, table
from support.sources import noise, write_raster

pytestmark = needs_runtime
QUICK = ("--features", "color-lbp")


def array(name, session="s.fm"):
    with closing(sqlite3.connect(session)) as db:
        data, shape = (
            b"".join(part for part, in db.execute("SELECT data FROM arrays WHERE name = ? ORDER BY id", [key]))
            for key in (name, name + ".shape")
        )
    return np.frombuffer(data, "<f4").reshape(np.frombuffer(shape, "<u8"))


def agreement(classes, session="s.fm"):
    """The share of items whose nearest neighbour is of their class."""
    vectors, classes = array("vectors", session), np.array(classes)
    return (classes[(vectors @ vectors.T - 3 * np.eye(len(vectors))).argmax(1)] == classes).mean()


def save(model, path="m.onnx"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(model)
    return path


def flatten(graph, x):
    return graph.node("Flatten", x)


@pytest.fixture
def installed(monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(Path("home").resolve()))
    return Path(save(transformer(), "home/fieldmark/model.onnx"))


def test_a_network_sees_what_the_built_in_features_cannot():
    """The classes differ in where a faint square ring lies, which histograms hardly show."""
    classes, rings = np.arange(300) % 3, np.maximum(*abs(np.mgrid[-3.5:4, -3.5:4])).astype(int)
    marks = np.array([(rings == 1) * 50, (rings == 2) * 30, (rings == 3) * 21])
    np.save("images.npy", (marks[classes, :, :, None] + noise(300, 8, 8, 3) / 2).astype(np.uint8))
    fieldmark("new", "plain.fm", "images.npy", *QUICK)
    fieldmark("new", "s.fm", "images.npy", *QUICK, "--model", save(one_step(flatten)))
    assert status("s.fm")["features"] == "color-lbp+network" and array("vectors").shape == (300, 64)
    assert agreement(classes, "plain.fm") < 0.8 and agreement(classes) > 0.95


@pytest.mark.parametrize("blind", ["constant", "chaotic"])
def test_a_useless_network_costs_nothing(blind):
    def step(graph, x):
        return graph.node("Sin", graph.node("Mul", flatten(graph, x), graph.floats([], [1e4 * (blind == "chaotic")])))

    write_patches("patches", ("grass", "rock", "sky", "sand", "water"), each=40)
    fieldmark("new", "s.fm", "patches", "--model", save(one_step(step)))
    assert agreement([folder_class(row["item"]) for row in table("export", "s.fm")]) == 1


@pytest.mark.parametrize("size", [(20, 12), (5, 7)])
def test_the_model_gets_what_pillow_would_give_it(size):
    """The network is the identity, so the projection's offset shows the mean picture that it got."""
    images = noise(12, size[1], size[0], 3)
    np.save("images.npy", images)
    fieldmark("new", "s.fm", "images.npy", *QUICK, "--model", save(one_step(flatten)))
    planes = images.mean(0, dtype="f4").transpose(2, 0, 1) / 255
    resized = np.array([np.array(Image.fromarray(plane).resize((8, 8), Image.BICUBIC)) for plane in planes])
    mean = ((resized.reshape(3, -1).T - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).T.ravel()
    projection = array("features.network.projection")[:, :-1]
    np.testing.assert_allclose(mean @ projection[:-1], -projection[-1], atol=1e-3 * abs(projection[-1]).max())


def test_the_number_of_cores_changes_no_bit():
    write_patches("patches")
    arguments = ("patches", *QUICK, "--model", save(convolutional()))
    fieldmark("new", "s.fm", *arguments)
    one = {min(os.sched_getaffinity(0))}
    fieldmark("new", "one.fm", *arguments, preexec_fn=lambda: os.sched_setaffinity(0, one))
    assert np.array_equal(array("vectors"), array("vectors", "one.fm"))


@pytest.mark.parametrize("bands, taken", [(1, 3), (3, 1), (2, 3), (6, 3), (6, 6)])
def test_a_model_takes_all_bands_or_those_shown(bands, taken):
    np.save("images.npy", noise(20, 16, 16, bands))
    fieldmark("new", "s.fm", "images.npy", *QUICK, "--model", save(convolutional(taken)))
    assert len(np.unique(array("vectors"), axis=0)) == 20
    assert f"takes 7 bands and the imagery has {bands}" in refusal(
        "new", "t.fm", "images.npy", "--model", save(convolutional(7))
    )


def test_all_bands_come_in_the_order_of_the_file():
    write_raster("scene.tif", noise(48, 48, 5))
    model = save(one_step(flatten, (1, 5, 4, 4)))
    for session, shown in (("s.fm", "1,2,3"), ("t.fm", "5,1,3")):
        fieldmark("new", session, "scene.tif", "--patch", 4, "--bands", shown, *QUICK, "--model", model)
    assert np.array_equal(array("features.network.projection"), array("features.network.projection", "t.fm"))


def test_pictures_of_any_shape_and_very_few_of_them():
    Path("pictures").mkdir()
    Image.fromarray(noise(9, 9, 3)).save("pictures/first.png")
    for number, shape in enumerate([(2, 400), (300, 200), (3, 3), (40, 90)]):
        Image.fromarray(noise(*shape, 3)).save(f"pictures/{number}.png")
        Path("s.fm").unlink(missing_ok=True)
        fieldmark("new", "s.fm", "pictures", "--regions", "none", *QUICK, "--model", save(transformer()))
        np.testing.assert_allclose(np.linalg.norm(array("vectors"), axis=1), np.ones(number + 2), atol=1e-5)


@pytest.mark.parametrize("model", [transformer(), convolutional(size=(64, 96))], ids=["open", "fixed"])
def test_regions_sample_the_maps_where_they_lie(model):
    classes = ("sky", "rock", "grass")
    write_scene("scene.png", classes, width=300)
    fieldmark("new", "s.fm", "scene.png", "--regions", 12, "--model", save(model))
    truth = [classes[int(row["item"].rsplit(",")[-1]) // 64] for row in table("export", "s.fm")]
    assert status("s.fm")["features"] == "region+network" and agreement(truth) > 0.97
    import_labels("s.fm", dict(list(enumerate(truth))[::10]))
    applied = table("apply", "s.fm", "scene.png")
    assert np.mean([row["class"] == name for row, name in zip(applied, truth, strict=True)]) > 0.95
    assert "feature maps" in refusal("new", "t.fm", "scene.png", "--regions", 12, "--model", save(one_step(flatten)))


def test_the_installed_model_is_the_default_for_pictures(installed):
    write_patches("patches", each=4)
    assert f"using the model {installed.resolve()}" in fieldmark("new", "s.fm", "patches").stderr
    assert status("s.fm")["features"] == "terrain+network"
    assert str(installed).encode() not in Path("s.fm").read_bytes()
    said = fieldmark("simulate", "patches", "--methods", "default,color-lbp,paper", "--at", 5).stderr
    assert [line for line in said.splitlines() if line.endswith(" features")] == [
        "default: terrain+network features",
        "color-lbp: color-lbp features",
        "paper: color-lbp features",
    ]


def test_the_installed_model_is_left_out(installed):
    def features(*arguments):
        Path("s.fm").unlink(missing_ok=True)
        said = fieldmark("new", "s.fm", *arguments).stderr
        assert "network" not in status("s.fm")["features"]
        return said

    np.save("images.npy", noise(12, 8, 8, 3))
    np.save("bands.npy", noise(12, 8, 8, 6))
    np.save("x.npy", noise(12, 5))
    for arguments in (["--model", "none"], QUICK, ["--preset", "paper"], ["--embeddings", "x.npy"]):
        assert "model" not in features("images.npy", *arguments)
    assert "model" not in features("bands.npy")
    installed.write_bytes(b"damaged")
    assert "not an ONNX model" in features("images.npy")


def test_a_pool_that_would_take_long_goes_without(installed):
    np.save("images.npy", noise(42000, 2, 2, 3))
    with subprocess.Popen([PROGRAM, "new", "s.fm", "images.npy"], stderr=subprocess.PIPE, text=True) as process:
        said = next(line for line in process.stderr if "model" in line)
        process.kill()
    assert "more than a few minutes" in said and f"--model {installed.resolve()}" in said


def test_add_and_apply_need_the_same_model_and_nothing_else_needs_one():
    write_patches("work/patches")
    write_patches("work/more", each=3, seed=1)
    model = convolutional()
    fieldmark("new", "work/s.fm", "work/patches", *QUICK, "--model", save(model, "work/m.onnx"))
    os.rename("work", "moved")
    import_labels("moved/s.fm", {0: "grass", 20: "rock", 40: "sky"})
    applied = table("apply", "moved/s.fm", "moved/more")
    assert [row["class"] for row in applied] == [folder_class(row["item"]) for row in applied] != []

    os.rename("moved/m.onnx", "elsewhere.onnx")
    assert len(table("export", "moved/s.fm")) == 60 and fieldmark("next", "moved/s.fm").stdout
    other = save(convolutional(seed=1))
    for command in ("add", "apply"):
        assert hashlib.sha256(model).hexdigest() in refusal(command, "moved/s.fm", "moved/more")
        assert "another model" in refusal(command, "moved/s.fm", "moved/more", "--model", other)
    assert table("apply", "moved/s.fm", "moved/more", "--model", "elsewhere.onnx") == applied
    fieldmark("add", "moved/s.fm", "moved/more", "--model", "elsewhere.onnx")
    fieldmark("new", "fresh.fm", "moved/patches", *QUICK, "--model", "elsewhere.onnx")
    fieldmark("add", "fresh.fm", "moved/more")
    assert np.array_equal(array("vectors", "moved/s.fm"), array("vectors", "fresh.fm"))


def test_add_runs_the_model_on_all_again_only_after_a_quarter_more():
    images = noise(600, 8, 8, 3)
    np.save("first.npy", images)
    np.save("few.npy", np.concatenate([images[:1], noise(99, 8, 8, 3, seed=1)]))
    np.save("more.npy", noise(50, 8, 8, 3, seed=2))
    fieldmark("new", "s.fm", "first.npy", *QUICK, "--model", save(one_step(flatten)))
    before = array("vectors")
    fieldmark("add", "s.fm", "few.npy")
    assert np.array_equal(array("vectors")[:601], before[[*range(600), 0]])
    fieldmark("add", "s.fm", "more.npy")
    assert not np.array_equal(array("vectors")[:600], before)


def test_what_cannot_work_is_refused_and_leaves_nothing(session):
    def huge(graph, x):
        return graph.node("Mul", flatten(graph, x), graph.floats([], [1e30]))

    np.save("x.npy", noise(60, 5))
    assert "leave out --model" in refusal("add", session, "patches", "--model", "m.onnx", code=2)
    fieldmark("add", session, "patches", "--model", "none")
    assert "one of them" in refusal("new", "t.fm", "patches", "--model=m.onnx", "--embeddings=x.npy", code=2)
    assert "m.onnx: " in refusal("new", "t.fm", "patches", "--model", "m.onnx")
    for step, words in ((huge, "numbers over"), (lambda graph, x: graph.node("Sqrt", x), "not finite")):
        assert words in refusal("new", "t.fm", "patches", *QUICK, "--model", save(one_step(step)))
    assert sorted(os.listdir()) == ["m.onnx", "patches", "s.fm", "x.npy"]


def test_a_program_without_the_module_finds_the_one_that_data_model_built(installed):
    np.save("images.npy", noise(12, 8, 8, 3))
    Path("a/b/bin").mkdir(parents=True)
    command = [shutil.copy(PROGRAM, "a/b/bin"), "new", "s.fm", "images.npy", "--model", installed]
    assert "data/model runtime" in subprocess.run(command, capture_output=True, text=True).stderr
    shutil.copy(MODULE, installed.parent)
    subprocess.run(command, check=True)


def test_a_long_run_shows_the_time_left_and_can_be_interrupted():
    def slow(graph, x):
        x = graph.node("Tile", x, graph.integers(1, 1, 64, 64))
        for _ in range(40):
            x = graph.node("Sin", x)
        return graph.node("GlobalAveragePool", x)

    np.save("images.npy", noise(2000, 4, 4, 3))
    screen, terminal = pty.openpty()
    two = set(sorted(os.sched_getaffinity(0))[:2])
    command = [PROGRAM, "new", "s.fm", "images.npy", *QUICK, "--model", save(one_step(slow))]
    with subprocess.Popen(command, stderr=terminal, preexec_fn=lambda: os.sched_setaffinity(0, two)) as process:
        os.close(terminal)
        shown = b""
        while not any(b"running the model" in bar and b" left" in bar for bar in shown.split(b"\r")):
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
    os.close(screen)
    assert process.returncode == -signal.SIGINT and sorted(os.listdir()) == ["images.npy", "m.onnx"]
