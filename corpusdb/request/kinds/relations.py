"""Annotated discourse relations: `relation { R [label=causal] }`."""

from collections.abc import Mapping
from typing import ClassVar

from sqlglot import exp, parse_one

from corpusdb.request import build as sql
from corpusdb.request.joins import Graph, Table
from corpusdb.request.kinds.kind import Link, NodeKind, labels_of
from corpusdb.request.kinds.spans import CONNECTIVES
from corpusdb.request.syntax import Clause, Edge

LABELS = ("label", "orig_label", "core_label")
MARKING = ("implicit", "rel_type")
PREDICTED = ("predicted", "correct")
_OF_UNITS = "upos lemma rel verbform tense mood person number subject object auxiliary negated size"
_PREDICTION = """
    SELECT CASE
        WHEN count(DISTINCT experiment) > 1 THEN error(
            'Several experiments hold predictions. Name one, as in R.{column}__' || min(experiment))
        ELSE arg_min({column}, preference) END
    FROM relation_predictions AS p
    WHERE p.relation = relation_attributes.relation AND {wanted} IN (
        '', experiment, strategy,
        regexp_replace(experiment || '__' || strategy, '[^\\w-]', '_', 'g'),
        regexp_replace(experiment, '[^\\w-]', '_', 'g'))
"""
_UNIT = "SELECT relation AS source, span{0} AS target FROM relations"
# With both units joined, DuckDB 2.0.1 takes the two links for one subplan, in any client.
_HEAD = """
    SELECT r.relation AS source, head AS target FROM relations AS r JOIN spans ON span = r.span{0}
"""
_CONNECTIVES = f"""
    SELECT DISTINCT relation AS source, target
    FROM (SELECT relation, unnest([span1, span2]) AS unit FROM relations)
    JOIN ({CONNECTIVES}) AS inside ON inside.source = unit
"""


class Relations(NodeKind):
    name, opening, table = "relation", "relation", "relation_attributes"
    identity = place = "relation"
    can_open = True
    view_columns = LABELS
    attributes = (
        *LABELS,
        *MARKING,
        *("direction", "kind", "same_sentence", "sentences_apart"),
        *(f"unit{unit}_{name}" for unit in (1, 2) for name in _OF_UNITS.split()),
    )
    links: ClassVar[Mapping[str, Link]] = {
        **{f"unit{n}": Link("span", _UNIT.format(n)) for n in (1, 2)},
        **{f"head{n}": Link("word", _HEAD.format(n), False) for n in (1, 2)},
        "connective": Link("span", _CONNECTIVES, False),
    }
    pending: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(
            PREDICTED, "{corpus} has no such predictions. `corpusdb discourse evaluate` makes them."
        ),
        "implicit": "It is not yet known which relations of {corpus} are implicit. "
        "Run `corpusdb discourse project --corpus {corpus}`.",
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

    def claims(self, name: str, clause: Clause, graph: Graph) -> bool:
        labels = labels_of(clause) if isinstance(clause, Edge) and clause.governor == name else ()
        return any(label in self.links and label != "connective" for label in labels)

    def feature(self, node: Table, name: str) -> tuple[exp.Expr, bool]:
        """`predicted__NAME` reads one experiment or system, and `predicted` the only experiment."""
        column, _, system = name.partition("__")
        if column not in PREDICTED:
            return super().feature(node, name)
        wanted = sql.to_sql(sql.value(system))
        query = _PREDICTION.format(column=column, wanted=wanted)
        return node.derive(name, exp.Subquery(this=parse_one(query, dialect="duckdb"))), False
