"""DISRPT .rels files of 2021, 2023 and 2025: one discourse relation a row."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from corpusdb.errors import FormatError
from corpusdb.formats.sheet import read_sheet
from corpusdb.formats.source import Source

Ranges = tuple[tuple[int, int], ...]
"""Runs of words, counted from 1 through the document, both ends included."""

_REQUIRED = ("doc", "unit1_toks", "unit2_toks", "dir", "label")
COLUMNS = (
    *("doc", "unit1_toks", "unit2_toks", "unit1_txt", "unit2_txt", "u1_raw", "u2_raw", "s1_toks"),
    *("s2_toks", "unit1_sent", "unit2_sent", "dir", "rel_type", "orig_label", "label"),
)
"""Those of 2025."""
_ABSENT = ("", "_")
_FRAMEWORK = re.compile(r"[a-z]{2,3}\.(sdrt|e?rst|pdtb|dep|iso)\.")
_RANGE = re.compile(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?")


@dataclass(frozen=True)
class RelsRow:
    """A unit that the file does not give has no ranges."""

    line: int
    document: str
    units: tuple[Ranges, Ranges]
    texts: tuple[str, str]
    arrow: str | None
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
    for name in ("doc", "label"):
        if not cells[name]:
            raise ValueError(f"{name} is empty")
    arrow = cells["dir"].replace(" ", "")
    if arrow not in ("1>2", "1<2", *_ABSENT):
        raise ValueError(f"dir is {cells['dir']!r}; it must be 1>2 or 1<2")
    rel_type = cells.get("rel_type", "").lower()
    return RelsRow(
        line,
        cells["doc"],
        (_unit(cells["unit1_toks"]), _unit(cells["unit2_toks"])),
        (cells.get("unit1_txt", ""), cells.get("unit2_txt", "")),
        None if arrow in _ABSENT else arrow,
        cells["label"],
        cells.get("orig_label") or cells["label"],
        None if rel_type in ("", "_", "none") else rel_type,
    )


def _unit(text: str) -> Ranges:
    return () if text in _ABSENT else parse_ranges(text)


def named_arrow(name: str) -> str | None:
    """The arrow which says that unit 2 depends on unit 1, if a file's name gives its framework."""
    named = _FRAMEWORK.findall(name.lower())
    return ("1>2" if named[-1] == "sdrt" else "1<2") if named else None


def plain_lines(source: Source) -> list[str]:
    """The file's lines, if it is laid out as DISRPT's are, with a header and tabs. Else none."""
    lines = re.split(r"\r\n?|\n", source.read_text())
    return lines if set(_REQUIRED) <= set(lines[0].split("\t")) else []


def spell_ranges(numbers: Iterable[int]) -> str:
    """
    >>> spell_ranges([7, 8, 9, 12])
    '7-9,12'
    """
    runs = join_ranges([(number, number) for number in numbers])
    return ",".join(f"{first}-{last}" if last > first else str(first) for first, last in runs)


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
