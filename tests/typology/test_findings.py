import json
import warnings
from itertools import product

import pytest
from samples import conllu, write

from corpusdb import CorpusdbError, CorpusdbWarning

STUDY = "noun-adjective-agreement"


def phrases(*pairs):
    """From the features of an adjective and of its noun."""
    return conllu(*(f"1 a a ADJ _ {a} 2 amod\n2 n n NOUN _ {n} 0 root" for a, n in pairs))


@pytest.fixture
def adjectives(db, tmp_path):
    sing, plur = "Number=Sing", "Number=Plur"
    corpora = {
        "agreeing": [(sing, sing)] * 14 + [(plur, plur)] * 6,
        "invariable": [(sing, sing)] * 14 + [(sing, plur)] * 6,
        "only_plurals": [(plur, plur)] * 20,
        "sliver": [(sing, sing)] * 6 + [(plur, plur)] * 6 + [("_", sing)] * 88,
        "tiny": [(sing, sing), (plur, plur)],
        "unmarked": [("_", sing)] * 20,
    }
    for name, pairs in corpora.items():
        db.load(write(tmp_path / f"{name}.conllu", phrases(*pairs)), language="fr")
    return db


def test_each_share_that_would_mislead_has_its_reason(adjectives):
    table = adjectives.compare(STUDY).set_index("corpus")
    assert table.status.tolist() == [
        *("measured", "no agreement"),
        *["not measurable here"] * 3,
        "no data",
    ]
    assert table.chance.agreeing == pytest.approx(0.7**2 + 0.3**2)
    assert table.caveat.invariable == (
        "70.0% match, and 70.0% would by chance; every adjective has Number=Sing"
    )
    assert table.caveat.only_plurals.startswith("too few contrasts")
    assert table.caveat.sliver.startswith("the study sees 12 of 100 adjectives on nouns; it misses")
    assert (table.seen.sliver, table.n_sq.sliver) == (0.12, 12)
    assert table.share.dropna().index.tolist() == ["agreeing"]
    assert adjectives.compare(STUDY, wide=True)[STUDY].count() == 1
    assert table.caveat.tiny == "only 2 occurrences, where 10 are needed"
    assert table.reason.unmarked.endswith("has Y [upos=ADJ, Number]|[upos=ADJ, Gender]")

    [pooled] = adjectives.compare(STUDY, by="language", corpus=["agreeing", "sliver"]).itertuples()
    assert (pooled.n_s, pooled.corpora, pooled.status) == (20, 1, "measured")


def test_tables_and_plots_give_the_reason_in_place_of_the_share(adjectives, run):
    for options in ([], ["--wide"]):
        lines = run("compare", STUDY, *options).stdout.splitlines()
        [line] = [line for line in lines if " sliver " in f" {line}"]
        assert "not measurable here" in line and "100.0%" not in line
    drawn = adjectives.plot("shares", STUDY).svg()
    assert "no agreement: 70.0% match" in drawn and "by chance</text>" in drawn
    distances = adjectives.compare(STUDY, distances=True, corpus=["agreeing", "sliver"])
    assert distances.distance.isna().all()


def test_chance_is_the_agreement_of_every_adjective_with_every_noun(db, tmp_path):
    bundles = ["Gender=Fem|Number=Sing", "Gender=Masc|Number=Sing", "Number=Plur"]
    bundles += ["Case=Acc|Gender=Fem,Masc|Number=Plur", "Case=Nom|Gender=Masc|Number=Plur"]
    pairs = [(bundles[i % 5], bundles[i * i % 7 % 5]) for i in range(23)]
    db.load(write(tmp_path / "real.conllu", phrases(*pairs)))
    db.load(write(tmp_path / "crossed.conllu", phrases(*product(*zip(*pairs, strict=True)))))
    table = db.compare(STUDY).set_index("corpus")
    assert 0 < table.chance.real == pytest.approx(table.n_sq.crossed / 23**2)
    assert table.status.crossed == "no agreement"


def test_a_conclusion_is_not_true_for_want_of_its_label(db, tmp_path):
    sentence = "1 der der DET _ _ 2 nk\n2 n n NOUN _ _ 3 sb\n3 v v VERB _ VerbForm=Fin 0 root"
    with pytest.warns(CorpusdbWarning, match="not UD labels"):
        db.load(write(tmp_path / "tiger.conllu", conllu(*[sentence] * 12)))
    table = db.compare(["subject-omission", "determiner-omission"])
    assert table.status.tolist() == ["not measurable here"] * 2
    assert table.caveat.str.partition(",")[0].tolist() == [
        *("no edge has 1=nsubj", "no edge has 1=det")
    ]


