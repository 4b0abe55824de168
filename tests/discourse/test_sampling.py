import numpy as np
import pytest

from corpusdb.discourse.mining import sampling


def test_a_matched_draw_has_the_wanted_positions_and_nears_the_wanted_sources():
    rng = np.random.default_rng(0)
    y, across = np.repeat([0, 1], 1000), rng.random(2000) < 0.9
    source = np.where(rng.random(2000) < 0.8, "speech", "news")
    matching = sampling.Matching(np.array([0.5, 0.2]), {"speech": 0.3, "news": 0.7})
    rows = sampling.redrawn(y, matching.weights(y, across, source), rng)
    assert np.bincount(y[rows]).tolist() == [1000, 1000]
    assert [across[rows][y[rows] == k].mean() for k in (0, 1)] == pytest.approx(
        [0.5, 0.2], abs=0.03
    )
    assert (source[rows] == "news").mean() == pytest.approx(0.7, abs=0.05)


def test_the_diagnosis_can_be_recounted(sample):
    table = sample.discourse.diagnose().set_index("label")
    recounted = sample.store.rows(
        """SELECT r.label, count(*), avg((a.sentence <> b.sentence)::INT) FROM relations r
           JOIN spans a ON a.span = span1 JOIN spans b ON b.span = span2
           WHERE source = 'mined' GROUP BY 1"""
    )
    assert len(recounted) == 4
    for label, count, across in recounted:
        assert (table.mined[label], table.across_mined[label]) == (count, pytest.approx(across))


def test_mined_examples_can_be_matched_and_capped(sample):
    options = {"system": "AutoOnly", "mined_sample": "matched", "select_by": "confidence"}
    assert sample.discourse.train(mined_cap=3, **options).examples[0] <= 4 * 3
    table = sample.discourse.evaluate(seeds=1, folds=3, **options)
    assert "matched in position and source" in table.attrs["notes"][0]
    sample.discourse.evaluate(seeds=1, folds=3, system="ManOnly")
    assert sample.store.value("SELECT count(DISTINCT (relation, fold)) FROM folds") == table.n[0]
