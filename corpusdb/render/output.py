"""The one place where rows are printed."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

from corpusdb.errors import CorpusdbError
from corpusdb.formats.delimited import as_text, inert, lines_of
from corpusdb.render.table import BOLD, MATCH, Screen, draw
from corpusdb.result import Kind, Result

FORMATS = ("table", "csv", "tsv", "json")
# A terminal shows this many rows. A file or a pipe gets them all, in tables of PAGE_ROWS.
TABLE_ROWS = 1000
PAGE_ROWS = 10_000


def say(message: str) -> None:
    """Notes, warnings and errors go to standard error."""
    print(inert(message), file=sys.stderr)


def say_notes(rows: Result) -> None:
    width = screen_of(sys.stderr).width
    for note in rows.notes:
        if width and "\n" not in note:
            note = textwrap.fill(note, width, break_long_words=False, break_on_hyphens=False)
        say(note)


def screen_of(stream: IO[str]) -> Screen:
    if not stream.isatty():
        return Screen()
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return Screen(shutil.get_terminal_size().columns, has_colour=not is_plain)


def write_rows(rows: Result, format: str, stream: IO[str], screen: Screen | None = None) -> None:
    """Write the rows. If a table is cut short, a note that says so is added to `rows.notes`."""
    screen = screen or screen_of(stream)
    if format == "json":
        stream.writelines(lines_of(rows, format))
    elif not rows.columns:
        return
    elif format == "table":
        if _write_table(rows.summary or rows, stream, screen):
            rows.notes.append(
                f"Only the first {TABLE_ROWS:,} rows are shown. "
                "Write to a file, or choose tsv, csv or json, to get them all."
            )
    else:
        lines = lines_of(rows, format)
        stream.writelines(map(inert, lines) if screen.width else lines)


def file_format(path: str, asked: str | None) -> str:
    """The format of a file of rows: the one asked for, else the one that its name says.

    >>> file_format("rows.XLSX", None), file_format("rows.tsv.gz", None), file_format("a", "csv")
    ('xlsx', 'tsv', 'csv')
    """
    named = Path(path.lower().removesuffix(".gz")).suffix[1:]
    if named == "xlsx" and (asked or path.lower().endswith(".gz")):
        raise CorpusdbError("A .xlsx file is a workbook: it takes no --format and no .gz.")
    if asked or named in (*FORMATS, "xlsx"):
        return asked or named
    if not path or named not in ("", "txt", "conllu", "sql", "yaml"):
        raise CorpusdbError("Name a .xlsx, .csv, .tsv, .json or .txt file, or give a --format.")
    return "table"


def write_to(path: str, rows: Result, format: str, replace: bool) -> None:
    from corpusdb.formats.output import new_file, open_text
    from corpusdb.formats.rows import write_file

    if format != "table":
        return write_file(rows, Path(path), format, replace)
    with new_file(Path(path), replace) as draft, open_text(draft) as stream:
        write_rows(rows, format, stream)


def _write_table(rows: Result, stream: IO[str], screen: Screen) -> bool:
    """Whether rows were left out."""
    kind = rows.kinds.get(rows.columns[-1])
    if kind is Kind.DOCUMENT:
        for *_, document in rows.rows:
            text = as_text(document).removesuffix("\n") + "\n"
            stream.write(inert(text) if screen.width else text)
        return False
    remaining = iter(rows.rows)
    shown = list(islice(remaining, TABLE_ROWS if screen.width else PAGE_ROWS))
    while True:
        lines = _trees(shown, screen) if kind is Kind.TREE else draw(rows, shown, screen)
        stream.writelines(f"{line}\n" for line in lines)
        if screen.width:
            return next(remaining, None) is not None
        if not (shown := list(islice(remaining, PAGE_ROWS))):
            return False
        stream.write("\n")


def _trees(shown: Iterable[Sequence[Any]], screen: Screen) -> Iterator[str]:
    for index, (*heading, tree) in enumerate(shown):
        yield from [""] * (index > 0)
        yield screen.paint(inert("  ".join(map(as_text, heading))), BOLD)
        for line in inert(as_text(tree)).split("\n"):
            yield screen.paint(line, MATCH if "  ◀ " in line else "")
