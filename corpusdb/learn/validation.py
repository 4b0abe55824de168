"""Checking a path on other data, and on resamples of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from corpusdb.learn.matrix import Array, Incidence, RowSet
from corpusdb.learn.newton import Design
from corpusdb.learn.path import RegularisationPath
from corpusdb.learn.search import Search
from corpusdb.learn.solvers.working_set import WorkingSet
from corpusdb.learn.threads import one_thread

_STEP_RATIO = 0.85


def log_loss_path(
    path: RegularisationPath,
    held_out_incidence: Incidence,
    held_out_y: ArrayLike,
    shift: float = 0.0,
) -> Array:
    """The mean log loss of each step's model, in nats, or NaN if there are no rows.

    The matrix must number its columns as the one that the path was fitted on. `shift` is added to
    the intercepts.
    """
    y = np.asarray(held_out_y, dtype=bool)
    if y.shape != held_out_incidence.shape[:1]:
        raise ValueError("y needs one value for each row")
    if not len(y):
        return np.full(len(path.penalties), np.nan)
    columns = [held_out_incidence.occurrences(entry.conjunction) for entry in path.entries]
    models = np.column_stack([path.intercepts + shift, path.coefficients])
    with one_thread():
        design = Design(columns, y)
        return np.array([design.evaluate(weights)[0] for weights in models])


def log_odds(y: Array) -> float:
    """Of Q, or 0 if it does not vary."""
    hits = np.count_nonzero(y)
    return float(np.log(hits / (len(y) - hits))) if 0 < hits < len(y) else 0.0


def path_refit(
    incidence: Incidence, y: Array, path: RegularisationPath, fewest_rows: int
) -> Callable[[Array], list[RowSet]]:
    """From the mask of a sample, to the occurrences in it of whatever enters its own path.

    All the candidates compete afresh, at penalties about 15% apart, solved roughly.
    """
    columns = [incidence.occurrences(entry.conjunction) for entry in path.entries]
    steps = _coarse_steps(path)
    search = Search(incidence, path.degree, path.min_count)
    search.ignore_below(path.penalties[-1] * fewest_rows)
    expected = path.coefficients[steps] != 0
    return lambda sample: WorkingSet(search, y, sample).selects(
        columns, path.penalties[steps], expected
    )


def halves(unit_of_row: ArrayLike, resamples: int, seed: int) -> Iterator[Array]:
    """For each resample, the mask of the rows of a random half of the units."""
    units, numbers = np.unique(np.asarray(unit_of_row), return_inverse=True)
    random = np.random.default_rng(seed)
    for _ in range(resamples):
        yield (random.permutation(len(units)) < (len(units) + 1) // 2)[numbers]


def _coarse_steps(path: RegularisationPath) -> list[int]:
    steps = [len(path.penalties) - 1]
    for step in reversed(range(min((entry.step for entry in path.entries), default=0), steps[0])):
        if path.penalties[steps[-1]] <= _STEP_RATIO * path.penalties[step]:
            steps.append(step)
    return steps[::-1]
