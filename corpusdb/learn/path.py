"""The L1 logistic regularisation path over conjunctions of attributes."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from corpusdb.errors import CorpusdbError
from corpusdb.learn.matrix import Array, Incidence
from corpusdb.learn.ranking import RegularisationPath, rank
from corpusdb.learn.search import Search
from corpusdb.learn.solvers import solver_called
from corpusdb.learn.solvers.working_set import largest_gradient
from corpusdb.learn.threads import one_thread

__all__ = ["SHORT_STEPS", "STEPS", "RegularisationPath", "fit_path", "penalty_grid"]

STEPS, SHORT_STEPS = 100, 30
_SOONER = 2.5


def fit_path(
    incidence: Incidence,
    y: ArrayLike,
    *,
    degree: int = 2,
    min_count: int = 5,
    penalties: ArrayLike | None = None,
    solver: str = "working-set",
    progress: Callable[[], object] | None = None,
    short: bool = False,
) -> RegularisationPath:
    """Rank the conjunctions that predict `y` by their entry into the model.

    The objective is the mean logistic loss plus the penalty times the L1 norm of the weights,
    with a free intercept. Penalties are taken in decreasing order; by default there are `STEPS`
    of them, chosen from the data, and a `short` path has fewer and ends sooner.
    `progress` is called once per penalty, with no argument.
    """
    q = np.asarray(y, dtype=bool)
    if q.shape != incidence.shape[:1]:
        raise ValueError("y needs one value for each row")
    if degree not in (1, 2, 3):
        raise CorpusdbError(f"The degree must be 1, 2 or 3, not {degree}.")
    solve = solver_called(solver)
    if q.all() or not q.any():
        raise CorpusdbError(
            f"Nothing to learn: the conclusion holds in {q.sum()} of {len(q)} occurrences."
        )
    min_count = max(min_count, 1)
    grid = None if penalties is None else _checked(penalties)
    with one_thread():
        search = Search(incidence, degree, min_count)
        largest = float(np.abs(search.attribute_sums(q - q.mean())).max(initial=0)) / len(q)
        # Conjunctions can only raise `largest`, and with it the end of the default grid.
        lowest = _last_penalty(largest, q, short) if grid is None else grid[-1]
        search.ignore_below(min(lowest, largest) * len(q))
        largest = largest_gradient(search, q, largest)
        if grid is None:
            grid = _default_grid(largest, q, short)
        models = []
        for model in solve(search, q, grid, largest):
            models.append(model)
            if progress:
                progress()
        n_candidates = search.count_candidates()
        return rank(
            incidence,
            q,
            grid,
            models,
            degree=degree,
            min_count=min_count,
            n_candidates=n_candidates,
        )


def penalty_grid(start: float = 0.1, end: float = 0.001, num: int = STEPS) -> Array:
    """Evenly spaced penalties. The defaults are Grex's.

    >>> penalty_grid(0.5, 0.25, 3).tolist()
    [0.5, 0.375, 0.25]
    """
    if num < 1:
        raise CorpusdbError(f"The path needs at least one step, not {num}.")
    return _checked(np.linspace(start, end, num))


def _checked(penalties: ArrayLike) -> Array:
    grid = np.sort(np.asarray(penalties, dtype=float).ravel())[::-1].copy()
    if not len(grid) or not (np.isfinite(grid) & (grid > 0)).all():
        raise CorpusdbError("The path needs one or more penalties, all greater than 0.")
    return grid


def _default_grid(largest: float, y: Array, short: bool) -> Array:
    steps = SHORT_STEPS if short else STEPS
    if largest < 1e-12:
        return penalty_grid(num=steps)
    return penalty_grid(largest * 1.001, _last_penalty(largest, y, short), steps)


def _last_penalty(largest: float, y: Array, short: bool) -> float:
    """The paper's 0.001: lower for a rare Q or weak effects, higher where it would fit noise."""
    n, rate = len(y), float(y.mean())
    wanted = min(0.001, largest / 8, min(rate, 1 - rate) / 30)
    spread = math.sqrt(rate * (1 - rate))
    noise = max(0.25 * spread / math.sqrt(n), 12 * spread / n, 2.5 / n)
    return min(max(wanted, noise) * (_SOONER if short else 1), largest / 2)
