"""L1 logistic regression on a few columns, by an active-set Newton method.

Weights and gradients start with the intercept's. The loss is the mean over the rows.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from corpusdb.learn.matrix import Array, RowSet, pack_by_row

_CHUNK = 2048
_UNPACKED_CELLS = 20e6
# Along linearly dependent columns this makes a step long but finite. It then stops where a
# weight reaches zero, which exchanges one column for another.
_DAMPING = 1e-9
_MAX_ITERATIONS = 1000


class Design:
    """Some columns, with the rows that they cannot tell apart merged into groups."""

    def __init__(self, columns: Sequence[RowSet], y: Array, sample: Array | None = None) -> None:
        """`sample` is a mask of the rows that count, by default all."""
        self.size = len(columns) + 1
        packed = pack_by_row([(1 << len(y)) - 1, *columns], len(y))
        if sample is not None:
            packed, y = packed[sample], y[sample]
        self.group_of_row, lines = _merge(packed)
        self.shares = np.bincount(self.group_of_row) / len(y)
        self.q_shares = np.bincount(self.group_of_row, weights=y) / len(y)
        planes = np.ascontiguousarray(lines.T)
        index = np.arange(self.size)
        kind = np.float64 if self.size * len(lines) < _UNPACKED_CELLS else np.uint8
        self._chunks = []
        for first in range(0, len(lines), _CHUNK):
            span = slice(first, first + _CHUNK)
            cells = planes[:, span].take(index >> 3, axis=0)
            cells &= (1 << (index & 7)).astype(np.uint8)[:, None]
            self._chunks.append((span, (cells != 0).astype(kind)))
        self._q_sums = sum(cells.dot(self.q_shares[span]) for span, cells in self._chunks)

    def evaluate(self, weights: Array) -> tuple[float, Array, Array]:
        """The loss, its gradient, and the probability of Q in each group."""
        loss, gradient = -weights.dot(self._q_sums), -self._q_sums
        probabilities = np.empty(len(self.shares))
        for span, stored in self._chunks:
            cells, shares = stored.astype(np.float64, copy=False), self.shares[span]
            scores = weights.dot(cells)
            softplus = np.log1p(np.exp(-np.abs(scores))) + np.maximum(scores, 0.0)
            loss += shares.dot(softplus)
            gradient += cells.dot(shares * np.exp(scores - softplus, out=probabilities[span]))
        return float(loss), gradient, probabilities

    def hessian(self, probabilities: Array, among: Array | slice = slice(None)) -> Array:
        roots = np.sqrt(self.shares * np.maximum(probabilities * (1 - probabilities), 1e-10))
        scaled = (cells[among] * roots[span] for span, cells in self._chunks)
        total: Array = sum(cells.dot(cells.T) for cells in scaled)  # type: ignore[assignment]
        total.flat[:: len(total) + 1] *= 1 + _DAMPING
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
        for _ in range(_MAX_ITERATIONS):
            signs = np.sign(weights)
            error = (np.abs(gradient + penalties * signs) - penalties * (signs == 0)).max()
            if error <= slack:
                return weights, probabilities
            if self._hessian is None or error > 0.5 * last_error:
                self._hessian, error = design.hessian(probabilities), np.inf
            last_error = error
            target = _minimise_model(self._hessian, gradient, weights, penalties, slack / 2)
            for _ in range(60):
                loss, new_gradient, probabilities = design.evaluate(target)
                new_objective = loss + penalties.dot(np.abs(target))
                if new_objective <= objective + 1e-14:
                    break
                target, last_error = (weights + target) / 2, 0.0
            _update(self._hessian, target - weights, new_gradient - gradient)
            weights, gradient, objective = target, new_gradient, new_objective
        raise ArithmeticError(f"no convergence at penalty {penalty}")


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
