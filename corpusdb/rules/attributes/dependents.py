"""A dependent's properties, bound to its relation: "its object is a pronoun"."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from corpusdb.engine.text import among
from corpusdb.request.syntax import quote
from corpusdb.rules.attributes.attribute import Attribute, Context, Key
from corpusdb.rules.attributes.labels import (
    SHALLOW,
    OfEdge,
    ShallowRelation,
    UniversalRelation,
    remoteness_of,
)
from corpusdb.rules.attributes.tested import Tested
from corpusdb.rules.attributes.words import (
    CLOSED_CLASSES,
    Feature,
    OfWord,
    Tag,
    TaggedLemma,
    also_in_feats,
)

QUESTION_MARKS = ("?", "？", "؟")


@dataclass(frozen=True)
class Bound(OfWord):
    """An item of the feature query is the relation, a tab, and what `unbound` would list."""

    is_sud: bool = False
    unbound: ClassVar[type[OfWord]]

    @classmethod
    def columns(cls, context: Context, place: str) -> Mapping[str, str]:
        if place != "child" or not context.is_full:
            return {}
        value = cls.prefixed(f"{SHALLOW if context.is_sud else 'rel'} || '\t'")
        return {cls.kind: f"CASE WHEN rel <> 'punct' AND upos <> 'PUNCT' THEN {value} END"}

    @classmethod
    def prefixed(cls, prefix: str) -> str:
        return f"{prefix} || {cls.unbound.sql}"

    @classmethod
    def read(cls, context: Context, key: Key) -> Attribute | None:
        via, _, item = key.item.partition("\t")
        word = cls.unbound.read(context, Key(key.node, key.place, cls.unbound.kind, item))
        if word is None:
            return None
        return cls(
            key.node, key.place, word.name, word.value, word.other, via, is_sud=context.is_sud
        )

    @cached_property
    def edge(self) -> OfEdge:
        family = ShallowRelation if self.is_sud else UniversalRelation
        return family(self.node, self.place, "rel", self.via, self.other)

    @property
    def clauses(self) -> str:
        return f"{self.edge.clauses}; {self.other} [{self.test}]"

    @property
    def remoteness(self) -> float:
        # Naming the relation makes up for a part of the distance.
        return super().remoteness + remoteness_of(self.via) - 1

    def names(self, context: Context) -> list[str]:
        """To exclude a relation, or a feature of any dependent, excludes this too."""
        anywhere = replace(self, via="")
        return [self.path, self.pattern, anywhere.path, anywhere.pattern, self.edge.pattern]

    def gives_away(self, tested: Tested) -> bool:
        return self.name.split("__")[0] in tested.features or self.edge.gives_away(tested)

    @property
    def annotations(self) -> tuple[str, ...]:
        return (self.via, *super().annotations)


class BoundTag(Bound, Tag):
    kind, unbound, plainness = "bound_upos", Tag, 55

    @property
    def remoteness(self) -> float:
        # That a subject is a noun, or a clause's head a verb, adds little to having one.
        return super().remoteness + (self.value in ("NOUN", "VERB"))


class BoundFeature(Bound, Feature):
    kind, unbound, plainness = "bound_feats", Feature, 75

    @property
    def remoteness(self) -> float:
        return super().remoteness + (self.name != "PronType")

    @classmethod
    def prefixed(cls, prefix: str) -> str:
        return f"{prefix} || replace(feats, '|', '|' || {prefix})"

    @classmethod
    def offered(cls, context: Context, counts: Mapping[Key, int]) -> dict[Key, Attribute]:
        # A request would find these in MISC too, which is not read here.
        unread = also_in_feats(context)
        repeated = {key: count for key, count in counts.items() if count > 1}
        return {k: a for k, a in super().offered(context, repeated).items() if a.name not in unread}


class BoundLemma(Bound, TaggedLemma):
    """Of function words, which mark constructions."""

    kind, unbound, plainness = "bound_lemma", TaggedLemma, 125

    @classmethod
    def prefixed(cls, prefix: str) -> str:
        return (
            f"CASE WHEN {among('upos', CLOSED_CLASSES)} THEN {prefix} || lemma || '/' || upos END"
        )

    @property
    def remoteness(self) -> float:
        # Which marker or auxiliary it is tells as much as its tag. Which pronoun seldom does.
        return super().remoteness - (self.tag != "PRON")


class QuestionMark(Bound):
    """The one punctuation mark that tells a kind of clause, and not where its parts stand."""

    kind, plainness = "question", 45

    @classmethod
    def columns(cls, context: Context, place: str) -> Mapping[str, str]:
        value = f"CASE WHEN rel = 'punct' AND {among('form', QUESTION_MARKS)} THEN '?' END"
        return {cls.kind: value} if place == "child" and context.is_full else {}

    @classmethod
    def read(cls, context: Context, key: Key) -> Attribute | None:
        return cls(key.node, key.place, "form", key.item, context.neighbour(key.place), "punct")

    @property
    def test(self) -> str:
        return f"form={'|'.join(map(quote, QUESTION_MARKS))}"

    @property
    def remoteness(self) -> float:
        return 0.5
