"""The nodes of a decision tree, ranked by the gain of their split."""

from collections import Counter

import numpy as np

from corpusdb.learn.matrix import Incidence
from corpusdb.learn.tree import Conditions, fit_tree, rule_candidates, rule_holds
from corpusdb.learn.validation import halves
from corpusdb.rules.extraction.learners import Fit, Found, Training


def fit(training: Training) -> Fit:
    settings, incidence = training.settings, training.incidence
    leaf, resamples = settings.min_count, settings.stability

    def grow(some: Incidence, y: np.ndarray) -> list[Conditions]:
        depth, seed = settings.max_depth, settings.seed
        return fit_tree(some, y, min_samples_leaf=leaf, max_depth=depth, seed=seed)

    def rows(rule: Conditions) -> bytes:
        return np.packbits(rule_holds(incidence, rule)).tobytes()

    again: Counter[bytes] = Counter()
    for half in halves(training.unit, resamples, settings.seed):
        again.update(set(map(rows, grow(incidence.take(half), training.y[half]))))
        training.tick()
    patterns = [
        Found(
            rule,
            rule_candidates(incidence, rule, leaf),
            again[rows(rule)] / resamples if resamples else None,
        )
        for rule in grow(incidence, training.y)
    ]
    return Fit(patterns, min(max((found.searched for found in patterns), default=0), 2**63 - 1))
