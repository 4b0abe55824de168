"""The paper's procedure: skglm on the explicit matrix, from cold for each penalty."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from skglm import SparseLogisticRegression

from corpusdb.learn.matrix import Array, RowSet, explicit
from corpusdb.learn.search import Search
from corpusdb.learn.solvers import Model, null_model


def models(search: Search, y: Array, penalties: Array, largest: float) -> Iterator[Model]:
    """At skglm's default tolerance."""
    incidence = search.incidence
    matrix, conjunctions = explicit(incidence, search.degree, search.min_count)
    for penalty in penalties:
        if not conjunctions:
            yield null_model(y)
            continue
        estimator = SparseLogisticRegression(alpha=float(penalty), fit_intercept=True)
        estimator.fit(matrix, y.astype(int))
        coefficients = np.ravel(estimator.coef_)
        weights: dict[RowSet, float] = {}
        for i in np.flatnonzero(coefficients):
            rows = incidence.occurrences(conjunctions[i])
            weights[rows] = weights.get(rows, 0.0) + float(coefficients[i])
        yield Model(float(np.ravel(estimator.intercept_)[0]), weights)
