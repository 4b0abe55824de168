import duckdb
import pytest
from samples import DEMO, conllu, write

from corpusdb import CorpusdbError

SUBJECTS = "pattern { e: V -[1=subj]-> S }"
FIRST = """
    # newdoc id = one
    # speaker = Ana
    1 Va ir VERB _ _ 0 root
    2-3 al
    2 a a ADP _ _ 4 case
    3 el el DET _ _ 4 det
    4 mar mar NOUN _ _ 1 obl _ SpaceAfter=No
    5 . . PUNCT _ _ 1 punct
"""
SECOND, THIRD = "1 Nada nadar VERB _ _ 0 root", "# newdoc id = two\n1 Fin fin NOUN _ _ 0 root"


@pytest.fixture
def spanish(db, tmp_path):
    db.load(write(tmp_path / "es.conllu", conllu(FIRST, SECOND, THIRD)))
    return db


@pytest.mark.parametrize(
    ("clauses", "context", "sentence"),
    [
        ("X -[obl]-> Y", 0, "[Va] al [mar]."),
        ("X [upos=DET]", 0, "Va a [el] mar."),
        ("X [lemma=nadar]", 1, "Va al mar. [Nada]"),
    ],
)
def test_matched_words_are_marked(spanish, clauses, context, sentence):
    assert spanish.find(f"pattern {{ {clauses} }}", context=context).sentence.tolist() == [sentence]


def test_chosen_columns(spanish):
    columns = ["X.lemma,length(X,Y)", "e.label", "meta.speaker", "Y.Case"]
    found = spanish.find("pattern { e: X -[obl]-> Y }", columns=columns)
    assert found.iloc[0].to_dict() == {
        "corpus": "es",
        "sent_id": "es-1",
        "X.lemma": "ir",
        "length(X,Y)": 3,
        "e.label": "obl",
        "meta.speaker": "Ana",
        "Y.Case": None,
        "sentence": "[Va] al [mar].",
    }


def test_a_tree(spanish):
    assert spanish.find("pattern { X -[obl]-> Y }", tree=True).tree[0].splitlines() == [
        "[Va] al [mar].",
        "  1 Va  VERB root  ◀ X",
        "  2 │ ╭─a  ADP case",
        "  3 │ ├─el  DET det",
        "  4 ├─mar  NOUN obl  ◀ Y",
        "  5 ╰─.  PUNCT punct",
    ]


def test_matching_sentences_come_once_as_conllu(spanish):
    assert "".join(spanish.find("pattern { X [upos=NOUN|DET] }", conllu=True).conllu) == conllu(
        FIRST, THIRD
    )


def test_every_match_is_found_across_batches(demo, monkeypatch):
    monkeypatch.setattr("corpusdb.query.listing.BATCH_MATCHES", 7)
    monkeypatch.setattr("corpusdb.engine.store.BATCH_ROWS", 10)
    found = demo.find(SUBJECTS, columns="S.form")
    assert len(found) == demo.count(SUBJECTS)["count"][0]
    assert all(
        f"[{form}]" in text for form, text in zip(found["S.form"], found.sentence, strict=True)
    )
    assert demo.find(SUBJECTS, limit=3).sentence.tolist() == found.sentence.tolist()[:3]


def test_a_sample_depends_on_its_seed_alone(demo):
    demo.load(DEMO, name="again")
    found = demo.find(SUBJECTS, sample=5, seed=1)
    first, second = (group.sentence.tolist() for _, group in found.groupby("corpus"))
    assert first == second
    assert len(first) == 5
    assert demo.find(SUBJECTS, sample=5, seed=2, corpus="again").sentence.tolist() != first


def test_a_saved_request_joins_in_a_plain_client(demo):
    demo.save("my subjects", f"{SUBJECTS} with {{ S [Number=Plur] }}", columns="V.Tense")
    expected = demo.count(f"{SUBJECTS} with {{ S [Number=Plur] }}")["count"][0]
    demo.close()
    query = """select count(*) from "my subjects" m join tokens t on t.node = m.S
        where t.feats['Number'] = 'Plur' and t.form = m.S_form and t.deprel = m.e_label"""
    with duckdb.connect(demo.store.path, read_only=True) as plain:
        assert plain.execute(query).fetchall() == [(expected,)]


def test_a_saved_request_follows_a_replaced_corpus(spanish, tmp_path):
    spanish.save("verbs", "pattern { V [upos=VERB] }", corpus="es")
    spanish.load(write(tmp_path / "es.conllu", conllu(SECOND)), replace=True)
    spanish.load(write(tmp_path / "other.conllu", conllu(FIRST)))
    assert spanish.sql("from verbs").V_form.tolist() == ["Nada"]


def test_saving_never_overwrites_unasked(spanish):
    spanish.sql("create view mine as select 1 as one")
    spanish.save("verbs", "pattern { V [upos=VERB] }")
    for name, replace in ("MINE", True), ("tokens", True), ("verbs", False):
        with pytest.raises(CorpusdbError, match=r"exists already|replace=True"):
            spanish.save(name, "pattern { X [] }", replace=replace)
    assert spanish.save("verbs", "pattern { V [lemma=ir] }", replace=True).matches[0] == 1
    spanish.sql("create or replace view verbs as select 2 as two")
    spanish.drop(view="verbs")
    assert spanish.sql("from mine, verbs").to_numpy().tolist() == [[1, 2]]
