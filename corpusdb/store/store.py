"""The database: sessions that hold the lock only while they run, queries and transactions."""

import os
import threading
import time
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

import duckdb

from corpusdb.errors import CorpusdbError
from corpusdb.store import connection as file
from corpusdb.store import schema
from corpusdb.store.connection import MEMORY, Connection, translated_errors
from corpusdb.store.text import identifier, literal

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa

# A loop of reads keeps the file open this long after each, and so keeps DuckDB's cache.
LINGER_SECONDS = 0.1
# A loop is this many reads, each within so many seconds of the last.
LOOP_READS, LOOP_SECONDS = 3, 2.0
# After holding the file this long, a loop lets a waiting process in.
TURN_SECONDS = 2.0
BATCH_ROWS = 5000
# Each checkpoint compresses the last row group again, so a long load should make few.
APPENDING_LOG = "256MB"


class Store:
    """One database file. Any method may be called alone; `reading` and `writing` group calls.

    With `attach`, the file is attached to a connection that outlives each session. Temporary
    tables and settings then last without holding the lock, and readers share the file.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        read_only: bool = False,
        memory_limit: str | None = None,
        attach: bool = False,
    ) -> None:
        self.path = MEMORY if path == MEMORY else os.path.abspath(os.path.expanduser(path))
        self.read_only, self.memory_limit, self._attach = read_only, memory_limit, attach
        self.user_transaction = False
        """The user's own SQL has begun a transaction."""
        self.user_temporaries = False
        """The user's own SQL has made temporary objects."""
        self.user_settings: list[str] = []
        """The user's own SET statements, which each new connection repeats."""
        self.waits = True
        """Whether to wait briefly for a file that another process has locked."""
        self._session: Connection | None = None
        self._connection: Connection | None = None
        self._cursors: weakref.WeakSet[Connection] = weakref.WeakSet()
        self._writable = self._writing = False
        self._stand_in: str | None = None
        self._kept = ExitStack()
        self._depth = 0
        self._last_read = self._opened = float("-inf")
        self._reads_in_loop = 0
        self._guard = threading.RLock()
        self._releaser: threading.Thread | None = None

    @property
    def can_write(self) -> bool:
        return not self.read_only and (self.path == MEMORY or file.can_write(self.path))

    @contextmanager
    def reading(self, *, writable: bool = False, create: bool = False) -> Iterator[Connection]:
        """Hold the file open. Only store/ uses the connection that this yields."""
        with self._guard, translated_errors():
            if writable and self.read_only:
                raise CorpusdbError(f"{self.path} was opened read-only.")
            if writable and not self.can_write and os.path.isfile(self.path):
                raise CorpusdbError(f"{self.path} is read-only. To change it, work on a copy.")
            if writable and self._connection and not self._writable:
                self._release()
            connection = self._connection or self._open(writable, create)
            self._depth += 1
            try:
                yield connection
            finally:
                self._depth -= 1
                if not self._depth:
                    self._leave(linger=not writable)

    @contextmanager
    def creating(self) -> Iterator[None]:
        """Hold the write lock. A missing file is made, and removed if a failure leaves it empty."""
        is_new = self.path != MEMORY and not os.path.exists(self.path)
        with self.reading(writable=True, create=True):
            # Another process may have made and filled it meanwhile.
            is_new = is_new and not self.value("SELECT count(*) FROM counters")
            try:
                yield
            except BaseException:
                with suppress(CorpusdbError):
                    if is_new and not self.value("SELECT count(*) FROM corpora"):
                        self._remove()
                raise

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[None]:
        """One transaction. With `create`, a missing file is made."""
        with self._guard:
            if self._writing:
                yield
                return
            if self.user_transaction:
                raise CorpusdbError("A transaction is open. COMMIT or ROLLBACK it first.")
            with (
                self.creating() if create else nullcontext(),
                self.reading(writable=True) as connection,
            ):
                self._writing = True
                try:
                    with file.transaction(connection):
                        yield
                finally:
                    self._writing = False

    def rest(self) -> None:
        """Let go of the file at once, unless it is in use or something would be lost."""
        with self._guard, translated_errors():
            if not self._depth and not self._is_pinned():
                self._release()

    def interrupt(self) -> None:
        """Stop the running query. This is for another thread to call."""
        for connection in filter(None, [self._connection, *self._cursors]):
            with suppress(duckdb.Error):
                connection.interrupt()

    def close(self) -> None:
        with self._guard, translated_errors():
            self._release()
            if self._session:
                self._session.close()
            self._session, self.user_transaction, self.user_temporaries = None, False, False
            self._stand_in, self.user_settings = None, []
            self._kept.close()

    def execute(self, sql: str) -> None:
        self.rows(sql)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        with self.reading() as connection:
            return connection.execute(sql).fetchall()

    def records(self, sql: str) -> list[dict[str, Any]]:
        with self.reading() as connection:
            names = [column[0] for column in connection.execute(sql).description]
            return [dict(zip(names, row, strict=True)) for row in connection.fetchall()]

    def column(self, sql: str) -> list[Any]:
        return [row[0] for row in self.rows(sql)]

    def value(self, sql: str) -> Any:
        """The first value, or None if there is no row."""
        return next(iter(self.column(sql)), None)

    def arrays(self, sql: str) -> "dict[str, np.ndarray]":
        with self.reading() as connection:
            return dict(connection.execute(sql).fetchnumpy())

    def arrow(self, sql: str) -> "pa.Table":
        with self.reading() as connection:
            return connection.execute(sql).to_arrow_table()

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        """Rows as they come. Other queries can run meanwhile; it sees only what is committed."""
        with self.reading() as connection, connection.cursor() as cursor:
            self._cursors.add(cursor)
            cursor.execute(f"USE {identifier(self.value('SELECT current_database()'))}")
            cursor.execute(sql)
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
    def temporary(self, name: str, query: str) -> Iterator[None]:
        """A query's rows as a temporary table."""
        with self.reading():
            self.execute(f"CREATE TEMPORARY TABLE {name} AS {query}")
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

    def _open(self, writable: bool, create: bool) -> Connection:
        if self.path == MEMORY:
            self._connection, self._writable = file.scratch(), True
        else:
            self._open_file(writable, create)
        self._opened = time.monotonic()
        assert self._connection
        try:
            if self.memory_limit:
                self._connection.execute(f"SET memory_limit = {literal(self.memory_limit)}")
            version = file.stored_version(self._connection, self.path)
            if version == 0 and not create and self.path != MEMORY:
                raise file.no_database(self.path)
            if version < schema.VERSION:
                self._upgrade(version, create)
            elif not self._attach:
                for setting in self.user_settings:
                    self._connection.execute(setting).fetchall()
        except BaseException:
            self._release()
            raise
        return self._connection

    def _open_file(self, writable: bool, create: bool) -> None:
        if file.is_missing(self.path):
            if not create:
                raise file.no_database(self.path)
            file.create_file(self.path)
        if self._attach:
            self._session = self._session or file.scratch()
        if writable or self._attach or not self.can_write:
            modes = [not writable]
        else:
            # A notebook's own connection can join a lingering one only if both are writable.
            modes = [False, True] if self._reads_in_loop >= LOOP_READS else [True, False]
        if not modes[0]:
            file.refuse_foreign(self.path, self._session, self.waits)
        path = self._stand_in or self.path
        self._connection, read_only = file.open_file(path, modes, self._session, self.waits)
        self._writable = not read_only

    def _upgrade(self, version: int, create: bool) -> None:
        if self._connection and self._writable:
            file.upgrade(self._connection, version)
            return
        self._release()
        if not self.can_write:
            from tempfile import TemporaryDirectory

            folder = self._kept.enter_context(TemporaryDirectory(prefix="corpusdb-"))
            self._stand_in = file.upgraded_copy(self.path, folder)
        self._open(self.can_write, create)

    def _leave(self, linger: bool) -> None:
        if self._is_pinned():
            return
        now = time.monotonic()
        follows = linger and now - self._last_read < LOOP_SECONDS
        self._reads_in_loop = self._reads_in_loop + 1 if follows else int(linger)
        self._last_read = now
        if self._reads_in_loop <= LOOP_READS:
            self._release()
        elif now - self._opened > TURN_SECONDS:
            self._release()
            time.sleep(2 * file.LOCK_POLL_SECONDS)
        elif not self._releaser:
            self._releaser = threading.Thread(target=self._release_when_idle)
            self._releaser.start()

    def _is_pinned(self) -> bool:
        """Whether closing the file now would lose something."""
        temporaries = self.user_temporaries and not self._attach
        return self.path == MEMORY or self.user_transaction or temporaries

    def _release_when_idle(self) -> None:
        while self._releaser:
            time.sleep(LINGER_SECONDS / 2)
            if not self._guard.acquire(blocking=False):
                # A stream that nobody finishes must not keep the process alive.
                if not threading.main_thread().is_alive():
                    return
                continue
            try:
                if time.monotonic() - self._last_read > LINGER_SECONDS:
                    self._releaser = None
                    if not self._is_pinned():
                        self._release()
            finally:
                self._guard.release()

    def _release(self) -> None:
        connection, self._connection = self._connection, None
        if connection is None:
            return
        if self.user_transaction:
            connection.rollback()
        try:
            file.close_file(connection, self._session)
        except duckdb.Error:
            # After a fatal error, such as a full disk, only closing works.
            connection.close()
            self._session = None

    def _remove(self) -> None:
        self._release()
        for path in (self.path, f"{self.path}.wal"):
            with suppress(FileNotFoundError):
                os.remove(path)
