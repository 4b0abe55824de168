"""Short constructors for sqlglot expressions.

sqlglot's own builders copy their arguments and read a bare string as SQL. These do neither: a
string or a number is always a literal.
"""

from collections.abc import Iterable, Mapping
from functools import reduce

from sqlglot import exp

Operand = exp.Expr | str | int | float | bool
Columns = Mapping[str, Operand] | list[exp.Expr]

_OPERATORS: dict[str, type[exp.Expr]] = {
    "=": exp.EQ,
    "<>": exp.NEQ,
    "<": exp.LT,
    "<=": exp.LTE,
    ">": exp.GT,
    ">=": exp.GTE,
    "+": exp.Add,
    "-": exp.Sub,
    "*": exp.Mul,
    "/": exp.Div,
    "||": exp.DPipe,
}


def value(operand: Operand) -> exp.Expr:
    if isinstance(operand, bool):
        return exp.Boolean(this=operand)
    if isinstance(operand, str | int | float):
        return exp.Literal(this=str(operand), is_string=isinstance(operand, str))
    return operand


def name(text: str) -> exp.Identifier:
    """A name that the user chose. It is quoted, since a node may be called ORDER."""
    return exp.Identifier(this=text, quoted=True)


def column(text: str, table: exp.Identifier | str | None = None) -> exp.Column:
    """A column that corpusdb itself names."""
    qualifier = exp.Identifier(this=table) if isinstance(table, str) else table
    return exp.Column(this=exp.Identifier(this=text), table=qualifier)


def op(left: Operand, operator: str, right: Operand) -> exp.Expr:
    """
    >>> op(op(column("a"), "+", 1), "=", "it's").sql()
    "(a + 1) = 'it''s'"
    """
    return _OPERATORS[operator](this=_grouped(left), expression=_grouped(right))


def concat(*parts: Operand) -> exp.Expr:
    return reduce(lambda a, b: exp.DPipe(this=a, expression=b), map(_grouped, parts))


def call(function: str, *arguments: Operand) -> exp.Expr:
    return exp.Anonymous(this=function, expressions=list(map(value, arguments)))


def first_of(*options: Operand) -> exp.Expr:
    first, *others = map(value, options)
    return exp.Coalesce(this=first, expressions=others) if others else first


def among(operand: exp.Expr, values: Iterable[Operand]) -> exp.Expr:
    listed = list(map(value, values))
    if len(listed) == 1:
        return op(operand, "=", listed[0])
    return exp.In(this=_grouped(operand), expressions=listed) if listed else value(False)


def all_of(conditions: Iterable[exp.Expr]) -> exp.Expr:
    return _joined(exp.And, conditions) or value(True)


def any_of(conditions: Iterable[exp.Expr]) -> exp.Expr:
    return _joined(exp.Or, conditions) or value(False)


def negated(condition: exp.Expr) -> exp.Expr:
    return exp.Not(this=_grouped(condition))


def is_null(operand: exp.Expr) -> exp.Expr:
    return exp.Is(this=_grouped(operand), expression=exp.Null())


def is_set(operand: exp.Expr) -> exp.Expr:
    return exp.Not(this=is_null(operand))


def case(*branches: tuple[exp.Expr, Operand], otherwise: Operand | None = None) -> exp.Expr:
    ifs = [exp.If(this=condition, true=value(result)) for condition, result in branches]
    return exp.Case(ifs=ifs, default=None if otherwise is None else value(otherwise))


def cast(operand: exp.Expr, type_name: str, *, or_null: bool = False) -> exp.Expr:
    to = exp.DataType(this=exp.DataType.Type[type_name])
    return (exp.TryCast if or_null else exp.Cast)(this=operand, to=to)


def select(columns: Columns, sources: list[exp.Expr], where: Iterable[exp.Expr] = ()) -> exp.Select:
    if isinstance(columns, Mapping):
        columns = [exp.Alias(this=value(v), alias=name(k)) for k, v in columns.items()]
    condition = _joined(exp.And, where)
    return exp.Select(
        expressions=columns,
        from_=exp.From(this=sources[0]),
        joins=[exp.Join(this=source) for source in sources[1:]],
        where=condition and exp.Where(this=condition),
    )


def grouped(query: exp.Select, keys: Iterable[str | int]) -> exp.Select:
    """By our own columns, or by positions from 1."""
    by = [column(key) if isinstance(key, str) else value(key) for key in keys]
    query.set("group", exp.Group(expressions=by))
    return query


def source(query: exp.Expr | str, alias: exp.Identifier | str | None = None) -> exp.Expr:
    """A table of ours or a subquery, for a FROM clause."""
    named = alias and exp.TableAlias(this=exp.to_identifier(alias, copy=False))
    if isinstance(query, str):
        return exp.Table(this=exp.Identifier(this=query), alias=named)
    return exp.Subquery(this=query, alias=named)


def to_sql(query: exp.Expr, *, pretty: bool = False) -> str:
    return query.sql("duckdb", copy=False, pretty=pretty, max_text_width=100)


def _grouped(operand: Operand) -> exp.Expr:
    built = value(operand)
    return exp.Paren(this=built) if isinstance(built, exp.Binary | exp.Not | exp.In) else built


def _joined(connector: type[exp.Expr], conditions: Iterable[exp.Expr]) -> exp.Expr | None:
    parts = [exp.Paren(this=c) if isinstance(c, exp.Or) else c for c in conditions]
    return reduce(lambda a, b: connector(this=a, expression=b), parts) if parts else None
