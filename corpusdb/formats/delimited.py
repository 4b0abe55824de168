"""Rows as CSV for spreadsheets, or as TSV and JSON with exact values."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from operator import countOf
from types import NoneType
from typing import Any, TypeVar

from corpusdb.result import Result, how_many

T = TypeVar("T")
_BATCH_ROWS = 1000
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
    if format == "csv":
        return _csv(rows)
    return (line for columns in _cells(rows, _tsv_cell) for line in _lines(columns, "\t"))


def without_controls(text: str) -> str:
    """Control characters as pictures of themselves, except tabs and line ends."""
    return text if text.isprintable() else _ESCAPES.sub(lambda found: inert(found[0]), text)


def inert(text: str) -> str:
    """Text that a terminal shows rather than obeys. Each character stays one character."""
    if text.isprintable():
        return text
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


def by_value(show: Callable[[Any], T], column: Sequence[Any]) -> list[T]:
    """`show` of each value of a column, called once for those that repeat."""
    # To a dictionary 1, 1.0 and True are one value, and a list is none.
    if not {*map(type, column)} <= {str, int, NoneType}:
        return list(map(show, column))
    return list(map({value: show(value) for value in {*column}}.__getitem__, column))


class _Guarded(str):
    """A cell whose text was changed so that it is no formula."""


def _csv(rows: Result) -> Iterator[str]:
    guarded, first = 0, ""
    for columns in _cells(rows, _csv_cell):
        for column in columns:
            if count := countOf(map(type, column), _Guarded):
                first = first or next(cell for cell in column if type(cell) is _Guarded)
                guarded += count
        yield from _lines(columns, ",")
    if guarded:
        shown = first[1:-1].replace('""', '"') if first[0] == '"' else first
        rows.notes.append(
            f"An apostrophe was put before the text of {how_many(guarded, 'cells')}, as in "
            f"{shown[:20]}, so that a spreadsheet does not take it for a formula. xlsx, tsv and "
            "json keep text as it is."
        )


def _csv_cell(value: Any) -> str:
    text = as_text(value)
    is_formula = isinstance(value, str) and _FORMULA.match(text) and not _NUMBER.fullmatch(text)
    text = without_controls(f"'{text}" if is_formula else text)
    text = _quoted(text) if _CSV_QUOTED.search(text) else text
    return _Guarded(text) if is_formula else text


def _tsv_cell(value: Any) -> str:
    text = as_text(value)
    return _quoted(text) if _TSV_QUOTED.search(text) else text


def _cells(rows: Result, cell: Callable[[Any], str]) -> Iterator[list[list[str]]]:
    """The header, then each batch of rows, by column."""
    remaining, batch = iter(rows.rows), [rows.columns]
    while batch:
        yield [by_value(cell, column) for column in zip(*batch, strict=True)]
        batch = list(islice(remaining, _BATCH_ROWS))


def _lines(columns: Sequence[Sequence[str]], separator: str) -> list[str]:
    # Readers skip a blank line.
    return [(line or '""') + "\n" for line in map(separator.join, zip(*columns, strict=True))]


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
