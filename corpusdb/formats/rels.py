"""DISRPT .rels files of 2021, 2023 and 2025: one discourse relation a row."""

import re
from dataclasses import dataclass

from corpusdb.errors import FormatError
from corpusdb.formats.sheet import read_sheet
from corpusdb.formats.source import Source

Ranges = tuple[tuple[int, int], ...]
"""Runs of words, counted from 1 through the document, both ends included."""

_REQUIRED = ("doc", "unit1_toks", "unit2_toks", "dir", "label")
_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?")


@dataclass(frozen=True)
class RelsRow:
    line: int
    document: str
    units: tuple[Ranges, Ranges]
    texts: tuple[str, str]
    arrow: str
    label: str
    orig_label: str
    rel_type: str | None


def read_rels(source: Source) -> list[RelsRow]:
    rows = []
    for line, cells in read_sheet(source, _REQUIRED, bare_quotes=True):
        try:
            rows.append(_row(line, cells))
        except ValueError as error:
            raise FormatError(source.name, line, str(error)) from None
    return rows


def _row(line: int, cells: dict[str, str]) -> RelsRow:
    for name in _REQUIRED:
        if not cells[name]:
            raise ValueError(f"{name} is empty")
    arrow = cells["dir"].replace(" ", "")
    if arrow not in ("1>2", "1<2"):
        raise ValueError(f"dir is {cells['dir']!r}; it must be 1>2 or 1<2")
    rel_type = cells.get("rel_type", "").lower()
    return RelsRow(
        line,
        cells["doc"],
        (parse_ranges(cells["unit1_toks"]), parse_ranges(cells["unit2_toks"])),
        (cells.get("unit1_txt", ""), cells.get("unit2_txt", "")),
        arrow,
        cells["label"],
        cells.get("orig_label") or cells["label"],
        None if rel_type in ("", "_", "none") else rel_type,
    )


def parse_ranges(text: str) -> Ranges:
    """Read word numbers, joining runs that touch.

    >>> parse_ranges("7,8-9,12-14")
    ((7, 9), (12, 14))
    """
    runs = []
    for part in text.split(","):
        found = _RANGE.fullmatch(part)
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
            raise ValueError(f"{text!r} is not a span of words such as 7, 7-14 or 3-5,9-12")
        runs.append((int(found[1]), int(found[2] or found[1])))
    return join_ranges(runs)


def each_word(ranges: Ranges) -> list[int]:
    return [word for first, last in ranges for word in range(first, last + 1)]


def join_ranges(runs: list[tuple[int, int]]) -> Ranges:
    joined: list[tuple[int, int]] = []
    for first, last in sorted(runs):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(last, joined[-1][1]))
        else:
            joined.append((first, last))
    return tuple(joined)
