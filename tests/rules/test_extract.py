import json
import random

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from recounts import assert_recounts
from samples import DEMO, conllu, write

from corpusdb import CorpusdbError, CorpusdbWarning
from corpusdb.query.selection import select
from corpusdb.rules.extraction.observe import observe
from corpusdb.rules.runs.records import read_runs

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

SUBJECTS = "pattern { X -[1=subj]-> Y }"
CLAUSES = "pattern { V -[1=subj]-> S; V -[comp:obj]-> O }"


def planted_treebank(path, rule, sentences=3000):
    """Verbs with a subject, which follows nine times in ten if `rule` holds of random features."""
    draw, blocks = random.Random(0), []
    for _ in range(sentences):
        f = {name: draw.choice("AB") for name in ("Aspect", "Mood", "Tense", "Case", "Gender")}
        verb = "v v VERB _ Aspect={Aspect}|Mood={Mood}|Tense={Tense} 0 root".format(**f)
        subject = "n n NOUN _ Case={Case}|Gender={Gender} {{}} subj".format(**f)
        if draw.random() < (0.9 if all(f[name] == "A" for name in rule) else 0.03):
            blocks.append(f"1 {verb}\n2 {subject.format(1)}")
        else:
            blocks.append(f"1 {subject.format(2)}\n2 {verb}")
    return write(path, conllu(*blocks))


@pytest.mark.parametrize(
    "rule", [["X.Mood"], ["X.Mood", "Y.Case"], ["X.Mood", "X.Tense", "Y.Case"]]
)
def test_a_planted_rule_comes_first(db, tmp_path, rule):
    db.load(planted_treebank(tmp_path / "planted.conllu", [name[2:] for name in rule]))
    first = db.extract(scope=SUBJECTS, conclusion="X << Y", degree=3).iloc[0]
    assert (first.pattern, first.direction) == (", ".join(f"{name}=A" for name in rule), "Q")
    assert first.significant
    assert first.in_outline


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"degree": 3, "lemmas": True, "weight": True, "length": True, "alpha_end": 0.004},
        {"learner": "tree", "stability": 3},
        {"split": "train", "balance": True},
        {"predictor": ['with { Q [form="?"] }', "length(X,Y) > 2"]},
    ],
)
def test_every_rule_recounts(demo, options):
    assert_recounts(demo, demo.extract("subject-inversion", **options))


@pytest.mark.parametrize(
    ("space", "some"),
    [
        ("paper", {"G << D", "D.weight=2-3", "N$.length=1", "G.child.upos=NOUN"}),
        ("full", {"D.weight>=3", "D.weight>N$.weight", "G.child.comp:obj.upos=NOUN"}),
    ],
)
def test_every_attribute_recounts(demo, space, some):
    scope = 'pattern { G -[1=subj]-> D; G -> N$; N$ [upos<>PUNCT]; D [form<>"-il"] }'
    options = {"lemmas": True, "weight": True, "length": True, "min_count": 40, "space": space}
    demo.extract(scope=scope, conclusion="D [upos=PRON]", name="three", **options)
    [run] = read_runs(demo.store)
    seen = observe(demo.store, run.settings.applied_to(run.definition), select(demo.store), 40)
    assert some <= {p.pattern for p in seen.attributes}
    for predictor, count in zip(seen.attributes, seen.incidence.counts, strict=True):
        if count >= 40:
            counted = demo.stats(scope=scope, conclusion="", predictor=predictor.blocks)
            assert counted.n_sp[0] == count, predictor


def test_a_tree_has_negated_conditions(demo):
    rules = demo.extract("subject-inversion", learner="tree")
    assert rules.predictor.str.contains("without").any()
    assert rules.penalty.isna().all()


def test_output_is_deterministic_and_a_second_run_replaces_the_first(demo):
    first, second = (demo.extract("number-agreement").drop(columns="run") for _ in range(2))
    pd.testing.assert_frame_equal(first, second)
    assert demo.sql("select count(*) from rules").iloc[0, 0] == len(first) > 0


