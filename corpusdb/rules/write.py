"""Storing a run with its rules."""

import json
from datetime import UTC, datetime
from importlib import import_module
from typing import Any

import numpy as np

from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.rules.learning import Learned
from corpusdb.rules.observe import Observations
from corpusdb.rules.storage import delete_runs
from corpusdb.rules.study import Study
from corpusdb.rules.views import refresh_views
from corpusdb.version import VERSION


def write_runs(
    store: Store,
    study: Study,
    described: dict[str, Any],
    seen: Observations,
    results: list[Learned],
    with_occurrences: bool = True,
) -> list[int]:
    """Replace the study's runs on `described["corpus"]`. Call it while writing."""
    place = {"study": study.name, "corpus": described["corpus"]}
    same = " AND ".join(f"{column} = {literal(value)}" for column, value in place.items())
    delete_runs(store, store.column(f"SELECT run FROM runs WHERE {same}"))
    first = store.reserve("run", len(results))
    common = (
        place
        | described
        | {
            "scope": seen.scope,
            "n_attributes": sum(p.pattern not in seen.left_out for p in seen.predictors),
            "title": study.title,
            "description": study.description,
            "definition": study.to_json(),
            "versions": json.dumps(_versions()),
            "nodes": list(seen.node_names),
            "features_sql": seen.features_sql,
            "created_at": datetime.now(UTC).strftime("%F %T"),
        }
    )
    for run, learned in enumerate(results, first):
        owner = place | {"run": run}
        store.insert_records("runs", [common | learned.run | owner])
        store.insert_records(
            "rules", [r | owner | {"value": learned.run["value"]} for r in learned.rules]
        )
        store.insert_records("rule_links", [link | owner for link in learned.links])
        store.insert_records("path_steps", [step | owner for step in learned.steps])
        store.insert_records("attributes", [attribute | owner for attribute in _attributes(seen)])
        if with_occurrences:
            _write_occurrences(store, run, seen, learned)
        _write_coefficients(store, run, learned)
    refresh_views(store, study.name)
    return list(range(first, first + len(results)))


def make_way(store: Store, study: Study, replace: bool) -> list[str]:
    """A name has one question. Runs that answer another are renamed, or with `replace` deleted."""
    name = literal(study.name)
    stored = store.rows(f"SELECT run, definition FROM runs WHERE study = {name}")
    stale = [run for run, old in stored if not Study.from_json(old).asks_the_same(study)]
    if not stale:
        return []
    if replace:
        delete_runs(store, stale)
        return []
    taken, number = store.column("SELECT DISTINCT study FROM runs"), 1
    while (kept := f"{study.name}~{number}") in taken:
        number += 1
    for table in ("runs", "rules", "rule_links", "rule_counts", "attributes", "path_steps"):
        store.execute(f"UPDATE {table} SET study = {literal(kept)} WHERE study = {name}")
    refresh_views(store, kept)
    return [
        f"{study.name} asked another question before. Those rules are kept as the study {kept}."
    ]


def _versions() -> dict[str, str]:
    libraries = {name: import_module(name).__version__ for name in ("duckdb", "numpy", "sqlglot")}
    return {"corpusdb": VERSION, **libraries}


def _attributes(seen: Observations) -> list[dict[str, Any]]:
    keys: dict[str, list[str]] = {p.pattern: [] for p in seen.predictors}
    for key, predictor in seen.keys.items():
        keys[predictor.pattern].append(" ".join(key))
    return [
        {"attribute": name, "left_out": seen.left_out.get(name), "keys": keys.get(name, [])}
        for name in keys | dict(seen.left_out)
    ]


def _write_occurrences(store: Store, run: int, seen: Observations, learned: Learned) -> None:
    with seen.occurrences.as_query(store, learned.y, run) as rows:
        store.execute(f"INSERT INTO scope_matches BY NAME {rows}")
    if learned.matches:
        ranks = np.arange(1, len(learned.matches) + 1, dtype=np.int32)
        matches = {
            "rank": np.repeat(ranks, [len(rows) for rows in learned.matches]),
            "occurrence": np.concatenate(learned.matches),
        }
        store.insert("rule_matches", matches, run=run)


def _write_coefficients(store: Store, run: int, learned: Learned) -> None:
    if learned.coefficients.any():
        steps, rules = learned.coefficients.nonzero()
        weights = {
            "step": steps + 1,
            "rank": rules + 1,
            "coefficient": learned.coefficients[steps, rules],
        }
        store.insert("path_coefficients", weights, run=run)
