import pytest
from samples import DEMO

import corpusdb
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import select
from corpusdb.request.parser import parse_condition
from corpusdb.rules.catalog import catalog_study

COUNTS = ["n_s", "n_sq", "n_sp", "n_spq"]
PAST = "X.Tense=Past"


@pytest.fixture
def learned(db, add):
    """In `source` the past tense brings inversion."""
    add("source", (20, 80), (190, 10))
    db.extract("subject-inversion", corpus="source", exclude=[r"X\.Tense=Pres"])
    assert db.rules().pattern[0] == PAST
    return db


def test_verdicts(learned, add):
    add("shared", (10, 40), (45, 5))
    add("reversed", (40, 10), (5, 45))
    add("own", (80, 20), (80, 20))
    add("unclear", (2, 4), (4, 2))
    add("no variation", (30, 0), (30, 0))
    add("too rare", (1, 3), (30, 3))
    learned.load(DEMO, name="no data", scheme="ud")
    table = learned.compare("subject-inversion", rules=True).query("pattern == @PAST")
    assert len(table) == 7 and table.verdict.tolist() == table.corpus.tolist()
    row = table.set_index("corpus").loc["shared"]
    assert row[[*COUNTS, "precision"]].tolist() == [100, 45, 50, 40, 0.8]
    wide = learned.compare(rules=True, wide=True)
    assert wide["own"][0] == "own"


def test_a_rule_with_no_exception_is_not_called_the_sources_own(learned, add):
    add("verb first", (0, 5), (2, 1000))
    assert learned.compare(rules=True).verdict[0] == "unclear"


def test_counts_are_stored_once_and_go_with_their_corpus(learned, add):
    add("a", (10, 40), (45, 5))
    add("b", (10, 40), (45, 5))

    def stored():
        return learned.store.rows("SELECT corpus, n_sp FROM rule_counts WHERE rank = 1 ORDER BY 1")

    learned.compare(rules=True)
    learned.compare(rules=True, corpus="a")
    part = learned.compare(rules=True, corpus="a", meta="sent_id=*1")
    assert part.n_s[0] < 100 and "not stored" in part.attrs["notes"][-1]
    assert stored() == [("a", 50), ("b", 50)]
    learned.drop("a", drop_results=True)
    assert stored() == [("b", 50)]
    with corpusdb.connect(learned.store.path, read_only=True) as reader:
        assert reader.compare(rules=True).verdict[0] == "shared"
    learned.extract("subject-inversion", corpus="source")
    assert stored() == [("b", 50)], "the rules are the same"
    learned.extract("subject-inversion", corpus="source", learner="tree")
    assert stored() == []


@pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")
def test_recounts_equal_stats_and_labels_stay_in_their_scheme(treebanks):
    treebanks.extract("subject-inversion", corpus="SUD_French-GSD", name="recounted")
    others = ["SUD_French-PUD", "UD_French-PUD"]
    table = treebanks.compare("recounted", rules=True, corpus=others)
    predictors = treebanks.rules("recounted").set_index("rank").predictor
    assert len(table) == 2 * len(predictors) > 40
    has_label = table["rank"].map(predictors.str.contains("-[", regex=False))
    assert (table.verdict == "other scheme").equals(has_label & (table.scheme == "ud"))
    assert table[table.verdict == "other scheme"].n_sp.isna().all()
    assert table.same_scheme.equals(table.scheme == "sud")
    for row in table.dropna(subset="n_sp")[::3].itertuples():
        scope, q = catalog_study("subject-inversion").on(row.scheme)
        alone = treebanks.stats(
            scope=scope, conclusion=q, predictor=predictors[row.rank], corpus=row.corpus
        )
        assert alone[COUNTS].values.tolist() == [[row.n_s, row.n_sq, row.n_sp, row.n_spq]]


@pytest.mark.parametrize("question", [{}, {"conclusion": "Y.upos"}, {"conclusion": "X#Y"}])
def test_a_copy_of_the_corpus_gives_the_stored_counts(demo, question):
    demo.load(DEMO, name="copy")
    rules = demo.extract("subject-inversion", corpus="SUD*", lemmas=True, weight=True, **question)
    table = demo.compare(rules=True)
    assert len(rules) >= 3
    assert table[COUNTS].values.tolist() == rules[COUNTS].values.tolist()


def test_rules_about_discourse_relations_are_recounted(db):
    for name in ("first", "second"):
        db.load(DEMO.parent / "discourse/demo_discourse", name=name)
    question = {"scope": "relation { R [] }", "conclusion": "R [same_sentence=yes]"}
    rules = db.extract(**question, corpus="first")
    assert len(rules)
    assert db.compare(rules=True)[COUNTS].values.tolist() == rules[COUNTS].values.tolist()
    assert db.compare(**question).n_sq.tolist() == [rules.n_sq[0]] * 2


def test_predictors_may_hold_more_clauses_than_one_request(db, add):
    add("a", (3, 1))
    long = [parse_condition("; ".join([f"X.lemma <> w{i}"] * 60)) for i in range(6)]
    question = Question.parse("pattern { X -[nsubj]-> Y }", "X << Y", select(db.store))
    [tallies] = Matches(db.store, question).tally(long).values()
    assert [(tally.n, tally.n_q()) for tally in tallies] == [(4, 1)] * 7


@pytest.mark.filterwarnings("error:.*has no split")
def test_rules_of_a_contrast_recount_on_a_copy_of_their_corpus(demo):
    # The split comes from the file's name, and no comment states it.
    rules = demo.extract(scope="pattern { V [upos=VERB] }", contrast="split", name="splits")
    demo.load(DEMO, name="copy")
    demo.compare("splits", rules=True)
    recounted = demo.sql("from rule_counts order by run, rank")
    assert recounted[COUNTS].to_numpy().tolist() == rules[COUNTS].to_numpy().tolist() != []
