import numpy as np
import pytest
from samples import write

from corpusdb import CorpusdbError
from corpusdb.discourse.connectives.matching import match

FORMS = ["à", "parce que", "ainsi", "ainsi que", "s'", "du coup", "c'est à dire", "enfin"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ainsi que lui , à Paris", ["ainsi que"]),
        ("s' il s' endort", ["s'"]),
        ("de le coup ou du coup", ["du coup", "du coup"]),
        ("c’ est - à - dire ou c ' est-à-dire", ["c'est à dire"] * 2),
        ("en fin de Parce_que", ["parce que"]),
        ("parce qu' il", ["parce que"]),
        ("ainsi - soit", ["ainsi"]),
    ],
)
def test_forms_are_found_whatever_the_tokenisation(text, expected):
    vocabulary, words = np.unique(text.split(), return_inverse=True)
    found = match(FORMS, vocabulary.tolist(), words, np.zeros(len(words), int))
    assert [found.forms[form] for form in found.form] == expected


def test_a_form_does_not_cross_sentences():
    assert not len(match(FORMS, ["parce", "que"], np.arange(2), np.arange(2)).form)


@pytest.mark.parametrize(
    ("rule", "implicit"), [("both-units", [18, 41, 183, 37]), ("second-unit", [37, 67, 299, 60])]
)
def test_annodis_has_the_papers_totals(annodis, rule, implicit):
    table = annodis.discourse.project(implicit=rule).set_index("label")
    table = table.loc[["contrast", "result", "continuation", "explanation"]]
    assert table.total.tolist() == [142, 162, 676, 128]
    assert table.implicit.tolist() == implicit


def test_a_corpuss_own_marking_wins(db, shared):
    db.load(shared / "discourse/disrpt2025/eng.pdtb.tedm")
    db.discourse.project(lexicon=shared / "discourse/lexicons/eng-dimlex.xml.gz")
    assert db.store.value("SELECT bool_and(implicit = (rel_type = 'implicit')) FROM relations")
    assert db.store.value("SELECT count(*) FROM spans WHERE lexicon = 'eng-dimlex'") > 300


def test_the_french_lexicon_is_not_used_on_persian(db, shared):
    db.load(shared / "discourse/disrpt2025/fas.rst.prstc")
    with pytest.raises(CorpusdbError, match="lexicon in its language"):
        db.discourse.project()


def test_an_edited_lexicon_leaves_no_stale_marks(sample, tmp_path):
    path = write(tmp_path / "mine.csv", "form,relation\nmais,contrast\n")
    assert sample.discourse.project(lexicon=path).explicit.sum() == 2
    sample.discourse.train("m")
    write(path, "form,relation\ndonc,result\n")
    with pytest.raises(CorpusdbError, match="--replace"):
        sample.discourse.project(lexicon=path)
    sample.discourse.lexicon(path, replace=True)
    assert sample.store.value("SELECT count(implicit) FROM relations") == 0
    with pytest.raises(CorpusdbError, match="has changed"):
        sample.discourse.predict("m")
