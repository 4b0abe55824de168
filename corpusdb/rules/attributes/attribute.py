"""An attribute of an occurrence: its SQL, its Grew clauses, its wording and its leak test."""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import ClassVar, Literal, NamedTuple, Self

from corpusdb.learn.outline.language import Sort, Term
from corpusdb.query.question import Question, negation
from corpusdb.request.kinds import WORDS
from corpusdb.request.parser import parse_condition
from corpusdb.request.printer import blocks_text
from corpusdb.request.syntax import Block, Edge, Order
from corpusdb.rules.attributes.tested import Tested
from corpusdb.rules.study import PLACES, SENTENCE, Slot, Study

# A remoteness that only a strong effect can pay for, and one that none can.
UNLIKELY, NEVER = 7.0, math.inf
_OF_GOVERNOR: Mapping[Sort, Sort] = {"tag": "governor", "relation": "other"}
_NEIGHBOURS = {"child": "D", "prev": "P", "next": "N"}


class Key(NamedTuple):
    """A row of the feature query."""

    node: str
    place: str
    kind: str
    item: str


class WordOrder(NamedTuple):
    governor: str
    side: str
    """Where the dependent stands if Q holds."""


class Role(NamedTuple):
    """What a node is to the question. The likely causes of an order are not those of a case."""

    asked: Literal["order", "agreement", "other"] = "other"
    governs: bool = False
    """Another node of the scope."""
    is_inflected: bool = False
    """Whether Q tests its features."""


@dataclass(frozen=True)
class Context:
    """What decides which attributes are searched."""

    study: Study
    question: Question
    inventory: Collection[tuple[str, str]]
    """The features that the corpora use, each under `feats` or `misc`."""
    one_sided: Collection[str] = ()
    """In a contrast of corpora, the features and labels that one of them does not annotate."""

    @cached_property
    def nodes(self) -> list[str]:
        """Those that are words."""
        return self.question.words

    @cached_property
    def is_sud(self) -> bool:
        return self.question.selection.corpora[0].scheme == "sud"

    @cached_property
    def is_grex(self) -> bool:
        """A Grex configuration says exactly what to search."""
        return self.study.slots is not None

    @cached_property
    def is_full(self) -> bool:
        return self.study.space == "full" and not self.is_grex

    def wants(self, flag: str) -> bool:
        """Whether to search `lemmas`, `weight` or `length`."""
        given: bool | None = getattr(self.study, flag)
        return self.is_full if given is None else given

    @cached_property
    def governors(self) -> dict[str, str]:
        """For each node that the scope attaches to another, that one."""
        edges = (clause for clause in self.question.scope.pattern if isinstance(clause, Edge))
        return {
            e.dependent: e.governor for e in edges if {e.governor, e.dependent} <= set(self.nodes)
        }

    @cached_property
    def order(self) -> WordOrder | None:
        """If Q asks only on which side of its governor a node stands."""
        match self.question.conclusion:
            case (Block((Order(left, "<<", right),), True),):
                if self.governors.get(left) == right:
                    return WordOrder(right, "before")
                if self.governors.get(right) == left:
                    return WordOrder(left, "after")
        return None

    @cached_property
    def slots(self) -> dict[tuple[str, str], Slot]:
        return {(slot.node, slot.place): slot for slot in self.study.slots or ()}

    def lists(self, place: str, name: str | None = None) -> bool:
        """Whether Grex's configuration searches a place, or this feature there."""
        slots = [slot for slot in self.slots.values() if slot.place == place]
        return any(name is None or slot.takes(name) for slot in slots)

    def neighbour(self, place: str) -> str:
        """A name for the word at a place, which no node of the scope has."""
        name = _NEIGHBOURS.get(place, "G")
        while name in self._taken:
            name += name[0]
        return name

    @cached_property
    def _taken(self) -> set[str]:
        return {name.removesuffix("$") for name in self.question.scope.nodes}


