"""The runs that a report shows: stored ones where they are current, and new ones otherwise."""

import re
from collections.abc import Sequence
from dataclasses import replace

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.naming import free_name
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.selection import Selection
from corpusdb.rules.extraction.jobs import run_jobs
from corpusdb.rules.extraction.plan import Job, plan
from corpusdb.rules.runs.records import Run, read_runs
from corpusdb.rules.settings import Options
from corpusdb.rules.study import Study

Stored = dict[str, dict[str, list[Run]]]
"""By study and corpus."""


class NotExtracted(CorpusdbError):
    """A run is missing, and cannot be stored."""


def current_runs(
    store: Store, wanted: Sequence[tuple[Study, Corpus]], repeats: bool = False
) -> tuple[list[Run], int]:
    """The runs of each study on the whole of its corpus, and how many had to be extracted.

    With `repeats`, a study that is stored for other corpora is extracted with their settings.
    """
    stored = _by_place(read_runs(store))
    places, jobs = [], list[Job]()
    for study, corpus in wanted:
        if study.is_defined(corpus.scheme):
            name = _place(study, corpus, stored)
            places.append((name, corpus.name))
            if corpus.name not in (own := stored.get(name, {})):
                runs = (run for some in own.values() for run in some if repeats)
                earlier = [run for run in runs if _searches_alike(run.definition, study)]
                asked = replace(study, name=name)
                jobs += plan(store, asked, Selection((corpus,)), Options(), earlier)
    if jobs and not store.can_write:
        raise NotExtracted(
            f"{jobs[0].study.name} has not been extracted from {jobs[0].corpus}, "
            "and the database is read-only. Name a stored study."
        )
    if jobs:
        # The report itself says where there is no data or no variation.
        run_jobs(store, [replace(job, is_surveyed=job.study.from_catalog) for job in jobs])
        stored = _by_place(read_runs(store))
    found = [run for name, corpus in places for run in stored.get(name, {}).get(corpus, ())]
    return found, len(jobs)


def sketched(store: Store, corpora: Sequence[Corpus], studies: Sequence[Study]) -> list[Corpus]:
    """Those with a run under each name that a sketch would look for."""
    rows = store.rows("SELECT corpus, study FROM runs")
    stored = {(corpus, asked_name(study)) for corpus, study in rows}
    return [
        corpus
        for corpus in corpora
        if all((corpus.name, s.name) in stored for s in studies if s.is_defined(corpus.scheme))
    ]


def asked_name(stored: str) -> str:
    """
    >>> asked_name("object-order-report~2")
    'object-order'
    """
    return re.sub(r"-report(~\d+)?$", "", stored)


def _by_place(runs: Sequence[Run]) -> Stored:
    found: Stored = {}
    for run in runs:
        found.setdefault(run.study, {}).setdefault(run.corpus, []).append(run)
    return found


def _place(study: Study, corpus: Corpus, stored: Stored) -> str:
    """A name that holds this run already, or that can take it without displacing another."""

    def is_wanted(run: Run) -> bool:
        searched = run.settings.applied_to(run.definition)
        is_whole = not run.part or study.recipe is not None
        return is_whole and run.checksum == corpus.checksum and _searches_alike(searched, study)

    def can_hold_it(name: str) -> bool:
        return all(
            run.definition.asks_the_same(study) and (run.corpus != corpus.name or is_wanted(run))
            for run, *_ in stored.get(name, {}).values()
        )

    return study.name if can_hold_it(study.name) else free_name(f"{study.name}-report", can_hold_it)


def _searches_alike(old: Study, new: Study) -> bool:
    return (old.slots, old.exclude, old.predictors) == (new.slots, new.exclude, new.predictors)
