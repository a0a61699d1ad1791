"""Files that are damaged, foreign, newer, read-only or interrupted."""

import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from support.exports import human_labels
from support.pools import write_patches
from support.program import PROGRAM, fieldmark, import_labels, refusal, status, table


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def refused_unaltered(path, *arguments):
    before = Path(path).read_bytes()
    done = fieldmark(*arguments, code=1)
    assert Path(path).read_bytes() == before
    (line,) = done.stderr.splitlines()
    assert path in line and not done.stdout
    return line


@pytest.mark.parametrize("content", [b"", b"id,class\n0,sky\n" * 100, None])
def test_a_foreign_file(content):
    if content is None:
        run_sql("x.fm", "CREATE TABLE events (id)")
    else:
        Path("x.fm").write_bytes(content)
    for command in (["status"], ["next"], ["export"], ["classes", "add", "a"], ["relink", "."]):
        assert "not a fieldmark session" in refused_unaltered("x.fm", command[0], "x.fm", *command[1:])


def test_a_missing_file_is_not_created():
    assert "no such session" in refusal("classes", "x.fm", "add", "a")
    assert os.listdir() == []


def test_a_newer_format(session):
    run_sql(session, "PRAGMA user_version = 3")
    assert "upgrade" in refused_unaltered(session, "classes", session, "add", "a")


def test_unknown_features(session):
    run_sql(session, "UPDATE settings SET value = 'other' WHERE key = 'features'")
    assert "'other'" in refused_unaltered(session, "next", session)


def test_a_truncated_file(session):
    os.truncate(session, os.path.getsize(session) // 2)
    assert "damaged" in refused_unaltered(session, "status", session)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE arrays SET data = zeroblob(length(data)) WHERE name = 'vectors'",
        "DELETE FROM arrays WHERE name GLOB 'graph.*'",
        "DELETE FROM items WHERE id = 59",
        "UPDATE items SET source = 1000 WHERE id = 3",
        "UPDATE sources SET width = -1",
        "DELETE FROM files WHERE id = 2",
        "UPDATE events SET kind = 'other' WHERE kind = 'label'",
        "UPDATE events SET id = 1 << 40 WHERE kind = 'label'",
        "UPDATE settings SET value = 'other' WHERE key = 'learner'",
        "DROP TABLE items; CREATE VIEW items AS WITH RECURSIVE n(id) AS (SELECT 0 UNION SELECT id + 1 FROM n)"
        " SELECT id, 0 source, 0 image, 0 x, 0 y, 0 hash FROM n",
    ],
)
def test_damage_is_named(session, damage):
    import_labels(session, {0: "grass"})
    run_sql(session, damage)
    assert "damaged" in refused_unaltered(session, "next", session)


@pytest.mark.parametrize(
    "damage, lost, kept",
    [
        ("DELETE FROM events WHERE item = 20", 1, {0: "grass", 40: "sky"}),
        ("DELETE FROM events WHERE item = 20 OR name = 'rock'", 2, {0: "grass", 40: "sky"}),
        ("DELETE FROM events WHERE name = 'sky'", 1, {0: "grass", 20: "rock", 40: "lost class 2"}),
        ("UPDATE events SET item = 60 WHERE item = 40", 1, {0: "grass", 20: "rock"}),
        ("UPDATE events SET class = 7 WHERE item = 0", 1, {20: "rock", 40: "sky"}),
    ],
)
def test_a_log_that_lost_events_opens_with_the_rest(session, damage, lost, kept):
    for item, name in {0: "grass", 20: "rock", 40: "sky"}.items():
        fieldmark("classes", session, "add", name)
        import_labels(session, {item: name})
    run_sql(session, damage)
    for command in ("status", "next", "export"):
        assert f"{lost} event{' was' if lost == 1 else 's were'} lost" in fieldmark(command, session).stderr
    assert human_labels(session) == kept
    import_labels(session, {1: "new"})
    assert human_labels(session) == kept | {1: "new"}
    fieldmark("new", "other.fm", "patches")
    fieldmark("import", "other.fm", session)
    assert human_labels("other.fm") == kept | {1: "new"}


@pytest.mark.parametrize("item", [0, 1])
def test_the_rest_of_a_step_outlives_a_gap_in_it(session, item):
    fieldmark("classes", session, "add", "a")
    import_labels(session, dict.fromkeys(range(3), "a"))
    run_sql(session, f"DELETE FROM events WHERE item = {item}")
    assert set(human_labels(session)) == {0, 1, 2} - {item}


def test_a_files_own_triggers_do_not_run(session):
    run_sql(session, "CREATE TRIGGER t AFTER INSERT ON events BEGIN DELETE FROM events; END")
    import_labels(session, {0: "grass"})
    assert status(session)["labeled"] == 1


def test_flipped_bytes_never_crash(session):
    import_labels(session, {0: "grass", 20: "rock"})
    clean = Path(session).read_bytes()
    used = [place for place, byte in enumerate(clean) if byte]
    rng = random.Random(0)
    for _ in range(30):
        damaged = bytearray(clean)
        damaged[rng.choice(used[:12000])] ^= 1 << rng.randrange(8)
        Path("x.fm").write_bytes(damaged)
        assert subprocess.run([PROGRAM, "export", "x.fm"], capture_output=True).returncode in (0, 1)


def without_override():
    """Root may write anywhere, unless it gives that up."""
    return ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []


@pytest.mark.parametrize("locked, cause", [(".", "its folder is read-only"), ("s.fm", "the file is read-only")])
def test_read_only(session, locked, cause):
    os.chmod(locked, 0o555)
    change, read = (
        subprocess.run([*without_override(), PROGRAM, *words], capture_output=True, text=True)
        for words in (["classes", session, "add", "a"], ["export", session])
    )
    os.chmod(locked, 0o755)
    assert change.returncode == 1 and cause in change.stderr
    assert read.returncode == 0 and len(read.stdout.splitlines()) == 61


def test_no_room(session):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    assert "s.fm" in refusal("import", session, "-", input="id,class\n0,grass\n", preexec_fn=limit)
    assert "t.fm" in refusal("new", "t.fm", "patches", preexec_fn=limit)
    assert status(session)["labeled"] == 0
    assert sorted(os.listdir()) == ["patches", "s.fm"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_new(number):
    write_patches("patches", each=4)
    Path("patches/broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")

    # Its note on the broken file goes to a full pipe, which holds it in the middle of its work.
    out, into = os.pipe()
    os.set_blocking(into, False)
    with pytest.raises(BlockingIOError):
        while True:
            os.write(into, b" " * 4096)
    os.set_blocking(into, True)
    process = subprocess.Popen([PROGRAM, "new", "s.fm", "patches"], stderr=into)
    while len(os.listdir()) == 1:
        time.sleep(0.01)
    process.send_signal(number)
    assert process.wait(60) == -number
    os.close(out), os.close(into)

    assert not Path("s.fm").exists()
    assert len(os.listdir()) == 1 or number == signal.SIGKILL
    fieldmark("new", "s.fm", "patches")
    assert sorted(os.listdir()) == ["patches", "s.fm"]


def test_a_stalled_export_blocks_nobody():
    write_patches("p" * 200 + "/" + "q" * 200, each=80, side=8)
    fieldmark("new", "s.fm", "p" * 200)
    with subprocess.Popen([PROGRAM, "export", "s.fm"], stdout=subprocess.PIPE, bufsize=0) as reader:
        reader.stdout.read(1)
        import_labels("s.fm", {0: "grass"})
        assert reader.poll() is None
        reader.stdout.read()
    assert table("export", "s.fm")[0]["origin"] == "human"
