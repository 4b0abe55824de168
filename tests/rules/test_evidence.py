"""On real treebanks, noise gives no rule and intervals cover: a short run of the simulations."""

import pytest
from benchmarks.evidence import BEJA, FRENCH, LEARNERS, coverage, false_alarms

from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import select

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")


def test_a_coin_per_recording_gives_no_rule_and_intervals_cover(db, shared):
    db.load(shared / "treebanks" / BEJA)
    for name, options in LEARNERS.items():
        ours, naive = false_alarms(db.store, BEJA, "object-order", "unit", options, 4)
        assert ours == 0 < naive, name
    question = Question.parse("pattern { X [upos] }", "X [upos=VERB]", select(db.store))
    [[tally]] = Matches(db.store, question).tally().values()
    ours, naive = coverage(tally, 400)
    assert naive < 0.9 < ours < 0.98


def test_french_inversion_in_inserts_and_relative_clauses_stays_significant(db, shared):
    db.load(shared / "treebanks" / FRENCH)
    rules = db.extract("subject-inversion", space="paper")
    assert rules[rules.pattern.str.contains("insert")].significant.iloc[0]
    found = db.stats(
        scope="pattern { X -[1=subj]-> Y }",
        conclusion="X << Y",
        predictor="with { G -[mod@relcl]-> X } with { Y [upos=NOUN] }",
    )
    assert found.p_value[0] * db.run("subject-inversion").n_candidates < 0.05
