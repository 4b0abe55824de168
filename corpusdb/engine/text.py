"""SQL as text: the bundled scripts, and the only way that a value or a name enters them."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from sqlglot import exp

Query: TypeAlias = "str | exp.Expr"


def as_text(query: Query) -> str:
    """A sqlglot tree as DuckDB's SQL. The tree is left as it was."""
    return query if isinstance(query, str) else query.sql("duckdb")


@cache
def without_ctes(query: str) -> str:
    """Each WITH written out where it is used. In a view, DuckDB 1.4.1 loses all but the topmost.

    >>> without_ctes("WITH a AS (SELECT 1) SELECT * FROM a AS b, a")
    'SELECT * FROM (SELECT 1) AS b, (SELECT 1) AS a'
    """
    from sqlglot import exp, parse_one

    tree = parse_one(query, read="duckdb")
    for clause in reversed(list(tree.find_all(exp.With))):
        owner = clause.parent or tree
        for cte in clause.expressions:
            for table in [table for table in owner.find_all(exp.Table) if table.name == cte.alias]:
                inlined = cte.this.subquery(table.alias_or_name)
                inlined.set("joins", table.args.get("joins"))
                table.replace(inlined)
        clause.pop()
    return as_text(tree)


def literal(value: object) -> str:
    """A Python value as SQL.

    >>> literal(["l'eau", None, 2])
    "['l''eau', NULL, 2]"
    """
    match value:
        case None:
            return "NULL"
        case str():
            return "'" + value.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"
        case float():
            return f"'{float(value)!r}'::DOUBLE"
        case int():
            return str(value)
        case Mapping():
            return f"map({literal(list(value))}, {literal(list(value.values()))})"
        case Iterable():
            return f"[{', '.join(map(literal, value))}]"
    return literal(value.item()) if hasattr(value, "item") else literal(str(value))


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def among(column: str, values: Iterable[object]) -> str:
    """The condition that a column holds one of the values."""
    listed = ", ".join(map(literal, values))
    return f"{column} IN ({listed})" if listed else "false"


def script(name: str, **values: object) -> str:
    """A file of sql/, with each `$name` replaced by that value as a literal."""
    text = files("corpusdb.sql").joinpath(name).read_text(encoding="utf-8")
    return re.sub(
        r"\$(\w+)",
        lambda found: literal(values[found[1]]) if found[1] in values else found[0],
        text,
    )