def test_tables_and_views_agree_with_the_rules(demo):
    rules = demo.extract("subject-inversion")
    counted = demo.sql(
        "select count(*), count_if(q)::int from rule_occurrences group by rank order by rank"
    )
    assert counted.to_numpy().tolist() == rules[["n_sp", "n_spq"]].to_numpy().tolist()
    inverted = demo.sql("select bool_and(q = (words['X'] < words['Y'])) from occurrences")
    assert inverted.iloc[0, 0]
    subjects = demo.sql(
        "select count(*) from subject_inversion_occurrences o join tokens t on t.node = o.Y "
        "where t.deprel like 'subj%'"
    )
    assert subjects.iloc[0, 0] == rules.n_s[0]

    x, _, columns = demo.matrix("subject-inversion")
    in_view = demo.sql("select occurrence, attribute from subject_inversion_features")
    in_view = in_view[in_view.attribute.isin(columns)]
    in_matrix = [(row, columns[column]) for row, column in zip(*x.nonzero(), strict=True)]
    assert sorted(in_view.itertuples(index=False, name=None)) == sorted(in_matrix)


def test_equal_patterns_are_one_rule_with_synonyms(demo):
    rules = demo.extract("subject-inversion").set_index("pattern")
    sets = demo.sql("select list_sort(list(occurrence))::text from rule_occurrences group by rank")
    assert sets.iloc[:, 0].is_unique
    assert any(len(synonyms) for synonyms in rules.synonyms)
    assert "X.rel=parataxis:insert" in rules.index


@pytest.mark.parametrize(
    ("conclusion", "left_out", "searched"),
    [
        ("X << Y", ["Y << X", "Y.parent.position=after"], ["X.parent.position=before"]),
        ("X.Number = Y.Number", ["X.Number=Sing", "Y.child.Number=Plur"], ["X << Y"]),
        ("Y [upos=PRON]", ["Y.upos=NOUN", "Y.lemma=lui/PRON"], ["X.upos=AUX"]),
        ("X -[comp:obj]-> O", ["X.child.rel=comp:obj", "X.child.upos=NOUN"], ["X.child.rel=mod"]),
        ("G -[mod@relcl]-> X", ["X.label=mod@relcl", "X.parent.upos=NOUN"], ["Y.upos=NOUN"]),
    ],
)
def test_what_gives_q_away_is_left_out(demo, conclusion, left_out, searched):
    demo.extract(scope=SUBJECTS, conclusion=conclusion, space="paper")
    reasons = demo.sql("from attributes").set_index("attribute").left_out
    assert set(reasons[left_out]) == {"gives Q away"}
    assert reasons[searched].isna().all()
    assert reasons["Y.rel=subj"] == "true of the whole scope"


@pytest.mark.parametrize(
    ("scope", "conclusion", "answer"),
    [
        ("pattern { X -[subj]-> Y; X [upos=PUNCT] }", "X << Y", "0 occurrences"),
        ("pattern { X -[det]-> Y }", "Y << X", r"always true \((\d+) of \1 occ"),
        ("pattern { X -[det]-> Y }", "X << Y", r"never true \(0 of \d+"),
        ("pattern { X [upos=PUNCT] }", "X.upos", "always PUNCT"),
    ],
)
def test_nothing_to_learn_gets_a_plain_answer(demo, scope, conclusion, answer):
    with pytest.warns(CorpusdbWarning, match=answer):
        rules = demo.extract(scope=scope, conclusion=conclusion)
    assert rules.empty
    assert "pattern" in rules


def test_a_scope_of_sentences_has_only_the_users_predictors(demo):
    rules = demo.extract(
        scope="pattern { }", conclusion='Q [form="?"]', predictor="X -[subj@expl]-> Y"
    )
    assert rules.pattern.tolist() == ["X -[subj@expl]-> Y"]
    assert_recounts(demo, rules)


@pytest.mark.parametrize("key", ["S#V#O", "O.Number", "length(V,O)"])
def test_each_value_is_set_against_the_rest(demo, key):
    rules = demo.extract(scope=CLAUSES, conclusion=key, name="values")
    counts = demo.count(CLAUSES, by=key).query("count >= 5").set_index(key)["count"].rename(str)
    runs = demo.sql("from runs").set_index("value")
    assert runs.n_sq.to_dict() == counts.drop("__undefined__", errors="ignore").to_dict()
    assert len(runs) > 1
    assert_recounts(demo, rules)
    with pytest.raises(CorpusdbError, match="Choose with `value`"):
        demo.examples("values", 1)
    assert len(demo.examples("values", 1, value=rules.value[0])) == rules.n_sp[0]


def test_held_out_figures_are_those_of_the_other_split(demo):
    rules = demo.extract("subject-inversion", held_out="test")
    assert_recounts(demo, rules)
    scope = "pattern { X -[1=subj]-> Y; X[upos=VERB|AUX] }"
    for rule in rules.itertuples():
        test = demo.stats(scope=scope, conclusion="X << Y", predictor=rule.predictor, split="test")
        assert (test.n_sp[0], test.n_spq[0]) == (rule.held_out_n_sp, rule.held_out_n_spq)
    assert rules.n_s[0] + test.n_s[0] == demo.count(scope)["count"][0]
    loss = demo.sql("select held_out_log_loss from path_steps order by step").iloc[:, 0]
    share, held = rules.n_sq[0] / rules.n_s[0], test.share[0]
    assert loss[0] == pytest.approx(-held * np.log(share) - (1 - held) * np.log(1 - share))
    assert loss.iloc[-1] < loss[0]


