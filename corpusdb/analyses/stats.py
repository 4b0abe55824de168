"""The `stats` command: the four counts of a rule, and what follows from them."""

from collections.abc import Sequence
from typing import Any, Unpack

from sqlglot import exp

from corpusdb.analyses.count import explained
from corpusdb.engine.store import Store
from corpusdb.errors import warn
from corpusdb.learn.statistics import rule_statistics, wilson
from corpusdb.query.relations import check_relations, match_scope, with_relations
from corpusdb.query.selection import Folders, Selection, Where, reading_from, select
from corpusdb.query.vocabulary import warn_of_unknown
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.parser import RelationScope, parse_condition, parse_scope
from corpusdb.result import Result

COUNTS = ["n_s", "n_sq", "n_sp", "n_spq"]
FRACTIONS = [
    "share",
    "share_low",
    "share_high",
    "precision",
    "precision_low",
    "precision_high",
    "coverage",
]
_SHOWN = ["direction", "precision", "coverage", "g_statistic", "p_value"]


def stats(
    store: Store,
    *,
    scope: str,
    conclusion: str,
    predictor: str | None = None,
    explain: bool = False,
    spark: Folders = None,
    master: str | None = None,
    **where: Unpack[Where],
) -> Result:
    """Count a scope S, its conclusion Q and a predictor P in each corpus, with no training."""
    request, q = parse_scope(scope), parse_condition(conclusion)
    p = parse_condition(predictor) if predictor else ()
    with reading_from(store, spark, master) as store:
        selection = select(store, **where)
        if isinstance(request, RelationScope):
            selection = with_relations(store, selection)
        if explain:
            return explained(counts_query(selection, request, q, [p]), bool(spark))
        counts = count_rules(store, selection, request, q, [p])
        matched = {corpus for corpus, found in counts.items() if found[0]}
        if isinstance(request, RelationScope):
            check_relations(store, selection, request, q + p)
        else:
            warn_of_unknown(store, selection, request, [syntax.Whether(q + p)], matched)
        warn_of_gaps(store, selection, request, q)
    records = []
    for corpus in selection.corpora:
        n_s, n_sq, n_sp, n_spq = counts[corpus.id]
        records.append(
            {"corpus": corpus.name, "n_s": n_s, "n_sq": n_sq, "n_sp": n_sp, "n_spq": n_spq}
            | shares(n_s, n_sq)
            | rule_statistics(n_s, n_sq, n_sp, n_spq)
        )
    shown = [*COUNTS, "share", *_SHOWN] if predictor else [*COUNTS[:2], *FRACTIONS[:3]]
    summary = Result.of(records, ["corpus", *shown], percent=FRACTIONS, missing="no data")
    columns = [name for name in records[0] if name not in ("p_adjusted", "significant")]
    return Result.of(records, columns, summary=summary)


def shares(n_s: int, n_sq: int) -> dict[str, Any]:
    """Q's share of the scope, with its interval. An empty scope has none."""
    low, high = wilson(n_sq, n_s)
    share = n_sq / n_s if n_s else None
    return {"n_s": n_s, "n_sq": n_sq, "share": share, "share_low": low, "share_high": high}


def count_rules(
    store: Store,
    selection: Selection,
    scope: syntax.Request,
    conclusion: syntax.Condition,
    predictors: Sequence[syntax.Condition],
) -> dict[int, list[int]]:
    """By corpus id: n_s and n_sq, then n_sp and n_spq for each predictor."""
    counts = {corpus.id: [0] * (2 + 2 * len(predictors)) for corpus in selection.corpora}
    query = sql.to_sql(counts_query(selection, scope, conclusion, predictors))
    return counts | {corpus: found for corpus, *found in store.rows(query)}


def counts_query(
    selection: Selection,
    scope: syntax.Request,
    conclusion: syntax.Condition,
    predictors: Sequence[syntax.Condition],
) -> exp.Select:
    match = match_scope(selection, scope)
    tests = {"q": match.holds(conclusion)}
    tests |= {f"p{index or ''}": match.holds(p) for index, p in enumerate(predictors)}
    occurrences = match.select({"corpus_id": match.home["corpus_id"], **tests})

    def count(*names: str) -> exp.Expr:
        return exp.Count(this=sql.case((sql.all_of(map(sql.column, names)), 1)))

    columns = {
        "corpus_id": sql.column("corpus_id"),
        "n_s": exp.Count(this=exp.Star()),
        "n_sq": count("q"),
    }
    for p in list(tests)[1:]:
        columns |= {f"n_s{p}": count(p), f"n_s{p}q": count(p, "q")}
    query = sql.select(columns, [sql.source(occurrences, "occurrences")])
    query.set("group", exp.Group(expressions=[sql.column("corpus_id")]))
    return query


def warn_of_gaps(
    store: Store, selection: Selection, scope: syntax.Request, conclusion: syntax.Condition
) -> None:
    """A comparison with an absent feature is false, which passes for a real "no"."""
    nodes = syntax.declared_nodes(scope.pattern)
    tested: dict[syntax.Feature, None] = {}
    for clause in (clause for block in conclusion for clause in block.clauses):
        owner = clause.name if isinstance(clause, syntax.Node) else ""
        for test in syntax.tests_in(clause):
            for term in (test.term, test.operand) if test.operand else ():
                if isinstance(term, syntax.Feature) and (term.owner or owner) in nodes:
                    tested[syntax.Feature(term.owner or owner, term.names)] = None
    if not tested:
        return
    absent = [(syntax.Block((syntax.Test(feature, "absent"),)),) for feature in tested]
    counts = count_rules(store, selection, scope, (), absent)
    for index, feature in enumerate(tested):
        gaps = [
            f"{counts[c.id][2 + 2 * index]:,} of {counts[c.id][0]:,} occurrences in {c.name}"
            for c in selection.corpora
            if counts[c.id][2 + 2 * index]
        ]
        if gaps:
            name = "/".join(feature.names)
            warn(
                f"The conclusion tests {feature.owner}.{name}, which is absent from "
                f"{', '.join(gaps[:3])}{', …' * (len(gaps) > 3)}. "
                "A test on an absent feature fails; "
                f"add {feature.owner} [{name}] to the scope to leave those out."
            )
