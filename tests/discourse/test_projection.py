import re

import pytest
from samples import write

from corpusdb import CorpusdbError

FORMS = ["à", "parce que", "ainsi", "ainsi que", "s'", "du coup", "c'est à dire", "enfin"]
FORMS += ["après", "et", "même"]


def found_in(db, tmp_path, text):
    """Words are split at spaces, and at + where no space follows. A | ends a sentence."""
    lines = []
    for sentence in text.split(" | "):
        for n, (form, tight) in enumerate(re.findall(r"([^ +]+)(\+?)", sentence), 1):
            upos, misc = "PRON" if form == "elle" else "X", "SpaceAfter=No" if tight else "_"
            lines.append(f"{n}\t{form}\t_\t{upos}\t_\t_\t_\t_\t_\t{misc}")
        lines.append("")
    db.load(write(tmp_path / "text.conllu", "\n".join(lines) + "\n"))
    lexicon = "form,relation\n" + "".join(f"{form},result\n" for form in FORMS)
    db.discourse.project(corpus="text", lexicon=write(tmp_path / "forms.csv", lexicon))
    return db.store.column("SELECT label FROM spans ORDER BY span")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ainsi que lui , à Paris", ["ainsi que"]),
        ("s' il s' endort", ["s'"]),
        ("de le coup ou du coup", ["du coup", "du coup"]),
        ("c’ est - à - dire ou c ' est-à-dire ou c'est-à-dire", ["c'est à dire"] * 3),
        ("en fin de Parce_que", ["parce que"]),
        ("parce qu' il | parce | que", ["parce que"]),
        ("qu'enfin lorsqu'après", ["enfin", "après"]),
        ("l'après-midi en Lot-et-Garonne elle-même", []),
        ("l'+après+-+midi en Lot+-+et+-+Garonne elle+-+même ou elle+-même", []),
        ("l' après - midi en Lot - et - Garonne elle - même ou lui -même", []),
        ("il pleut - et il sort | -Enfin", ["et", "enfin"]),
        ("il part - enfin - demain+.", ["enfin"]),
    ],
)
def test_whole_words_are_found_whatever_the_tokenisation(db, tmp_path, text, expected):
    assert found_in(db, tmp_path, text) == expected


@pytest.mark.parametrize(
    ("rule", "implicit"), [("both-units", [18, 41, 183, 38]), ("second-unit", [37, 67, 299, 60])]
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
    with pytest.raises(CorpusdbError, match="replace=True"):
        sample.discourse.project(lexicon=path)
    sample.discourse.lexicon(path, replace=True)
    assert sample.store.value("SELECT count(implicit) FROM relations") == 0
    with pytest.raises(CorpusdbError, match="has changed"):
        sample.discourse.predict("m")
