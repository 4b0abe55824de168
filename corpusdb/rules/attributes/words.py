"""What a word is: its tags, features and lemma."""

import re
from collections.abc import Hashable, Mapping

from corpusdb.engine.text import among
from corpusdb.learn.outline.language import Sort
from corpusdb.request.features import MISC_PREFIX, WORD_COLUMNS, is_morphological
from corpusdb.request.syntax import quote
from corpusdb.rules.attributes.attribute import NEVER, UNLIKELY, Attribute, Context, Key, Role
from corpusdb.rules.attributes.tested import Tested

CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
SIMILAR_TAGS = (("NOUN", "PROPN", "PRON"), ("AUX", "VERB"), ("DET", "NUM"))
_FAMILY = ("own", "parent", "child")
# Each column, with those that tell it.
_TOLD_BY = {"lemma": {"form", "upos"}, "form": {"lemma"}, "xpos": {"upos"}}
# How much more remote than a tag a feature is. These make a kind of word or of clause.
_KINDS = ("PronType", "NumType", "AdvType", "PartType", "Degree", "Poss", "Reflex")
_OF_CLAUSES = ("VerbForm", "Polarity", "Voice", "FocusType", "Mood", "Evident")
_ALWAYS = dict.fromkeys((*_KINDS, *_OF_CLAUSES), 0.0)
# Inflection seldom moves a word, and that of its governor hardly ever.
_OF_DEPENDENTS = _ALWAYS | {"Case": 0.5, "Definite": 1, "Animacy": 1.5, "Person": 3}
_OF_GOVERNORS = _ALWAYS | {"Definite": 2, "Aspect": 3.5}
_ELSEWHERE = _ALWAYS | dict.fromkeys(("Number", "Person", "Animacy", "Definite", "Aspect"), 1)
_ELSEWHERE |= {"Case": 1.5, "Tense": 2.5}
# Where Q is a word's own inflection, its other features mostly show which forms are ambiguous.
_OF_INFLECTED = _ALWAYS | {"Animacy": 0.5, "Definite": 1, "Number": 1.5, "Case": 1.5, "PronType": 4}
_OF_INFLECTED |= {"Tense": 2, "Aspect": 2}
_ECHO = 5.0  # any other feature, such as Gender, which mostly echoes another word
_NOTES = {"Typo", "Abbr", "Foreign", "NumForm", "Style", "Shared", "InIdiom", "InTitle", "Variant"}
_NOTES |= {"ExtPos"}
# Most often, these only say that the word has the feature at all.
_UNMARKED = {"Mood=Ind", "Voice=Act", "Degree=Pos", "Polarity=Pos", "Person=3", "Number=Sing"}
_UNMARKED |= {"Case=Nom", "Tense=Pres"}
_UNCLASSIFIED = ("X", "SYM", "PUNCT")


class OfWord(Attribute):
    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        # The full space has no unnamed dependent: see dependents.py.
        return super().is_searched(context, place) and not (context.is_full and place == "child")

    @property
    def test(self) -> str:
        return f"{self.name}={'|'.join(map(quote, self.values))}"

    @property
    def variable(self) -> Hashable:
        return None if self.place == "parent" else self.path

    def remoteness(self, role: Role) -> float:
        # Above a phrase, only a word that marks it bears on its order or agreement.
        is_marker = self.value.rpartition("/")[2] in ("ADP", "SCONJ", "AUX")
        if self.place == "parent" and role.asked != "other" and not is_marker:
            return UNLIKELY
        return 0.5 + 2 * (self.place != "own")

    @property
    def awkwardness(self) -> float | None:
        return 4 if self.place == "own" else None

    @property
    def clauses(self) -> str:
        x, other = self.node, self.other
        if self.place == "own":
            return f"{x} [{self.test}]"
        tie = {"parent": f"{other} -> {x}", "child": f"{x} -> {other}"}
        tie |= {"prev": f"{other} < {x}", "next": f"{x} < {other}"}
        return f"{tie[self.place]}; {other} [{self.test}]"

    def gives_away(self, tested: Tested) -> bool:
        names = {self.name, *_TOLD_BY.get(self.name, ())} if self.place == "own" else ()
        return any((self.node, n) in tested.columns for n in names) or super().gives_away(tested)


class Tag(OfWord):
    kind = sql = in_grex = "upos"
    plainness, places = 50, _FAMILY

    @property
    def sort(self) -> Sort:
        return "tag" if self.place == "own" else "other"

    def remoteness(self, role: Role) -> float:
        further = NEVER if self.value in _UNCLASSIFIED else role.asked == "order" and role.governs
        return super().remoteness(role) + further

    @property
    def awkwardness(self) -> float | None:
        return 2 if (self.place, self.value) == ("own", "PRON") else super().awkwardness


class TagGroup(OfWord):
    kind, called, plainness, places = "class", "upos", 60, _FAMILY
    sql = "CASE {} END".format(
        " ".join(f"WHEN {among('upos', tags)} THEN '{'|'.join(tags)}'" for tags in SIMILAR_TAGS)
    )

    @property
    def test(self) -> str:
        return f"upos={self.value}"

    @property
    def variable(self) -> Hashable:
        return None

    def remoteness(self, role: Role) -> float:
        return super().remoteness(role) + 1.5


