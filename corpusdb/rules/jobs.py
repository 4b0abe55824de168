"""Running a study on corpora: observe, learn and store, one job after another."""

import json
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass
from dataclasses import replace as changed
from typing import Any

from corpusdb.analyses.stats import warn_of_gaps
from corpusdb.engine.corpora import select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import CorpusdbError, warn
from corpusdb.progress import progress
from corpusdb.query.selection import Selection
from corpusdb.query.vocabulary import warn_of_unknown
from corpusdb.request import syntax
from corpusdb.request.parser import parse_scope
from corpusdb.rules.conclusions import parse_conclusion
from corpusdb.rules.learning import Learned, learn
from corpusdb.rules.observe import Observations, observe, scheme_of
from corpusdb.rules.relations import is_about_relations, observe_relations
from corpusdb.rules.settings import Settings
from corpusdb.rules.study import Study
from corpusdb.rules.write import make_way, write_runs

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Job:
    """One study on one corpus, or on one pool."""

    study: Study
    selection: Selection
    settings: Settings
    held_out: Selection | None = None
    held_out_name: str | None = None

    @property
    def corpus(self) -> str:
        return "+".join(corpus.name for corpus in self.selection.corpora)


def plan(
    store: Store,
    study: Study,
    selection: Selection,
    settings: Settings,
    *,
    pool: bool = False,
    held_out: str | None = None,
) -> list[Job]:
    settings = changed(settings, degree=settings.degree or study.degree)
    if study.slots is not None and not settings.grid:
        settings = changed(settings, alpha_num=100)
    others = select_corpora(store, held_out) if held_out and held_out not in SPLITS else []
    corpora = [corpus for corpus in selection.corpora if corpus not in others]
    if not corpora:
        raise CorpusdbError(f"With {held_out} held out, no corpus is left to learn from.")
    jobs = []
    for group in [corpora] if pool else [[corpus] for corpus in corpora]:
        training, checking = selection.only(*group), None
        scheme_of(selection.only(*group, *others))
        if others:
            checking = Selection(tuple(others))
        elif held_out:
            names = among("corpus", [corpus.name for corpus in group])
            splits = store.column(f"SELECT DISTINCT split FROM sentences WHERE {names}")
            if held_out not in splits or splits == [held_out]:
                raise CorpusdbError(
                    f"{group[0].name} needs a {held_out} split and another to hold it out."
                )
            checking = training.within("split", [held_out])
            training = training.without("split", held_out)
        jobs.append(Job(study, training, settings, checking, held_out))
    return jobs


def run_jobs(
    store: Store, jobs: list[Job], *, replace: bool = False
) -> tuple[list[int], list[str]]:
    """The runs stored, and notes. Each job is a transaction, so Ctrl-C keeps those done."""
    runs, notes = [], []
    with store.reading(writable=True), progress("Learning rules", len(jobs)) as advance:
        for job, seen, results in _learned(store, jobs, advance):
            with store.writing():
                notes += make_way(store, job.study, replace)
                runs += write_runs(store, job.study, describe_job(job), seen, results)
    return runs, notes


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
    study, min_count = job.study, job.settings.min_count
    read = observe_relations if is_about_relations(study) else observe
    seen = read(store, study, job.selection, min_count)
    warn_of_job(store, job, seen)
    return seen, read(store, study, job.held_out, min_count, seen) if job.held_out else None


def warn_of_job(store: Store, job: Job, seen: Observations) -> None:
    scope, question = parse_scope(seen.scope), parse_conclusion(seen.conclusion)
    n_s, where = len(seen.answers), f"{job.study.name} on {job.corpus}"
    # A catalog study names more labels than any one treebank uses.
    if (not job.study.topic or not n_s) and not is_about_relations(job.study):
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


def describe_job(job: Job) -> dict[str, Any]:
    read = job.selection.corpora + (job.held_out.corpora if job.held_out else ())
    return {
        "corpus": job.corpus,
        "scheme": scheme_of(job.selection),
        "corpora": list(dict.fromkeys(corpus.name for corpus in read)),
        "pooled": [corpus.name for corpus in job.selection.corpora],
        "checksum": "+".join(corpus.checksum for corpus in job.selection.corpora),
        "held_out": job.held_out_name,
        "parameters": json.dumps(asdict(job.settings) | {"subcorpus": job.selection.subcorpus}),
    }
