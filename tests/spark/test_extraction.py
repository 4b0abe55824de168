"""Extraction on a real Spark, against DuckDB's."""

import pytest
from pandas.testing import assert_frame_equal
from rules.test_any_question import GAPPING
from rules.test_grex import CONFIG
from samples import DEMO, conllu, write

from corpusdb import CorpusdbError

pytestmark = [
    pytest.mark.usefixtures("spark"),
    pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning"),
]
COUNTS = ["n_s", "n_sq", "n_sp", "n_spq"]


def test_a_whole_scope_gives_the_rules_and_examples_of_duckdb(db, demo_export, tmp_path):
    source, folder = demo_export
    # Here the corpus has another id and other node numbers than in the export.
    db.load(write(tmp_path / "first.conllu", conllu("1 Oui _ INTJ _ _ 0 root")))
    db.load(DEMO)
    expected = source.extract("subject-inversion", weight=True)
    found = db.extract("subject-inversion", weight=True, spark=folder)
    assert len(expected) > 3
    assert_frame_equal(found.drop(columns="run"), expected.drop(columns="run"))
    assert_frame_equal(db.examples("subject-inversion", 1), source.examples("subject-inversion", 1))
    features = "select occurrence, attribute from subject_inversion_features order by all"
    assert_frame_equal(db.sql(features), source.sql(features))


def test_a_grex_configuration_reads_every_place(db, demo_export, tmp_path):
    source, folder = demo_export
    study = write(tmp_path / "adjectives.yaml", CONFIG)
    expected, found = (
        source.extract(study, min_count=2),
        db.extract(study, min_count=2, spark=folder),
    )
    assert_frame_equal(found.drop(columns="run"), expected.drop(columns="run"))
    attributes = "select attribute from attributes where study = 'adjectives' order by all"
    assert_frame_equal(db.sql(attributes), source.sql(attributes))
    assert db.sql(attributes).attribute.str.startswith("meta.genre").any()


def test_rules_learned_on_a_sample_have_exact_counts(db, demo_export, tmp_path):
    source, folder = demo_export
    db.load(write(tmp_path / "other.conllu", conllu("1 Oui _ INTJ _ _ 0 root")), name=DEMO.name)
    study = {
        "scope": "pattern { X -> Y; X [Number]; Y [Number] }",
        "conclusion": "X.Number = Y.Number",
    }
    rules = db.extract(**study, name="agreement", held_out="test", spark=folder, sample=200)
    source.extract(**study, name="agreement", held_out="test")
    figures = (
        "select n_s, n_sq, chance, held_out_n_s, held_out_n_sq from runs where study = 'agreement'"
    )
    assert_frame_equal(db.sql(figures), source.sql(figures))
    assert len(rules) > 2
    assert rules.n_s[0] > 200

    def stats(predictor, split="train"):
        return source.stats(**study, predictor=predictor, split=split).iloc[0]

    for _, rule in rules.iterrows():
        exact, checked = stats(rule.predictor), stats(rule.predictor, "test")
        assert rule[COUNTS].tolist() == exact[COUNTS].tolist()
        assert rule.p_value == pytest.approx(exact.p_value)
        # A configuration agrees beyond chance, even if less than the whole scope does.
        assert rule.direction == exact.direction or (rule.in_outline and rule.direction == "Q")
        assert (rule.held_out_n_sp, rule.held_out_n_spq) == (checked.n_sp, checked.n_spq)
    links, predictors = (
        db.sql("from rule_links"),
        dict(zip(rules["rank"], rules.predictor, strict=True)),
    )
    assert len(links)
    for _, link in links.head(10).iterrows():
        assert link.shared == stats(predictors[link["rank"]] + predictors[link.other_rank]).n_sp

    # The database's corpus of that name is another one.
    assert rules.corpus[0].startswith(f"{DEMO.name}@")
    assert db.sql("from scope_matches").empty
    assert db.sql("from rule_matches").empty
    with pytest.raises(CorpusdbError, match="No examples are stored"):
        db.examples("agreement", 1)


def test_a_sample_is_seeded_and_serves_each_value_of_a_conclusion(demo, demo_export):
    study = {"scope": "pattern { X [upos=NOUN] }", "conclusion": "X.Number", "name": "number"}
    rules = demo.extract(
        **study, learner="tree", max_depth=2, spark=demo_export[1], sample=100, seed=3
    )
    assert set(rules.value) == {"Sing", "Plur"}
    for rule in rules.itertuples():
        scope, q = "pattern { X [upos=NOUN, Number] }", f"X.Number = {rule.value}"
        exact = demo.stats(scope=scope, conclusion=q, predictor=rule.predictor)
        assert [getattr(rule, name) for name in COUNTS] == exact[COUNTS].iloc[0].tolist()
    lots = """
        select node from nodes where upos = 'NOUN' and feature(feats, 'Number') is not null
        order by md5(concat_ws(' ', 3, sentence, node)) limit 100
    """
    stored = demo.sql("select X from number_occurrences where value = 'Sing'")
    assert sorted(stored.X) == sorted(demo.sql(lots).node)


def test_the_enhanced_graph_gives_the_rules_of_duckdb(db, tmp_path):
    db.load(write(tmp_path / "en.conllu", GAPPING * 6), scheme="ud")
    db.export("en", format="parquet", output=tmp_path / "export")
    study = {"scope": "pattern { X -> Y }", "conclusion": "Y [upos=VERB]", "enhanced": True}
    expected, found = db.extract(**study), db.extract(**study, spark=tmp_path / "export")
    assert len(expected)
    assert_frame_equal(found.drop(columns="run"), expected.drop(columns="run"))
