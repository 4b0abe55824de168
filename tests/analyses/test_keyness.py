"""`count --against`: which sentences are on each side, the measures, and honest p-values."""

import math
import random

import pytest
from samples import conllu, write
from scipy.stats import binomtest, power_divergence

from corpusdb import CorpusdbError

WORDS = "pattern { X [upos] }"


def load(db, folder, name, documents):
    """Each document is a genre and its words, and has one sentence."""
    sentences = [
        f"#newdoc_id=d{number}\n#genre={genre}\n"
        + "\n".join(f"{i} {word} {word} X _ _ {i - 1} dep" for i, word in enumerate(words, 1))
        for number, (genre, words) in enumerate(documents)
    ]
    text = (
        conllu(*sentences).replace("#newdoc_id=", "# newdoc id = ").replace("#genre=", "# genre = ")
    )
    db.load(write(folder / f"{name}.conllu", text), name=name, language="en")


def test_measures_and_a_word_that_one_text_repeats(db, tmp_path):
    ours = [("a", ["spread", *["filler"] * 19])] * 20 + [("a", ["burst"] * 30)]
    load(db, tmp_path, "A", ours + [("b", ["filler"] * 20)] * 40 + [("b", ["spread", "other"])])
    asked = {"by": "X.lemma", "meta": "genre=a", "against": "rest"}
    found = db.count(WORDS, **asked).set_index("X.lemma")
    assert list(found.index) == ["spread", "burst", "filler"]
    spread, burst = found.loc["spread"], found.loc["burst"]
    assert (spread["count"], spread["count_against"], spread["units"]) == (20, 1, 20)
    assert spread["per_thousand"] == pytest.approx(1000 * 20 / 430)
    assert spread["log_ratio"] == pytest.approx(math.log2(20 / 430 / (1 / 802)))
    assert burst["log_ratio"] == pytest.approx(math.log2(30 / 430 / (0.5 / 802)))
    assert spread["dispersion"] == pytest.approx((20 * abs(1 / 20 - 20 / 430) + 30 / 430) / 2)
    assert burst["dispersion"] == pytest.approx(400 / 430)
    expected = [21 * 430 / 1232, 21 * 802 / 1232]
    assert spread["g2"] == pytest.approx(power_divergence([20, 1], expected, lambda_=0)[0])
    assert burst["g2"] > spread["g2"]
    assert burst["p_value"] > 0.05 > 0.001 > spread["p_adjusted"] == 3 * spread["p_value"]
    naive = db.count(WORDS, **asked, unit="none").set_index("X.lemma")["p_value"]
    assert naive["spread"] == pytest.approx(binomtest(20, 21, 430 / 1232).pvalue, rel=0.01)
    assert naive["burst"] < 1e-10


def test_texts_dealt_at_random_have_no_keywords(db, tmp_path):
    draw = random.Random(0)
    topics = [draw.sample(range(300), 12) for _ in range(150)]
    texts = [[f"w{w}" for w in draw.choices(topic, k=draw.randint(20, 100))] for topic in topics]
    load(db, tmp_path, "A", [(draw.choice("abb"), text) for text in texts])
    asked = {"by": "X.lemma", "meta": "genre=a", "against": "rest"}
    found = db.count(WORDS, **asked)
    assert (found["p_value"] < 0.05).mean() < 0.07
    for limit in (10, 250):
        assert db.count(WORDS, **asked, limit=limit).equals(found[:limit])
    assert (db.count(WORDS, **asked, unit="none")["p_value"] < 0.05).mean() > 0.3


@pytest.mark.filterwarnings("ignore:There are too few", "ignore:Left out")
def test_no_sentence_is_on_both_sides(db, tmp_path):
    load(db, tmp_path, "A", [("a", "x"), ("b", "xx"), ("c", "xxxx")])
    load(db, tmp_path, "B", [("a", "x" * 8), ("b", "x" * 16)])
    load(db, tmp_path, "C", [("c", "x" * 32)])
    for options, expected in [
        ({"against": "B"}, [["A", 7, 24], ["C", 32, 24]]),
        ({"corpus": "A", "against": "rest"}, [["A", 7, 56]]),
        ({"corpus": "A", "against": "*"}, [["A", 7, 56]]),
        ({"corpus": "A", "against": "genre=b"}, [["A", 5, 2]]),
        ({"corpus": "A", "against": ["B", "genre=b"]}, [["A", 7, 16]]),
        ({"corpus": "A", "meta": "genre=a", "against": "rest"}, [["A", 1, 6]]),
        ({"corpus": "A", "meta": "genre=a", "against": ["A", "B"]}, [["A", 1, 30]]),
        (
            {"corpus": ["A", "B"], "meta": "genre=a", "against": "genre=b"},
            [["A", 1, 2], ["B", 8, 16]],
        ),
        ({"meta": "genre=a", "against": "genre=b"}, [["A", 1, 2], ["B", 8, 16]]),
    ]:
        found = db.count(WORDS, **options)
        assert found[["corpus", "count", "count_against"]].values.tolist() == expected, options
        assert set(found["per_thousand"]) == set(found["per_thousand_against"]) == {1000}
    found = db.count("pattern { X [upos]; meta.genre = a }", corpus="A", against="B")
    assert found[["count", "count_against", "per_thousand"]].values.tolist() == [[1, 8, 1000]]
    for options, message in [
        ({"against": "A"}, "against itself"),
        ({"against": "genre=z"}, "No sentence is left"),
        ({"against": "B", "by": "meta.genre"}, "keys on the matched words"),
        ({"against": "D"}, "No corpus is called D"),
        ({"against": "B", "shares": True}, "does not go with"),
    ]:
        with pytest.raises(CorpusdbError, match=message):
            db.count(WORDS, corpus="A", **options)


def test_a_limit_and_a_least_count_apply_to_plain_counts(demo):
    everything = demo.count(WORDS, by="X.upos")
    assert demo.count(WORDS, by="X.upos", limit=3).equals(everything[:3])
    assert demo.count(WORDS, by="X.upos", min_count=100).equals(everything.query("count >= 100"))
