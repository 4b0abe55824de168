"""From a query for DuckDB to the same query for Spark."""

from collections.abc import Mapping
from functools import cache

from sqlglot import ErrorLevel, exp, parse_one
from sqlglot.dialects.duckdb import DuckDB

from corpusdb.engine.schema import definitions
from corpusdb.engine.spark.functions import is_double, mend, refusal
from corpusdb.engine.text import Query
from corpusdb.request import build as sql
from corpusdb.request.plans import tables_in

_VIEWS = {"graph_edges"}
_EDGES_BY_SENTENCE = """
SELECT sentence, top, unnest(reached) AS node
FROM (SELECT sentence, node AS top FROM nodes) AS tops
LEFT JOIN (
    SELECT sentence, list([governor, node]) AS links FROM graph_edges GROUP BY sentence
) AS sentence_edges USING (sentence)
"""
# A breadth-first walk from `top`. The state is the nodes seen before, and those just found.
_REACHED = """if(links IS NULL, array(top), aggregate(
    links, array(array(top), array(top)),
    (state, turn) -> if(size(state[1]) = 0, state, array(
        array_union(state[0], state[1]),
        array_except(
            transform(filter(links, link -> array_contains(state[1], link[0])), link -> link[1]),
            array_union(state[0], state[1])))),
    state -> array_union(state[0], state[1])))"""


def expanded(query: Query) -> exp.Expr:
    """A tree of our own, with the schema's views and macros in the place of their names."""
    tree = parse_one(query, dialect="duckdb") if isinstance(query, str) else query.copy()
    for clause in list(tree.find_all(exp.With)):
        if clause.recursive:
            _close_paths(clause)
    for table in tables_of(tree):
        # The other views are over tables that no export holds.
        if view := _defined("VIEW", table.name) if table.name in _VIEWS else None:
            alias = table.args["alias"].this if table.alias else table.name
            table.replace(sql.source(view.expression.copy(), alias))
    for call in reversed(list(tree.find_all(exp.Anonymous))):
        call.replace(_resolved(call))
    return tree


def tables_of(tree: exp.Expr) -> list[exp.Table]:
    own = {cte.alias for cte in tree.find_all(exp.CTE)}
    return [table for table in tree.find_all(exp.Table) if table.name and table.name not in own]


def translate(
    tree: exp.Expr, views: Mapping[str, str] | None = None, *, pretty: bool = False
) -> str:
    r"""This uses up an `expanded` tree. `views` gives Spark's name for each table.

    >>> tree = expanded("SELECT feature(feats, 'Case'), l[1] FROM nodes")
    >>> print(translate(tree))  # doctest: +ELLIPSIS
    SELECT NULLIF(REGEXP_EXTRACT(feats, '(?:\\A|...', 1), ''), TRY_ELEMENT_AT(l, 1) FROM nodes
    """
    for select in list(tree.find_all(exp.Select)):
        _order_joins(select)
        _correlate_nearby(select)
        _unnest_together(select)
        _group_afterwards(select)
    for cast in tree.find_all(exp.Cast):
        cast.this.meta["is_double"] = is_double(cast.this)
    for cte in tree.find_all(exp.CTE):
        cte.set("materialized", None)
    for table in tables_of(tree):
        if views and table.name in views:
            table.set("alias", table.args.get("alias") or exp.TableAlias(this=table.this))
            table.set("this", exp.to_identifier(views[table.name]))
    for node in reversed(list(tree.walk())):
        if (mended := mend(node)) is not node:
            node.replace(mended)
    return tree.sql("spark", pretty=pretty, unsupported_level=ErrorLevel.RAISE)


@cache
def _defined(kind: str, name: str) -> exp.Expr | None:
    texts = (d.text for d in definitions() if (d.verb, d.kind, d.name) == ("CREATE", kind, name))
    return next((parse_one(text, dialect="duckdb") for text in texts), None)


def _resolved(call: exp.Anonymous) -> exp.Expr:
    """A call by name, as a macro's body or as sqlglot's node for that function."""
    if macro := _defined("MACRO", call.name.lower()):
        names = [parameter.name for parameter in macro.this.expressions]
        arguments = dict(zip(names, call.expressions, strict=True))
        body = exp.Paren(this=macro.expression.copy())
        for column in list(body.find_all(exp.Column)):
            column.replace(arguments[column.name].copy())
        return body if isinstance(body.this, exp.Binary) else body.this
    if call.name.upper() in DuckDB.parser_class.FUNCTIONS:
        return exp.func(call.name, *call.expressions, dialect="duckdb", copy=False)
    return call


