"""Tables with named columns, as people and spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from corpusdb.errors import FormatError
from corpusdb.formats import workbook
from corpusdb.formats.source import Source

Row = tuple[int, list[str]]
"""A line's number, and its cells."""
_DELIMITERS = "\t,;|"
_TITLE_LINES = 20


class Sheet(NamedTuple):
    rows: list[tuple[int, dict[str, str]]]
    delimiter: str | None


def read_sheet(
    source: Source,
    required: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    bare_quotes: bool = False,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and its cells by column name, skipping blank rows and any title.

    With `bare_quotes`, a quote in a tab-separated file is text, and never opens a field.
    """
    aliases, missing = aliases or {}, list(required)
    table = _Table(source)
    for line, delimiter, cells in sorted(table.first_rows(), key=lambda row: row[0]):
        header = _names(cells, aliases)
        if not (absent := [name for name in required if name not in header]):
            rows = table.rows(line - 1, delimiter, bare_quotes and delimiter == "\t")
            width = max(map(header.index, required)) + 1
            return _records(source, (line, header), rows, width, aliases)
        missing = min(missing, absent, key=len)
    raise FormatError(source.name, 1, f"the header needs a column named {', '.join(missing)}")


def read_any_sheet(source: Source, likely: Collection[str]) -> Sheet:
    """As `read_sheet`, when the names of the columns are not known, though some are `likely`."""
    table = _Table(source)
    filled = [row for row in table.first_rows() if any(row[2])]
    # The delimiter is the one that cuts the most lines into as many cells as each other.
    shapes = Counter((delimiter, len(cells)) for _, delimiter, cells in filled if len(cells) > 1)
    delimiter = max(shapes, key=lambda s: (shapes[s], s[1]))[0] if shapes else table.delimiters[0]
    top = [(line, _names(cells, {})) for line, by, cells in filled if by == delimiter]
    if not top:
        raise FormatError(source.name, None, "there is no header and no row")
    line, header = _header_among(top, likely)
    rows = _records(source, (line, header), table.rows(line - 1, delimiter), 1, {})
    return Sheet(list(rows), delimiter)


def _header_among(rows: Sequence[Row], likely: Collection[str]) -> Row:
    """A title is narrower than the table under it, or else a blank line sets it apart."""
    width = median_low(_width(cells) for _, cells in rows[len(rows) // 2 :])
    wide = [row for row in rows if _width(row[1]) >= width and 2 * sum(map(bool, row[1])) >= width]
    named = (row for row in wide[:-1] if any(name in likely for name in row[1]))
    first, *others = wide or rows
    is_apart = len(others) > 1 and others[0][0] > first[0] + 1
    return next(named, first) if is_apart or first[0] > 1 else first


def _width(cells: Sequence[str]) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell), default=0)


def column_name(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.strip().lower())


def _names(cells: Sequence[str], aliases: Mapping[str, str]) -> list[str]:
    return [aliases.get(name, name) for name in map(column_name, cells)]


def _records(
    source: Source, heading: Row, rows: Iterable[Row], width: int, aliases: Mapping[str, str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """The first of `rows` is the header itself, which may take several lines."""
    line, header = heading
    for name in header:
        if name and header.count(name) > 1:
            raise FormatError(source.name, line, f"two columns are named {name!r}")
    for line, cells in islice(rows, 1, None):
        if not any(cells) or _names(cells, aliases) == header:
            continue
        if len(cells) < width or any(cells[len(header) :]):
            cause = f"the header has {len(header)} columns, but this row has {len(cells)}"
            raise FormatError(source.name, line, cause)
        yield line, dict(zip(header, cells, strict=False))


class _Table:
    """The cells of a workbook, or lines of text whose delimiter is still to be found."""

    def __init__(self, source: Source) -> None:
        self.source, self.cells, self.lines = source, list[list[str]](), list[str]()
        self.delimiters: Sequence[str | None] = [None]
        if source.suffix in workbook.SUFFIXES:
            self.cells = [
                [_composed(c).strip() for c in row] for row in workbook.read_cells(source)
            ]
        else:
            self.lines = list(io.StringIO(_composed(source.read_text()), newline=None))
            self.delimiters = _DELIMITERS

    def first_rows(self) -> Iterator[tuple[int, str | None, list[str]]]:
        """Those that may be the header, read with each delimiter."""
        for delimiter in self.delimiters:
            for line, cells in islice(self.rows(0, delimiter, strict=False), _TITLE_LINES):
                yield line, delimiter, cells

    def rows(
        self, start: int, delimiter: str | None, bare_quotes: bool = False, strict: bool = True
    ) -> Iterator[Row]:
        if delimiter is None:
            yield from enumerate(self.cells[start:], start + 1)
        elif bare_quotes:
            for line, text in enumerate(self.lines[start:], start + 1):
                yield line, [_unwrap(cell.strip()) for cell in text.split(delimiter)]
        else:
            yield from self._quoted(start, delimiter, strict)

    def _quoted(self, start: int, delimiter: str, strict: bool) -> Iterator[Row]:
        lines = islice(self.lines, start, None)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        line = start + 1
        try:
            for cells in reader:
                yield line, [cell.strip() for cell in cells]
                line = start + reader.line_num + 1
        except csv.Error as error:
            if strict:
                cause = f"check this row's quotes ({error})"
                raise FormatError(self.source.name, line, cause) from None


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\0", "")


def _unwrap(cell: str) -> str:
    wrapped = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip() if wrapped else cell
