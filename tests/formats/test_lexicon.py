import contextlib
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusdb.errors import FormatError
from corpusdb.formats.lexicon import read_lexicon
from corpusdb.formats.source import Source

TYPED = "form,relation,category\nparce que|parce qu',explanation,csu\nnéanmoins,contrast,\n"


def read(text):
    return read_lexicon(Source.of_bytes("mine.csv", text.encode()))


@pytest.mark.parametrize(
    ("file", "entries"),
    [("Lexconn", 431), ("lexconn_d", 328), ("eng-dimlex", 142), ("dimlex", 274)],
)
def test_published_lexicons(shared, file, entries):
    found = read_lexicon(Source.of_path(shared / f"discourse/lexicons/{file}.xml.gz"))
    assert len({each.entry for each in found}) == entries


def test_both_editions_of_lexconn_have_the_same_forms_and_senses(shared):
    original, converted = (
        {
            (c.form, c.sense)
            for c in read_lexicon(Source.of_path(shared / f"discourse/lexicons/{f}"))
        }
        for f in ("Lexconn.xml.gz", "lexconn_d.xml.gz")
    )
    assert len({form for form, _ in original}) == 467
    assert original <= converted
    assert {form for form, _ in converted} == {form for form, _ in original}


@pytest.mark.parametrize(
    "text",
    [
        TYPED.replace(",", ";"),
        TYPED.replace(",", "\t"),
        TYPED.replace(",", " , ").replace("'", "’").upper(),
        "\ufeffMy lexicon,,\r\n,,\r\n" + TYPED.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", TYPED),
    ],
)
def test_a_typed_lexicon_reads_the_same_however_it_is_saved(text):
    assert [(c.form, c.sense, c.category) for c in read(text)] == [
        ("parce que", "explanation", "subordinator"),
        ("parce qu'", "explanation", "subordinator"),
        ("néanmoins", "contrast", None),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,relation\nmais,contrast", "line 1: .*named form"),
        (TYPED + "or,contrast,verb", "line 4: category is 'verb'"),
        (TYPED + ",contrast,", "line 4: the form is empty"),
        (TYPED + '"or,contrast,\nmais,contrast,', "line 4: .*quotes"),
        ("form,relation\n", "no connectives"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(FormatError, match=message):
        read(text)


@given(st.text(',;"|\n\r\0 a…(', max_size=20))
def test_any_rows_are_read_or_refused(rows):
    with contextlib.suppress(FormatError):
        assert all(each.form for each in read(TYPED + rows))
