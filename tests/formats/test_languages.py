import csv
from importlib.resources import files

import pytest

from corpusdb.formats.detect import detect_language
from corpusdb.formats.languages import find_language, language_code, same_language


def test_every_ud_language_is_one_under_its_name_and_both_codes():
    table = files("corpusdb.catalog") / "languages" / "ud_languages.csv"
    rows = list(csv.DictReader(table.read_text(encoding="utf-8").splitlines()))
    assert len(rows) == 286
    for row in rows:
        assert {language_code(row[key]) for key in ("name", "code", "iso639_3")} == {row["code"]}
        folder = f"UD_{row['name'].replace(' ', '_')}-Mine"
        assert detect_language([folder], ["a.conllu"]) == row["code"]


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("fr", ["fre", "FRA", "Fra", "french", " French "]),
        ("zh", ["zho", "cmn", "Mandarin", "Mandarin Chinese"]),
        ("kmr", ["Kurmanji", "Northern_Kurdish"]),
        ("quc", ["K'iche'"]),
        ("gun", ["Mbyá Guaraní"]),
        ("no", ["nb", "nob", "Norwegian Bokmål"]),
        ("zu", ["zul", "Zulu"]),
        ("dum", ["Middle Dutch"]),
        ("mnw", ["Mon"]),
        ("mn", ["mon"]),
        ("qaa", ["qaa"]),
        (None, ["", "Elvish", "русский"]),
    ],
)
def test_other_spellings(code, spellings):
    assert {language_code(text) for text in spellings} == {code}


def test_only_languages_of_ud_have_a_family():
    assert (find_language("Zaar").genus, find_language("Zulu").family) == ("West Chadic", None)


def test_languages_with_no_code_stay_apart():
    assert same_language("Elvish", "Elvish")
    assert not same_language("Elvish", "Dwarvish")
