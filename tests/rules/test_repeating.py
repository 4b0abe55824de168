"""What extracting again repeats, replaces and keeps."""

import json

import pytest
from rules.test_extract import SUBJECTS, assert_recounts, planted_treebank

from corpusdb import CorpusdbWarning

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")
STUDY = "subject-inversion"


def stored(db):
    tables = ("runs", "rules", "rule_counts", "scope_matches")
    return [db.sql(f"select * from {table} order by all").to_csv() for table in tables]


def parameters(db, study, corpus="SUD_French-Demo"):
    run = db.sql(f"from runs where study = '{study}' and corpus = '{corpus}'").iloc[0]
    return json.loads(run.parameters) | {"n_s": run.n_s}


@pytest.fixture
def two(demo, tmp_path):
    demo.load(planted_treebank(tmp_path / "planted.conllu", ["Mood"], 300))
    return demo


@pytest.mark.parametrize(
    "options",
    [
        {"split": "trian"},
        {"meta": "speaker=nobody", "replace": True},
        {"min_count": 10_000},
        {"scope": "pattern { X -[sbj]-> Y }", "name": STUDY, "replace": True},
    ],
)
def test_an_empty_run_replaces_nothing(two, options):
    two.extract(STUDY, corpus="SUD_*")
    two.compare(STUDY, rules=True)
    before = stored(two)
    assert two.extract(STUDY, corpus="SUD_*", **options).empty
    assert stored(two) == before


def test_a_mistyped_split_is_not_repeated(demo):
    demo.extract(STUDY, split="trian")
    assert len(demo.extract(STUDY))


@pytest.mark.parametrize(
    ("options", "part"),
    [({"split": "train"}, "split = train"), ({"held_out": "test"}, "test held out")],
)
def test_other_sentences_are_another_question_and_are_named(two, tmp_path, options, part):
    whole = two.extract(STUDY)
    two.compare(STUDY, rules=True)
    recounts = len(two.sql("from rule_counts"))
    some = two.extract(STUDY, corpus="SUD_*", **options)
    assert two.rules(f"{STUDY}~1").n_sp.tolist() == whole.query("corpus != 'planted'").n_sp.tolist()
    assert len(two.sql("from rule_counts")) == recounts
    assert set(two.rules(STUDY).corpus) == set(whole.corpus)
    assert_recounts(two, two.rules().groupby("run").head(1))

    assert set(some.subcorpus) == {part}
    two.report(STUDY, output=tmp_path / "report.html", compare=False)
    shown = [
        two.rules(STUDY).attrs["notes"][0],
        two.examples(STUDY, 1, corpus="SUD_*").attrs["notes"][0],
        (tmp_path / "report.html").read_text("utf-8"),
        *(two.export(STUDY, format=f).iloc[0, 0] for f in ("markdown", "latex")),
    ]
    assert all(part in text for text in shown)


def test_the_same_rules_keep_their_recounts(two):
    two.extract(STUDY)
    two.compare(STUDY, rules=True)
    recounts = "select c.* exclude (run) from rule_counts c join runs using (run) order by all"
    before = two.sql(recounts)
    two.extract(STUDY, stability=2)
    assert len(before)
    assert two.sql(recounts).equals(before)


@pytest.mark.parametrize("name", [STUDY, "mine"])
def test_a_stored_study_repeats_its_settings_and_sentences(demo, name):
    settings = {"stability": 2, "min_count": 8, "lemmas": True, "exclude": [r".*\.Gender"]}
    demo.extract(STUDY, name=name, held_out="test", meta="sent_id=*", seed=3, **settings)
    first = parameters(demo, name)
    again = demo.extract(name)
    assert parameters(demo, name) == first
    assert "`held_out` test" in again.attrs["notes"][0]
    assert again.held_out_n_sp.notna().all()
    assert demo.sql("from runs").study.tolist() == [name]

    demo.extract(name, min_count=6, stability=0, lemmas=False)
    assert parameters(demo, name) == first | {"min_count": 6, "stability": 0, "lemmas": False}
    assert demo.extract(name, held_out="none").held_out_n_sp.isna().all()
    demo.extract(name, fresh=True)
    demo.extract(f"catalog:{STUDY}", name="plain")
    assert parameters(demo, name) == parameters(demo, "plain")


def test_a_stored_study_keeps_to_its_corpora_and_pools(two):
    two.extract(STUDY, name="one", corpus="planted")
    two.extract(STUDY, name="both", pool=True)
    assert set(two.extract("one").corpus) == {"planted"}
    assert set(two.extract("both").corpus) == {"SUD_French-Demo+planted"}
    assert set(two.extract("both", pool=False).corpus) == {"SUD_French-Demo", "planted"}


@pytest.mark.parametrize("command", ["extract", "report"])
def test_another_corpus_gets_the_settings_that_fit_it(two, tmp_path, command):
    two.extract(STUDY, corpus="SUD_*", held_out="test", min_count=9, meta="sent_id=*")
    output = {"output": tmp_path / "report.html"} if command == "report" else {}
    getattr(two, command)(STUDY, corpus="planted", **output)
    found = parameters(two, STUDY, "planted")
    assert (found["min_count"], found["held_out"], found["n_s"]) == (9, None, 300)


def test_a_stored_study_comes_before_the_catalogs_in_every_command(demo):
    n_s = demo.extract(scope=SUBJECTS, conclusion="Y [upos=PRON]", name="subject-order").n_s[0]
    with pytest.warns(CorpusdbWarning, match="catalog:subject-order"):
        assert demo.compare("subject-order").n_s[0] == n_s
    assert demo.extract("subject-order").n_s[0] == len(demo.matrix("subject-order").y) == n_s
    assert demo.compare("catalog:subject-order").n_s[0] != n_s


def test_a_chosen_split_does_not_empty_the_one_held_out(demo):
    demo.extract(STUDY, split="train")
    demo.extract(STUDY, held_out="test")
    run = demo.run(STUDY)
    assert run.held_out_n_s == demo.count(run.definition.scope["sud"], split="test")["count"][0] > 0


def test_a_view_of_features_has_one_with_for_runs_that_search_differently(two):
    """DuckDB 1.4.1 loses any WITH below the top of a view."""
    two.extract(STUDY, corpus="planted")
    two.extract(STUDY, corpus="SUD_*", weight=True)
    view = two.sql("select sql from duckdb_views() where view_name like 'subject%features'").sql[0]
    assert view.count("WITH ") == 1
    found = two.sql("from subject_inversion_features where attribute like '%weight%'")
    assert set(found.corpus) == {"SUD_French-Demo"}
