"""From a model for each penalty to ranked entries, whichever solver fitted them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from corpusdb.learn.matrix import Array, Conjunction, Incidence, RowSet
from corpusdb.learn.newton import Design
from corpusdb.learn.solvers import Model, null_model


@dataclass(frozen=True)
class Entry:
    """A set of occurrences that has a weight somewhere on the path, as it first enters."""

    conjunction: Conjunction
    synonyms: tuple[Conjunction, ...]
    step: int
    penalty: float
    coefficient: float


@dataclass(frozen=True, eq=False)
class RegularisationPath:
    """The models for decreasing penalties. `coefficients` is steps x entries."""

    penalties: Array
    intercepts: Array
    n_candidates: int
    entries: tuple[Entry, ...]
    coefficients: Array
    degree: int
    min_count: int


def wordings(incidence: Incidence, rows: RowSet, degree: int) -> list[Conjunction]:
    """The conjunctions true of exactly these rows that have no needless part, simplest first."""
    first, last = (rows & -rows).bit_length() - 1, rows.bit_length() - 1
    shared = set(incidence.by_row.one(first).tolist()) & set(incidence.by_row.one(last).tolist())
    size, n_rows = rows.bit_count(), incidence.shape[0]
    parts = [
        column
        for column in sorted(shared)
        if size <= incidence.counts[column] < n_rows and incidence.column(column) & rows == rows
    ]
    found: list[Conjunction] = []
    if incidence.occurrences(parts) != rows:
        return found
    # Conjunctions that are still too wide. Only those made entirely of such can be minimal.
    wide: dict[Conjunction, RowSet] = {(): incidence.everything}
    for length in range(1, degree + 1):
        longer = {}
        for conjunction in combinations(parts, length):
            if all(part in wide for part in combinations(conjunction, length - 1)):
                covered = wide[conjunction[:-1]] & incidence.column(conjunction[-1])
                if covered == rows:
                    found.append(conjunction)
                elif length < degree:
                    longer[conjunction] = covered
        wide = longer
    return found


def rank(
    incidence: Incidence,
    y: Array,
    penalties: Array,
    models: Sequence[Model],
    *,
    degree: int,
    min_count: int,
    n_candidates: int,
) -> RegularisationPath:
    """Order the columns of the models by entry, and give each its simplest wording."""
    columns, weights = _tabulate(models, incidence.everything)
    intercepts = weights[:, 0].copy()
    steps = (weights != 0).argmax(axis=0)
    lateness = _lateness(columns, y, penalties, weights, steps)
    found = []
    for i, rows in enumerate(columns, start=1):
        if not weights[steps[i], i]:
            continue
        # When a candidate's complement is one too, neither has the better claim: they share.
        sides = [
            (sign, names)
            for sign, side in ((1, rows), (-1, rows ^ incidence.everything))
            if side.bit_count() >= min_count and (names := wordings(incidence, side, degree))
        ]
        for sign, (simplest, *synonyms) in sides:
            share = weights[:, i] * (sign / len(sides)) + 0.0
            if sign < 0:
                intercepts -= share
            step = int(steps[i])
            entry = Entry(
                simplest, tuple(synonyms), step, float(penalties[step]), float(share[step])
            )
            order = (step, round(lateness[i], 4), entry.coefficient < 0, len(simplest), simplest)
            found.append((order, entry, share))
    found.sort(key=lambda item: item[0])
    entries = tuple(entry for _, entry, _ in found)
    coefficients = np.array([share for _, _, share in found]).reshape(len(found), len(models)).T
    return RegularisationPath(
        penalties, intercepts, n_candidates, entries, coefficients, degree, min_count
    )


def _tabulate(models: Sequence[Model], everything: RowSet) -> tuple[list[RowSet], Array]:
    """The models' columns, complements merged, and steps x weights with the intercept first."""
    places: dict[RowSet, tuple[int, int]] = {}
    columns: list[RowSet] = []
    distinct = {id(rows): rows for model in models for rows in model.weights}
    for rows in distinct.values():
        if rows not in places:
            columns.append(rows)
            places[rows], places[rows ^ everything] = (len(columns), 1), (len(columns), -1)
    # Hashing a large integer is slow, and the models share their keys.
    place_of = {key: places[rows] for key, rows in distinct.items()}
    table = []
    for model in models:
        line = [model.intercept] + [0.0] * len(columns)
        for rows, weight in model.weights.items():
            i, sign = place_of[id(rows)]
            line[i] += sign * weight
            if sign < 0:
                line[0] += weight
        table.append(line)
    return columns, np.array(table)


def _lateness(
    columns: list[RowSet], y: Array, penalties: Array, weights: Array, steps: Array
) -> list[float]:
    """How far through its step each column enters, from 0 to 1.

    One step earlier its gradient fell short of the penalty. Held at zero in this step, it would
    overshoot by its weight times its own curvature. It enters where the line between them is zero.
    """
    lateness = np.zeros(len(steps))
    crowded = np.flatnonzero(np.bincount(steps[1:]) > 1)
    # Columns come in order of entry, so early steps need only a small design.
    design = None
    for step in crowded.tolist():
        needed = int(np.flatnonzero(steps[1:] <= step)[-1]) + 2
        if design is None or design.size < needed:
            design = Design(columns[: 2 * needed + 16], y, rough=True)
        before = weights[max(step - 1, 0), : design.size].copy()
        if not step:
            before[0], before[1:] = null_model(y).intercept, 0.0
        gradient = np.abs(design.evaluate(before)[1])
        shortfall = np.maximum((penalties[step - 1] if step else gradient.max()) - gradient, 0)
        active = np.append(0, np.flatnonzero(weights[step, 1:]) + 1)
        probabilities = design.evaluate(weights[step, : design.size])[2]
        hessian = design.hessian(probabilities, size=needed)[active][:, active]
        overshoot = np.abs(weights[step, active]) / np.linalg.inv(hessian).diagonal()
        entering = steps[active] == step
        shares = shortfall[active] / (shortfall[active] + overshoot + 1e-300)
        lateness[active[entering]] = shares[entering]
    return lateness.tolist()
