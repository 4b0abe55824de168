"""The nodes of a decision tree, ranked by the gain of their split."""

import numpy as np

from corpusdb.learn.matrix import Incidence, RowSet, row_set
from corpusdb.learn.stability import Resampling
from corpusdb.learn.tree import Conditions, fit_tree, rule_candidates, rule_holds
from corpusdb.rules.extraction.learners import Fit, Found, Training


def fit(training: Training) -> Fit:
    settings, incidence = training.settings, training.incidence
    leaf, resamples = settings.min_count, settings.stability

    def grow(some: Incidence, y: np.ndarray) -> list[Conditions]:
        return fit_tree(
            some,
            y,
            min_samples_leaf=leaf,
            max_depth=settings.max_depth,
            seed=settings.seed,
            only_leaves=settings.only_leaves,
            threshold=settings.threshold,
        )

    def rows(rule: Conditions) -> RowSet:
        return row_set(rule_holds(incidence, rule))

    def refit(half: np.ndarray) -> list[RowSet]:
        return list(map(rows, grow(incidence.take(half), training.y[half])))

    rules = grow(incidence, training.y)
    searched = [rule_candidates(incidence, rule, leaf) for rule in rules]
    resampling = Resampling(training.y, training.unit, resamples, settings.seed, training.tick)
    shares = resampling.stability(list(map(rows, rules)), searched, refit)
    patterns = list(map(Found, rules, searched, shares))
    return Fit(patterns, min(max((found.searched for found in patterns), default=0), 2**63 - 1))
