"""Extraction from exports: Spark observes and counts, this machine learns and stores."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import numpy as np

from corpusdb.engine.corpora import Corpus, all_corpora
from corpusdb.engine.spark.exports import RANGE
from corpusdb.engine.spark.store import SparkStore
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError
from corpusdb.request.features import SENTENCE_COLUMNS
from corpusdb.request.syntax import META
from corpusdb.rules.extraction.jobs import Work
from corpusdb.rules.extraction.learning import learn
from corpusdb.rules.extraction.observations import Occurrences
from corpusdb.rules.extraction.plan import Job, name_apart
from corpusdb.rules.extraction.sampling import SparkSampler
from corpusdb.rules.extraction.tasks import Advance, observed
from corpusdb.rules.extraction.write import Outcome
from corpusdb.rules.runs.metadata import keys_in
from corpusdb.rules.runs.records import Run

DEFAULT_SAMPLE = 200_000
_SPANS = "min(sentence), min(anchor), count(*), max(sentence), max(anchor)"


def work_on_spark(exports: Store, store: Store, jobs: Sequence[Job], advance: Advance) -> Work:
    assert isinstance(exports, SparkStore)
    for job in jobs:
        most = job.settings.sample or DEFAULT_SAMPLE
        job = replace(job, settings=replace(job.settings, sample=most))
        exports.narrow([corpus.id for corpus in job.corpora])
        _refuse_other_metadata(store, exports, job)
        with ExitStack() as closing:
            sampler = partial(SparkSampler, exports, most, job.settings.seed, closing)
            common, seen, held_out = observed(exports, job, sampler)
            results = learn(_named(store, exports, job, common), seen, held_out, advance)
        run, notes = results[0].run, []
        if run.corpus != job.corpus:
            notes.append(
                f"The database knows another {job.corpus}, "
                f"so these rules are stored under {run.corpus}."
            )
        if seen.sample:
            notes.append(
                f"{run.study} on {run.corpus}: learned from a sample of {most:,} of "
                f"{run.n_s:,} occurrences. Counts and statistics are those of them all."
            )
        local = _in_database(store, exports, job, seen.occurrences)
        yield [Outcome.of(seen, results)._replace(occurrences=local, notes=notes)]


def _refuse_other_metadata(store: Store, exports: SparkStore, job: Job) -> None:
    """A key attached anew since the export would give examples that belie the stored counts."""
    local = {(corpus.name, corpus.checksum): corpus for corpus in all_corpora(store)}
    study = job.settings.applied_to(job.study)
    scope, conclusion = study.on(job.corpora[0].scheme)
    read = keys_in(
        f"{scope}\n{job.subcorpus}", conclusion, study.predictors.values(), job.settings.unit
    )
    slots = [slot for slot in study.slots or () if slot.place == META]
    listed = exports.column("SELECT DISTINCT name FROM inventory WHERE kind = 'meta'")
    read |= {name for name in listed if any(slot.takes(name) for slot in slots)}
    for corpus in job.corpora:
        here = local.get((corpus.name, corpus.checksum))
        for name in sorted(read - {*SENTENCE_COLUMNS}):
            if here and _spread(store, here, name) != _spread(exports, corpus, name):
                raise CorpusdbError(
                    f"The export and the database differ on {name} in {corpus.name}. "
                    "Export it again, or use another --db."
                )


def _spread(store: Store, corpus: Corpus, name: str) -> set[tuple[object, ...]]:
    return set(
        store.rows(
            f"SELECT metadata[{literal(name)}], count(*), sum(line), sum(words) "
            f"FROM sentences WHERE corpus_id = {corpus.id} GROUP BY 1"
        )
    )


def _in_database(
    store: Store, exports: SparkStore, job: Job, found: Occurrences
) -> Occurrences | None:
    """The occurrences as the database numbers them, if it holds the very same corpora."""
    local = {corpus._replace(id=0): corpus.id for corpus in all_corpora(store)}
    ids = {corpus.id: local.get(corpus._replace(id=0)) for corpus in job.selection.corpora}
    if None in ids.values():
        return None

    def spans(source: Store, corpus_ids: Iterable[int | None]) -> dict[int | None, np.ndarray]:
        query = f"SELECT corpus_id, {_SPANS} FROM sentences WHERE {among('corpus_id', corpus_ids)}"
        return {row[0]: np.array(row[1:]) for row in source.rows(f"{query} GROUP BY corpus_id")}

    here, there = spans(store, ids.values()), spans(exports, ids)
    # The database may have loaded the corpus after others, or again since the export.
    shifts = np.zeros((max(ids) + 1, 2), np.int64)
    for number, local_id in ids.items():
        first_sentence, first_node, *others = here[local_id] - there[number]
        if others != [0, first_sentence, first_node]:
            return None
        shifts[number] = first_sentence, first_node
    sentence_shift, node_shift = shifts[found.sentence // RANGE].T
    nodes = [numbers + node_shift for numbers in found.nodes]
    return replace(found, sentence=found.sentence + sentence_shift, nodes=nodes)


def _named(store: Store, exports: SparkStore, job: Job, run: Run) -> Run:
    """A corpus that shares only its name with one of the database gets a name of its own."""
    known = {(corpus.name, corpus.checksum) for corpus in all_corpora(store)}
    for names, checksums in store.rows("SELECT DISTINCT pooled, checksum FROM runs"):
        known.update(zip(names, checksums.split("+"), strict=False))
    namesakes = {c for c in job.corpora for n, s in known if n == c.name and s != c.checksum}
    stored = {c.name: name_apart(c) if c in namesakes else c.name for c in job.corpora}
    pooled = [stored[name] for name in run.pooled]
    return replace(
        run,
        corpus="+".join(pooled),
        pooled=pooled,
        corpora=list(stored.values()),
        spark=sorted({exports.exports.places[corpus.id].folder for corpus in job.corpora}),
    )
