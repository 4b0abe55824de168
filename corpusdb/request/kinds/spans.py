"""Discourse units and connectives, which the links of a relation lead to."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from sqlglot import exp

from corpusdb.request.joins import Graph, Table
from corpusdb.request.kinds.kind import Link, NodeKind
from corpusdb.request.syntax import Clause

CONNECTIVES = """
    SELECT words.span AS source, connectives.span AS target
    FROM span_words AS words JOIN spans AS connectives ON connectives.head = words.node
    WHERE connectives.kind = 'connective' AND words.kind <> 'connective'
"""


class Spans(NodeKind):
    name = opening = identity = place = "span"
    table, marked = "span_attributes", "nodes"
    view_columns = ("kind", "text")
    attributes: Sequence[str] = ("kind", "label", "text", "lexicon", "discontinuous")
    links: ClassVar[Mapping[str, Link]] = {
        "word": Link("word", "SELECT span AS source, node AS target FROM span_words"),
        "head": Link("word", "SELECT span AS source, head AS target FROM spans", False),
        "connective": Link("span", CONNECTIVES, False),
    }

    def claims(self, name: str, clause: Clause, graph: Graph) -> bool:
        return False

    def feature(self, node: Table, name: str) -> tuple[exp.Expr, bool]:
        return (node["size"], True) if name in ("size", "__out__") else super().feature(node, name)
