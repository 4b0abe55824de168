"""The default solver: fit a few candidates, and check all the others against the residuals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from corpusdb.learn.matrix import Array, RowSet, row_set
from corpusdb.learn.newton import Design, Newton
from corpusdb.learn.search import Search
from corpusdb.learn.solvers import Model, null_model

TOLERANCE = 1e-5  # of the optimality conditions, as a share of the penalty
_ROUGH = 1e-2
# Sweeps are in single precision, so whatever comes this close is checked again in double.
_SUSPECT = 0.999
# These affect speed alone. The first three are gradients, as shares of the penalty.
_NEAR = 0.9
_LIKELY = 0.95
_SETTLED = 1.2
_STAGE_RATIO = 0.5
_STAGE_STEPS = 64
_STAGE_CELLS = 16_000_000


def models(search: Search, y: Array, penalties: Array, largest: float) -> Iterator[Model]:
    # `largest` was picked in single precision, so it is trusted only with a margin.
    return WorkingSet(search, y).solve(penalties, largest * 1.0005)


def largest_gradient(search: Search, y: Array, at_least: float) -> float:
    """The penalty under which the first candidate enters, given a lower bound on it."""
    residuals = y - y.mean()
    cut = max(at_least * len(y) * _SUSPECT, 1e-4)
    for rows, _ in search.sweep(residuals[None, :].astype(np.float32), cut):
        total = (rows & row_set(y)).bit_count() - rows.bit_count() * float(y.mean())
        return max(at_least, abs(total) / len(y))
    return at_least


class WorkingSet:
    """Solves the path in stages: each finds its columns at its last penalty, then fills in.

    Candidates are known by their rows, which merges synonyms. A set and its complement are one
    column too, since with a free intercept they give the same models.
    """

    def __init__(self, search: Search, y: Array, sample: Array | None = None) -> None:
        self._search, self._y, self._sample = search, y, sample
        self._sampled_y = y if sample is None else y[sample]
        self._sampled_rows = search.incidence.everything if sample is None else row_set(sample)
        self._numbers: dict[RowSet, int] = {}
        self._columns: list[RowSet] = []

    def solve(self, penalties: Array, largest: float) -> Iterator[Model]:
        """A model for each of some decreasing penalties. None from `largest` up has a weight."""
        null = null_model(self._sampled_y)
        first = int(np.count_nonzero(penalties >= largest))
        yield from [null] * first
        fit = _Fit(null.intercept, {})
        near: dict[int, float] = {}
        longest = max(1, min(_STAGE_STEPS, _STAGE_CELLS // len(self._y)))
        while first < len(penalties):
            reach = np.count_nonzero(penalties[first:] >= _STAGE_RATIO * penalties[first])
            stage = penalties[first : first + min(int(reach), longest)]
            end, near = self._scout(stage[-1], fit, near, _SETTLED)
            fits = self._fill(
                stage,
                fit,
                sorted({*fit.weights, *end.weights, *(i for i in near if near[i] > _LIKELY)}),
            )
            for fit in fits:
                yield Model(fit.intercept, {self._columns[i]: w for i, w in fit.weights.items()})
            first += len(stage)

    def selects(self, columns: list[RowSet], penalties: Array, expected: Array) -> list[RowSet]:
        """The sampled rows of whatever has a weight at any of the penalties, solved roughly.

        `expected` is penalties x columns, and marks those that are worth trying first.
        """
        numbers = np.array([self._number(rows) for rows in columns])
        fit = _Fit(null_model(self._sampled_y).intercept, {})
        selected: set[int] = set()
        first = 0
        while first < len(penalties):
            last = int(np.count_nonzero(penalties >= _STAGE_RATIO * penalties[first])) - 1
            hints = dict.fromkeys(numbers[expected[first : last + 1].any(axis=0)].tolist(), 1.0)
            end, near = self._scout(penalties[last], fit, hints, _SETTLED)
            members = sorted({*fit.weights, *end.weights, *near})
            newton = self._newton(members, rough=True)
            weights = end.on(members)
            for step in range(last, first - 1, -1):
                weights, _ = newton.solve(penalties[step], weights, _ROUGH)
                solved = _Fit.of(members, weights)
                selected.update(solved.weights)
                if step == last:
                    fit = solved
            first = last + 1
        return [self._columns[number] for number in selected]

    def _scout(
        self, penalty: float, fit: _Fit, near: dict[int, float], settled: float
    ) -> tuple[_Fit, dict[int, float]]:
        """A rough solution at a penalty, and the other columns that come close to entering."""
        members = sorted({*fit.weights, *near})
        for _ in range(12):
            newton = self._newton(members, rough=True)
            weights, probabilities = newton.solve(penalty, fit.on(members), _ROUGH)
            fit = _Fit.of(members, weights)
            residuals = self._residuals(newton.design, [probabilities], [penalty])
            found = self._sweep(residuals, _NEAR, fit.weights, 24 + len(fit.weights) // 2)
            near = {i: float(sums[0]) for i, sums in found.items()}
            if max(near.values(), default=0) < settled:
                break
            members = sorted({*fit.weights, *near})
        return fit, near

    def _fill(self, penalties: Array, start: _Fit, members: list[int]) -> list[_Fit]:
        """Exact solutions at some penalties, after one that is just above them."""
        fits: dict[int, _Fit] = {}
        pending = list(range(len(penalties)))
        while pending:
            newton = self._newton(members)
            trail: list[tuple[float, Array]] = []
            moved, probabilities = [], []
            for step in pending:
                penalty = float(penalties[step])
                if step in fits:
                    guess = fits[step].on(members)
                else:
                    guess = _extrapolate(trail, penalty) if trail else start.on(members)
                weights, fitted = newton.solve(penalty, guess, TOLERANCE)
                if step not in fits or weights is not guess:
                    moved.append(step)
                    probabilities.append(fitted)
                    fits[step] = _Fit.of(members, weights)
                trail.append((penalty, weights))
            if not moved:
                break
            residuals = self._residuals(newton.design, probabilities, penalties[moved])
            limit = 40 + len(members)
            found = self._sweep(residuals, _SUSPECT, members, limit)
            if len(found) == limit:
                # Some suspects are left unnamed, so no step is cleared, even if it stays put.
                start, pending = fits[moved[0]], moved
                for step in moved:
                    del fits[step]
            elif found:
                worst = np.max(list(found.values()), axis=0)
                pending = [moved[i] for i in np.flatnonzero(worst >= _SUSPECT)]
            else:
                break
            members = sorted({*members, *found})
        return [fits[step] for step in range(len(penalties))]

    def _newton(self, members: list[int], rough: bool = False) -> Newton:
        return Newton(Design([self._columns[i] for i in members], self._y, self._sample, rough))

    def _residuals(
        self, design: Design, probabilities: list[Array], penalties: Array | list[float]
    ) -> Array:
        """A line for each penalty, scaled so that a candidate is due to enter at a sum of 1."""
        y = self._sampled_y
        scales = 1 / (np.asarray(penalties)[:, None] * len(y))
        fitted = np.array(probabilities)
        table = (np.hstack([-fitted, 1 - fitted]) * scales).astype(np.float32)
        sampled: Array = table.take(design.group_of_row + y * fitted.shape[1], axis=1)
        if self._sample is None:
            return sampled
        residuals = np.zeros((len(fitted), len(self._y)), dtype=np.float32)
        residuals[:, self._sample] = sampled
        return residuals

    def _sweep(
        self, residuals: Array, cut: float, known: Iterable[int], limit: int
    ) -> dict[int, Array]:
        """The strongest columns outside `known`, each with its sums of residuals."""
        known = set(known)
        found: dict[int, Array] = {}
        for rows, sums in self._search.sweep(residuals, cut):
            number = self._number(rows)
            if number not in known:
                found.setdefault(number, sums)
                if len(found) == limit:
                    break
        return found

    def _number(self, rows: RowSet) -> int:
        rows &= self._sampled_rows
        number = self._numbers.get(rows)
        if number is None:
            number = self._numbers.get(rows ^ self._sampled_rows)
        if number is None:
            number = self._numbers[rows] = len(self._columns)
            self._columns.append(rows)
        return number


class _Fit(NamedTuple):
    """A model whose columns are numbered."""

    intercept: float
    weights: dict[int, float]

    @classmethod
    def of(cls, members: list[int], vector: Array) -> _Fit:
        intercept, *weights = vector.tolist()
        return cls(intercept, {i: w for i, w in zip(members, weights, strict=True) if w})

    def on(self, members: list[int]) -> Array:
        return np.array([self.intercept, *[self.weights.get(i, 0.0) for i in members]])


def _extrapolate(trail: list[tuple[float, Array]], penalty: float) -> Array:
    """Guess the next weights from the last three, keeping their signs."""
    c, last = trail[-1]
    if len(trail) < 2:
        return last
    b, previous = trail[-2]
    if c - penalty > 2 * (b - c):
        return last
    slope = (last - previous) / (c - b)
    if len(trail) > 2:
        a, first = trail[-3]
        if c - penalty <= 2 * (a - b) and ((first == 0) == (last == 0)).all():
            slope += (slope - (previous - first) / (b - a)) * ((penalty - b) / (c - a))
    guess: Array = last + slope * (penalty - c)
    guess[1:] *= guess[1:] * last[1:] > 0
    return guess
