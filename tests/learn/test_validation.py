import numpy as np
import pytest
from matrices import incidence_of, planted_case, scores_of
from scipy.special import expit
from sklearn.metrics import log_loss

from corpusdb.learn.path import fit_path
from corpusdb.learn.validation import halves, log_loss_path, stability


def test_held_out_loss_agrees_with_scikit_learn():
    dense, y, _ = planted_case(0)
    other, other_y, _ = planted_case(1, n=20_000)
    path = fit_path(incidence_of(dense), y)
    losses = log_loss_path(path, incidence_of(other), other_y)
    expected = [log_loss(other_y, expit(scores)) for scores in scores_of(path, other)[::11]]
    assert losses[::11] == pytest.approx(expected)
    assert losses.min() < 0.6 * losses[0]


def test_stability_agrees_with_refitting_each_resample():
    dense, y, _ = planted_case(0)
    incidence, sentences = incidence_of(dense), np.arange(len(y)) // 3
    path = fit_path(incidence, y)
    shares = stability(incidence, y, sentences, path, 10, seed=4)
    expected = np.zeros(len(shares))
    for half in halves(sentences, 10, 4):
        refitted = fit_path(incidence.take(half), y[half], penalties=path.penalties)
        found = {entry.conjunction for entry in refitted.entries}
        expected += [(entry.conjunction in found) / 10 for entry in path.entries]
    assert shares[:2].tolist() == [1, 1] and shares.min() < 0.6
    assert np.abs(shares - expected).mean() < 0.02
    assert (stability(incidence, y, sentences, path, 10, seed=4) == shares).all()


def test_a_rule_from_one_sentence_is_found_only_when_that_sentence_is_drawn():
    sentences = np.append([0] * 20, np.arange(1, 201))
    y = sentences == 0
    incidence = incidence_of(y[:, None])
    drawn = np.mean([half[0] for half in halves(sentences, 40, 0)])
    assert 0.3 < drawn < 0.7
    assert stability(incidence, y, sentences, fit_path(incidence, y), 40, 0).tolist() == [drawn]
