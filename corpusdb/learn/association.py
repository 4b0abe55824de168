"""How strongly two things go together. docs/lexis.md gives the formulas."""

import math
from typing import NamedTuple

from corpusdb.learn.clustering import g_of_table


class Association(NamedTuple):
    expected: float
    log_dice: float
    g2: float
    mi: float
    delta_p: float | None
    delta_p_reverse: float | None


def association(both: int, first: int, second: int, total: int) -> Association:
    """Of two things that are together in `both` cases of `total`, at least one.

    >>> found = association(10, 20, 20, 1000)
    >>> found.expected, found.log_dice, round(found.g2, 2), round(found.mi, 2)
    (0.4, 13.0, 56.76, 4.64)
    """
    expected = first * second / total

    def delta_p(cue: int, outcome: int) -> float | None:
        return both / cue - (outcome - both) / (total - cue) if total > cue else None

    return Association(
        expected,
        14 + math.log2(2 * both / (first + second)),
        g_of_table((both, first - both, second - both, total - first - second + both)),
        math.log2(both / expected),
        delta_p(first, second),
        delta_p(second, first),
    )