def test_chance_agreement_comes_from_the_two_distributions(demo):
    scope = "pattern { X -> Y; X [Number]; Y [Number] }"
    demo.extract("number-agreement")
    x, y = (
        demo.count(scope, by=k, shares=True).set_index(k).share for k in ("X.Number", "Y.Number")
    )
    assert demo.sql("from runs").chance[0] == pytest.approx((x * y).sum())


def test_strong_rules_are_stable(demo):
    rules = demo.extract("subject-inversion", stability=20).set_index("pattern")
    assert rules.stability.between(0, 1).all()
    assert rules.stability["X.rel=parataxis:insert"] > 0.5


def test_corpora_are_pooled_contrasted_or_held_out(demo, tmp_path):
    demo.load(planted_treebank(tmp_path / "planted.conllu", ["Mood"], 600))
    pooled = demo.extract("subject-inversion", pool=True)
    assert set(pooled.corpus) == {"SUD_French-Demo+planted"}
    assert_recounts(demo, pooled)

    contrast = demo.extract(scope=SUBJECTS, contrast="corpus")
    assert set(contrast.value) == {"SUD_French-Demo", "planted"}
    assert contrast.precision[0] == 1
    assert_recounts(demo, contrast.head(3))
    intercept = demo.sql(f"from path_steps where run = {contrast.run[0]} and step = 1").intercept
    assert intercept[0] == pytest.approx(0, abs=1e-6), "the sample is balanced"

    demo.extract("subject-inversion", held_out="planted", name="checked")
    assert demo.sql("from runs where study = 'checked'").held_out_n_s.tolist() == [600]


def test_schemes_are_never_pooled(demo):
    demo.load(DEMO, name="as-ud", scheme="ud")
    with pytest.raises(CorpusdbError, match="cannot be pooled"):
        demo.extract("number-agreement", pool=True)


def test_a_changed_question_keeps_the_old_rules_under_their_own(demo):
    old = demo.extract(scope=SUBJECTS, conclusion="X << Y", name="mine")
    demo.extract(scope=SUBJECTS, conclusion="Y [upos=PRON]", name="mine")
    assert demo.rules("mine~1").pattern.tolist() == old.pattern.tolist()
    assert_recounts(demo, demo.rules())
    demo.extract(scope=SUBJECTS, conclusion="X [upos=AUX]", name="mine", replace=True)
    assert set(demo.rules().study) == {"mine", "mine~1"}


def test_a_study_leaves_the_users_tables_alone(demo):
    demo.sql("create table subject_inversion_features as select 42 as mine")
    demo.extract("subject-inversion")
    assert len(demo.sql("from subject_inversion_features_2")) > 100
    demo.drop(study="subject-inversion")
    assert demo.sql("from subject_inversion_features").mine.tolist() == [42]
    assert demo.sql("from saved_views").empty
    assert demo.sql("from occurrences").empty


def test_examples_come_before_exceptions_with_their_words_marked(demo):
    rule = demo.extract("subject-inversion").query("direction == 'Q' and precision < 1").iloc[0]
    shown = demo.examples("subject-inversion", rule["rank"])
    assert shown.kind.tolist() == ["example"] * rule.n_spq + ["exception"] * (
        rule.n_sp - rule.n_spq
    )
    assert (shown.sentence.str.count(r"\[.+?\]") == 2).all()
    assert set(demo.examples("subject-inversion", rule["rank"], exceptions=True).kind) == {
        "exception"
    }
    with pytest.raises(CorpusdbError, match="no rule 999"):
        demo.examples("subject-inversion", 999)


def test_a_matrix_is_the_same_in_every_form(demo, tmp_path):
    demo.extract("subject-inversion", split="train")
    matrix = demo.matrix("subject-inversion")
    assert matrix.y.tolist() == demo.sql("from occurrences order by occurrence").q.tolist()
    demo.export("subject-inversion", output=tmp_path / "m.npz")
    demo.export("subject-inversion", output=tmp_path / "m.parquet")
    assert (scipy.sparse.load_npz(tmp_path / "m.npz") != matrix.X).nnz == 0
    assert np.load(tmp_path / "m.npz")["columns"].tolist() == matrix.columns
    frame = pd.read_parquet(tmp_path / "m.parquet")
    assert (frame[matrix.columns].to_numpy() == matrix.X.toarray()).all()
    assert frame.equals(matrix.to_pandas())


