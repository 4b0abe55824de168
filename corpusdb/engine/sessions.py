"""Holding the database file: sessions that lock it only while they run, and transactions."""

import os
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress

import duckdb

from corpusdb.engine import connection as file
from corpusdb.engine import schema
from corpusdb.engine.connection import MEMORY, Connection, translated_errors
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError

# A loop is more than this many reads, each within so many seconds of the last.
LOOP_READS, LOOP_SECONDS = 2, 2.0
# A loop keeps the file, and so DuckDB's cache, for twice its last pause and at least this long.
LINGER_SECONDS = 0.1
# After holding the file this long, a loop lets a waiting process in.
TURN_SECONDS = 3.0


class Sessions:
    """One database file, open within `reading` and `writing`.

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
        self._reads_in_loop, self._linger = 0, LINGER_SECONDS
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
            if not self._depth:
                pause = time.monotonic() - self._last_read
                self._linger = min(max(2 * pause, LINGER_SECONDS), LOOP_SECONDS)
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
        with self.reading(writable=True, create=True) as connection:
            # Another process may have made and filled it meanwhile.
            is_new = is_new and not connection.execute("FROM counters").fetchall()
            try:
                yield
            except BaseException:
                with suppress(duckdb.Error):
                    if is_new and not connection.execute("FROM corpora").fetchall():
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
                is_idle = time.monotonic() - self._last_read > self._linger
                if is_idle or not self._connection or not threading.main_thread().is_alive():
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
