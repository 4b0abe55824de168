"""Many readers and one writer, among threads and among processes."""

import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import pytest
from samples import DEMO

import corpusdb
from corpusdb import Cancellation, Cancelled, CorpusdbError, TimedOut
from corpusdb.engine import connection, leftovers, sharing
from corpusdb.engine.store import Store

VERBS = "pattern { X [upos=VERB] }"
ENDLESS = "SELECT max(md5(range::VARCHAR)) FROM range(1_000_000_000_000)"


@pytest.fixture
def threads():
    with ThreadPoolExecutor(8) as pool:
        yield pool


@contextmanager
def counting(db, threads, loops=1):
    """Loops of counts go on until the block ends, and must all give one answer."""
    done, found = threading.Event(), []

    def loop():
        while not done.is_set():
            found.append(db.count(VERBS, corpus="SUD_French-Demo")["count"][0])

    running = [threads.submit(loop) for _ in range(loops)]
    try:
        while len(found) < 5 and not any(each.done() for each in running):
            time.sleep(0.01)
        yield
    finally:
        done.set()
    assert [each.result() for each in running] == [None] * loops
    assert len(set(found)) == 1


@contextmanager
def endless(threads, ask):
    """A query that runs until the block ends, or its cancellation is used."""
    cancellation = Cancellation()

    def work():
        with cancellation:
            ask(ENDLESS)

    running = threads.submit(work)
    try:
        while not cancellation._stops and not running.done():
            time.sleep(0.01)
        yield cancellation, running
    finally:
        cancellation.cancel()
    with pytest.raises(Cancelled):
        running.result()


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_a_read_only_client_always_opens_the_file_beside_a_loop(demo, threads):
    opening = f"duckdb.connect({demo.store.path!r}, read_only=True).close()"
    demo.sql("CREATE TEMP TABLE mine AS FROM corpora")
    with counting(demo, threads):
        assert not python(f"import duckdb\nfor _ in range(20): {opening}").stderr


def test_a_loop_keeps_the_file_and_its_cache(demo, monkeypatch):
    monkeypatch.setattr(sharing, "LINGER_SECONDS", 2)
    monkeypatch.setattr(sharing, "TURN_SECONDS", 60)
    demo.count(VERBS)
    opened, attach = [], connection.attach
    monkeypatch.setattr(connection, "attach", lambda *given: opened.append(attach(*given)))
    for _ in range(12):
        demo.count(VERBS)
    assert 1 <= len(opened) <= sharing.LOOP_READS + 1


def test_a_loop_learns_of_a_corpus_that_another_process_has_loaded(demo, process, monkeypatch):
    monkeypatch.setattr(sharing, "LINGER_SECONDS", 2)
    for _ in range(6):
        assert len(demo.count(VERBS)) == 1
    process("load", str(DEMO), "--name", "second")
    assert len(demo.count(VERBS)) == 2


def test_a_writer_gets_its_turn_among_overlapping_readers(demo, threads, process, monkeypatch):
    monkeypatch.setattr(sharing, "TURN_SECONDS", 600)
    with counting(demo, threads, loops=3):
        process("sql", "CREATE TABLE theirs AS SELECT 1 AS n")
        demo.sql("CREATE TABLE mine AS SELECT 2 AS n")
        demo.load(DEMO, name="second")
    assert demo.store.column("FROM theirs UNION ALL FROM mine") == [1, 2]
    assert not os.path.exists(demo.store.path + ".waiting")


def test_a_plain_client_that_keeps_trying_gets_its_turn(demo, threads, monkeypatch):
    monkeypatch.setattr(sharing, "TURN_SECONDS", 0.3)
    trying = f"""import duckdb
for _ in range(2000):
    try: print(duckdb.connect({demo.store.path!r}).execute("CHECKPOINT") and "in"); break
    except duckdb.IOException: pass"""
    with counting(demo, threads, loops=2):
        assert python(trying).stdout == "in\n"


def test_readers_do_not_keep_the_write_lock_of_a_writer(demo, threads, process):
    with counting(demo, threads, loops=3):
        demo.sql("CREATE TABLE mine (n INT)")
        process("corpora")


