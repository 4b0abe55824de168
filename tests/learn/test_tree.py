import numpy as np
import pytest
from matrices import incidence_of, planted_case
from sklearn.tree import DecisionTreeClassifier

from corpusdb.learn.tree import fit_tree, rule_candidates, rule_holds


def test_a_planted_rule_with_a_negation_is_found_under_its_simplest_columns():
    random = np.random.default_rng(0)
    dense = random.random((3000, 12)) < 0.4
    dense[:, 9] = dense[:, 2]
    planted = dense[:, 2] & ~dense[:, 5]
    y = random.random(3000) < np.where(planted, 0.9, 0.05)
    incidence = incidence_of(dense)
    rules = fit_tree(incidence, y)
    assert len(rules) == 4 and ((2, True), (5, False)) in rules
    assert (rule_holds(incidence, ((2, True), (5, False))) == planted).all()


def test_leaves_partition_the_rows_and_no_occurrences_repeat():
    dense, y, _ = planted_case(0)
    incidence = incidence_of(dense)
    rules = fit_tree(incidence, y)
    masks = [rule_holds(incidence, rule) for rule in rules]
    leaves = [a for a in masks if sum((b <= a).all() for b in masks) == 1]
    assert (np.sum(leaves, axis=0) == 1).all() and min(map(np.sum, leaves)) >= 5
    assert len({mask.tobytes() for mask in masks}) == len(rules) == 2 * len(leaves) - 2
    assert rules == fit_tree(incidence, y)


def test_a_condition_implied_by_a_later_one_is_dropped():
    rows = np.arange(1000)
    dense = np.column_stack([rows < 500, rows < 100])
    y = (rows < 100) | ((rows < 500) & (rows % 10 < 7))
    incidence = incidence_of(dense)
    assert fit_tree(incidence, y) == [
        ((0, True),),
        ((0, False),),
        ((1, True),),
        ((0, True), (1, False)),
    ]
    assert rule_candidates(incidence, ((0, True), (1, False))) == 4 * 6


def test_noise_is_pruned_away():
    dense, y, _ = planted_case(0)
    assert fit_tree(incidence_of(dense), np.random.default_rng(1).permutation(y)) == []
    assert fit_tree(incidence_of(np.ones((9, 2))), np.arange(9) < 4) == []


@pytest.mark.parametrize("options", [{"only_leaves": True}, {"threshold": 0.6}])
def test_grexs_choices_of_nodes_are_those_of_a_plain_tree(options):
    random = np.random.default_rng(1)
    dense = random.random((4000, 6)) < 0.5
    y = random.random(4000) < 0.02 + dense @ [0.5, 0.2, 0.1, 0.05, 0.02, 0.01]
    plain = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=30, max_depth=4)
    nodes = plain.fit(dense, y).decision_path(dense).toarray().T > 0
    kept = plain.tree_.impurity < 0.6 if "threshold" in options else np.unique(plain.apply(dense))
    incidence = incidence_of(dense)
    rules = fit_tree(incidence, y, min_samples_leaf=30, max_depth=4, **options)
    found = {rule_holds(incidence, rule).tobytes() for rule in rules}
    assert found == {rows.tobytes() for rows in nodes[kept]} != set()
