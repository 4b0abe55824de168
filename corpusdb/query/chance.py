"""Agreement, and how often two words would agree if they were paired at random."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

from corpusdb.query.question import Conclusion, Question
from corpusdb.request import syntax
from corpusdb.request.syntax import Block, Condition, Feature, Test

_MOST_PAIRS = 100_000
Sides = tuple[Counter[Any], Counter[Any]]
"""For each of two words, the occurrences by its value, or by its values of several features."""


class Chance(NamedTuple):
    share: float
    constant: str | None = None
    """Says so if the first feature compared never varies on one of the words."""


def is_agreement(conclusion: Conclusion) -> bool:
    """Whether each block says that two features are the same, or that they do not differ."""
    blocks = conclusion if isinstance(conclusion, tuple) else ()
    return bool(blocks) and all(map(_compared, blocks))


def same_by_chance(sides: Sides) -> float | None:
    """How often one feature would have the same value on both words."""
    first, second = sides
    pairs = sum(n * second[value] for value, n in first.items() if value is not None)
    return pairs / first.total() ** 2 if first.total() else None


class Agreement(NamedTuple):
    """One that reads nothing but features of two nodes of the scope, so that it has a chance."""

    condition: Condition
    features: tuple[tuple[Feature, ...], ...]
    """Those of each of the two nodes."""

    @classmethod
    def of(cls, question: Question) -> "Agreement | None":
        blocks = question.conclusion
        if not (isinstance(blocks, tuple) and is_agreement(blocks)):
            return None
        pairs = [pair for block in blocks for pair in _compared(block)]
        features = list(dict.fromkeys(feature for pair in pairs for feature in pair))
        owners = list(dict.fromkeys(feature.owner for feature in features))
        if len(owners) != 2 or not {*owners} <= {*question.scope.nodes}:
            return None
        if not all(_reads_only(features, c) for block in blocks for c in block.clauses):
            return None
        return cls(blocks, tuple(tuple(f for f in features if f.owner == o) for o in owners))

    def chance(self, sides: Sides, nouns: Mapping[str, str]) -> Chance | None:
        """`nouns` are the nodes' names."""
        first, second = values = [
            [(dict(zip(own, v if own[1:] else [v], strict=True)), n) for v, n in side.items()]
            for own, side in zip(self.features, sides, strict=True)
        ]
        [block, *others] = self.condition
        if block.holds and not (others or block.clauses[1:]):
            # Lemmas have too many values to try every pair.
            share = same_by_chance(sides)
        elif 0 < len(first) * len(second) <= _MOST_PAIRS:
            pairs = sum(n * m for (a, n), (b, m) in product(first, second) if self._holds(a | b))
            share = pairs / sides[0].total() ** 2
        else:
            share = None
        constant = None
        for (feature, *_), side in zip(self.features, values, strict=True):
            if len(seen := {found[feature] for found, _ in side}) == 1 and None not in seen:
                noun = nouns.get(feature.owner, feature.owner)
                constant = f"every {noun} has {feature.names[-1]}={seen.pop()}"
        return None if share is None else Chance(share, constant)

    def _holds(self, values: Mapping[Feature, object]) -> bool:
        return all(
            all(_passes(clause, values) for clause in block.clauses) == block.holds
            for block in self.condition
        )


def _compared(block: Block) -> list[tuple[Feature, Feature]]:
    return [
        (clause.term, clause.operand)
        for clause in block.clauses
        if isinstance(clause, Test)
        and isinstance(clause.term, Feature)
        and isinstance(clause.operand, Feature)
        and clause.operator == ("=" if block.holds else "<>")
    ]


def _reads_only(features: list[Feature], clause: syntax.Clause) -> bool:
    match clause:
        case Test(Feature() as a, "=" | "<>", Feature() as b):
            return a in features and b in features and a.owner != b.owner
        case Test(Feature() as a, "=" | "<>", syntax.Values()):
            return a in features
        # Without escapes, RE2 and Python read a regex alike.
        case Test(Feature() as a, "=" | "<>", syntax.Regex(regex, False)):
            return a in features and "\\" not in regex
    return False


def _passes(test: syntax.Clause, values: Mapping[Feature, object]) -> bool:
    assert isinstance(test, Test) and isinstance(test.term, Feature)
    value, wanted = values[test.term], test.operand
    if value is None or (isinstance(wanted, Feature) and values[wanted] is None):
        return False
    if isinstance(wanted, Feature):
        is_equal = value == values[wanted]
    elif isinstance(wanted, syntax.Regex):
        is_equal = bool(re.fullmatch(wanted.re2, str(value)))
    else:
        is_equal = isinstance(wanted, syntax.Values) and value in wanted.values
    return is_equal == (test.operator == "=")
