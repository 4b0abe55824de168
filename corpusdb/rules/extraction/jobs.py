"""Running a study on corpora: observe, learn and store, one job after another."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor

from corpusdb.analyses.stats import warn_of_gaps
from corpusdb.engine.store import Store
from corpusdb.errors import warn
from corpusdb.progress import progress
from corpusdb.query.vocabulary import warn_of_unknown
from corpusdb.request import syntax
from corpusdb.request.parser import parse_scope
from corpusdb.rules.conclusions import parse_conclusion
from corpusdb.rules.extraction.learning import Learned, learn
from corpusdb.rules.extraction.observe import Observations, observe, scheme_of
from corpusdb.rules.extraction.plan import Job
from corpusdb.rules.relations import is_about_relations, observe_relations
from corpusdb.rules.runs.records import Run
from corpusdb.rules.runs.write import store_runs


def run_jobs(
    store: Store, jobs: list[Job], *, replace: bool = False
) -> tuple[list[Run], list[str]]:
    """The runs made, and notes. Each job is a transaction, so Ctrl-C keeps those done."""
    runs, notes, unused = [], [], []
    with store.reading(writable=True), progress("Learning rules", len(jobs)) as advance:
        for job, seen, results in _learned(store, jobs, advance):
            made, said = store_runs(store, describe_job(job, seen), seen, results, replace)
            runs, notes = runs + made, notes + said
            unused += [seen.unused_exclusions] * bool(len(seen.answers))
    warn_of_exclusions(jobs[0], unused)
    return runs, notes


def warn_of_exclusions(job: Job, unused: list[Mapping[str, str]]) -> None:
    """Name each exclusion that matched nothing in any corpus."""
    for regex, hint in (unused or [{}])[0].items():
        is_ours = job.study.from_catalog and regex not in job.settings.exclude
        if not is_ours and all(regex in others for others in unused):
            warn(
                f"--exclude {regex} matches no attribute's whole name, and left nothing out.{hint}"
            )


def _learned(
    store: Store, jobs: list[Job], advance: Callable[[float], object]
) -> Iterator[tuple[Job, Observations, list[Learned]]]:
    """While some jobs are being learned, DuckDB reads the next and writes the last."""
    if len(jobs) == 1:
        seen, held_out = _observe(store, jobs[0])
        yield jobs[0], seen, learn(seen, held_out, jobs[0].settings, advance)
        return
    stopped = False

    def tick(share: float) -> None:
        if stopped:
            raise KeyboardInterrupt
        advance(share)

    workers = max(1, (os.cpu_count() or 1) // 2)
    waiting: deque[tuple[Job, Observations, Future[list[Learned]]]] = deque()
    with ThreadPoolExecutor(workers) as threads:
        try:
            for job in jobs:
                seen, held_out = _observe(store, job)
                waiting.append(
                    (job, seen, threads.submit(learn, seen, held_out, job.settings, tick))
                )
                while len(waiting) > (workers if job is not jobs[-1] else 0):
                    done, seen, future = waiting.popleft()
                    yield done, seen, future.result()
        finally:
            stopped = True


def _observe(store: Store, job: Job) -> tuple[Observations, Observations | None]:
    study, min_count = job.settings.applied_to(job.study), job.settings.min_count
    read = observe_relations if is_about_relations(study) else observe
    seen = read(store, study, job.selection, min_count)
    warn_of_job(store, job, seen)
    return seen, read(store, study, job.held_out, min_count, seen) if job.held_out else None


def warn_of_job(store: Store, job: Job, seen: Observations) -> None:
    scope, question = parse_scope(seen.scope), parse_conclusion(seen.conclusion)
    n_s, where = len(seen.answers), f"{job.study.name} on {job.corpus}"
    if (not job.study.from_catalog or not n_s) and not is_about_relations(job.study):
        key = syntax.Whether(question) if isinstance(question, tuple) else question
        matched = [corpus.id for corpus in job.selection.corpora] if n_s else []
        warn_of_unknown(store, job.selection, scope, [key], matched)
    if not n_s:
        warn(f"{where}: no data. The scope has 0 occurrences.")
        return
    has_no_gap = seen.compared and all(side.min() >= 0 for side in seen.compared)
    if isinstance(question, tuple) and not has_no_gap:
        warn_of_gaps(store, job.selection, scope, question)
    if (seen.answers == (only := seen.answers[0])).all():
        how = {True: "always true", False: "never true"}.get(only, f"always {only}")
        n_sq = n_s if only else 0
        warn(f"{where}: Q is {how} ({n_sq} of {n_s} occurrences), so there is no rule to learn.")


def describe_job(job: Job, seen: Observations) -> Run:
    """What the job's runs have in common."""
    return Run(
        study=job.study.name,
        corpus=job.corpus,
        scheme=scheme_of(job.selection),
        scope=seen.scope,
        conclusion=seen.conclusion,
        n_s=len(seen.answers),
        n_sq=0,
        n_attributes=sum(p.pattern not in seen.left_out for p in seen.predictors),
        definition=job.study,
        settings=job.settings,
        subcorpus=job.subcorpus,
        enhanced=job.selection.enhanced,
        corpora=[corpus.name for corpus in job.corpora],
        pooled=[corpus.name for corpus in job.selection.corpora],
        checksum="+".join(corpus.checksum for corpus in job.selection.corpora),
        nodes=list(seen.node_names),
    )
