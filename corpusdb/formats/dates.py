"""A column of dates, however a spreadsheet spelled them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

_MIDNIGHT = re.compile(r"[ T]0?0:00(:00)?$")
_SPELLINGS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y"),
    *("%m-%d-%Y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)
_NO_CENTURY = re.compile(r"\d\d?([/.-])(\d\d?|[A-Z][a-z]{2})\1\d\d")


class AmbiguousDates(Exception):
    """The cells are dates, and could be read in two ways. It holds one of them."""


def iso_dates(cells: Sequence[str]) -> dict[str, str] | None:
    """Each cell as year-month-day, if they are all dates in one spelling.

    >>> iso_dates(["1/2/2020", "14/2/2020"])
    {'1/2/2020': '2020-02-01', '14/2/2020': '2020-02-14'}
    """
    texts = {cell: _MIDNIGHT.sub("", cell) for cell in cells}
    readings = []
    for spelling in _SPELLINGS if texts else ():
        with suppress(ValueError):
            readings.append(
                {c: datetime.strptime(t, spelling).date().isoformat() for c, t in texts.items()}
            )
    for cell in texts:
        if len({reading[cell] for reading in readings}) > 1:
            raise AmbiguousDates(cell)
    if texts and all(map(_NO_CENTURY.fullmatch, texts.values())):
        raise AmbiguousDates(cells[0])
    return readings[0] if readings else None
