"""Extraction takes every kind of scope, key and graph, and its rules recount."""

import json

import numpy as np
import pandas as pd
import pytest
from rules.test_extract import SUBJECTS, assert_recounts
from rules.test_grex import CONFIG
from samples import conllu, write

from corpusdb import CorpusdbError, CorpusdbWarning
from corpusdb.commands import Where
from corpusdb.query.selection import select
from corpusdb.rules.attributes.space import families
from corpusdb.rules.catalog import find_study
from corpusdb.rules.extraction.observe import observe

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

# Two enhanced edges that the tree lacks, and an empty node that governs and is governed.
GAPPING = """\
# genre = fiction
1\tSue\tSue\tPROPN\tNP\tNumber=Sing\t2\tnsubj\t2:nsubj|4:nsubj:xsubj\t_
2\twants\twant\tVERB\tV\tMood=Ind\t0\troot\t0:root\t_
3\tto\tto\tPART\tTO\t_\t4\tmark\t4:mark\t_
4\tsing\tsing\tVERB\tV\t_\t2\txcomp@x\t2:xcomp\tSpaceAfter=No
5\tand\tand\tCCONJ\tC\t_\t6\tcc\t6.1:cc\t_
6\tBill\tBill\tPROPN\tNP\tNumber=Sing\t2\tconj\t6.1:nsubj\t_
6.1\twants\twant\tVERB\tV\tMood=Ind\t_\t_\t2:conj:and\t_
7\ttoo\ttoo\tADV\tR\t_\t6\torphan\t6.1:advmod\t_

"""
EVERYWHERE = {
    place: {"method": "exclude", "regexp": "nothing"}
    for place in ("own", "parent", "child", "prev", "next", "meta")
}


@pytest.mark.parametrize("enhanced", [False, True])
@pytest.mark.parametrize("features", [None, {"Y": EVERYWHERE, "sentence": EVERYWHERE}])
def test_each_family_of_attributes_agrees_with_its_clauses(db, tmp_path, enhanced, features):
    other = conllu("1 Go go VERB V Mood=Imp 0 root\n2 on on ADV R _ 1 compound:prt")
    db.load(write(tmp_path / "en.conllu", GAPPING + other), scheme="ud")
    asked = {"scope": "pattern { X -> Y }", "conclusion": "meta.genre = fiction"}
    study = asked | {"lemmas": True, "weight": True, "length": True}
    path = write(
        tmp_path / "s.yaml", json.dumps(study | ({"features": features} if features else {}))
    )
    selection = select(db.store, Where(enhanced=enhanced))
    seen = observe(db.store, find_study(db.store, path), selection, 1)
    assert seen.size == db.count(asked["scope"], enhanced=enhanced)["count"][0]
    counts = dict(zip(seen.attributes, seen.incidence.counts, strict=True))
    # The commonest of each family at each place.
    chosen = {(type(a), a.place): a for a in sorted(counts, key=counts.get)}
    assert len({family for family, _ in chosen}) > len(families()) / 3
    for attribute in chosen.values():
        found = db.count(f"{asked['scope']} {attribute.blocks}", enhanced=enhanced)["count"][0]
        assert found == counts[attribute], attribute.blocks


def test_the_enhanced_graph_is_another_question_and_is_repeated(db, tmp_path):
    db.load(write(tmp_path / "en.conllu", GAPPING * 12), scheme="ud")
    asked = {"scope": "pattern { X -> Y }", "conclusion": "Y [upos=VERB]", "name": "verbs"}
    basic = db.extract(**asked)
    # In each sentence, four pairs of words have both a basic and an enhanced edge.
    with pytest.warns(CorpusdbWarning, match="48 of 192 occurrences repeat the same words"):
        enhanced = db.extract(**asked, enhanced=True)
    assert enhanced.n_s[0] == db.count(asked["scope"], enhanced=True)["count"][0] > basic.n_s[0]
    assert set(db.extract("verbs").subcorpus) == {"enhanced graph"}
    assert_recounts(db, db.rules().groupby("study").head(3))
    assert len(db.examples("verbs", 1)) == enhanced.n_sp[0]
    x, _, columns = db.matrix("verbs")
    in_view = db.sql("from verbs_features").attribute
    assert x.shape[0] == enhanced.n_s[0]
    assert in_view.isin(columns).sum() == x.nnz


@pytest.mark.parametrize(
    "asked",
    [
        {"conclusion": "(X.upos, Y.upos)"},
        {"conclusion": "delta(X,Y)[gap=4]"},
        {"conclusion": "proj_size(X) - proj_size(Y)"},
        {"conclusion": "X <-> Y"},
        {"contrast": 'file[sep="-", index=-1]'},
        {"contrast": "X#Y"},
    ],
)
def test_any_key_is_a_conclusion(demo, asked):
    rules = demo.extract(scope=SUBJECTS, name="keys", degree=1, min_count=20, **asked)
    key = asked.get("conclusion") or asked["contrast"].replace("file", "meta.file")
    counts = demo.count(SUBJECTS, by=key).query("count >= 20")
    runs = demo.sql("from runs")
    assert dict(zip(runs.value, runs.n_sq, strict=True)) == dict(
        zip(counts[key].astype(str), counts["count"], strict=True)
    )
    assert_recounts(demo, rules.groupby("value").head(1))


def test_a_study_of_relations_comes_from_a_file_and_gives_a_matrix(db, tmp_path):
    db.demo()
    study = write(tmp_path / "labels.yaml", "scope: relation { R [] }\nconclusion: R.label\n")
    x, y, columns = db.matrix(study)
    labels = db.sql("select label from relation_attributes order by relation").label
    assert y.tolist() == labels.tolist()
    assert not [column for column in columns if "label" in column]
    apart = db.count("relation { R [same_sentence=no] }")["count"].sum()
    assert x[:, columns.index("R.same_sentence=no")].sum() == apart

    assert_recounts(db, db.extract(study).groupby("value").head(1))
    db.export("labels", output=tmp_path / "m.npz")
    db.export("labels", output=tmp_path / "m.parquet")
    assert np.load(tmp_path / "m.npz")["y"].tolist() == labels.tolist()
    assert pd.read_parquet(tmp_path / "m.parquet").q.tolist() == labels.tolist()
    with pytest.raises(CorpusdbError, match="features: Grex's features are those of words"):
        db.extract(write(study, "scope: relation { R [] }\n" + CONFIG.partition("\n")[2]))


def test_a_scope_past_the_limit_is_refused(demo, monkeypatch):
    monkeypatch.setattr("corpusdb.rules.extraction.observe.MOST_OCCURRENCES", 50_000)
    with pytest.raises(CorpusdbError, match="the limit for learning rules"):
        demo.extract(scope="pattern { X []; Y []; Z [] }", conclusion="X << Y")
