"""Relations, units and connectives as nodes, against a plain reading of the tables."""

from collections import Counter
from itertools import permutations

import pytest

from corpusdb import CorpusdbError

MARKED = "relation { R []; R -[unit2]-> U; U -> M; * -[mark]-> M }"


@pytest.fixture
def tables(sample):
    sample.discourse.project()
    rows = sample.store.records
    spans = {span["span"]: span for span in rows("FROM spans")}
    relations = rows("FROM relations WHERE source = 'annotated' ORDER BY relation")
    return relations, spans, {word["node"]: word for word in rows("FROM nodes")}


def count(db, request, **options):
    return db.count(request, corpus="demo_discourse", **options)["count"].item()


@pytest.mark.parametrize("enhanced", [False, True])
def test_links_join_relations_to_words(sample, tables, enhanced):
    relations, spans, words = tables
    units = [(spans[r["span1"]], spans[r["span2"]]) for r in relations]
    heads = [(words[a["head"]], words[b["head"]]) for a, b in units]
    subjects = Counter(w["governor"] for w in words.values() if w["deprel"] == "nsubj")
    connectives = [span for span in spans.values() if span["kind"] == "connective"]
    both = "R -[head1]-> A; R -[head2]-> B"
    expected = {
        MARKED: sum(words[n]["deprel"] == "mark" for _, b in units for n in b["nodes"]),
        f"relation {{ {both}; A << B; A.upos = B.upos }}": sum(
            a["node"] < b["node"] and a["upos"] == b["upos"] for a, b in heads
        ),
        f"relation {{ {both}; A -[nsubj]-> S; B -[nsubj]-> T }}": sum(
            subjects[a["node"]] * subjects[b["node"]] for a, b in heads
        ),
        "relation { R -[head1]-> A } without { A -[nsubj]-> S; S [upos] }": sum(
            not subjects[a["node"]] for a, _ in heads
        ),
        "relation { R -[unit2]-> U; Q -[unit1]-> U }": sum(
            a["span2"] == b["span1"] for a, b in permutations(relations, 2)
        ),
        "relation { R -[connective]-> C }": sum(
            c["head"] in a["nodes"] + b["nodes"] for a, b in units for c in connectives
        ),
        "relation { R -> U; U.size > 6 }": sum(len(u["nodes"]) > 6 for pair in units for u in pair),
        "pattern { V [upos=VERB] } with { R -[head1]-> V }": len(
            {a["node"] for a, _ in heads if a["upos"] == "VERB"}
        ),
    }
    assert all(expected.values())
    assert {text: count(sample, text, enhanced=enhanced) for text in expected} == expected


def test_the_words_of_a_relation_are_marked_and_saved(sample):
    found = sample.find(MARKED, columns="M.form,U.text")
    assert all(
        f"[{form}]" in text for form, text in zip(found["M.form"], found.sentence, strict=True)
    )
    assert found["U.text"].equals(found.unit2)
    sample.save("marked", MARKED)
    assert sample.store.column("SELECT M_form FROM marked ORDER BY R, M") == list(found["M.form"])


def test_predictions_are_attributes(sample):
    sample.discourse.train(name="first", corpus="demo_discourse")
    sample.discourse.predict("first", corpus="demo_discourse", name="one")
    stored = sample.store.rows("SELECT predicted, gold FROM predictions WHERE gold IS NOT NULL")
    wrong = sum(predicted != gold for predicted, gold in stored)
    found = sample.stats(scope="relation { R [correct] }", conclusion="R [correct=no]")
    assert (found.n_s[0], found.n_sq[0]) == (len(stored), wrong)
    sample.discourse.predict("first", corpus="demo_discourse", name="and two")
    assert count(sample, "relation { R [correct__and_two=no] }") == wrong
    with pytest.raises(CorpusdbError, match="Name one"):
        count(sample, "relation { R [correct=no] }")


def test_links_are_followed_on_a_real_corpus(annodis):
    """Joined in the order written, these would pair every word with every other."""
    units = "R -[unit1]-> U; R -[unit2]-> V; U -> A; V -> B"
    found = annodis.count(f"relation {{ {units}; A [upos=NOUN]; A.lemma = B.lemma }}")
    assert found["count"].item() == annodis.store.value(
        """SELECT count(*) FROM relations
           JOIN span_words u ON u.span = span1 JOIN nodes a ON a.node = u.node
           JOIN span_words v ON v.span = span2 JOIN nodes b ON b.node = v.node
           WHERE a.upos = 'NOUN' AND a.lemma = b.lemma AND a.node <> b.node"""
    )
