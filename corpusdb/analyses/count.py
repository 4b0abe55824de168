"""The `count` command."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Unpack

from sqlglot import exp

from corpusdb.engine.corpora import Names, as_list
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.learn.statistics import wilson
from corpusdb.query.selection import Folders, Selection, Where, reading_from, select
from corpusdb.query.vocabulary import warn_of_unknown
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.keys import UNDEFINED, key_value
from corpusdb.request.parser import parse_key, parse_request
from corpusdb.result import Result

_SHARES = ["share", "share_low", "share_high"]


def count(
    store: Store,
    request: str,
    *,
    by: Names = None,
    per_thousand: bool = False,
    shares: bool = False,
    cross: bool = False,
    explain: bool = False,
    spark: Folders = None,
    master: str | None = None,
    **where: Unpack[Where],
) -> Result:
    """Count the matches of a Grew request in each corpus, split by any clustering keys."""
    names = list(dict.fromkeys(as_list(by)))
    if cross and (len(names) != 2 or shares or per_thousand):
        raise CorpusdbError("A cross-table takes two --by keys, and holds counts only.")
    if shares and not names:
        raise CorpusdbError("Shares need a --by key to share the matches out.")
    parsed, keys = parse_request(request), [parse_key(name) for name in names]
    with reading_from(store, spark, master) as store:
        selection = select(store, **where)
        query = count_query(selection, parsed, dict(zip(names, keys, strict=True)))
        if explain:
            return explained(query, bool(spark))
        found: dict[int, list[tuple[Any, ...]]] = {corpus.id: [] for corpus in selection.corpora}
        for cluster in store.rows(sql.to_sql(query)):
            found[cluster[0]].append(cluster[1:])
        warn_of_unknown(store, selection, parsed, keys, matched={i for i in found if found[i]})
        words = _words(store, selection) if per_thousand else {}

    rows = []
    for corpus in selection.corpora:
        clusters = sorted(found[corpus.id], key=_cluster_order)
        totals: Counter[tuple[Any, ...]] = Counter()
        for cluster in clusters:
            totals[cluster[:-2]] += cluster[-1]
        for *values, n in clusters or [(None,) * len(keys) + (0,)]:
            row: list[Any] = [corpus.name, *(_name(value) if n else None for value in values), n]
            if per_thousand:
                row.append(1000 * n / words[corpus.id] if words.get(corpus.id) else None)
            if shares:
                total = totals[tuple(values[:-1])]
                row += [n / total, *wilson(n, total)] if total else [None] * 3
            rows.append(row)
    if cross:
        return _cross_table(names[0], rows)
    columns = ["corpus", *names, "count", *["per_thousand"] * per_thousand, *_SHARES * shares]
    return Result(columns, rows, percent=_SHARES)


def count_query(
    selection: Selection, request: syntax.Request, keys: dict[str, syntax.Key]
) -> exp.Select:
    match = selection.match(request)
    values = {name: key_value(match, key) for name, key in keys.items()}
    columns = {"corpus_id": match.home["corpus_id"], **values, "count": exp.Count(this=exp.Star())}
    query = match.select(columns)
    query.set("group", exp.Group(expressions=[sql.value(i + 1) for i in range(len(keys) + 1)]))
    return query


def explained(query: exp.Expr, for_spark: bool = False) -> Result:
    if for_spark:
        from corpusdb.engine.spark.translate import translate

        return Result(["sql"], [[translate(sql.to_sql(query), pretty=True)]])
    return Result(["sql"], [[sql.to_sql(query, pretty=True)]])


def _words(store: Store, selection: Selection) -> dict[int, int]:
    if not selection.subcorpus:
        return {corpus.id: corpus.words for corpus in selection.corpora}
    match = selection.match(syntax.Request(()))
    sentences = sql.to_sql(match.select([match.home["corpus_id"], match.home["words"]]))
    return dict(store.rows(f"SELECT corpus_id, sum(words) FROM ({sentences}) GROUP BY ALL"))


def _cluster_order(cluster: Sequence[Any]) -> list[tuple[bool, Any]]:
    """Numbers and outer keys in their own order; otherwise the commonest first."""
    *values, n = cluster
    order = [(value is None, value) for value in values]
    if values and isinstance(values[-1], str | None):
        order.insert(-1, (True, -n))
    return order


def _name(value: object) -> str:
    return UNDEFINED if value is None else str(value)


def _cross_table(down: str, rows: list[list[Any]]) -> Result:
    across: Counter[str] = Counter()
    table: dict[tuple[str, str], dict[str, int]] = {}
    for corpus, first, second, n in rows:
        table.setdefault((corpus, first), {})[second] = n
        across[second] += n
    columns = [value for value, n in across.most_common() if n]
    return Result(
        ["corpus", down, *(f'"{c}"' if c in ("corpus", "total") else c for c in columns), "total"],
        [[*row, *(ns.get(c, 0) for c in columns), sum(ns.values())] for row, ns in table.items()],
    )
