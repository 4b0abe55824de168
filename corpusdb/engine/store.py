"""The database: queries and inserts."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from corpusdb.cancellation import turn
from corpusdb.engine.connection import Connection, running
from corpusdb.engine.sessions import Sessions
from corpusdb.engine.sharing import Hold
from corpusdb.engine.text import Query, as_text, identifier, literal
from corpusdb.errors import CorpusdbError

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from sqlglot import exp

BATCH_ROWS = 5000
_APPENDING = {
    # Compress each row group when it is full, while the next is being read.
    "write_buffer_row_group_count": 1,
    # These would be tried on every column, and save next to nothing.
    "disabled_compression_methods": "rle,zstd",
}


class Store(Sessions):
    """Any method may be called alone; `reading` and `writing` group calls."""

    def execute(self, sql: Query) -> None:
        self.rows(sql)

    def rows(self, sql: Query) -> list[tuple[Any, ...]]:
        with self._query() as connection:
            return connection.execute(as_text(sql)).fetchall()

    def records(self, sql: Query) -> list[dict[str, Any]]:
        with self._query() as connection:
            names = [column[0] for column in connection.execute(as_text(sql)).description]
            return [dict(zip(names, row, strict=True)) for row in connection.fetchall()]

    def column(self, sql: Query) -> list[Any]:
        return [row[0] for row in self.rows(sql)]

    def value(self, sql: Query) -> Any:
        """The first value, or None if there is no row."""
        return next(iter(self.column(sql)), None)

    def arrays(self, sql: Query) -> "dict[str, np.ndarray]":
        with self._query() as connection:
            return dict(connection.execute(as_text(sql)).fetchnumpy())

    def arrow(self, sql: Query) -> "pa.Table":
        with self._query() as connection:
            return connection.sql(as_text(sql)).to_arrow_table()

    def write_parquet(self, sql: Query, path: Path) -> None:
        with self._query() as connection:
            connection.sql(as_text(sql)).write_parquet(str(path))

    def stream(self, sql: Query) -> Iterator[tuple[Any, ...]]:
        """Rows as they come. Other queries can run meanwhile; it sees only what is committed."""
        with ExitStack() as session:
            shared = session.enter_context(self.holding(hold := Hold()))
            if self._work.has_snapshot and not shared.is_joined:
                # A second cursor might see what another thread has written since.
                rows = self.rows(sql)
                session.close()
                yield from rows
                return
            cursor = session.enter_context(self._new_cursor())
            with running(cursor):
                cursor.execute(as_text(sql))
            yield from fetched(cursor, hold, session.pop_all())

    @contextmanager
    def registered(self, name: str, data: "pa.Table | Mapping[str, np.ndarray]") -> Iterator[None]:
        """Let SQL read an Arrow table (once) or numeric NumPy columns under a name."""
        with self.reading():
            # Given the table itself, DuckDB would import pandas.
            source = dict(data) if isinstance(data, Mapping) else data.__arrow_c_stream__()
            (connection := self._cursor()).register(name, source)
            try:
                yield
            finally:
                with suppress(duckdb.Error):
                    connection.unregister(name)

    @contextmanager
    def temporary(self, name: str, query: Query) -> Iterator[None]:
        """A query's rows as a temporary table, which only this thread sees."""
        create = f"CREATE TEMPORARY TABLE {name} AS {as_text(query)}"
        with self._between(create, f"DROP TABLE temp.{name}"):
            yield

    @contextmanager
    def appending(self, is_last: bool = True) -> Iterator[None]:
        """As `writing`, for a transaction that inserts many rows. It may be one of a series."""
        # Each checkpoint compresses the last row group again, so a series should make few.
        # The last commit might as well be one: it then writes no log.
        wanted = _APPENDING | {"checkpoint_threshold": "1MB" if is_last else "256MB"}
        settings = ", ".join(f"current_setting({literal(name)})" for name in wanted)
        with self._working(Hold(writable=True)) as shared, turn(shared.write_turn):
            during, after = (
                "".join(f"SET {n} = {literal(v)};" for n, v in zip(wanted, values, strict=True))
                for values in (wanted.values(), *self.rows(f"SELECT {settings}"))
            )
            with self._between(during, after), self.writing():
                yield

    @contextmanager
    def _between(self, do: str, undo: str) -> Iterator[None]:
        with self.reading():
            Store.rows(self, do)
            connection = self._cursor()
            try:
                yield
            finally:
                # Even if the work was cancelled. After an error, the rollback undoes it.
                with suppress(duckdb.Error):
                    connection.execute(undo).fetchall()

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
        with self._query() as connection:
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

    def explain(self, query: "exp.Expr") -> str:
        """The SQL that would run."""
        return query.sql("duckdb", pretty=True, max_text_width=100)


def fetched(cursor: Connection, hold: Hold, session: ExitStack) -> Iterator[tuple[Any, ...]]:
    """The rows of a query that has begun. The session ends with them, even if none is read."""

    def rows() -> Iterator[tuple[Any, ...]]:
        with session:
            yield ()
            while hold.give_up:
                hold.thread = threading.get_ident()
                with running(cursor):
                    batch = cursor.fetchmany(BATCH_ROWS)
                if not batch:
                    return
                yield from batch
        raise CorpusdbError("These rows can no longer be read: a write has come between.")

    def give_up() -> None:
        hold.give_up = None
        session.close()

    session.callback(cursor.abort)
    hold.give_up = give_up
    next(started := rows())
    return started
