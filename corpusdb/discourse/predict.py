"""Applying a stored model to corpora."""

from collections.abc import Sequence

from corpusdb.discourse import storage
from corpusdb.discourse.classify import results
from corpusdb.discourse.classify.models import StoredModel, read_model
from corpusdb.discourse.classify.prediction import predict_relations
from corpusdb.discourse.connectives import lexicons
from corpusdb.discourse.structure.prediction import predict_connectives, predict_structure
from corpusdb.engine.corpora import Corpus, Names, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, warn
from corpusdb.learn.threads import one_thread
from corpusdb.result import Kind, Result


def find_model(store: Store, name: str | None) -> StoredModel:
    names = storage.names_of(store, "model")
    if name is None and len(names) != 1:
        how = f"Name one of {', '.join(names)}." if names else "Run `corpusdb discourse train`."
        raise CorpusdbError(f"There are {len(names)} models. {how}")
    return read_model(store, names[0] if name is None else name)


def apply_model(
    store: Store,
    model: StoredModel,
    name: str,
    corpora: Names,
    splits: Sequence[str],
    adjacent: bool,
) -> Result:
    """Store its answers as the experiment `name`. Call it while writing."""
    task, parts = model.parameters.task, []
    if adjacent and task != "relations":
        raise CorpusdbError(f"--adjacent goes with a model of relations, and {model.name} is not.")
    storage.forget_experiment(store, name)
    with one_thread():
        for corpus in _corpora(store, model, corpora):
            results.add_experiment(store, corpus, name, "predict", {"model": model.name})
            if task == "relations":
                parts.append(predict_relations(store, model, name, corpus, splits, adjacent))
            else:
                find = predict_connectives if task == "connectives" else predict_structure
                parts.append(find(store, model, name, corpus, splits))
    where = "spans" if task == "connectives" or not model.labels else "predictions"
    notes = [*(note for part in parts for note in part.notes), f"Saved as {name} in `{where}`."]
    rows = [row for part in parts for row in part.rows]
    return Result(parts[0].columns, rows, notes, kinds={"probability": Kind.SHARE})


def _corpora(store: Store, model: StoredModel, names: Names) -> list[Corpus]:
    chosen = select_corpora(store, names)
    foreign = [c for c in chosen if not lexicons.languages_agree(c.language, model.language)]
    suited = [corpus for corpus in chosen if corpus not in foreign and corpus.scheme == "ud"]
    if suited and not names:
        return suited
    for corpus in chosen:
        if corpus.scheme != "ud":
            warn(f"The features are defined on UD trees, and {corpus.name} is in SUD.")
    for corpus in foreign:
        warn(f"{model.name} learned from {model.language}; {corpus.name} is in {corpus.language}.")
    return chosen
