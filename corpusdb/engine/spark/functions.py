"""DuckDB's functions and operators, each as Spark gives the same value or else refused."""

import re

from sqlglot import exp

from corpusdb.engine.spark import regex
from corpusdb.errors import RequestError
from corpusdb.request import build as sql

# What sqlglot already translates rightly. It passes much else without complaint, and wrongly.
_ALIKE = (
    *(exp.And, exp.Or, exp.Case, exp.If, exp.Coalesce, exp.Nullif, exp.Exists, exp.Cast),
    *(exp.Count, exp.Sum, exp.Min, exp.Max, exp.Least, exp.Greatest, exp.Abs, exp.Round),
    *(exp.Array, exp.Explode, exp.Lower, exp.Chr, exp.MD5, exp.Pow, exp.Sqrt, exp.Sign),
    *(exp.ArraySort, exp.ArrayToString, exp.Lag, exp.LastValue, exp.Replace, exp.Length),
    exp.FirstValue,
)
_ALIKE_BY_NAME = {"map_keys", "map_values", "inline", "arrays_zip"}

# Java alone reads 1d, 1f and 0x1p0 as numbers, and DuckDB alone 1_000.
_TEXT_AS_NUMBER = r"""
    if(x RLIKE '(?i)[0-9.][df]|x', NULL,
        try_cast(regexp_replace(x, '(?<=[0-9])_(?=[0-9])', '') AS DOUBLE))
"""
# Java writes 1.0E7 and 1.0E-5, where DuckDB writes 10000000.0 and 1e-05.
_NUMBER_AS_TEXT = r"""
    CASE
        WHEN abs(x) >= 1e-4 AND abs(x) < 1e16 THEN regexp_replace(
            string(CAST(string(x) AS DECIMAL(38, 21))), '(?<![.])0+$', '')
        ELSE regexp_replace(regexp_replace(regexp_replace(
            replace(lower(string(x)), 'infinity', 'inf'),
            '[.]0e', 'e'), 'e(?!-)', 'e+'), 'e-(?=.$)', 'e-0')
    END
"""
# Spark's floor is an integer, which cannot hold every double.
_FLOOR = "if(abs(x) < 1e18, double(floor(x)), x)"


def refusal(construct: str) -> RequestError:
    return RequestError(f"Spark cannot run {construct}. Load the corpus and ask without --spark.")


def mend(node: exp.Expr) -> exp.Expr:
    """One node, whose arguments are mended already."""
    match node:
        case exp.DPipe() if node.this.is_string and node.expression.is_string:
            return sql.value(node.this.name + node.expression.name)
        case exp.Literal() if node.is_int and len(node.name) > 18:
            return sql.call("double", node.name)
        case exp.Div():
            return sql.op(sql.call("double", node.this), "/", node.expression)
        case exp.Bracket():
            # For a list it counts from 1, and a missing index or key is NULL.
            return sql.call("try_element_at", node.this, *node.expressions)
        case exp.RegexpExtract():
            return sql.call("regexp_extract", node.this, _regex(node), node.args["group"])
        case exp.RegexpReplace():
            return _replace(node)
        case exp.Split():
            return sql.call("split", node.this, regex.escape(node.expression.name))
        case exp.SplitPart():
            return sql.call(
                "split_part", node.this, node.args["delimiter"], node.args["part_index"]
            )
        case exp.ConcatWs():
            return sql.call("concat_ws", *node.expressions)
        case exp.ArrayAgg():
            return sql.call("collect_list", node.this)
        case exp.JarowinklerSimilarity():
            return sql.call("jaro_winkler_similarity", node.this, node.expression)
        case exp.Floor():
            return _formula(_FLOOR, node.this)
        case exp.TryCast() if node.to.is_type("double"):
            return _formula(_TEXT_AS_NUMBER, node.this)
        case exp.Cast() if node.to.is_type("text") and node.this.meta.get("is_double"):
            return _formula(_NUMBER_AS_TEXT, node.this)
        case exp.Func() if type(node) not in _ALIKE:
            name = node.name if isinstance(node, exp.Anonymous) else node.sql_name()
            if name.lower() not in _ALIKE_BY_NAME:
                raise refusal(f"the function {name.lower()}")
    return node


def is_double(node: exp.Expr) -> bool:
    """Ask before mending. No stored column is a double."""
    if isinstance(node, exp.Cast):
        return node.to.is_type("double")
    is_arithmetic = isinstance(node, exp.Paren | exp.Add | exp.Sub | exp.Mul | exp.Round)
    return is_arithmetic and any(map(is_double, node.iter_expressions()))


def _regex(node: exp.Expr) -> str:
    if not node.expression.is_string:
        raise refusal("a regex that is computed")
    return regex.to_java(node.expression.name)


def _replace(node: exp.RegexpReplace) -> exp.Expr:
    if node.text("modifiers") != "g" and not node.expression.name.endswith("$"):
        raise refusal("regexp_replace of a first match")
    replacement = re.sub(r"\\(\d)", r"$\1", node.text("replacement").replace("$", r"\$"))
    return sql.call("regexp_replace", node.this, _regex(node), replacement)


def _formula(spark_sql: str, x: exp.Expr) -> exp.Expr:
    argument = f"({x.sql('spark')})"
    return exp.Var(this=re.sub(r"(?<=[( ])x\b", lambda _: argument, " ".join(spark_sql.split())))
