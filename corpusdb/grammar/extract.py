"""The `extract` command."""

import hashlib
import json
import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from dataclasses import replace as changed
from typing import Any

from corpusdb.errors import CorpusdbError, warn
from corpusdb.grammar.catalog import find_study
from corpusdb.grammar.conclusions import parse_conclusion
from corpusdb.grammar.learning import Learned, learn
from corpusdb.grammar.observe import Observations, observe, scheme_of
from corpusdb.grammar.relations import is_about_relations, observe_relations
from corpusdb.grammar.rules import rules_of_runs
from corpusdb.grammar.settings import DEFAULT_RESAMPLES, Settings
from corpusdb.grammar.study import Study, for_both
from corpusdb.grammar.write import make_way, write_runs
from corpusdb.patterns import syntax
from corpusdb.patterns.parser import parse_scope
from corpusdb.progress import progress
from corpusdb.rows import Rows
from corpusdb.search.relations import with_relations
from corpusdb.search.selection import Folders, Selection, reading_from, select
from corpusdb.search.stats import warn_of_gaps
from corpusdb.search.vocabulary import warn_of_unknown
from corpusdb.store.corpora import Names, as_list, select_corpora
from corpusdb.store.store import Store
from corpusdb.store.text import among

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


def extract(
    store: Store,
    /,
    study: str | os.PathLike[str] | None = None,
    *,
    scope: str | None = None,
    conclusion: str | None = None,
    name: str | None = None,
    corpus: Names = None,
    split: Names = None,
    file: Names = None,
    document: Names = None,
    meta: Names | Mapping[str, Names] = None,
    pool: bool = False,
    contrast: str | None = None,
    held_out: str | None = None,
    predictor: Names = None,
    exclude: Names = None,
    lemmas: bool = False,
    weight: bool = False,
    length: bool = False,
    replace: bool = False,
    all: bool = False,
    stability: int | bool = 0,
    balance: bool = False,
    spark: Folders = None,
    master: str | None = None,
    sample: int | None = None,
    **learning: Any,
) -> Rows:
    """Learn a study's rules on each corpus, store them, and give them.

    `study` is a catalog name or a YAML file; or give a `scope` and a `conclusion`. `learning`
    takes `degree`, `min_count`, `learner`, `solver`, `alpha_start`, `alpha_end`, `alpha_num`,
    `max_depth` and `seed`.
    """
    if unknown := learning.keys() - Settings.__annotations__:
        raise CorpusdbError(f"Unknown option: {', '.join(sorted(unknown))}.")
    resamples = DEFAULT_RESAMPLES if stability is True else int(stability)
    settings = Settings(**learning, stability=resamples, balance=balance or bool(contrast))
    if contrast:
        if conclusion:
            raise CorpusdbError("--contrast takes the place of a conclusion. Give only one.")
        conclusion = f"meta.{contrast.removeprefix('meta.')}"
    if sample is not None and not spark:
        raise CorpusdbError("--sample goes with --spark FOLDER.")
    with (
        reading_from(store, spark, master) if spark or master else nullcontext(store) as source,
        store.reading(writable=True, create=bool(spark)),
    ):
        asked = _define(store, study, scope, conclusion, name, contrast)
        asked = changed(
            asked,
            predictors=asked.predictors | {text: text for text in as_list(predictor)},
            exclude=asked.exclude + as_list(exclude),
            lemmas=asked.lemmas or lemmas,
            weight=asked.weight or weight,
            length=asked.length or length,
        )
        selection = select(
            source, corpus=corpus, split=split, file=file, document=document, meta=meta
        )
        if is_about_relations(asked):
            selection = with_relations(source, selection)
        is_pooled = pool or _is_about_corpora(asked)
        jobs = plan(source, asked, selection, settings, pool=is_pooled, held_out=held_out)
        if spark:
            from corpusdb.spark import extraction

            runs, notes = extraction.run_jobs(store, source, jobs, sample, replace)
        else:
            runs, notes = run_jobs(store, jobs, replace=replace)
        rows = rules_of_runs(store, runs, all=all)
    rows.notes = notes + rows.notes
    return rows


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
        "corpora": list(dict.fromkeys(corpus.name for corpus in read)),
        "pooled": [corpus.name for corpus in job.selection.corpora],
        "checksum": "+".join(corpus.checksum for corpus in job.selection.corpora),
        "held_out": job.held_out_name,
        "parameters": json.dumps(asdict(job.settings) | {"subcorpus": job.selection.subcorpus}),
    }


def _define(
    store: Store,
    study: str | os.PathLike[str] | None,
    scope: str | None,
    conclusion: str | None,
    name: str | None,
    contrast: str | None,
) -> Study:
    if study is not None:
        found = find_study(store, study)
    elif scope and conclusion:
        found = Study("study", {}, {})
    else:
        raise CorpusdbError("Name a study, or give both --scope and --conclusion.")
    if scope or conclusion:
        # Another question gets another name, so that it never takes the place of the first.
        mark = hashlib.sha256(json.dumps([scope, conclusion]).encode()).hexdigest()[:6]
        found = changed(
            found,
            name=f"{found.name}-by-{contrast}"
            if contrast and not scope
            else f"{found.name}-{mark}",
            scope=for_both(scope) if scope else found.scope,
            conclusion=for_both(conclusion) if conclusion else found.conclusion,
            title=None,
            description=None,
            topic=None,
            wals=None,
            exclude=[] if conclusion else found.exclude,
        )
    if name is not None and not name.strip():
        raise CorpusdbError("A study needs a name.")
    return changed(found, name=name or found.name)


def _is_about_corpora(study: Study) -> bool:
    """Whether Q is which corpus or language an occurrence is from, which takes several at once."""
    return any(re.match(r"meta\.(corpus|language)\b", text) for text in study.conclusion.values())
