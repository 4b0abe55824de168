"""The runs that a report shows: stored ones where they are current, and new ones otherwise."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from corpusdb.analyses.typology.measures import Record, is_defined
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, CorpusdbWarning
from corpusdb.query.selection import Selection
from corpusdb.rules.jobs import Job, plan, run_jobs
from corpusdb.rules.settings import Settings
from corpusdb.rules.study import Study


def current_runs(store: Store, wanted: Sequence[tuple[Study, Corpus]]) -> tuple[list[Record], int]:
    """The runs of each study on the whole of its corpus, and how many had to be extracted."""
    stored = store.records("FROM runs")
    places, jobs = [], list[Job]()
    for study, corpus in wanted:
        if is_defined(study, corpus.scheme):
            name, is_stored = _place(study, corpus, stored)
            places.append((name, corpus.name))
            if not is_stored:
                jobs += plan(store, replace(study, name=name), Selection((corpus,)), Settings())
    if jobs and not store.can_write:
        raise CorpusdbError(
            f"{jobs[0].study.name} has not been extracted from {jobs[0].corpus}, "
            "and the database is read-only. Name a stored study."
        )
    if jobs:
        with warnings.catch_warnings():
            # The report itself says where there is no data or no variation.
            if all(job.study.topic for job in jobs):
                warnings.simplefilter("ignore", CorpusdbWarning)
            run_jobs(store, jobs)
    runs = store.records("FROM runs ORDER BY run")
    found = [run for place in places for run in runs if (run["study"], run["corpus"]) == place]
    return found, len(jobs)


def _place(study: Study, corpus: Corpus, stored: Sequence[Record]) -> tuple[str, bool]:
    """A name that holds this run already, or that can take it without displacing another."""
    for number in count():
        name = study.name + {0: "", 1: "-report"}.get(number, f"-report{number}")
        runs = [run for run in stored if run["study"] == name]
        olds = [Study.from_json(run["definition"]) for run in runs]
        if not all(old.asks_the_same(study) for old in olds):
            continue
        for run, old in zip(runs, olds, strict=True):
            if run["corpus"] == corpus.name:
                is_whole = not json.loads(run["parameters"])["subcorpus"]
                if is_whole and run["checksum"] == corpus.checksum and _searches_alike(old, study):
                    return name, True
                break
        else:
            return name, False
    raise AssertionError


def _searches_alike(old: Study, new: Study) -> bool:
    return (old.slots, old.exclude, old.predictors) == (new.slots, new.exclude, new.predictors)
