"""One database file, shared by the threads of this process and, in turns, with other processes.

DuckDB opens a file once per process, for reading or for writing. So the file is open while anyone
has a `Hold` on it, for writing only while one of them needs that, and a change of mode waits for a
moment when no query runs.
"""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import cast

import duckdb

from corpusdb import cancellation
from corpusdb.engine import process
from corpusdb.engine.connection import MEMORY, SETTINGS, Connection, Locked, OpenHere
from corpusdb.engine.open_file import OpenFile
from corpusdb.engine.text import identifier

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
    return cast(SharedFile, process.registered(SharedFile(os.path.realpath(path))))


class SharedFile(OpenFile):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.write_turn = threading.RLock()
        self.jobs: set[Hold] = set()
        """The holds of those who read now, to write later what they have found."""
        self._maker: Hold | None = None
        self._holds: set[Hold] = set()
        self._changed = threading.Condition()
        self._parked: set[int] = set()
        self._gates = 0
        self._keeper: threading.Thread | None = None
        self._opened = self._last_read = float("-inf")
        self._reads_in_loop, self._linger = 0, LINGER_SECONDS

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
            try:
                self._limit_memory()
            except duckdb.Error:
                self.rest()
                raise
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
                process.make_way_for_connect()
                self._keeper = threading.Thread(target=self._keep, name=process.KEEPER, daemon=True)
                self._keeper.start()

    def rest(self) -> None:
        """Let go of the file at once, unless it is in use."""
        with self._changed:
            if not self._holds and self.path != MEMORY:
                self._close()

    def remove_if_made_by(self, hold: Hold) -> None:
        """Delete a file that this hold started, and that nobody else has used."""
        with self._changed:
            if self._maker is hold and self.connection and not self.is_joined:
                self._remove()

    def start_afresh(self) -> object:
        instance = self._instance
        SharedFile.__init__(self, self.path)
        return instance

    def _close(self) -> None:
        self._maker = None
        super()._close()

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
                    self._maker = hold if self._open(hold.writable, create) else None
                    self._opened = time.monotonic()
                except Locked as locked:
                    deadline = deadline or time.monotonic() + LOCK_WAIT_SECONDS
                    if not wait or time.monotonic() > deadline:
                        raise
                    if hold.writable and not isinstance(locked, OpenHere):
                        has_asked = True
                        self._ask_for_it()
                    self._pause()
        finally:
            if has_asked or (hold.writable and self.path != MEMORY and not self._is_asked_for()):
                self._stop_asking()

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
