"""`describe` against a plain reading of the files."""

from collections import Counter

import pytest
from samples import DEMO, conllu, write

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.analyses.describe import describe
from corpusdb.commands import Where

MORE = """
    # speaker = Ana
    1 sa son DET _ Number[psor]=Sing 2 det _ Case=Gen
    2 vie vie NOUN _ Case=Nom 0 root
"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    with corpusdb.connect(":memory:") as database:
        database.load(DEMO, name="demo")
        database.load(write(tmp_path_factory.mktemp("describe") / "more.conllu", conllu(MORE)))
        yield database


def sentences(pattern="*.conllu"):
    for path in DEMO.glob(pattern):
        for block in path.read_text("utf-8").strip().split("\n\n"):
            rows = (line.split("\t") for line in block.splitlines())
            yield {row[0]: row for row in rows if row[0].isdigit()}


def test_a_subcorpus_is_described_value_by_value(db):
    expected = Counter()
    for word in (word for words in sentences("*test*") for word in words.values()):
        expected.update([("word", "upos", word[3]), ("relation", "deprel", word[7])])
        items = word[5].replace("[psor]", "__psor").split("|")
        expected.update(("feature", *item.split("=")) for item in items if item != "_")
    found = db.describe(corpus="demo", split="test")
    found = found[found.kind.isin(["relation", "feature"]) | (found.name == "upos")]
    assert {(kind, name, value): n for _, kind, name, value, n in found.to_numpy()} == expected


def test_a_relation_is_described_with_its_subtypes_by_its_two_ends(db):
    edges = [
        (word[7], words[word[6]][3], word[3], int(word[0]) < int(word[6]))
        for words in sentences()
        for word in words.values()
        if word[7].startswith("mod")
    ]
    counts = Counter(edge[:3] for edge in edges)
    found = {tuple(row[1:4]): tuple(row[4:]) for row in db.describe("mod").to_numpy()}
    assert len({label for label, *_ in found}) > 1
    assert found == {
        group: (n, n / len(edges), edges.count((*group, True)) / n) for group, n in counts.items()
    }


@pytest.mark.parametrize(
    "name",
    [
        None,
        "NOUN",
        "subj",
        "Case",
        "__MISC__Case",
        "Number[psor]",
        "deprel",
        "speaker",
        "speaker=Ana",
    ],
)
def test_a_row_leads_to_as_many_matches_as_it_counts(db, name):
    corpus = "demo" if name == "subj" else "more"
    result = describe(db.store, name, where=Where(corpus))
    records = result.records() + (result.summary.records() if result.summary else [])
    assert records
    for row in records:
        matches = result.behind({"corpus": corpus} | row, False)
        assert sum(matches.count().values()) == row.get("count", row.get("sentences")), row


def test_sentences_without_a_key_are_counted_too(db):
    found = db.describe("meta.speaker").fillna("-")
    assert found[["value", "sentences"]].to_numpy().tolist() == [
        ["-", len(list(sentences()))],
        ["Ana", 1],
    ]


@pytest.mark.parametrize(("name", "hint"), [("Nuber", "Number"), ("zzz", "lemma=zzz")])
def test_an_unknown_name_gets_a_hint(db, name, hint):
    with pytest.raises(CorpusdbError, match=hint):
        db.describe(name)
