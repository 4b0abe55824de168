"""The files that this process has open, and letting go of them for a fork, an exit or a client."""

import atexit
import os
import threading
from contextlib import suppress
from functools import cache, wraps
from typing import Any, Protocol
from weakref import WeakValueDictionary

import duckdb

from corpusdb.errors import CorpusdbError

KEEPER = "corpusdb keeper"
"""The name of each thread that looks after an open file."""
_LAST_WAIT_SECONDS = 0.25


class File(Protocol):
    path: str

    def rest(self) -> None:
        """Let go of it at once, unless it is in use."""

    def start_afresh(self) -> object:
        """Forget its DuckDB instance without closing it, and give that."""


_files: "WeakValueDictionary[str, File]" = WeakValueDictionary()
_files_lock = threading.Lock()
_inherited: list[object] = []


def registered(file: File) -> File:
    """The first of its path that is still in use."""
    with _files_lock:
        return _files.setdefault(file.path, file)


@cache
def make_way_for_connect() -> None:
    """DuckDB refuses a notebook's `connect` to a file that a loop has left open for reading.

    It has no hook for that, and closing after each call would make a loop half as slow again.
    """
    connect = duckdb.connect

    @wraps(connect)
    def connect_after_us(*given: Any, **options: Any) -> duckdb.DuckDBPyConnection:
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
        if thread.name == KEEPER:
            thread.join(_LAST_WAIT_SECONDS)


def _start_afresh() -> None:
    """A forked child has the parent's instances without their threads, and must not close them."""
    _inherited.extend(found.start_afresh() for found in list(_files.values()))


atexit.register(_leave)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_rest_all, after_in_child=_start_afresh)
