"""`db.run` gives objects that lead from a rule to all that is known of it."""

from dataclasses import FrozenInstanceError

import pytest
from rules.test_extract import SUBJECTS, planted_treebank

from corpusdb import CorpusdbError

STUDY = "subject-inversion"


def test_a_rule_leads_to_its_cases_recount_and_plot(demo, tmp_path):
    table = demo.extract(STUDY)
    run = demo.run(STUDY)
    assert run.to_pandas().equals(table)
    rule = next(rule for rule in run.rules if rule.direction == "not Q" and rule.precision < 1)
    stored = demo.sql(f"from rule_occurrences where rank = {rule.rank} order by occurrence")
    assert rule.examples().sent_id.tolist() == stored[~stored.is_exception].sent_id.tolist()
    assert rule.exceptions().sent_id.tolist() == stored[stored.is_exception].sent_id.tolist()
    assert len(run.examples(rule.rank, limit=2)) == 2
    with pytest.raises(FrozenInstanceError):
        rule.rank = 2

    demo.load(planted_treebank(tmp_path / "planted.conllu", ["Mood"], 50))
    [recounted] = rule.recount("planted").query("corpus == 'planted'").itertuples()
    assert (recounted.pattern, recounted.n_s) == (rule.pattern, 50)
    for name, drawing in {
        "rule": rule.plot(),
        "run": run.plot("path"),
        "tree": rule.tree(),
    }.items():
        drawing.save(tmp_path / f"{name}.svg")
        assert "<svg" in (tmp_path / f"{name}.svg").read_text("utf-8")


def test_a_notebook_shows_the_outline_with_names_as_text(demo):
    demo.extract(STUDY, name="<b>", space="paper")
    run = demo.run("<b>")
    assert run._repr_html_().count("<tr>") == 1 + sum(rule.in_outline for rule in run.rules)
    assert "<b>" not in run._repr_html_() + run.rule(3)._repr_html_()
    assert "an inserted clause, the subject follows the verb in all 22" in repr(run.rule(3))


def test_a_run_follows_its_new_name_and_knows_when_it_is_gone(demo):
    demo.extract(scope=SUBJECTS, conclusion="X << Y", name="mine")
    rule = demo.run("mine").rule(1)
    before = rule.examples()
    demo.extract(scope=SUBJECTS, conclusion="Y [upos=PRON]", name="mine")
    assert rule.examples().equals(before)
    demo.drop(study="mine~1")
    with pytest.raises(CorpusdbError, match="replaced or dropped"):
        rule.examples()
