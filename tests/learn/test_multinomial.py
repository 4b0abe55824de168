import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.linear_model import LogisticRegression

from corpusdb.learn import folds
from corpusdb.learn.multinomial import FeatureMatrix, fit
from corpusdb.learn.strategies import Examples, Learner, Setting


def examples(rows, seed, columns=30):
    rng = np.random.default_rng(seed)
    x = (rng.random((rows, columns)) < 0.2).astype(np.float32)
    truth = np.random.default_rng(0).normal(size=(columns, 3)) * 1.5
    return Examples(
        FeatureMatrix(sparse.csr_array(x)), (x @ truth + rng.gumbel(size=(rows, 3))).argmax(1)
    )


def reference(x, y, weights=None, c=1.0):
    model = LogisticRegression(C=c, tol=1e-9, max_iter=5000)
    return model.fit(x.astype(float), y, sample_weight=weights)


def learner(manual=None, **options):
    manual = manual or examples(90, 1)
    rng = np.random.default_rng(0)
    return Learner(manual, np.ones(len(manual.y), bool), examples(900, 2), 3, rng, **options)


@pytest.mark.parametrize("columns", [30, 1200])
def test_each_fit_of_a_batch_agrees_with_scikit_learn(columns):
    data = examples(200, 1, columns)
    weights = np.random.default_rng(1).integers(0, 4, (200, 3))
    p = data.design.probabilities(fit(data.design, data.y, 3, weights, c=0.5))
    for k in range(3):
        expected = reference(data.design.sparse, data.y, weights[:, k], 0.5)
        assert np.abs(expected.coef_).max() > 0.1
        assert p[:, :, k] == pytest.approx(expected.predict_proba(data.design.sparse), abs=0.01)


def test_dense_columns_are_standardised_on_the_training_rows_alone():
    data, train = examples(200, 1), np.arange(200) < 150
    dense = np.random.default_rng(3).normal(5, 3, (200, 4)).astype("f") + data.y[:, None].astype(
        "f"
    )
    dense[~train] *= 2
    design = FeatureMatrix(data.design.sparse, dense)
    p = design.probabilities(fit(design, data.y, 3, train[:, None], dense_norm=2))
    scaled = (dense - dense[train].mean(0)) / dense[train].std(0)
    x = np.hstack([data.design.sparse.toarray(), scaled])
    assert p[:, :, 0] == pytest.approx(
        reference(x[train], data.y[train]).predict_proba(x), abs=0.01
    )


def test_the_systems_are_what_the_paper_defines():
    each = learner()
    manual, mined = each.manual, each.selected[None]
    x, z = manual.design.sparse.toarray(), mined.design.sparse.toarray()
    man, auto = reference(x, manual.y).predict_proba(x), reference(z, mined.y).predict_proba(x)
    both, y = np.vstack([x, z]), np.concatenate([manual.y, mined.y])
    guess = np.eye(3)[auto.argmax(1)]
    pred, prob = np.hstack([x, guess]), np.hstack([x, guess, guess * auto])
    expected = {
        Setting("ManOnly"): man,
        Setting("AutoOnly"): auto,
        Setting("Union"): reference(both, y).predict_proba(x),
        Setting("AutoSub", None, 0.2): reference(both[:108], y[:108]).predict_proba(x),
        Setting("ManW", None, 10): reference(both, y, [10] * 90 + [1] * len(z)).predict_proba(x),
        Setting("AddPred"): reference(pred, manual.y).predict_proba(pred),
        Setting("AddProb"): reference(prob, manual.y).predict_proba(prob),
        Setting("AutoInit"): man,
        Setting("LinInt", None, 0.8): 0.8 * auto + 0.2 * man,
    }
    for setting, p in expected.items():
        found = each.fit(setting, np.ones((90, 1), bool)).probabilities(manual.design)
        assert found[:, :, 0] == pytest.approx(p, abs=0.015), setting


def test_autoinit_starts_from_the_mined_weights():
    each, rows = learner(), np.ones((90, 1), bool)
    auto = each.fit(Setting("AutoOnly"), rows).weights
    each.iterations = 0
    assert auto.any()
    assert (each.fit(Setting("AutoInit"), rows).weights == auto).all()
    assert not each.fit(Setting("ManOnly"), rows).weights.any()


def test_selection_keeps_confident_examples_and_rebalances():
    each = learner()
    auto = each.fit(Setting("AutoOnly"), np.ones((90, 1), bool))
    kept = each.selected[0.7]
    own = auto.probabilities(kept.design)[np.arange(len(kept.y)), kept.y]
    assert own.min() > 0.7
    assert len(set(np.bincount(kept.y))) == 1
    assert len(kept.y) < len(each.selected[None].y)


@pytest.mark.parametrize("system", ["ManW", "AutoSub", "LinInt", "AddProb"])
def test_a_folds_labels_do_not_reach_its_own_predictions(system):
    data, fold = examples(90, 1), np.arange(90) % 10
    changed = Examples(data.design, np.where(fold == 0, (data.y + 1) % 3, data.y))
    first, second = (
        folds.nested(each, each.settings(system, True)[:12], fold)
        for each in (learner(data), learner(changed))
    )
    assert first.settings[0] == second.settings[0]
    assert (first.probabilities[fold == 0] == second.probabilities[fold == 0]).all()
    assert (first.probabilities[fold != 0] != second.probabilities[fold != 0]).any()


def test_folds_keep_groups_whole_and_none_is_empty():
    rng = np.random.default_rng(0)
    groups, y = rng.integers(0, 40, 300), rng.integers(0, 4, 300)
    fold = folds.deal_folds(groups, y, np.ones(300, bool), 10, rng)
    assert len(set(zip(groups, fold, strict=True))) == len(set(groups))
    assert np.bincount(fold, minlength=10).min() > 20


@pytest.mark.parametrize("seed", range(4))
def test_the_signed_rank_test_agrees_with_scipy(seed):
    y, a, b = np.random.default_rng(seed).integers(0, 3, (3, 160))
    fold = np.arange(160) % 10
    gains = np.bincount(fold, (a == y) * 1.0 - (b == y))
    expected = stats.wilcoxon(gains, method=stats.PermutationMethod()).pvalue
    assert folds.wilcoxon_p(a == y, b == y, fold) == pytest.approx(expected)
