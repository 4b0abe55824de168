import numpy as np
import pytest
from matrices import incidence_of, planted_case, scores_of
from scipy.special import expit
from sklearn.metrics import log_loss

from corpusdb.learn.matrix import row_set
from corpusdb.learn.path import fit_path
from corpusdb.learn.stability import Resampling
from corpusdb.learn.validation import halves, log_loss_path, path_refit


def test_held_out_loss_agrees_with_scikit_learn():
    dense, y, _ = planted_case(0)
    other, other_y, _ = planted_case(1, n=20_000)
    path = fit_path(incidence_of(dense), y)
    losses = log_loss_path(path, incidence_of(other), other_y)
    expected = [log_loss(other_y, expit(scores)) for scores in scores_of(path, other)[::11]]
    assert losses[::11] == pytest.approx(expected)
    assert losses.min() < 0.6 * losses[0]


def stability(dense, y, unit, resamples):
    incidence = incidence_of(dense)
    path = fit_path(incidence, y)
    rules = [incidence.occurrences(entry.conjunction) for entry in path.entries]
    refit = path_refit(incidence, y, path, 1)
    return Resampling(y, unit, resamples).stability(rules, [path.n_candidates] * len(rules), refit)


def test_the_rough_refit_finds_what_a_whole_one_does():
    dense, y, _ = planted_case(0)
    incidence = incidence_of(dense)
    path = fit_path(incidence, y)
    refit, agreed = path_refit(incidence, y, path, 1), []
    for half in halves(np.arange(len(y)) // 3, 10, 4):
        exact = fit_path(incidence.take(half), y[half], penalties=path.penalties)
        conjunctions, kept = {entry.conjunction for entry in exact.entries}, row_set(half)
        rough = {rows for found in refit(half) for rows in (found, kept ^ found)}
        for entry in path.entries:
            is_found = (incidence.occurrences(entry.conjunction) & kept) in rough
            agreed.append(is_found == (entry.conjunction in conjunctions))
    assert len(agreed) > 50 and np.mean(agreed) > 0.97


def test_stability_tells_rules_from_the_habits_of_documents():
    dense, y, _ = planted_case(0)
    unit, random = np.arange(len(y)) // 20, np.random.default_rng(0)
    assert stability(dense, y, unit, 10)[:2] == [1, 1]
    favoured = dense & (random.random((unit.max() + 1, dense.shape[1])) < 0.5)[unit]
    noise = stability(favoured, (random.random(unit.max() + 1) < 0.5)[unit], unit, 20)
    assert len(noise) > 5 and max(noise) < 0.4


def test_near_duplicates_do_not_split_their_stability():
    random = np.random.default_rng(0)
    cause = random.random(2000) < 0.2
    twins = np.column_stack([cause & (random.random(2000) < 0.98) for _ in range(4)])
    y = random.random(2000) < np.where(cause, 0.6, 0.2)
    assert set(stability(twins, y, np.arange(2000) // 10, 10)) == {1}


def test_a_rule_from_one_unit_is_not_stable():
    unit = np.append([0] * 20, np.arange(1, 201))
    y = (unit == 0) | (unit % 4 == 1)
    assert stability((unit == 0)[:, None], y, unit, 10) == [0]
