"""How often a rule is found again, above the level of noise, in random halves of the units."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from corpusdb.learn.clustering import RuleSpread, Spread, g_of_table
from corpusdb.learn.hierarchy import ALIKE
from corpusdb.learn.matrix import Array, RowSet, row_mask, row_set
from corpusdb.learn.statistics import ALPHA, Statistics, rule_statistics
from corpusdb.learn.threads import one_thread
from corpusdb.learn.validation import halves

Refit = Callable[[Array], Iterable[RowSet]]
"""From the mask of a half, to the occurrences of each rule that is learned from it."""


@dataclass(frozen=True)
class Resampling:
    y: Array
    unit: Array
    resamples: int
    seed: int = 0
    tick: Callable[[], object] = lambda: None
    """Called once per resample."""

    def stability(
        self, rules: Sequence[RowSet], searched: Sequence[int], refit: Refit
    ) -> list[float | None]:
        """For each rule, the share of halves that find it or a near-duplicate, clearly enough.

        Whatever looks best in a corpus looks good in its halves, noise included. So a half counts
        only if it shows half the evidence needed to be significant among `searched` patterns.
        Give 0 for a rule that is not to be set against the rest of the scope.
        """
        if not self.resamples or not rules:
            return [None] * len(rules)
        q, again = row_set(self.y), [0] * len(rules)
        bars = [self._bar(rule, n) if n else 0.0 for rule, n in zip(rules, searched, strict=True)]
        with one_thread():
            for mask in halves(self.unit, self.resamples, self.seed):
                half = row_set(mask)
                clear = [i for i, bar in enumerate(bars) if _passes(rules[i], q, half, bar)]
                if clear and q & half not in (0, half):
                    found = [rows & half for rows in refit(mask)]
                    found += [half ^ rows for rows in found]
                    for i in clear:
                        again[i] += any(_alike(rules[i] & half, rows, half) for rows in found)
                self.tick()
        shares = zip(again, bars, strict=True)
        return [None if bar is None else times / self.resamples for times, bar in shares]

    def _bar(self, rule: RowSet, searched: int) -> float | None:
        """The G statistic that a half must reach. None if there is no test."""
        found = statistics_by_unit(rule, self.y, self.unit)
        if found["log10_p"] is None or found["g_statistic"] is None:
            return None
        if not found["log10_p"]:
            return math.inf
        needed = math.log10(ALPHA) - math.log10(searched)
        return found["g_statistic"] * needed / found["log10_p"] / 2


def statistics_by_unit(rule: RowSet, y: Array, unit: Array) -> Statistics:
    p, numbers = row_mask(rule, len(y)), np.unique(unit, return_inverse=True)[1]
    counts = [np.bincount(numbers, some).astype(int) for some in (None, y, p, p & y)]
    scope = Spread.of(counts[0].tolist(), counts[1].tolist())
    spread = RuleSpread.of(scope, *(some[counts[2] > 0].tolist() for some in counts))
    return rule_statistics(scope.n, scope.k, spread.under.n, spread.under.k, spread=spread)


def _passes(rule: RowSet, q: RowSet, half: RowSet, bar: float | None) -> bool:
    inside, outside = half & rule, half & ~rule
    a, b, c, d = (rows.bit_count() for rows in (inside & q, inside & ~q, outside & q, outside & ~q))
    return bar is not None and g_of_table((a, b, c, d)) >= bar


def _alike(a: RowSet, b: RowSet, scope: RowSet) -> bool:
    both, either, n = (a & b).bit_count(), (a | b).bit_count(), scope.bit_count()
    return both > 0 and both >= ALIKE * either and n - either >= ALIKE * (n - both)
