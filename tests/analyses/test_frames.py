"""The key `frame(V)` gives a word's set of dependents."""

from collections import Counter

import pytest

from corpusdb.request import printer
from corpusdb.request.parser import parse_key

VERBS = "pattern { V [upos=VERB] }"


@pytest.mark.parametrize(
    ("key", "is_kept"),
    [
        ("frame(V)", lambda label: label != "punct"),
        ("frame(V, subj|comp:obj)", lambda label: label[:4] == "subj" or label == "comp:obj"),
        ('frame(V, "mod@relcl"|comp)', lambda label: label.startswith(("mod@relcl", "comp"))),
    ],
)
def test_frames_are_those_of_the_words(demo, key, is_kept):
    words = demo.sql("select node, governor, upos, deprel from tokens")
    labels = words.groupby("governor")["deprel"].agg(set)
    expected = Counter(
        " ".join(sorted(filter(is_kept, labels.get(node, ())))) or "__none__"
        for node in words["node"][words["upos"] == "VERB"]
    )
    found = demo.count(VERBS, by=key)
    assert len(expected) > 1
    assert dict(zip(found[key], found["count"], strict=True)) == expected
    assert printer.key_text(parse_key(key)) == key
    for frame, n in expected.most_common(2):
        assert demo.count(f'{VERBS} with {{ key({key}) = "{frame}" }}')["count"][0] == n


def test_a_frame_can_be_a_conclusion(demo):
    found = demo.stats(scope=VERBS, conclusion="frame(V, subj)")
    assert found["n_sq"].sum() == demo.count(VERBS)["count"][0]


def test_deprel_is_a_key_as_it_is_a_column(demo):
    nouns = "pattern { X [upos=NOUN] }"
    stored = demo.sql("select deprel, count(*) from tokens where upos = 'NOUN' group by all")
    expected = dict(stored.values)
    assert dict(demo.count(nouns, by="X.deprel")[["X.deprel", "count"]].values) == expected
    shares = demo.stats(scope=nouns, conclusion="X.deprel")
    assert dict(shares[["value", "n_sq"]].values) == expected
    assert len(demo.find(f'{nouns} with {{ key(X.deprel) = "subj" }}')) == expected["subj"]
