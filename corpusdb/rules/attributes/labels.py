"""The label by which a node, or one of its dependents, is attached."""

import re
from collections.abc import Hashable, Mapping

from corpusdb.learn.outline.language import Sort
from corpusdb.request.syntax import Edge, Feature, Values, quote
from corpusdb.rules.attributes.attribute import NEVER, UNLIKELY, Attribute, Context, Role
from corpusdb.rules.attributes.tested import Tested

SHALLOW = "concat_ws(':', rel, subrel)"
# The guidelines attach these to the first word, whatever the language.
_RIGHTWARD = {"conj", "flat", "fixed", "appos", "goeswith", "list"}
# How remote it is to have a dependent. The first make a construction, and others come with one.
_MARKERS = dict.fromkeys(("case", "mark", "det", "aux", "cop", "expl"), 1.0)
_OF_GOVERNORS = _MARKERS | {"obj": 1, "comp": 1.5, "nsubj": 2.5, "subj": 2.5, "csubj": 2.5}
_OF_GOVERNORS |= {"iobj": 2.5, "nmod": 2.5, "amod": 2.5, "udep": 4, "obl": 4, "advmod": 4}
# Any other dependent of a phrase that moves only adds to its weight.
_OF_DEPENDENTS = {"case": 1, "mark": 1} | dict.fromkeys(
    ("det", "aux", "conj", "acl", "nsubj", "subj"), 3.5
)
_ELSEWHERE = _OF_GOVERNORS | dict.fromkeys(("nummod", "clf", "nmod", "amod", "acl", "mod"), 1.5)
_ELSEWHERE |= {"conj": 2.5, "compound": 3, "udep": 2.5, "appos": 3, "ccomp": 4, "xcomp": 4}
_AGAINST_AGREEMENT = {"conj": 1, "nummod": 1, "case": 2, "det": 2, "expl": 1, "cop": 2, "nmod": 3}
# Only relations of one kind make a set.
_KINDS = (
    ("acl", "advcl", "ccomp", "csubj", "xcomp"),
    ("root", "conj", "parataxis"),
    ("appos", "vocative", "discourse", "dislocated"),
    ("nsubj", "obj", "iobj", "obl"),
)
# A later phrase is attached to the lower verb, so a clausal complement only seems to front it.
_ATTACHING = ("xcomp", "ccomp")
# Conjuncts are alike without agreeing, and a compound's parts are tagged alike.
_ALIKE = ("conj", "appos", "compound", "parataxis")
# They say that a word is a piece of something else, or that the annotator could not tell.
_NO_SYNTAX = ("dep", "unk", "goeswith", "reparandum", "orphan", "list", "fixed", "flat")


class OfEdge(Attribute):
    places = ("own", "child")

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        return place in cls.places and super().is_searched(context, place)

    @property
    def test(self) -> str:
        return _spelled(self.value)

    @property
    def clauses(self) -> str:
        top, below = ("*", self.node) if self.place == "own" else (self.node, self.other)
        return f"{top} -[{self.test}]-> {below}"

    @property
    def sort(self) -> Sort:
        return "relation" if self.place == "own" else "other"

    def remoteness(self, role: Role) -> float:
        # A subtype names a node's construction. Of a dependent, the relation is enough.
        is_whole = self.name == "label"
        first = _first_part(self.value)
        if first in _ATTACHING and self.place != "own" and role.asked == "order":
            return NEVER
        if self.place != "own":
            return _of_dependents(role).get(first, UNLIKELY) + 0.25 * is_whole
        if first in _NO_SYNTAX:
            return NEVER
        is_parallel = role.asked == "agreement" and first in _ALIKE
        return 0.25 * (not is_whole) + 4 * is_parallel

    @property
    def awkwardness(self) -> float | None:
        if self.place == "own":
            return 1 if self.value == "root" else 5
        return 0.5

    @property
    def annotations(self) -> tuple[str, ...]:
        return (self.value,)

    def follows_from(self, tested: Tested) -> bool:
        first = _first_part(self.value)
        if self.place == "own":
            return first in _RIGHTWARD and self.node in tested.sided
        return first == "punct"

    def gives_away(self, tested: Tested) -> bool:
        if self.place == "own" and self.node in tested.labelled:
            return True
        side = "parent" if self.place == "own" else self.place
        looked_for = tested.neighbours.get(self.node, ())
        return any(where == side and self.may_pass(edge) for where, edge in looked_for)

    def may_pass(self, edge: Edge) -> bool:
        """Whether an edge clause could take this label, as far as its first part tells."""
        for test in edge.tests:
            is_on_first = isinstance(test.term, Feature) and test.term.names[0] in ("1", "label")
            if is_on_first and test.operator == "=" and isinstance(test.operand, Values):
                return _first_part(self.value) in map(_first_part, test.operand.values)
        return True


class ShallowRelation(OfEdge):
    """SUD's `comp:obj`."""

    kind, in_grex, plainness = "rel", "rel_shallow", 10
    sql = f"CASE WHEN head IS NOT NULL THEN {SHALLOW} END"

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        return (context.is_grex or context.is_sud) and super().is_searched(context, place)

    @property
    def test(self) -> str:
        first, _, second = self.value.partition(":")
        if not second:
            return f"1={'|'.join(map(_spelled, self.values))}, !2"
        seconds = (_spelled(value.partition(":")[2]) for value in self.values)
        return f"1={_spelled(first)}, 2={'|'.join(seconds)}"

    @property
    def variable(self) -> Hashable:
        first, colon, _ = self.value.partition(":")
        return (self.path, first * bool(colon)) if self.place == "own" else None


class UniversalRelation(OfEdge):
    """UD's `nsubj`, whatever its subtype."""

    kind, called, plainness = "base", "rel", 20
    sql = "CASE WHEN head IS NOT NULL THEN rel END"

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        return not context.is_sud and super().is_searched(context, place)

    @property
    def test(self) -> str:
        return f"1={'|'.join(map(_spelled, self.values))}"

    @property
    def variable(self) -> Hashable:
        kind = next((kind for kind in _KINDS if self.value in kind), None)
        return (self.path, kind) if self.place == "own" and kind else None


class WholeLabel(OfEdge):
    """Where it says more than the relation."""

    kind, plainness = "label", 30

    @classmethod
    def columns(cls, context: Context, place: str) -> Mapping[str, str]:
        relation = SHALLOW if context.is_sud else "rel"
        value = f"CASE WHEN head IS NOT NULL AND deprel <> {relation} THEN deprel END"
        return {cls.kind: value} if cls.is_searched(context, place) else {}


class DeepLabel(OfEdge):
    kind, in_grex, plainness = "deep", "rel_deep", 40
    sql = "CASE WHEN head IS NOT NULL THEN deep END"

    @classmethod
    def is_searched(cls, context: Context, place: str) -> bool:
        return context.is_grex and super().is_searched(context, place)

    @property
    def test(self) -> str:
        return f"deep={_spelled(self.value)}"


def _of_dependents(role: Role) -> Mapping[str, float]:
    if role.asked == "order":
        return _OF_GOVERNORS if role.governs else _OF_DEPENDENTS
    return _AGAINST_AGREEMENT if role.asked == "agreement" else _ELSEWHERE


def _spelled(label: str) -> str:
    return label if re.fullmatch(r"\w[\w:@$/.-]*", label) else quote(label)


def _first_part(label: str) -> str:
    return re.split("[:@$/]", label.removeprefix("E:"))[0]
