"""Opening the database file once: settings, a refused lock, and files that are not ours."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb

from corpusdb.cancellation import stoppable
from corpusdb.engine import early, leftovers, schema
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError

Connection = duckdb.DuckDBPyConnection

MEMORY = ":memory:"
CATALOG = "corpusdb"
"""What the file is attached as."""
# The oldest DuckDB that can open the file.
STORAGE_VERSION = "v1.4.0"
_OUR_HEADER = b"DUCK" + (67).to_bytes(4, "little")
SETTINGS = """
SET autoinstall_known_extensions = false;
-- The first can take two joins that differ in the columns they give for one, and lose rows. The
-- second reads a feature after the joins, once for each match and not for each distinct bundle.
SET disabled_optimizers = 'common_subplan,projection_pullup';
SET python_enable_replacements = false;
SET enable_progress_bar = false;
"""
_OTHER_MODE = re.compile("different configuration|file handle conflict")
_FULL_DISK = re.compile(
    r'file "[^"]*": (No space left on device|File too large|Disk quota exceeded)'
)
_connect = duckdb.connect


class Locked(CorpusdbError):
    """Someone else has the file, for now."""


class OpenHere(Locked):
    """Another connection of this process has the file."""


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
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


@contextmanager
def running(connection: Connection) -> Iterator[Connection]:
    """Around a query that Ctrl-C or a `Cancellation` may stop."""
    with translated_errors():
        try:
            with stoppable(connection.interrupt):
                yield connection
        except duckdb.InterruptException as error:
            # The user's own SET max_execution_time.
            if "time" in str(error).lower():
                raise
            raise KeyboardInterrupt from None


def scratch() -> Connection:
    """A connection to no file."""
    return early.instance().execute(SETTINGS)


def create_file(path: str) -> None:
    """Made under another name, so that no process meets half a header."""
    draft = leftovers.beside(path, "new")
    try:
        with scratch() as connection:
            connection.execute(
                f"ATTACH {literal(draft)} AS new (TYPE duckdb, STORAGE_VERSION '{STORAGE_VERSION}')"
            )
        # Unlike a rename, a link cannot replace what another process has just made.
        try:
            os.link(draft, path)
        except FileExistsError:
            with suppress(FileNotFoundError):
                if not os.path.getsize(path):
                    os.replace(draft, path)
        except OSError:
            if is_missing(path):
                os.replace(draft, path)
    except (duckdb.IOException, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]
        raise CorpusdbError(f"Cannot create {path}: {cause}.") from error
    finally:
        with suppress(OSError):
            os.remove(draft)


def can_write(path: str) -> bool:
    """DuckDB keeps its log beside the file, so the folder counts too."""
    return os.access(path, os.W_OK) and os.access(os.path.dirname(path), os.W_OK)


def attach(instance: Connection, path: str, writable: bool) -> None:
    """Lock the file, for an instance whose temporary tables and settings outlive the lock."""
    before = _identity(path)
    # Closing any descriptor of a file drops all of this process's locks on it.
    if _is_open_here(before):
        raise _open_here(path)
    # DuckDB would open a CSV file as a database, and download an extension for a SQLite one.
    if not (header := _header(path)).startswith(b"DUCK") and _identity(path) == before is not None:
        raise not_ours(path)
    # Look first where there is a log, which a writer would fold into somebody else's file.
    if writable and os.path.exists(f"{path}.wal"):
        attach(instance, path, writable=False)
        try:
            stored_version(instance, path)
        finally:
            detach(instance)
    if _identity(path) == before is not None:
        # Should the file be removed this very moment, DuckDB makes another, in its newest format.
        version = f", STORAGE_VERSION '{STORAGE_VERSION}'" * (writable and header == _OUR_HEADER)
        with _opening(path, before):
            instance.execute(
                f"ATTACH {literal(path)} AS {CATALOG} "
                f"(TYPE duckdb, READ_ONLY {not writable}{version}); USE {CATALOG}.main"
            )
        if _identity(path) == before:
            return
        detach(instance)
    raise _removed(path)


def detach(instance: Connection) -> None:
    instance.execute(f"USE memory.main; DETACH {CATALOG}")


def join(path: str, writable: bool) -> tuple[Connection, bool]:
    """Share the connection that a notebook has opened, and say whether it can write."""
    if not writable:
        with suppress(OpenHere), _opening(path, _identity(path)):
            return _connect(path, read_only=True).execute(SETTINGS), False
    with _opening(path, _identity(path)):
        return _connect(path).execute(SETTINGS), True


@contextmanager
def _opening(path: str, identity: tuple[int, int] | None) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        said = str(error)
        if _OTHER_MODE.search(said) or f"(PID {os.getpid()})" in said:
            raise _open_here(path) from None
        if re.search("Could not set lock|lock is held|already open", said):
            holder = re.search(r"(?:lock is held|already open) in\s+(.*?\(PID \d+\))", said)
            who = holder[1] if holder else "another process"
            raise Locked(f"{path} is locked by {who}. Try again when that has finished.") from None
        if _identity(path) != identity:
            raise _removed(path) from None
        if "not a valid DuckDB" in said:
            raise not_ours(path) from error
        raise CorpusdbError(f"Cannot open {path}: {error}") from error


def _identity(path: str | int) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return None


def _is_open_here(identity: tuple[int, int] | None) -> bool:
    with suppress(OSError):
        return bool(identity) and identity in (_identity(int(n)) for n in os.listdir("/dev/fd"))
    return False


def _header(path: str) -> bytes:
    """DuckDB's mark and the storage version. What cannot be read is left for DuckDB to explain."""
    if not os.path.isfile(path):
        return b""
    with suppress(OSError), open(path, "rb") as stream:
        return stream.read(16)[8:]
    return b"DUCK"


def _open_here(path: str) -> OpenHere:
    return OpenHere(f"{path} is open in another mode in this process. Close it there.")


def _removed(path: str) -> Locked:
    return Locked(f"{path} was removed while it was being opened. Try again.")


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


def copy_into(folder: str, path: str) -> str:
    import shutil

    copy = os.path.join(folder, "upgraded.duckdb")
    for end in ("", ".wal"):
        if os.path.exists(path + end):
            shutil.copyfile(path + end, copy + end)
    return copy


@contextmanager
def transaction(connection: Connection) -> Iterator[None]:
    connection.begin()
    try:
        yield
        connection.commit()
    except BaseException:
        roll_back(connection)
        raise


def roll_back(connection: Connection) -> None:
    with suppress(duckdb.Error):
        connection.abort()
    with suppress(duckdb.Error):
        connection.rollback()


def is_missing(path: str) -> bool:
    try:
        return os.path.getsize(path) == 0 and os.path.isfile(path)
    except OSError:
        return True
