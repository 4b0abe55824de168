import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from request.brute_force import Request

from corpusdb.request import printer
from corpusdb.request.parser import parse_condition, parse_key, parse_request


@given(st.integers(0, 10**6))
def test_a_printed_request_reads_back(seed):
    request = Request(random.Random(seed))
    parsed, key = parse_request(request.text), parse_key(request.whether.text)
    assert parse_request(printer.request_text(parsed)) == parsed
    assert parse_key(printer.key_text(key)) == key
    assert parse_condition(printer.condition_text(key.condition)) == key.condition


@pytest.mark.parametrize(
    "text",
    [
        'global { "newdoc id" = "a b"|c; is_not_tree; !speaker }',
        r'pattern { X [form="\"\\", PronType~Int|Rel, ExtPos=ADV/upos=ADV]|[lemma=re"a\|\""] }',
        'pattern { e: X -[1=comp, deep=*, !2]-> Y$; X -[^"a|b"|c]-> *; Z -[/a\\/b/i]-> X; e.1 }',
        'pattern { X [form="02"|02|"with"|"-0"]; 2.5 < length(X,Y); X.a/b <> Y.c }',
        'pattern { X -> Y; key(X <-> Y) = det; !key(X.f[sep="A", index=-1]) }',
        "relation { R [label=causal] } without { R [] }",
    ],
)
def test_awkward_requests_read_back(text):
    assert parse_request(printer.request_text(parse_request(text))) == parse_request(text)


@pytest.mark.parametrize(
    "text",
    [
        'meta."newdoc id"',
        "e.delta[gap=0.5, min=-2, max=10]",
        "proj_size(X) - proj_size(Y) + X.__out__",
        "(S#V#O, X -> Y, with { X << Y })",
    ],
)
def test_keys_print_as_they_are_written(text):
    assert printer.key_text(parse_key(text)) == text
