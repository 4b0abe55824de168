"""Annotated discourse relations: `relation { R [label=causal] }`."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from sqlglot import exp

from corpusdb.errors import RequestError, nearest
from corpusdb.request.joins import Table
from corpusdb.request.kinds.kind import NodeKind
from corpusdb.request.syntax import Clause, Edge, Order

LABELS = ("label", "orig_label", "core_label")
MARKING = ("implicit", "rel_type")
_OF_UNITS = "upos lemma rel verbform tense mood person number subject object auxiliary negated size"


class Relations(NodeKind):
    name, opening, table = "relation", "relation", "relation_attributes"
    identity = place = "relation"
    view_columns = LABELS
    attributes = (
        *LABELS,
        *MARKING,
        *("direction", "kind", "same_sentence", "sentences_apart"),
        *(f"unit{unit}_{name}" for unit in (1, 2) for name in _OF_UNITS.split()),
    )
    pending: ClassVar[Mapping[str, str]] = {
        "implicit": "It is not yet known which relations of {corpus} are implicit. "
        "Run `corpusdb discourse project --corpus {corpus}`."
    }
    corpora = "SELECT DISTINCT corpus FROM relations WHERE source = 'annotated'"
    listing = """
        SELECT
            r.relation,
            generate_series(a.sentence, a.last_sentence)
                || generate_series(b.sentence, b.last_sentence) AS sentences,
            MAP {'unit1': a.head, 'unit2': b.head} AS marked,
            r.corpus, r.document, r.label, a.text AS unit1, b.text AS unit2
        FROM relations AS r JOIN spans AS a ON a.span = r.span1 JOIN spans AS b ON b.span = r.span2
    """
    headings = ("corpus", "document", "relation")
    contents = ("label", "unit1", "unit2")

    def feature(self, node: Table, name: str) -> exp.Expr:
        if name not in self.attributes:
            hint = nearest(name, self.attributes) or f" The view {self.table} lists them."
            raise RequestError(f"A relation has no attribute {name}.{hint}")
        return node[name]

    def admit(self, clauses: Sequence[Clause], nodes: int) -> None:
        if nodes != 1 or any(isinstance(clause, Edge | Order) for clause in clauses):
            self.require_tree()

    def require_tree(self) -> None:
        raise RequestError(
            "A relation scope has one node, the relation, with tests such as R [unit2_tense=Past]."
        )