def test_each_query_is_cancelled_alone_and_holds_up_no_other(demo, threads):
    with (
        endless(threads, demo.sql) as (first, stopped),
        endless(threads, demo.sql) as (_, second),
        endless(threads, demo.store.rows) as (_, third),
    ):
        assert len(demo.corpora()) == len(demo.sql("FROM corpora")) == 1
        first.cancel()
        assert isinstance(stopped.exception(), Cancelled)
        assert demo.count(VERBS)["count"][0]
        assert not second.done()
        assert not third.done()


def test_a_waiting_writer_keeps_no_reader_behind_a_long_query(demo, threads):
    with endless(threads, demo.sql):
        writer = threads.submit(demo.load, DEMO, name="second")
        for _ in range(5):
            assert len(demo.corpora()) == 1
            time.sleep(0.1)
        with pytest.raises(TimedOut), Cancellation(seconds=0.1):
            demo.drop("SUD_French-Demo")
    assert writer.result().words[0]


def test_a_time_limit_ends_a_query_and_a_write(demo):
    with pytest.raises(TimedOut, match=r"time limit of 0\.2 s"), Cancellation(seconds=0.2):
        demo.sql(f"CREATE TABLE a (n INT); CREATE TABLE b AS {ENDLESS}")
    with Cancellation(seconds=600):
        assert demo.sql("FROM duckdb_tables() WHERE table_name IN ('a', 'b')").empty


def test_a_cancelled_extraction_stores_nothing(demo, monkeypatch):
    cancellation, insert = Cancellation(), Store.insert_records

    def cancelling(store, table, records):
        insert(store, table, records)
        cancellation.cancel()

    monkeypatch.setattr(Store, "insert_records", cancelling)
    with pytest.raises(Cancelled), cancellation:
        demo.extract("subject-inversion")
    assert not demo.store.rows("FROM runs")


@pytest.mark.parametrize("connections", ["one", "several"])
def test_threads_extract_different_studies(demo, threads, connections):
    def extract(study):
        db = demo if connections == "one" else corpusdb.connect(demo.store.path)
        return db.extract(study)[["pattern", "n_sp", "n_spq"]].to_numpy().tolist()

    studies = ["subject-inversion", "adjective-order", "number-agreement"]
    together = list(threads.map(extract, studies))
    assert demo.store.value("SELECT count(DISTINCT run) FROM runs") == 3
    assert together == list(map(extract, studies))
    assert together[0]


def test_a_read_sees_one_state_while_another_thread_writes(demo, threads):
    verbs = "SELECT count(*) FROM nodes WHERE upos = 'VERB'"
    may_write, is_open = threading.Event(), threading.Event()

    def drop():
        with demo.store.writing():
            is_open.set()
            may_write.wait()
            demo.drop("SUD_French-Demo")

    dropping = threads.submit(drop)
    is_open.wait()
    with demo.store.reading():
        before = demo.store.value(verbs)
        may_write.set()
        dropping.result()
        assert demo.store.value(verbs) == next(demo.store.stream(verbs))[0] == before > 0
    assert demo.store.value(verbs) == 0


def test_a_corpus_is_not_removed_under_another_threads_job(demo, threads):
    with demo.store.reading(writable=True):
        refusal = threads.submit(demo.drop, "SUD_French-Demo").exception()
    assert "while another job is learning" in str(refusal)


def test_a_read_only_connection_cannot_write_through_anothers_lock(demo):
    with corpusdb.connect(demo.store.path, read_only=True) as reader, demo.store.writing():
        with pytest.raises(CorpusdbError, match="read-only"):
            reader.sql("CREATE TABLE mine (n INT)")
        assert reader.sql("CREATE TEMP TABLE mine AS SELECT 1 AS n; FROM mine").n[0] == 1


def test_rows_left_unread_do_not_block_a_write(demo):
    rows = demo.store.stream("FROM range(1_000_000)")
    next(rows)
    demo.drop("SUD_French-Demo")
    with pytest.raises(CorpusdbError, match="can no longer be read"):
        list(rows)


