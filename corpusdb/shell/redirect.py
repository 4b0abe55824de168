"""Results sent to a file."""

import os
from typing import IO

from corpusdb.errors import CorpusdbError
from corpusdb.render.output import FORMATS


class Redirection:
    def __init__(self, database: str) -> None:
        self.database = os.path.expanduser(database)
        self.file: IO[str] | None = None
        self.format: str | None = None
        """What the file's extension asks for."""

    def open(self, path: str, *, replace: bool, append: bool) -> None:
        if self._is_database(path):
            raise CorpusdbError(f"{path} is a database. Choose another file.")
        if os.path.isfile(path) and os.path.getsize(path) and not (replace or append):
            raise CorpusdbError(f"{path} exists. Use --replace or --append.")
        self.close()
        self.file = open(path, "a" if append else "w", encoding="utf-8", newline="")  # noqa: SIM115
        extension = os.path.splitext(path)[1][1:].lower()
        self.format = extension if extension in FORMATS else None

    def close(self) -> None:
        file, self.file, self.format = self.file, None, None
        if file:
            file.close()

    def _is_database(self, path: str) -> bool:
        """Ours under any name, even before it exists, its log, or any other DuckDB file."""
        for base in (self.database, os.path.realpath(self.database)):
            for ours in (base, f"{base}.wal", f"{base}.tmp"):
                if os.path.realpath(path) == os.path.realpath(ours):
                    return True
                if os.path.exists(path) and os.path.exists(ours) and os.path.samefile(path, ours):
                    return True
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as file:
            return file.read(12)[8:] == b"DUCK"
