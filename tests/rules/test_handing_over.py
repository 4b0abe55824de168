"""A stored run as a study file, and what examples mark."""

import pytest
from samples import write

from corpusdb import CorpusdbError, CorpusdbWarning

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")
GREX = """
scope: pattern { X -[1=subj]-> Y }
conclusion: X << Y
features: { X: { own: { method: include, regexp: [upos, rel_shallow] } } }
"""
SHARED = """
scope: pattern { X -[1=subj]-> Y }
conclusion: X << Y
templates: { both: { own: { method: include, regexp: lemma, lemma_top_k: 4 } } }
features: { X: both, Y: both }
"""
FIGURES = ["corpus", "subcorpus", "statement", "n_sp", "n_spq", "stability", "held_out_n_sp"]


@pytest.mark.parametrize(
    "options",
    [
        {"study": "subject-inversion", "held_out": "test", "stability": 3, "seed": 7},
        {"study": "adjective-order", "space": "paper", "split": "train", "exclude": "X.*"},
        {"scope": "pattern { X -[det]-> Y }", "conclusion": "X.Gender", "predictor": "Y < X"},
        {"study": "grex.yaml", "alpha_num": 5},
        {"study": "shared.yaml", "only_leaves": True},
    ],
)
def test_an_exported_study_repeats_its_run(demo, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "grex.yaml", GREX)
    write(tmp_path / "shared.yaml", SHARED)
    first = demo.extract(**options, corpus="SUD*", name="mine")
    demo.export("mine", output="out.yaml")
    demo.drop(study="mine")
    again = demo.extract("out.yaml")
    assert len(first) and again[FIGURES].equals(first[FIGURES])
    assert demo.export("mine", format="yaml").iloc[0, 0] == (tmp_path / "out.yaml").read_text(
        "utf-8"
    )


def test_a_bad_setting_is_named_with_its_line(demo, tmp_path):
    path = write(tmp_path / "s.yaml", GREX + "settings:\n  min_count: many\n")
    with pytest.raises(CorpusdbError, match=r"6.*settings\.min_count"):
        demo.extract(path)


def test_an_edited_conclusion_does_not_keep_the_catalogs_outcomes(demo, tmp_path):
    text = demo.catalog("adjective-order").iloc[0, 0].replace("Y << X", "X << Y")
    with pytest.warns(CorpusdbWarning, match="outcomes"):
        demo.extract(write(tmp_path / "mine.yaml", text), corpus="SUD*")
    assert demo.run("mine").phrasing.outcomes[True] == "the adjective follows the noun"


def test_examples_mark_the_words_of_the_predictor(demo, run):
    asked = 'X -> Q; Q [form="?"]'
    rules = demo.extract("subject-inversion", corpus="SUD*", predictor=asked, space="paper")
    rank = rules[rules.predictor.str.contains('"?"', regex=False)]["rank"].iloc[0]
    lines = run("examples", "subject-inversion", str(rank)).stdout.splitlines()[2:]
    assert lines and all("{?}" in line for line in lines)


def test_of_two_values_a_rule_names_the_other(demo):
    scope = "pattern { N -[det]-> D; N [upos=NOUN] }"
    rules = demo.extract(scope=scope, conclusion="N.Number", corpus="SUD*", space="paper")
    against = rules[(rules.value == "Sing") & (rules.direction == "not Q")].statement
    assert len(against) and against.str.contains(", the noun is plural ").all()


def test_rules_stored_without_statements_get_them(demo):
    learned = demo.extract("subject-inversion").statement.tolist()
    with demo.store.writing():
        demo.store.execute("UPDATE rules SET statement = NULL")
    assert demo.rules("subject-inversion").statement.tolist() == learned != []
