"""What makes lines readable together: each departs from its surroundings, and none repeats."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from corpusdb.learn.hierarchy import CONTAINED
from corpusdb.learn.matrix import RowSet, members_of, row_set
from corpusdb.learn.outline.language import Language, Sample, deviance_of
from corpusdb.learn.tree import Conditions, occurrences

WIDEST = 0.85  # of the scope
_ALIKE = 0.6  # the Jaccard index from which a line can only take another's place
# On the log odds, from the scope or from the line that it stands under.
_DEPARTURE, _EXCEPTION = 0.5, 1.5
_GRADE = 2.0  # between two lists of the same words


class Cover(NamedTuple):
    rows: RowSet
    size: int
    log_odds: float
    strength: float
    """Its G statistic in the scope."""


class Reader:
    """With `exceptions`, a line stands only if Q fails far more often under it than around it."""

    def __init__(self, sample: Sample, language: Language, exceptions: bool = False) -> None:
        self._language, self._exceptions = language, exceptions
        incidence, q = sample.incidence, row_set(sample.y)

        @cache
        def cover(line: Conditions) -> Cover:
            rows = occurrences(incidence, line)
            size, n_q = rows.bit_count(), (rows & q).bit_count()
            rest = deviance_of(len(sample.y) - size, q.bit_count() - n_q)
            strength = sample.deviance - deviance_of(size, n_q) - rest
            return Cover(rows, size, math.log((n_q + 0.05) / (size - n_q + 0.05)), strength)

        self.cover, self._scope = cover, cover(())

    def admits(self, line: Conditions) -> bool:
        """Neither too rare nor nearly the whole scope, and saying nothing twice."""
        variables = [self._variable(column) for column, _ in line]
        if any(variable >= 0 and variables.count(variable) > 1 for variable in variables):
            return False
        is_sized = self._language.min_count <= self.cover(line).size <= WIDEST * self._scope.size
        return is_sized and self._language.can_say(line)

    def goes_against_tendency(self, line: Conditions) -> bool:
        tendency = self._scope.log_odds
        return (self.cover(line).log_odds > tendency) == (tendency < 0)

    def parent(self, line: Conditions, lines: Sequence[Conditions]) -> int | None:
        """The narrowest of the lines that hold nearly all its rows and are broader.

        A weak line is no heading for a strong one, unless that repeats it.
        """
        own = self.cover(line)
        broader = (
            (other.size, i)
            for i, other in enumerate(map(self.cover, lines))
            if other.size > own.size
            and (other.strength > own.strength or set(lines[i]) < set(line))
            and (other.rows & own.rows).bit_count() >= CONTAINED * own.size
        )
        return min(broader, default=(0, None))[1]

    def departure(self, line: Conditions, lines: Sequence[Conditions]) -> float:
        parent = self.parent(line, lines)
        around = self._scope if parent is None else self.cover(lines[parent])
        return self.cover(line).log_odds - around.log_odds

    def stands(self, line: Conditions, weight: float, lines: Sequence[Conditions]) -> bool:
        """Whether its own counts say what its weight says, so that it can be read by itself."""
        departure = self.departure(line, lines)
        if self._exceptions:
            return weight < 0 and departure <= -_EXCEPTION
        return departure * math.copysign(1, weight) >= _DEPARTURE

    def rivals(self, line: Conditions, lines: Sequence[Conditions]) -> list[int]:
        """The lines that it would seem to repeat."""
        return [i for i, other in enumerate(lines) if self._repeats(line, other)]

    def _repeats(self, line: Conditions, other: Conditions) -> bool:
        a, b = self.cover(line), self.cover(other)
        shared = (a.rows & b.rows).bit_count()
        if shared >= _ALIKE * (a.size + b.size - shared):
            return True
        first, second = members_of(line[0][0])[0], members_of(other[0][0])[0]
        if len(line + other) > 2 or not 0 <= self._variable(first) == self._variable(second):
            return False
        # Two lines on one variable: overlapping thresholds or sets, or lists that could be one.
        is_close = abs(a.log_odds - b.log_odds) < _GRADE and self._language.is_lexical[first]
        return bool(shared or is_close)

    def _variable(self, column: int | tuple[int, ...]) -> int:
        return int(self._language.variable[members_of(column)[0]])
