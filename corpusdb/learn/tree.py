"""Rules from the nodes of a decision tree, as in Grex and AutoLEX."""

from __future__ import annotations

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corpusdb.errors import CorpusdbError
from corpusdb.learn.matrix import (
    Column,
    Conjunction,
    Incidence,
    RowSet,
    members_of,
    row_mask,
    usable_columns,
)
from corpusdb.learn.statistics import ALPHA

Conditions = tuple[tuple[Column, bool], ...]
"""Each a column, and whether it holds. A tree's are in order from the root down."""


def fit_tree(
    incidence: Incidence,
    y: ArrayLike,
    *,
    min_samples_leaf: int = 5,
    max_depth: int = 12,
    seed: int = 0,
    only_leaves: bool = False,
    threshold: float | None = None,
) -> list[Conditions]:
    """A rule for each node under the root, without needless conditions, best split first.

    Pruning keeps a branch only if its splits, on average, would be significant after correction
    for trying every attribute at every depth. Grex does not prune, and takes `only_leaves`, or else
    the nodes whose entropy in bits is under `threshold`.
    """
    from sklearn.tree import DecisionTreeClassifier

    if min_samples_leaf < 1 or max_depth < 1:
        raise CorpusdbError("A tree's depth and leaf size must be at least 1.")
    q = np.asarray(y, dtype=bool)
    # Of attributes with the same rows, the tree sees only the simplest.
    usable = usable_columns(incidence, min_samples_leaf).tolist()
    columns = sorted({incidence.column(column): column for column in reversed(usable)}.values())
    if not columns or q.all() or not q.any():
        return []
    is_grex = only_leaves or threshold is not None
    critical = NormalDist().inv_cdf(ALPHA / (2 * len(columns) * max_depth)) ** 2
    classifier = DecisionTreeClassifier(
        criterion="entropy",
        min_samples_leaf=min_samples_leaf,
        max_depth=max_depth,
        random_state=seed,
        # A split's G statistic is 2 n ln 2 times the entropy that it saves.
        ccp_alpha=0 if is_grex else critical / (2 * len(q) * math.log(2)),
    )
    tree = classifier.fit(incidence.to_scipy()[:, columns], q).tree_

    spread = tree.impurity * tree.n_node_samples
    nodes: list[tuple[int, Conditions, float]] = [(0, (), 0.0)]
    for node, rule, _ in nodes:
        without, within = tree.children_left[node], tree.children_right[node]
        if without >= 0:
            column = columns[tree.feature[node]]
            gain = round(float(spread[node] - spread[without] - spread[within]), 6)
            nodes.append((within, (*rule, (column, True)), gain))
            nodes.append((without, (*rule, (column, False)), gain))

    is_pure = tree.impurity < (math.inf if threshold is None else threshold)
    is_kept = tree.children_left < 0 if only_leaves else is_pure
    found: dict[RowSet, Conditions] = {}
    for node, rule, _ in sorted(nodes[1:], key=lambda item: -item[2]):
        if is_kept[node]:
            found.setdefault(occurrences(incidence, rule), _shortened(incidence, rule))
    return list(found.values())


def all_hold(conjunction: Conjunction) -> Conditions:
    return tuple((column, True) for column in conjunction)


def rule_holds(incidence: Incidence, rule: Conditions) -> NDArray[np.bool_]:
    """For each row, whether it meets all the conditions."""
    return row_mask(occurrences(incidence, rule), incidence.shape[0])


def rule_candidates(incidence: Incidence, rule: Conditions, min_samples_leaf: int = 5) -> int:
    """The number of tests to correct for: all the rules of this length that a tree could grow.

    The factor for the length shares one error rate between all lengths.
    """
    n_columns, length = len(usable_columns(incidence, min_samples_leaf)), len(rule)
    return math.comb(n_columns, length) * length * (length + 1) << length


def occurrences(incidence: Incidence, rule: Conditions) -> RowSet:
    rows = incidence.everything
    for column, holds in rule:
        rows &= incidence.column(column) if holds else ~incidence.column(column)
    return rows


def _shortened(incidence: Incidence, rule: Conditions) -> Conditions:
    rows = occurrences(incidence, rule)
    for condition in sorted(
        rule, key=lambda condition: (condition[1], -members_of(condition[0])[0])
    ):
        shorter = tuple(other for other in rule if other != condition)
        if occurrences(incidence, shorter) == rows:
            rule = shorter
    return rule
