"""One database file, shared by the threads of this process and, in turns, with other processes.

DuckDB opens a file once per process, for reading or for writing. So the file is open while anyone
has a `Hold` on it, for writing only while one of them needs that, and a change of mode waits for a
moment when no query runs.
"""

import atexit
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, wraps
from typing import Any
from weakref import WeakValueDictionary

import duckdb

from corpusdb import cancellation
from corpusdb.engine import connection as file
from corpusdb.engine import leftovers, schema
from corpusdb.engine.connection import CATALOG, MEMORY, SETTINGS, Connection, Locked, OpenHere
from corpusdb.engine.text import identifier, literal
from corpusdb.engine.upgrade import upgrade
from corpusdb.errors import CorpusdbError

LOCK_WAIT_SECONDS = 5.0
POLL_SECONDS = 0.02
# A loop is more than this many reads, each within so many seconds of the last.
LOOP_READS, LOOP_SECONDS = 2, 2.0
# A loop keeps the file, and so DuckDB's cache, for twice its last pause and at least this long.
LINGER_SECONDS = 0.1
# After this long, readers let go for a moment, for a writer that cannot say that it is waiting.
TURN_SECONDS = 3.0
# How long new queries are held back, at first, for those running to end.
PATIENCE_SECONDS = 0.25

_files: "WeakValueDictionary[str, SharedFile]" = WeakValueDictionary()
_files_lock = threading.Lock()
_KEEPER = "corpusdb keeper"


class Outdated(Exception):
    """The file is in an older format, and only a hold for writing can upgrade it."""


@dataclass(eq=False)
class Hold:
    """Someone's need of the open file."""

    writable: bool = False
    give_up: Callable[[], None] | None = None
    """For a hold that outlives a call: how to end it, if its own thread would wait for it."""
    thread: int = field(default_factory=threading.get_ident)


def shared_file(path: str) -> "SharedFile":
    if path == MEMORY:
        return SharedFile(path)
    with _files_lock:
        return _files.setdefault(real := os.path.realpath(path), SharedFile(real))


class SharedFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self.connection: Connection | None = None
        """While the file is open, the connection that cursors are made from."""
        self.catalog = "memory" if path == MEMORY else CATALOG
        self.is_writable = False
        self.write_turn = threading.RLock()
        self.jobs: set[Hold] = set()
        """The holds of those who read now, to write later what they have found."""
        self.memory_limit: str | None = None
        self.answers: dict[str, list[tuple[Any, ...]]] = {}
        """By query, for as long as the file stays open and nobody can write to it."""
        self._instance: Connection | None = None
        self._limit_set: str | None = None
        self._maker: Hold | None = None
        self._holds: set[Hold] = set()
        self._changed = threading.Condition()
        self._parked: set[int] = set()
        self._gates = 0
        self._keeper: threading.Thread | None = None
        self._opened = self._last_read = float("-inf")
        self._reads_in_loop, self._linger = 0, LINGER_SECONDS

    @property
    def is_joined(self) -> bool:
        """Whether the connection is one that the user opened with `duckdb.connect`."""
        return self.connection is not None and self.connection is not self._instance

    def cursor(self) -> Connection:
        """Call it with a hold."""
        with self._changed:
            assert self.connection
            cursor = self.connection.cursor()
        return cursor.execute(f"{SETTINGS} USE {identifier(self.catalog)}.main")

    def take(self, hold: Hold, *, create: bool = False, wait: bool = True) -> None:
        """Wait until the file is open in a mode that serves."""
        with self._changed:
            is_inside = any(other.thread == hold.thread for other in list(self._holds))
            if not self._holds:
                pause = time.monotonic() - self._last_read
                self._linger = min(max(2 * pause, LINGER_SECONDS), LOOP_SECONDS)
            if not is_inside:
                while self._gates:
                    self._pause()
            if not self._serves(hold):
                self._parked.add(hold.thread)
                try:
                    self._reopen(hold, create, wait)
                finally:
                    self._parked.discard(hold.thread)
            if self.memory_limit != self._limit_set and self.connection:
                limit, self.memory_limit = self.memory_limit, self._limit_set
                try:
                    self.connection.execute(f"SET memory_limit = {literal(limit)}")
                except duckdb.Error:
                    self.rest()
                    raise
                self.memory_limit = self._limit_set = limit
            if self._maker and self._maker.thread != hold.thread:
                self._maker = None
            self._holds.add(hold)

    def give_back(self, hold: Hold) -> None:
        with self._changed:
            if hold not in self._holds:
                return
            self._holds.remove(hold)
            self._changed.notify_all()
            if any(other.thread == hold.thread for other in list(self._holds)):
                return
            now = time.monotonic()
            follows = not hold.writable and now - self._last_read < LOOP_SECONDS
            self._reads_in_loop = self._reads_in_loop + 1 if follows else int(not hold.writable)
            self._last_read = now
            if self._reads_in_loop <= LOOP_READS or self.is_writable or self.is_joined:
                self.rest()
            if self.connection and not self._keeper and self.path != MEMORY:
                _make_way_for_connect()
                self._keeper = threading.Thread(target=self._keep, name=_KEEPER, daemon=True)
                self._keeper.start()

    def rest(self) -> None:
        """Let go of the file at once, unless it is in use."""
        with self._changed:
            if not self._holds and self.path != MEMORY:
                self._close()

    def remove_if_made_by(self, hold: Hold) -> None:
        """Delete a file that this hold started, and that nobody else has used."""
        with self._changed:
            if self._maker is not hold or not self.connection or self.is_joined:
                return
            # With no log left, closing cannot touch that of a new file of the same name.
            self.connection.execute(f"CHECKPOINT {CATALOG}")
            try:
                # Under the lock, so that no other process can have written to it.
                os.remove(self.path)
            except PermissionError:
                # Windows deletes no file that anyone has open.
                self._close()
                with suppress(OSError):
                    os.remove(self.path)
            self._close()

    def _serves(self, hold: Hold) -> bool:
        return self.connection is not None and (self.is_writable or not hold.writable)

    def _pause(self) -> None:
        cancellation.check()
        self._changed.wait(POLL_SECONDS)

    def _reopen(self, hold: Hold, create: bool, wait: bool) -> None:
        for other in list(self._holds):
            if other.thread == hold.thread and other.give_up:
                other.give_up()
        started, deadline, has_asked = time.monotonic(), None, False
        try:
            while not self._serves(hold):
                if self.connection:
                    self._empty(lambda: not self._serves(hold))
                    continue
                is_polite = time.monotonic() < started + 2 * PATIENCE_SECONDS
                if not hold.writable and wait and is_polite and self._is_asked_for():
                    self._pause()
                    continue
                try:
                    self._open(hold, create)
                except Locked as locked:
                    deadline = deadline or time.monotonic() + LOCK_WAIT_SECONDS
                    if not wait or time.monotonic() > deadline:
                        raise
                    if hold.writable and not isinstance(locked, OpenHere):
                        has_asked = True
                        with suppress(OSError):
                            os.close(os.open(self._request, os.O_CREAT | os.O_WRONLY, 0o666))
                            os.utime(self._request)
                    self._pause()
        finally:
            if has_asked or (hold.writable and self.path != MEMORY and not self._is_asked_for()):
                with suppress(OSError):
                    os.remove(self._request)

    @property
    def _request(self) -> str:
        """An empty file that a waiting writer keeps touching, so that all readers let go."""
        return f"{self.path}.waiting"

    def _is_asked_for(self) -> bool:
        with suppress(OSError):
            return abs(time.time() - os.path.getmtime(self._request)) < 4 * PATIENCE_SECONDS
        return False

    def _running(self) -> set[Hold]:
        return {hold for hold in list(self._holds) if hold.thread not in self._parked}

    def _empty(self, is_wanted: Callable[[], bool]) -> None:
        """Close the file between queries, so that neither they nor this wait for ever."""
        patience = PATIENCE_SECONDS
        while self.connection and is_wanted() and not self._try_to_empty(patience, is_wanted):
            # Nobody is held back behind a long query.
            slow = self._running()
            while slow & self._running() and is_wanted():
                self._pause()
            patience *= 2

    def _try_to_empty(self, patience: float, is_wanted: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + patience
        self._gates += 1
        try:
            while self._running() and is_wanted() and time.monotonic() < deadline:
                self._pause()
            if self._running() or not is_wanted():
                return False
            self._close()
            return True
        finally:
            self._gates -= 1
            self._changed.notify_all()

    def _keep(self) -> None:
        """Look after a file that stays open: for a loop, or under queries that overlap."""

        def only_read() -> bool:
            return not any(hold.writable for hold in list(self._holds)) and not self._parked

        def is_in_the_way() -> bool:
            is_needless = self.is_writable and not self.is_joined
            return only_read() and (is_needless or self._is_asked_for())

        while True:
            time.sleep(POLL_SECONDS)
            with self._changed:
                if time.monotonic() - self._last_read > self._linger:
                    self.rest()
                self._empty(is_in_the_way)
                if self.connection and time.monotonic() - self._opened > TURN_SECONDS:
                    self._opened = time.monotonic()
                    if not self.is_joined and self._try_to_empty(PATIENCE_SECONDS, only_read):
                        time.sleep(2 * POLL_SECONDS)
                if not self.connection:
                    self._keeper = None
                    return

    def _open(self, hold: Hold, create: bool) -> None:
        is_new = self.path != MEMORY and not os.path.exists(self.path)
        if self.path == MEMORY:
            self.connection = self._instance = file.scratch()
            self.is_writable = True
        else:
            self._lock(hold.writable, create)
        assert self.connection
        try:
            version = file.stored_version(self.connection, self.path)
            if version == 0 and not create and self.path != MEMORY:
                raise file.no_database(self.path)
            if version < schema.VERSION:
                if not hold.writable and self.path != MEMORY:
                    raise Outdated
                upgrade(self.connection, version)
        except BaseException:
            self._close()
            raise
        self._maker = hold if is_new and version == 0 else None
        self._opened = time.monotonic()

    def _lock(self, writable: bool, create: bool) -> None:
        if file.is_missing(self.path):
            if not create:
                raise file.no_database(self.path)
            file.create_file(self.path)
        self._instance = self._instance or _instance_for(self.path)
        try:
            file.attach(self._instance, self.path, writable)
        except OpenHere:
            joined, self.is_writable = file.join(self.path, writable)
            self.catalog = joined.execute("SELECT current_database()").fetchall()[0][0]
            self.connection, self._limit_set = joined, None
            return
        except KeyboardInterrupt:
            with suppress(duckdb.Error):
                file.detach(self._instance)
            raise
        self.connection, self.is_writable, self.catalog = self._instance, writable, CATALOG
        if writable:
            # Left by a client that was killed: none can be using it now.
            leftovers.remove_spill(f"{self.path}.tmp")

    def _close(self) -> None:
        is_joined, connection = self.is_joined, self.connection
        self.connection = self._maker = None
        self.answers = {}
        if connection is None:
            return
        if is_joined:
            self._limit_set = None
            connection.close()
            return
        try:
            file.detach(connection)
        except duckdb.Error:
            # After a fatal error, such as a full disk, only closing works.
            self._instance = self._limit_set = None
            connection.close()


def _instance_for(path: str) -> Connection:
    if not os.access(os.path.dirname(path), os.W_OK):
        import tempfile

        path = os.path.join(tempfile.gettempdir(), f"corpusdb-{os.path.basename(path)}")
    leftovers.sweep(path)
    spill = literal(leftovers.beside(path, "tmp"))
    return file.scratch().execute(f"SET temp_directory = {spill}")


@cache
def _make_way_for_connect() -> None:
    """DuckDB refuses a notebook's `connect` to a file that a loop has left open."""
    connect = duckdb.connect

    @wraps(connect)
    def connect_after_us(*given: Any, **options: Any) -> Connection:
        path = given[0] if given else options.get("database")
        if isinstance(path, str | os.PathLike) and (
            found := _files.get(os.path.realpath(os.path.expanduser(path)))
        ):
            found.rest()
        return connect(*given, **options)

    duckdb.connect = connect_after_us


def _rest_all() -> None:
    for found in list(_files.values()):
        with suppress(CorpusdbError):
            found.rest()


def _leave() -> None:
    """Python aborts if it ends while a daemon thread is inside DuckDB, as when it frees a file."""
    _rest_all()
    for thread in threading.enumerate():
        if thread.name == _KEEPER:
            thread.join(PATIENCE_SECONDS)


def _start_afresh() -> None:
    """A forked child has the parent's instances without their threads, and must not close them."""
    for found in list(_files.values()):
        _inherited.append(found._instance)
        SharedFile.__init__(found, found.path)


_inherited: list[Connection | None] = []
atexit.register(_leave)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_rest_all, after_in_child=_start_afresh)
