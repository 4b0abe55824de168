"""The one place where rows are printed."""

import csv
import json
import math
import re
import sys
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice
from typing import IO, Any

from corpusdb.rows import Marked, Rows

FORMATS = ("table", "csv", "tsv", "json")
TABLE_ROWS = 500
# Columns that hold a document of their own, printed as it is.
_DOCUMENTS = ("sql", "conllu", "yaml", "markdown", "latex", "grex")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def say(message: str) -> None:
    """Notes, warnings and errors go to standard error."""
    print(inert(message), file=sys.stderr)


def inert(text: str) -> str:
    """Text that a terminal shows rather than obeys. Each character stays one character."""
    return _CONTROL.sub(lambda c: chr(0x2400 + ord(c[0])) if c[0] < " " else "\ufffd", text)


def write_rows(rows: Rows, format: str, stream: IO[str]) -> None:
    if format == "json":
        _write_json(rows, stream)
    elif not rows.columns:
        return
    elif format == "table":
        _write_table(rows.summary or rows, stream)
    else:
        cell = _spreadsheet_cell if format == "csv" else _text
        if stream.isatty():
            cell = lambda value, plain=cell: inert(plain(value))  # type: ignore[misc]  # noqa: E731
        writer = csv.writer(stream, delimiter="," if format == "csv" else "\t", lineterminator="\n")
        writer.writerow(map(cell, rows.columns))
        writer.writerows(map(cell, row) for row in rows.rows)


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
    if isinstance(value, dict | list | tuple | bool):
        return json.dumps(_plain(value), ensure_ascii=False)
    return "" if value is None else str(value)


def _spreadsheet_cell(value: Any) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else _text(value)


def _write_json(rows: Rows, stream: IO[str]) -> None:
    keys: list[str] = []
    for column in rows.columns:
        while column in keys:
            column += "_1"
        keys.append(column)
    opening = "["
    for row in rows.rows:
        line = json.dumps(dict(zip(keys, map(_plain, row), strict=True)), ensure_ascii=False)
        stream.write(opening + _CONTROL.sub(lambda c: f"\\u{ord(c[0]):04x}", line))
        opening = ",\n "
    stream.write("[]\n" if opening == "[" else "]\n")


def _write_table(rows: Rows, stream: IO[str]) -> None:
    if len(rows.columns) == 1 and rows.columns[0] in _DOCUMENTS:
        for (document,) in rows.rows:
            text = _text(document).removesuffix("\n") + "\n"
            stream.write(inert(text) if stream.isatty() else text)
        return
    remaining = iter(rows.rows)
    shown = list(islice(remaining, TABLE_ROWS))
    if rows.columns[-1] == "tree":
        for *heading, tree in shown:
            stream.write(inert(f"{'  '.join(map(_text, heading))}\n{tree}\n\n"))
    else:
        _draw(rows, shown, stream)
    if next(remaining, None) is not None:
        say(
            f"Only the first {TABLE_ROWS} rows are shown. --format tsv, csv or json gives them all."
        )


def _draw(rows: Rows, shown: list[Sequence[Any]], stream: IO[str]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(column: str, value: Any) -> Text:
        if value is None:
            return Text(rows.missing, style="dim")
        if isinstance(value, float):
            if column in rows.percent:
                return Text(f"{value:.1%}")
            return Text(f"{value:,.1f}" if abs(value) >= 1000 else f"{value:.4g}")
        text = Text(inert(_text(value)))
        for start, end in value.spans if isinstance(value, Marked) else ():
            text.stylize("bold cyan", start, end)
        return text

    console = Console(file=stream, width=None if stream.isatty() else 10_000, highlight=False)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    cells = [list(map(cell, rows.columns, row)) for row in shown]
    for index, column in enumerate(rows.columns):
        is_number = any(type(row[index]) in (int, float) for row in shown)
        # Only long columns give way in a narrow terminal.
        width = max([len(column), *(row[index].cell_len for row in cells)])
        table.add_column(
            Text(inert(column)),
            justify="right" if is_number else "left",
            overflow="fold",
            no_wrap=width <= 20 and 10 * len(rows.columns) <= console.width,
        )
    for row in cells:
        table.add_row(*row)
    with console.capture() as captured:
        console.print(table)
    stream.writelines(line.rstrip() + "\n" for line in captured.get().splitlines())
