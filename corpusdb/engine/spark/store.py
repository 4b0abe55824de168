"""A Store whose corpora are Parquet files that Spark reads."""

import uuid
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from corpusdb.engine.connection import MEMORY
from corpusdb.engine.spark import session
from corpusdb.engine.spark.exports import LARGE_TABLES, Exports, Folders
from corpusdb.engine.spark.functions import refusal
from corpusdb.engine.spark.translate import expanded, tables_of, translate
from corpusdb.engine.store import Store
from corpusdb.engine.text import Query

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from pyspark.sql import DataFrame, SparkSession

_DISCOURSE = {"relations", "relation_attributes", "spans", "span_attributes"}


@contextmanager
def open_exports(folders: Folders, master: str | None = None) -> Iterator["SparkStore"]:
    try:
        with ExitStack() as closing:
            yield SparkStore(folders, master, closing)
    except Exception as error:
        if failure := session.failure(error):
            raise failure from error
        raise


class SparkStore(Store):
    """Queries on words and sentences go to Spark, which starts at the first of them.

    The others run in memory, where `corpora`, `inventory` and what Spark has sent back are kept.
    """

    def __init__(self, folders: Folders, master: str | None, closing: ExitStack) -> None:
        super().__init__(MEMORY)
        closing.callback(self.close)
        self._master, self._closing = master, closing
        self._views: dict[str, str] = {}
        self._uploads: dict[str, Any] = {}
        self.exports = Exports(folders, lambda: self.spark)
        self._corpus_ids: Collection[int] = list(self.exports.places)
        small = {
            "corpora": list(self.exports.corpora.values()),
            "inventory": self.exports.inventory,
        }
        for table, records in small.items():
            self._keep(table, records)
        # A query that strayed here must fail, and not count nothing.
        self.execute(";".join(f"DROP TABLE {table}" for table in LARGE_TABLES))

    @cached_property
    def spark(self) -> "SparkSession":
        return self._closing.enter_context(session.using(self._master))

    def narrow(self, corpus_ids: Collection[int]) -> None:
        """From now on, read the files of these corpora only."""
        self._corpus_ids = corpus_ids
        for table in (*LARGE_TABLES, "corpora"):
            self._views.pop(table, None)

    def frame(self, query: Query) -> "DataFrame":
        """A query written for DuckDB, ready to run on Spark."""
        return self._frame(expanded(query))

    def _frame(self, tree: exp.Expr) -> "DataFrame":
        wanted = _names_in(tree) & {*LARGE_TABLES, "corpora", *self._uploads} - self._views.keys()
        names = {table: _view_name(table) for table in wanted}
        # Whatever is refused is refused here, before Spark starts.
        translated = translate(tree, self._views | names)
        for table, name in names.items():
            if table in self._uploads:
                self._show(self.spark.createDataFrame(_as_arrow(self._uploads[table])), name)
            else:
                self._show(self.exports.frame(table, self._corpus_ids), name)
            self._views[table] = name
        return self.spark.sql(translated)

    def view(self, frame: "DataFrame", table: str) -> None:
        """Let later queries read a frame as `table`."""
        self._show(frame, name := _view_name(table))
        self._views[table] = name

    def _show(self, frame: "DataFrame", name: str) -> None:
        frame.createTempView(name)
        self._closing.callback(self.spark.catalog.dropTempView, name)

    def execute(self, sql: Query) -> None:
        """Spark is never written to."""
        super().rows(sql)

    def rows(self, sql: Query) -> list[tuple[Any, ...]]:
        if _names_in(tree := expanded(sql)).isdisjoint(LARGE_TABLES):
            return super().rows(sql)
        return [tuple(row) for row in self._frame(tree).collect()]

    def explain(self, query: exp.Expr) -> str:
        return translate(expanded(query), pretty=True)

    def arrays_of(self, frame: "DataFrame", order: list[str]) -> "dict[str, np.ndarray]":
        with super().registered("fetched", frame.toArrow()):
            return super().arrays(f"FROM fetched ORDER BY {', '.join(order)}")

    @contextmanager
    def temporary(self, name: str, query: Query) -> Iterator[None]:
        with (
            super().registered("fetched", self.frame(query).toArrow()),
            super().temporary(name, "FROM fetched"),
        ):
            yield

    @contextmanager
    def registered(self, name: str, data: "pa.Table | Mapping[str, np.ndarray]") -> Iterator[None]:
        self._uploads[name] = data
        try:
            with super().registered(name, data):
                yield
        finally:
            del self._uploads[name]
            self._views.pop(name, None)

    def _keep(self, table: str, records: list[dict[str, Any]]) -> None:
        import pyarrow as pa

        if records:
            columns = self.column(f"SELECT column_name FROM (DESCRIBE {table})")
            # An older export lacks the newer columns.
            present = [column for column in columns if column in records[0]]
            self.insert(table, pa.Table.from_pylist(records).select(present))


def _as_arrow(data: "pa.Table | Mapping[str, np.ndarray]") -> "pa.Table":
    import pyarrow as pa

    return pa.table(data)


def _view_name(table: str) -> str:
    """The session may be the user's, with a `nodes` of its own, or another export's."""
    return f"corpusdb_{table}_{uuid.uuid4().hex[:12]}"


def _names_in(tree: exp.Expr) -> set[str]:
    names = {table.name for table in tables_of(tree)}
    if names & _DISCOURSE:
        raise refusal("a relation scope or an expression, as an export holds only words")
    return names
