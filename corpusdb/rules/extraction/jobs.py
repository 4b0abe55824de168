"""Running a study on corpora: observe, learn and store, one job after another."""

import os
from collections import deque
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace as changed

import numpy as np

from corpusdb.engine.store import Store
from corpusdb.errors import warn
from corpusdb.progress import progress
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.matches import Matches
from corpusdb.request.kinds import WORDS
from corpusdb.request.parser import parse_condition
from corpusdb.request.syntax import Whether
from corpusdb.rules.extraction.learning import Learned, learn
from corpusdb.rules.extraction.observe import Observations, Sampler, observe
from corpusdb.rules.extraction.plan import Job
from corpusdb.rules.extraction.write import Outcome, store_runs
from corpusdb.rules.runs.records import Run

Advance = Callable[[float], object]


def run_jobs(
    store: Store,
    jobs: Sequence[Job],
    *,
    replace: bool = False,
    work: Callable[[Store, Sequence[Job], Advance], Generator[Outcome, None, None]] | None = None,
) -> tuple[list[Run], list[str]]:
    """The runs made, and notes. Each job is a transaction, so Ctrl-C keeps those done.

    `work` takes the place of reading the corpora in the database.
    """
    runs, notes, unused = list[Run](), list[str](), []
    with (
        store.reading(writable=True),
        progress("Learning rules", len(jobs)) as advance,
        closing((work or _work)(store, jobs, advance)) as outcomes,
    ):
        for outcome in outcomes:
            made, said = store_runs(store, outcome, replace)
            runs += made
            notes += [*outcome.notes, *said]
            unused += [outcome.seen.space.unused_exclusions] * bool(outcome.seen.size)
    _warn_of_exclusions(jobs[0], unused)
    return runs, notes


def observed(
    store: Store, job: Job, sampler: Callable[[], Sampler | None] = lambda: None
) -> tuple[Run, Observations, Observations | None]:
    """What the job's runs have in common, what they learn from, and what checks them."""
    study, min_count = job.settings.applied_to(job.study), job.settings.min_count
    seen = observe(store, study, job.selection, min_count, None, sampler())
    _warn_of_answers(store, job, seen)
    held_out = None
    if job.held_out:
        held_out = observe(store, study, job.held_out, min_count, seen, sampler())
        if seen.size and not held_out.size:
            warn(f"{job.settings.held_out} has no occurrence of the scope to check the rules on.")
    left_out = seen.left_out
    common = Run(
        study=study.name,
        corpus=job.corpus,
        scheme=job.selection.corpora[0].scheme,
        scope=seen.question.scope_text,
        conclusion=seen.question.conclusion_text,
        n_s=seen.size,
        n_sq=0,
        n_attributes=sum(attribute.pattern not in left_out for attribute in seen.attributes),
        definition=job.study,
        settings=job.settings if seen.sample else changed(job.settings, sample=None),
        subcorpus=job.subcorpus,
        enhanced=job.selection.enhanced,
        corpora=[corpus.name for corpus in job.corpora],
        pooled=[corpus.name for corpus in job.selection.corpora],
        checksum="+".join(corpus.checksum for corpus in job.selection.corpora),
        nodes=seen.question.scope.nodes,
    )
    return common, seen, held_out


def _work(store: Store, jobs: Sequence[Job], advance: Advance) -> Generator[Outcome, None, None]:
    """While some jobs are being learned, DuckDB reads the next and writes the last."""
    if len(jobs) == 1:
        common, seen, held_out = observed(store, jobs[0])
        yield Outcome(seen, seen.occurrences, learn(common, seen, held_out, advance))
        return
    stopped = False

    def tick(share: float) -> None:
        if stopped:
            raise KeyboardInterrupt
        advance(share)

    workers = max(1, (os.cpu_count() or 1) // 2)
    waiting: deque[tuple[Observations, Future[list[Learned]]]] = deque()
    with ThreadPoolExecutor(workers) as threads:
        try:
            for job in jobs:
                common, seen, held_out = observed(store, job)
                waiting.append((seen, threads.submit(learn, common, seen, held_out, tick)))
                while len(waiting) > (workers if job is not jobs[-1] else 0):
                    seen, future = waiting.popleft()
                    yield Outcome(seen, seen.occurrences, future.result())
        finally:
            stopped = True


def _warn_of_answers(store: Store, job: Job, seen: Observations) -> None:
    n_s, where = seen.size, f"{job.study.name} on {job.corpus}"
    checks_names = not job.study.from_catalog or bool(job.settings.predictor)
    has_no_gap = seen.sides and all(None not in side.values for side in seen.sides)
    if checks_names or not has_no_gap:
        predictors = job.settings.applied_to(job.study).predictors.values()
        own = [Whether(parse_condition(text)) for text in predictors]
        matched = [corpus.id for corpus in job.selection.corpora] if n_s else []
        diagnose(Matches(store, seen.question), own, matched, names=checks_names)
    places = [seen.occurrences.sentence, *seen.occurrences.nodes]
    has_edges = job.selection.enhanced and seen.question.kind is WORDS
    if has_edges and (twice := (np.diff(places) == 0).all(axis=0).sum()):
        warn(
            f"{where}: {twice:,} of {n_s:,} occurrences repeat the same words, which overstates "
            "the evidence. An edge matches both its basic and its enhanced copy: add "
            "`enhanced=yes` to its label, as in -[1=nsubj, enhanced=yes]->."
        )
    if not n_s:
        warn(f"{where}: no data. The scope has 0 occurrences.")
    elif (seen.answers.numbers == seen.answers.numbers[0]).all():
        only = seen.answers.values[seen.answers.numbers[0]]
        how = {True: "always true", False: "never true"}.get(only, f"always {only}")
        n_sq = 0 if only is False else n_s
        warn(f"{where}: Q is {how} ({n_sq} of {n_s} occurrences), so there is no rule to learn.")


def _warn_of_exclusions(job: Job, unused: Sequence[Mapping[str, str]]) -> None:
    """Name each exclusion that matched nothing in any corpus."""
    for regex, hint in (unused or [{}])[0].items():
        is_ours = job.study.from_catalog and regex not in job.settings.exclude
        if not is_ours and all(regex in others for others in unused):
            warn(f"--exclude {regex} matches no attribute's whole name.{hint}")
