import warnings

import pytest
from samples import DEMO

import corpusdb
from corpusdb.engine.spark.session import start


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """One local Spark, which the commands find active."""
    pytest.importorskip("pyspark")
    with pytest.MonkeyPatch.context() as patch:
        # Java's optimising compiler does not pay on queries this short.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        patch.chdir(tmp_path_factory.mktemp("spark"))
        session = start()
    session.conf.set("spark.sql.shuffle.partitions", "2")
    yield session
    session.stop()


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """Load files into a new database and export it. Gives the database and the folder."""

    def exported(*paths, **options):
        folder = tmp_path_factory.mktemp("export")
        db = corpusdb.connect(folder / "source.duckdb")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", corpusdb.CorpusdbWarning)
            for path in paths:
                db.load(path, **options)
        db.export(format="parquet", output=folder / "parquet [1]")
        return db, folder / "parquet [1]"

    return exported


@pytest.fixture(scope="session")
def demo_export(exported):
    return exported(DEMO)
