"""The room that text takes in a terminal, and wrapping or cutting it to fit."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from corpusdb.result import Marked

# The last good place to break a word: after punctuation, or before a marked word.
_SEAM = re.compile(r".*(?:[.=,/|_-](?![ ,\]])|(?=\[\Z))")


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


@cache
def _cells(character: str) -> int:
    """As terminals count. Rich gives Devanagari's spacing vowels no room, and lines overflow."""
    is_mark = unicodedata.category(character) in ("Mn", "Me", "Cf") and character != "\xad"
    if is_mark or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def widest_line(text: str) -> int:
    return max(map(width_of, text.split("\n"))) if "\n" in text else width_of(text)


def cut(text: Marked, width: int, keeps_end: bool) -> Marked:
    if width_of(text) <= width:
        return text
    near = text[: -2 * width : -1] if keeps_end else text[: 2 * width]
    size = bisect(list(accumulate(map(_cells, near))), width - 1)
    if keeps_end:
        return text.part(len(text) - size, len(text), before="…")
    return text.part(0, size, after="…")


def wrap(text: str, width: int) -> Iterator[tuple[int, int]]:
    """The offsets of each line. It breaks at spaces, and inside a word that is too long."""
    if "\n" not in text and width_of(text) <= width:
        yield 0, len(text)
        return
    reach, start = [0, *accumulate(map(_cells, text))], 0
    for paragraph in text.split("\n"):
        stop = start + len(paragraph)
        while (end := max(bisect(reach, reach[start] + width) - 1, start + 1)) < stop:
            space = text.rfind(" ", start + (end - start) // 3 + 1, end + 1)
            if space < 0 and (seam := _SEAM.match(text, (start + end + 1) // 2, end)):
                end = seam.end()
            yield start, (end if space < 0 else space)
            start = end if space < 0 else space + 1
        yield start, stop
        start = stop + 1
