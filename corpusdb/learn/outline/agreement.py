"""Agreement: the configurations that agree beyond chance, then the exceptions to each."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np

from corpusdb.learn.matrix import Column, RowSet, members_of, row_set
from corpusdb.learn.outline.language import Line, Prices, Sample
from corpusdb.learn.outline.reading import WIDEST
from corpusdb.learn.outline.search import Search
from corpusdb.learn.tree import Conditions, all_hold

_LEAST_KAPPA = 0.6  # the share of the way from chance to full agreement
_KEPT_PER_TAG, _PER_CONDITION = 0.97, 10
_FARTHEST = 2
_MOST_CONFIGURATIONS = 6
_MOST_LINES = 10
_MOST_EXCEPTIONS = 2  # to each


def configurations(sample: Sample, prices: Prices, tick: Callable[[], object]) -> list[Line] | None:
    """All come before their exceptions. None if the scope is itself one configuration."""
    found = _Configurations(sample, prices).choose()
    if found == [()]:
        return None
    lines = [Line(configuration, agrees=True) for configuration in found]
    spare = _MOST_LINES - len(found)
    for parent, configuration in enumerate(found):
        rows = sample.holds(configuration)
        if spare and np.count_nonzero(rows & ~sample.y) >= prices.language.min_count:
            part, room = sample.take(rows), min(_MOST_EXCEPTIONS, spare)
            search = Search(part, Prices(prices.language, part.deviance, 1), True, room)
            exceptions = [Line(configuration + line, parent) for line in search.run(tick=tick)]
            lines, spare = lines + exceptions, spare - len(exceptions)
    return lines


class _Configurations:
    """One is a relation, with the tag of either word or of both if that matters."""

    def __init__(self, sample: Sample, prices: Prices) -> None:
        self._incidence, self._prices, self._q = sample.incidence, prices, row_set(sample.y)
        first, second = sample.sides
        shared = set(np.unique(first).tolist()) & set(np.unique(second).tolist())
        self._values = [
            (row_set(first == v), row_set(second == v)) for v in sorted(shared) if v >= 0
        ]

    def choose(self) -> list[Conditions]:
        """Only the empty one, if the scope needs no dividing."""
        everything = left = self._incidence.everything
        candidates, chosen = self._candidates(), list[Conditions]()
        while candidates and len(chosen) < _MOST_CONFIGURATIONS:
            worths = {
                line: worth
                for line, rows in candidates.items()
                if (worth := self._worth(line, rows & left)) > 0
                and 2 * (rows & left).bit_count() > rows.bit_count()
            }
            if not worths:
                break
            best = max(worths, key=worths.__getitem__)
            if candidates[best].bit_count() > WIDEST * everything.bit_count():
                return [()]
            chosen.append(best)
            left &= ~candidates[best]
            # With another governor it would read as the same configuration again.
            said = self._of_dependent(best)
            candidates = {c: candidates[c] for c in worths if self._of_dependent(c) != said}
        # If what no configuration takes agrees too, the scope is one already.
        is_whole = 5 * left.bit_count() > everything.bit_count() and self._excess(left) > 0
        return [()] if is_whole else chosen

    def _of_dependent(self, line: Conditions) -> set[Column]:
        sort = self._prices.language.sort
        return {column for column, _ in line if sort[members_of(column)[0]] != "governor"}

    def _worth(self, line: Conditions, rows: RowSet) -> float:
        """A tag says what a relation is meant for, so it is cheaper here than in other lines."""
        gain = self._excess(rows) * _KEPT_PER_TAG ** len(line)
        return self._prices.worth(gain, 0.0) - _PER_CONDITION * len(line)

    def _candidates(self) -> dict[Conditions, RowSet]:
        language, incidence = self._prices.language, self._incidence
        is_usable = (incidence.counts >= language.min_count) & (language.remoteness <= _FARTHEST)
        is_usable &= incidence.counts < incidence.shape[0]
        relations = np.flatnonzero(is_usable & (language.sort == "relation")).tolist()
        tags = np.flatnonzero(is_usable & np.isin(language.sort, ("tag", "governor"))).tolist()
        found: dict[Conditions, RowSet] = {}
        starts: list[tuple[int, ...]] = [(relation,) for relation in relations]
        for start in starts or [()]:
            rows = incidence.occurrences(start)
            met = [
                t for t in tags if (rows & incidence.column(t)).bit_count() >= language.min_count
            ]
            for more in ((), *((tag,) for tag in met), *combinations(met, 2)):
                if start + more and (some := rows & incidence.occurrences(more)):
                    found[all_hold(start + more)] = some
        return found

    def _excess(self, rows: RowSet) -> float:
        """The G statistic of agreement against chance, times κ. Nothing if κ is low."""
        n, n_q = rows.bit_count(), (rows & self._q).bit_count()
        if n < self._prices.language.min_count or n_q < _LEAST_KAPPA * n:
            return 0.0
        chance = (
            sum((rows & a).bit_count() * (rows & b).bit_count() for a, b in self._values) / n**2
        )
        kappa = (n_q / n - chance) / (1 - chance) if chance < 1 else 0
        if kappa < _LEAST_KAPPA:
            return 0.0
        cells = ((n_q, n * chance), (n - n_q, n * (1 - chance)))
        return 2 * kappa * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)
