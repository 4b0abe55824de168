"""The user's own predictors."""

from collections.abc import Iterator
from typing import Self

from corpusdb.request.parser import parse_condition
from corpusdb.request.printer import blocks_text
from corpusdb.rules.attributes.attribute import Attribute, Context
from corpusdb.rules.attributes.tested import Tested


class OwnClauses(Attribute):
    """Any clauses, in `value`, for any kind of node. What the user asks for is never left out."""

    kind, node_kind = "own", ""

    @classmethod
    def instances(cls, context: Context) -> Iterator[Self]:
        return (cls("", "own", name, text) for name, text in context.study.predictors.items())

    @property
    def pattern(self) -> str:
        return self.name

    grex = pattern

    @property
    def blocks(self) -> str:
        return blocks_text(parse_condition(self.value)) or "with { }"

    @property
    def awkwardness(self) -> float | None:
        return 1

    def names(self, context: Context) -> list[str]:
        return []

    def gives_away(self, tested: Tested) -> bool:
        return False
