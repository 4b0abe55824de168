"""Stored rules, counted on other corpora with no training."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from corpusdb.analyses.typology.measures import Record, is_defined, place
from corpusdb.analyses.typology.verdicts import judge
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.progress import progress
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection
from corpusdb.request import syntax
from corpusdb.request.parser import parse_condition, parse_scope
from corpusdb.rules.study import Study

STORED = [
    *("study", "source_corpus", "value", "rank", "corpus", "same_scheme"),
    *("n_s", "n_sq", "n_sp", "n_spq", "precision", "coverage", "phi", "p_value", "verdict", "run"),
]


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
        question = Question.parse(*study.on(scheme), selection).outcome(value)
        scope = question.scope
        wordings = {_names(parse_scope(text).pattern) for text in study.scope.values()}
        for i, rule in enumerate(rules):
            p = parse_condition(rule["predictor"])
            if is_same_scheme[rule["run"]] or (len(wordings) == 1 and not _names_labels(p, scope)):
                predictors[i] = p
        asked = list(dict.fromkeys(p for p in predictors if p is not None))
        tallies = Matches(store, question).tally(asked)
        counts = {
            p: {corpus: (found[i].n, found[i].n_q()) for corpus, found in tallies.items()}
            for i, p in enumerate([(), *asked])
        }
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
