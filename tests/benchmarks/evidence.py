"""Whether tests and intervals keep their promises on real treebanks, in seeded simulations.

python tests/benchmarks/evidence.py DATA [alarms] [intervals] [stability] [--runs N]
"""

import argparse
import random
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

import corpusdb
from corpusdb.commands import Where
from corpusdb.learn.clustering import Spread
from corpusdb.learn.statistics import rule_statistics, wilson
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import select
from corpusdb.rules.catalog import catalog_study
from corpusdb.rules.extraction.learning import learn
from corpusdb.rules.extraction.observations import Categories
from corpusdb.rules.extraction.plan import plan
from corpusdb.rules.extraction.tasks import observed
from corpusdb.rules.settings import Options

NAIJA, SPOKEN, FRENCH = "SUD_Naija-NSC", "SUD_French-Rhapsodie", "SUD_French-GSD"
ENGLISH, WOLOF, WELSH = "UD_English-EWT", "UD_Wolof-WTB", "UD_Welsh-CCG"
BEJA, CZECH = "mSUD_Beja-Autogramm", "UD_Czech-PUD"
COINS = [
    (NAIJA, "subject-order", "unit"),
    (SPOKEN, "subject-inversion", "unit"),
    (ENGLISH + "-full", "subject-order", "unit"),
    (WOLOF, "object-order", "unit"),
    (BEJA, "object-order", "unit"),
    (FRENCH, "adjective-order", "sentence"),
    (SPOKEN, "subject-inversion", "sentence"),
]
LEARNERS = {
    "default": Options(),
    "paper": Options(space="paper"),
    "tree": Options(learner="tree"),
}
_SUBJECT = "pattern { V -[1=subj|nsubj]-> S }"
MEASURES = [
    (NAIJA, "pronoun subjects", _SUBJECT, "S [upos=PRON]"),
    (NAIJA, "nouns among words", "pattern { X [upos] }", "X [upos=NOUN]"),
    (SPOKEN, "pronoun subjects", _SUBJECT, "S [upos=PRON]"),
    (SPOKEN, "adjective first", "pattern { N -[mod]-> A; A [upos=ADJ] }", "A << N"),
    (ENGLISH, "past tense", "pattern { V [VerbForm=Fin] }", "V [Tense=Past]"),
    (ENGLISH, "first person", "pattern { X [upos=PRON, Person] }", "X [Person=1]"),
    (WOLOF, "pronoun subjects", _SUBJECT, "S [upos=PRON]"),
    (WELSH, "verb before subject", _SUBJECT, "V << S"),
    (BEJA, "verbs among morphs", "pattern { X [upos] }", "X [upos=VERB]"),
    (CZECH, "past tense", "pattern { V [Tense] }", "V [Tense=Past]"),
]


def observations(store, corpus, study, options):
    selection = select(store, Where(corpus=corpus))
    [job] = plan(store, catalog_study(study), selection, options)
    return observed(store, job)[:2]


def tossed(common, seen, per, seed):
    """A run in which Q is a coin per unit or sentence: a fair one, or every other time 1 in 5."""
    _, numbers = np.unique(getattr(seen.occurrences, per), return_inverse=True)
    coins = np.random.default_rng(seed).random(numbers.max() + 1) < (0.5, 0.2)[seed % 2]
    [learned] = learn(common, replace(seen, answers=Categories.of(coins[numbers])), None, id)
    return learned.run


def false_alarms(store, corpus, study, per, options, runs):
    """The runs with an outline or a significant rule, and those that Fisher's test would pass."""
    common, seen = observations(store, corpus, study, options)
    alarms = naive = 0
    for seed in range(runs):
        run = tossed(common, seen, per, seed)
        alarms += any(rule.significant or rule.in_outline for rule in run.rules)
        naive += any(_naive(rule, run.n_candidates) for rule in run.rules)
    return alarms, naive


def _naive(rule, searched):
    counts = rule.n_s, rule.n_sq, rule.n_sp, rule.n_spq
    return rule_statistics(*counts, n_candidates=searched)["significant"]


def coverage(tally, resamples, seed=0):
    """How often intervals hold the corpus's share when its units are drawn with replacement."""
    units = [(n, tally.by_unit[True][unit]) for unit, n in sorted(tally.sizes.items())]
    truth, draw, held = tally.n_q() / tally.n, random.Random(seed), [0, 0]
    for _ in range(resamples):
        spread = Spread.of(*zip(*draw.choices(units, k=len(units)), strict=True))
        for index, effect in enumerate((spread.design_effect, 1)):
            low, high = wilson(spread.k, spread.n, effect)
            held[index] += low <= truth <= high
    return [times / resamples for times in held]


def alarms(db, runs):
    print(f"| Corpus | Scope | A coin per | {' | '.join(LEARNERS)} |\n|---|---|---|--:|--:|--:|")
    for corpus, study, per in COINS:
        found = [false_alarms(db.store, corpus, study, per, o, runs) for o in LEARNERS.values()]
        cells = " | ".join(f"{ours} ({naive})" for ours, naive in found)
        print(f"| {corpus} | {study} | {per} | {cells} |", flush=True)


def intervals(db, runs):
    print("| Corpus | Measure | Units | Covered | With --unit none |\n|---|---|---|--:|--:|")
    for corpus, name, scope, conclusion in MEASURES:
        question = Question.parse(scope, conclusion, select(db.store, Where(corpus=corpus)))
        [[tally]] = Matches(db.store, question).tally().values()
        ours, naive = coverage(tally, 50 * runs)
        print(f"| {corpus} | {name} | {len(tally.sizes)} {tally.unit} | {ours:.0%} | {naive:.0%} |")


def stability(db, runs):
    print("| Corpus | Study | Learner | Rules, median | Noise, highest |\n|---|---|---|--:|--:|")
    for corpus, study in (FRENCH, "subject-inversion"), (WOLOF, "object-order"):
        for name, options in LEARNERS.items():
            common, seen = observations(db.store, corpus, study, replace(options, stability=runs))
            [real] = learn(common, seen, None, id)
            usual = median(r.stability for r in real.run.rules if r.in_outline and r.significant)
            noise = [r.stability for s in (0, 1) for r in tossed(common, seen, "unit", s).rules]
            highest = max(filter(None, noise), default=0)
            print(f"| {corpus} | {study} | {name} | {usual:.0%} | {highest:.0%} |", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (alarms, intervals, stability)}
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=20)
    asked = parser.parse_args()
    warnings.simplefilter("ignore", corpusdb.CorpusdbWarning)
    with tempfile.TemporaryDirectory() as folder, corpusdb.connect(f"{folder}/all.duckdb") as db:
        db.load([asked.data / "treebanks" / name for name in {row[0] for row in COINS + MEASURES}])
        for name in asked.parts:
            parts[name](db, asked.runs)
