"""What `load` makes of folders, languages and labels that do not follow UD's conventions."""

import pytest
from samples import conllu, write

from corpusdb import CorpusdbWarning

YES = conllu("1 Oui oui INTJ _ _ 0 root")
SPACY = conllu(
    "1 Bread bread NOUN _ _ 3 nsubjpass\n2 was be AUX _ VerbForm=Fin 3 auxpass\n"
    "3 cut cut VERB _ VerbForm=Part 0 ROOT\n4 by by ADP _ _ 3 agent\n5 Al Al PROPN _ _ 4 pobj"
)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["2019/a", "2020/a"], {"Debates": 2}),
        (["2019/01/a", "2019/02/a", "2020-01/a"], {"Debates": 3}),
        (["2019/a", "2020/a", "senate/a"], {"Debates-2019": 1, "Debates-2020": 1, "senate": 1}),
        (["fr/2019/a", "fr/2020/a", "wo/train/a"], {"fr": 2, "wo": 1}),
        (["2019/UD_A-A/a", "2020/UD_B-B/a"], {"UD_A-A": 1, "UD_B-B": 1}),
    ],
)
def test_numbered_folders_are_parts_of_one_corpus(db, tmp_path, files, expected):
    write(tmp_path / "Debates" / "docs" / "notes.txt", "")
    (tmp_path / "Debates" / "loop").symlink_to(tmp_path / "Debates")
    for name in files:
        write(tmp_path / "Debates" / f"{name}.conllu", YES)
    loaded = db.load(tmp_path / "Debates")
    assert dict(zip(loaded.corpus, loaded.sentences, strict=True)) == expected


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (["fr", "fra", "fr-CA"], "fr"),
        (["French", None, None], "fr"),
        ([None, None, "en"], None),
        (["fr", "wo"], None),
        (["mixed"], None),
    ],
)
def test_comments_may_give_the_language(db, tmp_path, tags, expected):
    text = "".join((f"# lang = {tag}\n" if tag else "") + YES for tag in tags)
    notes = db.load(write(tmp_path / "a.conllu", text)).attrs.get("notes", [])
    assert db.store.value("SELECT language FROM corpora") == expected
    assert any("language is not known" in note for note in notes) == (expected is None)


@pytest.mark.parametrize("language", ["fra", "French", "FR"])
def test_a_language_is_stored_under_one_code(db, tmp_path, language):
    path = write(tmp_path / "a.conllu", YES)
    assert db.load(path, language=language).language[0] == "fr"
    assert "loaded already" in db.load(path, language="fre").attrs["notes"][0]


def test_spacys_english_labels_are_named_and_read_as_ud_where_they_can_be(db, tmp_path):
    said = "nsubjpass, auxpass, ROOT, agent and pobj are not UD labels.*not know agent and pobj"
    with pytest.warns(CorpusdbWarning, match=said):
        db.load(write(tmp_path / "a.conllu", SPACY))
    assert db.compare("subject-omission")[["n_s", "n_sq"]].values.tolist() == [[1, 0]]
    for label in ("nsubjpass", "1=nsubj, 2=pass"):
        assert len(db.find(f"pattern {{ V -[{label}]-> S }}")) == 1
    assert "".join(db.export("a").conllu) == SPACY


@pytest.mark.parametrize(
    ("case", "query", "expected"),
    [
        ("SUD_Zaar-Mine", "SELECT language FROM corpora", ["say"]),
        ("Parl-FR", "SELECT corpus || ' ' || language FROM corpora", ["Parl-FR fr"]),
        ("speakers.csv", "SELECT age FROM speakers", [31, 64]),
        ("langs.xlsx", "SELECT language FROM langs", ["fr", "wo", "pl", "myv"]),
        (
            "ud_language_names.csv",
            "SELECT language FROM ud_language_names",
            ["ht", "sga", "sme", "cu", "lzh", "kmr", "say"],
        ),
    ],
)
def test_shared_cases(db, shared, case, query, expected):
    db.load(shared / "cases" / case)
    assert db.store.column(query) == expected
