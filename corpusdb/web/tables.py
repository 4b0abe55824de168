"""A result as a table, whose rows lead to their sentences, or as a file to download."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from flask import request, send_file
from werkzeug import Response

from corpusdb.cancellation import check
from corpusdb.errors import CorpusdbError
from corpusdb.formats.delimited import as_text, lines_of
from corpusdb.formats.rows import FORMATS
from corpusdb.formats.workbook import Workbook
from corpusdb.progress import WATCHER
from corpusdb.render.table import formatted
from corpusdb.result import Kind, Marked, Result
from corpusdb.web.calls import Call
from corpusdb.web.pages import Refused, page_number, pieces
from corpusdb.web.workbench import bench

PAGE_ROWS = 100
_COUNTS = ("count", "n_s", "n_sp", "n", "words", "sentences", "total")
_TEXTS = ("conllu", "txt", "md", "tex", "yaml")
_TYPES = {"csv": "text/csv", "tsv": "text/tab-separated-values", "json": "application/json"}


class Cell(NamedTuple):
    pieces: list[tuple[str, bool]]
    style: str
    link: str | None


class Paging(NamedTuple):
    number: int
    size: int
    has_next: bool
    total: int | None = None


@dataclass
class Table:
    headings: list[tuple[str, bool]]
    """With whether the column holds numbers."""
    rows: list[list[Cell]]
    paging: Paging | None = None


def table_of(result: Result, call: Call | None = None, is_paged: bool = True) -> Table:
    """The page that the address asks for. What cannot be run again has only a first, longer one."""
    size = PAGE_ROWS if is_paged else 10 * PAGE_ROWS
    shown, start = result.summary or result, (page_number() - 1) * size
    total = len(shown.rows) if isinstance(shown.rows, list) else None
    rows = list(islice(checked(shown.rows), start, start + size + 1))
    table = laid_out(shown, rows[:size], call if result.behind else None)
    if not is_paged:
        result.notes += [f"Only the first {size:,} rows are shown."] * (len(rows) > size)
        return table
    return replace(table, paging=Paging(page_number(), size, len(rows) > size, total))


def laid_out(result: Result, rows: Sequence[Sequence[Any]], call: Call | None = None) -> Table:
    """With a `call`, a row's count opens the sentences behind it, or else a cell at its end."""
    names = [c for c in result.columns if not (bench().is_public and c == "source")]
    columns = [
        formatted(name, [row[i] for row in rows], result)
        for i, name in enumerate(result.columns)
        if name in names
    ]
    is_linked = bool(call and call.only_reads)
    counts = [c.name for c in columns if c.is_number and c.name in _COUNTS]
    counts = counts or [c.name for c in columns if result.kinds.get(c.name) is Kind.RANK]
    table = Table([(column.name, column.is_number) for column in columns], [])
    table.headings += [("", False)] * (is_linked and not counts)
    wraps = {column.name for column in columns if any(len(text) > 40 for text in column.cells)}
    for i, row in enumerate(rows):
        record = dict(zip(result.columns, row, strict=True))
        link = behind(call, record) if call and is_linked else None
        cells = []
        for column in columns:
            value, text = column.values[i], column.cells[i]
            kind = result.kinds.get(column.name)
            is_drawn = kind in (Kind.TREE, Kind.DOCUMENT)
            if type(value) is int and (column.name in _COUNTS or column.name.startswith("n_")):
                text = f"{value:,}"
            marked = pieces(value, kind) if isinstance(value, Marked) else None
            style = (
                "n"
                if column.is_number
                else "drawn"
                if is_drawn
                else "text" * (column.name in wraps)
            )
            leads = link if counts[:1] == [column.name] and value else None
            cells.append(
                Cell(marked or [(as_text(value) if is_drawn else text, False)], style, leads)
            )
        table.rows.append(
            cells + [Cell([("sentences", False)], "", link)] * (is_linked > bool(counts))
        )
    return table


def behind(call: Call, row: Mapping[str, object], **more: object) -> str:
    """The address of the sentences behind a row."""
    plain = {name: v for name, v in row.items() if v is None or isinstance(v, str | int)}
    return call.at("behind", _row=json.dumps(plain, ensure_ascii=False), **more)


def checked(rows: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    """Rows that can be cancelled between them, up to the limit if there is one."""
    most = bench().most_rows
    for count, row in enumerate(rows):
        check()
        if count == most:
            raise Refused(f"A public workbench gives at most {most:,} rows. Ask for fewer.")
        if count % 500 == 499 and (watcher := WATCHER.get()):
            watcher("Reading rows", count + 1, None)
        yield row


def public_part(result: Result) -> Result:
    """Its rows, checked. A public workbench does not say where its files lie."""
    kept = [i for i, c in enumerate(result.columns) if not (bench().is_public and c == "source")]
    rows = ([row[i] for i in kept] for row in checked(result.rows))
    return replace(result, columns=[result.columns[i] for i in kept], rows=rows)


def download(result: Result, name: str) -> Response:
    """The file is written whole before it is sent, so a slow reader never holds the database."""
    format, result = request.args["_format"], public_part(result)
    if format not in (*FORMATS, *_TEXTS):
        raise CorpusdbError(f"The formats are {', '.join([*FORMATS, *_TEXTS])}.")
    file = tempfile.TemporaryFile()  # noqa: SIM115
    if format == "xlsx":
        (workbook := Workbook()).add(result)
        workbook.save(file)
    elif format in FORMATS:
        file.writelines(line.encode() for line in lines_of(result, format))
    else:
        file.writelines(as_text(row[-1]).encode() for row in result.rows)
    file.seek(0)
    kind = _TYPES.get(format, "application/octet-stream" if format == "xlsx" else "text/plain")
    return send_file(file, kind, as_attachment=True, download_name=f"{name}.{format}")
