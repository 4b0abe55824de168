"""Write predictions and scores back, and read them out as tables."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from corpusdb.discourse.classify.dataset import Dataset
from corpusdb.discourse.classify.protocols import Trial
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.learn.folds import wilcoxon_p
from corpusdb.learn.multinomial import Floats
from corpusdb.learn.strategies import Setting

_PARAMETERS = {"ManW": "weight", "AutoSub": "ratio", "LinInt": "alpha"}


def strategy_name(setting: Setting) -> str:
    return setting.system + ("" if setting.threshold is None else "+selec")


def setting_name(setting: Setting) -> str | None:
    """
    >>> setting_name(Setting("ManW", threshold=0.65, parameter=900))
    'threshold=0.65 weight=900'
    """
    values = {
        "threshold": setting.threshold,
        _PARAMETERS.get(setting.system): setting.parameter,
        "c": setting.c if setting.c_is_tuned else None,
    }
    return " ".join(f"{key}={value:g}" for key, value in values.items() if value) or None


def add_experiment(
    store: Store, corpus: Corpus, name: str, protocol: str, parameters: Mapping[str, object]
) -> None:
    from importlib.metadata import version

    described = json.dumps({**parameters, "corpusdb": version("corpusdb")})
    values = ", ".join(map(literal, (corpus.name, name, protocol, described, corpus.checksum)))
    store.execute(f"INSERT INTO experiments VALUES ({values}, now() AT TIME ZONE 'UTC')")


def prediction_columns(labels: Sequence[str], p: Floats) -> dict[str, Any]:
    import pyarrow as pa

    names, offsets = pa.array(labels), np.arange(len(p) + 1, dtype=np.int32) * len(labels)
    keys = names.take(np.tile(np.arange(len(labels)), len(p)))
    return {
        "predicted": names.take(p.argmax(axis=1)),
        "probability": p.max(axis=1),
        "probabilities": pa.MapArray.from_arrays(offsets, keys, p.ravel()),
    }


def add_trials(
    store: Store, corpus: Corpus, name: str, data: Dataset, runs: Mapping[int, list[Trial]],
    each_setting: bool,
) -> None:  # fmt: skip
    """`runs` holds each seed's trials. With `each_setting`, a setting has a line of its own."""
    import pyarrow as pa

    lines: dict[object, int] = {}
    scores, tables = [], []
    for seed, trials in runs.items():
        baselines = {
            trial.tested_on: trial for trial in trials if trial.settings[0].system == "ManOnly"
        }
        for trial in trials:
            settings = [setting_name(setting) for setting in trial.settings]
            same = {
                "strategy": strategy_name(trial.settings[0]),
                "tested_on": trial.tested_on,
                "seed": seed,
            }
            key = (same["strategy"], trial.tested_on, each_setting and settings[0])
            scores.append(
                {"corpus": corpus.name, "experiment": name, **same}
                | {"line": lines.setdefault(key, len(lines) + 1)}
                | {"setting": Counter(settings).most_common(1)[0][0]}
                | _measure(data.labels, trial, baselines.get(trial.tested_on))
            )
            columns = {
                **{column: pa.repeat(value, len(trial.rows)) for column, value in same.items()},
                "corpus": data.corpus[trial.rows],
                "setting": pa.array(settings, pa.string()).take(trial.fold),
                "fold": pa.array(
                    trial.fold + 1, mask=np.full(len(trial.fold), trial.tested_on != "folds")
                ),
                "relation": data.relation[trial.rows],
                "gold": pa.array(data.labels).take(trial.gold),
            }
            tables.append(pa.table(columns | prediction_columns(data.labels, trial.probabilities)))
    store.insert("predictions", pa.concat_tables(tables), experiment=name)
    store.insert_records("scores", scores)


def _measure(labels: list[str], trial: Trial, baseline: Trial | None) -> dict[str, Any]:
    from sklearn.metrics import f1_score

    predicted = trial.probabilities.argmax(axis=1)
    right, classes = predicted == trial.gold, range(len(labels))
    f1 = f1_score(trial.gold, predicted, labels=classes, average=None, zero_division=np.nan)
    errors = Counter(zip(trial.gold[~right], predicted[~right], strict=True)).most_common(1)
    p = None
    if baseline and trial.settings[0].system != "ManOnly":
        p = wilcoxon_p(right, baseline.probabilities.argmax(axis=1) == baseline.gold, trial.fold)
    return {
        "n": len(right),
        "accuracy": float(right.mean()),
        "macro_f1": float(np.nanmean(f1)),
        "f1": {label: float(x) for label, x in zip(labels, f1, strict=True) if not np.isnan(x)},
        "p": p,
        "compared": None if p is None else len(np.unique(trial.fold)),
        "majority": float(np.bincount(trial.gold).max() / len(right)),
        "confusion": next((f"{labels[a]} as {labels[b]}" for (a, b), _ in errors), None),
    }