def _close_paths(clause: exp.With) -> None:
    """Spark's recursion keeps rows that it has seen, so it would go round a cycle for ever."""
    if [cte.alias for cte in clause.expressions] != ["paths"] or not clause.parent:
        raise refusal("a path with chosen labels, or any other recursive query")
    closed = parse_one(_EDGES_BY_SENTENCE, dialect="duckdb")
    restriction = clause.find(exp.Where)
    for node in list(closed.walk()):
        if isinstance(node, exp.Column) and node.name == "reached":
            node.replace(exp.Var(this=_REACHED))
        elif isinstance(node, exp.Subquery) and restriction:
            node.this.set("where", restriction.copy())
    clause.parent.replace(closed)


def _order_joins(select: exp.Select) -> None:
    """Spark joins in the order given, and would pair all the words of a sentence to no purpose."""
    joins, where = select.args.get("joins"), select.args.get("where")
    if not joins or not where or not isinstance(where.this, exp.And):
        return
    equalities = [part for part in where.this.flatten() if isinstance(part, exp.EQ)]
    close, far = (
        [tables_in(part) for part in equalities if part.this.name in names]
        for names in (("node", "governor", "top"), ("sentence",))
    )
    ordered, joined = [], {_sources(select)[0].alias_or_name}
    waiting = {join.this.alias_or_name: join for join in joins}
    while waiting:
        tied = (
            name
            for ties in (close, far)
            for name in waiting
            if any(tie - joined == {name} < tie for tie in ties)
        )
        joined.add(name := next(tied, next(iter(waiting))))
        ordered.append(waiting.pop(name))
    select.set("joins", ordered)


def _sources(select: exp.Select) -> list[exp.Expr]:
    clauses = [select.args.get("from_"), *(select.args.get("joins") or ())]
    return [clause.this for clause in clauses if clause]


def _correlate_nearby(select: exp.Select) -> None:
    """Spark lets a subquery see the query around it, but not the one around that."""
    around = select.parent_select
    if not around or not around.parent_select:
        return
    in_sight = {source.alias_or_name for query in (select, around) for source in _sources(query)}
    for column in list(select.find_all(exp.Column)):
        if column.parent_select is select and column.table and column.table not in in_sight:
            if column.name != "sentence":
                raise refusal(
                    "a test inside a block that compares __out__ of a node of the pattern "
                    "with a node of the block"
                )
            # All the tables of a match are in one sentence.
            column.set("table", _sources(around)[0].args["alias"].this.copy())


def _unnest_together(select: exp.Select) -> None:
    """DuckDB unnests several lists side by side. Spark would give every combination."""
    lists = [item.this for item in select.expressions if isinstance(item.this, exp.Explode)]
    if len(lists) < 2:
        return
    names = [exp.to_identifier(f"unnested{number}") for number in range(len(lists))]
    zipped = sql.call("inline", sql.call("arrays_zip", *(each.this for each in lists)))
    alias = exp.TableAlias(this=exp.to_identifier("unnested"), columns=names)
    select.append("laterals", exp.Lateral(this=zipped, view=True, alias=alias))
    for each, name in zip(lists, names, strict=True):
        each.replace(sql.column(name.name))


def _group_afterwards(select: exp.Select) -> None:
    """Spark cannot group by a subquery, so keys by position, and what is summed, come first."""
    group = select.args.get("group")
    if not group or not group.expressions or not all(key.is_int for key in group.expressions):
        return
    keys = {f"key{key.name}": select.expressions[int(key.name) - 1] for key in group.expressions}
    keys |= {
        f"value{number}": total.this
        for number, total in enumerate(select.find_all(exp.Sum, exp.Min, exp.Max))
        if total.parent_select is select
    }
    rows = exp.Select(**{part: select.args.pop(part, None) for part in ("from_", "joins", "where")})
    for name, key in keys.items():
        key.replace(sql.column(name))
        rows.append("expressions", exp.alias_(key.unalias(), name, copy=False))
    select.set("from_", exp.From(this=sql.source(rows, "matches")))
