"""Which engine answers a command."""

from collections.abc import Iterator
from contextlib import contextmanager

from corpusdb.commands import Spark
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError


@contextmanager
def reading_from(store: Store, spark: Spark) -> Iterator[Store]:
    """Where the corpora are: in the database, or in the Parquet exports that `spark` names."""
    if spark.spark:
        from corpusdb.engine.spark.store import open_exports

        with open_exports(spark.spark, spark.master) as exports:
            yield exports
    elif spark.master:
        raise CorpusdbError("--master goes with --spark FOLDER.")
    else:
        with store.reading():
            yield store
