import pytest

from corpusdb import CorpusdbError, CorpusdbWarning

CAUSAL = "relation { R [core_label=result|explanation] }"
IMPLICIT = "R [implicit=yes]"
COUNTS = ["n_s", "n_sq", "n_sp", "n_spq"]


def test_stats_counts_what_plain_sql_counts(annodis):
    annodis.discourse.project(implicit="second-unit")
    found = annodis.stats(scope=CAUSAL, conclusion=IMPLICIT, predictor="R [same_sentence=no]")
    [apart] = annodis.store.rows(
        """SELECT count(*), count_if(implicit) FROM relation_texts
           JOIN tokens a ON a.node = head1 JOIN tokens b ON b.node = head2
           WHERE core_label IN ('result', 'explanation') AND a.sentence <> b.sentence"""
    )
    assert found[COUNTS].values.tolist() == [[162 + 128, 67 + 60, *apart]]
    dev = annodis.stats(scope="relation { R [] }", conclusion="R [label=causal]", split="dev")
    assert (dev.n_s[0], dev.n_sq[0]) == (528, 25)


@pytest.mark.parametrize("options", [{}, {"learner": "tree", "max_depth": 2}, {"held_out": "test"}])
def test_every_rule_about_relations_is_a_query(annodis, options):
    annodis.discourse.project(implicit="second-unit")
    rules = annodis.extract(scope=CAUSAL, conclusion=IMPLICIT, name="causal", **options)
    assert len(rules) >= 2
    assert not rules.pattern.str.contains("implicit|rel_type").any()
    scope = annodis.store.value("SELECT scope FROM runs")
    for rule in rules.head(8).itertuples():
        found = annodis.stats(scope=scope, conclusion=IMPLICIT, predictor=rule.predictor)
        assert found[COUNTS].values.tolist() == [[getattr(rule, name) for name in COUNTS]]
    examples = annodis.examples("causal", 1)
    assert (len(examples), examples.q.sum()) == (rules.n_sp[0], rules.n_spq[0])
    assert examples.unit1.str.len().min() > 0
    assert (
        annodis.store.value("SELECT count(DISTINCT occurrence) FROM causal_features")
        == rules.n_s[0]
    )


def test_a_conclusion_with_several_values_and_a_predictor_of_ones_own(sample):
    own = "R [same_sentence=no, unit2_subject=NOUN]"
    rules = sample.extract(scope="relation { R [] }", conclusion="R.core_label", predictor=own)
    assert set(rules.value) == {"contrast", "result", "continuation", "explanation"}
    assert not rules.pattern.str.contains("label").any()
    assert own in sample.store.column("SELECT attribute FROM attributes")


def test_rules_are_not_left_stale_by_another_projection(sample):
    sample.discourse.project()
    sample.extract(scope="relation { R [] }", conclusion=IMPLICIT, name="marked")
    sample.discourse.project()
    with pytest.raises(CorpusdbError, match="rules of marked"):
        sample.discourse.project(implicit="both-units")
    with pytest.raises(CorpusdbError, match="rules of marked"):
        sample.discourse.drop(lexicon="starter-fr")


@pytest.mark.parametrize(
    ("conclusion", "message"),
    [
        (IMPLICIT, "discourse.project"),
        ("R [unit2_tens=Past]", "Nearest: unit2_tense"),
        ("R -[subj]-> X", "no link subj"),
        ("height(R) > 1", "a word is needed"),
        ("R -[unit1]-> U; U -> W; R -[unit2]-> W", "both a"),
        ("R [correct=no]", "no such predictions"),
    ],
)
def test_mistakes_are_named(sample, conclusion, message):
    with pytest.raises(CorpusdbError, match=message):
        sample.stats(scope=CAUSAL, conclusion=conclusion)


def test_a_mistyped_label_is_pointed_out(sample):
    with pytest.warns(CorpusdbWarning, match="Nearest: result"):
        sample.stats(scope=CAUSAL, conclusion="R [label=reslut]")


def test_relations_are_counted_listed_and_saved(sample):
    query = "SELECT relation, text2 FROM relation_texts WHERE source = 'annotated' AND core_label"
    expected = sample.store.rows(f"{query} IN ('result', 'explanation') ORDER BY relation")
    assert sample.count(CAUSAL)["count"].tolist() == [len(expected)]
    found = sample.find(CAUSAL, columns="R.core_label")
    assert list(zip(found.relation, found.unit2, strict=True)) == expected
    assert sample.find(CAUSAL, tree=True).tree.str.contains("◀ unit2").all()
    assert len(sample.find(CAUSAL, conllu=True, limit=1)) in (1, 2)
    sample.save("causal", CAUSAL)
    assert sample.store.column("SELECT R FROM causal ORDER BY R") == [n for n, _ in expected]


def test_rules_are_not_left_stale_by_dropping_the_predictions_they_read(sample):
    options = {"system": "ManOnly", "seeds": 1, "folds": 3}
    sample.discourse.evaluate(name="e", **options)
    sample.extract(scope="relation { R [correct] }", conclusion="R [correct=no]", name="errors")
    sample.discourse.evaluate(name="later", **options)
    sample.discourse.drop(experiment="later")
    with pytest.raises(CorpusdbError, match="rules of errors rest on the predictions of e"):
        sample.discourse.drop(experiment="e")
