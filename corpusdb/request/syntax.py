"""The syntax tree of a request."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

META = "meta"
ANY = "*"
ANCHOR = "__0__"
"""The form of the node that opens each sentence."""
_NUMERIC_FEATURES = [("__id__",), ("__out__",)]


class Regex(NamedTuple):
    """In RE2's syntax. `marks_words` says that it expects word edges marked in the value."""

    re2: str
    marks_words: bool = False
    spelling: str = ""
    """As the request has it."""


@dataclass(frozen=True)
class Values:
    values: tuple[str, ...]


@dataclass(frozen=True)
class Feature:
    """The first of `names` that a node, an edge or `meta` has. In brackets there is no owner."""

    owner: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Measure:
    function: str
    nodes: tuple[str, ...]


@dataclass(frozen=True)
class Derived:
    """A clustering key, tested as a feature is: `key(X <-> Y) = "det"`."""

    key: "Key"


Term = Feature | Measure | Derived


@dataclass(frozen=True)
class Test:
    """`operator` is a comparison or `~`, or else "present" or "absent" with no operand."""

    term: Term
    operator: str
    operand: Term | Values | Regex | None = None


NOT_ANCHOR = Test(Feature("", ("form",)), "<>", Values((ANCHOR,)))


@dataclass(frozen=True)
class Node:
    """A node passes every item of some bracket. In an item, the first feature present decides."""

    name: str
    brackets: tuple[tuple[tuple[Test, ...], ...], ...]


@dataclass(frozen=True)
class Edge:
    governor: str
    dependent: str
    tests: tuple[Test, ...]
    name: str | None = None


@dataclass(frozen=True)
class Order:
    """Between nodes or edges. The operator is `<`, `<<`, `><`, `<>` or `->>`."""

    left: str
    operator: str
    right: str
    tests: tuple[Test, ...] = ()
    """What each edge of a path must pass."""


@dataclass(frozen=True)
class Structure:
    property: str
    holds: bool


Clause = Node | Edge | Order | Test | Structure


class Block(NamedTuple):
    """`with` if `holds`, else `without`."""

    clauses: tuple[Clause, ...]
    holds: bool = True


Condition = tuple[Block, ...]


class Request(NamedTuple):
    pattern: tuple[Clause, ...]
    filters: Condition = ()
    opening: str = "pattern"
    """The keyword of its first block, which says what kind of node it is about."""

    def narrowed(self, condition: Condition) -> "Request":
        return self._replace(filters=self.filters + condition)

    @property
    def nodes(self) -> list[str]:
        return declared_nodes(self.pattern)

    @property
    def clauses(self) -> list[Clause]:
        return [*self.pattern, *clauses_in(self.filters)]


@dataclass(frozen=True)
class Combined:
    """A key made of others: a sum (`+`), a difference (`-`) or a tuple (`,`)."""

    operator: str
    keys: tuple["Key", ...]


@dataclass(frozen=True)
class Piece:
    term: Term
    separator: str
    index: int


@dataclass(frozen=True)
class Bins:
    term: Term
    gap: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class WordOrder:
    nodes: tuple[str, ...]


@dataclass(frozen=True)
class Relation:
    governor: str
    dependent: str
    both_ways: bool


@dataclass(frozen=True)
class Frame:
    """The set of a node's outgoing labels: those among `labels`, or else all but punctuation."""

    node: str
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Whether:
    condition: Condition


Key = Term | Combined | Piece | Bins | WordOrder | Relation | Frame | Whether


def declared_nodes(clauses: tuple[Clause, ...]) -> list[str]:
    """In order of appearance."""
    names: list[str] = []
    for clause in clauses:
        if isinstance(clause, Node):
            names.append(clause.name)
        elif isinstance(clause, Edge):
            names += [clause.governor, clause.dependent]
    return [name for name in dict.fromkeys(names) if name != ANY]


def clauses_in(condition: Condition) -> list[Clause]:
    return [clause for block in condition for clause in block.clauses]


def read_by(key: Key) -> list[Clause]:
    """Clauses that name all that a key's value depends on."""
    match key:
        case Whether():
            return clauses_in(key.condition)
        case Combined():
            return [clause for part in key.keys for clause in read_by(part)]
        case Piece() | Bins():
            return read_by(key.term)
        case Derived():
            return read_by(key.key)
        case WordOrder():
            return [Order(left, "<<", right) for left, right in pairwise(key.nodes)]
        case Frame():
            parts = Values(tuple(re.split("[:@$/]", label)[0] for label in key.labels))
            return [
                Edge(key.node, ANY, (Test(Feature("", ("1",)), "=", parts),) * bool(key.labels))
            ]
        case Relation():
            down, up = Edge(key.governor, key.dependent, ()), Edge(key.dependent, key.governor, ())
            return [down, up] if key.both_ways else [down]
    return [Test(key, "present")]


def is_numeric(key: Key) -> bool:
    """Whether a key's values are numbers, as far as its spelling tells."""
    if isinstance(key, Feature):
        return key.owner != META and key.names in _NUMERIC_FEATURES
    return isinstance(key, Measure) or (isinstance(key, Combined) and key.operator != ",")


def underived(clauses: Iterable[Clause]) -> Iterator[Clause]:
    """The clauses, with what each `key(…)` reads in its place."""
    for clause in clauses:
        if isinstance(clause, Test) and isinstance(clause.term, Derived):
            yield from read_by(clause.term)
        else:
            yield clause


def names_in(clause: Clause) -> set[str]:
    """The nodes and edges that a clause is about."""
    match clause:
        case Node():
            return {clause.name}
        case Edge():
            return {clause.governor, clause.dependent} - {ANY}
        case Order():
            return {clause.left, clause.right}
        case Structure():
            return set()
    names: set[str] = set()
    for term in (clause.term, clause.operand):
        if isinstance(term, Feature | Measure):
            names.update(term.nodes if isinstance(term, Measure) else [term.owner])
        elif isinstance(term, Derived):
            names.update(*map(names_in, read_by(term)))
    return names - {META}


def on_metadata(request: Request) -> Request:
    """What a request with nodes asks of its sentences' metadata alone."""

    def is_on_metadata(clause: Clause) -> bool:
        return bool(request.nodes) and isinstance(clause, Test) and not names_in(clause)

    return Request(
        tuple(filter(is_on_metadata, request.pattern)),
        tuple(block for block in request.filters if all(map(is_on_metadata, block.clauses))),
    )


def tests_in(clause: Clause) -> Iterator[Test]:
    if isinstance(clause, Test):
        yield clause
    elif isinstance(clause, Edge | Order):
        yield from clause.tests
    elif isinstance(clause, Node):
        yield from (test for bracket in clause.brackets for item in bracket for test in item)


def quote(value: str) -> str:
    r"""A value as a request must spell it.

    >>> print(quote("Sing"), quote("été"), quote('"'))
    Sing "été" "\""
    """
    if value.isascii() and value.isalpha() and (value.istitle() or value.isupper()):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
