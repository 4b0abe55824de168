"""Training a classifier of relations to keep."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from corpusdb.discourse.classify import protocols
from corpusdb.discourse.classify.dataset import EVERY_RELATION, Dataset, check_systems
from corpusdb.discourse.classify.models import add_model, add_weights
from corpusdb.discourse.classify.parameters import TrainingParameters
from corpusdb.discourse.classify.reading import read_dataset, wants_lexicon
from corpusdb.discourse.classify.results import setting_name, strategy_name
from corpusdb.discourse.options import Recipe
from corpusdb.discourse.splits import Part, describe, learned_from
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.learn.strategies import MANUAL_SYSTEMS, Classifier
from corpusdb.result import Result


def train_relations(
    store: Store,
    name: str,
    pool: Sequence[Part],
    recipe: Recipe,
    system: str,
    selection: bool,
    seed: int,
    task: str = "relations",
    whole: Sequence[Part] = (),
) -> Result:
    """For another `task`, this is the last step of a model that learns from the `whole` pool."""
    corpus, with_mined = pool[0].corpus, system not in MANUAL_SYSTEMS
    if not with_mined:
        recipe = dataclasses.replace(recipe, features=recipe.features or "rich")
        if task != "relations" or len(pool) > 1 or wants_lexicon(store, corpus, recipe):
            recipe = recipe.on_own_labels()
    if system == "AutoOnly" or recipe.labels not in (None, "core"):
        recipe = dataclasses.replace(recipe, implicit=recipe.implicit or EVERY_RELATION)
    data = read_dataset(
        store, corpus, recipe, with_mined, pool=pool, mined_alone=system == "AutoOnly"
    )
    check_systems([system], recipe, data)
    classifier, examples = _fit(pool, data, system, selection, seed)
    seen = [Part(corpus, [])] if system == "AutoOnly" else whole or pool
    parameters = TrainingParameters(
        **dataclasses.asdict(dataclasses.replace(data.parameters, task=task)),
        examples=examples,
        seed=seed,
    ).having_seen(seen)
    add_model(store, name, seen, classifier.setting, data.labels, parameters)
    add_weights(store, name, classifier, data.features, data.labels)
    record = {
        "model": name,
        "corpus": ", ".join(part.corpus.name for part in pool),
        "strategy": strategy_name(classifier.setting),
        "setting": setting_name(classifier.setting),
        "features": parameters.features,
        "labels": ", ".join(data.labels),
        "examples": examples,
    }
    notes = [f"Learned from {describe(pool, corpus.name)}.", *parameters.left_out(corpus.name)]
    return Result.of([record], notes=[] if system == "AutoOnly" else notes)


def _fit(
    pool: Sequence[Part], data: Dataset, system: str, selection: bool, seed: int
) -> tuple[Classifier, int]:
    """The classifier, and how many examples it learned from."""
    allowed = learned_from(pool, data.corpus[data.manual], data.split[data.manual])
    learner = data.draw(seed, allowed).learner
    if system != "AutoOnly" and len(set(learner.manual.y[learner.sample])) < 2:
        raise CorpusdbError(
            f"{pool[0].corpus.name} has too few examples to learn from: {learner.sample.sum()}. "
            "Try `--implicit off`, `--labels label` or another --split."
        )
    if not (grid := learner.settings(system, selection)):
        raise CorpusdbError(f"There are too few mined examples to select from for {system}.")
    setting = protocols.tune(data, learner, grid, allowed, np.zeros_like(allowed))
    if system == "AutoOnly":
        examples = len(learner.selected[setting.threshold].y)
    else:
        examples = int((allowed if system == "ManAll" else learner.sample).sum())
    return learner.fit(setting, allowed[:, None]), examples
