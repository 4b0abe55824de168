import shutil
import warnings

import pytest
from samples import DEMO

import corpusdb

SAMPLE = DEMO.parent / "discourse"


def copied(original, tmp_path):
    return corpusdb.connect(shutil.copy(original, tmp_path / "copy.duckdb"))


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("discourse") / "sample.duckdb"
    with corpusdb.connect(path) as db:
        db.load([SAMPLE / "demo_discourse", SAMPLE / "demo_text"])
        db.discourse.mine()
    return path


@pytest.fixture
def sample(sample_file, tmp_path):
    """The bundled discourse sample, with its raw text mined."""
    with copied(sample_file, tmp_path) as db:
        yield db


@pytest.fixture(scope="session")
def annodis_file(shared, tmp_path_factory):
    path = tmp_path_factory.mktemp("discourse") / "annodis.duckdb"
    with corpusdb.connect(path) as db, warnings.catch_warnings():
        warnings.simplefilter("error", corpusdb.CorpusdbWarning)
        db.load(shared / "discourse/disrpt2025/fra.sdrt.annodis", name="annodis")
        db.discourse.lexicon(shared / "discourse/lexicons/Lexconn.xml.gz")
    return path


@pytest.fixture
def annodis(annodis_file, tmp_path):
    """ANNODIS, with LexConn."""
    with copied(annodis_file, tmp_path) as db:
        yield db
