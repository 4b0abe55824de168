import contextlib
import random
import re

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from request.brute_force import Request

from corpusdb import RequestError
from corpusdb.engine.text import script
from corpusdb.request import build, features, regex
from corpusdb.request.compiler import Match
from corpusdb.request.joins import Graph
from corpusdb.request.parser import parse_request
from corpusdb.request.syntax import quote


@pytest.mark.parametrize(
    ("text", "place", "expected"),
    [
        ("pattern { X [upos=NOUN]", "line 1, column 24", "expected '}'"),
        ("pattern {\n  X [] Y [] }", "line 2, column 8", "';'"),
        ("pattern { X [lemma=été] }", "line 1, column 20", "double quotes"),
        ("pattern { X [Number[psor]=Sing] }", "line 1, column 20", "Number__psor"),
        ("X [upos=NOUN]", "line 1, column 1", "inside pattern"),
        ("pattern { X []; size(X) = 1 }", "line 1, column 17", "Nearest: proj_size"),
    ],
)
def test_a_syntax_error_points_at_its_column(text, place, expected):
    with pytest.raises(RequestError) as caught:
        parse_request(text)
    message, _, caret = str(caught.value).split("\n")
    assert place in message
    assert expected in message
    assert caret.index("^") - 1 == int(place.split()[-1])


@given(st.text(st.characters(codec="ascii", exclude_characters="\0")))
def test_any_quoted_value_reads_back(value):
    [node] = parse_request(f"pattern {{ X [form={quote(value)}] }}").pattern
    assert node.brackets[0][0][0].operand.values == (value,)


@given(
    st.integers(0, 10**6),
    st.lists(st.tuples(st.floats(0, 1), st.sampled_from([*'{}[]"/\\;.$<>-=|*!e1é ', ""]))),
)
def test_a_damaged_request_compiles_or_is_refused(seed, edits):
    text = Request(random.Random(seed)).text
    for where, character in edits[:3]:
        at = int(where * len(text))
        text = text[:at] + character + text[at + 1 :]
    with contextlib.suppress(RequestError):
        match = Match.of(parse_request(text), Graph(enhanced=bool(seed % 2)))
        assert duckdb.extract_statements(build.to_sql(match.select({"s": match.home["sentence"]})))


_ATOMS = st.sampled_from(
    ["a", "é", " ", ".", r"\w", r"\W", r"\.", "[aé]", "[^a-]", "[-a]", "[^-a]"]
)
_REGEXES = st.recursive(
    _ATOMS,
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from(["", "|", r"\b"]), inner).map("".join),
        st.tuples(inner, st.sampled_from(["*", "+", "?", "{2}", "*?"])).map(
            lambda p: f"({p[0]}){p[1]}"
        ),
    ),
    max_leaves=5,
)
_VALUES = ["a", "é", "aé", "a é", "é.a", " a", "a-", "aa é ", "-", "éé"]


@pytest.fixture(scope="module")
def macros():
    return duckdb.connect().execute(script("schema/05_macros.sql"))


@given(_REGEXES)
def test_regexes_match_as_in_python(macros, source):
    matches = build.to_sql(features.matches(build.column("v"), regex.from_perl(source)))
    found = macros.execute(f"select v from unnest(?) t(v) where {matches}", [_VALUES]).fetchall()
    assert [value for (value,) in found] == [v for v in _VALUES if re.fullmatch(source, v)]
