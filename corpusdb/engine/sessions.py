"""Reading and writing: each thread has a cursor of its own, and writers take turns."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any

import duckdb

from corpusdb.cancellation import turn
from corpusdb.engine import connection as file
from corpusdb.engine.connection import MEMORY, Connection, translated_errors
from corpusdb.engine.open_file import Outdated
from corpusdb.engine.sharing import Hold, SharedFile, shared_file
from corpusdb.engine.user_session import UserSession
from corpusdb.errors import CorpusdbError

# A user's SET of any of these holds for the whole instance, and would change our answers.
_AS_WE_EXPECT = """
SET SESSION default_order = 'ASCENDING'; SET SESSION default_null_order = 'NULLS_LAST';
SET SESSION default_collation = ''; SET SESSION preserve_insertion_order = true;
SET SESSION integer_division = false; SET SESSION max_execution_time = 0;
"""


@dataclass
class _Work:
    """What one thread is doing."""

    depth: int = 0
    cursor: Connection | None = None
    made_from: Connection | None = None
    has_snapshot: bool = False
    is_writing: bool = False


class Sessions:
    """One database file, open within `reading` and `writing`. Any thread may use it."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        read_only: bool = False,
        memory_limit: str | None = None,
    ) -> None:
        self.path = MEMORY if path == MEMORY else os.path.abspath(os.path.expanduser(path))
        self.read_only, self.memory_limit = read_only, memory_limit
        self.user = UserSession()
        """The connection for the user's own SQL, so that nothing made there is in our way."""
        self._file: SharedFile | None = None
        self._spare: list[tuple[Connection, Connection]] = []
        """Idle cursors, each with the connection that it was made from."""
        self._kept = ExitStack()
        self._lock = threading.RLock()
        self._threads = threading.local()

    @property
    def can_write(self) -> bool:
        return not self.read_only and (self.path == MEMORY or file.can_write(self.path))

    @property
    def user_transaction(self) -> bool:
        return self.user.in_transaction

    @contextmanager
    def reading(
        self, *, writable: bool = False, create: bool = False, wait: bool = True
    ) -> Iterator[None]:
        """Hold the file open. Unless `writable`, what other threads commit meanwhile is unseen."""
        with self._working(hold := Hold(writable), create, wait) as shared:
            try:
                if writable:
                    with turn(shared.write_turn):
                        shared.jobs.add(hold)
                yield
            finally:
                shared.jobs.discard(hold)

    @contextmanager
    def creating(self) -> Iterator[None]:
        """Be the one writer. A missing file is made, and removed if a failure leaves it empty."""
        with (
            self._working(hold := Hold(writable=True), create=True) as shared,
            turn(shared.write_turn),
        ):
            try:
                yield
            except BaseException:
                with suppress(duckdb.Error):
                    if not self._cursor().execute("FROM corpora").fetchall():
                        shared.remove_if_made_by(hold)
                raise

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[None]:
        """One transaction. With `create`, a missing file is made."""
        work = self._work
        if work.is_writing:
            yield
            return
        if self.user.in_transaction:
            raise CorpusdbError("A transaction is open. COMMIT or ROLLBACK it first.")
        with (
            self.creating() if create else nullcontext(),
            self._working(Hold(writable=True)) as shared,
            turn(shared.write_turn),
            file.transaction(self._cursor()),
        ):
            work.is_writing = True
            try:
                yield
            finally:
                work.is_writing = False

    @contextmanager
    def holding(self, hold: Hold, create: bool = False, wait: bool = True) -> Iterator[SharedFile]:
        """Hold the file open for a cursor that is not the thread's. Only engine/ calls this."""
        if hold.writable:
            self.refuse_if_read_only()
        with translated_errors(), ExitStack() as held:
            shared = self._shared()
            held.callback(shared.give_back, hold)
            try:
                shared.take(hold, create=create, wait=wait)
            except Outdated:
                shared = self._upgrade(create, wait)
                held.callback(shared.give_back, hold)
                shared.take(hold, wait=wait)
            yield shared

    def lasting_rows(self, query: str) -> list[tuple[Any, ...]]:
        """For a small query that each call of a loop would repeat. Do not change the list."""
        with self._working(Hold()) as shared:
            answers = {} if shared.is_writable else shared.answers
            if query not in answers:
                with self._query() as cursor:
                    answers[query] = cursor.execute(query).fetchall()
            return answers[query]

    def refuse_if_read_only(self) -> None:
        if self.read_only:
            raise CorpusdbError(f"{self.path} was opened read-only.")
        if not self.can_write and os.path.isfile(self.path):
            raise CorpusdbError(f"{self.path} is read-only. To change it, work on a copy.")

    def refuse_beside_jobs(self, refusal: str) -> None:
        """Call it while writing, before removing what another thread's results might rest on."""
        if any(job.thread != threading.get_ident() for job in list(self._shared().jobs)):
            raise CorpusdbError(f"{refusal} while another job is learning. Try again after it.")

    def rest(self) -> None:
        """Let go of the file at once, unless it is in use."""
        if self._file:
            self._file.rest()

    def close(self) -> None:
        """Forget temporary objects and roll back the user's transaction. Any call reopens."""
        with self._lock, translated_errors():
            self.user.close()
            self.rest()
            self._file = None
            self._spare.clear()
            self._kept.close()

    @contextmanager
    def _query(self) -> Iterator[Connection]:
        """The thread's cursor, for one query."""
        with self._working(Hold()):
            cursor = self._cursor()
            try:
                with file.running(cursor):
                    yield cursor
            except CorpusdbError:
                # Any error ends a transaction, and the caller may have more to ask.
                if self._work.has_snapshot:
                    file.roll_back(cursor)
                    cursor.begin()
                raise

    @contextmanager
    def _working(self, hold: Hold, create: bool = False, wait: bool = True) -> Iterator[SharedFile]:
        work = self._work
        if hold.writable:
            self._end_snapshot(work)
        with self.holding(hold, create, wait) as shared:
            work.depth += 1
            try:
                if work.depth == 1 and shared.is_writable and not hold.writable:
                    self._cursor().begin()
                    work.has_snapshot = True
                yield shared
                if work.depth == 1:
                    self._end_snapshot(work)
                    # A new cursor takes a millisecond. One that saw an error is not used again.
                    if work.cursor and work.made_from and not shared.is_joined:
                        self._spare.append((work.cursor, work.made_from))
                        work.cursor = None
            finally:
                work.depth -= 1
                if not work.depth:
                    cursor, work.cursor, work.made_from = work.cursor, None, None
                    work.has_snapshot = False
                    if cursor:
                        cursor.close()

    def _end_snapshot(self, work: _Work) -> None:
        if work.has_snapshot and work.cursor:
            work.has_snapshot = False
            with translated_errors():
                work.cursor.commit()

    @property
    def _work(self) -> _Work:
        work: _Work = vars(self._threads).setdefault("work", _Work())
        return work

    def _cursor(self) -> Connection:
        work, shared = self._work, self._shared()
        while not work.cursor or work.made_from is not shared.connection:
            try:
                work.cursor, work.made_from = self._spare.pop()
            except IndexError:
                work.cursor, work.made_from = self._new_cursor(), shared.connection
        return work.cursor

    def _new_cursor(self) -> Connection:
        return self._shared().cursor().execute(_AS_WE_EXPECT)

    def _shared(self) -> SharedFile:
        if shared := self._file:
            return shared
        with self._lock:
            self._file = self._file or shared_file(self.path)
            self._file.memory_limit = self.memory_limit or self._file.memory_limit
            return self._file

    def _upgrade(self, create: bool, wait: bool) -> SharedFile:
        """An older file that cannot be written to is read through an upgraded copy."""
        with self._lock:
            shared = self._shared()
            if not self.can_write and shared is shared_file(self.path):
                from corpusdb.formats.scratch import scratch_folder

                folder = self._kept.enter_context(scratch_folder())
                shared = shared_file(file.copy_into(str(folder), shared.path))
                shared.memory_limit = self.memory_limit
            try:
                shared.take(hold := Hold(writable=True), create=create, wait=wait)
            finally:
                shared.give_back(hold)
            self._file = shared
            return shared
