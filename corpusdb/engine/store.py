"""The database: queries and inserts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import duckdb

from corpusdb.engine.sessions import Sessions
from corpusdb.engine.text import Query, as_text, identifier, literal
from corpusdb.errors import CorpusdbError

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa

BATCH_ROWS = 5000
# Each checkpoint compresses the last row group again, so a long load should make few.
APPENDING_LOG = "256MB"


class Store(Sessions):
    """Any method may be called alone; `reading` and `writing` group calls."""

    def execute(self, sql: Query) -> None:
        self.rows(sql)

    def rows(self, sql: Query) -> list[tuple[Any, ...]]:
        with self.reading() as connection:
            return connection.execute(as_text(sql)).fetchall()

    def records(self, sql: Query) -> list[dict[str, Any]]:
        with self.reading() as connection:
            names = [column[0] for column in connection.execute(as_text(sql)).description]
            return [dict(zip(names, row, strict=True)) for row in connection.fetchall()]

    def column(self, sql: Query) -> list[Any]:
        return [row[0] for row in self.rows(sql)]

    def value(self, sql: Query) -> Any:
        """The first value, or None if there is no row."""
        return next(iter(self.column(sql)), None)

    def arrays(self, sql: Query) -> "dict[str, np.ndarray]":
        with self.reading() as connection:
            return dict(connection.execute(as_text(sql)).fetchnumpy())

    def arrow(self, sql: Query) -> "pa.Table":
        with self.reading() as connection:
            return connection.sql(as_text(sql)).to_arrow_table()

    def stream(self, sql: Query) -> Iterator[tuple[Any, ...]]:
        """Rows as they come. Other queries can run meanwhile; it sees only what is committed."""
        with self.reading() as connection, connection.cursor() as cursor:
            self._cursors.add(cursor)
            cursor.execute(f"USE {identifier(self.value('SELECT current_database()'))}")
            cursor.execute(as_text(sql))
            while batch := cursor.fetchmany(BATCH_ROWS):
                yield from batch

    @contextmanager
    def registered(self, name: str, data: "pa.Table | Mapping[str, np.ndarray]") -> Iterator[None]:
        """Let SQL read an Arrow table (once) or numeric NumPy columns under a name."""
        with self.reading() as connection:
            # Given the table itself, DuckDB would import pandas.
            source = dict(data) if isinstance(data, Mapping) else data.__arrow_c_stream__()
            connection.register(name, source)
            try:
                yield
            finally:
                with suppress(duckdb.Error):
                    connection.unregister(name)

    @contextmanager
    def temporary(self, name: str, query: Query) -> Iterator[None]:
        """A query's rows as a temporary table."""
        with self.reading():
            self.execute(f"CREATE TEMPORARY TABLE {name} AS {as_text(query)}")
            try:
                yield
            finally:
                # After an error the transaction's rollback removes it.
                with suppress(CorpusdbError):
                    self.execute(f"DROP TABLE temp.{name}")

    @contextmanager
    def appending(self) -> Iterator[None]:
        """Around a series of transactions that insert many rows."""
        with self.reading():
            before = self.value("SELECT current_setting('checkpoint_threshold')")
            self.execute(f"SET checkpoint_threshold = {literal(APPENDING_LOG)}")
            try:
                yield
            finally:
                with suppress(CorpusdbError):
                    self.execute(f"SET checkpoint_threshold = {literal(before)}")

    def insert(
        self, table: str, data: "pa.Table | Mapping[str, np.ndarray]", **same: object
    ) -> None:
        """Append columns by name, with `same` giving columns that hold one value throughout."""
        constants = "".join(f", {literal(v)} AS {identifier(k)}" for k, v in same.items())
        with self.registered("incoming", data):
            # The empty branch makes DuckDB fill its row groups in turn. Otherwise it writes them
            # half full and merges them later, which takes a third more work.
            in_turn = f"UNION ALL BY NAME SELECT {constants[1:]} FROM range(0)" if same else ""
            self.execute(f"INSERT INTO {table} BY NAME SELECT *{constants} FROM incoming {in_turn}")

    def insert_records(self, table: str, records: Sequence[Mapping[str, object]]) -> None:
        """Append up to some thousands of rows that have the same keys."""
        import json

        if not records:
            return
        columns = ", ".join(map(identifier, records[0]))
        with self.reading() as connection:
            described = connection.execute(f"SELECT {columns} FROM {table} LIMIT 0").description
            shape = json.dumps([{column[0]: str(column[1]) for column in described}])
            connection.fetchall()
            # One JSON value is parsed far faster than as many SQL literals.
            text = json.dumps(records, default=lambda value: value.tolist())
            connection.execute(
                f"INSERT INTO {table} ({columns}) SELECT record.* FROM "
                "(SELECT unnest(from_json_strict($1, " + literal(shape) + ")) AS record)",
                [text],
            ).fetchall()

    def reserve(self, counter: str, count: int = 1) -> int:
        """The first of `count` numbers never given out before. Call it while writing."""
        name = literal(counter)
        first = int(self.value(f"SELECT next FROM counters WHERE name = {name}") or 1)
        if not count:
            return first
        self.execute(
            f"DELETE FROM counters WHERE name = {name};"
            f"INSERT INTO counters VALUES ({name}, {first + count})"
        )
        return first
