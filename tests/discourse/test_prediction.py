import numpy as np
import pytest

from corpusdb.discourse import encoder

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


def test_encoder_vectors_are_cached_and_stored_with_the_model(sample, monkeypatch):
    encoded = []

    class Letters:
        def __init__(self, name):
            pass

        def encode(self, words):
            encoded.append(words)
            return np.array([[len(word), ord(word[0]), ord(word[-1])] for word in words], "f")

    monkeypatch.setattr(encoder, "Encoder", Letters)
    sample.discourse.evaluate(protocol="splits", features="encoder", name="e")
    sample.discourse.train("m", features="encoder", labels="label")
    assert len(sample.discourse.predict("m", corpus="demo_discourse")) == 85
    assert len(encoded) == 12
    [vector] = sample.store.column(
        "SELECT vector FROM span_vectors JOIN spans USING (span) WHERE text LIKE 'Ses joueurs%'"
    )
    assert vector[0] == np.mean([3, 7, 4, 6])
    assert vector[3:6] == [3, ord("S"), ord("s")]
