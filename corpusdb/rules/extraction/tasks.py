"""Reading jobs from the database, into tasks that another process can finish without it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from corpusdb.cancellation import Cancelled
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, RequestError, warn
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.matches import Matches
from corpusdb.request.kinds import WORDS
from corpusdb.request.parser import parse_condition
from corpusdb.request.syntax import Whether
from corpusdb.rules.extraction.learning import learn
from corpusdb.rules.extraction.observations import Observations, Sampler, Scope
from corpusdb.rules.extraction.observe import Scopes, feature_entries, observations, observe
from corpusdb.rules.extraction.plan import Job
from corpusdb.rules.extraction.words import Gathered, Words
from corpusdb.rules.extraction.write import Outcome
from corpusdb.rules.runs.records import Run

Advance = Callable[[float], object]
# Corpora are read together up to this size, since planning a query costs as much as a small one.
_WORDS_AT_ONCE = 1_200_000
# For fewer studies of a corpus, a feature query each is quicker than reading all its words.
_STUDIES_THAT_SHARE = 3


@dataclass(frozen=True)
class Learning:
    """A job that needs the database no more."""

    job: Job
    seen: Scope
    held_out: Observations | None = None
    gathered: Gathered | None = None
    """The attributes to choose from, unless they are chosen in `seen`."""

    def __call__(self, advance: Advance) -> Outcome:
        seen = self.seen
        if self.gathered:
            seen = observations(seen, self.gathered.chosen, self.job.settings.min_count)
        assert isinstance(seen, Observations)
        with _naming(self.job):
            return Outcome.of(seen, learn(_common(self.job, seen), seen, self.held_out, advance))


def tasks(store: Store, jobs: Sequence[Job]) -> Iterator[Learning]:
    """Some corpora at a time, and in those a study at a time."""
    plain = [job for job in jobs if len(job.corpora) == 1 and not job.held_out]
    studies = Counter(job.corpora[0] for job in plain)
    for corpora in _batches(list(studies)):
        scopes, words = Scopes(store), dict[Corpus, Words]()
        for alike in _alike([job for job in plain if job.corpora[0] in corpora]):
            for job, scope in zip(alike, _read(scopes, alike), strict=True):
                with _naming(job):
                    _warn_of_answers(store, job, scope)
                [corpus] = job.corpora
                if studies[corpus] < _STUDIES_THAT_SHARE or not Words.can_serve(corpus, scope):
                    read = partial(feature_entries, store, scope)
                    yield Learning(job, observations(scope, read, job.settings.min_count))
                    continue
                words[corpus] = words.get(corpus) or Words(store, corpus)
                yield Learning(job, scope, gathered=words[corpus].gather(scope))
    for job in jobs:
        if len(job.corpora) > 1 or job.held_out:
            yield Learning(job, *observed(store, job)[1:])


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
        if seen.size and not held_out.size and not job.is_surveyed:
            warn(f"{job.settings.held_out} has no occurrence of the scope to check the rules on.")
    return _common(job, seen), seen, held_out


def _batches(corpora: Sequence[Corpus]) -> Iterator[list[Corpus]]:
    batch: list[Corpus] = []
    for corpus in corpora:
        if batch and sum(each.words for each in (*batch, corpus)) > _WORDS_AT_ONCE:
            yield batch
            batch = []
        batch.append(corpus)
    yield batch


def _alike(jobs: Sequence[Job]) -> list[list[Job]]:
    """Groups of jobs that differ only in their corpus."""
    groups: dict[object, list[Job]] = {}
    for job in jobs:
        [corpus], asked = job.corpora, repr((job.study, job.settings))
        key = asked, job.selection.only(), corpus.scheme, bool(corpus.expressions)
        groups.setdefault(key, []).append(job)
    return list(groups.values())


def _read(scopes: Scopes, alike: Sequence[Job]) -> list[Scope]:
    first, corpora = alike[0], [job.corpora[0] for job in alike]
    study, selection = first.settings.applied_to(first.study), first.selection.only(*corpora)
    if len(alike) == 1:
        with _naming(first):
            return scopes.of(study, selection)
    with suppress(RequestError):
        return scopes.of(study, selection)
    # The limits on a request's size are for each corpus.
    return [scope for job in alike for scope in _read(scopes, [job])]


@contextmanager
def _naming(job: Job) -> Iterator[None]:
    """Among hundreds of jobs, an error must say whose it is."""
    try:
        yield
    except CorpusdbError as error:
        if job.is_surveyed and not isinstance(error, Cancelled):
            error.reword(lambda said: f"{job.study.name} on {job.corpus}: {said}")
        raise


def _common(job: Job, seen: Observations) -> Run:
    left_out = seen.left_out
    return Run(
        study=job.study.name,
        corpus=job.corpus,
        scheme=job.selection.corpora[0].scheme,
        scope=seen.question.scope_text,
        conclusion=seen.question.conclusion_text,
        n_s=seen.size,
        n_sq=0,
        n_attributes=sum(attribute.pattern not in left_out for attribute in seen.attributes),
        definition=job.study,
        settings=job.settings if seen.sample else replace(job.settings, sample=None),
        subcorpus=job.subcorpus,
        enhanced=job.selection.enhanced,
        corpora=[corpus.name for corpus in job.corpora],
        pooled=[corpus.name for corpus in job.selection.corpora],
        checksum=job.checksum,
        nodes=seen.question.scope.nodes,
    )


def _warn_of_answers(store: Store, job: Job, seen: Scope) -> None:
    n_s, where = seen.size, f"{job.study.name} on {job.corpus}"
    checks_names = not job.study.from_catalog or bool(job.settings.predictor)
    if job.is_surveyed and not checks_names and not job.selection.enhanced:
        return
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
    if job.is_surveyed:
        return
    if not n_s:
        warn(f"{where}: no data. The scope has 0 occurrences.")
    elif (seen.answers.numbers == seen.answers.numbers[0]).all():
        only = seen.answers.values[seen.answers.numbers[0]]
        how = {True: "always true", False: "never true"}.get(only, f"always {only}")
        n_sq = 0 if only is False else n_s
        warn(
            f"{where}: the conclusion is {how} ({n_sq} of {n_s} occurrences), "
            "so there is no rule to learn."
        )