def test_exported_tables_keep_patterns_as_text(demo, tmp_path):
    name = "=cmd|<b>_&%"
    study = {"scope": SUBJECTS, "conclusion": "X << Y", "name": "plain"}
    study["predictors"] = {name: "X << Y"}
    study["nodes"] = {"Y": name}
    demo.extract(write(tmp_path / "plain.yaml", json.dumps(study)))
    texts = {f: demo.export("plain", format=f).iloc[0, 0] for f in ("markdown", "latex")}
    demo.export("plain", output=tmp_path / "rules.csv")
    assert f",'{name}," in (tmp_path / "rules.csv").read_text("utf-8")
    assert r"| 1 | When the =cmd\|\<b\>\_\&% follows" in texts["markdown"]
    assert r"1 & When the =cmd\textbar{}\textless{}b\textgreater{}\_\&\% " in texts["latex"]


def test_the_catalog_lists_and_copies(demo, tmp_path):
    assert len(demo.catalog()) >= 25
    demo.catalog("adjective-order", copy=tmp_path / "mine.yaml")
    copied, original = demo.extract(tmp_path / "mine.yaml"), demo.extract("adjective-order")
    assert copied.pattern.tolist() == original.pattern.tolist() != []
    with pytest.raises(CorpusdbError, match="exists"):
        demo.catalog("object-order", copy=tmp_path / "mine.yaml")
    with pytest.raises(CorpusdbError, match="Nearest: subject-inversion"):
        demo.extract("subject-inverson")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": "("}, "not a regex"),
        ({"degree": 4}, "degree"),
        ({"alpha_end": 1e-9}, "alpha.end"),
        ({"alpha_start": float("nan")}, "alpha.start"),
        ({"alpha_end": float("inf")}, "alpha.end"),
        ({"alpha_num": 10**12}, "alpha.num"),
        ({"seed": 10**20, "learner": "tree"}, "seed"),
        ({"seed": -1}, "seed"),
        ({"max_depth": 10**20}, "max.depth"),
        ({"min_count": 2.5}, "min.count"),
        ({"stability": 10**9}, "stability"),
        ({"held_out": "dev"}, "needs a dev split"),
    ],
)
def test_a_bad_option_is_named(demo, options, message):
    with pytest.raises(CorpusdbError, match=message):
        demo.extract("subject-inversion", **options)


@pytest.mark.parametrize("regex", ["S << O", "O<<S", ".*<<.*"])
def test_an_order_can_be_excluded(demo, regex):
    demo.extract(scope=CLAUSES, conclusion="O [upos=PRON]", exclude=regex, space="paper")
    reasons = demo.sql("from attributes").set_index("attribute").left_out
    assert set(reasons[["S << O", "O << S"]]) == {"excluded by the study"}
    # Where the governor is in the scope, its side is an order too.
    others = reasons[["V << O", "O.parent.position=after"]]
    assert others.notna().tolist() == [regex == ".*<<.*"] * 2


def test_an_exclusion_that_matches_nothing_is_named(demo):
    with pytest.warns(CorpusdbWarning, match="X.Gendr matches no.*X.Gender") as caught:
        demo.extract("adjective-order", exclude=["X.Gendr", "X.Number"])
    assert len(caught) == 1


def test_a_table_for_a_paper_has_what_the_screen_shows(demo):
    rules = demo.extract("subject-inversion", space="paper")
    caption, table = demo.export("subject-inversion", format="markdown").iloc[0, 0].split("\n\n")
    rows = {int(row.split("|")[1]): row for row in table.splitlines()[2:]}
    assert sorted(rows) == rules[rules.in_outline]["rank"].tolist() != rules["rank"].tolist()
    assert "all 22 cases (100%, against 25% overall). | 35.5% |" in rows[3]
    assert float(rows[3].split("|")[-2]) == pytest.approx(rules.p_adjusted[2], rel=0.05)
    assert all(said in caption for said in ("SUD\\_French-Demo", "1=subj", "190 of 252"))
    everything = demo.export("subject-inversion", format="latex", all=True).iloc[0, 0]
    rows = [line for line in everything.splitlines() if line[0].isdigit()]
    assert ["n.s." not in row for row in rows] == rules.significant.tolist()
    assert ["*" in row for row in rows] == rules.in_outline.tolist()
