"""What a line of an outline may say, and what it costs to say it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from corpusdb.learn.matrix import Array, Column, Incidence, members_of
from corpusdb.learn.tree import Conditions, rule_holds

# Prices are in units of deviance. All but WORD grow with that of the scope, or a large corpus
# would pay for every trifle: they are multiplied by BASE + deviance / LARGE.
BASE, LARGE = 0.7, 5500
CONDITION = 4.0
FURTHER_CONDITION = 5.0
NESTED = 8.0  # for narrowing another line, whose own conditions then come free
REMOTE, FAR = 1.0, 0.4  # for remoteness, and for its square
REBATE = 1.0  # for each line so far, up to five
FURTHER_VALUE = 4.0
WORD = 4.0  # for being one of so many
FURTHER_WORD = 2.8
# A remote or a further condition also forfeits a share of its line's gain, however large.
REMOTE_SHARE = 0.05
FURTHER_SHARE = 0.06
# Each step of remoteness beyond the first figure costs this share of the scope's deviance.
DOUBTFUL, STEEP = 4.5, 0.025

_Number = TypeVar("_Number", float, Array)
Sort = Literal["word", "threshold", "relation", "tag", "governor", "other"]
"""A relation or a tag is that of a node of the scope. `governor` is the tag of one that governs."""


class Term(NamedTuple):
    """What the choice needs to know of a column."""

    remoteness: float = 0
    """From 0, for a likely cause, to 7. Infinite keeps it out of the outline."""
    awkwardness: float | None = None
    """What denying it adds to that. None if it is never denied."""
    variable: Hashable = None
    """Columns that share one can make a set, or are thresholds on one number."""
    sort: Sort = "other"


class Line(NamedTuple):
    conditions: Conditions
    parent: int | None = None
    """The place of the line that it stands under."""
    agrees: bool = False
    """Whether it is a configuration that agrees beyond chance."""


class Language:
    def __init__(self, terms: Sequence[Term], degree: int = 2, min_count: int = 5) -> None:
        self.terms, self.degree, self.min_count = terms, degree, max(min_count, 1)
        self.remoteness = np.array([term.remoteness for term in terms], float)
        awkwardness = [math.inf if t.awkwardness is None else t.awkwardness for t in terms]
        self.denied_remoteness = self.remoteness + awkwardness
        self.sort = np.array([term.sort for term in terms], str)
        self.is_lexical = self.sort == "word"
        numbers: dict[Hashable, int] = {None: -1}
        variables = [numbers.setdefault(term.variable, len(numbers) - 1) for term in terms]
        self.variable = np.where(np.isfinite(self.remoteness), variables, -1).astype(int)
        self._remoteness: dict[Conditions, float] = {}

    def can_say(self, line: Conditions) -> bool:
        """Two denials are too hard to read. "Of three words or fewer" is none."""
        denials = sum(not holds and not self.is_threshold(column) for column, holds in line)
        return len(line) <= self.degree and denials < 2 and math.isfinite(self.remoteness_of(line))

    def is_threshold(self, column: Column) -> bool:
        return self.terms[members_of(column)[0]].sort == "threshold"

    def remoteness_of(self, line: Conditions) -> float:
        if line not in self._remoteness:
            sides = (self.denied_remoteness, self.remoteness)
            each = (max(sides[holds][m] for m in members_of(c)) for c, holds in line)
            self._remoteness[line] = float(sum(each))
        return self._remoteness[line]


@dataclass(frozen=True, eq=False)
class Sample:
    """Occurrences to choose from. A `fold` is held back as a whole."""

    incidence: Incidence
    y: Array
    fold: Array
    sides: Sequence[Array] = ()
    """Of an agreement, the two values, numbered alike."""
    share: float = 1
    """Of the corpus that it stands for. A half can show only half of a line's cases."""

    def take(self, rows: Array) -> Sample:
        sides = [side[rows] for side in self.sides]
        return Sample(self.incidence.take(rows), self.y[rows], self.fold[rows], sides, self.share)

    def holds(self, line: Conditions) -> Array:
        return rule_holds(self.incidence, line)

    @cached_property
    def deviance(self) -> float:
        return deviance_of(len(self.y), int(self.y.sum()))


def deviance_of(n: int, n_q: int) -> float:
    return -2 * sum(k * math.log(k / n) for k in (n_q, n - n_q) if k)


class Prices:
    """A line is worth its gain in deviance, less a share of it and less a fixed price."""

    def __init__(self, language: Language, deviance: float, degree: int | None = None) -> None:
        self.language, self.degree = language, degree or language.degree
        self.unit, self._steep = BASE + deviance / LARGE, STEEP * deviance
        self.value, self.word = FURTHER_VALUE * self.unit, FURTHER_WORD * self.unit**0.5

    def worth(self, gain: _Number, remoteness: _Number, length: int = 1) -> _Number:
        """Of lines without sets."""
        kept = (1 - REMOTE_SHARE) ** remoteness * (1 - FURTHER_SHARE) ** (length - 1)
        fixed = CONDITION * length + FURTHER_CONDITION * (length - 1)
        far = remoteness * (REMOTE + FAR * remoteness)
        doubt = np.minimum(np.maximum(remoteness - DOUBTFUL, 0), 3)
        return gain * kept - self.unit * (fixed + far) - self._steep * doubt

    def worth_of(self, line: Conditions, gain: float, others: Sequence[Conditions] = ()) -> float:
        """A line that narrows one of the `others` does not pay again for what that one says."""
        for other in others if len(line) > 1 else ():
            if set(other) < set(line):
                added = tuple(part for part in line if part not in other)
                return self.worth_of(added, gain) - NESTED * self.unit
        sets = (column for column, _ in line if isinstance(column, tuple))
        values = sum((len(members) - 1) * self.of_member(members[0]) for members in sets)
        values += WORD * sum(bool(self.language.is_lexical[members_of(c)[0]]) for c, _ in line)
        return self.worth(gain, self.language.remoteness_of(line), len(line)) - values

    def rebate(self, n_lines: int) -> float:
        """On the next line. The more has been found, the less likely the next find is luck."""
        return self.unit * REBATE * min(n_lines, 5)

    def of_member(self, column: int) -> float:
        return self.word if self.language.is_lexical[column] else self.value
