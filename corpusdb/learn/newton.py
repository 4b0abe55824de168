"""L1 logistic regression on a few columns, by an active-set Newton method.

Weights and gradients start with the intercept's. The loss is the mean over the rows.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from corpusdb.errors import CorpusdbError
from corpusdb.learn.matrix import Array, RowSet, pack_by_row

_CHUNK = 1024
_BYTES = 16e6  # a larger design is kept as bytes, and converted a chunk at a time
_PATIENCE = 25
_MAX_ITERATIONS = 1000


class Design:
    """Some columns, with the rows that they cannot tell apart merged into groups.

    `sample` is a mask of the rows that count, by default all. A `rough` design computes in single
    precision, which is twice as quick.
    """

    def __init__(
        self, columns: Sequence[RowSet], y: Array, sample: Array | None = None, rough: bool = False
    ) -> None:
        self.size, self.rough = len(columns) + 1, rough
        self._kind = np.float32 if rough else np.float64
        packed = pack_by_row([(1 << len(y)) - 1, *columns], len(y))
        if sample is not None:
            packed, y = packed.compress(sample, axis=0), y[sample]
        self.group_of_row, lines = _merge(packed)
        self._shares = np.bincount(self.group_of_row) / len(y)
        self._q_shares = np.bincount(self.group_of_row, weights=y) / len(y)
        n_bytes = self.size * len(lines) * self._kind().itemsize
        self._chunks = []
        for first in range(0, len(lines), _CHUNK):
            span = slice(first, first + _CHUNK)
            cells = np.unpackbits(lines[span], axis=1, count=self.size, bitorder="little")
            self._chunks.append((span, cells.astype(self._kind) if n_bytes < _BYTES else cells))

    def evaluate(self, weights: Array) -> tuple[float, Array, Array]:
        """The loss, its gradient, and the probability of Q in each group."""
        loss, gradient = 0.0, np.zeros(self.size)
        probabilities = np.empty(len(self._shares))
        weights = weights.astype(self._kind, copy=False)
        for span, stored in self._chunks:
            cells = stored.astype(self._kind, copy=False)
            shares, q_shares = self._shares[span], self._q_shares[span]
            scores = cells.dot(weights).astype(np.float64, copy=False)
            softplus = np.log1p(np.exp(-np.abs(scores))) + np.maximum(scores, 0.0)
            loss += shares.dot(softplus) - q_shares.dot(scores)
            residuals = shares * np.exp(scores - softplus, out=probabilities[span]) - q_shares
            gradient += residuals.astype(self._kind, copy=False).dot(cells)
        return float(loss), gradient, probabilities

    def column_sums(self, values: Array) -> Array:
        """Each column's sum of a value given for each group."""
        return np.sum([values[span].dot(cells) for span, cells in self._chunks], axis=0)

    def hessian(self, probabilities: Array, exact: bool = False, size: int | None = None) -> Array:
        """Damped, so that it is positive definite even along linearly dependent columns.

        A step along those is then long but finite. It stops where a weight reaches zero, which
        exchanges one column for another. `size` limits it to the first columns.
        """
        size = size or self.size
        kind, damping = (np.float64, 1e-10) if exact else (np.float32, 1e-5)
        variances = np.maximum(probabilities * (1 - probabilities), 1e-10)
        roots = np.sqrt(self._shares * variances).astype(kind)[:, None]
        total = np.zeros((size, size))
        for span, stored in self._chunks:
            cells: Array = stored[:, :size].astype(kind)
            cells *= roots[span]
            total += cells.T.dot(cells)
        total.flat[:: size + 1] *= 1 + damping
        return total


def _merge(packed: Array) -> tuple[Array, Array]:
    """The group of each line, and each group's line. A hash collision only splits a group."""
    words = packed.view(np.uint64)
    keys = np.zeros(len(words), dtype=np.uint64)
    for word in words.T:
        keys ^= word
        keys *= np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    order = keys.argsort()
    words = words.take(order, axis=0)
    opens = np.zeros(len(words), dtype=bool)
    opens[0] = True
    for word in words.T:
        opens[1:] |= word[1:] != word[:-1]
    groups = np.empty(len(words), dtype=np.intp)
    groups[order] = opens.cumsum() - 1
    return groups, words[opens].view(np.uint8)


