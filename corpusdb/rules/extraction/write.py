"""Storing a run with its rules."""

import json
from collections.abc import Sequence
from dataclasses import replace as changed
from datetime import UTC, datetime
from importlib import import_module
from typing import NamedTuple

import numpy as np

from corpusdb.engine.naming import free_name
from corpusdb.engine.ownership import delete_owned, update_owned
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.learn.hierarchy import Link
from corpusdb.rules.extraction.learning import Learned
from corpusdb.rules.extraction.observe import Observations, Occurrences
from corpusdb.rules.runs.records import Run, read_runs, runs_of
from corpusdb.rules.runs.views import refresh_views
from corpusdb.version import VERSION


class Outcome(NamedTuple):
    """What a job has found."""

    seen: Observations
    occurrences: Occurrences | None
    """As the database numbers them, if it holds their corpus."""
    results: Sequence[Learned]
    notes: Sequence[str] = ()


def store_runs(store: Store, outcome: Outcome, replace: bool) -> tuple[list[Run], list[str]]:
    """Store a job's runs in one transaction, unless they are empty and would displace others."""
    unworded = [learned.run for learned in outcome.results]
    runs = [run.worded(unworded) for run in unworded]
    common = runs[0]
    with store.writing():
        stored = runs_of(store, common.study)
        displaced = [
            old
            for old in stored
            if old.corpus == common.corpus or not old.definition.asks_the_same(common.definition)
        ]
        if not any(run.rules for run in runs):
            if any(old.rules or old.n_s > common.n_s == 0 for old in displaced):
                kept = f"Nothing was learned on {common.where}, so {common.study} stays as stored."
                return runs, [kept]
            # Stored, a mistyped choice of sentences would be repeated.
            if common.subcorpus and not common.n_s:
                return runs, []
        others = [old for old in displaced if old.n_s and not _same_question(old, common)]
        notes = [] if replace or not others else [_set_aside(store, others)]
        first = store.reserve("run", len(runs))
        for number, learned in enumerate(outcome.results, first):
            _write(store, changed(runs[number - first], run=number), learned, outcome)
            for old in displaced:
                if old not in others and _same_rules(old, learned.run):
                    store.execute(f"UPDATE rule_counts SET run = {number} WHERE run = {old.run}")
        delete_owned(store, run=[old.run for old in displaced if replace or old not in others])
        refresh_views(store, common.study)
        return read_runs(store, among("run", range(first, first + len(runs)))), notes


def _same_question(a: Run, b: Run) -> bool:
    return a.definition.asks_the_same(b.definition) and a.part == b.part


def _same_rules(a: Run, b: Run) -> bool:
    """If so, the recounts of one hold for the other."""
    old, new = ([(r.value, r.predictor, r.n_sp, r.n_spq) for r in run.rules] for run in (a, b))
    return old == new


def _set_aside(store: Store, runs: list[Run]) -> str:
    """Give runs that answer another question a name of their own."""
    first, corpora = runs[0], {run.corpus for run in runs}

    def can_take_them(name: str) -> bool:
        there = runs_of(store, name)
        return all(_same_question(run, first) and run.corpus not in corpora for run in there)

    kept = free_name(first.study, can_take_them)
    update_owned(store, "study", kept, run=[run.run for run in runs])
    refresh_views(store, kept)
    where = f" on {first.where}" * (len(corpora) == 1)
    return f"{first.study}{where} was another question. Its rules are kept as the study {kept}."


def _write(store: Store, run: Run, learned: Learned, outcome: Outcome) -> None:
    seen, fit = outcome.seen, learned.fit
    owner = {"study": run.study, "corpus": run.corpus, "run": run.run}
    parameters = {"subcorpus": run.subcorpus, "enhanced": run.enhanced, "spark": run.spark}
    row = {k: v for k, v in vars(run).items() if k not in (*parameters, "settings", "rules")}
    row |= {
        "held_out": run.settings.held_out,
        "title": run.definition.title,
        "description": run.definition.description,
        "definition": run.definition.to_json(),
        "parameters": json.dumps(vars(run.settings) | parameters),
        "versions": json.dumps(_versions()),
        "features_sql": seen.space.query,
        "created_at": datetime.now(UTC).strftime("%F %T.%f"),
    }
    store.insert_records("runs", [row])
    store.insert_records("rules", [vars(rule) | owner for rule in run.rules])
    store.insert_records("rule_links", [_link(link) | owner for link in learned.links])
    store.insert_records("path_steps", [step._asdict() | owner for step in fit.steps])
    store.insert_records("attributes", [attribute | owner for attribute in _attributes(seen)])
    if outcome.occurrences:
        _write_occurrences(store, run.run, outcome.occurrences, learned)
    if fit.coefficients.any():
        steps, rules = fit.coefficients.nonzero()
        weights = {"step": steps + 1, "rank": rules + 1}
        weights["coefficient"] = fit.coefficients[steps, rules]
        store.insert("path_coefficients", weights, run=run.run)


def _link(link: Link) -> dict[str, object]:
    ends = {"rank": link.rule + 1, "relation": link.kind, "other_rank": link.other + 1}
    return ends | {name: getattr(link, name) for name in ("shared", "containment", "jaccard")}


def _versions() -> dict[str, str]:
    libraries = {name: import_module(name).__version__ for name in ("duckdb", "numpy", "sqlglot")}
    return {"corpusdb": VERSION, **libraries}


def _attributes(seen: Observations) -> list[dict[str, object]]:
    keys: dict[str, list[str]] = {}
    for key, attribute in seen.keys.items():
        keys.setdefault(attribute.pattern, []).append(" ".join(key))
    left_out = seen.left_out
    return [
        {"attribute": name, "left_out": left_out.get(name), "keys": keys.get(name, [])}
        for name in keys | left_out
    ]


def _write_occurrences(store: Store, run: int, occurrences: Occurrences, learned: Learned) -> None:
    with occurrences.as_query(store, learned.y, run) as rows:
        store.execute(f"INSERT INTO scope_matches BY NAME {rows}")
    if learned.matches:
        ranks = np.arange(1, len(learned.matches) + 1, dtype=np.int32)
        matches = {
            "rank": np.repeat(ranks, [len(rows) for rows in learned.matches]),
            "occurrence": np.concatenate(learned.matches),
        }
        store.insert("rule_matches", matches, run=run)
