"""Training a model of units and links, or of connectives, and keeping it as rows of weights."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from corpusdb.discourse.classify.models import add_model
from corpusdb.discourse.classify.parameters import TrainingParameters
from corpusdb.discourse.classify.training import train_relations
from corpusdb.discourse.options import Recipe
from corpusdb.discourse.splits import Part, describe
from corpusdb.discourse.structure import steps
from corpusdb.discourse.structure.annotation import Annotations
from corpusdb.discourse.structure.steps import Steps, Teacher
from corpusdb.discourse.structure.templates import Scorer
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.learn.strategies import Setting
from corpusdb.result import Result

# Searching for the labeller's penalty would take longer than all the rest.
_LABEL_PENALTY = {"paper": 0.1, "rich": 0.3, "encoder": 0.1}


def train_structure(
    store: Store, name: str, pool: Sequence[Part], task: str, recipe: Recipe, system: str, seed: int
) -> Result:
    """A model of segmentation also links and labels, if the corpus has relations."""
    import pyarrow as pa

    annotations = Annotations(store, recipe.encoder_in_use)
    teachers = [Teacher(a := annotations.of(c), a.documents(splits)) for c, splits in pool]
    is_linked = [task != "connectives" and (chosen & a.linked).any() for a, chosen in teachers]
    model = steps.learn_task("attachment" if any(is_linked) else task, teachers)
    words = sum(int(chosen[a.text.words.document].sum()) for a, chosen in teachers)
    features = recipe.features or "rich"
    if any(is_linked):
        related = [part for part, is_so in zip(pool, is_linked, strict=True) if is_so]
        recipe = dataclasses.replace(recipe, c=recipe.c or _LABEL_PENALTY[features])
        train_relations(store, name, related, recipe, system, False, seed, task, whole=pool)
    else:
        parameters = TrainingParameters(
            task=task, features=features, encoder=recipe.encoder_in_use,
            examples=words, seed=seed,
        ).having_seen(pool)  # fmt: skip
        add_model(store, name, pool, Setting(system, c=steps.PENALTIES[task]), [], parameters)
    for part, scorer in model.items():
        table = pa.table({"feature": scorer.features, "weight": scorer.weights})
        store.insert("model_weights", table, model=name, part=part, label="yes")
    record = {
        "model": name,
        "corpus": ", ".join(part.corpus.name for part in pool),
        "task": task,
        "steps": ", ".join(
            [*(s for s in steps.PENALTIES if s in model), *["labels"] * any(is_linked)]
        ),
        "features": features,
        "labels": ", ".join(
            store.value(f"SELECT labels FROM models WHERE model = {literal(name)}")
        ),
        "words": words,
    }
    return Result.of([record], notes=[f"Learned from {describe(pool, pool[0].corpus.name)}."])


def read_steps(store: Store, name: str) -> Steps:
    own = f"FROM model_weights WHERE model = {literal(name)}"
    model = {}
    for part in store.column(
        f"SELECT DISTINCT part {own} AND {among('part', list(steps.PENALTIES))}"
    ):
        table = store.arrow(f"SELECT feature, weight {own} AND part = {literal(part)}")
        model[part] = Scorer(table["feature"].combine_chunks(), np.array(table["weight"]))
    return model
