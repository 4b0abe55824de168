"""Checking a path on other data, and on resamples of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from corpusdb.errors import CorpusdbError
from corpusdb.learn.matrix import Array, Incidence
from corpusdb.learn.path import RegularisationPath
from corpusdb.learn.search import Search
from corpusdb.learn.solvers.working_set import WorkingSet
from corpusdb.learn.threads import one_thread

_ROWS = 16384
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
    holds = np.zeros((len(path.entries), len(y)), dtype=bool)
    for line, entry in zip(holds, path.entries, strict=True):
        line[:] = held_out_incidence.holds(entry.conjunction)
    total, intercepts = np.zeros(len(path.penalties)), path.intercepts[:, None] + shift
    with one_thread():
        for first in range(0, len(y), _ROWS):
            span = slice(first, first + _ROWS)
            scores = path.coefficients @ holds[:, span].astype(float) + intercepts
            total += np.logaddexp(0, np.where(y[span], -scores, scores)).sum(axis=1)
    return total / len(y)


def log_odds(y: Array) -> float:
    """Of Q, or 0 if it does not vary."""
    hits = np.count_nonzero(y)
    return float(np.log(hits / (len(y) - hits))) if 0 < hits < len(y) else 0.0


def stability(
    incidence: Incidence,
    y: ArrayLike,
    sentence_of_row: ArrayLike,
    path: RegularisationPath,
    resamples: int = 50,
    seed: int = 0,
    *,
    progress: Callable[[], object] | None = None,
) -> Array:
    """For each entry, the share of resamples whose own path finds it, under any wording.

    A resample is a random half of the sentences. All the candidates compete in it afresh, at
    penalties about 15% apart, solved roughly. `progress` is called once per resample.
    """
    if resamples < 1:
        raise CorpusdbError(f"Stability needs at least one resample, not {resamples}.")
    q = np.asarray(y, dtype=bool)
    columns = [incidence.occurrences(entry.conjunction) for entry in path.entries]
    steps = _coarse_steps(path)
    found = np.zeros(len(columns))
    with one_thread():
        search = Search(incidence, path.degree, path.min_count)
        sizes = [int(sample.sum()) for sample in halves(sentence_of_row, resamples, seed)]
        search.ignore_below(path.penalties[-1] * min(sizes))
        for sample in halves(sentence_of_row, resamples, seed):
            if columns and q[sample].any() and not q[sample].all():
                solver = WorkingSet(search, q, sample)
                found += solver.selects(
                    columns, path.penalties[steps], path.coefficients[steps] != 0
                )
            if progress:
                progress()
    return found / resamples


def halves(sentence_of_row: ArrayLike, resamples: int, seed: int) -> Iterator[Array]:
    """For each resample, the mask of its rows."""
    sentences, numbers = np.unique(np.asarray(sentence_of_row), return_inverse=True)
    random = np.random.default_rng(seed)
    for _ in range(resamples):
        yield (random.permutation(len(sentences)) < (len(sentences) + 1) // 2)[numbers]


def _coarse_steps(path: RegularisationPath) -> list[int]:
    steps = [len(path.penalties) - 1]
    for step in reversed(range(min((entry.step for entry in path.entries), default=0), steps[0])):
        if path.penalties[steps[-1]] <= _STEP_RATIO * path.penalties[step]:
            steps.append(step)
    return steps[::-1]
