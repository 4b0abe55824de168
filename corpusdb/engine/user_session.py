"""What the user's own SQL leaves behind it: temporary objects, settings and an open transaction."""

import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import duckdb

from corpusdb.cancellation import turn
from corpusdb.engine.connection import Connection
from corpusdb.engine.sharing import Hold, SharedFile
from corpusdb.errors import CorpusdbError

_TEMPORARIES = """
SELECT 'table', lower(table_name) FROM information_schema.tables WHERE table_catalog = 'temp'
UNION ALL SELECT 'variable', name FROM duckdb_variables()
UNION ALL SELECT 'database', database_name FROM duckdb_databases()
WHERE NOT internal AND database_name NOT IN ('memory', $1)
"""
_MACROS = (
    "SELECT 'macro', lower(function_name) FROM duckdb_functions() WHERE database_name = 'temp'"
)


class UserSession:
    def __init__(self) -> None:
        self.in_transaction = False
        self.temporaries: set[tuple[str, str]] = set()
        """As (kind, name), where a view is a "table" too."""
        self.settings: list[str] = []
        """The SET statements so far, which a new connection repeats."""
        self._has_state = False
        self._cursor: Connection | None = None
        self._made_from: Connection | None = None
        self._user: int | None = None
        self._turn = threading.Lock()
        self._pin = ExitStack()

    @contextmanager
    def cursor(self, shared: SharedFile, only_reads: bool) -> Iterator[Connection]:
        """Until the session has something to remember, queries run side by side without it."""
        if only_reads and not self._has_state:
            with shared.cursor() as cursor:
                yield cursor
            return
        if self._user == threading.get_ident():
            raise CorpusdbError("The rows of the last query are still being read.")
        with turn(self._turn):
            try:
                self._user = threading.get_ident()
                yield self._connect(shared)
            finally:
                self._user = None

    def note_temporaries(self, shared: SharedFile, statement: str) -> None:
        assert self._cursor
        # Listing the functions is slow, so it is done only if they may have changed.
        macros = {found for found in self.temporaries if found[0] == "macro"}
        if re.search("macro|function", statement, re.IGNORECASE) or (
            macros and re.search("rollback|abort", statement, re.IGNORECASE)
        ):
            macros = set(self._cursor.execute(_MACROS).fetchall())
        found = self._cursor.execute(_TEMPORARIES, [shared.catalog]).fetchall()
        self.temporaries = macros | set(found)

    def note_what_stays(self, shared: SharedFile, statements: str, is_writable: bool) -> None:
        """Keep the file open if closing it would lose the user's transaction or tables."""
        assert self._cursor
        with suppress(duckdb.Error):
            self._cursor.abort()
        try:
            ids = [self._cursor.execute("SELECT txid_current()").fetchall() for _ in range(2)]
            self.in_transaction = ids[0] == ids[1]
            self.note_temporaries(shared, statements)
        except duckdb.TransactionException:
            self.in_transaction = True
        leaves_more = re.search(r"\b(prepare|temp|temporary)\b", statements, re.IGNORECASE)
        self._has_state = bool(
            self.in_transaction
            or self.temporaries
            or self.settings
            or leaves_more
            or self._has_state
        )
        before, self._pin = self._pin, ExitStack()
        with before:
            if self.in_transaction or (self.temporaries and shared.is_joined):
                shared.take(hold := Hold(is_writable and self.in_transaction, _refuse_to_wait))
                self._pin.callback(shared.give_back, hold)
            elif shared.is_joined:
                self._disconnect()

    def close(self) -> None:
        self._disconnect()
        self._pin.close()
        self.in_transaction = self._has_state = False
        self.temporaries, self.settings = set(), []

    def _connect(self, shared: SharedFile) -> Connection:
        if self._cursor and self._made_from is shared.connection:
            return self._cursor
        if self.temporaries and shared.is_joined:
            raise CorpusdbError(
                f"{shared.path} has been opened with duckdb.connect since the temporary objects "
                "were made, and cannot be read together with them. Close that connection, or "
                "call db.close() to forget them."
            )
        self._disconnect()
        self.temporaries, self.in_transaction = set(), False
        self._cursor, self._made_from = shared.cursor(), shared.connection
        for setting in self.settings:
            self._cursor.execute(setting).fetchall()
        return self._cursor

    def _disconnect(self) -> None:
        cursor, self._cursor, self._made_from = self._cursor, None, None
        if cursor:
            with suppress(duckdb.Error):
                cursor.close()


def _refuse_to_wait() -> None:
    raise CorpusdbError(
        "A transaction or temporary table keeps the database open for reading only. "
        "End it, or close the connection that it belongs to."
    )
