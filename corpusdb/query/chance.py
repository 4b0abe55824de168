"""How often two words would agree if each kept its values but they were paired at random."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corpusdb.query.matches import Matches
from corpusdb.query.question import Conclusion
from corpusdb.request import syntax
from corpusdb.request.syntax import Condition, Feature, Key, Test

_MOST_PAIRS = 100_000
Values = Mapping[Feature, object]


class Chance(NamedTuple):
    share: float
    constant: str | None = None
    """Says so if the first feature compared never varies on one of the words."""


def chances(
    matches: Matches, by: Sequence[Key], nouns: Mapping[str, str], *, pooled: bool = False
) -> dict[tuple[object, ...], Chance]:
    """By corpus id, unless `pooled`, and each key of `by`. Empty if Q is no agreement."""
    agreement = _Agreement.of(matches.question.conclusion, matches.question.scope.nodes)
    if agreement is None:
        return {}
    groups: dict[tuple[object, ...], Counter[tuple[object, ...]]] = {}
    for row, n in matches.count([*by, *agreement.features]).items():
        groups.setdefault(row[pooled : 1 + len(by)], Counter())[row[1 + len(by) :]] += n
    found = {group: agreement.chance(counts, nouns) for group, counts in groups.items()}
    return {group: chance for group, chance in found.items() if chance}


@dataclass(frozen=True)
class _Agreement:
    """A conclusion that does nothing but compare the features of two nodes."""

    condition: Condition
    features: tuple[Feature, ...]

    @classmethod
    def of(cls, conclusion: Conclusion, nodes: Sequence[str]) -> "_Agreement | None":
        """None for any other conclusion, a disagreement included."""
        if not isinstance(conclusion, tuple):
            return None
        features: list[Feature] = []
        for block in conclusion:
            for clause in block.clauses:
                match clause:
                    case Test(Feature() as a, operator, Feature() as b):
                        if operator != ("=" if block.holds else "<>") or a.owner == b.owner:
                            return None
                        features += [a, b]
                    case Test(Feature() as a, "=" | "<>", syntax.Values()) if a in features:
                        pass
                    # Without escapes, RE2 and Python read a regex alike.
                    case Test(Feature() as a, "=" | "<>", syntax.Regex(regex, False)):
                        if a not in features or "\\" in regex:
                            return None
                    case _:
                        return None
        owners = {feature.owner for feature in features}
        if len(owners) != 2 or not owners.issubset(nodes):
            return None
        return cls(conclusion, tuple(dict.fromkeys(features)))

    def chance(
        self, counts: Mapping[tuple[object, ...], int], nouns: Mapping[str, str]
    ) -> Chance | None:
        """From the occurrences with each row of values for `features`, and the nodes' names."""
        sides: dict[str, Counter[tuple[tuple[Feature, object], ...]]] = {}
        for row, n in counts.items():
            cells = list(zip(self.features, row, strict=True))
            for node in dict.fromkeys(feature.owner for feature in self.features):
                sides.setdefault(node, Counter())[
                    tuple(c for c in cells if c[0].owner == node)
                ] += n
        first, second = sides.values()
        if len(self.condition) == 1 == len(self.condition[0].clauses) and self.condition[0].holds:
            # Lemmas have too many values to try every pair.
            other = self.features[1]
            pairs = sum(
                n * second[((other, v),)] for ((_, v),), n in first.items() if v is not None
            )
        elif len(first) * len(second) > _MOST_PAIRS:
            return None
        else:
            pairs = sum(
                n * m
                for a, n in first.items()
                for b, m in second.items()
                if self._holds(dict(a + b))
            )
        constant = None
        for column, feature in enumerate(self.features[:2]):
            value, *others = {row[column] for row in counts}
            if value is not None and not others:
                noun = nouns.get(feature.owner, feature.owner)
                constant = f"every {noun} has {feature.names[-1]}={value}"
        return Chance(pairs / first.total() ** 2, constant)

    def _holds(self, values: Values) -> bool:
        return all(
            all(_passes(clause, values) for clause in block.clauses) == block.holds
            for block in self.condition
        )


def _passes(test: syntax.Clause, values: Values) -> bool:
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
