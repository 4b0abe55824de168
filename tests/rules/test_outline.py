"""The default outline, on treebanks whose rules are known."""

import random
from types import SimpleNamespace

import pytest
from recounts import assert_recounts
from samples import conllu, write

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

SUBJECTS = "pattern { X -[nsubj]-> Y }"
VERBS = [f"v{number}" for number in range(25)]


def clauses(path, rate, voice=True, size=1500):
    """A verb and its subject, which follows it at a `rate`, and then after a comma."""
    draw, blocks = random.Random(0), []
    for _ in range(size):
        clause = SimpleNamespace(
            verb=draw.choice(VERBS),
            object=draw.choice([None, None, "NOUN", "PRON"]),
            weight=draw.choice([1, 1, 1, 2, 2, 3, 4, 6]),
        )
        feats = f"Tense={draw.choice(['Past', 'Pres'])}" + "|Voice=Act" * voice
        verb = [("X", f"{clause.verb} {clause.verb} VERB _ {feats}", "0", "root")]
        verb += [("O", f"o o {clause.object} _ _", "X", "obj")] * bool(clause.object)
        subject = [("Y", "n n NOUN _ _", "X", "nsubj")]
        subject += [("A", "a a ADJ _ _", "Y", "amod")] * (clause.weight - 1)
        is_inverted = draw.random() < rate(clause)
        comma = [("C", ", , PUNCT _ _", "Y", "punct")]
        words = verb + comma + subject if is_inverted else subject + verb
        ids = {"0": 0} | {word[0]: number for number, word in enumerate(words, 1)}
        lines = (f"{i} {text} {ids[head]} {rel}" for i, (_, text, head, rel) in enumerate(words, 1))
        blocks.append("\n".join(lines))
    return write(path, conllu(*blocks))


def outline(db, **options):
    rules = db.extract(**{"scope": SUBJECTS, "conclusion": "X << Y", **options}, name="planted")
    return rules[rules.in_outline]


def left_out(db):
    return dict(db.store.rows("SELECT attribute, left_out FROM attributes"))


def test_a_set_a_threshold_and_a_bound_dependent_are_recovered(db, tmp_path):
    def rate(clause):
        is_inverting = clause.verb in ("v1", "v2", "v3") or clause.weight >= 4
        return 0.9 if is_inverting or clause.object == "PRON" else 0.04

    db.load(clauses(tmp_path / "planted.conllu", rate))
    lines = outline(db)
    threshold, bound, listed = lines.pattern[:3]
    assert {threshold, bound} == {"Y.weight>=4", "X.child.obj.upos=PRON"}
    assert set(listed.removeprefix("X.lemma=").removesuffix("/VERB").split("|")) == {
        "v1",
        "v2",
        "v3",
    }
    assert_recounts(db, lines)


def test_an_absence_is_recovered_and_a_comma_is_not_used(db, tmp_path):
    def rate(clause):
        return 0.9 if not clause.object and clause.weight >= 3 else 0.03

    db.load(clauses(tmp_path / "planted.conllu", rate))
    lines = outline(db, length=True)
    assert lines.pattern.tolist() == ["Y.weight>=3, not X.child.rel=obj"]
    assert 0.5 < db.run("planted").explained < 0.8
    assert left_out(db)["Y.child.rel=punct"] == left_out(db)["Y.length=1"] == "gives Q away"
    assert_recounts(db, lines)
    assert "Y.child.rel=punct" in outline(db, space="paper").pattern.tolist()


def with_an_oblique(path, rate):
    """The subject follows the verb at a `rate` that depends on whether the oblique precedes."""
    draw, blocks = random.Random(0), []
    for _ in range(600):
        is_fronted = draw.random() < 0.4
        places = {"root": 0, "obl": -2 if is_fronted else 2}
        places["nsubj"] = 1 if draw.random() < rate[is_fronted] else -1
        words = sorted(places, key=places.get)
        head = words.index("root") + 1
        lines = (
            f"{i} w w VERB _ _ 0 root" if rel == "root" else f"{i} n n NOUN _ _ {head} {rel}"
            for i, rel in enumerate(words, 1)
        )
        blocks.append("\n".join(lines))
    return write(path, conllu(*blocks))


def test_a_fronted_phrase_explains_an_inversion(db, tmp_path):
    db.load(with_an_oblique(tmp_path / "v2.conllu", {True: 0.95, False: 0.03}))
    lines = outline(db)
    assert lines.pattern.tolist() == ["X.child.before=obl"]
    assert "has an oblique that precedes" in lines.statement[0]
    assert_recounts(db, lines)


def test_a_phrase_on_the_same_side_only_shows_where_the_verb_stands(db, tmp_path):
    db.load(with_an_oblique(tmp_path / "final.conllu", {True: 0.03, False: 0.95}))
    assert outline(db).empty
    assert left_out(db)["X.child.before=obl"] == "gives Q away"


def test_a_shuffled_conclusion_has_an_empty_outline(db, tmp_path):
    db.load(clauses(tmp_path / "planted.conllu", lambda clause: 0.3))
    assert outline(db).empty
    run = db.run("planted")
    assert (run.outline, run.explained) == ([], None)


def test_a_contrast_leaves_out_what_one_side_does_not_annotate(db, tmp_path):
    db.load(clauses(tmp_path / "written.conllu", lambda clause: 0.1, size=300))
    db.load(clauses(tmp_path / "spoken.conllu", lambda clause: 0.7, voice=False, size=300))
    lines = outline(db, conclusion=None, contrast="corpus")
    assert set(lines.pattern) <= {"X << Y", "Y << X"} and len(lines) == 2
    assert left_out(db)["X.Voice=Act"] == "not annotated in every corpus"


def test_the_outline_is_ranked_as_it_is_shown_and_the_path_follows(demo):
    demo.extract("subject-inversion")
    run = demo.run("subject-inversion")
    shown = len(run.outline)
    assert [line.rule.rank for line in run.outline] == list(range(1, shown + 1))
    penalties = [rule.penalty for rule in run.rules[shown:]]
    assert len(penalties) > 1 and penalties == sorted(penalties, reverse=True)
    entries = demo.sql(
        "select rank, max(penalty) from path_coefficients join path_steps using (run, step) "
        "group by rank"
    )
    assert dict(entries.to_numpy()) == {
        rule.rank: rule.penalty for rule in run.rules if rule.penalty
    }


def test_agreement_names_the_configurations_beyond_chance(demo):
    demo.extract("number-agreement")
    lines = demo.run("number-agreement").outline
    configurations = [line.rule for line in lines if line.rule.parent_rank is None]
    assert [rule.rank for rule in configurations] == list(range(1, len(configurations) + 1))
    assert {"Y.rel=det", "Y.rel=subj"} <= {rule.pattern for rule in configurations}
    assert all(r.direction == "Q" and r.precision > r.chance + 0.1 for r in configurations)


def test_a_rule_that_holds_within_each_of_a_few_documents_is_kept(demo):
    first = demo.extract("adjective-order").iloc[0]
    assert first.in_outline and first.pattern.startswith("Y.lemma=grand|petit")
