"""The syntax tree of a request."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

META = "meta"
ANY = "*"


class Regex(NamedTuple):
    """In RE2's syntax. `marks_words` says that it expects word edges marked in the value."""

    re2: str
    marks_words: bool = False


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


Term = Feature | Measure


@dataclass(frozen=True)
class Test:
    """`operator` is a comparison, or else "present" or "absent" with no operand."""

    term: Term
    operator: str
    operand: Term | Values | Regex | None = None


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
class Whether:
    condition: Condition


Key = Term | Combined | Piece | Bins | WordOrder | Relation | Whether


def declared_nodes(clauses: tuple[Clause, ...]) -> list[str]:
    """In order of appearance."""
    names: list[str] = []
    for clause in clauses:
        if isinstance(clause, Node):
            names.append(clause.name)
        elif isinstance(clause, Edge):
            names += [clause.governor, clause.dependent]
    return [name for name in dict.fromkeys(names) if name != ANY]


def tests_in(clause: Clause) -> Iterator[Test]:
    if isinstance(clause, Test):
        yield clause
    elif isinstance(clause, Edge):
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