class Feature(OfWord):
    kind = sql = "feats"
    plainness, places = 70, _FAMILY

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        if context.is_full:
            return place == "own" or (place == "parent" and len(context.nodes) == 1)
        return context.lists(place) if context.is_grex else place in cls.places

    def remoteness(self, role: Role) -> float:
        known, echo = _ELSEWHERE, _ECHO
        if role.asked == "order":
            known, echo = _OF_GOVERNORS if role.governs else _OF_DEPENDENTS, UNLIKELY
        elif role.is_inflected and self.place == "own":
            known, echo = _OF_INFLECTED, UNLIKELY
        further = known.get(self.name.split("__")[0], echo)
        further += 3.5 * self.is_unmarked
        # Several values, as in Gender=Fem,Neut, only say that a form is ambiguous.
        if self.name in _NOTES or (further and "," in self.value):
            return NEVER
        return super().remoteness(role) + further * (1 + (self.place != "own"))

    @property
    def is_unmarked(self) -> bool:
        return f"{self.name}={self.value}" in _UNMARKED

    @property
    def annotations(self) -> tuple[str, ...]:
        return (self.name,)

    @classmethod
    def read(cls, context: Context, key: Key) -> Attribute | None:
        name, value = name_and_value(key.item)
        if not name or name in (*WORD_COLUMNS, "textform", "wordform"):
            return None
        name = MISC_PREFIX + name if key.kind == "misc" and is_morphological(name) else name
        return Feature(key.node, key.place, name, value, context.neighbour(key.place))

    def gives_away(self, tested: Tested) -> bool:
        # Wherever it stands: a determiner's Number is its noun's.
        return self.name.split("__")[0] in tested.features or super().gives_away(tested)


class Miscellany(Feature):
    """MISC is searched where Grex asks, or where a request for a feature would find it too."""

    kind = sql = "misc"

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        if not context.is_grex:
            return super().is_searched(context, place) and bool(also_in_feats(context))
        names = {name for kind, name in context.inventory if kind == "misc"} - {"wordform"}
        return any(context.lists(place, MISC_PREFIX * is_morphological(n) + n) for n in names)

    @classmethod
    def offered(cls, context: Context, counts: Mapping[Key, int]) -> dict[Key, Attribute]:
        found, shared = super().offered(context, counts), also_in_feats(context)
        return {key: a for key, a in found.items() if context.is_grex or a.name in shared}


class TaggedLemma(OfWord):
    kind, called, plainness, places = "tagged_lemma", "lemma", 120, _FAMILY

    @classmethod
    def columns(cls, context: Context, place: str) -> Mapping[str, str]:
        value = "lemma || '/' || upos"
        # A pair's governor has words enough. Those above it would only make lists of topics.
        is_near = place == "own" or len(context.nodes) == 1
        if not (context.study.lemmas or (context.wants("lemmas") and is_near)):
            value = f"CASE WHEN {among('upos', CLOSED_CLASSES)} THEN {value} END"
        return {cls.kind: value} if cls.is_searched(context, place) else {}

    @classmethod
    def offered(cls, context: Context, counts: Mapping[Key, int]) -> dict[Key, Attribute]:
        if context.is_full:
            # Most words are too rare for any list, and the more so the larger the scope.
            least = min(2 + sum(counts.values()) // 15_000, 5)
            counts = {key: count for key, count in counts.items() if count >= least}
        return super().offered(context, counts)

    @property
    def test(self) -> str:
        return f"lemma={'|'.join(map(quote, self.lemmas))}, upos={quote(self.tag)}"

    @property
    def lemmas(self) -> list[str]:
        return [value.rpartition("/")[0] for value in self.values]

    @property
    def tag(self) -> str:
        return self.value.rpartition("/")[2]

    @property
    def pattern(self) -> str:
        if not self.also:
            return f"{self.path}={self.value}"
        return f"{self.path}={'|'.join(self.lemmas)}/{self.tag}"

    @property
    def variable(self) -> Hashable:
        return self.path, self.tag

    def remoteness(self, role: Role) -> float:
        # Which pronoun or auxiliary fails to agree, or lacks a case, tells how it was tagged.
        if role.is_inflected and self.place == "own" and self.tag in ("PRON", "AUX"):
            return NEVER
        # A list of nouns is more often a list of topics than a class of the grammar.
        further = {"VERB": 2, "NOUN": 5, "NUM": 5, "PROPN": UNLIKELY, "PRON": 2}.get(self.tag, 1)
        if role.asked == "agreement" and (self.place, self.tag) == ("own", "NOUN"):
            further = 2  # collective nouns and quantities
        return NEVER if self.tag in _UNCLASSIFIED else super().remoteness(role) + further

    @property
    def awkwardness(self) -> float | None:
        return None

    def follows_from(self, tested: Tested) -> bool:
        return self.tag == "PUNCT" and self.place != "own"


def name_and_value(item: str) -> tuple[str | None, str]:
    """The name is as a request spells it, if one can."""
    name, _, value = item.partition("=")
    name = re.sub(r"\[([a-z0-9]+)\]$", r"__\1", name)
    return name if value and re.fullmatch(r"[^\W_](?:[\w:-]*\w)?", name) else None, value


def also_in_feats(context: Context) -> set[str]:
    in_misc = (name for kind, name in context.inventory if kind == "misc")
    return {n for n in in_misc if ("feats", n) in context.inventory and not is_morphological(n)}
