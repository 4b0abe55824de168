import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from corpusdb.learn.matrix import Incidence
from corpusdb.learn.outline.choice import Chooser, folds_of
from corpusdb.learn.outline.language import Language, Sample, Term
from corpusdb.learn.outline.model import RIDGE, Model

N, PLAIN, WORDS = 2400, 60, 300


def outline_of(rate, seed=0, terms=(), copies=()):
    """Of 60 independent attributes and a word with Zipf's frequencies, in units of 20 rows."""
    random = np.random.default_rng(seed)
    x = random.random((N, PLAIN)) < np.linspace(0.4, 0.02, PLAIN)
    frequencies = 1 / np.arange(3, WORDS + 3)
    word = random.choice(WORDS, N, p=frequencies / frequencies.sum())
    for copy, original in copies:
        x[:, copy] = x[:, original] ^ (random.random(N) < 0.002)
    y = random.random(N) < rate(x, word)
    cells = np.hstack([x, word[:, None] == np.arange(WORDS)])
    known = [dict(terms).get(i, Term(1, 1)) for i in range(PLAIN)]
    language = Language(known + [Term(1.5, None, "lemma", "word")] * WORDS)
    fold = folds_of(np.arange(N) // 20, np.arange(N))
    return Chooser(language).outline(Sample(Incidence(*cells.nonzero(), cells.shape), y, fold))


def test_a_batch_of_refits_is_ridge_regression():
    random = np.random.default_rng(0)
    x = random.random((600, 3)) < 0.3
    y = random.random(600) < 0.1 + 0.5 * x[:, 0] + 0.3 * x[:, 2]
    model = Model(list(x.T[:2]), y)
    deviances, weights = model.refit(np.array([model.count(x[:, 2])] * 2), np.array([0, 2]))
    for deviance, found, columns in zip(deviances, weights, ([0, 1, 2], [0, 2]), strict=True):
        peer = LogisticRegression(C=1 / RIDGE, tol=1e-8).fit(x[:, columns], y)
        loss = 2 * log_loss(y, peer.predict_proba(x[:, columns]), normalize=False)
        assert deviance == pytest.approx(loss + RIDGE * (peer.coef_**2).sum(), abs=0.05)
        assert found[1:][columns] == pytest.approx(peer.coef_[0], abs=0.02)


@pytest.mark.parametrize("rate", [0.03, 0.5])
def test_noise_gets_no_line(rate):
    assert not any(outline_of(lambda x, word: rate, seed).lines for seed in range(20))


def test_a_list_has_its_common_words_and_no_strangers():
    listed = set(range(0, WORDS, 6))
    outline = outline_of(lambda x, word: np.where(word % 6 == 0, 0.9, 0.08))
    [(members, _)] = outline.lines[0].conditions
    words = {column - PLAIN for column in members}
    assert set(range(0, 60, 6)) <= words
    assert len(words - listed) <= 1


def test_the_cause_wins_over_its_near_copy():
    for cause, symptom in ((3, 4), (4, 3)):
        terms = {cause: Term(0), symptom: Term(3)}
        outline = outline_of(lambda x, word: 0.1 + 0.7 * x[:, 3], 1, terms, [(4, 3)])
        assert outline.lines[0].conditions == ((cause, True),)
        assert not any((symptom, True) in line.conditions for line in outline.lines)


def test_the_figure_is_that_of_new_data():
    """Half the rows have Q at 80% and the others at 20%, so the truth is 1 - H(0.2)/H(0.5)."""
    truth = 1 - log_loss([1, 0, 0, 0, 0], [0.2] * 5) / np.log(2)
    figures = [outline_of(lambda x, word: 0.2 + 0.6 * x[:, 0], seed).explained for seed in range(8)]
    assert np.mean(figures) == pytest.approx(truth, abs=0.03)


def test_units_stay_whole_in_a_fold():
    unit = np.repeat([7, 3, 9, 1, 4, 12, 20, 15, 30], 5)
    fold = folds_of(unit, np.arange(len(unit)))
    assert len(set(zip(unit, fold, strict=True))) == 9
    assert set(fold) == {0, 1, 2, 3}
