"""What Python passes, and how the answers name it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from samples import conllu, write

import corpusdb
from corpusdb import CorpusdbError, CorpusdbWarning

WORDS = "pattern { X [upos] }"


@pytest.fixture
def two(db, tmp_path):
    """Corpora of one word and of two, said at the ages of 3 and of 4."""
    write(tmp_path / "One.conllu", conllu("# age = 3\n1 oui _ INTJ _ _ 0 root"))
    write(
        tmp_path / "Two.conllu", conllu("# age = 4\n1 ah _ INTJ _ _ 0 root\n2 bon _ ADJ _ _ 1 dep")
    )
    db.load(tmp_path / "*.conllu")
    return db


@pytest.mark.parametrize(
    "kind", [list, tuple, set, iter, np.array, pd.Series, pd.Index, pd.Categorical]
)
def test_names_come_in_any_collection(two, kind):
    assert list(two.count(WORDS, corpus=kind(["Two"]))["count"]) == [2]
    assert list(two.count(WORDS, corpus=kind(["One", "Two"]))["count"]) == [1, 2]
    with pytest.raises(CorpusdbError, match="`corpus` is empty"):
        two.count(WORDS, corpus=kind([]))


@pytest.mark.parametrize("age", [4, "4", np.int64(4), 4.0, [4, 5], pd.Series([4])])
def test_metadata_may_be_numbers(two, age):
    assert list(two.count(WORDS, meta={"age": age})["count"]) == [0, 2]


def test_numpy_values_are_plain_values(two):
    found = two.find(np.str_(WORDS), limit=np.int64(2), context=np.float64(0), tree=np.True_)
    assert found.equals(two.find(WORDS, limit=2, tree=True))


def test_an_empty_list_of_extras_is_no_extra(two):
    assert two.count(WORDS, by=[], meta={}).equals(two.count(WORDS))
    assert two.find(WORDS, columns=[]).equals(two.find(WORDS))


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ("count(WORDS, split=[])", "split"),
        ("count(WORDS, corpus='')", "corpus"),
        ("count(WORDS, meta={'age': []})", "meta"),
        ("count(WORDS, meta={'age': None})", "meta"),
        ("count(WORDS, meta={'age': np.nan})", "meta"),
        ("count(WORDS, corpus=db.corpora())", "corpus"),
        ("count(WORDS, corpus=[['One']])", "corpus"),
        ("count(WORDS, shares='no')", "shares"),
        ("count(None)", "request"),
        ("count(WORDS.encode())", "request"),
        ("find(WORDS, limit='3')", "limit"),
        ("find(WORDS, limit=1.5)", "limit"),
        ("find(WORDS, limit=-1)", "limit"),
        ("find(WORDS, limit=10**30)", "limit"),
        ("compare([])", "study"),
        ("compare(clusters=True)", "clusters"),
        ("extract('adjective-order', corpus=[])", "corpus"),
        ("extract('adjective-order', learner='forest')", "learner"),
        ("rules('')", "study"),
        ("export(corpus=[])", "corpus"),
        ("report([])", "study"),
        ("fetch('UD_French-GSD', release=2.10)", "release"),
        ("sql(['select 1'])", "query"),
        ("sql('select \\udcff')", "query"),
        ("discourse.mine([])", "paths"),
        ("discourse.evaluate(system=[])", "system"),
    ],
)
def test_a_wrong_value_is_refused_by_name(db, call, name):
    with pytest.raises(CorpusdbError, match=f"^`{name}` ") as caught:
        eval(f"db.{call}")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_wrong_path_is_refused():
    with pytest.raises(CorpusdbError, match="`path`"):
        corpusdb.connect(["a.duckdb"])


def test_errors_warnings_and_notes_name_arguments_and_methods(db):
    with pytest.raises(CorpusdbError, match=r"`db\.load\("):
        db.count(WORDS)
    notes = " ".join(db.demo().attrs["notes"])
    assert 'db.examples("subject-inversion", 1)' in notes
    assert "--" not in notes
    with pytest.raises(CorpusdbError, match="`drop_results=True`"):
        db.drop("SUD_French-Demo")
    with pytest.warns(CorpusdbWarning, match="`enhanced=True`"):
        db.count("pattern { X -[E:nsubj]-> Y }")
    with pytest.raises(CorpusdbError, match="select nothing --all"):
        db.sql("select nothing --all")


def test_methods_take_the_command_lines_names(demo, tmp_path):
    drawn = demo.plot("tree", request="pattern { X [upos=ADJ] }", output=tmp_path / "tree.svg")
    assert drawn.svg() == (tmp_path / "tree.svg").read_text(encoding="utf-8")
    for picture in (drawn, demo.plot("shares", "subject-order")):
        with pytest.raises(CorpusdbError, match="`replace=True`"):
            picture.save(tmp_path / "tree.svg")
