"""Where a node stands, and how much hangs from it. `spot` is a word's place in its sentence."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import combinations, permutations
from typing import Self

from corpusdb.learn.outline.language import Sort
from corpusdb.request.syntax import Edge
from corpusdb.rules.attributes.attribute import Attribute, Context, Key, Role
from corpusdb.rules.attributes.tested import Tested

THRESHOLDS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)
_NOT_ANCHOR = '[form<>"__0__"]'


class Order(Attribute):
    """The node precedes the one that `value` names."""

    kind = "order"

    @classmethod
    def instances(cls, context: Context) -> Iterator[Self]:
        for a, b in () if context.is_grex else combinations(context.nodes, 2):
            yield from (cls(a, "own", cls.kind, b), cls(b, "own", cls.kind, a))

    @property
    def clauses(self) -> str:
        return f"{self.node} << {self.value}"

    pattern = grex = clauses

    def remoteness(self, role: Role) -> float:
        return 1

    def names(self, context: Context) -> list[str]:
        return _order_names(self.node, self.value)

    def gives_away(self, tested: Tested) -> bool:
        # With A << C, knowing A << B and B << C is knowing Q.
        return bool(tested.ordered & {self.node, self.value})


class Side(Attribute):
    """Of the governor, even where that is a node of the scope, as in Grex."""

    kind, plainness = "position", 80
    sql = "CASE WHEN head > spot THEN 'after' WHEN head > 0 THEN 'before' END"

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        # Between two nodes, Order says it. Above them it stands in for their relation.
        return place == "own" and not (context.is_full and len(context.nodes) > 1)

    def remoteness(self, role: Role) -> float:
        return 4

    @classmethod
    def read(cls, context: Context, key: Key) -> Attribute | None:
        return super().read(context, key._replace(place="parent"))

    @property
    def clauses(self) -> str:
        x, top = self.node, f"{self.other}$"
        order = f"{top} << {x}" if self.value == "before" else f"{x} << {top}"
        return f"{top} -> {x}; {top} {_NOT_ANCHOR}; {order}"

    def names(self, context: Context) -> list[str]:
        edges = (clause for clause in context.question.scope.pattern if isinstance(clause, Edge))
        above = (e.governor for e in edges if e.dependent == self.node)
        orders = (_order_names(self.node, top) for top in above if top in context.nodes)
        return super().names(context) + [name for names in orders for name in names]

    def gives_away(self, tested: Tested) -> bool:
        return self.node in tested.sided or super().gives_away(tested)


class Childless(Attribute):
    kind, plainness, sql = "has_child", 90, "CASE WHEN is_leaf THEN 'No' END"

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        return context.is_grex and place == "own"

    def is_listed(self, context: Context) -> bool:
        return True

    @property
    def blocks(self) -> str:
        return f"without {{ {self.node} -> * }}"


class Size(Attribute):
    """A number of words, as 1, 2-3, 4-7 or 8+. The study's flag of the same name asks for it."""

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        return place == "own" and context.wants(cls.kind)

    @staticmethod
    def binned(number: str) -> str:
        return (
            f"CASE WHEN {number} >= 8 THEN '8+' WHEN {number} >= 4 THEN '4-7' "
            f"WHEN {number} >= 2 THEN '2-3' WHEN {number} = 1 THEN '1' END"
        )

    def bounds(self, measure: str) -> str:
        low, _, high = self.value.rstrip("+").partition("-")
        if self.value.isdigit():
            return f"{measure} = {low}"
        return f"{measure} >= {low}" + (f"; {measure} <= {high}" if high else "")

    def is_listed(self, context: Context) -> bool:
        return True

    def gives_away(self, tested: Tested) -> bool:
        return self.node in tested.measured or self.node in tested.neighbours


class Weight(Size):
    kind, plainness, sql = "weight", 100, Size.binned("proj_size")

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        return super().is_searched(context, place) and not context.is_full

    @property
    def clauses(self) -> str:
        return self.bounds(f"proj_size({self.node})")


class AtLeast(Size):
    """A threshold on weight, by default of the nodes whose phrase holds no other node."""

    kind, called, plainness = "at_least", "weight", 100
    sql = "CASE {} END".format(
        " ".join(
            f"WHEN proj_size >= {least} THEN '{'|'.join(map(str, THRESHOLDS[: i + 1]))}'"
            for i, least in reversed(list(enumerate(THRESHOLDS)))
        )
    )

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        return place == "own" and context.is_full and context.wants("weight")

    @classmethod
    def offered(cls, context: Context, counts: Mapping[Key, int]) -> dict[Key, Attribute]:
        phrases = context.nodes if context.study.weight else _phrases(context)
        return super().offered(context, {k: n for k, n in counts.items() if k.node in phrases})

    @property
    def pattern(self) -> str:
        return f"{self.path}>={self.value}"

    grex = pattern

    @property
    def clauses(self) -> str:
        return f"proj_size({self.node}) >= {self.value}"

    @property
    def variable(self) -> Hashable:
        return self.path

    @property
    def sort(self) -> Sort:
        return "threshold"

    @property
    def denial(self) -> tuple[str, str]:
        most = int(self.value) - 1
        return f"{self.path}<={most}", f"with {{ proj_size({self.node}) <= {most} }}"

    def remoteness(self, role: Role) -> float:
        # A single word is often a pronoun, and that is then the cause.
        return 2.5 if self.value == "2" else 1

    @property
    def awkwardness(self) -> float | None:
        return 0


class Heavier(Attribute):
    """The node has more words than the one that `value` names."""

    kind = "heavier"

    @classmethod
    def instances(cls, context: Context) -> Iterator[Self]:
        if context.is_full and context.wants("weight"):
            attached = [node for node in _phrases(context) if node in context.governors]
            yield from (cls(a, "own", "weight", b) for a, b in permutations(attached, 2))

    @property
    def pattern(self) -> str:
        return f"{self.path}>{self.value}.weight"

    grex = pattern

    @property
    def clauses(self) -> str:
        return f"proj_size({self.node}) > proj_size({self.value})"

    def remoteness(self, role: Role) -> float:
        return 1.25

    @property
    def sort(self) -> Sort:
        return "threshold"

    def names(self, context: Context) -> list[str]:
        return [*super().names(context), f"{self.value}.weight"]

    def gives_away(self, tested: Tested) -> bool:
        return not {self.node, self.value}.isdisjoint({*tested.measured, *tested.neighbours})


class Length(Size):
    kind, plainness, sql = "length", 110, Size.binned("abs(nullif(head, 0) - spot)")

    @property
    def clauses(self) -> str:
        x, top = self.node, f"{self.other}$"
        return f"{top} -> {x}; {top} {_NOT_ANCHOR}; {self.bounds(f'length({top},{x})')}"

    def remoteness(self, role: Role) -> float:
        return 2

    def follows_from(self, tested: Tested) -> bool:
        # Whichever two words change places, the arcs around them stretch or shrink.
        return bool(tested.ordered)


def _phrases(context: Context) -> list[str]:
    return [node for node in context.nodes if node not in context.governors.values()]


def _order_names(a: str, b: str) -> list[str]:
    """Either order tells the other, so each answers to the names of both."""
    return [f"{x}{sign}{y}" for x, y in ((a, b), (b, a)) for sign in (" << ", "<<", "#")]
