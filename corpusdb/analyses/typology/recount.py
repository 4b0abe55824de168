"""Stored rules, counted on other corpora with no training."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from sqlglot import exp

from corpusdb.analyses.typology.measures import Record, is_defined, place
from corpusdb.analyses.typology.verdicts import judge
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.progress import progress
from corpusdb.query.relations import match_scope
from corpusdb.query.selection import Selection
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.compiler import MAX_CLAUSES
from corpusdb.request.parser import RelationScope, parse_condition, parse_scope
from corpusdb.rules.conclusions import answerable, with_value
from corpusdb.rules.study import Study

STORED = [
    *("study", "source_corpus", "value", "rank", "corpus", "same_scheme"),
    *("n_s", "n_sq", "n_sp", "n_spq", "precision", "coverage", "phi", "p_value", "verdict", "run"),
]
# DuckDB's time to plan a query grows faster than its number of subqueries.
BLOCKS_PER_QUERY = 12


def recount(store: Store, runs: Sequence[Record], selection: Selection) -> list[Record]:
    """A record per rule of these runs and per corpus, those it was learned from included."""
    sources = {run["run"]: run for run in runs}
    rules = store.records(f"FROM rules WHERE {among('run', sources)} ORDER BY study, value, rank")
    records: list[Record] = []
    with progress("Recounting rules", len(rules) * len(selection.corpora)) as advance:
        # The runs of a study share a question, and many of their blocks.
        for (_, value), group in groupby(rules, lambda rule: (rule["study"], rule["value"])):
            alike = list(group)
            study = Study.from_json(sources[alike[0]["run"]]["definition"])
            for scheme in sorted({corpus.scheme for corpus in selection.corpora}):
                part = selection.only(*(c for c in selection.corpora if c.scheme == scheme))
                same = {n: run["scheme"] == scheme for n, run in sources.items()}
                records += _in_scheme(store, study, value, alike, part, same)
                advance(len(alike) * len(part.corpora))
    for record in records:
        record["is_source"] = record["corpus"] in sources[record["run"]]["pooled"]
    return sorted(
        records, key=lambda r: (r["study"], r["source_corpus"], r["run"], r["rank"], r["corpus"])
    )


def store_counts(store: Store, records: Sequence[Record]) -> None:
    runs, corpora = ({record[key] for record in records} for key in ("run", "corpus"))
    others = [{key: r[key] for key in STORED} for r in records if not r["is_source"]]
    with store.writing():
        store.execute(
            f"DELETE FROM rule_counts WHERE {among('run', runs)} AND {among('corpus', corpora)}"
        )
        store.insert_records("rule_counts", others)


def _in_scheme(
    store: Store,
    study: Study,
    value: str | None,
    rules: list[Record],
    selection: Selection,
    is_same_scheme: dict[int, bool],
) -> Iterator[Record]:
    scheme = selection.corpora[0].scheme
    predictors: list[syntax.Condition | None] = [None] * len(rules)
    if is_defined(study, scheme):
        scope, conclusion = _question(study, scheme, value)
        wordings = {_names(parse_scope(text).pattern) for text in study.scope.values()}
        for i, rule in enumerate(rules):
            p = parse_condition(rule["predictor"])
            if is_same_scheme[rule["run"]] or (len(wordings) == 1 and not _names_labels(p, scope)):
                predictors[i] = p
        counts = count_predictors(
            store, selection, scope, conclusion, [(), *(p for p in predictors if p is not None)]
        )
    for corpus in selection.corpora:
        in_scope = counts[()][corpus.id] if is_defined(study, scheme) else (None, None)
        for rule, predictor in zip(rules, predictors, strict=True):
            under = (None, None) if predictor is None else counts[predictor][corpus.id]
            found = dict(zip(("n_s", "n_sq", "n_sp", "n_spq"), in_scope + under, strict=True))
            kept = ("study", "value", "rank", "pattern", "direction", "in_outline", "run")
            yield (
                {key: rule[key] for key in kept}
                | {"source_corpus": rule["corpus"], "source_precision": rule["precision"]}
                | place(corpus)
                | {"same_scheme": is_same_scheme[rule["run"]]}
                | found
                | judge(rule, found)
            )


def _question(
    study: Study, scheme: str, value: str | None
) -> tuple[syntax.Request, syntax.Condition]:
    scope, conclusion = study.on(scheme)
    scope = answerable(scope, conclusion)
    conclusion = conclusion if value is None else with_value(conclusion, value)
    return parse_scope(scope), parse_condition(conclusion)


def _names(clauses: Sequence[syntax.Clause], *, of_edges: bool = False) -> frozenset[str]:
    edges = {c.name for c in clauses if isinstance(c, syntax.Edge) and c.name}
    return frozenset(edges if of_edges else edges.union(syntax.declared_nodes(tuple(clauses))))


def _names_labels(predictor: syntax.Condition, scope: syntax.Request) -> bool:
    clauses = [clause for block in predictor for clause in block.clauses]
    edges = _names([*scope.pattern, *clauses], of_edges=True)
    return any(
        isinstance(clause, syntax.Edge)
        or (isinstance(test.term, syntax.Feature) and test.term.owner in edges)
        for clause in clauses
        for test in syntax.tests_in(clause)
    )


def count_predictors(
    store: Store,
    selection: Selection,
    scope: syntax.Request,
    conclusion: syntax.Condition,
    predictors: Sequence[syntax.Condition],
) -> dict[syntax.Condition, dict[int, tuple[int, int]]]:
    """n_sp and n_spq by predictor and corpus id. Each distinct block is evaluated once."""
    blocks = list(dict.fromkeys(block for blocks in (conclusion, *predictors) for block in blocks))
    holds: dict[syntax.Block, np.ndarray] = {}
    for batch in _batches(blocks, scope):
        found = store.arrays(sql.to_sql(_blocks_query(selection, scope, batch)))
        holds |= {block: np.packbits(found[f"b{i}"]) for i, block in enumerate(batch)}
    corpus_ids = found["corpus_id"].astype(np.intp)
    size = max(corpus.id for corpus in selection.corpora) + 1

    def count(blocks: syntax.Condition) -> list[int]:
        chosen = corpus_ids
        if blocks:
            bits = np.bitwise_and.reduce([holds[block] for block in blocks])
            chosen = corpus_ids[np.unpackbits(bits, count=len(corpus_ids)).view(bool)]
        return np.bincount(chosen, minlength=size).tolist()

    counts = {}
    for predictor in dict.fromkeys(predictors):
        n_sp, n_spq = count(predictor), count(predictor + conclusion)
        counts[predictor] = {c.id: (n_sp[c.id], n_spq[c.id]) for c in selection.corpora}
    return counts


def _batches(blocks: list[syntax.Block], scope: syntax.Request) -> Iterator[list[syntax.Block]]:
    def size(block: syntax.Block) -> int:
        # An edge to `*` is compiled as a block of its own.
        return 2 * len(block.clauses) + 1

    room = MAX_CLAUSES - sum(map(size, [syntax.Block(scope.pattern), *scope.filters]))
    batch: list[syntax.Block] = []
    for block in blocks:
        if batch and (len(batch) == BLOCKS_PER_QUERY or sum(map(size, [*batch, block])) > room):
            yield batch
            batch = []
        batch.append(block)
    yield batch


def _blocks_query(
    selection: Selection, scope: syntax.Request, blocks: list[syntax.Block]
) -> exp.Select:
    """A row per occurrence, in an order that does not depend on the blocks."""
    match = match_scope(selection, scope)
    key = "relation" if isinstance(scope, RelationScope) else "node"
    order = [match.node(name)[key] for name in syntax.declared_nodes(scope.pattern)]
    order = order or [match.home["sentence"]]
    columns: dict[str, exp.Expr] = {"corpus_id": match.home["corpus_id"]}
    columns |= {f"b{i}": match.holds((block,)) for i, block in enumerate(blocks)}
    query = match.select(columns)
    query.set("order", exp.Order(expressions=order))
    return query
