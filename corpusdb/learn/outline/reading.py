"""What makes lines readable together: each departs from its surroundings, and none repeats."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from corpusdb.learn.hierarchy import CONTAINED
from corpusdb.learn.matrix import Column, RowSet, members_of, row_set
from corpusdb.learn.outline.language import Language, Sample, deviance_of
from corpusdb.learn.tree import Conditions, occurrences

WIDEST = 0.85  # of the scope
_ALIKE = 0.6  # the Jaccard index from which a line can only take another's place
# On the log odds, from the scope or from the line that it stands under.
_DEPARTURE, _EXCEPTION = 0.6, 1.5
_CASES, _EVIDENCE = 12, 12.0  # it needs as many cases that go its way, or such a G statistic
_MOSTLY = 0.6  # and then such a share of its cases
_OWN = 0.12  # of its G statistic, which a line must keep outside a stronger one
_OWED = 0.9
# "And is short" keeps at most this share of the cases, or has that share of the line's G statistic.
_NARROWED, _DECISIVE = 0.4, 0.35
_LOPSIDED, _SETTLED = 2.2, 2.9  # log odds of about 90% and 95%
_WITHIN, _OVERLAP = 0.86, 0.2  # of the narrower of two lines
_GRADE = 1.3  # on the log odds, between two lists of the same words
_SHORT, _APART = 4, 2.5  # in a set of so few values, the log odds that no two may differ by


class Cover(NamedTuple):
    rows: RowSet
    size: int
    n_q: int
    log_odds: float


class Reader:
    """With `exceptions`, a line stands only if Q fails far more often under it than around it."""

    def __init__(self, sample: Sample, language: Language, exceptions: bool = False) -> None:
        self._language, self._exceptions, self._share = language, exceptions, sample.share
        incidence, q = sample.incidence, row_set(sample.y)

        def counted(rows: RowSet) -> Cover:
            size, n_q = rows.bit_count(), (rows & q).bit_count()
            return Cover(rows, size, n_q, math.log((n_q + 0.05) / (size - n_q + 0.05)))

        @cache
        def cover(line: Conditions) -> Cover:
            return counted(occurrences(incidence, line))

        def g_statistic(rows: RowSet, among: RowSet) -> float:
            scope, own = counted(among), counted(among & rows)
            rest = deviance_of(scope.size - own.size, scope.n_q - own.n_q)
            return deviance_of(scope.size, scope.n_q) - deviance_of(own.size, own.n_q) - rest

        @cache
        def strength(line: Conditions, within: Conditions = ()) -> float:
            return g_statistic(cover(line).rows, cover(line).rows | cover(within).rows)

        @cache
        def strength_outside(line: Conditions, other: Conditions) -> float:
            return g_statistic(cover(line).rows, incidence.everything & ~cover(other).rows)

        self._strength_outside = strength_outside
        self.cover, self._strength, self._scope = cover, strength, cover(())
        self._rarer = q if self._scope.log_odds < 0 else incidence.everything ^ q

    def admits(self, line: Conditions, lines: Sequence[Conditions]) -> bool:
        """Neither too rare nor nearly the whole scope, and saying nothing twice."""
        variables = [self._variable(column) for column, _ in line]
        if any(variable >= 0 and variables.count(variable) > 1 for variable in variables):
            return False
        # A long phrase does not fail to agree: a conjunct or a numeral within it is the cause.
        if not self._language.can_say(line) or (self._exceptions and self._thresholds(line)):
            return False
        return (
            self._language.min_count <= self.cover(line).size <= WIDEST * self._scope.size
            and (len(line) == 1 or self._needs_each(line, lines))
            and not any(self._lumps(column) for column, _ in line)
        )

    def _lumps(self, column: Column) -> bool:
        """Whether a short set joins values of quite different rates, and so two constructions."""
        members = members_of(column)
        for member in members if 1 < len(members) <= _SHORT else ():
            one, rest = ((member, True),), ((tuple(m for m in members if m != member), True),)
            gap = abs(self.cover(one).log_odds - self.cover(rest).log_odds)
            if gap > _APART and self._strength(one, rest) > 3 * _EVIDENCE * self._share:
                return True
        return False

    def _needs_each(self, line: Conditions, lines: Sequence[Conditions]) -> bool:
        """Whether each condition sets apart cases that go differently, and many of them."""
        for i, (column, holds) in enumerate(line):
            if ((column, holds),) in lines:
                continue  # it names the line that this one narrows
            rest = line[:i] + line[i + 1 :]
            own, wider = self.cover(line), self.cover(rest)
            is_limit = not holds and self._language.is_threshold(column)
            least = _EVIDENCE * self._share
            if own.size > (_NARROWED if is_limit else WIDEST) * wider.size:
                least = max(least, _DECISIVE * self._strength(line))
            if self._strength(line, rest) < least:
                return False
        return True

    def goes_against_tendency(self, line: Conditions) -> bool:
        tendency = self._scope.log_odds
        return (self.cover(line).log_odds > tendency) == (tendency < 0)

    def restates_default(self, line: Conditions, lines: Sequence[Conditions]) -> bool:
        """Whether it says of some cases what holds of nearly all, and is no line's exception."""
        is_lopsided = abs(self._scope.log_odds) > _LOPSIDED
        is_alike = is_lopsided and not self.goes_against_tendency(line)
        return is_alike and self.parent(line, lines) is None

    def parent(self, line: Conditions, lines: Sequence[Conditions]) -> int | None:
        """The narrowest of the lines that hold nearly all its rows and are broader.

        A weak line is no heading for a strong one, unless that repeats it.
        """
        own = self.cover(line)
        broader = (
            (other.size, i)
            for i, other in enumerate(map(self.cover, lines))
            if other.size > own.size
            and (self._strength(lines[i]) > self._strength(line) or set(lines[i]) < set(line))
            and (other.rows & own.rows).bit_count() >= CONTAINED * own.size
        )
        return min(broader, default=(0, None))[1]

    def departure(self, line: Conditions, lines: Sequence[Conditions]) -> float:
        """From its surroundings, on the log odds. 0 if that is slight, or rests on a few cases."""
        parent = self.parent(line, lines)
        around = () if parent is None else lines[parent]
        departure = self.cover(line).log_odds - self.cover(around).log_odds
        own = self.cover(line)
        hits = own.n_q if departure > 0 else own.size - own.n_q
        is_clear = (
            hits > max(5 * self._share, _MOSTLY * own.size)
            and self._strength(line, around) >= _EVIDENCE * self._share
        )
        is_attested = hits >= _CASES * self._share or is_clear
        return departure * (is_attested and abs(departure) >= _DEPARTURE)

    def stands(self, line: Conditions, weight: float, lines: Sequence[Conditions]) -> bool:
        """Whether its own counts say what its weight says."""
        departure = self.departure(line, lines)
        if self._exceptions:
            is_broken = self.cover(line).log_odds < _EXCEPTION
            return is_broken and weight < 0 and departure <= -_EXCEPTION
        if abs(self._scope.log_odds) > _SETTLED and self.restates_default(line, lines):
            return False
        return departure * weight > 0

    def needs_parent(self, line: Conditions, lines: Sequence[Conditions]) -> bool:
        """Whether it would mislead at the margin."""
        departure = self.departure(line, lines)
        return bool(departure) and departure * self.departure(line, ()) <= 0

    def restates(self, line: Conditions, lines: Sequence[Conditions]) -> bool:
        """Whether it says little outside a stronger line, of which it is an echo or a mirror."""
        if self._words(line) or self.parent(line, lines) is not None:
            return False  # a list of the words that go the other way is news
        strength = self._strength(line)
        return any(
            self._strength(other) > strength
            and self._strength_outside(line, other) < _OWN * strength
            for other in lines
        )

    def rivals(self, line: Conditions, lines: Sequence[Conditions]) -> list[int]:
        """The lines that it would seem to repeat."""
        return [i for i, other in enumerate(lines) if self._repeats(line, other)]

    def _repeats(self, line: Conditions, other: Conditions) -> bool:
        a, b = self.cover(line), self.cover(other)
        shared = (a.rows & b.rows).bit_count()
        if shared >= _ALIKE * (a.size + b.size - shared):
            return True
        slim, wide = (other, line) if a.size > b.size else (line, other)
        narrow, broad = self.cover(slim), self.cover(wide)
        # Nothing can be added, the same way, to a line that nearly always holds.
        is_settled = abs(broad.log_odds) > _SETTLED and broad.log_odds * narrow.log_odds > 0
        is_sharper = is_settled and abs(narrow.log_odds) > _SETTLED
        if is_sharper and shared >= _WITHIN * narrow.size:
            return True
        if set(line) < set(other) or set(other) < set(line):
            return False
        if shared and not self._thresholds(line).isdisjoint(self._thresholds(other)):
            return True
        # The broader one may owe nearly all its cases of the rarer outcome to the narrower.
        cases = broad.rows & self._rarer
        is_owed = (cases & a.rows & b.rows).bit_count() >= _OWED * cases.bit_count()
        if is_owed and self.goes_against_tendency(wide):
            return True
        if not self._words(line).isdisjoint(self._words(other)) and shared:
            return True
        first, second = members_of(line[0][0])[0], members_of(other[0][0])[0]
        if len(line + other) > 2 or not 0 <= self._variable(first) == self._variable(second):
            return False
        # Two lines on one variable: overlapping thresholds or sets, or lists that could be one.
        is_close = abs(a.log_odds - b.log_odds) < _GRADE and self._language.is_lexical[first]
        return bool(shared > _OVERLAP * narrow.size or is_close)

    def _thresholds(self, line: Conditions) -> set[tuple[int, bool]]:
        return {(self._variable(c), holds) for c, holds in line if self._language.is_threshold(c)}

    def _words(self, line: Conditions) -> set[int]:
        sets = (members_of(column) for column, _ in line)
        return {
            word for members in sets if self._language.is_lexical[members[0]] for word in members
        }

    def _variable(self, column: Column) -> int:
        return int(self._language.variable[members_of(column)[0]])
