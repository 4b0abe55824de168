"""Opening the database file: settings, the lock, and files that are not ours."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import duckdb

from corpusdb.errors import CorpusdbError
from corpusdb.store import schema
from corpusdb.store.text import identifier, literal

Connection = duckdb.DuckDBPyConnection

LOCK_WAIT_SECONDS = 5.0
MEMORY = ":memory:"
# The oldest DuckDB that can open the file.
STORAGE_VERSION = "v1.4.0"
_SETTINGS = """
SET autoinstall_known_extensions = false;
SET python_enable_replacements = false;
SET enable_progress_bar = false;
"""


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        raise CorpusdbError(str(error)) from error
    except RuntimeError as error:
        # This is how DuckDB reports Ctrl-C.
        if "Query interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise


def scratch() -> Connection:
    """A connection to no file."""
    return duckdb.connect().execute(_SETTINGS)


def create_file(path: str) -> None:
    with scratch() as connection:
        connection.execute(
            f"ATTACH {literal(path)} AS new (TYPE duckdb, STORAGE_VERSION '{STORAGE_VERSION}')"
        )


def open_file(
    path: str, modes: Sequence[bool], session: Connection | None, wait: bool = True
) -> tuple[Connection, bool]:
    """Open in the first mode (read-only or not) that is free, waiting briefly for the lock.

    With a `session` the file is attached to it. Without, it is opened as `duckdb.connect` would,
    so that a notebook's own connection can share it.
    """
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        for read_only in modes:
            try:
                return _open(path, read_only, session), read_only
            except duckdb.Error as error:
                failure = error
        holder = re.search(r"lock is held in (.*?\(PID \d+\))", str(failure))
        if not holder and "already open" not in str(failure):
            raise _unopenable(path, failure) from failure
        if not wait or time.monotonic() > deadline:
            who = holder[1] if holder else "another process"
            raise CorpusdbError(f"{path} is locked by {who}. Try again when that has finished.")
        time.sleep(0.02)


def _open(path: str, read_only: bool, session: Connection | None) -> Connection:
    if session is None:
        return duckdb.connect(path, read_only=read_only).execute(_SETTINGS)
    return session.execute(
        f"ATTACH {literal(path)} AS corpusdb (TYPE duckdb, READ_ONLY {read_only}); USE corpusdb;"
        f"SET temp_directory = {literal(path + '.tmp')}"
    )


def close_file(connection: Connection, session: Connection | None) -> None:
    if session is None:
        connection.close()
    else:
        session.execute("USE memory; DETACH corpusdb")


def _unopenable(path: str, failure: Exception) -> CorpusdbError:
    if "not a valid DuckDB" in str(failure):
        return not_ours(path)
    if "different configuration" in str(failure) or "file handle conflict" in str(failure):
        return CorpusdbError(f"{path} is open in another mode in this process. Close it there.")
    return CorpusdbError(f"Cannot open {path}: {failure}")


def not_ours(path: str) -> CorpusdbError:
    return CorpusdbError(f"{path} is not a corpusdb database. It was left untouched.")


def stored_version(connection: Connection, path: str) -> int:
    """The file's format version, or 0 if it holds nothing yet."""
    with suppress(duckdb.CatalogException, duckdb.BinderException):
        for (version,) in connection.execute("SELECT version FROM corpusdb_format").fetchall():
            schema.refuse_newer(path, version)
            return int(version)
    used = "FROM information_schema.tables WHERE table_catalog = current_database()"
    if connection.execute(used).fetchall():
        raise not_ours(path)
    return 0


def copy_to_memory(connection: Connection) -> Connection:
    """For an older file that cannot be written to, and so is upgraded in memory."""
    [(name,)] = connection.execute("SELECT current_database()").fetchall()
    return connection.execute(
        f"ATTACH '{MEMORY}' AS upgraded; COPY FROM DATABASE {identifier(name)} TO upgraded;"
        "USE upgraded"
    )


def is_missing(path: str) -> bool:
    return not os.path.exists(path) or (os.path.isfile(path) and os.path.getsize(path) == 0)
