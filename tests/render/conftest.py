import shutil

import pytest
from samples import DEMO

import corpusdb


@pytest.fixture(scope="session")
def studied_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "studied.duckdb"
    with corpusdb.connect(path) as db:
        db.demo()
        db.load(DEMO / "fr_demo-sud-train.conllu", name="other", language="oc")
        db.compare("subject-inversion", rules=True)
        db.discourse.evaluate(seeds=1, system="ManOnly")
    return path


@pytest.fixture
def studied(studied_file, tmp_path):
    """The demo with its rules recounted, and a discourse evaluation."""
    with corpusdb.connect(shutil.copy(studied_file, tmp_path / "test.duckdb")) as db:
        yield db
