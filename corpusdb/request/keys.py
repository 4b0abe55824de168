"""Clustering keys: a value for each match."""

from functools import reduce

from sqlglot import exp

from corpusdb.errors import RequestError
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.bindings import Bindings

UNDEFINED = "__undefined__"
_NONE, _MULTI = "__none__", "__multi__"


def key_value(match: Bindings, key: syntax.Key) -> exp.Expr:
    match key:
        case syntax.Whether():
            return sql.case((match.holds(key.condition), "Yes"), otherwise="No")
        case syntax.WordOrder():
            return _word_order(match, key.nodes)
        case syntax.Relation(syntax.ANY, dependent):
            return sql.first_of(match.word(dependent)["deprel"], _NONE)
        case syntax.Relation():
            return _relation(match, key)
        case syntax.Frame():
            return _frame(match, key)
        case syntax.Bins():
            return _bin(match.number(key.term), key)
        case syntax.Piece():
            text = sql.cast(match.term(key.term)[0], "TEXT")
            piece = sql.call("split_part", text, key.separator, key.index + (key.index >= 0))
            # A piece may be empty, which differs from there being none.
            bare = sql.call("replace", text.copy(), key.separator, "")
            removed = sql.op(sql.call("length", text.copy()), "-", sql.call("length", bare))
            needed = max(key.index, -key.index - 1) * len(key.separator)
            return sql.case((sql.op(removed, ">=", needed), piece))
        case syntax.Combined(operator=","):
            texts = [part for item in key.keys for part in (",", key_text(match, item))]
            return sql.concat("(", *texts[1:], ")")
        case syntax.Combined():
            left, right = (
                match.number(item)
                if isinstance(item, syntax.Feature | syntax.Measure)
                else key_value(match, item)
                for item in key.keys
            )
            return sql.op(left, key.operator, right)
    return match.term(key)[0]


def key_text(match: Bindings, key: syntax.Key) -> exp.Expr:
    """The value as Grew names its cluster."""
    return sql.first_of(sql.cast(key_value(match, key), "TEXT"), UNDEFINED)


def _word_order(match: Bindings, names: tuple[str, ...]) -> exp.Expr:
    if len(set(names)) < len(names):
        raise RequestError(f"{'#'.join(names)} names a node twice.")
    places = [match.position(match.word(name)) for name in names]

    def rank(index: int) -> exp.Expr:
        earlier = [
            sql.cast(sql.op(place, "<=" if other < index else "<", places[index]), "INT")
            for other, place in enumerate(places)
            if other != index
        ]
        return reduce(lambda a, b: sql.op(a, "+", b), earlier)

    slots = [
        sql.case(*((sql.op(rank(index), "=", slot), name) for index, name in enumerate(names)))
        for slot in range(len(names))
    ]
    return sql.call("concat_ws", " << ", *slots)


def _relation(match: Bindings, key: syntax.Relation) -> exp.Expr:
    down = _label(match, key.governor, key.dependent, "")
    if not key.both_ways:
        return sql.first_of(down, _NONE)
    up = _label(match, key.dependent, key.governor, "-")
    both = sql.all_of([sql.is_set(down), sql.is_set(up)])
    return sql.case((both, _MULTI), otherwise=sql.first_of(down, up, _NONE))


def _label(match: Bindings, governor: str, dependent: str, prefix: str) -> exp.Expr:
    """The label of the edge between two nodes, or NULL."""
    top, below = match.word(governor), match.word(dependent)
    if not match.graph.enhanced:
        is_edge = sql.op(below["governor"], "=", top["node"])
        return sql.case((is_edge, sql.concat(prefix, below["deprel"])))
    inner = match.nested()
    label = sql.call("min", inner.join_edge(top, below).labels["deprel"])
    several = sql.op(exp.Count(this=exp.Star()), ">", 1)
    found = sql.case((several, _MULTI), otherwise=sql.concat(prefix, label))
    return exp.Subquery(this=inner.joins.select([found]))


def _frame(match: Bindings, key: syntax.Frame) -> exp.Expr:
    inner, word = match.nested(), match.word(key.node)
    edge = inner.joins.add("edge", "graph_edges" if match.graph.enhanced else "nodes")
    inner.joins.link(edge, word, sql.op(edge["governor"], "=", word["node"]))
    wanted = sql.any_of(sql.among(edge[part], key.labels) for part in ("rel", "deprel"))
    inner.joins.conditions.append(wanted if key.labels else sql.op(edge["rel"], "<>", "punct"))
    labels = exp.ArrayAgg(this=exp.Distinct(expressions=[edge["deprel"]]))
    found = inner.joins.select([exp.func("array_to_string", exp.func("sort_array", labels), "' '")])
    return sql.first_of(sql.call("nullif", exp.Subquery(this=found), ""), _NONE)


def _bin(number: exp.Expr, key: syntax.Bins) -> exp.Expr:
    origin = key.low or 0
    steps = sql.call("floor", sql.op(sql.op(number, "-", origin), "/", key.gap))
    start = sql.op(sql.op(steps, "*", key.gap), "+", origin)
    end = sql.op(start, "+", key.gap)
    outside = []
    if key.low is not None:
        outside.append((sql.op(number, "<", key.low), f"]-∞, {key.low:g}["))
    if key.high is not None:
        outside.append((sql.op(number, ">=", key.high), f"[{key.high:g}, +∞["))
        end = sql.call("least", end, key.high)
    inside = sql.concat("[", _plain(start), ", ", _plain(end), "[")
    return sql.case(*outside, otherwise=inside) if outside else inside


def _plain(number: exp.Expr) -> exp.Expr:
    """5 rather than 5.0."""
    text = sql.cast(sql.call("round", sql.cast(number, "DOUBLE"), 9), "TEXT")
    return sql.call("regexp_replace", text, "[.]0$", "")
