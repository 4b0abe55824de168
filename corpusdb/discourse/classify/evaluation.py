"""The `discourse evaluate` command."""

import dataclasses
from typing import Annotated, Literal

from corpusdb.commands import Corpora, Option, command
from corpusdb.discourse import options, storage
from corpusdb.discourse.classify import protocols, results
from corpusdb.discourse.classify.dataset import (
    EVERY_RELATION,
    Dataset,
    check_systems,
    read_dataset,
    system_names,
)
from corpusdb.discourse.classify.features import encode_annotated
from corpusdb.discourse.classify.parameters import EvaluationParameters
from corpusdb.discourse.classify.protocols import Method, Trial
from corpusdb.discourse.classify.scores import scores
from corpusdb.discourse.connectives.projection import annotated_corpora
from corpusdb.discourse.options import Recipe
from corpusdb.engine.corpora import Names
from corpusdb.engine.ownership import delete_owned
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, warn
from corpusdb.learn.strategies import PAPER_SYSTEMS, SYSTEMS
from corpusdb.learn.threads import one_thread
from corpusdb.progress import progress
from corpusdb.result import Result

PAPER_CAP = 70


@command(group="discourse", writes=True)
def evaluate(
    store: Store,
    *,
    corpus: Corpora = None,
    protocol: Annotated[
        Literal["nested", "paper", "splits"],
        "Choose settings inside the training folds; report every setting, which is optimistic; "
        "or use the corpus's own train, dev and test.",
    ] = "nested",
    system: Annotated[
        Names, Option("NAME", "ManOnly, AutoOnly, Union, AddPred... Default: all that apply.")
    ] = None,
    recipe: Recipe,
    selection: Annotated[bool, "Also select mined examples."] = True,
    natural: Annotated[bool, "Keep the natural distribution, with no cap of 70."] = False,
    folds: Annotated[int, Option("N", "How many folds.", least=protocols.FEWEST_FOLDS)] = 10,
    fold_by: Annotated[Literal["document", "relation"] | None, "Default: document."] = None,
    seeds: Annotated[
        int | None, Option("N", "How many times to redraw the examples. Default: 5.", least=1)
    ] = None,
    seed: options.Seed = 0,
    shuffle_labels: Annotated[bool, "A control: every system should fall to chance."] = False,
    name: Annotated[
        str | None, "The experiment's name. Default: evaluation-1, evaluation-2..."
    ] = None,
    replace: options.Replace = False,
) -> Result:
    """Score classifiers of discourse relations, and save their predictions.

    Examples:
      corpusdb discourse evaluate
      corpusdb discourse evaluate --features rich --implicit second-unit
      corpusdb discourse evaluate --features encoder --protocol splits
    """
    fold_by = fold_by or ("relation" if protocol == "paper" else "document")
    if natural and recipe.cap:
        raise CorpusdbError("--natural keeps every example, so it cannot go with --cap.")
    if protocol == "splits":
        labels, implicit = recipe.labels or "label", recipe.implicit or EVERY_RELATION
        recipe = dataclasses.replace(recipe, labels=labels, implicit=implicit)
    elif not natural:
        recipe = dataclasses.replace(recipe, cap=recipe.cap or PAPER_CAP)
    asked = system_names(system)
    by_default = (
        not asked and recipe.can_use_mined and (recipe.features != "rich" or bool(recipe.mined))
    )
    with_mined = check_systems(asked, recipe) or by_default
    notes, done = [], False
    with store.reading(writable=True):
        name = storage.new_name(store, "experiment", name, replace, "evaluation")
        corpora = annotated_corpora(store, corpus)
        if recipe.features == "encoder":
            for each in corpora:
                encode_annotated(store, each, recipe.encoder)
        with store.writing():
            delete_owned(store, experiment=[name])
            for each in corpora:
                try:
                    data = read_dataset(
                        store, each, recipe, with_mined, shuffle_labels=shuffle_labels
                    )
                    check_systems(asked or (["AutoOnly"] if recipe.mined else []), recipe, data)
                    method = Method(protocol, _systems(data, asked), selection, folds, fold_by)
                    runs, parameters = _run(each.name, data, method, seed, seeds)
                except storage.UnsuitedCorpus as error:
                    if each is corpora[-1] and not done:
                        raise
                    warn(f"{each.name} is not evaluated. {error}")
                    continue
                results.add_experiment(store, each, name, protocol, dataclasses.asdict(parameters))
                results.add_trials(store, each, name, data, runs, protocol == "paper")
                done = True
                if by_default and data.manual.all():
                    notes.append(f"{each.name}: eight more systems run after `discourse mine`.")
        rows = scores(store, name)
    rows.notes += notes
    return rows


def _run(
    corpus: str, data: Dataset, method: Method, first_seed: int, seeds: int | None
) -> tuple[dict[int, list[Trial]], EvaluationParameters]:
    """Each seed's trials, and a record of how they were run."""
    splits = method.protocol == "splits"
    varies = method.protocol == "nested" or (splits and not data.manual.all())
    draws = range(first_seed, first_seed + (seeds or (5 if varies else 1)))
    with progress(f"Evaluating {corpus}", len(draws)) as advance, one_thread():
        runs = {seed: list(method.run(data, data.draw(seed), advance)) for seed in draws}
    return runs, EvaluationParameters(
        **dataclasses.asdict(data.parameters),
        folds=None if splits else min(len(run[0].settings) for run in runs.values()),
        fold_by=None if splits else method.fold_by,
        seeds=list(draws),
        trained_on="train" if "train" in data.split[data.manual] else "dev",
    )


def _systems(data: Dataset, asked: list[str]) -> list[str]:
    """Those asked for, or all that the data allows, always beside the two baselines."""
    systems = {"Majority", "ManOnly", *asked}
    if not asked and not data.manual.all():
        systems.update(PAPER_SYSTEMS)
    elif not asked and (data.parameters.cap or not data.target.all()):
        systems.add("ManAll")
    return [system for system in SYSTEMS if system in systems]
