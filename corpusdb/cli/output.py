"""The one place where rows are printed."""

import json
import math
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import IO, Any

from corpusdb.cli.table import BOLD, MATCH, Screen, draw, inert
from corpusdb.rows import Rows

__all__ = ["FORMATS", "TABLE_ROWS", "inert", "say", "say_notes", "screen_of", "write_rows"]

FORMATS = ("table", "csv", "tsv", "json")
# A terminal shows this many rows. A file or a pipe gets them all, in tables of PAGE_ROWS.
TABLE_ROWS = 1000
PAGE_ROWS = 10_000
# Columns that hold a document of their own, printed as it is.
_DOCUMENTS = ("sql", "conllu", "yaml", "markdown", "latex", "grex")
_ESCAPES = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_UNSEEN = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# Spreadsheets in much of Europe split at semicolons.
_CSV_QUOTED = re.compile('[",;\t\r\n]')
# A quotation mark inside a field needs no escape, so most sentences reach `cut` unchanged.
_TSV_QUOTED = re.compile('^"|[\t\r\n]')


def say(message: str) -> None:
    """Notes, warnings and errors go to standard error."""
    print(inert(message), file=sys.stderr)


def say_notes(rows: Rows) -> None:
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


def write_rows(rows: Rows, format: str, stream: IO[str], screen: Screen | None = None) -> None:
    """Write the rows. If a table is cut short, a note that says so is added to `rows.notes`."""
    screen = screen or screen_of(stream)
    if format == "json":
        _write_json(rows, stream)
    elif not rows.columns:
        return
    elif format == "table":
        if _write_table(rows.summary or rows, stream, screen):
            rows.notes.append(
                f"Only the first {TABLE_ROWS:,} rows are shown. "
                "Write to a file, or choose tsv, csv or json, to get them all."
            )
    else:
        cell, separator = (_csv_cell, ",") if format == "csv" else (_tsv_cell, "\t")
        lines = _separated(rows, cell, separator)
        stream.writelines(map(inert, lines) if screen.width else lines)


def _plain(value: Any) -> Any:
    """A value that JSON can hold."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):
        return float(value) if Decimal(repr(float(value))) == value else str(value)
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list | tuple | bool):
        return json.dumps(_plain(value), ensure_ascii=False)
    return "" if value is None else str(value)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _csv_cell(value: Any) -> str:
    text = _text(value)
    if isinstance(value, str) and _FORMULA.match(text):
        text = f"'{text}"
    if not text.isprintable():
        text = _ESCAPES.sub(lambda found: inert(found[0]), text)
    return _quoted(text) if _CSV_QUOTED.search(text) else text


def _tsv_cell(value: Any) -> str:
    text = _text(value)
    return _quoted(text) if _TSV_QUOTED.search(text) else text


def _separated(rows: Rows, cell: Callable[[Any], str], separator: str) -> Iterator[str]:
    yield separator.join(map(cell, rows.columns)) + "\n"
    for row in rows.rows:
        # Readers skip a blank line.
        yield (separator.join(map(cell, row)) or '""') + "\n"


def _write_json(rows: Rows, stream: IO[str]) -> None:
    keys: list[str] = []
    for column in rows.columns:
        while column in keys:
            column += "_1"
        keys.append(column)
    opening, encode = "[", json.JSONEncoder(ensure_ascii=False).encode
    for row in rows.rows:
        line = encode(dict(zip(keys, map(_plain, row), strict=True)))
        stream.write(opening + _UNSEEN.sub(lambda c: f"\\u{ord(c[0]):04x}", line))
        opening = ",\n "
    stream.write("[]\n" if opening == "[" else "]\n")


def _write_table(rows: Rows, stream: IO[str], screen: Screen) -> bool:
    """Whether rows were left out."""
    is_plan = list(rows.columns) == ["explain_key", "explain_value"]
    if is_plan or (len(rows.columns) == 1 and rows.columns[0] in _DOCUMENTS):
        for *_, document in rows.rows:
            text = _text(document).removesuffix("\n") + "\n"
            stream.write(inert(text) if screen.width else text)
        return False
    remaining = iter(rows.rows)
    shown = list(islice(remaining, TABLE_ROWS if screen.width else PAGE_ROWS))
    while True:
        is_trees = rows.columns[-1] == "tree" and any("\n" in _text(row[-1]) for row in shown)
        lines = _trees(shown, screen) if is_trees else draw(rows, shown, screen)
        stream.writelines(f"{line}\n" for line in lines)
        if screen.width:
            return next(remaining, None) is not None
        if not (shown := list(islice(remaining, PAGE_ROWS))):
            return False
        stream.write("\n")


def _trees(shown: Iterable[Sequence[Any]], screen: Screen) -> Iterator[str]:
    for index, (*heading, tree) in enumerate(shown):
        yield from [""] * (index > 0)
        yield screen.paint(inert("  ".join(map(_text, heading))), BOLD)
        for line in inert(_text(tree)).split("\n"):
            yield screen.paint(line, MATCH if "  ◀ " in line else "")
