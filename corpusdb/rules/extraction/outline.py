"""Putting a chosen outline at the head of a learner's rules."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from corpusdb.learn.matrix import RowSet, members_of
from corpusdb.learn.outline.choice import Chooser, Outline, folds_of
from corpusdb.learn.outline.language import Language, Line, Sample
from corpusdb.learn.stability import Resampling, statistics_by_unit
from corpusdb.learn.statistics import ALPHA
from corpusdb.learn.tree import Conditions, occurrences
from corpusdb.rules.extraction.learners import Fit, Found, Training
from corpusdb.rules.extraction.observations import Observations
from corpusdb.rules.settings import Settings

MOST_ROWS = 100_000
_OFFERED = 15


class Outlining:
    """For the `rows` of some observations that are learned from."""

    def __init__(
        self, seen: Observations, rows: np.ndarray, settings: Settings, tick: Callable[[], object]
    ) -> None:
        roles = seen.space.roles
        terms = [attribute.term(roles[attribute.node]) for attribute in seen.attributes]
        self._language = Language(terms, settings.degree or 2, settings.min_count)
        self._chooser = Chooser(self._language, roles[""].asked == "agreement", tick)
        self._sentence = seen.occurrences.sentence[rows]
        numbers = {value: i for side in seen.sides[:1] for i, value in enumerate(side.values)}
        numbers[None] = -1
        self._sides = [
            np.array([numbers.get(value, -1) for value in side.values], int)[side.numbers[rows]]
            for side in seen.sides
        ]

    def lead(self, fit: Fit, training: Training) -> Fit:
        """The outline's lines, then the other rules in their order."""
        incidence, (outline, shares) = training.incidence, self._choose(fit, training)
        places = {occurrences(incidence, f.conditions): i for i, f in enumerate(fit.patterns)}
        twins = [places.get(occurrences(incidence, line.conditions), -1) for line in outline.lines]
        patterns = []
        for line, twin, share in zip(outline.lines, twins, shares, strict=True):
            found = fit.patterns[twin] if twin >= 0 else Found(line.conditions, 0)
            patterns.append(
                replace(
                    found,
                    conditions=line.conditions,
                    searched=self._searched(line.conditions, fit, training),
                    stability=share,
                    synonyms=_other_wordings(found, line.conditions),
                    direction="Q" if line.agrees else None,
                )
            )
        rest = [i for i in range(len(fit.patterns)) if i not in twins]
        patterns += [fit.patterns[i] for i in rest]
        # A line that is not on the path takes a last column, of zeros.
        padded = np.zeros((len(fit.steps), len(fit.patterns) + 1))
        padded[:, : fit.coefficients.shape[1]] = fit.coefficients
        return replace(
            fit, patterns=patterns, coefficients=padded[:, twins + rest], outline=outline
        )

    def _choose(self, fit: Fit, training: Training) -> tuple[Outline, list[float | None]]:
        """With the stability of each line."""
        settings, unit = training.settings, training.unit
        sample = Sample(training.incidence, training.y, folds_of(unit, self._sentence), self._sides)
        if len(unit) > MOST_ROWS:
            random = np.random.default_rng(settings.seed)
            some = np.sort(random.choice(len(unit), MOST_ROWS, replace=False))
            sample, unit = sample.take(some), unit[some]
        offered = [found.conditions for found in fit.patterns[:_OFFERED]]
        outline = self._chooser.outline(sample, list(filter(self._language.can_say, offered)))
        if not any(_is_beyond_habit(line, sample, unit) for line in outline.lines):
            outline = Outline((), None)

        def rows_of(lines: Sequence[Line]) -> list[RowSet]:
            return [occurrences(sample.incidence, line.conditions) for line in lines]

        # Only a line at the margin is set against the rest of the scope.
        searched = [
            self._searched(line.conditions, fit, training)
            * (line.parent is None and not line.agrees)
            for line in outline.lines
        ]
        return outline, Resampling(sample.y, unit, settings.stability, settings.seed).stability(
            rows_of(outline.lines),
            searched,
            lambda half: rows_of(self._chooser.lines(replace(sample.take(half), share=0.5))),
        )

    def _searched(self, line: Conditions, fit: Fit, training: Training) -> int:
        """A set is one of all the sets of its size.

        That choice inflates the G statistic of the occurrences. Where the units show less than
        that statistic does, what the set is charged shrinks in the same proportion.
        """
        variable, sets = self._language.variable, 1
        for first, *others in (members_of(column) for column, _ in line):
            sets *= math.comb(int(np.count_nonzero(variable == variable[first])), len(others))
        if sets > 1:
            rows = occurrences(training.incidence, line)
            found = statistics_by_unit(rows, training.y, training.unit)
            shown = -2 * math.log(10) * (found["log10_p"] or 0)
            share = min(1, shown / (found["g_statistic"] or 1))
            sets = 10 ** round(share * math.log10(sets))
        return sets * max(fit.n_candidates, len(variable))


def _is_beyond_habit(line: Line, sample: Sample, unit: np.ndarray) -> bool:
    """Whether a line is more than the habits of a few units would give, if that can be told."""
    if line.agrees:
        return True
    rows = occurrences(sample.incidence, line.conditions)
    p_value = statistics_by_unit(rows, sample.y, unit)["p_value"]
    size = sum(len(members_of(column)) for column, _ in line.conditions)
    level = ALPHA / sample.incidence.shape[1] ** min(size, 2)
    # Few units cannot make a p value small. But what holds within units is not their habit.
    return p_value is None or p_value < level or _p_within(sample, line, unit) < level


def _p_within(sample: Sample, line: Line, unit: np.ndarray) -> float:
    """The test of Mantel and Haenszel, with the continuity correction."""
    p, q, numbers = sample.holds(line.conditions), sample.y, np.unique(unit, return_inverse=True)[1]
    n, n_p, n_q = (np.bincount(numbers, some) for some in (None, p, q))
    excess = abs(np.count_nonzero(p & q) - (n_p * n_q / n).sum()) - 0.5
    variance = (n_p * (n - n_p) * n_q * (n - n_q) / (n**2 * np.maximum(n - 1.0, 1))).sum()
    return math.erfc(excess / math.sqrt(2 * variance)) if excess > 0 else 1.0


def _other_wordings(found: Found, line: Conditions) -> list[tuple[int, ...]]:
    plain = tuple(c for c, holds in found.conditions if holds and isinstance(c, int))
    wordings = [plain] * (len(plain) == len(found.conditions)) + list(found.synonyms)
    return [some for some in wordings if {(column, True) for column in some} != set(line)]