@dataclass(frozen=True)
class Attribute:
    """One value of one property, of a node of the scope or of the word at a `place` around it.

    A subclass is a family of them. Its values come from `sql`, on that word's row of `nodes`;
    or from a `query` of its own; or it lists its `instances`, which their clauses then test.
    """

    node: str
    place: str
    name: str
    value: str
    other: str = field(default="", compare=False)
    """What the clauses call the word at `place`."""
    via: str = ""
    """The relation of the dependent, if the attribute is bound to one."""
    also: tuple[str, ...] = ()
    """Further values, which make it a set."""

    families: ClassVar[list[type["Attribute"]]] = []
    node_kind: ClassVar[str] = WORDS.name
    kind: ClassVar[str]
    """The family's name in the feature query."""
    called: ClassVar[str] = ""
    """Its name in a pattern, if that is another."""
    in_grex: ClassVar[str | None] = None
    """Its name in a Grex configuration, if Grex has it."""
    plainness: ClassVar[int]
    """Of patterns with the same occurrences, the one with the lowest names the rule."""
    places: ClassVar[Collection[str]] = ()
    """Where it is searched by default."""
    sql: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            Attribute.families.append(cls)

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        if context.is_grex:
            return cls.in_grex is not None and context.lists(place, cls.in_grex)
        return place in cls.places

    @classmethod
    def columns(cls, context: Context, place: str) -> Mapping[str, str]:
        """SQL on the row at a place, by the `kind` that it is listed under."""
        return {cls.kind: cls.sql} if cls.is_searched(context, place) else {}

    @classmethod
    def query(cls, context: Context) -> str | None:
        """Rows of the feature query, for what no word's row tells."""
        return None

    @classmethod
    def instances(cls, context: Context) -> Iterable[Self]:
        return ()

    @classmethod
    def read(cls, context: Context, key: Key) -> "Attribute | None":
        """None if no request could spell it."""
        name = cls.called or key.kind
        return cls(key.node, key.place, name, key.item, context.neighbour(key.place))

    @classmethod
    def offered(cls, context: Context, counts: Mapping[Key, int]) -> dict[Key, "Attribute"]:
        """Of the family's rows, those to search. Several may be one attribute."""
        found = ((key, cls.read(context, key)) for key in counts)
        return {key: a for key, a in found if a and (not context.is_grex or a.is_listed(context))}

    def is_listed(self, context: Context) -> bool:
        slot = context.slots.get((self.node or SENTENCE, self.place))
        return slot is not None and slot.takes(self.in_grex or self.name, self.value)

    @property
    def path(self) -> str:
        """Such as `X.child.upos`."""
        return _path(self.node, self.place, self.via, self.name)

    @property
    def values(self) -> tuple[str, ...]:
        return (self.value, *self.also)

    @property
    def pattern(self) -> str:
        return f"{self.path}={'|'.join(self.values)}"

    @property
    def grex(self) -> str:
        owner = f"node:{self.node}" if self.node else SENTENCE
        place = ":".join(filter(None, [self.place, self.via]))
        return f"{owner}:{place}:{self.in_grex or self.name}={'|'.join(self.values)}"

    @property
    def blocks(self) -> str:
        """Grew blocks that hold exactly where the SQL gives this value."""
        return f"with {{ {self.clauses} }}"

    @property
    def clauses(self) -> str:
        raise NotImplementedError

    @property
    def denial(self) -> tuple[str, str]:
        """The pattern and the blocks of its opposite."""
        return f"not {self.pattern}", blocks_text(negation(parse_condition(self.blocks)))

    @property
    def variable(self) -> Hashable:
        """What it shares with the attributes that it can make a set with, or None."""
        return None

    @property
    def sort(self) -> Sort:
        return "word" if self.name.endswith("lemma") else "other"

    def term(self, role: Role) -> Term:
        sort = _OF_GOVERNOR.get(self.sort, self.sort) if role.governs else self.sort
        far = self.remoteness(role)
        return Term(
            far if far == NEVER else min(far, UNLIKELY), self.awkwardness, self.variable, sort
        )

    def joined(self, others: Sequence["Attribute"]) -> Self:
        """The set of its value and theirs."""
        return replace(self, also=tuple(other.value for other in others))

    def remoteness(self, role: Role) -> float:
        """From 0, for a likely cause, to UNLIKELY, for what is more often a cause's symptom."""
        return 0

    @property
    def awkwardness(self) -> float | None:
        """What denying it adds to its remoteness. None if an outline never denies it."""
        return None

    @property
    def simplicity(self) -> tuple[object, ...]:
        place = (*PLACES, "meta").index(self.place)
        return place, self.plainness, self.node, self.via, self.name, self.value

    def names(self, context: Context) -> list[str]:
        """What an exclusion is matched against."""
        return [self.path, self.pattern]

    def gives_away(self, tested: Tested) -> bool:
        around = tested.neighbours.get(self.node)
        return around is not None and any(side == self.place for side, _ in around)

    def follows_from(self, tested: Tested) -> bool:
        """Whether it changes when Q alone changes. The paper's space keeps these."""
        return False

    @property
    def annotations(self) -> tuple[str, ...]:
        """The features and labels that a corpus must annotate for it to hold."""
        return ()


@lru_cache(maxsize=4096)
def _path(node: str, place: str, via: str, name: str) -> str:
    return ".".join(filter(None, [node, place * (place != "own"), via, name]))
