"""Clauses on where things stand: precedence, dominance, and edges as spans."""

from itertools import pairwise

from sqlglot import exp, parse_one

from corpusdb.errors import RequestError
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.bindings import Bindings, BoundEdge
from corpusdb.request.joins import Table

_PATHS = """
WITH RECURSIVE paths(sentence, top, node) AS (
    SELECT sentence, node, node FROM nodes
    UNION
    SELECT e.sentence, paths.top, e.node FROM paths JOIN {} AS e ON e.governor = paths.node
)
SELECT sentence, top, node FROM paths
"""


def add_order(match: Bindings, clause: syntax.Order) -> None:
    if clause.operator in ("><", "<>") or (clause.operator == "<<" and clause.right in match.edges):
        match.joins.conditions += _spans(match, clause)
        return
    left, right = match.word(clause.left), match.word(clause.right)
    same_sentence = sql.op(right["sentence"], "=", left["sentence"])
    if clause.operator == "<<":
        match.joins.conditions.append(sql.op(match.position(left), "<", match.position(right)))
    elif clause.operator == "<":
        is_next = sql.op(match.position(right), "=", sql.op(match.position(left), "+", 1))
        if match.graph.enhanced:
            match.joins.link(left, right, sql.all_of([same_sentence, is_next]))
        else:
            match.joins.link(left, right, is_next)
            if not match.implied.excludes_anchor(clause.right):
                match.joins.conditions.append(sql.op(right["id"], ">", 0))
    elif match.graph.enhanced or clause.tests:
        paths = match.joins.add("path", _paths(match, clause.tests))
        match.joins.link(paths, left, sql.op(paths["top"], "=", left["node"]))
        match.joins.link(paths, right, sql.op(paths["node"], "=", right["node"]))
    else:
        last = sql.op(left["preorder"], "+", left["descendants"])
        below = [
            sql.op(right["preorder"], ">=", left["preorder"]),
            sql.op(right["preorder"], "<=", last),
        ]
        match.joins.link(left, right, sql.all_of([same_sentence, *below]))


def _paths(match: Bindings, tests: tuple[syntax.Test, ...]) -> exp.Expr:
    """Dominance is no interval where enhanced edges make cycles, or labels are chosen."""
    source = "graph_edges" if match.graph.enhanced else "nodes"
    # Spark knows the plain form by its name, and refuses any other.
    text = _PATHS.format(source).replace("paths", "chosen_paths" if tests else "paths")
    paths = parse_one(text, dialect="duckdb")
    edge = Table(exp.to_identifier("e"), source)
    [steps] = paths.find_all(exp.Union)
    if tests:
        steps.expression.where(*match.passes(BoundEdge(edge, edge, edge), tests), copy=False)
    for step, table in ((steps.this, None), (steps.expression, edge.alias)):
        step.where(*match.graph.restriction(), *match.graph.within_stretch(table), copy=False)
    return paths


def _spans(match: Bindings, clause: syntax.Order) -> list[exp.Expr]:
    if clause.right not in match.edges or (
        clause.left not in match.edges and clause.operator != "<<"
    ):
        raise RequestError(f"{clause.operator} compares named edges, as in `e: X -> Y`.")
    start, end = _span(match, clause.right)
    if clause.left not in match.edges:
        at = match.position(match.word(clause.left))
        return [sql.op(start, "<", at), sql.op(at, "<", end)]
    first, last = _span(match, clause.left)

    def rising(*points: exp.Expr) -> exp.Expr:
        return sql.all_of(sql.op(a, "<", b) for a, b in pairwise(points))

    if clause.operator == "><":
        return [sql.any_of([rising(first, start, last, end), rising(start, first, end, last)])]
    if clause.operator == "<>":
        return [sql.any_of([sql.op(last, "<=", start), sql.op(end, "<=", first)])]
    is_narrower = sql.any_of([rising(start, first), rising(last, end)])
    return [sql.op(start, "<=", first), sql.op(last, "<=", end), is_narrower]


def _span(match: Bindings, name: str) -> tuple[exp.Expr, exp.Expr]:
    ends = [match.position(match.edges[name].governor), match.position(match.edges[name].dependent)]
    return sql.call("least", *ends), sql.call("greatest", *ends)
