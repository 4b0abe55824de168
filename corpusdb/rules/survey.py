"""Several studies at once: extracting what is not up to date, and saying what came of each."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace as changed
from functools import partial
from itertools import groupby
from typing import Any

from corpusdb.commands import Where
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError, collected, warn
from corpusdb.query.matches import Matches
from corpusdb.query.selection import select
from corpusdb.result import Hint, Kind, Result, how_many, some_of
from corpusdb.rules.catalog import as_revised, catalog_names, catalog_study, find_study
from corpusdb.rules.extraction.jobs import run_jobs
from corpusdb.rules.extraction.plan import Job, plan, repeated
from corpusdb.rules.findings import MEASURED, findings_of
from corpusdb.rules.runs.records import Run, one_run, read_runs
from corpusdb.rules.settings import Options
from corpusdb.rules.study import Study
from corpusdb.version import VERSION

_COLUMNS = (
    *("corpus", "study", "value", "status", "n_s", "n_sq", "share"),
    *("rules", "outline", "extracted", "statement"),
)


def survey(
    store: Store,
    names: Sequence[str],
    where: Where,
    options: Options,
    *,
    pool: bool | None,
    fresh: bool,
    replace: bool,
    cores: int | None,
) -> Result:
    """A row per study and corpus. Each is planned as if it were extracted alone."""
    with store.reading(writable=True), collected() as warnings:
        stored = {name: list(runs) for name, runs in groupby(read_runs(store), lambda r: r.study)}
        jobs, undefined, notes = list[Job](), list[tuple[str, Study]](), dict[str, list[str]]()
        for name, study in _studies(store, names, stored, fresh).items():
            selection = select(store, where, study.kind)
            corpora = [c for c in selection.corpora if study.is_defined(c.scheme)]
            undefined += [(c.name, study) for c in selection.corpora if c not in corpora]
            if not corpora:
                continue
            earlier = [] if fresh else stored.get(name, [])
            planned = plan(
                store,
                study,
                selection := selection.only(*corpora),
                options,
                list(map(_renewed, earlier)),
                pool=pool,
                corpora_are_named=where.names_corpora,
                adds_corpora=study.from_catalog and name in catalog_names(),
            )
            jobs += [changed(job, is_surveyed=True) for job in planned]
            for note in repeated(planned, selection, options, study):
                notes.setdefault(note, []).append(study.name)
        ours = f"json_extract_string(versions, 'corpusdb') = {literal(VERSION)}"
        current = set(store.column(f"SELECT run FROM runs WHERE {ours}"))
        kept, due = list[Run](), list[Job]()
        for job in jobs:
            runs = [r for r in stored.get(job.study.name, ()) if r.run in current and _did(r, job)]
            kept += runs
            due += [job] * (not runs)
        made, said = run_jobs(store, due, replace=replace, cores=cores) if due else ([], [])
        result = _result(store, made, kept, undefined)
    for warning in dict.fromkeys(warnings):
        warn(warning)
    result.notes[:0] = [
        *(f"{some_of(studies, 3)}. {note}" for note, studies in notes.items()),
        *dict.fromkeys(said),
        f"Studies by corpus: {len(due):,} extracted, {len(jobs) - len(due):,} already up to date.",
    ]
    return result


def _studies(
    store: Store, names: Sequence[str], stored: Mapping[str, Sequence[Run]], fresh: bool
) -> dict[str, Study]:
    """By the name or the file that was given."""
    found = {}
    for name in names:
        if name in stored and _renewed(latest := stored[name][-1]) is not latest:
            study = catalog_study(name)
        elif (
            (study := find_study(store, name, renewing=fresh)).from_catalog
            and fresh
            and name in stored
        ):
            study = catalog_study(name) if name in catalog_names() else study
        found[name] = changed(study, recipe=None) if fresh else study
    for name, n in Counter(study.name for study in found.values()).items():
        if n > 1:
            raise CorpusdbError(f"Two different studies are called {name}. Rename a file.")
    return found


def _renewed(run: Run) -> Run:
    """With the catalog's present study, but not in the place of a copy that the user has edited."""
    stored = run.definition
    # Format 1 named no nodes. It had only the paper's space, which was thus nobody's choice.
    is_old = not stored.nodes
    if not (stored.from_catalog or is_old) or (today := as_revised(stored)) is stored:
        return run
    settings = changed(run.settings, space=None) if is_old else run.settings
    return changed(run, definition=today, settings=settings)


