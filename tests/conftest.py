import os
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import settings
from samples import DEMO

import corpusdb

# A shell starts background jobs with Ctrl-C ignored, which the processes under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and reference results."""
    folder = os.environ.get("CORPUSDB_TEST_DATA")
    if not folder:
        pytest.skip("CORPUSDB_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture
def db(tmp_path):
    """An empty database."""
    with corpusdb.connect(tmp_path / "test.duckdb") as database:
        yield database


@pytest.fixture
def demo(db):
    """A database that holds the demo treebank."""
    db.load(DEMO)
    return db


@pytest.fixture(scope="session")
def treebanks(shared, tmp_path_factory):
    """Every shared treebank. Tests may add results, under names of their own."""
    path = tmp_path_factory.mktemp("treebanks") / "all.duckdb"
    with corpusdb.connect(path) as database, warnings.catch_warnings():
        warnings.simplefilter("ignore", corpusdb.CorpusdbWarning)
        database.load(sorted(p for p in (shared / "treebanks").iterdir() if p.is_dir()))
    with corpusdb.connect(path) as database:
        yield database


@pytest.fixture
def run(tmp_path):
    """Run the real program in a scratch folder, on the file that `db` opens."""

    def run(*arguments, status=0, stdin=None):
        done = subprocess.run(
            [sys.executable, "-m", "corpusdb", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, "CORPUSDB": str(tmp_path / "test.duckdb")},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
