"""Files that are missing, foreign, read-only or in use."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pytest
from samples import DEMO

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.engine import sharing
from corpusdb.engine.store import Store

VERBS = "pattern { X [upos=VERB] }"


@contextmanager
def other_process(path, read_only=False):
    """It holds the file until the block ends."""
    code = (
        f"import duckdb; c = duckdb.connect({str(path)!r}, {read_only}); print(flush=True); input()"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code], stdin=pipe, stdout=pipe) as holder:
        assert holder.stdout.readline()
        try:
            yield holder
        finally:
            holder.kill()


def is_locked(path):
    code = f"import duckdb; duckdb.connect({str(path)!r})"
    return b"lock" in subprocess.run([sys.executable, "-c", code], capture_output=True).stderr


@pytest.mark.parametrize(
    "arguments", [["corpora"], ["count", VERBS], ["sql", "CREATE TABLE t (n INT)"], ["export"]]
)
def test_a_mistyped_path_is_an_error_and_no_new_file(run, tmp_path, arguments):
    assert "no database at" in run("--db", "typo.duckdb", *arguments, status=1).stderr
    assert not list(tmp_path.iterdir())


def test_a_failed_first_load_leaves_no_file(run, tmp_path):
    (tmp_path / "bad.conllu").write_text("nonsense\n")
    run("load", "bad.conllu", status=1)
    assert os.listdir(tmp_path) == ["bad.conllu"]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(CorpusdbError, match=r"Cannot create .*nowhere.x\.duckdb: No such file"):
        corpusdb.connect(tmp_path / "nowhere" / "x.duckdb")


@pytest.mark.parametrize(
    "name", ["it's é.duckdb", "rules.db", "memory.duckdb", "temp.db", "x.csv", "main"]
)
def test_any_file_name_will_do(tmp_path, name):
    (tmp_path / name).touch()
    with corpusdb.connect(tmp_path / name) as db:
        db.load(DEMO)
        assert len(db.find(VERBS, limit=3)) == 3
    assert os.listdir(tmp_path) == [name]


def make_foreign(kind, folder):
    path = folder / f"theirs.{kind}"
    if kind == "sqlite":
        with closing(sqlite3.connect(path)) as theirs:
            theirs.execute("CREATE TABLE t (n)")
    elif kind in ("duckdb", "logged"):
        with duckdb.connect(path) as theirs:
            theirs.execute("PRAGMA disable_checkpoint_on_shutdown" if kind == "logged" else "")
            theirs.execute("CREATE TABLE corpora AS SELECT 1 AS n")
    else:
        path.write_text("a,b\n1,2\n")
    return path


@pytest.mark.parametrize("kind", ["sqlite", "duckdb", "logged", "csv", "conllu"])
def test_a_foreign_file_is_refused_untouched(tmp_path, kind):
    path = make_foreign(kind, tmp_path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with corpusdb.Database(Store(path)) as db:
        for command in (db.corpora, lambda: db.load(DEMO)):
            with pytest.raises(CorpusdbError, match="not a corpusdb database"):
                command()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_truncated_file_gives_a_plain_error(demo, process):
    os.truncate(demo.store.path, 20_000)
    process("corpora", status=1)


def test_a_second_process_is_told_who_holds_the_lock(demo, monkeypatch):
    monkeypatch.setattr(sharing, "LOCK_WAIT_SECONDS", 0.2)
    with other_process(demo.store.path) as holder:
        for command in (demo.corpora, lambda: demo.drop("SUD_French-Demo")):
            with pytest.raises(CorpusdbError, match=rf"locked by .*\(PID {holder.pid}\)"):
                command()


def test_a_second_process_waits_for_the_lock(demo):
    with other_process(demo.store.path) as holder:
        threading.Timer(0.3, holder.kill).start()
        assert len(demo.load(DEMO, name="second")) == 1


def test_readers_share_the_file(demo, process):
    with other_process(demo.store.path, read_only=True):
        assert len({demo.count(VERBS)["count"][0] for _ in range(6)}) == 1
        process("count", VERBS)
    demo.close()
    with corpusdb.connect(demo.store.path) as db, db.store.reading():
        process("count", VERBS)


def test_the_file_is_free_between_calls(demo):
    for _ in range(6):
        demo.count(VERBS)
    time.sleep(0.3)
    assert not is_locked(demo.store.path)


@pytest.mark.parametrize("reads", [0, 1, 6])
def test_a_notebook_can_connect_after_us(demo, reads):
    for _ in range(reads):
        demo.count(VERBS)
    with duckdb.connect(demo.store.path) as own:
        own.execute("CREATE TABLE mine AS SELECT 7")
        assert demo.store.column("FROM mine") == [7]


def test_a_notebook_can_connect_before_us_and_keeps_its_lock(tmp_path):
    with duckdb.connect(path := tmp_path / "both.duckdb") as own:
        threads = own.execute("SELECT current_setting('threads')").fetchall()
        with corpusdb.connect(path) as db:
            words = db.load(DEMO).words[0]
            assert len(db.find(VERBS, limit=2)) == 2
        assert own.execute("SELECT count(*) FROM tokens").fetchall() == [(words,)]
        assert own.execute("SELECT current_setting('threads')").fetchall() == threads
        assert is_locked(path)


def test_a_read_only_notebook_lets_us_read_and_is_named_when_we_write(demo, monkeypatch):
    monkeypatch.setattr(sharing, "LOCK_WAIT_SECONDS", 0.05)
    with duckdb.connect(demo.store.path, read_only=True):
        assert len(demo.corpora()) == 1
        with pytest.raises(CorpusdbError, match="open in another mode in this process"):
            demo.drop("SUD_French-Demo")


def test_read_only_is_kept_to(demo):
    with corpusdb.connect(demo.store.path, read_only=True) as db:
        for command in (lambda: db.load(DEMO, name="x"), lambda: db.sql("DELETE FROM corpora")):
            with pytest.raises(CorpusdbError, match="read-only"):
                command()
        assert len(db.corpora()) == 1


@contextmanager
def unprivileged():
    """Permissions mean nothing to root."""
    user = os.getuid()
    if user == 0:
        os.setresuid(65534, 65534, 0)
    try:
        yield
    finally:
        os.setresuid(user, user, user)


@pytest.mark.skipif(not hasattr(os, "setresuid"), reason="needs Linux permissions")
@pytest.mark.parametrize("file_mode", [0o444, 0o666])
def test_a_file_in_a_read_only_folder_can_be_queried(demo, file_mode):
    expected = demo.count(VERBS)["count"][0], len(demo.find(VERBS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(demo.store.path, folder))
        before = path.read_bytes()
        path.chmod(file_mode)
        path.parent.chmod(0o555)
        with unprivileged(), corpusdb.Database(Store(path)) as db:
            for _ in range(3):
                assert (db.count(VERBS)["count"][0], len(db.find(VERBS))) == expected
            assert db.sql("CREATE TEMP TABLE t AS SELECT 1 AS n; FROM t").n[0] == 1
            with pytest.raises(CorpusdbError, match="read-only"):
                db.drop("SUD_French-Demo")
        assert path.read_bytes() == before


def test_no_extension_is_downloaded(db):
    assert db.store.value("SELECT current_setting('autoinstall_known_extensions')") is False
