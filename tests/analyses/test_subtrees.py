"""Subtrees against STARK, against a plain script, and against their own requests."""

import csv
from collections import Counter

import pytest
from samples import conllu, write

from corpusdb import CorpusdbError
from corpusdb.query import batches


def by_script(
    db, nodes=("upos",), free_order=False, subtypes=False, ignore=("punct",), size=(2, 4)
):
    words = db.sql("from nodes where id > 0 order by node").to_dict("records")
    below = {word["node"]: [] for word in words}
    for word in words:
        if word["head"] and not {word["rel"], word["deprel"]} & {*ignore}:
            below[word["governor"]].append(word)

    def count(word):
        return 1 + sum(map(count, below[word["node"]]))

    def text(word):
        parts = [
            (d["deprel" if subtypes else "rel"], text(d), count(d) > 1, d["id"] < word["id"])
            for d in below[word["node"]]
        ]
        left, right = [], []
        for label, inner, is_phrase, is_before in sorted(parts) if free_order else parts:
            inner = f"({inner})" if is_phrase else inner
            if is_before and not free_order:
                left.append(f"{inner} <{label}")
            else:
                right.append(f">{label} {inner}")
        return " ".join([*left, "&".join(word[name] for name in nodes), *right])

    return Counter(text(word) for word in words if size[0] <= count(word) <= size[1])


def counts(found):
    assert found["tree"].is_unique
    return dict(zip(found["tree"], found["count"], strict=True))


def assert_recounts(db, rows):
    assert len(rows)
    for request, count in zip(rows["request"], rows["count"], strict=True):
        assert db.count(request)["count"][0] == count, request


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"free_order": True, "size": (1, 9)},
        {"nodes": ("lemma", "upos"), "subtypes": True},
        {"ignore": ("none",), "size": (3, 6)},
        {"ignore": ("mod", "comp:obj", "punct"), "nodes": ("form",)},
    ],
)
def test_counts_are_those_of_a_script_and_of_the_requests(demo, options, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_NODES", 1500)
    size = "{}-{}".format(*options.get("size", (2, 4)))
    found = demo.subtrees(**options | {"size": size}, min_count=1)
    assert counts(found) == by_script(demo, **options)
    assert_recounts(demo, found.iloc[[0, 5, len(found) // 2, found["size"].argmax()]])


@pytest.mark.filterwarnings("ignore:.*punct")
def test_like_dependents_in_free_order_and_missing_values_recount(db, tmp_path):
    phrases = ["1 a _ ADJ _ _ 3 amod\n2 b _ ADJ _ _ 3 amod\n3 c _ NOUN _ _ 0 root"]
    phrases += ['1 a _ ADJ _ _ 2 amod\n2 c _ NOUN _ _ 0 root\n3 " _ ADJ _ _ 2 amod']
    db.load(write(tmp_path / "en_x.conllu", conllu(*phrases)))
    found = db.subtrees(free_order=True, min_count=1)
    assert counts(found) == {"NOUN >amod ADJ >amod ADJ": 2}
    assert_recounts(db, found)
    for nodes in ("lemma", "form"):
        assert_recounts(db, db.subtrees(nodes=nodes, size="1-3", min_count=1))


@pytest.mark.parametrize("head", ["NOUN", "upos=NOUN", "*/NOUN"])
def test_a_head_keeps_its_subtrees(demo, head):
    found = demo.subtrees(head=head, free_order=True, min_count=1)
    expected = by_script(demo, free_order=True)
    assert counts(found) == {tree: n for tree, n in expected.items() if tree.startswith("NOUN ")}
    assert_recounts(demo, demo.subtrees(head="Number=Plur", limit=1))


def test_keyness_has_the_counts_of_each_side(demo):
    found = demo.subtrees(split="test", against="rest").set_index("tree")
    for column, split in (("count", "test"), ("count_against", "train")):
        alone = counts(demo.subtrees(split=split, min_count=1))
        assert dict(found[column]) == {tree: alone.get(tree, 0) for tree in found.index}
    assert set(found.index) == set(demo.subtrees()["tree"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": "4-2"}, "range such as 2-4"),
        ({"size": "1-10000"}, "from 1 to 19"),
        ({"head": "give up"}, "one word"),
        ({"enhanced": True}, "basic tree"),
    ],
)
def test_refusals(demo, options, message):
    with pytest.raises(CorpusdbError, match=message):
        demo.subtrees(**options)


def test_starks_counts(shared, db):
    with (shared / "reference" / "stark_subtrees.tsv").open(encoding="utf-8") as stream:
        stark = {tree: int(n) for tree, n, _ in list(csv.reader(stream, delimiter="\t"))[1:]}
    db.load(shared / "treebanks" / "UD_English-EWT-full")
    found = db.subtrees(size="2-4", min_count=20, size_with_ignored=True)
    assert counts(found) == stark
    assert_recounts(db, found[:2])
    # STARK misses the phrases that their punctuation takes past four words.
    whole, phrase = db.subtrees(min_count=20), "ADP <case DET <det ADJ <amod NOUN"
    assert (stark[phrase], counts(whole)[phrase]) == (542, 602)
    assert_recounts(db, whole[whole["tree"] == phrase])
