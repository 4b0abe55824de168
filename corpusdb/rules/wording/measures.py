"""Sizes, distances and other keys in words."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

from corpusdb.request import syntax
from corpusdb.request.printer import key_text
from corpusdb.request.syntax import META, Key, Measure, Test, Values
from corpusdb.rules.wording.english import Fact, number, series
from corpusdb.rules.wording.glosses import feature_name, is_phrase

Refer = Callable[[str], str]
"""From the name of a node to a phrase such as "the verb"."""
SIZES = ("proj_size", "constituent_size", "cont_proj_size")
_COMPARED = {"<": "is less than", "<=": "is at most", ">": "is more than", ">=": "is at least"}
_LONGER = {">": "longer", "<=": "no longer", "<": "shorter", ">=": "no shorter"}
_OPPOSITE = {"<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def bounds(test: Test) -> tuple[float, float] | None:
    """The whole numbers that a test on a size or a length lets through, if they are a range."""
    is_counted = isinstance(test.term, Measure) and test.term.function in (*SIZES, "length")
    if is_counted and isinstance(test.operand, Values) and len(test.operand.values) == 1:
        with suppress(ValueError, OverflowError):
            n = float(test.operand.values[0])
            return {
                "=": (n, n),
                ">=": (math.ceil(n), math.inf),
                ">": (math.floor(n) + 1, math.inf),
                "<=": (1, math.floor(n)),
                "<": (1, math.ceil(n) - 1),
            }.get(test.operator)
    return None


def within(measure: Measure, tests: Sequence[Test], node: str, refer: Refer) -> Fact:
    """Said of `node`. Every test has `bounds`."""
    lows, highs = zip(*filter(None, map(bounds, tests)), strict=True)
    low, high = max(1, *lows), min(highs)

    def said(low: float, high: float) -> str:
        if measure.function == "length":
            other = refer(next((n for n in measure.nodes if n != node), node))
            if low == high == 1:
                return f"is next to {other}"
            return f"stands {_words(low, high)} away from {other}"
        if low == high == 1:
            return "is a single word" if is_phrase(refer(node)) else "is a one-word phrase"
        return f"{'has' if is_phrase(refer(node)) else 'heads a phrase of'} {_words(low, high)}"

    if high == math.inf:
        return Fact(said(low, high), said(1, low - 1))
    return Fact(said(low, high), said(high + 1, math.inf) if low == 1 else "")


def _words(low: float, high: float) -> str:
    """
    >>> _words(4, math.inf), _words(1, 3), _words(2, 3), _words(4, 7)
    ('four words or more', 'three words or fewer', 'two or three words', 'four to seven words')
    """
    if high == math.inf:
        return f"{number(low)} word{'s' * (low != 1)} or more"
    if low >= high:
        return f"{number(high)} words"
    if high == low + 1:
        return f"{number(low)} or {number(high)} words"
    return (
        f"{number(high)} words or fewer" if low == 1 else f"{number(low)} to {number(high)} words"
    )


def comparison(test: Test, refer: Refer) -> Fact:
    """Any test at all, with a subject of its own."""
    term, operator, operand = test.term, test.operator, test.operand
    match term, operand:
        case Measure(size, (first,)), Measure(same, (second,)) if size == same and size in SIZES:
            other = refer(second) if is_phrase(refer(second)) else f"{refer(second)}’s phrase"
            subject = refer(first) if is_phrase(refer(first)) else f"{refer(first)}’s phrase"
            if operator in _LONGER:
                said = (f"is {_LONGER[o]} than {other}" for o in (operator, _OPPOSITE[operator]))
                return Fact(next(said), next(said), subject=subject)
            fact = Fact(f"is as long as {other}", subject=subject)
        case syntax.Feature(_, names), syntax.Feature(owner, same_names) if (
            names == same_names and operator in ("=", "<>") and not syntax.is_numeric(term)
        ):
            rest = f"{refer(owner)} in {series(map(feature_name, names))}"
            fact = Fact(f"agrees with {rest}", f"differs from {rest}", subject=refer(term.owner))
        case _, None:
            fact = Fact("is defined", subject=key_phrase(term, refer))
        case _, syntax.Regex(spelling=spelling):
            fact = Fact(f"matches {spelling}", subject=key_phrase(term, refer))
        case _, Values() | syntax.Feature() | Measure() | syntax.Derived():
            value = (
                series(operand.values)
                if isinstance(operand, Values)
                else key_phrase(operand, refer)
            )
            fact = Fact(f"{_COMPARED.get(operator, 'is')} {value}", subject=key_phrase(term, refer))
    return fact.denied() if operator in ("<>", "absent") else fact


def key_phrase(key: Key, refer: Refer) -> str:
    match key:
        case syntax.Feature(owner, names):
            called = series(map(feature_name, names))
            return f"the {called}" if owner == META else f"the {called} of {refer(owner)}"
        case Measure("length", (first, second)):
            return f"the distance between {refer(first)} and {refer(second)}"
        case Measure(_, (first, second)):
            return f"the offset from {refer(first)} to {refer(second)}"
        case Measure(function, (node,)):
            return f"the {'size' if function in SIZES else function} of {refer(node)}’s subtree"
        case syntax.Derived(inner) | syntax.Bins(inner):
            return key_phrase(inner, refer)
        case syntax.Piece(term, _, index):
            part = f"part {index + 1}" if index >= 0 else f"part {-index} from the end"
            return f"{part} of {key_phrase(term, refer)}"
        case syntax.Combined(",", keys):
            return f"the combination of {series((key_phrase(k, refer) for k in keys), 'and')}"
        case syntax.Combined(sign, keys):
            return (" plus " if sign == "+" else " minus ").join(key_phrase(k, refer) for k in keys)
        case syntax.WordOrder(nodes):
            return f"the order of {series(map(refer, nodes), 'and')}"
        case syntax.Relation(syntax.ANY, dependent, _):
            return f"the relation of {refer(dependent)}"
        case syntax.Relation(governor, dependent, _):
            return f"the relation between {refer(governor)} and {refer(dependent)}"
    return key_text(key)
