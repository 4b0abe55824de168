import shutil

import pytest

import corpusdb


@pytest.fixture(scope="session")
def studied_file(evaluated_file, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "studied.duckdb"
    with corpusdb.connect(shutil.copy(evaluated_file, path)) as db:
        db.compare("subject-inversion", rules=True)
    return path


@pytest.fixture
def studied(studied_file, tmp_path):
    """The demo with its rules recounted, and a discourse evaluation."""
    with corpusdb.connect(shutil.copy(studied_file, tmp_path / "test.duckdb")) as db:
        yield db
