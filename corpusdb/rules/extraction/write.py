"""Storing runs with their rules."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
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
from corpusdb.rules.extraction.observations import Observations, Occurrences
from corpusdb.rules.runs.records import Run, read_runs, runs_of
from corpusdb.rules.runs.views import refresh_views
from corpusdb.rules.study import Study
from corpusdb.version import VERSION


class Outcome(NamedTuple):
    """What a job has found, without the matrix that it was found in."""

    results: Sequence[Learned]
    occurrences: Occurrences | None
    """As the database numbers them, if it holds their corpus."""
    attributes: Sequence[tuple[str, str | None, list[str]]]
    """Each with why it was left out, and its rows in the feature query."""
    features_sql: str
    unused_exclusions: Mapping[str, str]
    """Those of the user's own that matched nothing, each with a hint."""
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, seen: Observations, results: Sequence[Learned]) -> "Outcome":
        runs = [learned.run for learned in results]
        worded = [changed(learned, run=learned.run.worded(runs)) for learned in results]
        keys: dict[str, list[str]] = {}
        for key, attribute in seen.keys.items():
            keys.setdefault(attribute.pattern, []).append(" ".join(key))
        left_out = seen.left_out
        attributes = [(name, left_out.get(name), keys.get(name, [])) for name in keys | left_out]
        has_own = runs[0].settings.exclude or not runs[0].definition.from_catalog
        unused = seen.space.unused_exclusions if has_own and seen.size else {}
        return cls(worded, seen.occurrences, attributes, seen.space.query, unused)

    @property
    def runs(self) -> list[Run]:
        return [learned.run for learned in self.results]

    @property
    def has_rules(self) -> bool:
        return any(run.rules for run in self.runs)


def store_runs(
    store: Store, outcomes: Sequence[Outcome], replace: bool
) -> tuple[list[Run], list[str]]:
    """Store the runs of some jobs in one transaction, but no empty one that displaces another."""
    unstored, notes, deleted = list[Run](), list[str](), list[int]()
    new: list[tuple[Run, Learned, Outcome]] = []
    with store.writing():
        stored = _in_the_way(store, [each.runs[0] for each in outcomes])
        first = store.reserve("run", sum(len(each.results) for each in outcomes))
        # Once a study's old question has made way, its empty runs displace nothing.
        for outcome in sorted(outcomes, key=lambda outcome: not outcome.has_rules):
            common = outcome.runs[0]
            notes += outcome.notes
            displaced = [old for old in stored if _displaces(common, old)]
            is_kept = any(old.rules or old.n_s > common.n_s == 0 for old in displaced)
            # Stored, a mistyped choice of sentences would be repeated.
            if not outcome.has_rules and (is_kept or (common.subcorpus and not common.n_s)):
                kept = f"Nothing was learned on {common.where}, so {common.study} stays as stored."
                notes += [kept] * is_kept
                unstored += outcome.runs
                continue
            others = [old for old in displaced if old.n_s and not _same_question(old, common)]
            notes += [] if replace or not others else [_set_aside(store, others)]
            for number, learned in enumerate(outcome.results, first + len(new)):
                new.append((changed(learned.run, run=number), learned, outcome))
                for old in displaced:
                    if old not in others and _same_rules(old, learned.run):
                        store.execute(
                            f"UPDATE rule_counts SET run = {number} WHERE run = {old.run}"
                        )
            deleted += [old.run for old in displaced if replace or old not in others]
            gone = {old.run for old in displaced}
            stored = [old for old in stored if old.run not in gone]
        _write(store, new)
        delete_owned(store, run=deleted)
        for study in dict.fromkeys(run.study for run, _, _ in new):
            refresh_views(store, study)
        return read_runs(store, among("run", range(first, first + len(new)))) + unstored, notes


def _in_the_way(store: Store, new: Sequence[Run]) -> list[Run]:
    """The stored runs that these may displace. A study may have hundreds of others."""
    ours, others = among("study", {run.study for run in new}), list[int]()
    for study, definition, numbers in store.rows(
        f"SELECT study, definition, list(run) FROM runs WHERE {ours} GROUP BY ALL"
    ):
        asked = Study.from_json(definition)
        if not all(asked.asks_the_same(run.definition) for run in new if run.study == study):
            others += numbers
    here = among("corpus", {run.corpus for run in new})
    return read_runs(store, f"{ours} AND ({here} OR {among('run', others)})")


def _displaces(new: Run, old: Run) -> bool:
    return old.study == new.study and (
        old.corpus == new.corpus or not old.definition.asks_the_same(new.definition)
    )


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


def _write(store: Store, new: Sequence[tuple[Run, Learned, Outcome]]) -> None:
    """A table at a time: a statement costs as much as hundreds of rows."""
    records: dict[str, list[Mapping[str, object]]] = defaultdict(list)
    arrays: dict[str, list[dict[str, np.ndarray]]] = defaultdict(list)
    for run, learned, outcome in new:
        fit, owner = learned.fit, {"study": run.study, "corpus": run.corpus, "run": run.run}
        records["runs"].append(_row(run, outcome.features_sql))
        records["rules"] += [vars(rule) | owner for rule in run.rules]
        records["rule_links"] += [_link(link) | owner for link in learned.links]
        records["path_steps"] += [step._asdict() | owner for step in fit.steps]
        records["attributes"] += [
            {"attribute": name, "left_out": reason, "keys": keys, **owner}
            for name, reason, keys in outcome.attributes
        ]
        if outcome.occurrences:
            with outcome.occurrences.as_query(store, learned.y, run.run) as rows:
                store.execute(f"INSERT INTO scope_matches BY NAME {rows}")
            arrays["rule_matches"] += [
                _owned(run, occurrence=rows, rank=np.full(len(rows), rank, np.int32))
                for rank, rows in enumerate(learned.matches, 1)
            ]
        if fit.coefficients.any():
            steps, rules = fit.coefficients.nonzero()
            weights = fit.coefficients[steps, rules]
            arrays["path_coefficients"].append(
                _owned(run, coefficient=weights, step=steps + 1, rank=rules + 1)
            )
    for table, some in records.items():
        store.insert_records(table, some)
    for table, parts in arrays.items():
        if parts:
            store.insert(table, {c: np.concatenate([part[c] for part in parts]) for c in parts[0]})


def _owned(run: Run, **columns: np.ndarray) -> dict[str, np.ndarray]:
    return columns | {"run": np.full(len(columns["rank"]), run.run, np.int32)}


def _row(run: Run, features_sql: str) -> dict[str, object]:
    parameters = {"subcorpus": run.subcorpus, "enhanced": run.enhanced, "spark": run.spark}
    row = {k: v for k, v in vars(run).items() if k not in (*parameters, "settings", "rules")}
    return row | {
        "held_out": run.settings.held_out,
        "title": run.definition.title,
        "description": run.definition.description,
        "definition": run.definition.to_json(),
        "parameters": json.dumps(vars(run.settings) | parameters),
        "versions": json.dumps(_versions()),
        "features_sql": features_sql,
        "created_at": datetime.now(UTC).strftime("%F %T.%f"),
    }


def _link(link: Link) -> dict[str, object]:
    ends = {"rank": link.rule + 1, "relation": link.kind, "other_rank": link.other + 1}
    return ends | {name: getattr(link, name) for name in ("shared", "containment", "jaccard")}


def _versions() -> dict[str, str]:
    libraries = {name: import_module(name).__version__ for name in ("duckdb", "numpy", "sqlglot")}
    return {"corpusdb": VERSION, **libraries}
