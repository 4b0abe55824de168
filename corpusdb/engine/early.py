"""Starting DuckDB on another thread, while the program imports the rest of itself."""

import threading
from collections.abc import Callable
from contextlib import suppress

import duckdb

_connect = duckdb.connect
_begun: list[Callable[[], list[duckdb.DuckDBPyConnection]]] = []


def begin() -> None:
    made = []

    def make() -> None:
        # Whatever goes wrong here will go wrong again where it can be reported.
        with suppress(duckdb.Error):
            made.append(connection := _connect())
            # The first statement builds the parser.
            connection.execute("SELECT 1").fetchall()

    def wait() -> list[duckdb.DuckDBPyConnection]:
        thread.join()
        return made

    (thread := threading.Thread(target=make)).start()
    _begun.append(wait)


def instance() -> duckdb.DuckDBPyConnection:
    """A connection to no file: the one that was begun, or a new one."""
    with suppress(IndexError):
        return _begun.pop()().pop()
    return _connect()