@pytest.mark.parametrize("read_only", [False, True])
def test_a_notebook_can_connect_straight_after_a_loop(demo, read_only):
    for _ in range(6):
        verbs = demo.count(VERBS)["count"][0]
    with duckdb.connect(demo.store.path, read_only=read_only):
        assert demo.count(VERBS)["count"][0] == verbs


def count_verbs(path):
    with corpusdb.connect(path) as db:
        return db.count(VERBS)["count"][0]


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_opens_the_file_for_itself(demo):
    verbs = [demo.count(VERBS)["count"][0] for _ in range(4)]
    with multiprocessing.get_context("fork").Pool(1) as workers:
        assert workers.apply_async(count_verbs, [demo.store.path]).get(60) == verbs[0]


def test_a_failed_first_load_removes_its_file_under_the_lock(tmp_path, monkeypatch):
    path, remove, seen = tmp_path / "new.duckdb", os.remove, []

    def removing(name):
        if name == str(path):
            seen.append(python(f"import duckdb; duckdb.connect({name!r})").stderr)
        remove(name)

    monkeypatch.setattr(os, "remove", removing)
    with pytest.raises(ZeroDivisionError), Store(path).creating():
        raise ZeroDivisionError
    assert "lock" in seen[0]
    assert not os.listdir(tmp_path)


def test_a_failed_first_load_keeps_what_another_wrote_first(tmp_path, monkeypatch, process):
    create = connection.create_file

    def overtaken(path):
        (tmp_path / "t.csv").write_text("language,n\nfr,1\n")
        process("load", "t.csv")
        create(path)

    monkeypatch.setattr(connection, "create_file", overtaken)
    with pytest.raises(ZeroDivisionError), (store := Store(tmp_path / "test.duckdb")).creating():
        raise ZeroDivisionError
    assert store.column("SELECT n FROM t") == [1]


def test_a_load_that_waited_for_a_removed_file_makes_a_new_one(tmp_path):
    path = tmp_path / "new.duckdb"
    command = [sys.executable, "-m", "corpusdb", "--db", path, "load", DEMO]
    with pytest.raises(ZeroDivisionError), Store(path).creating():
        loading = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        while not os.path.exists(f"{path}.waiting") and loading.poll() is None:
            time.sleep(0.01)
        raise ZeroDivisionError
    assert loading.wait() == 0
    assert Store(path).column("SELECT corpus FROM corpora") == ["SUD_French-Demo"]


@pytest.mark.skipif(os.name != "posix", reason="elsewhere they are removed after a day")
def test_what_a_killed_process_spilled_is_removed(demo, process, tmp_path):
    spilling = "CREATE TEMP TABLE t AS SELECT md5(range::VARCHAR) AS m FROM range(2_000_000)"
    python(
        f"import corpusdb, os; db = corpusdb.connect({demo.store.path!r}, memory_limit='40MB');"
        f"db.sql({spilling!r}); os.kill(os.getpid(), 9)"
    )
    assert list(tmp_path.glob("*.tmp/duckdb_temp_*"))
    os.mkdir(living := leftovers.beside(demo.store.path, "tmp"))
    process("corpora")
    assert list(map(str, tmp_path.glob("*.tmp"))) == [living]


def test_a_plain_clients_spill_is_removed_by_a_writer_and_nothing_else_with_it(demo):
    os.mkdir(folder := demo.store.path + ".tmp")
    for name in ("duckdb_temp_storage_DEFAULT-0.tmp", "notes.txt"):
        open(os.path.join(folder, name), "w").close()
    demo.drop("SUD_French-Demo")
    assert os.listdir(folder) == ["notes.txt"]


def test_a_file_removed_as_it_is_locked_is_made_again_for_older_clients(db, monkeypatch):
    opening = connection._opening

    def overtaken(path, identity):
        monkeypatch.undo()
        os.remove(path)
        return opening(path, identity)

    monkeypatch.setattr(connection, "_opening", overtaken)
    db.load(DEMO)
    tags = db.store.value("SELECT tags FROM duckdb_databases() WHERE database_name = 'corpusdb'")
    assert tags["storage_version"].startswith(connection.STORAGE_VERSION)
