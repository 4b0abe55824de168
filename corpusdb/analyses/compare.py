"""The `compare` command."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from corpusdb.analyses.typology import layout
from corpusdb.analyses.typology.joining import column_named, joined_to, pool
from corpusdb.analyses.typology.measures import Measurement, measure
from corpusdb.analyses.typology.recount import Recount, recount, store_counts
from corpusdb.commands import Files, Names, Option, Where, command
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, RequestError
from corpusdb.progress import progress
from corpusdb.query.question import parse_any_key
from corpusdb.query.selection import Selection, select
from corpusdb.result import Result
from corpusdb.rules.catalog import find_studies, study_names
from corpusdb.rules.runs.records import Run, find_runs, stored_names
from corpusdb.rules.study import Study, for_both

MIN_COUNT = 10
_OF_A_CORPUS = ("corpus", "language", "scheme")


@dataclass(frozen=True)
class Comparison:
    measurements: Sequence[Measurement]
    keys: Sequence[str]
    """The columns that name a corpus or a pool."""
    joined: Sequence[str]
    notes: Sequence[str]


@command(writes=True)
def compare(
    store: Store,
    study: Annotated[Files, "A catalog name, a glob, a YAML file or a stored study."] = None,
    *,
    scope: Annotated[str | None, Option("S", "A Grew request.")] = None,
    conclusion: Annotated[
        str | None, Option("Q", "Clauses, or a key such as Y.Case or S#V#O.")
    ] = None,
    name: Annotated[str | None, "What to call that measure."] = None,
    where: Where,
    rules: Annotated[
        bool, "Recount the study's stored rules on the other corpora, and store that."
    ] = False,
    source: Annotated[
        Names, Option("NAME", "With --rules, only those learned from this corpus.")
    ] = None,
    join: Annotated[Files, Option("TABLE", "A loaded table, or a file, to join by language.")] = (),
    by: Annotated[
        str | None,
        Option("COLUMN", "Pool by language or a joined column, or split by a key such as e.1."),
    ] = None,
    wide: Annotated[bool, "A column per measure; with --rules or --distances, per corpus."] = False,
    distances: Annotated[bool, "Give the distance between each two corpora."] = False,
    cluster: Annotated[bool, "Cluster the corpora by those distances."] = False,
    clusters: Annotated[int | None, Option("K", "The same, into K groups.", least=1)] = None,
    min_count: Annotated[
        int, Option("N", "Fewest occurrences for a share to enter a distance.", least=1)
    ] = MIN_COUNT,
    all: Annotated[bool, "With --rules, show every rule, not only the outline."] = False,
) -> Result:
    """Measure studies on every corpus, each in its own scheme, or recount their rules.

    With no STUDY, the whole catalog is measured.

    Examples:
      corpusdb compare subject-order object-order --wide
      corpusdb compare object-order --join wals.csv
      corpusdb compare '*-order' --by language --cluster
      corpusdb compare subject-inversion --rules
    """
    if bool(scope) != bool(conclusion):
        raise CorpusdbError("Give both --scope and --conclusion.")
    if rules and (scope or by):
        raise CorpusdbError("--rules recounts stored rules by corpus: it takes no --scope or --by.")
    if source and not rules:
        raise CorpusdbError("--source chooses whose rules --rules recounts.")
    if distances and (cluster or clusters):
        raise CorpusdbError("Choose --distances or --clusters.")
    with store.reading():
        selection = select(store, where)
        if rules:
            recounts, said = compare_rules(store, _stored_runs(store, study, source), selection)
            recounts, joined, notes = joined_to(store, recounts, join, [])
            found = Comparison([], _OF_A_CORPUS, joined, [said, *notes])
        else:
            studies = find_studies(store, study) if study or not scope else []
            if scope and conclusion:
                studies.append(Study("measure", for_both(scope), for_both(conclusion)))
            if name:
                studies[-1] = replace(studies[-1], name=name)
            if len({each.name for each in studies}) < len(studies):
                raise CorpusdbError(f"Two studies are called {studies[-1].name}. Choose a --name.")
            found = compare_measures(store, studies, selection, join, by)
    if distances or cluster or clusters:
        from corpusdb.analyses.typology.distances import Profiles, cluster_rows, distance_rows

        keys = [*found.keys, *found.joined]
        if rules:
            profiles = Profiles.of_rules(recounts, keys)
        else:
            profiles = Profiles.of_measures(found.measurements, keys, min_count)
        rows = distance_rows(profiles, wide) if distances else cluster_rows(profiles, clusters)
    elif rules:
        rows = layout.recount_rows(store, recounts, found.joined, wide, all)
    elif wide:
        rows = layout.wide_measure_rows(found.measurements, found.keys, found.joined)
    else:
        keys = [by, *found.keys] if by and _is_key(by) else list(found.keys)
        rows = layout.measure_rows(store, found.measurements, keys, found.joined)
    rows.notes += found.notes
    return rows


def compare_measures(
    store: Store,
    studies: Sequence[Study],
    selection: Selection,
    join: Files = None,
    by: str | None = None,
) -> Comparison:
    key, column = (by, None) if by and _is_key(by) else (None, by)
    found: list[Measurement] = []
    with progress("Comparing", len(studies)) as advance:
        for study in studies:
            found += measure(store, study, selection, key)
            advance()
    features = [*(study.wals for study in studies), column]
    found, joined, notes = joined_to(store, found, join, list(filter(None, features)))
    if column:
        column = column_named(column, ["language", *joined])
        found, said = pool(found, column)
        return Comparison(found, [column, "scheme"], joined * (column == "language"), notes + said)
    if len({corpus.scheme for corpus in selection.corpora}) > 1:
        notes.append("Each corpus is counted in its own scheme. UD and SUD can differ.")
    return Comparison(found, _OF_A_CORPUS, joined, notes)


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


def _is_key(by: str) -> bool:
    """Rather than a column, which may be called `WALS 83A` or `Area (km2)`."""
    with suppress(RequestError):
        return bool(parse_any_key(by))
    return False


def _stored_runs(store: Store, study: Files, source: Names) -> list[Run]:
    stored = stored_names(store)
    names: list[str | None] = [
        name if name in stored or not os.path.isfile(name) else find_studies(store, name)[0].name
        for name in study_names(study, stored)
    ]
    runs = [run for name in names or [None] for run in find_runs(store, name, source)]
    if not runs:
        raise CorpusdbError("No rules are stored; `corpusdb extract` learns them.")
    return runs
