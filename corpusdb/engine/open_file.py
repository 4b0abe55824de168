"""Opening and closing the database file, for the one thread whose turn it is. See sharing.py."""

import os
import time
from contextlib import suppress
from typing import Any

import duckdb

from corpusdb.engine import connection as file
from corpusdb.engine import leftovers, schema
from corpusdb.engine.connection import CATALOG, MEMORY, Connection, OpenHere
from corpusdb.engine.text import literal
from corpusdb.engine.upgrade import upgrade

# A writer that has not asked again for so long has gone.
ASKING_SECONDS = 1.0


class Outdated(Exception):
    """The file is in an older format, and only a hold for writing can upgrade it."""


class OpenFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self.connection: Connection | None = None
        """While the file is open, the connection that cursors are made from."""
        self.catalog = "memory" if path == MEMORY else CATALOG
        self.is_writable = False
        self.memory_limit: str | None = None
        self.answers: dict[str, list[tuple[Any, ...]]] = {}
        """By query, for as long as the file stays open and nobody can write to it."""
        self._instance: Connection | None = None
        self._limit_set: str | None = None
        # An empty file that a waiting writer keeps touching, so that all readers let go.
        self._request = f"{path}.waiting"

    @property
    def is_joined(self) -> bool:
        """Whether the connection is one that the user opened with `duckdb.connect`."""
        return self.connection is not None and self.connection is not self._instance

    def _open(self, writable: bool, create: bool) -> bool:
        """Whether this has made the file."""
        is_new = self.path != MEMORY and not os.path.exists(self.path)
        if self.path == MEMORY:
            self.connection = self._instance = file.scratch()
            self.is_writable = True
        else:
            self._lock(writable, create)
        assert self.connection
        try:
            version = file.stored_version(self.connection, self.path)
            if version == 0 and not create and self.path != MEMORY:
                raise file.no_database(self.path)
            if version < schema.VERSION:
                if not writable and self.path != MEMORY:
                    raise Outdated
                upgrade(self.connection, version)
        except BaseException:
            self._close()
            raise
        return is_new and version == 0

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
        self.connection = None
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

    def _limit_memory(self) -> None:
        if self.memory_limit != self._limit_set and self.connection:
            limit, self.memory_limit = self.memory_limit, self._limit_set
            self.connection.execute(f"SET memory_limit = {literal(limit)}")
            self.memory_limit = self._limit_set = limit

    def _remove(self) -> None:
        assert self.connection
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

    def _ask_for_it(self) -> None:
        with suppress(OSError):
            os.close(os.open(self._request, os.O_CREAT | os.O_WRONLY, 0o666))
            os.utime(self._request)

    def _stop_asking(self) -> None:
        with suppress(OSError):
            os.remove(self._request)

    def _is_asked_for(self) -> bool:
        with suppress(OSError):
            return abs(time.time() - os.path.getmtime(self._request)) < ASKING_SECONDS
        return False


def _instance_for(path: str) -> Connection:
    if not os.access(os.path.dirname(path), os.W_OK):
        import tempfile

        path = os.path.join(tempfile.gettempdir(), f"corpusdb-{os.path.basename(path)}")
    leftovers.sweep(path)
    spill = literal(leftovers.beside(path, "tmp"))
    return file.scratch().execute(f"SET temp_directory = {spill}")
