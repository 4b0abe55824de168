"""Rows as CSV for spreadsheets, or as TSV and JSON with exact values."""

import json
import math
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from corpusdb.result import Result

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ESCAPES = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_UNSEEN = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)?([eE][+-]?[0-9]+)?")
# Spreadsheets in much of Europe split at semicolons.
_CSV_QUOTED = re.compile('[",;\t\r\n]')
# R's read.delim takes a bare quotation mark anywhere in a field as opening one, and loses rows.
_TSV_QUOTED = re.compile('["\t\r\n]')


def lines_of(rows: Result, format: str) -> Iterator[str]:
    """Once the last line is read, `rows.notes` says whether text was changed for spreadsheets."""
    if format == "json":
        return _json(rows)
    return _csv(rows) if format == "csv" else _separated(rows, _tsv_cell, "\t")


def without_controls(text: str) -> str:
    """Control characters as pictures of themselves, except tabs and line ends."""
    return text if text.isprintable() else _ESCAPES.sub(lambda found: inert(found[0]), text)


def inert(text: str) -> str:
    """Text that a terminal shows rather than obeys. Each character stays one character."""
    return _CONTROL.sub(lambda c: chr(0x2400 + ord(c[0])) if c[0] < " " else "\ufffd", text)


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


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list | tuple | bool):
        return json.dumps(_plain(value), ensure_ascii=False)
    return "" if value is None else str(value)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _csv(rows: Result) -> Iterator[str]:
    guarded, first = 0, ""

    def cell(value: Any) -> str:
        nonlocal guarded, first
        text = as_text(value)
        if isinstance(value, str) and _FORMULA.match(text) and not _NUMBER.fullmatch(text):
            text = f"'{text}"
            guarded, first = guarded + 1, first or text[:20]
        text = without_controls(text)
        return _quoted(text) if _CSV_QUOTED.search(text) else text

    yield from _separated(rows, cell, ",")
    if guarded:
        cells = "1 cell" if guarded == 1 else f"{guarded:,} cells"
        rows.notes.append(
            f"An apostrophe was put before the text of {cells}, as in {first}, so that a "
            "spreadsheet does not take it for a formula. xlsx, tsv and json keep text as it is."
        )


def _tsv_cell(value: Any) -> str:
    text = as_text(value)
    return _quoted(text) if _TSV_QUOTED.search(text) else text


def _separated(rows: Result, cell: Callable[[Any], str], separator: str) -> Iterator[str]:
    yield separator.join(map(cell, rows.columns)) + "\n"
    for row in rows.rows:
        # Readers skip a blank line.
        yield (separator.join(map(cell, row)) or '""') + "\n"


def _json(rows: Result) -> Iterator[str]:
    keys: list[str] = []
    for column in rows.columns:
        while column in keys:
            column += "_1"
        keys.append(column)
    opening, encode = "[", json.JSONEncoder(ensure_ascii=False).encode
    for row in rows.rows:
        line = encode(dict(zip(keys, map(_plain, row), strict=True)))
        yield opening + _UNSEEN.sub(lambda c: f"\\u{ord(c[0]):04x}", line)
        opening = ",\n "
    yield "[]\n" if opening == "[" else "]\n"
