"""Results sent to a file."""

import os
from pathlib import Path
from typing import IO, TYPE_CHECKING

from corpusdb.errors import CorpusdbError
from corpusdb.formats.output import new_file, refuse_database
from corpusdb.render.output import FORMATS

if TYPE_CHECKING:
    from corpusdb.formats.workbook import Workbook


class Redirection:
    def __init__(self, database: str) -> None:
        self.database = database
        self.path: str | None = None
        self.file: IO[str] | None = None
        self.workbook: Workbook | None = None
        """In place of a file of text. It gets a sheet for each result, and is saved on closing."""
        self.format: str | None = None
        """What the file's extension asks for."""

    def open(self, path: str, *, replace: bool, append: bool) -> None:
        refuse_database(path, self.database)
        extension = os.path.splitext(path)[1][1:].lower()
        if append and extension == "xlsx":
            raise CorpusdbError("A workbook cannot be added to. Choose another file.")
        self.close()
        if os.path.isfile(path) and os.path.getsize(path) and not (replace or append):
            raise CorpusdbError(f"{path} exists. Use --replace or --append.")
        # Opening it now shows at once whether it can be written.
        self.file = open(  # noqa: SIM115
            path, "a" if append or extension == "xlsx" else "w", encoding="utf-8", newline=""
        )
        self.path, self.format = path, extension if extension in FORMATS else None
        if extension == "xlsx":
            from corpusdb.formats.workbook import Workbook

            self.workbook = Workbook()

    def close(self) -> None:
        path, file, workbook = self.path, self.file, self.workbook
        self.path = self.file = self.workbook = self.format = None
        if file:
            file.close()
        if path and workbook:
            with new_file(Path(path), replace=True) as draft:
                workbook.save(draft)
