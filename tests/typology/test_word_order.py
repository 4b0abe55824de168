"""Head direction, entropy and dependency length, against plain scripts."""

import math
import random
from collections import Counter
from itertools import permutations
from statistics import fmean

import pytest
from samples import conllu, write

from corpusdb import CorpusdbError


def random_trees(seed, count):
    """Each word is (head, label). Some are not projective, and punctuation is a leaf."""
    draw, trees = random.Random(seed), []
    for _ in range(count):
        ids = list(range(1, draw.randint(2, 9)))
        draw.shuffle(ids)
        words = {ids[0]: (0, "root")}
        for word in ids[1:]:
            heads = [head for head, (_, label) in words.items() if label != "punct"]
            words[word] = (draw.choice(heads), draw.choice(["obj", "obl", "obl:arg", "punct"]))
        trees.append(dict(sorted(words.items())))
    return trees


@pytest.fixture
def trees(db, tmp_path):
    found = {"a": random_trees(1, 60), "b": [{1: (0, "root"), 2: (1, "nsubj"), 3: (1, "obj")}]}
    for name, some in found.items():
        lines = (
            "\n".join(f"{i} w w X _ _ {head} {label}" for i, (head, label) in tree.items())
            for tree in some
        )
        db.load(write(tmp_path / f"{name}.conllu", conllu(*lines)))
    return found


def directions(trees):
    return Counter(
        (label.partition(":")[0], head < word)
        for tree in trees
        for word, (head, label) in tree.items()
        if label not in ("root", "punct")
    )


def test_head_direction_has_a_row_for_every_relation_in_every_corpus(db, trees):
    table = db.compare(by="e.1")
    assert len(table) == 2 * 3
    for _, row in table.iterrows():
        counts = directions(trees[row.corpus])
        first, last = counts[row["e.1"], True], counts[row["e.1"], False]
        assert (row.n_sq, row.n_s) == (first, first + last)
    assert db.compare("head-direction").equals(table)


def test_entropy_is_that_of_direction_given_the_relation(db, trees):
    counts = directions(trees["a"])
    bits = Counter()
    for (label, _), n in counts.items():
        bits[label] -= n * math.log2(n / (counts[label, True] + counts[label, False]))
    assert db.compare(entropy=True).entropy.tolist() == pytest.approx(
        [bits.total() / counts.total(), 0]
    )
    apart = db.compare(entropy=True, by="e.1", corpus="a").set_index("e.1")
    assert apart.entropy.obj == pytest.approx(bits["obj"] / apart.n_s.obj)


def test_entropy_of_a_conclusion_with_several_values(db, add):
    add("a", (3, 1), (1, 3))
    table = db.compare(
        scope="pattern { X -[nsubj]-> Y }", conclusion="(X.Tense, X#Y)", entropy=True
    )
    assert table.entropy[0] == pytest.approx(-sum(p * math.log2(p) for p in [3 / 8, 1 / 8] * 2))


def projective_orders(heads, word):
    pieces = [[[word]]] + [projective_orders(heads, d) for d in heads if heads[d] == word]
    orders = []
    for shuffled in permutations(pieces):
        partial = [[]]
        for piece in shuffled:
            partial = [start + rest for start in partial for rest in piece]
        orders += partial
    return orders


def total_length(heads, order):
    return sum(abs(order.index(word) - order.index(head)) for word, head in heads.items() if head)


def test_length_and_its_baseline_over_every_projective_order(db, trees):
    bare = [{w: h for w, (h, label) in tree.items() if label != "punct"} for tree in trees["a"]]
    n = sum(len(heads) - 1 for heads in bare)
    expected = 0
    for heads in bare:
        [root] = [word for word in heads if not heads[word]]
        expected += fmean(total_length(heads, order) for order in projective_orders(heads, root))
    row = db.compare(lengths=True).iloc[0]
    assert (row.n_s, row.sentence_length) == (n, fmean(map(len, bare)))
    assert row.length == pytest.approx(sum(total_length(heads, list(heads)) for heads in bare) / n)
    assert row.baseline == pytest.approx(expected / n, rel=0.01)
    assert db.compare(lengths=True, corpus="a").baseline[0] == row.baseline
    assert db.compare(lengths=True, seed=1).baseline[0] != row.baseline


def test_no_dependency_is_no_data(db, tmp_path):
    db.load(write(tmp_path / "a.conllu", conllu("1 a a X _ _ 0 root\n2 . . PUNCT _ _ 1 punct")))
    for table in (db.compare(lengths=True), db.compare(entropy=True)):
        assert table.n_s[0] == 0 and table.caveat[0].startswith("no data: ")
    with pytest.raises(CorpusdbError, match="no dependency"):
        db.plot("directions")
    assert "no data" in db.plot("lengths").svg()


def test_each_has_its_plot_with_tooltips(db, trees):
    assert "head-direction[nsubj]: 100.0% (1 of 1)</title>" in db.plot("directions").svg()
    assert "<title>b\nentropy 0.00</title>" in db.plot("entropy").svg()
    assert "<title>b\nlength 1.50, baseline 1.3" in db.plot("lengths").svg()