def _did(run: Run, job: Job) -> bool:
    """Whether a stored run is what the job would make."""
    there = run.corpus, run.checksum, run.scheme, run.subcorpus, run.enhanced, list(run.corpora)
    here = (
        *(job.corpus, job.checksum, job.corpora[0].scheme, job.subcorpus, job.selection.enhanced),
        [corpus.name for corpus in job.corpora],
    )
    return (
        there == here
        and json.dumps(vars(run.settings)) == json.dumps(vars(job.settings))
        and run.definition.to_json() == job.study.to_json()
    )


def _result(
    store: Store, made: list[Run], kept: list[Run], undefined: Sequence[tuple[str, Study]]
) -> Result:
    runs = [*made, *kept]
    records: list[dict[str, Any]] = [
        {
            **{name: getattr(run, name) for name in ("corpus", "study", "value", "n_s", "n_sq")},
            "status": found.status,
            "share": run.n_sq / run.n_s if found.is_measured else None,
            "rules": len(run.rules),
            "outline": sum(rule.in_outline for rule in run.rules),
            "extracted": number < len(made),
            "statement": found.sentence or run.phrasing.tendency(run.n_sq, run.n_s, found.chance),
        }
        for number, (run, found) in enumerate(zip(runs, findings_of(store, runs), strict=True))
    ]
    records += [
        {
            "corpus": corpus,
            "study": study.name,
            "status": "not defined",
            "extracted": False,
            "statement": f"Not defined: the study is for {' and '.join(study.scope).upper()} only.",
        }
        for corpus, study in undefined
    ]
    records.sort(key=lambda record: (record["corpus"], record["study"]))
    kinds = {"share": Kind.SHARE, "statement": Kind.STATEMENT}
    summary = Result.of(records, ["study", "outline", "statement"], kinds=kinds)
    if len({record["corpus"] for record in records}) > 1:
        corpora = groupby(records, lambda record: record["corpus"])
        rows = [[corpus, _overview(list(some))] for corpus, some in corpora]
        summary = Result(["corpus", "statement"], rows, kinds=kinds)
    notes: list[str] = [Hint("Next: `corpusdb rules STUDY`, or `corpusdb report --site grammars`.")]
    behind = partial(_behind, store)
    return Result.of(records, _COLUMNS, kinds=kinds, summary=summary, notes=notes, behind=behind)


def _overview(records: Sequence[Mapping[str, Any]]) -> str:
    """What was measured in one corpus, and under that what was not."""
    measured = [record for record in records if record["status"] == MEASURED]
    studies, lines = {r["study"] for r in records}, sum(r["outline"] for r in measured)
    said = (
        f"Studies measured: {len({r['study'] for r in measured})} of {len(studies)}, "
        f"with {how_many(lines, 'rules')} in their outlines."
    )
    others = (f"  {r['study']}. {r['statement']}" for r in records if r["status"] != MEASURED)
    return "\n".join([said, *dict.fromkeys(others)])


def _behind(store: Store, row: Mapping[str, Any], exceptions: bool) -> Matches:
    if not row.get("study"):
        raise CorpusdbError("That row names no study. `corpusdb stats STUDY` gives its cases.")
    run = one_run(store, row["study"], row.get("corpus"), row.get("value"))
    return run.matches(store).answering(not exceptions)
