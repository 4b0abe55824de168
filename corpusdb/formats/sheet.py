"""Delimited text with named columns, as people and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from corpusdb.errors import FormatError
from corpusdb.formats.source import Source

_TITLE_LINES = 20


def read_sheet(
    source: Source,
    required: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    bare_quotes: bool = False,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and its cells by column name, skipping blank rows and any title.

    With `bare_quotes`, a quote in a tab-separated file is text, and never opens a field.
    """
    text = unicodedata.normalize("NFC", source.read_text()).replace("\0", "")
    lines = list(io.StringIO(text, newline=None))
    at, delimiter, header = _find_header(source, lines, required, aliases or {})
    rows = _rows(source, lines, at + 1, delimiter, bare_quotes and delimiter == "\t")
    width = max(header.index(name) for name in required) + 1
    for line, cells in rows:
        if not any(cells) or _names(cells, aliases or {}) == header:
            continue
        if len(cells) < width or any(cells[len(header) :]):
            cause = f"the header has {len(header)} columns, but this row has {len(cells)}"
            raise FormatError(source.name, line, cause)
        yield line, dict(zip(header, cells, strict=False))


def _names(cells: Sequence[str], aliases: Mapping[str, str]) -> list[str]:
    names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
    return [aliases.get(name, name) for name in names]


def _find_header(
    source: Source, lines: Sequence[str], required: Sequence[str], aliases: Mapping[str, str]
) -> tuple[int, str, list[str]]:
    missing = list(required)
    for at, text in enumerate(lines[:_TITLE_LINES]):
        for delimiter in "\t,;|":
            header = _names([cell.strip().strip('"') for cell in text.split(delimiter)], aliases)
            absent = [name for name in required if name not in header]
            if not absent:
                for name in header:
                    if name and header.count(name) > 1:
                        raise FormatError(source.name, at + 1, f"two columns are named {name!r}")
                return at, delimiter, header
            missing = min(missing, absent, key=len)
    raise FormatError(source.name, 1, f"the header needs a column named {', '.join(missing)}")


def _rows(
    source: Source, lines: Sequence[str], start: int, delimiter: str, bare_quotes: bool
) -> Iterator[tuple[int, list[str]]]:
    if bare_quotes:
        for line, text in enumerate(lines[start:], start + 1):
            yield line, [_unwrap(cell.strip()) for cell in text.split(delimiter)]
        return
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise FormatError(source.name, line, f"check this row's quotes ({error})") from None


def _unwrap(cell: str) -> str:
    wrapped = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip() if wrapped else cell
