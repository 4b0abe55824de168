"""Running studies on corpora: this process reads and stores, and others learn."""

import os
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial

from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, warn
from corpusdb.progress import progress
from corpusdb.rules.extraction.plan import Job
from corpusdb.rules.extraction.tasks import Advance, tasks
from corpusdb.rules.extraction.write import Outcome, store_runs
from corpusdb.rules.runs.records import Run

Work = Generator[list[Outcome], None, None]
"""What has been finished, each time that it is to be stored."""
# With fewer words in all the jobs, processes would take longer to start than they save.
_WORDS_PER_PROCESS = 200_000
_STORE_SECONDS = 2.0
# How far reading runs ahead of each process, in jobs and in occurrences.
_JOBS_AHEAD, _OCCURRENCES_AHEAD = 12, 100_000


def run_jobs(
    store: Store,
    jobs: Sequence[Job],
    *,
    replace: bool = False,
    cores: int | None = None,
    work: Callable[[Store, Sequence[Job], Advance], Work] | None = None,
) -> tuple[list[Run], list[str]]:
    """The runs made, and notes. They are stored as they come, so an interruption keeps them.

    `work` takes the place of reading the corpora in the database.
    """
    runs, notes, unused = list[Run](), list[str](), []
    with (
        store.reading(writable=True),
        progress("Learning rules", len(jobs)) as advance,
        closing((work or partial(_work, cores=cores))(store, jobs, advance)) as finished,
    ):
        for outcomes in finished:
            try:
                made, said = store_runs(store, outcomes, replace)
            except KeyboardInterrupt:
                # These were finished. A second Ctrl-C gives them up.
                if len(jobs) > 1:
                    store_runs(store, outcomes, replace)
                raise
            runs += made
            notes += said
            unused += [each.unused_exclusions for each in outcomes if each.runs[0].n_s]
    _warn_of_exclusions(jobs, unused)
    return runs, notes


def _work(store: Store, jobs: Sequence[Job], advance: Advance, cores: int | None) -> Work:
    if len(jobs) == 1:
        yield [task(advance) for task in tasks(store, jobs)]
        return
    from concurrent.futures import FIRST_COMPLETED, Future, wait

    from corpusdb.rules.extraction.workers import workers

    processes = _processes(store, jobs, cores)
    sizes: dict[Future[Outcome], int] = {}
    stored_at = time.monotonic()

    def finished() -> Iterator[list[Outcome]]:
        done = [future for future in sizes if future.done()]
        if outcomes := [future.result() for future in done if not future.exception()]:
            yield outcomes
        for future in done:
            del sizes[future]
            future.result()

    def until(is_enough: Callable[[list[int]], bool]) -> Iterator[list[Outcome]]:
        nonlocal stored_at
        while True:
            if time.monotonic() > stored_at + _STORE_SECONDS:
                yield from finished()
                stored_at = time.monotonic()
            advance(0)
            waiting = {future: size for future, size in sizes.items() if not future.done()}
            if is_enough(list(waiting.values())):
                return
            wait(waiting, 0.1, FIRST_COMPLETED)

    def has_room(waiting: list[int]) -> bool:
        n, each = len(waiting), processes or 1
        return n <= each or (n < _JOBS_AHEAD * each and sum(waiting) < _OCCURRENCES_AHEAD * each)

    with workers(processes, advance) as submit:
        try:
            for task in tasks(store, jobs):
                sizes[submit(task)] = task.seen.size
                yield from until(has_room)
            yield from until(lambda waiting: not waiting)
        except (KeyboardInterrupt, CorpusdbError):
            yield from finished()
            raise
        yield from finished()


def _processes(store: Store, jobs: Sequence[Job], cores: int | None) -> int:
    if cores is None:
        # DuckDB knows a container's share of the machine.
        cores = int(store.value("SELECT current_setting('threads')"))
        if hasattr(os, "sched_getaffinity"):
            cores = min(cores, len(os.sched_getaffinity(0)))
        words = sum(c.words * (1 + job.settings.stability) for job in jobs for c in job.corpora)
        cores = min(cores, words // _WORDS_PER_PROCESS)
    return min(cores, len(jobs)) if cores > 1 else 0


def _warn_of_exclusions(jobs: Sequence[Job], unused: Sequence[Mapping[str, str]]) -> None:
    """Name each of the user's exclusions that matched nothing in any job."""
    own = {regex for job in jobs for regex in job.settings.exclude}
    own |= {regex for job in jobs if not job.study.from_catalog for regex in job.study.exclude}
    for regex, hint in (unused or [{}])[0].items():
        if regex in own and all(regex in others for others in unused):
            warn(f"--exclude {regex} matches no attribute's whole name.{hint}")
