import contextlib
import gc
import os
import shutil
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import settings
from samples import DEMO

import corpusdb
from corpusdb.cli.program import cli
from corpusdb.terminal.session import reporting

# A shell starts background jobs with Ctrl-C ignored, which the processes under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The cores go to pytest's workers. Idle BLAS threads would spin on them.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
gc.set_threshold(100_000)

UNUSED_BY_CHROMIUM = "gpu quic background-networking component-update sync"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """pytest skips a test that has no case, as when its file of reference results is missing."""
    reasons = [mark.kwargs.get("reason", "") for mark in item.iter_markers("skip")]
    if os.environ.get("CORPUSDB_TEST_DATA") and any("empty parameter set" in r for r in reasons):
        pytest.fail("This test found none of its cases in CORPUSDB_TEST_DATA.", pytrace=False)


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and reference results."""
    folder = os.environ.get("CORPUSDB_TEST_DATA")
    if not folder:
        pytest.skip("CORPUSDB_TEST_DATA is not set")
    assert Path(folder).is_dir(), f"CORPUSDB_TEST_DATA is {folder}, which is not a folder"
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.duckdb"
    with corpusdb.connect(path) as database, database.store.creating():
        return path


@pytest.fixture(scope="session")
def demo_file(empty_file):
    with corpusdb.connect(shutil.copy(empty_file, empty_file.with_stem("demo"))) as database:
        database.load(DEMO)
    return Path(database.store.path)


@pytest.fixture
def db(tmp_path, request):
    """An empty database, unless the test also asks for `demo`. Copying is quicker than making."""
    original = "demo_file" if "demo" in request.fixturenames else "empty_file"
    path = shutil.copy(request.getfixturevalue(original), tmp_path / "test.duckdb")
    with corpusdb.connect(path) as database:
        yield database


@pytest.fixture
def demo(db):
    """A database that holds the demo treebank."""
    return db


@pytest.fixture(scope="session")
def treebanks(shared, tmp_path_factory):
    """Every shared treebank. Tests may add results, under names of their own."""
    folders = sorted(path for path in (shared / "treebanks").iterdir() if path.is_dir())
    assert len(folders) == 26, f"{shared} holds {len(folders)} of the 26 treebanks"
    # The first worker to ask loads them for all.
    own = tmp_path_factory.getbasetemp()
    loaded = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "treebanks.duckdb"
    with FileLock(loaded.with_suffix(".lock")):
        with corpusdb.connect(loaded) as database, warnings.catch_warnings():
            warnings.simplefilter("ignore", corpusdb.CorpusdbWarning)
            if database.corpora().empty:
                database.load(folders)
        path = shutil.copy(loaded, tmp_path_factory.mktemp("treebanks") / "all.duckdb")
    with corpusdb.connect(path) as database:
        yield database


@pytest.fixture(scope="session")
def evaluated_file(tmp_path_factory):
    """The demo, a second treebank and a discourse evaluation."""
    path = tmp_path_factory.mktemp("evaluated") / "served.duckdb"
    with corpusdb.connect(path) as db:
        db.demo()
        db.load(DEMO / "fr_demo-sud-train.conllu", name="other", language="oc")
        db.discourse.evaluate(seeds=1, system="ManOnly")
    return path


def checked(done, status):
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


@pytest.fixture
def process(tmp_path):
    """Start the real program in a scratch folder, on the file that `db` opens."""

    def process(*arguments, status=0, stdin=None):
        done = subprocess.run(
            [sys.executable, "-m", "corpusdb", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, "CORPUSDB": str(tmp_path / "test.duckdb")},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        return checked(done, status)

    return process


@pytest.fixture
def run(tmp_path):
    """As `process`, within this one: a new process spends most of its time on imports."""

    def run(*arguments, status=0, stdin=None):
        words, code = list(map(str, arguments)), 0
        settings = {"CORPUSDB": str(tmp_path / "test.duckdb")}
        with contextlib.chdir(tmp_path), CliRunner().isolation(stdin, settings) as (out, err, _):
            try:
                with reporting(sys.exit):
                    sys.exit(cli.main(words, "corpusdb", standalone_mode=False))
            except SystemExit as end:
                code = end.code or 0
            sys.stdout.flush()
            sys.stderr.flush()
            printed = out.getvalue().decode(), err.getvalue().decode()
        return checked(subprocess.CompletedProcess(words, code, *printed), status)

    return run


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{flag}" for flag in UNUSED_BY_CHROMIUM.split())]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)
