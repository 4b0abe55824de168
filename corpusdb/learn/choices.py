"""Choosing one of several candidates, or none: a conditional logit with an L2 penalty.

Rows are candidates, and those of one choice are next to each other. Choosing none scores 0, so
with one candidate a choice this is logistic regression.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpusdb import cancellation
from corpusdb.learn.multinomial import Floats, Ints

_ITERATIONS = 150


def probabilities(scores: NDArray[Any], choice: Ints) -> NDArray[np.float64]:
    return np.exp(scores - _log_totals(scores, choice)[choice])


def _log_totals(scores: NDArray[Any], choice: Ints, none: Any = 1.0) -> NDArray[np.float64]:
    # No probability is so near 0 or 1 that clipping changes it.
    return np.log(np.bincount(choice, np.exp(scores.clip(-300, 300), dtype=float)) + none)


def fit(sparse: Any, dense: Floats | None, choice: Ints, right: NDArray[np.bool_], c: float) -> Any:
    """A weight for each sparse column, then each dense one, then an intercept.

    A choice may have several `right` candidates: any of them will do. Dense columns are centred.
    """
    from scipy.optimize import minimize

    dense = np.zeros((len(choice), 0), np.float32) if dense is None else dense
    mean, width = dense.mean(axis=0), sparse.shape[1]
    dense, transposed = dense - mean, sparse.T.tocsr()
    none = np.bincount(choice, right) == 0
    # Searching in units of each column's curvature takes a third of the steps.
    squares = np.concatenate([sparse.sum(axis=0), (dense**2).sum(axis=0), [len(choice)]])
    step = 1 / np.sqrt(1 / c + 0.002 * squares)

    def loss(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        cancellation.check()
        w = (scaled * step).astype(np.float32)
        scores = (sparse @ w[:width] + dense @ w[width:-1] + w[-1]).astype(float)
        wanted = np.where(right, scores, -np.inf)
        every, own = _log_totals(scores, choice), _log_totals(wanted, choice, none)
        residual = (np.exp(scores - every[choice]) - np.exp(wanted - own[choice])).astype("f")
        penalty = np.append(w[:-1], 0) / c
        gradient = np.concatenate([transposed @ residual, residual @ dense, [residual.sum()]])
        return (every - own).sum() + penalty @ w / 2, (gradient + penalty) * step

    options = {"maxiter": _ITERATIONS, "ftol": 1e-5, "maxcor": 6}
    w = minimize(loss, np.zeros(len(step)), jac=True, method="L-BFGS-B", options=options).x * step
    w[-1] -= mean @ w[width:-1]
    return w.astype(np.float32)