def test_an_empty_scope_names_the_part_that_fails(db, add):
    add("a", (3, 1))

    def reason(scope, **options):
        return db.compare(scope=scope, conclusion="X << Y", **options).reason[0]

    assert reason("pattern { X -[nsubj]-> Y; Y [Tense] }") == (
        "no match of X -[nsubj]-> Y has Y [Tense]"
    )
    assert reason("pattern { X -[nsubj]-> Y } without { X [Tense] }") == (
        "no match is left after without { X [Tense] }"
    )
    assert reason("pattern { X -> Y }", file="b*") == "no sentence is among those chosen"


def test_agreement_as_far_as_features_are_marked_is_not_warned_of(adjectives):
    with warnings.catch_warnings(action="error"):
        notes = adjectives.extract(STUDY, corpus="invariable").attrs["notes"]
    assert "No agreement: 70.0% match" in notes[0]


def test_an_agreement_that_rests_on_one_document_is_not_trusted(db, tmp_path):
    sing, plur = "Number=Sing", "Number=Plur"
    at_random = list(product((sing, plur), repeat=2))
    documents = [[(sing, sing), (plur, plur)] * 40, *[at_random * 5] * 6]
    text = "".join(f"# newdoc id = {i}\n{phrases(*pairs)}" for i, pairs in enumerate(documents))
    db.load(write(tmp_path / "texts.conllu", text))
    for unit, is_measured in ((None, False), ("none", True)):
        assert (db.compare(STUDY, unit=unit).status[0] == "measured") == is_measured
        notes = db.extract(STUDY, unit=unit, fresh=True).attrs["notes"]
        assert ("Not measurable" not in notes[0]) == is_measured


def test_rules_of_an_earlier_catalog_keep_their_question_and_measures_are_todays(db, tmp_path):
    words = "1 tak _ NOUN _ _ 2 subj\n2 v _ VERB _ _ 0 root\n3 -ja _ PRON _ _ 2 subj/m"
    db.load(write(tmp_path / "beja.conllu", conllu(*[words] * 12)), scheme="sud")
    earlier = """
title: Subject inversion
scope:
  ud: pattern { X -[1=nsubj|csubj]-> Y; X[upos=VERB|AUX] }
  sud: pattern { X -[1=subj]-> Y; X[upos=VERB|AUX] }
conclusion: X << Y
"""
    db.extract(write(tmp_path / "subject-inversion.yaml", earlier))

    def stored():
        return dict(db.sql("SELECT study, n_s FROM runs").values.tolist())

    with pytest.warns(CorpusdbWarning, match="an earlier version of the catalog's question"):
        assert db.compare("subject-inversion")[["n_s", "n_sq"]].values.tolist() == [[12, 0]]
        db.extract("subject-inversion")
    assert stored() == {"subject-inversion": 24}
    with warnings.catch_warnings(record=True, action="always") as said:
        db.extract("subject-inversion", fresh=True)
    assert not any("--fresh" in str(w.message) or "fresh=" in str(w.message) for w in said)

    # A copy that the user has edited is theirs.
    edited = earlier.replace("VERB|AUX", "VERB")
    db.extract(write(tmp_path / "subject-inversion.yaml", edited), replace=True)
    with pytest.warns(CorpusdbWarning, match="is the study stored under that name"):
        assert db.compare("subject-inversion").n_s[0] == 24


def test_a_study_of_ones_own_can_state_its_phenomenon(db, add, tmp_path):
    add("a", (3, 1), (10, 10))
    study = {
        "scope": "pattern { X -[nsubj]-> Y; X [Tense=Past] }",
        "conclusion": "X << Y",
        "phenomenon": {"name": "subjects", "scope": "pattern { X -[nsubj]-> Y }"},
    }
    path = tmp_path / "past.yaml"
    assert db.compare(write(path, json.dumps(study))).caveat[0] == "the study sees 4 of 24 subjects"
    study["phenomenon"]["least"] = "10%"
    assert db.compare(write(path, json.dumps(study)), min_count=4).status[0] == "measured"
    study["phenomenon"]["least"] = 0.1
    with pytest.raises(CorpusdbError, match=r"phenomenon\.least: expected a percentage"):
        db.compare(write(path, json.dumps(study)))
