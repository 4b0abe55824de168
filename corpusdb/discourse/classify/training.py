"""The `discourse train` command."""

import dataclasses
from typing import Annotated

import numpy as np

from corpusdb.commands import Corpora, Option, command
from corpusdb.discourse import options, storage
from corpusdb.discourse.classify import protocols
from corpusdb.discourse.classify.dataset import (
    EVERY_RELATION,
    Dataset,
    check_systems,
    read_dataset,
    system_names,
)
from corpusdb.discourse.classify.features import encode_annotated
from corpusdb.discourse.classify.models import save_model
from corpusdb.discourse.classify.parameters import TrainingParameters
from corpusdb.discourse.classify.results import setting_name, strategy_name
from corpusdb.discourse.connectives.projection import annotated_corpora
from corpusdb.discourse.options import Recipe
from corpusdb.engine.corpora import Corpus, Names, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.learn.strategies import MANUAL_SYSTEMS, Classifier
from corpusdb.progress import progress
from corpusdb.result import Result


@command(group="discourse", writes=True)
def train(
    store: Store,
    model: Annotated[str | None, "The name to store it under. Default: model-1, model-2..."] = None,
    *,
    name: Annotated[str | None, "The same as MODEL."] = None,
    corpus: Corpora = None,
    system: Annotated[
        str, Option("NAME", "ManAll, ManOnly, AutoOnly, Union, AddPred...")
    ] = "ManAll",
    recipe: Recipe,
    selection: Annotated[bool, "Select mined examples by confidence."] = False,
    split: Annotated[Names, Option("NAME", "Learn from this split. Default: all but test.")] = None,
    seed: options.Seed = 0,
    replace: options.Replace = False,
) -> Result:
    """Train a classifier of discourse relations, and store its weights.

    Examples:
      corpusdb discourse train four-way --corpus fra.sdrt.annodis
      corpusdb discourse train mined-only --system AutoOnly
    """
    [system] = system_names(system)
    if system in MANUAL_SYSTEMS:
        recipe = dataclasses.replace(recipe, features=recipe.features or "rich")
    if system == "AutoOnly" or recipe.labels not in (None, "core"):
        recipe = dataclasses.replace(recipe, implicit=recipe.implicit or EVERY_RELATION)
    if selection and system in MANUAL_SYSTEMS:
        raise CorpusdbError(f"--selection chooses mined examples, and {system} uses none.")
    with_mined = check_systems([system], recipe)
    with store.reading(writable=True):
        name = storage.new_name(store, "model", model or name, replace, "model")
        chosen = _one_corpus(store, corpus, recipe.mined, system == "AutoOnly" and not selection)
        if recipe.features == "encoder":
            encode_annotated(store, chosen, recipe.encoder)
        with store.writing(), progress(f"Training {name}"):
            data = read_dataset(store, chosen, recipe, with_mined, mined_alone=system == "AutoOnly")
            check_systems([system], recipe, data)
            classifier, parameters = _fit(chosen, data, system, selection, as_list(split), seed)
            save_model(store, name, chosen, classifier, data.features, data.labels, parameters)
    record = {
        "model": name,
        "corpus": chosen.name,
        "strategy": strategy_name(classifier.setting),
        "setting": setting_name(classifier.setting),
        "features": parameters.features,
        "labels": ", ".join(data.labels),
        "examples": parameters.examples,
    }
    return Result.of(
        [record], notes=[] if system == "AutoOnly" else parameters.left_out(chosen.name)
    )


def _fit(
    corpus: Corpus, data: Dataset, system: str, selection: bool, split: list[str], seed: int
) -> tuple[Classifier, TrainingParameters]:
    splits = data.split[data.manual]
    allowed = np.isin(splits, split) if split else splits != "test"
    learner = data.draw(seed, allowed).learner
    if system != "AutoOnly" and len(set(learner.manual.y[learner.sample])) < 2:
        raise CorpusdbError(
            f"{corpus.name} has too few examples to learn from: {learner.sample.sum()}. "
            "Try `--implicit off`, `--labels label` or another --split."
        )
    if not (grid := learner.settings(system, selection)):
        raise CorpusdbError(f"There are too few mined examples to select from for {system}.")
    setting = protocols.tune(data, learner, grid, allowed, np.zeros_like(allowed))
    if system == "AutoOnly":
        examples, seen = len(learner.selected[setting.threshold].y), []
    else:
        used = allowed if system == "ManAll" else learner.sample
        examples, seen = int(used.sum()), sorted(set(splits[allowed]))
    return learner.fit(setting, allowed[:, None]), TrainingParameters(
        **dataclasses.asdict(data.parameters),
        examples=examples,
        splits=seen,
        seed=seed,
        checksum=corpus.checksum,
    )


def _one_corpus(store: Store, names: Names, mined: Names, mined_alone: bool) -> Corpus:
    """AutoOnly needs no annotation: its corpus only says which language the model is for."""
    if mined_alone and not names:
        having = store.column("SELECT DISTINCT corpus FROM relations WHERE source = 'mined'")
        found = [each for each in select_corpora(store, mined) if each.name in having]
        if len({each.language for each in found}) == 1:
            return found[0]
    found = annotated_corpora(store, names, required=not (mined_alone and names))
    if len(found) > 1:
        raise CorpusdbError(f"Choose one --corpus to train on: {', '.join(c.name for c in found)}.")
    return found[0]
