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
    result = Result(parts[0].columns, rows, notes, kinds={"probability": Kind.SHARE})
    if "unit" in result.columns:
        result.summary = _as_running_text(result)
    return result


def _as_running_text(units: Result) -> Result:
    """Each unit once, with its governor's number. What is the same in all rows is left out."""
    columns = dict(zip(units.columns, zip(*units.rows, strict=True), strict=True))
    columns["text"] = columns["text2"]
    shown = [name for name in ("corpus", "document") if len(set(columns[name])) > 1]
    shown += [x for x in ("unit", "text", "governor", "predicted", "gold") if any(columns[x])]
    return Result(shown, list(zip(*(columns[name] for name in shown), strict=True)))


def _corpora(store: Store, model: StoredModel, names: Names) -> list[Corpus]:
    """Unless they are named, those in the model's language and scheme."""
    chosen, schemes = select_corpora(store, names), model.parameters.schemes
    readable = [corpus for corpus in chosen if corpus.scheme in schemes]
    if (others := [c for c in chosen if c not in readable]) and (names or not readable):
        raise CorpusdbError(
            f"{model.name} learned from {schemes[0].upper()} trees, and would misread those of "
            f"{others[0].name}, which are in {others[0].scheme.upper()}."
        )
    foreign = [c for c in readable if not lexicons.languages_agree(c.language, model.language)]
    if not names and len(foreign) < len(readable):
        return [corpus for corpus in readable if corpus not in foreign]
    for corpus in foreign:
        warn(f"{model.name} learned from {model.language}; {corpus.name} is in {corpus.language}.")
    return readable
