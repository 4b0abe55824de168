"""Words, with the anchor and any empty nodes: `pattern { X [upos=NOUN] }`."""

from collections.abc import Sequence

from sqlglot import exp

from corpusdb.request.features import WORD_COLUMNS, stored_feature
from corpusdb.request.joins import Table
from corpusdb.request.kinds.kind import NodeKind
from corpusdb.request.syntax import Clause


class Words(NodeKind):
    name, opening, table = "word", "pattern", "nodes"
    identity, place = "node", "position"
    view_columns = ("id", "form", "lemma", "upos")

    def feature(self, node: Table, name: str) -> exp.Expr:
        return node[name] if name in WORD_COLUMNS else node.derive(name, stored_feature(name))

    def admit(self, clauses: Sequence[Clause], nodes: int) -> None:
        """Words have every link."""

    def require_tree(self) -> None:
        """They are the tree."""
