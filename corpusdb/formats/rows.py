"""Rows in a file of their own."""

from pathlib import Path

from corpusdb.errors import CorpusdbError
from corpusdb.formats.delimited import lines_of
from corpusdb.formats.output import new_file, open_text
from corpusdb.formats.source import Source
from corpusdb.formats.workbook import Workbook
from corpusdb.result import Result

FORMATS = ("csv", "tsv", "json", "xlsx")


def write_file(rows: Result, path: Path, format: str | None = None, replace: bool = False) -> None:
    """The format is by default the one that the extension names. `rows.notes` may grow."""
    format = format or Source.of_path(path).suffix[1:]
    if format not in FORMATS:
        raise CorpusdbError(f"The name {path} must end in .csv, .tsv, .json or .xlsx.")
    with new_file(path, replace) as draft:
        if format == "xlsx":
            workbook = Workbook()
            workbook.add(rows)
            workbook.save(draft)
        else:
            with open_text(draft) as stream:
                stream.writelines(lines_of(rows, format))
