"""How much more often one side uses something than another. docs/lexis.md gives the measures."""

import math
import sys
from bisect import insort
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from corpusdb.learn.clustering import RuleSpread, Spread
from corpusdb.learn.statistics import fisher_log_p

# A word may take part in many matches, so a rate is no share of the words. With this many trials
# to a word it can be tested as one, and the test is Poisson's.
_TRIALS = 10_000
# Most words are rare, and so have the same counts.
_exact = lru_cache(4096)(fisher_log_p)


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


class Keyness(NamedTuple):
    count: int  # type: ignore[assignment]
    count_against: int
    per_thousand: float
    per_thousand_against: float
    log_ratio: float
    units: int
    dispersion: float | None
    g2: float
    p_value: float | None
    p_adjusted: float | None


def most_typical(
    usages: Sequence[tuple[Usage, Usage, float | None]], has_units: bool, limit: int | None
) -> list[tuple[int, Keyness]]:
    """From each thing's usage on both sides and its dispersion, the first few by their index."""

    def sign(ours: Usage, theirs: Usage) -> int:
        return 1 if ours.count * theirs.words > theirs.count * ours.words else -1

    # The exact test is quick, and bounds the other: a short list need not test everything.
    bounds = [exact_log_p(a, b) if sign(a, b) > 0 else 0.0 for a, b, _ in usages]
    best: list[tuple[float, float, int, Keyness]] = []
    for index in sorted(range(len(usages)), key=bounds.__getitem__):
        if limit and len(best) >= limit and bounds[index] > best[limit - 1][0]:
            break
        ours, theirs, dispersion = usages[index]
        log_p = (log_p_by_unit if has_units else exact_log_p)(ours, theirs)
        p = None if log_p is None else max(math.exp(log_p), sys.float_info.min)
        found = Keyness(
            ours.count,
            theirs.count,
            1000 * ours.count / ours.words,
            1000 * theirs.count / theirs.words,
            log_ratio(ours, theirs),
            ours.used_in,
            dispersion,
            log_likelihood(ours, theirs),
            p,
            p and min(1.0, p * len(usages)),
        )
        way = sign(ours, theirs)
        place = way * (log_p or 0), -way * found.g2, index, found
        if limit:
            insort(best, place)
            del best[limit:]
        else:
            best.append(place)
    return [(index, found) for *_, index, found in sorted(best)[:limit]]


def log_ratio(ours: Usage, theirs: Usage) -> float:
    """A count of 0 is taken as a half, but never so as to make that side seem the richer."""
    ratio = math.log2((ours.count or 0.5) / ours.words * theirs.words / (theirs.count or 0.5))
    return min(ratio, 0.0) if not ours.count else max(ratio, 0.0) if not theirs.count else ratio


def log_likelihood(ours: Usage, theirs: Usage) -> float:
    """G² of two rates, as if each occurrence were independent."""
    rate = (ours.count + theirs.count) / (ours.words + theirs.words)
    terms = (u.count * math.log(u.count / u.words / rate) for u in (ours, theirs) if u.count)
    return max(0.0, 2 * sum(terms))


def exact_log_p(ours: Usage, theirs: Usage) -> float:
    """The natural logarithm of a two-sided p-value, as if each occurrence were independent."""
    words, count = ours.words + theirs.words, ours.count + theirs.count
    return _exact(_TRIALS * words, count, _TRIALS * ours.words, ours.count)


def log_p_by_unit(ours: Usage, theirs: Usage) -> float | None:
    """The same allowing for units, and never lower. None if they are too few for a test."""
    under = _spread(ours)
    scope = Spread.pooled([under, _spread(theirs)])
    if scope.is_too_few:
        return None
    spread = RuleSpread(scope, under, (under.nn, under.nk, under.nk, under.kk))
    return max(exact_log_p(ours, theirs), spread.log_p())


def _spread(usage: Usage) -> Spread:
    units, words, nn, used_in, k, nk, kk, kk_over_n = usage
    t = _TRIALS
    return Spread(units, used_in, units, t * words, k, t * t * nn, t * nk, kk, kk_over_n / t)
