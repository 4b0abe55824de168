"""Every command takes every kind of scope and conclusion, and they all count alike."""

import json
import re
from collections import Counter

import pytest

import corpusdb

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

WORDS = {"corpus": "SUD_French-Demo"}
RELATIONS = {"corpus": "demo_discourse"}
PAIR = "pattern { e: X -[1=subj]-> Y }"
LINKED = "relation { R -[unit2]-> U; U -[head]-> H; H -[nsubj]-> S }"
QUESTIONS = {
    "clauses": (PAIR, "X << Y", WORDS),
    "blocks": (PAIR, "with { Y [upos=NOUN] } without { Y -> * }", WORDS),
    "feature": (PAIR, "Y.Number", WORDS),
    "label": (PAIR, "e.label", WORDS),
    "order": (PAIR, "X#Y", WORDS),
    "number": (PAIR, "height(Y)", WORDS),
    "sum": (PAIR, "height(X) - height(Y)", WORDS),
    "bins": (PAIR, "e.delta[gap=5]", WORDS),
    "tuple": (PAIR, "(Y.upos, X#Y)", WORDS),
    "both-ways": (PAIR, "Y <-> X", WORDS),
    "metadata": (PAIR, "meta.split", WORDS),
    "piece": (PAIR, 'meta.sent_id[sep="-", index=0]', WORDS),
    "part": (PAIR, "X << Y", WORDS | {"split": "train"}),
    "enhanced": (PAIR, "X << Y", WORDS | {"enhanced": True}),
    "sentences": ("with { X [upos=VERB] }", 'with { P [form="?"] }', WORDS),
    "relations": ("relation { R [] }", "R [label=result|contrast]", RELATIONS),
    "relation-feature": ("relation { R [] }", "R.core_label", RELATIONS),
    "relation-words": (LINKED, "R [label=result|contrast]", RELATIONS),
    "word-of-relation": (LINKED, "S.upos", RELATIONS),
    "relation-tuple": ("relation { R [] }", "(R.same_sentence, meta.split)", RELATIONS),
}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    with corpusdb.connect(tmp_path_factory.mktemp("meaning") / "demo.duckdb") as database:
        database.demo()
        yield database


def by_value(frame):
    values = frame["value"] if "value" in frame else [None] * len(frame)
    return {
        "Yes" if value is None or value != value else str(value): (n_s, n_sq)
        for value, n_s, n_sq in zip(values, frame.n_s, frame.n_sq, strict=True)
    }


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_command_gives_the_same_counts(db, tmp_path, name):
    scope, conclusion, where = QUESTIONS[name]
    question = {"scope": scope, "conclusion": conclusion, **where}
    listed = Counter(map(str, db.find(scope, columns=conclusion, **where)[conclusion].dropna()))
    assert len(listed) > 1 or name == "blocks"

    counted = db.count(scope, by=conclusion, **where)
    counts = dict(zip(map(str, counted[conclusion]), counted["count"], strict=True))
    assert {value: n for value, n in counts.items() if value != "__undefined__"} == listed
    db.save(f"saved {name}", scope, columns=conclusion, **where)
    assert Counter(map(str, db.sql(f'FROM "saved {name}"').iloc[:, -1].dropna())) == listed

    is_yes_no = set(listed) <= {"Yes", "No"}
    expected = {value: (listed.total(), listed[value]) for value in ["Yes"] * is_yes_no or listed}
    assert by_value(db.stats(**question)) == expected
    assert by_value(db.compare(**question)) == expected

    study = tmp_path / f"{name}.yaml"
    study.write_text(json.dumps({"scope": scope, "conclusion": conclusion}))
    assert by_value(db.compare(study, **where)) == expected
    rules = db.extract(study, degree=1, **where)
    runs = db.sql(f"FROM runs WHERE study = '{name}'")
    assert len(runs) > 0 and by_value(runs).items() <= expected.items()
    assert db.matrix(name).X.shape[0] == listed.total()

    for rule in rules.groupby("run").head(1).head(2).itertuples():
        run = runs[runs.run == rule.run].iloc[0]
        again = {"scope": run.scope, "conclusion": run.conclusion, **where}
        found = db.stats(**again, predictor=rule.predictor).iloc[0]
        assert (found.n_s, found.n_sq, found.n_sp, found.n_spq) == (
            (rule.n_s, rule.n_sq, rule.n_sp, rule.n_spq)
        )
        value = None if is_yes_no else rule.value
        assert len(db.examples(name, rule.rank, value=value)) == rule.n_sp


@pytest.mark.parametrize("name", ["clauses", "feature", "piece", "relations", "relation-feature"])
def test_the_shell_leads_from_a_row_to_its_matches(db, run, name):
    scope, conclusion, where = QUESTIONS[name]
    n = db.count(scope, by=conclusion, **where)["count"][0]
    n_sq = db.stats(scope=scope, conclusion=conclusion, **where).n_sq[0]
    asked = f"--scope '{scope}' --conclusion '{conclusion}'"
    show = ".show 1 --limit 1000 --format json"
    commands = [f".count '{scope}' --by '{conclusion}'", f".stats {asked}", f".compare {asked}"]
    script = "".join(f"{c} --corpus {where['corpus']} --format tsv\n{show}\n" for c in commands)
    db.close()
    printed = run("--db", db.store.path, "shell", stdin=script).stdout
    shown = [
        json.JSONDecoder().raw_decode("[{" + part)[0]
        for part in re.split(r"(?m)^\[\s*\{", printed)[1:]
    ]
    assert list(map(len, shown)) == [n, n_sq, n_sq]


def test_a_comparison_splits_by_a_key_and_keeps_empty_cells(db):
    question = {"scope": "pattern { e: X -> Y; X [upos] }", "conclusion": "X << Y"}
    found = db.compare(**question, by="e.1")
    counted = db.count(question["scope"], by="e.1")
    expected = {(corpus, label): n for corpus, label, n in counted.itertuples(index=False)}
    assert len(found) == found["e.1"].nunique() * found.corpus.nunique() > len(expected)
    for corpus, label, n in zip(found.corpus, found["e.1"], found.n_s, strict=True):
        assert n == expected.get((corpus, label), 0)
