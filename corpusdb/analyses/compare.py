"""The `compare` command."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from corpusdb.analyses.typology import layout
from corpusdb.analyses.typology.joining import column_named, pool, read_facts
from corpusdb.analyses.typology.measures import Record, Studies, measure
from corpusdb.engine.corpora import Names
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.progress import progress
from corpusdb.query.selection import Selection, select
from corpusdb.result import Result
from corpusdb.rules.catalog import find_studies, study_names
from corpusdb.rules.rules import find_runs
from corpusdb.rules.study import Study, for_both

MIN_COUNT = 10


@dataclass
class Comparison:
    """Records, with the columns that name a corpus or a pool and those that were joined."""

    records: list[Record]
    keys: list[str] = field(default_factory=lambda: ["corpus", "language", "scheme"])
    joined: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def compare(
    store: Store,
    /,
    study: Studies = None,
    *,
    scope: str | None = None,
    conclusion: str | None = None,
    name: str | None = None,
    rules: bool = False,
    source: Names = None,
    join: Studies = None,
    by: str | None = None,
    wide: bool = False,
    distances: bool = False,
    clusters: int | bool = 0,
    min_count: int = MIN_COUNT,
    all: bool = False,
    **where: Any,
) -> Result:
    """Measure studies on every corpus, each in its own scheme, or recount their stored `rules`.

    `study` takes catalog names, globs and YAML files, and defaults to the whole catalog.
    """
    if bool(scope) != bool(conclusion):
        raise CorpusdbError("Give both --scope and --conclusion.")
    if rules and (scope or by):
        raise CorpusdbError("--rules recounts stored rules by corpus: it takes no --scope or --by.")
    if source and not rules:
        raise CorpusdbError("--source chooses whose rules --rules recounts.")
    if distances and clusters:
        raise CorpusdbError("Choose --distances or --clusters.")
    if clusters < 0 or min_count < 1:
        raise CorpusdbError("--clusters and --min-count must be 1 or more.")
    with store.reading(writable=rules and store.can_write):
        selection = select(store, **where)
        if rules:
            found = compare_rules(store, stored_runs(store, study, source), selection)
            _join(store, found, join, [])
        else:
            studies = find_studies(store, study) if study or not scope else []
            if scope and conclusion:
                studies.append(Study("measure", for_both(scope), for_both(conclusion)))
            if name:
                studies[-1] = replace(studies[-1], name=name)
            if len({each.name for each in studies}) < len(studies):
                raise CorpusdbError(f"Two studies are called {studies[-1].name}. Choose a --name.")
            found = compare_measures(store, studies, selection, join, by)
    if distances or clusters:
        from corpusdb.analyses.typology.distances import Profiles, cluster_rows, distance_rows

        keys = found.keys + found.joined
        if rules:
            profiles = Profiles.of_rules(found.records, keys)
        else:
            profiles = Profiles.of_measures(found.records, keys, min_count)
        rows = cluster_rows(profiles, clusters) if clusters else distance_rows(profiles, wide)
    elif rules:
        rows = layout.recount_rows(found.records, found.joined, wide, all)
    else:
        lay_out = layout.wide_measure_rows if wide else layout.measure_rows
        rows = lay_out(found.records, found.keys, found.joined)
    rows.notes += found.notes
    return rows


def compare_measures(
    store: Store,
    studies: Sequence[Study],
    selection: Selection,
    join: Studies = None,
    by: str | None = None,
) -> Comparison:
    found = Comparison([])
    with progress("Comparing", len(studies)) as advance:
        for study in studies:
            found.records += measure(store, study, selection)
            advance()
    _join(store, found, join, [study.wals for study in studies if study.wals], by)
    if by:
        by = column_named(by, ["language", *found.joined])
        found.records, notes = pool(found.records, by)
        found.notes += notes
        found.keys, found.joined = [by, "scheme"], found.joined * (by == "language")
    elif len({corpus.scheme for corpus in selection.corpora}) > 1:
        found.notes.append("Each corpus is counted in its own scheme. UD and SUD can differ.")
    return found


def stored_runs(store: Store, study: Studies, source: Names) -> list[Record]:
    stored = store.column("SELECT DISTINCT study FROM runs ORDER BY study")
    names: list[str | None] = [
        name if name in stored or not os.path.isfile(name) else find_studies(store, name)[0].name
        for name in study_names(study, stored)
    ]
    runs = [run for name in names or [None] for run in find_runs(store, name, source)]
    if not runs:
        raise CorpusdbError("No rules are stored; `corpusdb extract` learns them.")
    return runs


def compare_rules(store: Store, runs: Sequence[Record], selection: Selection) -> Comparison:
    """Recount the rules of these runs, and store the counts if they are of whole corpora."""
    from corpusdb.analyses.typology.recount import recount, store_counts

    if selection.enhanced:
        raise CorpusdbError("Rules are learned on the basic tree, and recounted on it.")
    found = Comparison(recount(store, runs, selection))
    if not found.records:
        raise CorpusdbError(f"{runs[0]['study']} has no rule to recount.")
    if all(record["is_source"] for record in found.records):
        raise CorpusdbError("There is no other corpus to recount the rules on.")
    if selection.subcorpus or not store.can_write:
        why = "are of parts of corpora" if selection.subcorpus else "come from a read-only file"
        found.notes.append(f"These counts {why}, and are not stored.")
    else:
        store_counts(store, found.records)
        found.notes.append("Stored in the table rule_counts.")
    return found


def _join(
    store: Store, found: Comparison, tables: Studies, features: list[str], by: str | None = None
) -> None:
    if not tables:
        return
    languages = {record["language"] for record in found.records} - {None}
    facts = read_facts(store, study_names(tables, []), languages, [*features, *filter(None, [by])])
    found.joined = list(facts)
    codes = {language: language for language in languages}
    if unlisted := [x for x in languages if not any(x in values for values in facts.values())]:
        from corpusdb.formats.languages import language_code

        # A corpus may have been loaded with `--language fra`.
        codes |= {language: language_code(language) for language in unlisted}
    absent = set()
    for record in found.records:
        code = codes.get(record["language"])
        record |= {column: values.get(code or "") for column, values in facts.items()}
        if not any(record[column] is not None for column in facts):
            absent.add(record["language"] or f"{record['corpus']} (no language)")
    if absent:
        found.notes.append(f"Nothing to join for {', '.join(sorted(absent))}.")