class Newton:
    """Solves one design at several penalties, carrying its Hessian from one to the next."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self._hessian: Array | None = None

    def solve(self, penalty: float, weights: Array, tolerance: float) -> tuple[Array, Array]:
        """Weights that are optimal within `tolerance` x penalty, and their probabilities."""
        design = self.design
        penalties = np.full(design.size, penalty)
        penalties[0] = 0.0
        loss, gradient, probabilities = design.evaluate(weights)
        objective = loss + penalties.dot(np.abs(weights))
        slack = tolerance * penalty + 1e-14
        last_error = np.inf
        for iteration in range(_MAX_ITERATIONS):
            signs = np.sign(weights)
            error = (np.abs(gradient + penalties * signs) - penalties * (signs == 0)).max()
            if error <= slack or (design.rough and iteration == _PATIENCE):
                return weights, probabilities
            if self._hessian is None or error > 0.5 * last_error:
                # Single precision can hide the little that tells two large columns apart.
                self._hessian = design.hessian(probabilities, exact=iteration >= _PATIENCE // 2)
                error = np.inf
            last_error = error
            target = _minimise_model(self._hessian, gradient, weights, penalties, slack / 2)
            for _ in range(60):
                loss, new_gradient, probabilities = design.evaluate(target)
                new_objective = loss + penalties.dot(np.abs(target))
                if new_objective <= objective * (1 + (1e-6 if design.rough else 1e-13)):
                    break
                target, last_error = (weights + target) / 2, 0.0
            _update(self._hessian, target - weights, new_gradient - gradient)
            weights, gradient, objective = target, new_gradient, new_objective
        raise CorpusdbError(
            f"The model does not converge at λ = {penalty:.2g}, where it can fit every accident "
            "of the data. Raise --alpha-end."
        )


def _update(hessian: Array, step: Array, change: Array) -> None:
    """The BFGS update, which costs far less than a new Hessian."""
    expected = hessian.dot(step)
    seen, modelled = step.dot(change), step.dot(expected)
    if modelled > 1e-20 and 0.2 * modelled < seen < 5 * modelled:
        pair = np.array([change, expected])
        hessian += (pair.T / (seen, -modelled)).dot(pair)


def _minimise_model(
    hessian: Array, gradient: Array, start: Array, penalties: Array, slack: float
) -> Array:
    """Descend the penalised quadratic model of the loss around `start`."""
    weights, slope = start.copy(), gradient
    for attempt in range(4):
        signs = np.sign(weights)
        entering = (np.abs(slope) - penalties > slack) & (signs == 0)
        if attempt and not entering.any():
            break
        signs[entering] = -np.sign(slope[entering])
        signs[0] = 1.0
        free = signs.nonzero()[0]
        signs[0] = 0.0
        pull = (slope + penalties * signs)[free]
        curvature = hessian.take(free, axis=0).take(free, axis=1)
        while True:
            current = weights[free]
            step = np.linalg.solve(curvature, -pull)
            crossing = ((current + step) * signs[free] < 0).nonzero()[0]
            if not len(crossing):
                weights[free] = current + step
                break
            # Go as far as the first weight to reach zero, and carry on without it.
            fractions = -current[crossing] / step[crossing]
            fraction = fractions.min()
            stopped = crossing[fractions <= fraction * (1 + 1e-9)]
            weights[free] = current + fraction * step
            weights[free[stopped]] = 0.0
            keep = np.ones(len(free), dtype=bool)
            keep[stopped] = False
            free, pull = free[keep], (1 - fraction) * pull[keep]
            curvature = curvature.compress(keep, axis=0).compress(keep, axis=1)
        slope = gradient + hessian.dot(weights - start)
    return weights
