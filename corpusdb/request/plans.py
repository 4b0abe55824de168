"""Ways to write a condition that mean the same, and that lead the planner to a quicker join."""

from collections.abc import Iterable, Iterator

from sqlglot import exp

from corpusdb.request import build as sql


def conjuncts(conditions: Iterable[exp.Expr]) -> Iterator[exp.Expr]:
    for condition in conditions:
        if isinstance(condition, exp.And):
            yield from conjuncts([condition.this, condition.expression])
        else:
            yield condition


def tables_in(part: exp.Expr) -> set[str]:
    """Those that it reads from around it, and not in a subquery of its own."""
    read, own = set(), {""}
    for found in part.find_all(exp.Column, exp.TableAlias):
        if isinstance(found, exp.Column):
            read.add(found.table)
        else:
            own.add(found.name)
    return read - own


def after_joining(condition: exp.Expr) -> exp.Expr:
    """Keep an equality out of a join's key: comparing texts afterwards takes half the time.

    >>> after_joining(sql.op(sql.column("upos", "A"), "=", sql.column("upos", "B"))).sql()
    'COALESCE(A.upos = B.upos, FALSE)'
    """
    return sql.first_of(condition, False) if isinstance(condition, exp.EQ) else condition


def with_anti_joins(
    columns: sql.Columns, sources: list[exp.Expr], where: Iterable[exp.Expr]
) -> exp.Select:
    """A SELECT. DuckDB runs NOT EXISTS as two joins, and an ANTI JOIN as one."""
    kept, anti_joins = [], []
    for condition in conjuncts(where):
        # After several tables, DuckDB 1.4 would pair all their rows first.
        if join := None if sources[1:] else _anti_join(condition):
            anti_joins.append(join)
        else:
            kept.append(condition)
    query = sql.select(columns, sources, kept)
    query.set("joins", query.args["joins"] + anti_joins)
    return query


def _anti_join(condition: exp.Expr) -> exp.Join | None:
    """For a block on one dependent, which must pass some test."""
    if not (isinstance(condition, exp.Not) and isinstance(condition.this, exp.Exists)):
        return None
    inner = condition.this.this
    source, where = inner.args["from_"].this, inner.args["where"].this
    ties = [part for part in conjuncts([where]) if tables_in(part) - {source.alias}]
    is_edge = len(ties) == 1 and isinstance(ties[0], exp.EQ) and ties[0].this.name == "governor"
    # Where any word will do, NOT EXISTS is the quicker.
    is_tested = any(literal.is_string for literal in where.find_all(exp.Literal))
    if is_edge and is_tested and not inner.args["joins"] and not where.find(exp.Select):
        return exp.Join(this=source, on=where, kind="ANTI")
    return None
