"""A logistic model of an outline's lines, and of many small changes to it at once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from corpusdb.learn.matrix import Array

RIDGE = 0.33  # keeps the weight of a line without exceptions finite
_PINNED = 1e9
_LONGEST_STEP = 2.0


class Model:
    """Rows that meet the same lines make a cell. Weights start with the intercept's."""

    def __init__(
        self, masks: Sequence[Array], y: Array, fit: tuple[Array, float] | None = None
    ) -> None:
        """`fit` is its weights and its deviance, if they are known."""
        self.masks, self.y = masks, y
        code = np.zeros(len(y), np.intp)
        for bit, mask in enumerate(masks):
            code += mask.astype(np.intp) << bit + 1
        is_used = np.bincount(code) > 0
        self.cell = (is_used.cumsum() - 1).take(code)
        self._key = 2 * self.cell + y
        self._x = ((np.flatnonzero(is_used)[:, None] + 1) >> np.arange(len(masks) + 1) & 1) * 1.0
        self._squares = (self._x[:, :, None] * self._x[:, None, :]).reshape(len(self._x), -1)
        self.counts = self.count(np.ones(len(y), bool))
        if fit is None:
            self.weights = np.append(log_odds(y.sum(), len(y)), np.zeros(len(masks)))
            deviances, weights = self.refit(np.zeros((1, *self.counts.shape)), np.zeros(1, int))
            fit = weights[0, :-1], float(deviances[0])
        self.weights, self.deviance = fit

    def count(self, mask: Array) -> Array:
        """Cells x (not Q, Q)."""
        return np.bincount(self._key.compress(mask), minlength=2 * len(self._x)).reshape(-1, 2)

    def scores(self, without: int = 0) -> Array:
        """Each cell's log odds, if need be without the weight of this number."""
        scores: Array = self._x.dot(self.weights)
        return scores - self._x[:, without] * self.weights[without] if without else scores

    def refit(
        self, added: Array, dropped: Array, totals: Array | None = None
    ) -> tuple[Array, Array]:
        """The deviance and the weights of several models, the last weight being a new line's.

        Each has the counts of its new line, and the number of a weight to do without, or 0.
        """
        size, x = len(self.weights), self._x
        counts = np.stack([(self.counts if totals is None else totals) - added, added])
        n, q = counts.sum(axis=3), counts[..., 1]
        ridge = np.full((len(added), size + 1), RIDGE)
        ridge[np.arange(len(added)), dropped] = _PINNED
        ridge[:, 0] = 1e-6
        weights = np.tile(np.append(self.weights, 0.0), (len(added), 1)) * (ridge < _PINNED)
        # The new weight starts where it would about mend its own rows.
        expected = (n[1] * logistic(weights[:, :-1].dot(x.T))).sum(axis=1)
        seen, rows = q[1].sum(axis=1), n[1].sum(axis=1)
        weights[:, -1] = log_odds(seen, rows) - log_odds(expected, rows)
        hessian, diagonal = np.empty((len(added), size + 1, size + 1)), np.arange(size + 1)
        for _ in range(25):
            p = logistic(self._split_scores(weights))
            residuals, variances = q - n * p, n * p * (1 - p)
            gradient = -ridge * weights
            gradient[:, :-1] += residuals.sum(axis=0).dot(x)
            gradient[:, -1] += residuals[1].sum(axis=1)
            hessian[:, :-1, :-1] = variances.sum(axis=0).dot(self._squares).reshape(-1, size, size)
            hessian[:, -1, :-1] = hessian[:, :-1, -1] = variances[1].dot(x)
            hessian[:, -1, -1] = hessian[:, -1, 0]
            hessian[:, diagonal, diagonal] += ridge
            step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
            longest = np.abs(step).max(axis=1, keepdims=True)
            weights += step * (_LONGEST_STEP / np.maximum(longest, _LONGEST_STEP))
            if (step * gradient).sum(axis=1).max() < 0.5:
                break
        penalty = RIDGE * (weights[:, 1:] ** 2).sum(axis=1)
        return self._deviances(weights, counts) + penalty, weights

    def held_back_gain(self, mask: Array, fold: Array) -> float:
        """What a further line gains on each fold in turn, with weights fitted on the others."""
        n_folds, width = int(fold.max()) + 1, self.counts.size
        keys = fold * width + self._key
        held, inside = (
            np.bincount(some, minlength=n_folds * width).reshape(n_folds, -1, 2)
            for some in (keys, keys.compress(mask))
        )
        # Models without the line, then with it.
        held, added = np.vstack([held, held]), np.vstack([0 * inside, inside])
        fitted = np.vstack([0 * inside, inside.sum(axis=0) - inside])
        _, weights = self.refit(fitted, np.zeros(2 * n_folds, int), self.counts - held)
        deviances = self._deviances(weights, np.stack([held - added, added]))
        return float(deviances[:n_folds].sum() - deviances[n_folds:].sum())

    def contrast(self, mask: Array) -> float:
        """The G statistic of a line within the cells: 0 if no cell's outcomes differ across it."""
        inside = self.count(mask)

        def deviance(counts: Array) -> float:
            shares = np.maximum(counts, 1) / np.maximum(counts.sum(axis=1, keepdims=True), 1)
            return float(-2 * (counts * np.log(shares)).sum())

        return deviance(self.counts) - deviance(inside) - deviance(self.counts - inside)

    def explained(self, masks: Sequence[Array], y: Array) -> float:
        """The share of the deviance of other rows, against this model's own rate of Q."""
        scores = np.full(len(y), self.weights[0])
        for weight, mask in zip(self.weights[1:], masks, strict=True):
            scores += weight * mask
        signs, flat = np.where(y, -1, 1), log_odds(self.y.sum(), len(self.y))
        loss, baseline = (np.logaddexp(0, signs * each).sum() for each in (scores, flat))
        return float(1 - loss / baseline) if masks else 0.0

    def _split_scores(self, weights: Array) -> Array:
        """Outside and inside the new line x models x cells."""
        outside = weights[:, :-1].dot(self._x.T)
        return np.stack([outside, outside + weights[:, -1:]])

    def _deviances(self, weights: Array, counts: Array) -> Array:
        scores = self._split_scores(weights)
        losses = counts.sum(axis=3) * np.log1p(np.exp(scores)) - counts[..., 1] * scores
        deviances: Array = 2 * losses.sum(axis=(0, 2))
        return deviances


def logistic(scores: Array) -> Array:
    probabilities: Array = 1 / (1 + np.exp(-scores))
    return probabilities


def log_odds(n_q: Array | float, n: Array | float) -> Array:
    odds: Array = np.log((n_q + 0.5) / (n - n_q + 0.5))
    return odds
