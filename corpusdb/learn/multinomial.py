"""Multinomial logistic regression with an L2 penalty, for many weightings of the rows at once.

Cross-validation fits one matrix thousands of times with different rows held out. Giving those
rows weight 0 lets a whole batch of fits share each pass over the matrix. Arrays end in the batch
axis: weights are features x classes x batch, probabilities are rows x classes x batch.
"""

from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

_HISTORY = 8
_TOLERANCE = 1e-5
_FULL_CURVATURE_COLUMNS = 1000


@dataclass(frozen=True)
class FeatureMatrix:
    """Sparse columns, then optional dense ones, which each fit standardises on its own rows."""

    sparse: Any
    dense: Floats | None = None

    def take(self, rows: Ints | NDArray[np.bool_]) -> "FeatureMatrix":
        return FeatureMatrix(self.sparse[rows], None if self.dense is None else self.dense[rows])

    def probabilities(self, weights: Floats) -> Floats:
        """`weights` has a row for each column, then a row of intercepts."""
        width = self.sparse.shape[1]
        scores = _product(self.sparse, weights[:width]) + weights[-1]
        if self.dense is not None:
            scores += _product(self.dense, weights[width:-1])
        return _softmax(scores)[0]


def fit(
    design: FeatureMatrix,
    y: Ints,
    classes: int,
    row_weights: NDArray[Any],
    *,
    c: float = 1.0,
    dense_norm: float = 1.0,
    start: Floats | None = None,
    iterations: int = 100,
) -> Floats:
    """Minimise the weighted log loss plus |w|² / 2c by L-BFGS, for each column of `row_weights`.

    Intercepts are not penalised. Dense columns are scaled so that a row's expected norm is
    `dense_norm`; the weights returned apply to the columns as they were given.
    """
    problem = _Problem(design, y, classes, row_weights.astype(np.float32), c, dense_norm)
    shape = (len(problem.penalty), classes, row_weights.shape[1])
    w = np.zeros(shape, np.float32) if start is None else problem.inward(start + np.zeros(shape))
    scores = problem.scores(w)
    p, loss = problem.loss(scores, w)
    gradient = problem.gradient(p, w)
    precondition = problem.preconditioner(p)
    scaled = precondition(gradient)
    history: deque[tuple[Floats, Floats, Floats, Floats]] = deque(maxlen=_HISTORY)
    active = np.ones(shape[2], dtype=bool)
    for _ in range(iterations):
        direction = -_two_loops(gradient, scaled, history)
        slope = _dot(gradient, direction)
        active &= -slope > _TOLERANCE * loss
        if not active.any():
            break
        change, size = problem.scores(direction), active.astype(np.float32)
        while True:
            step = size * direction
            p, new_loss = problem.loss(scores + size * change, w + step)
            too_far = ~(new_loss <= loss + 1e-4 * size * slope) & (size > 0)
            if not too_far.any():
                break
            size[too_far] *= 0.3
            size[size < 1e-6] = 0
        active &= size > 0
        w, scores, loss = w + step, scores + size * change, new_loss
        new_gradient = problem.gradient(p, w)
        new_scaled = precondition(new_gradient)
        turn = new_gradient - gradient
        history.append((step, turn, new_scaled - scaled, _reciprocal(_dot(step, turn))))
        gradient, scaled = new_gradient, new_scaled
    return problem.outward(w)


