"""An attribute of an occurrence: how it reads, and the Grew clauses that test it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from corpusdb.request.features import MISC_PREFIX, is_morphological
from corpusdb.request.syntax import quote
from corpusdb.rules.study import PLACES

# Among equal patterns, the one made of earlier kinds is the simpler wording.
KINDS = (
    "clause",
    "rel",
    "base",
    "label",
    "deep",
    "upos",
    "class",
    "feature",
    "position",
    "has_child",
    "weight",
    "length",
    "tagged_lemma",
    "lemma",
    "xpos",
    "form",
    "wordform",
    "textform",
    "meta",
)
LABEL_KINDS = ("rel", "base", "label", "deep")
_NAMES = {"base": "rel", "class": "upos", "tagged_lemma": "lemma"}
_GREX_NAMES = {"rel": "rel_shallow", "deep": "rel_deep"}
_NEIGHBOURS = {"own": "", "parent": "G", "child": "D", "prev": "P", "next": "N", "meta": ""}
_NOT_ANCHOR = '[form<>"__0__"]'


@dataclass(frozen=True)
class Predictor:
    """A column of the matrix, in the three ways that it is written."""

    pattern: str
    blocks: str
    grex: str


class Attribute(NamedTuple):
    node: str
    place: str
    kind: str
    name: str
    value: str

    @classmethod
    def of(cls, node: str, place: str, kind: str, item: str) -> "Attribute | None":
        """From a row of the feature query. None if no request could spell it."""
        if kind not in ("feats", "misc", "meta"):
            return cls(node, place, kind, _NAMES.get(kind, kind), item)
        name, _, value = item.partition("=")
        name = re.sub(r"\[([a-z0-9]+)\]$", r"__\1", name)
        if not value or not re.fullmatch(r"[^\W_](?:[\w:-]*\w)?", name):
            return None
        if kind != "meta" and name in ("form", "lemma", "upos", "xpos", "textform", "wordform"):
            return None
        name = MISC_PREFIX + name if kind == "misc" and is_morphological(name) else name
        return cls(node, place, "meta" if kind == "meta" else "feature", name, value)

    @property
    def path(self) -> str:
        """Such as `X.child.upos`: what `exclude` is matched against."""
        if self.kind == "meta":
            return f"meta.{self.name}"
        return ".".join(filter(None, [self.node, self.place * (self.place != "own"), self.name]))

    @property
    def grex_name(self) -> str:
        return _GREX_NAMES.get(self.kind, self.name)

    @property
    def simplicity(self) -> tuple[object, ...]:
        return (*PLACES, "meta").index(self.place), KINDS.index(self.kind), self

    def predictor(self, scope_nodes: Collection[str]) -> Predictor:
        owner = "sentence" if self.kind == "meta" else f"node:{self.node}"
        grex = f"{owner}:{self.place}:{self.grex_name}={self.value}"
        return Predictor(f"{self.path}={self.value}", self._blocks(scope_nodes), grex)

    def _blocks(self, scope_nodes: Collection[str]) -> str:
        x, other = self.node, _NEIGHBOURS[self.place] or "G"
        while other in scope_nodes or f"{other}$" in scope_nodes:
            other += other[0]
        if self.kind == "meta":
            clauses = f"meta.{self.name} = {quote(self.value)}"
        elif self.kind == "has_child":
            return f"without {{ {x} -> * }}"
        elif self.kind == "weight":
            clauses = _in_bin(f"proj_size({x})", self.value)
        elif self.kind == "length":
            edge = f"{other}$ -> {x}; {other}$ {_NOT_ANCHOR}"
            clauses = f"{edge}; {_in_bin(f'length({other}$,{x})', self.value)}"
        elif self.kind in LABEL_KINDS:
            ends = ("*", x) if self.place == "own" else (x, other)
            clauses = f"{ends[0]} -[{self._label()}]-> {ends[1]}"
        elif self.place == "own":
            clauses = f"{x} [{self._test()}]"
        else:
            clauses = self._neighbour(x, other)
        return f"with {{ {clauses} }}"

    def _neighbour(self, x: str, other: str) -> str:
        # Grex gives the side of a governor even where that is a node of the scope.
        if self.kind == "position":
            order = f"{other}$ << {x}" if self.value == "before" else f"{x} << {other}$"
            return f"{other}$ -> {x}; {other}$ {_NOT_ANCHOR}; {order}"
        tie = {"parent": f"{other} -> {x}", "child": f"{x} -> {other}"}
        tie |= {"prev": f"{other} < {x}", "next": f"{x} < {other}"}
        return f"{tie[self.place]}; {other} [{self._test()}]"

    def _test(self) -> str:
        if self.kind == "class":
            return f"upos={self.value}"
        if self.kind == "tagged_lemma":
            lemma, _, upos = self.value.rpartition("/")
            return f"lemma={quote(lemma)}, upos={quote(upos)}"
        return f"{self.name}={quote(self.value)}"

    def _label(self) -> str:
        def spelled(label: str) -> str:
            return label if re.fullmatch(r"\w[\w:@$/.-]*", label) else quote(label)

        if self.kind == "rel":
            first, _, second = self.value.partition(":")
            return f"1={spelled(first)}, " + (f"2={spelled(second)}" if second else "!2")
        return {"base": "1=", "deep": "deep=", "label": ""}[self.kind] + spelled(self.value)


def _in_bin(measure: str, bounds: str) -> str:
    """
    >>> _in_bin("proj_size(X)", "2-3")
    'proj_size(X) >= 2; proj_size(X) <= 3'
    """
    low, _, high = bounds.rstrip("+").partition("-")
    if bounds.isdigit():
        return f"{measure} = {low}"
    return f"{measure} >= {low}" + (f"; {measure} <= {high}" if high else "")
