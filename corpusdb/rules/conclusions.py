"""Conclusions and predictors as text: those with several values, and blocks to combine."""

import re
from contextlib import suppress
from itertools import pairwise

from corpusdb.errors import RequestError
from corpusdb.request.parser import parse_condition, parse_key
from corpusdb.request.syntax import META, Condition, Feature, Measure, WordOrder, quote

Variable = Feature | Measure | WordOrder
"""A conclusion with several values."""

_STARTS_WITH_BLOCK = re.compile(r"(?:\s|%.*)*(with|without|pattern|global)?\s*\{")


def parse_conclusion(text: str) -> Condition | Variable:
    with suppress(RequestError):
        if isinstance(key := parse_key(text), Variable):
            return key
    return parse_condition(text)


def answerable(scope: str, conclusion: str) -> str:
    """The scope without the occurrences that lack the feature asked about, if Q is one."""
    question = parse_conclusion(conclusion)
    if not isinstance(question, Feature):
        return scope
    # A bare `meta.split` would ask for a comment, and miss what the file's name says.
    test = f"{conclusion} = /.+/" if question.owner == META else conclusion
    return f"{scope}\nwith {{ {test} }}"


def with_value(variable: str, value: str) -> str:
    """Clauses that hold where a conclusion with several values has this one.

    >>> with_value("S#V#O", "V << S << O")
    'V << S; S << O'
    """
    if isinstance(parse_key(variable), WordOrder):
        return "; ".join(f"{a} << {b}" for a, b in pairwise(re.split(r"\s*<<\s*", value)))
    return f"{variable} = {value if re.fullmatch('-?[1-9][0-9]*', value) else quote(value)}"


def as_blocks(condition: str) -> str:
    """A condition in a form that other blocks can follow.

    >>> as_blocks("X << Y")
    'with { X << Y }'
    """
    text = condition.strip() + ("\n" if "%" in condition else "")
    opening = _STARTS_WITH_BLOCK.match(text)
    if not opening:
        return f"with {{ {text} }}"
    if opening[1] in (None, "pattern"):
        return "with " + text[opening.end() - 1 :]
    return text


def negation(condition: str) -> str:
    """
    >>> negation("without { X -> * }")
    'with { X -> * }'
    """
    text = as_blocks(condition)
    opening = _STARTS_WITH_BLOCK.match(text)
    if len(parse_condition(text)) > 1 or not opening or opening[1] == "global":
        raise RequestError(f"Only a single with or without block can be negated, not: {condition}")
    return ("with " if opening[1] == "without" else "without ") + text[opening.end() - 1 :]
