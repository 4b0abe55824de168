"""Words, with the anchor and any empty nodes: `pattern { X [upos=NOUN] }`."""

from sqlglot import exp

from corpusdb.request.features import WORD_COLUMNS, stored_feature
from corpusdb.request.joins import Graph, Table
from corpusdb.request.kinds.kind import NodeKind
from corpusdb.request.syntax import Clause


class Words(NodeKind):
    name, opening, can_open, table = "word", "pattern", True, "nodes"
    identity, place = "node", "position"
    view_columns = ("id", "form", "lemma", "upos")

    def claims(self, name: str, clause: Clause, graph: Graph) -> bool:
        return False

    def feature(self, node: Table, name: str) -> tuple[exp.Expr, bool]:
        is_column = name in WORD_COLUMNS
        return node[name] if is_column else node.derive(name, stored_feature(name)), False
