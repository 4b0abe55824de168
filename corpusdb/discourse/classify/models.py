"""Trained classifiers as rows of weights."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from corpusdb.discourse import storage
from corpusdb.discourse.classify.features import Features
from corpusdb.discourse.classify.parameters import TrainingParameters
from corpusdb.discourse.splits import Part
from corpusdb.engine.ownership import delete_owned
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.learn.multinomial import Floats
from corpusdb.learn.strategies import Classifier, Setting


@dataclass(frozen=True)
class StoredModel:
    name: str
    corpus: str
    language: str | None
    setting: Setting
    labels: list[str]
    parameters: TrainingParameters


def _rows(
    features: Features, system: str, labels: list[str], part: str
) -> tuple[list[str], Floats]:
    """The name of each row of a part's weights, and the scale of the column that it weighs."""
    names, dense = list(features.names), features.design.dense
    if part == "main" and system in ("AddPred", "AddProb"):
        names += [f"(mined prediction)={label}" for label in labels]
        names += [f"(mined probability)={label}" for label in labels if system == "AddProb"]
    names += [f"(vector){at}" for at in range(0 if dense is None else dense.shape[1])]
    names.append("(intercept)")
    return names, np.concatenate([features.scale, np.ones(len(names) - len(features.scale), "f")])


def add_model(
    store: Store,
    name: str,
    pool: Sequence[Part],
    setting: Setting,
    labels: list[str],
    parameters: TrainingParameters,
) -> None:
    """Its row of `models`. One learned from several languages is for any language."""
    languages = {part.corpus.language for part in pool}
    corpora = ", ".join(part.corpus.name for part in pool)
    values = (
        *(name, corpora, languages.pop() if len(languages) == 1 else None, setting.system),
        *(setting.threshold, setting.parameter, setting.c, parameters.features, labels),
        *(parameters.examples, json.dumps(asdict(parameters))),
    )
    delete_owned(store, model=[name])
    store.execute(
        f"INSERT INTO models VALUES ({', '.join(map(literal, values))}, now() AT TIME ZONE 'UTC')"
    )


def add_weights(
    store: Store, name: str, classifier: Classifier, features: Features, labels: list[str]
) -> None:
    import pyarrow as pa

    setting = classifier.setting
    for part, weights in (("main", classifier.weights), ("mined", classifier.mined)):
        if weights is not None:
            names, scale = _rows(features, setting.system, labels, part)
            scaled = weights[:, :, 0] * scale[:, None]
            row, label = np.nonzero(scaled)
            columns = {
                "feature": pa.array(names).take(row),
                "label": pa.array(labels).take(label),
                "weight": scaled[row, label],
            }
            store.insert("model_weights", pa.table(columns), model=name, part=part)


def read_model(store: Store, name: str) -> StoredModel:
    storage.require(store, "model", name)
    [row] = store.records(f"FROM models WHERE model = {literal(name)}")
    setting = Setting(row["strategy"], row["threshold"], row["parameter"], row["c"])
    parameters = TrainingParameters.from_json(row["parameters"])
    return StoredModel(name, row["corpus"], row["language"], setting, row["labels"], parameters)


def classifier_for(store: Store, model: StoredModel, features: Features) -> Classifier:
    """The model's weights, lined up with these features. One that it never saw weighs nothing."""
    import pyarrow as pa
    import pyarrow.compute as pc

    parts = {}
    combined = model.setting.system in ("AddPred", "AddProb", "LinInt")
    for part in ("main", "mined") if combined else ("main",):
        names, scale = _rows(features, model.setting.system, model.labels, part)
        stored = store.arrow(
            f"FROM model_weights WHERE model = {literal(model.name)} AND part = '{part}'"
        )
        row, label = (
            pc.index_in(stored[column], pa.array(known)).fill_null(-1).to_numpy()
            for column, known in (("feature", names), ("label", model.labels))
        )
        # The last row takes the weights of features that are not there.
        weights = np.zeros((len(names) + 1, len(model.labels), 1), np.float32)
        weights[row, label, 0] = stored["weight"].to_numpy()
        parts[part] = weights[:-1] / scale[:, None, None]
    return Classifier(model.setting, parts["main"], parts.get("mined"))