class _Problem:
    def __init__(
        self,
        design: FeatureMatrix,
        y: Ints,
        classes: int,
        weights: Floats,
        c: float,
        dense_norm: float,
    ) -> None:
        self.x, self.dense = design.sparse.astype(np.float32, copy=False), design.dense
        self.xt = self.x.T
        self.y, self.rows, self.weights = y, np.arange(len(y)), weights
        self.width = columns = self.x.shape[1]
        if self.dense is not None:
            columns += self.dense.shape[1]
            share = (weights > 0) / np.maximum((weights > 0).sum(axis=0), 1).astype(np.float32)
            mean = self.dense.T @ share
            spread = np.sqrt(np.maximum((self.dense**2).T @ share - mean**2, 0))
            scale = dense_norm / np.sqrt(len(mean)) * _reciprocal(spread, least=1e-4)
            self.mean, self.scale = mean[:, None], scale[:, None].astype(np.float32)
        self.penalty = np.full((columns + 1, 1, 1), 1 / c, np.float32)
        self.penalty[-1] = 0

    def outward(self, w: Floats) -> Floats:
        if self.dense is not None:
            w = w.copy()
            w[self.width : -1] *= self.scale
            w[-1] -= (self.mean * w[self.width : -1]).sum(axis=0)
        return w

    def inward(self, w: NDArray[Any]) -> Floats:
        w = w.astype(np.float32)
        if self.dense is not None:
            w[-1] += (self.mean * w[self.width : -1]).sum(axis=0)
            w[self.width : -1] *= _reciprocal(self.scale)
        return w

    def scores(self, w: Floats) -> Floats:
        w = self.outward(w)
        scores = _product(self.x, w[: self.width]) + w[-1]
        return scores if self.dense is None else scores + _product(self.dense, w[self.width : -1])

    def loss(self, scores: Floats, w: Floats) -> tuple[Floats, NDArray[np.float64]]:
        p, normaliser = _softmax(scores)
        losses = self.weights * (normaliser - scores[self.rows, self.y])
        return p, losses.sum(axis=0, dtype=np.float64) + _dot(w, self.penalty * w) / 2

    def gradient(self, p: Floats, w: Floats) -> Floats:
        residual = p * self.weights[:, None]
        residual[self.rows, self.y] -= self.weights
        gradient, total = self.penalty * w, residual.sum(axis=0)
        gradient[: self.width] += _product(self.xt, residual)
        gradient[-1] = total
        if self.dense is not None:
            centred = _product(self.dense.T, residual) - self.mean * total
            gradient[self.width : -1] += self.scale * centred
        return gradient

    def preconditioner(self, p: Floats) -> Any:
        """An inverse of the curvature at the start, taken as the same for every class and fit."""
        from scipy import linalg, sparse

        spread = np.maximum(1 - (p * p).sum(axis=1), 0.02) / max(p.shape[1] - 1, 1)
        curvature = (self.weights * spread).mean(axis=1)
        total = max(float(curvature.sum()), 1e-6)
        mean = np.zeros(len(self.penalty) - 1, np.float32)
        mean[: self.width] = self.xt @ curvature / total
        penalty = float(self.penalty[0, 0, 0]) or 1.0
        inverse = None
        if self.dense is None and 0 < self.width <= _FULL_CURVATURE_COLUMNS:
            gram = (self.xt @ (sparse.diags_array(curvature.astype(float)) @ self.x)).toarray()
            gram -= total * np.outer(mean, mean)
            gram[np.diag_indices(self.width)] += penalty + 1e-5 * gram.diagonal()
            inverse = linalg.inv(gram, check_finite=False).astype(np.float32)

        def apply(gradient: Floats) -> Floats:
            # Centring the columns frees the intercept from the other weights.
            centred = gradient[:-1] - mean[:, None, None] * gradient[-1]
            solved = centred / penalty if inverse is None else _product(inverse, centred)
            intercept = gradient[-1] / total - np.tensordot(mean, solved, 1)
            return np.concatenate([solved, intercept[None]])

        return apply


def _two_loops(
    gradient: Floats, scaled: Floats, history: deque[tuple[Floats, Floats, Floats, Floats]]
) -> Floats:
    """The L-BFGS recursion. Keeping preconditioned turns saves applying the preconditioner."""
    q, r, shares = gradient.copy(), scaled.copy(), []
    for step, turn, scaled_turn, rho in reversed(history):
        shares.append(rho * _dot(step, q))
        q -= shares[-1] * turn
        r -= shares[-1] * scaled_turn
    if history:
        _, turn, scaled_turn, rho = history[-1]
        r *= _reciprocal(rho * _dot(turn, scaled_turn))
    for (step, turn, _, rho), share in zip(history, reversed(shares), strict=True):
        r += (share - rho * _dot(turn, r)) * step
    return r


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    top = scores.max(axis=1, keepdims=True)
    p = np.exp(scores - top)
    total = p.sum(axis=1, keepdims=True)
    p /= total
    return p, (np.log(total) + top)[:, 0]


def _product(matrix: Any, block: Floats) -> Floats:
    flat = matrix @ block.reshape(len(block), block.shape[1] * block.shape[2])
    return np.asarray(flat, dtype=np.float32).reshape(-1, *block.shape[1:])


def _dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("dkb,dkb->b", a, b))


def _reciprocal(values: Floats, least: float = 1e-20) -> Floats:
    return np.where(values > least, 1 / np.maximum(values, least), 0).astype(np.float32)
