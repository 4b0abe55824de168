"""A real process is killed, interrupted or starved of disk, and the database is then checked."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import pytest
from samples import DEMO

import corpusdb
from corpusdb.engine.interrupts import interruptible

# Runs the command line, and sends itself a signal just before the nth statement that matches.
STOPPED = """
import os, re, sys
from corpusdb.cli.main import main
from corpusdb.engine.sharing import SharedFile
from corpusdb.engine.store import Store

number, pattern, count = int(sys.argv[1]), sys.argv[2], int(sys.argv[3])
del sys.argv[1:4]

def stopping(method):
    def stop(self, *given):
        global count
        count -= bool(re.search(pattern, f"{method.__name__} {given[:1]}"))
        if count == 0:
            count = -1
            os.kill(os.getpid(), number)
        return method(self, *given)
    return stop

Store.rows, Store.insert_records = stopping(Store.rows), stopping(Store.insert_records)
SharedFile._close = stopping(SharedFile._close)
main()
"""
COPIES = 80


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A database with rules, a file of more than one row group, and a release."""
    folder = tmp_path_factory.mktemp("data")
    text = b"".join(path.read_bytes() for path in sorted(DEMO.glob("*.conllu")))
    copies = (text.replace(b"sent_id = ", b"sent_id = %d" % n) for n in range(COPIES))
    (folder / "big.conllu").write_bytes(b"".join(copies))
    for name in "ABCDE":
        shutil.copytree(DEMO, folder / "release" / f"SUD_French-{name}")
    with corpusdb.connect(folder / "before.duckdb") as db:
        db.load(DEMO, name="old")
        db.extract("subject-inversion")
    return folder


@pytest.fixture
def path(data, tmp_path):
    return shutil.copy(data / "before.duckdb", tmp_path / "test.duckdb")


def state(path):
    """Every table's size and content, and every view, as a plain client sees them."""
    with duckdb.connect(path, read_only=True) as plain:
        listed = plain.execute("SELECT table_name, table_type FROM information_schema.tables")
        query = 'SELECT count(*), sum(hash(t)) FROM "{}" AS t'
        return {
            name: kind == "VIEW" or plain.execute(query.format(name)).fetchall()[0]
            for name, kind in listed.fetchall()
        }


def sizes(path):
    with corpusdb.connect(path) as db:
        stored = dict(db.store.rows("SELECT corpus, count(*) FROM tokens GROUP BY 1"))
        assert stored == dict(db.store.rows("SELECT corpus, words FROM corpora"))
        assert db.store.value("SELECT count(*) FROM nodes WHERE id > 0") == sum(stored.values())
        return stored


def stopped(path, number, statement, count, *arguments):
    command = [sys.executable, "-c", STOPPED, int(number), statement, count, "--db", path]
    done = subprocess.run(list(map(str, [*command, *arguments])), capture_output=True, text=True)
    assert done.returncode == (130 if number == signal.SIGINT else -number), done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("number", "statement", "count"),
    [
        (signal.SIGKILL, "DELETE FROM sentences", 1),
        (signal.SIGKILL, "INSERT INTO nodes", 2),
        (signal.SIGKILL, "INSERT INTO inventory", 1),
        (signal.SIGINT, "INSERT INTO nodes", 2),
    ],
)
def test_a_stopped_replacement_changes_nothing(data, path, number, statement, count):
    before = state(path)
    replacing = ["--name", "old", "--replace", "--drop-results"]
    stopped(path, number, statement, count, "load", data / "big.conllu", *replacing)
    assert state(path) == before


def test_a_load_killed_after_its_commit_is_whole(data, path):
    stopped(path, signal.SIGKILL, "_close", 1, "load", data / "big.conllu")
    assert (found := sizes(path))["big"] == COPIES * found["old"]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_release_keeps_the_treebanks_it_finished(data, tmp_path, run, number):
    path = tmp_path / "test.duckdb"
    stopped(path, number, "Lists the metadata", 5, "load", data / "release")
    assert sorted(sizes(path)) == [f"SUD_French-{name}" for name in "ABCD"]
    assert run("load", data / "release").stderr.count("loaded already") == 4
    assert len(set(sizes(path).values())) == 1


@pytest.mark.parametrize(
    ("number", "statement"),
    [
        (signal.SIGKILL, "DELETE FROM rules"),
        (signal.SIGKILL, "rule_matches.*incoming"),
        (signal.SIGKILL, "CREATE OR REPLACE VIEW"),
        (signal.SIGINT, "CREATE OR REPLACE VIEW"),
    ],
)
def test_a_stopped_extraction_keeps_the_earlier_rules(path, number, statement):
    before = state(path)
    stopped(path, number, statement, 1, "extract", "subject-inversion", "--degree", 1, "--replace")
    assert state(path) == before


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_signal_while_blocks_are_written_leaves_all_or_nothing(data, path, number):
    size = os.path.getsize(path)
    command = [sys.executable, "-m", "corpusdb", "--db", path, "load", data / "big.conllu"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as loading:
        while os.path.getsize(path) == size and loading.poll() is None:
            time.sleep(0.001)
        loading.send_signal(number)
        assert b"Traceback" not in loading.stderr.read()
    found = sizes(path)
    assert found.get("big") in (None, COPIES * found["old"])


def on_a_full_disk(path, limit, *arguments):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    command = [sys.executable, "-B", "-m", "corpusdb", "--db", path, *arguments]
    done = subprocess.run(command, preexec_fn=fill, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize("command", ["load", "extract"])
@pytest.mark.parametrize("room", ["none", "little"])
def test_a_full_disk_loses_nothing(data, path, command, room):
    before, limit = state(path), 2000 if room == "none" else os.path.getsize(path) + 100_000
    given = [data / "big.conllu"] if command == "load" else ["number-agreement"]
    done = on_a_full_disk(path, limit, command, *given)
    if done.returncode:
        assert "no room left on the disk" in done.stderr
        assert state(path) == before
    else:
        assert room == "little"
        assert state(path) != before
        assert sizes(path)


@pytest.mark.parametrize("limit", [1000, 13_000, 300_000])
def test_a_full_disk_under_a_new_database_can_be_recovered_from(data, tmp_path, run, limit):
    path = tmp_path / "test.duckdb"
    assert on_a_full_disk(path, limit, "load", data / "big.conllu").returncode == 1
    run("load", DEMO)
    assert list(sizes(path)) == ["SUD_French-Demo"]


def test_ctrl_c_is_neither_disguised_nor_swallowed():
    class Freed:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt), interruptible():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ValueError("Invalid affine transformation matrix") from None
    with pytest.raises(KeyboardInterrupt), interruptible():
        Freed()
        for _ in range(500):
            time.sleep(0.01)
