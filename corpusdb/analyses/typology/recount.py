"""Stored rules, counted on other corpora with no training."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from corpusdb.analyses.typology.described import Described
from corpusdb.analyses.typology.verdicts import judge
from corpusdb.commands import Files, Names
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import CorpusdbError
from corpusdb.progress import progress
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection
from corpusdb.query.tally import Counts
from corpusdb.request import syntax
from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.rules.catalog import find_studies, study_names
from corpusdb.rules.runs.names import stored_names
from corpusdb.rules.runs.records import Rule, Run, find_runs

STORED = [
    *("study", "source_corpus", "value", "rank", "corpus", "same_scheme"),
    *(*Counts._fields, "precision", "coverage", "phi", "p_value", "verdict", "run"),
    *("unit", "units_s", "units_sp"),
]


@dataclass(frozen=True, kw_only=True)
class Recount(Described):
    """A rule of the run `source` in one corpus. What could not be counted is None."""

    source: Run = field(repr=False)
    rule: Rule
    n_s: int | None = None
    n_sq: int | None = None
    n_sp: int | None = None
    n_spq: int | None = None
    precision: float | None = None
    coverage: float | None = None
    phi: float | None = None
    p_value: float | None = None
    verdict: str
    unit: str | None = None
    units_s: int | None = None
    units_sp: int | None = None
    question: Question | None = field(default=None, repr=False)

    @property
    def is_source(self) -> bool:
        return self.corpus in self.source.pooled

    @property
    def outcome(self) -> str:
        return self.source.phrasing.outcomes[self.rule.direction == "Q"]

    @property
    def same_scheme(self) -> bool:
        return self.scheme == self.source.scheme

    def __getitem__(self, column: str) -> Any:
        if column in self.facts:
            return self.facts[column]
        if column.startswith("source_") or not hasattr(self, column):
            return getattr(self.rule, column.removeprefix("source_"))
        return getattr(self, column)

    def matches(self, store: Store, exceptions: bool) -> Matches:
        if self.question is None or self.n_sp is None:
            raise CorpusdbError(f"Rule {self.rule.rank} was not counted on {self.corpus}.")
        found = Matches(store, self.question).in_corpus(self.corpus)
        found = found.where(parse_condition(self.rule.predictor))
        return found.answering((self.rule.direction == "Q") != exceptions)


def compare_rules(
    store: Store, runs: Sequence[Run], selection: Selection
) -> tuple[list[Recount], str]:
    """Recount the rules of these runs, store the counts if they are of whole corpora, and say."""
    if selection.enhanced and not all(run.enhanced for run in runs):
        raise CorpusdbError("Rules are recounted on the graph that they were learned on.")
    found = recount(store, runs, selection)
    if not found:
        raise CorpusdbError(f"{runs[0].study} has no rule to recount.")
    if all(each.is_source for each in found):
        raise CorpusdbError("There is no other corpus to recount the rules on.")
    if selection.subcorpus or not store.can_write:
        why = "are of parts of corpora" if selection.subcorpus else "come from a read-only file"
        return found, f"These counts {why}, and are not stored."
    store_counts(store, found)
    return found, "Stored in the table rule_counts."


def stored_runs(store: Store, study: Files, source: Names) -> list[Run]:
    stored = stored_names(store)
    names: list[str | None] = [
        name if name in stored or not os.path.isfile(name) else find_studies(store, name)[0].name
        for name in study_names(study, stored)
    ]
    runs = [run for name in names or [None] for run in find_runs(store, name, source)]
    if not runs:
        raise CorpusdbError("No rules are stored; `corpusdb extract` learns them.")
    return runs


def recount(store: Store, runs: Sequence[Run], selection: Selection) -> list[Recount]:
    """Each rule of these runs in each corpus, those it was learned from included."""
    # The runs of a study share a question, and many of their blocks.
    alike: dict[tuple[object, ...], list[Run]] = {}
    for run in filter(lambda run: run.rules, runs):
        alike.setdefault((run.study, run.value, run.enhanced), []).append(run)
    found: list[Recount] = []
    schemes = sorted({corpus.scheme for corpus in selection.corpora})
    with progress("Recounting rules", len(alike) * len(schemes)) as advance:
        for some, scheme in ((some, scheme) for some in alike.values() for scheme in schemes):
            part = selection.only(*(c for c in selection.corpora if c.scheme == scheme))
            found += _in_scheme(store, some, replace(part, enhanced=some[0].enhanced))
            advance()
    return sorted(
        found, key=lambda r: (r.rule.study, r.rule.corpus, r.rule.run, r.rule.rank, r.corpus)
    )


def store_counts(store: Store, recounts: Sequence[Recount]) -> None:
    runs, corpora = ({each[key] for each in recounts} for key in ("run", "corpus"))
    others = [{key: each[key] for key in STORED} for each in recounts if not each.is_source]
    with store.writing():
        store.execute(
            f"DELETE FROM rule_counts WHERE {among('run', runs)} AND {among('corpus', corpora)}"
        )
        store.insert_records("rule_counts", others)


def _in_scheme(store: Store, runs: Sequence[Run], selection: Selection) -> Iterator[Recount]:
    scheme, study = selection.corpora[0].scheme, runs[0].definition
    rules = [(run, rule) for run in runs for rule in run.rules]
    question, tallies = None, {}
    places: dict[syntax.Condition, int] = {}
    counted: dict[tuple[int, int], int] = {}
    if study.is_defined(scheme):
        question = Question.parse(*study.on(scheme), selection).outcome(runs[0].value)
        is_worded_alike = len({_names(parse_request(text)) for text in study.scope.values()}) == 1
        for run, rule in rules:
            p = parse_condition(rule.predictor)
            if run.scheme == scheme or (is_worded_alike and not _names_labels(p, question.scope)):
                counted[run.run, rule.rank] = places.setdefault(p, len(places) + 1)
        tallies = Matches(store, question).tally(list(places))
    for corpus in selection.corpora:
        found = tallies.get(corpus.id)
        scope = found[0].spread() if found else None
        for run, rule in rules:
            figures: dict[str, Any] = {"verdict": "other scheme"}
            if found and (place := counted.get((run.run, rule.rank))):
                counts = found[0].counts(found[place])
                spread = found[0].rule_spread(found[place], own=scope)
                figures = counts._asdict() | judge(rule, counts, spread)
            elif found:
                figures |= {"n_s": found[0].n, "n_sq": found[0].n_q()}
            if found and not found[0].n:
                figures["verdict"] = "no data"
            yield Recount(
                source=run,
                rule=rule,
                corpus=corpus.name,
                unit=found[0].unit if found else None,
                units_s=scope.units if scope else None,
                language=corpus.language,
                scheme=scheme,
                question=question,
                **figures,
            )


def _edges(clauses: Sequence[syntax.Clause]) -> set[str]:
    return {clause.name for clause in clauses if isinstance(clause, syntax.Edge) and clause.name}


def _names(scope: syntax.Request) -> frozenset[str]:
    return frozenset({*scope.nodes, *_edges(scope.pattern)})


def _names_labels(predictor: syntax.Condition, scope: syntax.Request) -> bool:
    clauses = syntax.clauses_in(predictor)
    edges = _edges([*scope.pattern, *clauses])
    return any(
        isinstance(clause, syntax.Edge)
        or (isinstance(test.term, syntax.Feature) and test.term.owner in edges)
        for clause in clauses
        for test in syntax.tests_in(clause)
    )
