"""Grex's configurations, against Grex's own output."""

import json
import re

import numpy as np
import pytest
from samples import write

from corpusdb import FormatError
from corpusdb.commands import Where
from corpusdb.formats.source import Source
from corpusdb.query.selection import select
from corpusdb.rules.extraction.observe import observe
from corpusdb.rules.study_file import read_study

FRENCH = "SUD_French-GSD"


def parts(pattern):
    return re.split(r",(?=node:|sentence:)", pattern)


@pytest.mark.parametrize("name", ["subject_inversion", "number_agreement", "adjective_first"])
def test_counts_and_first_rules_are_those_of_grex(treebanks, shared, name):
    config = shared / "reference" / "grex" / f"{name}.yaml"
    theirs = json.loads(config.with_suffix(".json").read_text())
    study = read_study(Source.of_path(config))
    seen = observe(treebanks.store, study, select(treebanks.store, Where(FRENCH)), min_count=1)
    columns = {predictor.grex: index for index, predictor in enumerate(seen.attributes)}

    def rows(pattern):
        return seen.incidence.holds([columns[part] for part in parts(pattern)])

    assert (seen.size, seen.y(None).sum()) == (theirs["s_occs"], theirs["q_occs"])
    for rule in theirs["rules"]:
        holds = rows(rule["pattern"])
        assert (holds.sum(), seen.y(None)[holds].sum()) == (rule["p_occs"], rule["p_q_occs"]), rule

    treebanks.extract(config, corpus=FRENCH)
    ours = json.loads(treebanks.export(name, format="grex").iloc[0, 0])
    assert ours.keys() == theirs.keys()
    assert ours["rules"][0].keys() == theirs["rules"][0].keys()
    assert np.allclose(np.array(ours["intercepts"])[:, 0], np.array(theirs["intercepts"])[:, 0])
    found = {rows(rule["pattern"]).tobytes() for rule in ours["rules"]}
    first = list(dict.fromkeys(rows(rule["pattern"]).tobytes() for rule in theirs["rules"]))[:20]
    missed = [np.frombuffer(some, bool) for some in first if some not in found]
    assert len(missed) <= 5
    others = np.array([np.frombuffer(some, bool) for some in found])
    for rule in missed:
        assert ((others & rule).sum(1) / (others | rule).sum(1)).max() > 0.95, "a near-duplicate"


CONFIG = """\
scope: pattern { N -[mod]-> A; A[upos=ADJ] }
conclusion: A << N
templates:
  all:
    own: {method: exclude, regexp: [xpos, "upos=PROPN"]}
    parent: {method: exclude, regexp: lemma}
    child: {method: include, regexp: [upos, "rel_.*", lemma], lemma_top_k: 0}
    prev: {method: include, regexp: [upos, form]}
    next: {method: include, regexp: [upos, SpaceAfter]}
features:
  N: all
  A:
    own: {method: include, regexp: lemma, lemma_top_k: 2, lemma_upos_filter: [ADJ]}
  sentence:
    meta: {method: include, regexp: genre}
"""


def test_every_position_of_a_configuration_recounts(demo, tmp_path):
    study = read_study(Source.of_path(write(tmp_path / "adjectives.txt", CONFIG)))
    seen = observe(demo.store, study, select(demo.store), min_count=1)
    names = [predictor.grex for predictor in seen.attributes]
    for start in "node:N:prev:form=", "node:N:next:SpaceAfter=", "sentence:meta:genre=":
        assert any(name.startswith(start) for name in names)
    assert not [name for name in names if re.search("N:own:upos=PROPN|child:lemma|A:child", name)]
    scope, conclusion = study.on("sud")
    commonest = demo.count(scope, by="A.lemma")["A.lemma"][:2]
    assert {n for n in names if "A:own:lemma" in n} == {f"node:A:own:lemma={x}" for x in commonest}
    # One attribute of each kind and place.
    for index in {name.partition("=")[0]: i for i, name in enumerate(names)}.values():
        blocks = seen.attributes[index].blocks
        counted = demo.stats(scope=scope, conclusion=conclusion, predictor=blocks)
        assert counted.n_sp[0] == seen.incidence.counts[index], blocks


def test_positive_no_turns_the_conclusion_round(demo, tmp_path):
    plain = demo.extract(write(tmp_path / "a.yaml", CONFIG))
    turned = demo.extract(write(tmp_path / "b.yaml", CONFIG + "positive: No\n"))
    assert turned.n_sq[0] == plain.n_s[0] - plain.n_sq[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("scope:", "scoop:", "line 1: unknown key scoop. Nearest: scope"),
        ("conclusion: A << N\n", "", "conclusion is missing"),
        ("A << N", "A <<", "line 2: conclusion: Syntax error"),
        ("method: exclude", "method: except", "line 5: templates.all.own.method: expected"),
        ("regexp: genre", "regexp: '('", r"features.sentence.meta.regexp: \( is not a regex"),
        ("lemma_top_k: 2", "lemma_top_k: two", "features.A.own.lemma_top_k: expected a whole"),
        ("N: all", "N: al", "features.N: no template is called al"),
        ("N: all", "M: all", "features: unknown key M"),
        (
            "templates:",
            "conclusion: N << A\ntemplates:",
            "line 3: the key conclusion is given twice",
        ),
        ("A << N", "!!python/object/apply:os.getcwd []", "conclusion: .* YAML tag"),
        ("  N: all", "\tN: all", "line 11: not valid YAML: a tab"),
        ("scope: ", "scope:\xa0", "line 1: not valid YAML: a tab or a no-break space"),
        ("{ N -[mod]", "{ e: N -[mod]", "line 1: not valid YAML.*quotes"),
    ],
)
def test_a_mistake_names_its_key(demo, tmp_path, old, new, message):
    with pytest.raises(FormatError, match=message):
        demo.extract(write(tmp_path / "study.yaml", CONFIG.replace(old, new, 1)))


def test_grexs_tree_options(demo, run):
    leaves = demo.extract("subject-inversion", only_leaves=True, min_count=20, max_depth=3)
    assert (leaves.n_sp.sum(), leaves.n_sp.min() >= 20) == (leaves.n_s[0], True)
    demo.close()
    run("extract", "subject-inversion", "--fresh", "--threshold", 0.1, "--min-samples_leaf", 30)
    pure = demo.rules("subject-inversion")
    assert pure.n_sp.min() >= 30
    assert pure.precision.min() > 0.987


def test_nodes_with_one_template_share_its_commonest_lemmas(demo, tmp_path):
    scope = "pattern { V -[1=subj]-> S }"
    config = f"""
        scope: {scope}
        conclusion: V << S
        templates:
          top: {{own: {{method: include, regexp: lemma, lemma_top_k: 3}}}}
        features: {{V: top, S: top}}
    """
    study = read_study(Source.of_path(write(tmp_path / "top.yaml", config)))
    seen = observe(demo.store, study, select(demo.store), min_count=1)
    lemmas = {a.grex.partition("=")[2] for a in seen.attributes if ":lemma=" in a.grex}
    counts = demo.find(scope, columns="V.lemma,S.lemma")[["V.lemma", "S.lemma"]].stack()
    assert lemmas == set(counts.value_counts().index[:3])
