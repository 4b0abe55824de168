"""Rows in a file of their own."""

from pathlib import Path

from corpusdb.formats.delimited import lines_of
from corpusdb.formats.output import new_file, open_text
from corpusdb.formats.workbook import Workbook
from corpusdb.result import Result

FORMATS = ("csv", "tsv", "json", "xlsx")


def write_file(rows: Result, path: Path, format: str, replace: bool = False) -> None:
    """In one of `FORMATS`. `rows.notes` may grow."""
    with new_file(path, replace) as draft:
        if format == "xlsx":
            workbook = Workbook()
            workbook.add(rows)
            workbook.save(draft)
        else:
            with open_text(draft) as stream:
                stream.writelines(lines_of(rows, format))
