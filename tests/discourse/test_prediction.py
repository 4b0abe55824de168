import numpy as np
import pytest
from samples import DEMO

from corpusdb import CorpusdbError
from corpusdb.discourse import encoder
from corpusdb.discourse.classify import training

PROBABILITIES = """
SELECT relation, unnest(map_keys(probabilities)), unnest(map_values(probabilities))
FROM predictions WHERE experiment = '{}' AND strategy = '{}' AND tested_on IN ('test', 'new')"""


def probabilities(db, experiment, strategy):
    rows = db.store.rows(PROBABILITIES.format(experiment, strategy))
    return {(relation, label): p for relation, label, p in rows}


def test_sql_alone_can_apply_a_stored_model(sample, monkeypatch):
    monkeypatch.setattr("corpusdb.discourse.classify.prediction._BATCH", 50)
    sample.discourse.train("m")
    sample.discourse.predict("m", corpus="demo_discourse", name="p")
    by_sql = sample.store.rows(
        """SELECT relation, label, exp(score) / sum(exp(score)) OVER (PARTITION BY relation) FROM (
               SELECT relation, label, sum(weight * value) AS score FROM model_weights JOIN (
                   SELECT corpus, relation, feature, value FROM relation_features
                   UNION ALL SELECT corpus, relation, '(intercept)', 1 FROM relations
               ) USING (feature) WHERE corpus = 'demo_discourse' GROUP BY ALL)"""
    )
    assert len(by_sql) == 85 * 4
    expected = {(relation, label): p for relation, label, p in by_sql}
    assert probabilities(sample, "p", "ManAll") == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("system", ["ManOnly", "AutoOnly", "Union", "AddPred", "AddProb"])
def test_a_stored_model_predicts_what_the_evaluated_one_did(sample, system):
    task = {"system": system, "features": "paper", "labels": "core", "implicit": "off"}
    sample.discourse.evaluate(protocol="splits", seeds=1, name="e", **task)
    sample.discourse.train("m", split="train", **task)
    sample.discourse.predict("m", corpus="demo_discourse", split="test", name="p")
    evaluated, stored = probabilities(sample, "e", system), probabilities(sample, "p", system)
    assert len(evaluated) > 40
    assert {key: stored[key] for key in evaluated} == pytest.approx(evaluated, abs=1e-3)


def test_adjacent_sentences_are_labelled_by_a_model_that_outlives_its_corpus(sample):
    sample.discourse.train("m", system="LinInt")
    sample.drop("demo_discourse")
    for _ in range(2):
        table = sample.discourse.predict()
        assert len(table) == 12 * 3
    assert table.text2[0].startswith("Par conséquent")
    assert table.gold.isna().all()


@pytest.fixture
def encoded(monkeypatch):
    """The texts read by an encoder that gives a word's length, and its first and last letters."""
    texts = []

    class Letters:
        def __init__(self, name):
            pass

        def encode(self, words):
            texts.append(words)
            return np.array([[len(word), ord(word[0]), ord(word[-1])] for word in words], "f")

    monkeypatch.setattr(encoder, "Encoder", Letters)
    return texts


def test_encoder_vectors_are_cached_and_stored_with_the_model(sample, encoded):
    sample.discourse.train("m", features="encoder", labels="label", c=1)
    answers = sample.discourse.predict("m", corpus="demo_discourse").probability.tolist()
    assert (len(answers), len(encoded)) == (85, 12)
    vector, before = sample.store.column(
        "SELECT vector FROM span_vectors JOIN spans USING (span) "
        "WHERE text LIKE 'Ses joueurs%' ORDER BY encoder"
    )
    assert vector[0] == np.mean([3, 7, 4, 6])
    assert vector[3:6] == [3, ord("S"), ord("s")]
    assert before == [1, ord("."), ord(".")]
    # As release 0.1.0 leaves the cache.
    with sample.store.writing():
        sample.store.execute("DELETE FROM span_vectors WHERE contains(encoder, 'before')")
    assert sample.discourse.predict("m", corpus="demo_discourse").probability.tolist() == answers


@pytest.mark.parametrize("cap", [None, 2])
def test_mined_vectors_outlast_an_interruption(sample, encoded, monkeypatch, cap):
    def interrupt(*_):
        raise KeyboardInterrupt

    options = {"system": "AutoOnly", "features": "encoder", "mined_cap": cap}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "_fit", interrupt)
        sample.discourse.train(**options)
    done = len(encoded)
    sample.discourse.train(**options)
    assert len(encoded) == done >= 8


def test_a_model_refuses_trees_of_another_scheme(sample):
    sample.discourse.train("m", c=1)
    sample.load(DEMO.parent / "discourse/demo_text", name="other", scheme="sud")
    assert "other" not in set(sample.discourse.predict("m").corpus)
    with pytest.raises(CorpusdbError, match="learned from UD trees"):
        sample.discourse.predict("m", corpus="other")
