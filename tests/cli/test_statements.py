import shlex

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpusdb.shell.statements import arguments, split


@pytest.mark.parametrize(
    "statement",
    [
        "select ';', \";\", 'it''s;';",
        "select E'\\';', $$;$$, $a$ $$; $a$;",
        "select 1 -- it's;\n/* ; /* ; */ ; */ + 2;",
        "with pattern as (select {'a': 1}) from pattern;",
        'pattern { X [form="}"]; X.lemma = /[}"%]/ % } it\'s\n}',
        "global { is_tree }\npattern { X' [] }\n\n% why\nwithout\n{ X' -> Y } --by X.upos",
        ".find 'pattern {\nX }' \\\n --tree",
    ],
)
def test_a_statement_ends_where_it_should(statement):
    finished, begun = split(f"{statement}\npattern {{ Z }}\nselect")
    assert [one.text for one in finished] == [statement, "pattern { Z }"]
    assert begun.text == "select"


@pytest.mark.parametrize(
    "text", ["select 1", "select ';", "/* ;", 'pattern { X [form="}"]', ".count 'a", ".count \\\n"]
)
def test_unfinished(text):
    finished, begun = split(text)
    assert (finished, begun.text) == ([], text)


def test_a_script_waits_to_see_whether_a_request_goes_on():
    assert not split("pattern { X }\n", patient=True)[0]
    assert split("pattern { X };\n", patient=True)[0]
    assert split("pattern { X }\nwith t as (", patient=True)[0]


PIECES = ["';'", "'a''--'", "$$';$$", "E'\\';'", '1 as ";"', "2 /* ' ; */", "3 -- ;'\n", "'/*'"]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=4), min_size=1, max_size=4))
def test_sql_is_split_as_duckdb_splits_it(queries):
    texts = [f"select {', '.join(pieces)};" for pieces in queries]
    assert len(duckdb.extract_statements(" ".join(texts))) == len(texts)
    assert [one.text for one in split(" ".join(texts))[0]] == texts


@given(st.lists(st.text(alphabet="ab {}'\"\\;%#\n-é"), max_size=4))
def test_quoted_arguments_come_back(words):
    line = " ".join([".x", *(shlex.quote(f" {word}") for word in words)])
    assert [argument[1:] for argument in arguments(line)[1:]] == words


@given(st.lists(st.sampled_from([*"{}'\"\\;%/*$-. \n\t\x0c\xa0a", "pattern ", "with", "--"])))
def test_any_text_splits_into_its_own_pieces(pieces):
    text = "".join(pieces)
    finished, begun = split(text)
    for one in [*finished, begun] if begun else finished:
        assert one.text
        assert text.startswith(one.text, one.start)
