"""PARSEME's multiword expressions: `pattern { E [label=VID]; E -[parseme=MWE]-> W }`."""

from collections.abc import Mapping
from typing import ClassVar

from sqlglot import exp

from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.joins import Graph, Table
from corpusdb.request.kinds.kind import Link
from corpusdb.request.kinds.spans import Spans

_WORDS = "SELECT span AS source, node AS target FROM span_words WHERE kind = 'expression'"


class Expressions(Spans):
    name = opening = "expression"
    view_columns, attributes = ("label", "text"), ()
    links: ClassVar[Mapping[str, Link]] = {"MWE": Link("word", _WORDS)}
    leaves_sentence = False

    def claims(self, name: str, clause: syntax.Clause, graph: Graph) -> bool:
        """Grew has one kind of node, of which only these have a label."""
        is_edge = isinstance(clause, syntax.Edge)
        owner = getattr(clause, "governor" if is_edge else "name", None)
        return graph.has_expressions and any(
            isinstance(test.term, syntax.Feature)
            and (test.term.owner or owner) == name
            and test.term.names[0] in (("parseme",) if is_edge else ("parseme", "label"))
            and test.operator != "absent"
            for test in syntax.tests_in(clause)
        )

    def feature(self, node: Table, name: str) -> tuple[exp.Expr, bool]:
        if name in ("size", "__out__", "__id__"):
            return super().feature(node, name)
        if name in Spans.attributes:
            return node[name], False
        return sql.value("MWE") if name == "parseme" else sql.cast(exp.Null(), "TEXT"), False

    def restriction(self, node: Table) -> list[exp.Expr]:
        return [sql.op(node["kind"], "=", self.name)]
