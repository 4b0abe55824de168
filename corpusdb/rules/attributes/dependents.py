"""A dependent's properties, bound to its relation: "its object is a pronoun"."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from corpusdb.engine.text import among
from corpusdb.request.syntax import quote
from corpusdb.rules.attributes.attribute import UNLIKELY, Attribute, Context, Key, Role
from corpusdb.rules.attributes.labels import (
    SHALLOW,
    OfEdge,
    ShallowRelation,
    UniversalRelation,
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
_ARGUMENTS, _OF_ARGUMENTS = ("nsubj", "subj", "obj", "iobj", "comp"), ("NOUN", "PRON")
_OTHER_CLAUSES = ("conj", "parataxis", "ccomp", "advcl", "acl", "xcomp", "appos")
# What a determiner or an auxiliary says of its whole phrase.
_TELLING = {"PronType": 0, "Definite": 0, "Poss": 0, "Mood": 1, "Voice": 1, "Aspect": 2}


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

    def remoteness(self, role: Role) -> float:
        return self.edge.remoteness(role) + 1.5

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

    def remoteness(self, role: Role) -> float:
        # The tag of a marker stands in for its lemma.
        is_argument = self.via.partition(":")[0] in _ARGUMENTS and self.value in _OF_ARGUMENTS
        return super().remoteness(role) if is_argument else UNLIKELY


class BoundFeature(Bound, Feature):
    kind, unbound, plainness = "bound_feats", Feature, 75

    def remoteness(self, role: Role) -> float:
        if self.pattern.endswith(("PronType=Int", "Polarity=Neg")):
            return 1.5 if self.via not in _OTHER_CLAUSES else UNLIKELY
        further = (
            _TELLING.get(self.name, UNLIKELY) if self.via in ("det", "aux", "cop") else UNLIKELY
        )
        return 2 + further + 3.5 * self.is_unmarked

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

    def remoteness(self, role: Role) -> float:
        # Which marker or auxiliary it is names a construction. Which pronoun seldom does.
        is_marker = self.via in ("case", "mark", "aux", "det", "expl", "cop", "advmod", "mod")
        return self.edge.remoteness(role) + 1 + (self.via == "det") if is_marker else UNLIKELY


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

    def remoteness(self, role: Role) -> float:
        return 0.5
