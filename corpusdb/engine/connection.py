"""Opening the database file: settings, the lock, and files that are not ours."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import duckdb

from corpusdb.engine import schema
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError

Connection = duckdb.DuckDBPyConnection

LOCK_WAIT_SECONDS = 5.0
LOCK_POLL_SECONDS = 0.02
MEMORY = ":memory:"
# The oldest DuckDB that can open the file.
STORAGE_VERSION = "v1.4.0"
_OTHER_MODE = "different configuration|file handle conflict"
_FULL_DISK = re.compile(
    r'file "[^"]*": (No space left on device|File too large|Disk quota exceeded)'
)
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
        if full := _FULL_DISK.search(str(error)):
            message = f"There is no room left on the disk ({full[0]}). Nothing stored was lost."
            raise CorpusdbError(message) from error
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
    """Made under another name, so that no process meets half a header."""
    draft = f"{path}.{os.getpid()}.new"
    try:
        with scratch() as connection:
            connection.execute(
                f"ATTACH {literal(draft)} AS new (TYPE duckdb, STORAGE_VERSION '{STORAGE_VERSION}')"
            )
        # Unlike a rename, a link cannot replace what another process has just made.
        with suppress(OSError):
            os.link(draft, path)
        if is_missing(path):
            os.replace(draft, os.path.realpath(path))
    except (duckdb.IOException, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]
        raise CorpusdbError(f"Cannot create {path}: {cause}.") from error
    finally:
        with suppress(OSError):
            os.remove(draft)


def can_write(path: str) -> bool:
    """DuckDB keeps its log beside the file, so the folder counts too."""
    return os.access(path, os.W_OK) and os.access(os.path.dirname(path), os.W_OK)


def refuse_foreign(path: str, session: Connection | None, wait: bool) -> None:
    """Look before writing where there is a log, which a writer would fold into the file."""
    if os.path.exists(f"{path}.wal"):
        connection, _ = open_file(path, [True, False], session, wait)
        try:
            stored_version(connection, path)
        finally:
            close_file(connection, session)


def open_file(
    path: str, modes: Sequence[bool], session: Connection | None, wait: bool = True
) -> tuple[Connection, bool]:
    """Open in the first mode (read-only or not) that is free, waiting briefly for the lock.

    With a `session` the file is attached to it. Without, it is opened as `duckdb.connect` would,
    so that a notebook's own connection can share it.
    """
    if not _may_be_duckdb(path):
        raise not_ours(path)
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        failures = []
        for read_only in modes:
            try:
                return _open(path, read_only, session), read_only
            except duckdb.Error as error:
                failures.append(error)
        said = " ".join(map(str, failures))
        holder = re.search(r"lock is held in (.*?\(PID \d+\))", said)
        is_locked = re.search("Could not set lock|lock is held|already open", said)
        is_open_here = all(re.search(_OTHER_MODE, str(failure)) for failure in failures)
        if not is_locked and not is_open_here:
            raise _unopenable(path, failures[-1]) from failures[-1]
        if not wait or time.monotonic() > deadline:
            if is_open_here:
                raise CorpusdbError(
                    f"{path} is open in another mode in this process. Close it there."
                )
            who = holder[1] if holder else "another process"
            raise CorpusdbError(f"{path} is locked by {who}. Try again when that has finished.")
        time.sleep(LOCK_POLL_SECONDS)


def _may_be_duckdb(path: str) -> bool:
    """DuckDB would open a CSV file as a database, and download an extension for a SQLite one."""
    if not os.path.isfile(path):
        return False
    # Closing any descriptor of a file drops all of this process's locks on it.
    with suppress(OSError):
        for descriptor in os.listdir("/dev/fd"):
            with suppress(OSError):
                if os.path.samestat(os.fstat(int(descriptor)), os.stat(path)):
                    return True
    with suppress(OSError), open(path, "rb") as stream:
        return stream.read(12)[8:] == b"DUCK"
    return True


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
    return CorpusdbError(f"Cannot open {path}: {failure}")


def not_ours(path: str) -> CorpusdbError:
    return CorpusdbError(f"{path} is not a corpusdb database. It was left untouched.")


def no_database(path: str) -> CorpusdbError:
    return CorpusdbError(
        f"There is no database at {path}. Check the path, or start one with "
        "`corpusdb load` or `corpusdb demo`."
    )


def stored_version(connection: Connection, path: str) -> int:
    """The file's format version, or 0 if it holds nothing yet."""
    with suppress(duckdb.CatalogException, duckdb.BinderException):
        for (version,) in connection.execute("SELECT version FROM corpusdb_format").fetchall():
            if not isinstance(version, int):
                raise not_ours(path)
            schema.refuse_newer(path, version)
            return version
    used = "FROM information_schema.tables WHERE table_catalog = current_database()"
    if connection.execute(used).fetchall():
        raise not_ours(path)
    return 0


def upgrade(connection: Connection, version: int) -> None:
    with transaction(connection):
        connection.execute(schema.upgrade_script(version))
        if version == 1:
            schema.mend_feature_views(connection)


def upgraded_copy(path: str, folder: str) -> str:
    """Stands in for an older file that cannot be written to."""
    import shutil

    copy = os.path.join(folder, "upgraded.duckdb")
    for end in ("", ".wal"):
        if os.path.exists(path + end):
            shutil.copyfile(path + end, copy + end)
    with _open(copy, False, None) as connection:
        upgrade(connection, stored_version(connection, path))
    return copy


@contextmanager
def transaction(connection: Connection) -> Iterator[None]:
    connection.begin()
    try:
        yield
        connection.commit()
    except BaseException:
        with suppress(duckdb.Error):
            connection.abort()
        with suppress(duckdb.Error):
            connection.rollback()
        raise


def is_missing(path: str) -> bool:
    return not os.path.exists(path) or (os.path.isfile(path) and os.path.getsize(path) == 0)
