"""How strongly two things go together. docs/lexis.md gives the formulas."""

import math
from functools import lru_cache
from typing import NamedTuple

from corpusdb.learn.clustering import RuleSpread, Spread, g_of_table
from corpusdb.learn.statistics import fisher_log_p

# A word may take part in many matches, so a rate is no share of the words. With this many trials
# to a word it can be tested as one, and the test is Poisson's.
_TRIALS = 10_000
# Most words are rare, and so have the same counts.
_exact = lru_cache(4096)(fisher_log_p)


class Association(NamedTuple):
    expected: float
    log_dice: float
    g2: float
    mi: float
    delta_p: float | None
    delta_p_reverse: float | None


class Usage(NamedTuple):
    """How often something occurs in some units: k times in each, which has n words."""

    units: int
    words: int
    nn: int
    used_in: int
    count: int  # type: ignore[assignment]
    nk: int
    kk: int
    kk_over_n: float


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


def log_ratio(ours: Usage, theirs: Usage) -> float:
    """A count of 0 is taken as a half, but never so as to make that side seem the richer."""
    ratio = math.log2((ours.count or 0.5) / ours.words * theirs.words / (theirs.count or 0.5))
    return min(ratio, 0.0) if not ours.count else max(ratio, 0.0) if not theirs.count else ratio


def log_likelihood(ours: Usage, theirs: Usage) -> float:
    """G² of two rates, as if each occurrence were independent."""
    rate = (ours.count + theirs.count) / (ours.words + theirs.words)
    terms = (u.count * math.log(u.count / u.words / rate) for u in (ours, theirs) if u.count)
    return max(0.0, 2 * sum(terms))


def log_p_of_rates(ours: Usage, theirs: Usage, has_units: bool) -> float | None:
    """The natural logarithm of a two-sided p-value, or None if the units are too few for one."""
    words, count = ours.words + theirs.words, ours.count + theirs.count
    plain = _exact(_TRIALS * words, count, _TRIALS * ours.words, ours.count)
    if not has_units:
        return plain
    under = _spread(ours)
    scope = Spread.pooled([under, _spread(theirs)])
    if scope.is_too_few:
        return None
    return max(plain, RuleSpread(scope, under, (under.nn, under.nk, under.nk, under.kk)).log_p())


def _spread(usage: Usage) -> Spread:
    units, words, nn, used_in, k, nk, kk, kk_over_n = usage
    t = _TRIALS
    return Spread(units, used_in, units, t * words, k, t * t * nn, t * nk, kk, kk_over_n / t)
