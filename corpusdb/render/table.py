"""Rows laid out as a table that fits the terminal, or with one line a row for a file or a pipe."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from numbers import Number
from typing import Any

from corpusdb.formats.delimited import by_value, inert
from corpusdb.render.widths import cut, widest_line, width_of, wrap
from corpusdb.result import Kind, Marked, Result, percentage

BOLD, DIM, MATCH = "1", "2", "1;36"
GAP = 2
# Off a terminal nothing wraps, but columns past this width go on in another panel.
PAGE_WIDTH = 160
# Text wraps no narrower than this.
NARROW = 24
LONGEST_RULE = 40
LEAST_CONTEXT = 12
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


@dataclass(frozen=True)
class Screen:
    """Where a table goes. `width` is None off a terminal."""

    width: int | None = None
    has_colour: bool = False

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.has_colour and style and text else text


@dataclass
class _Column:
    name: str
    values: Sequence[Any]
    cells: list[str]
    is_number: bool
    """Or anything else that stands against the right edge, on one line."""
    width: int
    kind: Kind | None = None

    def least(self, narrow: int = NARROW) -> int:
        return self.width if self.is_number else min(self.width, max(narrow, width_of(self.name)))


def draw(rows: Result, shown: Sequence[Sequence[Any]], screen: Screen) -> Iterator[str]:
    """The lines of a table. What is too wide even when wrapped is split into panels."""
    by_column = zip(*shown, strict=True) if shown else [()] * len(rows.columns)
    columns = [
        formatted(n, values, rows) for n, values in zip(rows.columns, by_column, strict=True)
    ]
    if Kind.KEYWORD in map(rows.kinds.get, rows.columns):
        yield from _panel(_concordance(columns, rows, screen), screen)
    elif _fit(columns, screen):
        yield from _panel(columns, screen)
    elif len(shown) == 1:
        names = formatted("column", rows.columns, rows)
        cells = [column.cells[0] for column in columns]
        values = _Column("value", shown[0], cells, False, max(5, *map(widest_line, cells)))
        yield from _panel([names, values], screen)
    else:
        for index, panel in enumerate(_panels(columns, rows, screen)):
            yield from [""] * (index > 0)
            yield from _panel(panel, screen)


def _concordance(columns: list[_Column], rows: Result, screen: Screen) -> list[_Column]:
    """The two contexts share what room is left, and are cut rather than wrapped."""
    *others, left, match, right = columns
    taken = _span([*(column.width for column in others), 0, min(match.width, LONGEST_RULE), 0])
    room = max(2 * LEAST_CONTEXT, (screen.width or PAGE_WIDTH) - taken)
    before = formatted(left.name, [cut(v, room // 2, keeps_end=True) for v in left.values], rows)
    before.is_number = True
    after = [cut(value, room - before.width, keeps_end=False) for value in right.values]
    return [*others, before, match, formatted(right.name, after, rows)]


def formatted(name: str, values: Sequence[Any], rows: Result) -> _Column:
    kinds = {*map(type, values)} - {type(None)}
    is_number = bool(kinds) and bool not in kinds and all(issubclass(k, Number) for k in kinds)
    floats = [] if kinds <= {str, int} else [v for v in values if isinstance(v, float)]
    kind = rows.kinds.get(name)
    number = percentage if kind is Kind.SHARE else _decimals(floats)

    def cell(value: Any) -> str:
        if value is None:
            return rows.missing
        # A p value is never 0, but it can be too small for a float.
        if kind is Kind.P_VALUE and value == 0:
            return "<1e-300"
        return number(value) if isinstance(value, float) else inert(_text(value)).replace("\t", " ")

    name, cells = inert(name), by_value(cell, values)
    return _Column(name, values, cells, is_number, max(1, *map(widest_line, {name, *cells})), kind)


def _decimals(values: list[float]) -> Callable[[float], str]:
    """One number of decimals for a column: four digits of its largest, two of its smallest.

    >>> list(map(_decimals([12.3456, 0.5, 1e-30]), [12.3456, 0.5, 1e-30]))
    ['12.35', '0.50', '1.0e-30']
    """
    sizes = [abs(value) for value in values if 1e-4 <= abs(value) < 1e15] or [1.0]
    largest, smallest = (math.floor(math.log10(size)) for size in (max(sizes), min(sizes)))
    places = max(1, 3 - largest, 1 - smallest)
    while places > 1 and all(round(size, places - 1) == size for size in sizes):
        places -= 1
    return lambda v: f"{v:.{places}f}" if not v or 1e-4 <= abs(v) < 1e15 else f"{v:.1e}"


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}={_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_text, value))}]"
    return "NULL" if value is None else str(value).lower() if type(value) is bool else str(value)


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def _fit(columns: Sequence[_Column], screen: Screen, narrow: int = NARROW) -> bool:
    if screen.width is None:
        return _span([column.width for column in columns[:-1]]) <= PAGE_WIDTH
    return _span([column.least(narrow) for column in columns]) <= screen.width


def _panels(columns: list[_Column], rows: Result, screen: Screen) -> list[list[_Column]]:
    """Runs of columns that fit, each led by those that tell the rows apart."""
    count = len(columns[0].cells)
    keys: list[_Column] = []
    distinct = 1
    for column in columns[:5]:
        more = len(set(zip(*(key.cells for key in [*keys, column]), strict=True)))
        if more > distinct:
            keys, distinct = [*keys, column], more
    if distinct < count or _span([key.width for key in keys]) > (screen.width or PAGE_WIDTH) // 2:
        keys = [formatted("#", range(1, count + 1), rows)]
        columns = keys + columns
    panels: list[list[_Column]] = [[]]
    for column in columns:
        # There is always another panel, so long text gets more than the least room.
        if panels[-1] and not _fit([*panels[-1], column], screen, 2 * NARROW):
            panels.append([key for key in keys if key is not column])
        panels[-1].append(column)
    return [panels[0], *(_without_blank_rows(panel, keys) for panel in panels[1:])]


def _without_blank_rows(panel: list[_Column], keys: list[_Column]) -> list[_Column]:
    own = [column.cells for column in panel if all(column is not key for key in keys)]
    kept = [any(cells) for cells in zip(*own, strict=True)]
    return [
        replace(c, values=[*compress(c.values, kept)], cells=[*compress(c.cells, kept)])
        if any(kept)
        else c
        for c in panel
    ]


def _widths(columns: Sequence[_Column], screen: Screen) -> list[int]:
    """The widest columns give way first."""
    widths = [column.width for column in columns]
    if screen.width is None:
        return widths
    for cap in range(min(max(widths), screen.width), 0, -1):
        widths = [max(column.least(), min(column.width, cap)) for column in columns]
        if _span(widths) <= screen.width:
            break
    return widths


def _panel(columns: Sequence[_Column], screen: Screen) -> Iterator[str]:
    widths = _widths(columns, screen)
    last, gap = len(columns) - 1, " " * GAP

    def pad(index: int, text: str, size: int | None = None) -> str:
        room = " " * (widths[index] - (width_of(text) if size is None else size))
        return room + text if columns[index].is_number else text if index == last else text + room

    names = [pad(i, screen.paint(c.name, BOLD), width_of(c.name)) for i, c in enumerate(columns)]
    yield gap.join(names)
    rules = [width if screen.width else min(width, LONGEST_RULE) for width in widths]
    rules = [max(rule, width_of(column.name)) for rule, column in zip(rules, columns, strict=True)]
    yield screen.paint(gap.join(pad(i, "─" * rule, rule) for i, rule in enumerate(rules)), DIM)
    if screen == Screen() and not any("\n" in "".join(column.cells) for column in columns):
        # Nothing wraps and nothing is painted, and there may be a great many rows.
        padded = [by_value(partial(pad, i), column.cells) for i, column in enumerate(columns)]
        yield from (gap.join(cells).rstrip(" ") for cells in zip(*padded, strict=True))
        return
    for row in range(len(columns[0].cells)):
        cells = [
            _statement(column.cells[row], width, screen)
            if column.kind is Kind.STATEMENT
            else _lines(column.cells[row], column.values[row], width, screen)
            for column, width in zip(columns, widths, strict=True)
        ]
        for line in range(max(map(len, cells))):
            yield gap.join(
                pad(index, *(cell[line] if line < len(cell) else ("", 0)))
                for index, cell in enumerate(cells)
            ).rstrip(" ")


def _lines(cell: str, value: Any, width: int, screen: Screen) -> list[tuple[str, int]]:
    """Each line of a cell, painted, with its width."""
    lines = []
    for start, end in wrap(cell, width):
        text = cell[start:end]
        size = width_of(text)
        if isinstance(value, Marked):
            text = _highlight(cell, value.spans, screen, start, end)
        elif value is None:
            text = screen.paint(text, DIM)
        if screen.width and _RIGHT_TO_LEFT.search(text):
            # Or a terminal that reorders text would pull the next columns into this one.
            text = f"\u200e{text}\u200e"
        lines.append((text, size))
    return lines


def _statement(cell: str, width: int, screen: Screen) -> list[tuple[str, int]]:
    """It wraps under its own indent, and its details are dim."""
    lines = []
    for number, paragraph in enumerate(cell.split("\n")):
        text = paragraph.lstrip(" └")
        margin = paragraph.removesuffix(text)
        for line, size in _lines(text, text, max(1, width - len(margin)), screen):
            lines.append((margin + screen.paint(line, DIM * bool(number)), len(margin) + size))
            margin = " " * len(margin)
    return lines


def _highlight(
    text: str, spans: Sequence[tuple[int, int]], screen: Screen, start: int, end: int
) -> str:
    """A stretch of the text, with the spans in colour."""
    painted = ""
    for first, after in spans:
        first, after = max(first, start), min(after, end)
        if first < after:
            painted += text[start:first] + screen.paint(text[first:after], MATCH)
            start = after
    return painted + text[start:end]
