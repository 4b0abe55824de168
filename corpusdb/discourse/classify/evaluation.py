"""Scoring the classifiers of relations on one corpus."""

import dataclasses
from collections.abc import Sequence

from corpusdb.discourse import splits
from corpusdb.discourse.classify import results
from corpusdb.discourse.classify.dataset import Dataset, check_systems
from corpusdb.discourse.classify.parameters import EvaluationParameters
from corpusdb.discourse.classify.protocols import Method, Trial
from corpusdb.discourse.classify.reading import read_dataset, wants_lexicon
from corpusdb.discourse.options import Recipe
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.learn.strategies import MANUAL_SYSTEMS, PAPER_SYSTEMS, SYSTEMS
from corpusdb.learn.threads import one_thread
from corpusdb.progress import progress

PAPER_CAP = 70


@dataclasses.dataclass(frozen=True)
class Plan:
    """The options of `evaluate`, as they were given."""

    protocol: str | None
    systems: list[str]
    selection: bool
    natural: bool
    folds: int
    fold_by: str | None
    seeds: int | None
    seed: int
    shuffle_labels: bool


def evaluate_relations(
    store: Store, name: str, corpus: Corpus, pool: Sequence[splits.Part], recipe: Recipe, plan: Plan
) -> list[str]:
    """Store the experiment, and give notes to show."""
    protocol, asked, notes = plan.protocol or ("splits" if pool else "nested"), plan.systems, []
    is_free = not (plan.protocol or pool) and splits.has_splits(store, corpus)
    if is_free and wants_lexicon(store, corpus, recipe):
        protocol = "splits"
        notes.append(f"{corpus.name}: the paper's task, on implicit relations, needs a --lexicon.")
    needs_mined, tested = any(system not in MANUAL_SYSTEMS for system in asked), []
    if protocol == "splits":
        recipe = dataclasses.replace(
            recipe, labels=recipe.labels or ("core" if needs_mined else None)
        )
        recipe, pool = recipe.on_own_labels(), pool or [splits.training_part(store, corpus)]
        tested = splits.tested_splits(store, corpus, pool)
    elif not plan.natural:
        recipe = dataclasses.replace(recipe, cap=recipe.cap or PAPER_CAP)
    is_plain = recipe.features in (None, "paper") or bool(recipe.mined)
    by_default = not asked and recipe.can_use_mined and is_plain
    data = read_dataset(
        store, corpus, recipe, needs_mined or by_default,
        pool=pool, tested=tested, shuffle_labels=plan.shuffle_labels,
    )  # fmt: skip
    check_systems(asked or (["AutoOnly"] if recipe.mined else []), recipe, data)
    fold_by = plan.fold_by or ("relation" if protocol == "paper" else "document")
    systems = _systems(data, asked)
    method = Method(
        corpus.name, protocol, systems, plan.selection, plan.folds, fold_by, pool, tested
    )
    runs, parameters = _run(data, method, plan.seed, plan.seeds)
    results.add_experiment(store, corpus, name, protocol, dataclasses.asdict(parameters))
    results.add_trials(store, corpus, name, data, runs, protocol == "paper")
    if by_default and data.manual.all():
        notes.append(f"{corpus.name}: eight more systems run after `discourse mine`.")
    return notes


def _run(
    data: Dataset, method: Method, first_seed: int, seeds: int | None
) -> tuple[dict[int, list[Trial]], EvaluationParameters]:
    """Each seed's trials, and a record of how they were run."""
    on_splits = method.protocol == "splits"
    varies = method.protocol == "nested" or (on_splits and not data.manual.all())
    draws = range(first_seed, first_seed + (seeds or (5 if varies else 1)))
    with progress(f"Evaluating {method.corpus}", len(draws)) as advance, one_thread():
        runs = {seed: list(method.run(data, data.draw(seed), advance)) for seed in draws}
    return runs, EvaluationParameters(
        **dataclasses.asdict(data.parameters),
        folds=None if on_splits else min(len(run[0].settings) for run in runs.values()),
        fold_by=None if on_splits else method.fold_by,
        seeds=list(draws),
        trained_on=splits.describe(method.pool, method.corpus),
    )


def _systems(data: Dataset, asked: list[str]) -> list[str]:
    """Those asked for, or all that the data allows, always beside the two baselines."""
    systems = {"Majority", "ManOnly", *asked}
    if not asked and not data.manual.all():
        systems.update(PAPER_SYSTEMS)
    elif not asked and (data.parameters.cap or not data.target.all()):
        systems.add("ManAll")
    return [system for system in SYSTEMS if system in systems]
