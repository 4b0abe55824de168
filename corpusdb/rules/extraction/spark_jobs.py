"""Extraction from exports: Spark observes and counts, this machine learns and stores."""

from contextlib import ExitStack
from dataclasses import replace as changed
from typing import Any

import numpy as np

from corpusdb.engine.corpora import all_corpora
from corpusdb.engine.spark.exports import RANGE
from corpusdb.engine.spark.store import SparkStore
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.learn.statistics import rule_statistics
from corpusdb.learn.tree import rule_holds
from corpusdb.progress import progress
from corpusdb.rules.extraction.jobs import describe_job, warn_of_exclusions, warn_of_job
from corpusdb.rules.extraction.learning import Learned, arrange_rules, held_out_figures, learn
from corpusdb.rules.extraction.observe import Observations, Occurrences, observe
from corpusdb.rules.extraction.plan import Job
from corpusdb.rules.extraction.spark_scope import Scope
from corpusdb.rules.runs.records import Run
from corpusdb.rules.runs.write import store_runs

DEFAULT_SAMPLE = 200_000
_SPANS = "min(sentence), min(anchor), count(*), max(sentence), max(anchor)"


def run_jobs(
    store: Store, exports: Store, jobs: list[Job], replace: bool
) -> tuple[list[Run], list[str]]:
    """The runs stored, and notes. Each job is a transaction."""
    assert isinstance(exports, SparkStore)
    runs, notes, unused = [], [], []
    with progress("Learning rules", len(jobs)) as advance:
        for job in jobs:
            most = job.settings.sample or DEFAULT_SAMPLE
            exports.narrow([corpus.id for corpus in job.corpora])
            with ExitStack() as closing:
                scope, checked = (Scope(exports, most, job.settings.seed, closing) for _ in "ab")
                study, min_count = job.settings.applied_to(job.study), job.settings.min_count
                seen = observe(exports, study, job.selection, min_count, read=scope.read)
                warn_of_job(exports, job, seen)
                held_out = None
                if job.held_out:
                    held_out = observe(exports, study, job.held_out, min_count, seen, checked.read)
                results = learn(seen, held_out, job.settings, advance)
                if scope.is_sampled:
                    _recount(scope, seen, results)
                if held_out and (scope.is_sampled or checked.is_sampled):
                    _recount_held_out(checked, held_out, results)
            local = _in_database(store, exports, job, seen.occurrences)
            described = _described(store, exports, job, seen, most if scope.is_sampled else None)
            seen = changed(seen, occurrences=local or seen.occurrences)
            made, said = store_runs(store, described, seen, results, replace, bool(local))
            runs, notes = runs + made, notes + said
            unused += [seen.unused_exclusions] * bool(len(seen.answers))
            if described.corpus != job.corpus:
                notes.append(
                    f"The database knows another {job.corpus}, "
                    f"so these rules are stored under {described.corpus}."
                )
            if scope.is_sampled:
                notes.append(
                    f"{study.name} on {described.corpus}: learned from a sample of {most:,} of "
                    f"{scope.size:,} occurrences. Counts and statistics are those of them all."
                )
    warn_of_exclusions(jobs[0], unused)
    return runs, notes


def _recount(scope: Scope, seen: Observations, results: list[Learned]) -> None:
    """Replace what was counted in the sample."""
    patterns = [conditions for learned in results for conditions in learned.conditions]
    whole, *tallies = scope.count(seen, [(), *patterns])
    each = iter(tallies)
    for learned in results:
        value = learned.run["value"]
        base = {"n_s": whole.n, "n_sq": whole.n_q(value)}
        learned.run |= base | {"chance": whole.chance if seen.compared else None}
        for rule, searched, tally in zip(learned.rules, learned.searched, each, strict=False):
            counts: dict[str, Any] = base | {"n_sp": tally.n, "n_spq": tally.n_q(value)}
            rule |= counts | rule_statistics(**counts, n_candidates=searched)
            # Patterns with the same occurrences in a sample may differ outside it.
            rule |= {"chance": tally.chance if seen.compared else None, "synonyms": []}
        if learned.rules:
            # A direction or a significance may have changed.
            learned.links = []
            masks = [rule_holds(seen.incidence, tuple(c)) for c in learned.conditions]
            arrange_rules(masks, learned)
    links = [
        (link, learned, link["rank"] - 1, link["other_rank"] - 1)
        for learned in results
        for link in learned.links
    ]
    both = scope.count(seen, [[*of.conditions[a], *of.conditions[b]] for _, of, a, b in links])
    for (link, learned, a, b), shared in zip(links, both, strict=True):
        own, other = learned.rules[a]["n_sp"], learned.rules[b]["n_sp"]
        link |= {"shared": shared.n, "containment": shared.n / own}
        link["jaccard"] = shared.n / (own + other - shared.n)


def _recount_held_out(scope: Scope, held_out: Observations, results: list[Learned]) -> None:
    patterns = [conditions for learned in results for conditions in learned.conditions]
    whole, *tallies = scope.count(held_out, [(), *patterns])
    each = iter(tallies)
    for learned in results:
        value = learned.run["value"]
        n_s, n_sq = whole.n, whole.n_q(value)
        learned.run |= {"held_out_n_s": n_s, "held_out_n_sq": n_sq}
        for rule, tally in zip(learned.rules, each, strict=False):
            rule |= held_out_figures(learned.run, rule["direction"], tally.n, tally.n_q(value))


def _in_database(
    store: Store, exports: SparkStore, job: Job, found: Occurrences
) -> Occurrences | None:
    """The occurrences as the database numbers them, if it holds the very same corpora."""
    local = {corpus._replace(id=0): corpus.id for corpus in all_corpora(store)}
    ids = {corpus.id: local.get(corpus._replace(id=0)) for corpus in job.selection.corpora}
    if None in ids.values():
        return None

    def spans(source: Store, corpus_ids: Any) -> dict[int | None, np.ndarray]:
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
    return Occurrences(found.sentence + sentence_shift, nodes, found.holds)


def _described(
    store: Store, exports: SparkStore, job: Job, seen: Observations, sample: int | None
) -> Run:
    """A corpus that shares only its name with one of the database gets a name of its own."""
    known = {(corpus.name, corpus.checksum) for corpus in all_corpora(store)}
    for names, checksums in store.rows("SELECT DISTINCT pooled, checksum FROM runs"):
        known.update(zip(names, checksums.split("+"), strict=False))
    namesakes = {c.name for c in job.corpora for n, s in known if n == c.name and s != c.checksum}
    stored = {c.name: c.name + f"@{c.checksum[:8]}" * (c.name in namesakes) for c in job.corpora}
    run = describe_job(job, seen)
    pooled = [stored[name] for name in run.pooled]
    return changed(
        run,
        corpus="+".join(pooled),
        pooled=pooled,
        corpora=[stored[name] for name in run.corpora],
        spark=sorted({exports.exports.places[corpus.id].folder for corpus in job.corpora}),
        settings=changed(run.settings, sample=sample),
    )
