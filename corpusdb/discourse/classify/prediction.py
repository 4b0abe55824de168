"""The `discourse predict` command."""

from typing import Annotated, Any

import numpy as np

from corpusdb.commands import Corpora, Option, command
from corpusdb.discourse import storage
from corpusdb.discourse.classify import results
from corpusdb.discourse.classify.dataset import LABEL_COLUMNS
from corpusdb.discourse.classify.features import read_features
from corpusdb.discourse.classify.models import StoredModel, classifier_for, read_model
from corpusdb.discourse.connectives import lexicons
from corpusdb.discourse.connectives.projection import mark_connectives
from corpusdb.discourse.spans import add_relations, add_spans
from corpusdb.discourse.words import read_words
from corpusdb.engine.corpora import Corpus, Names, as_list, select_corpora
from corpusdb.engine.ownership import delete_owned
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError, warn
from corpusdb.learn.multinomial import Floats, Ints
from corpusdb.progress import progress
from corpusdb.result import Kind, Result, percentage

_BATCH = 8000


@command(group="discourse", writes=True)
def predict(
    store: Store,
    model: Annotated[
        str | None, Option(help="Default: the only one.", aliases=("--model",))
    ] = None,
    *,
    corpus: Corpora = None,
    split: Annotated[Names, Option("NAME", "Only train, dev or test.")] = None,
    adjacent: Annotated[
        bool, "Label adjacent sentences even if the corpus has annotated pairs."
    ] = False,
    name: Annotated[
        str | None, "The experiment's name. Default: prediction-1, prediction-2..."
    ] = None,
    replace: Annotated[bool, "Replace the experiment that has this name."] = False,
) -> Result:
    """Label a corpus's annotated pairs or, if it has none, its adjacent sentences.

    Examples:
      corpusdb discourse predict four-way --corpus Articles --format csv
    """
    import pyarrow as pa

    with store.writing():
        trained = read_model(store, model or _only_model(store))
        name = storage.new_name(store, "experiment", name, replace, "prediction")
        delete_owned(store, experiment=[name])
        notes = []
        for each in _corpora(store, trained, corpus):
            table = _pairs(store, trained, each, as_list(split), adjacent)
            p = _probabilities(store, trained, each, table["relation"].to_numpy())
            columns = {column: table[column] for column in ("relation", "gold")}
            results.add_experiment(store, each, name, "predict", {"model": trained.name})
            store.insert(
                "predictions",
                pa.table(columns | results.prediction_columns(trained.labels, p)),
                corpus=each.name,
                experiment=name,
                strategy=results.strategy_name(trained.setting),
                setting=results.setting_name(trained.setting),
                tested_on="new",
            )
            notes += _accuracy(store, trained, each, name)
        shown = ["corpus", "relation", "document", "text1", "text2", "gold", "predicted"]
        rows = store.rows(
            f"SELECT {', '.join(shown)}, probability::DOUBLE "
            "FROM predictions JOIN relation_texts USING (corpus, relation) "
            f"WHERE experiment = {literal(name)} ORDER BY corpus, relation"
        )
    notes.append(f"Saved as {name} in `predictions`.")
    return Result([*shown, "probability"], rows, notes, kinds={"probability": Kind.SHARE})


def _probabilities(store: Store, model: StoredModel, corpus: Corpus, relations: Ints) -> Floats:
    trained, parts = model.parameters, []
    options = trained.features, trained.lexicon, trained.encoder or ""
    with progress(f"Labelling {corpus.name}", len(relations)) as advance:
        for start in range(0, len(relations), _BATCH):
            features = read_features(store, relations[start : start + _BATCH], *options)
            parts.append(classifier_for(store, model, features).probabilities(features.design))
            advance(len(parts[-1]))
    return np.concatenate(parts)[:, :, 0]


def _only_model(store: Store) -> str:
    names = storage.names_of(store, "model")
    if len(names) != 1:
        how = f"Name one of {', '.join(names)}." if names else "Run `corpusdb discourse train`."
        raise CorpusdbError(f"There are {len(names)} models. {how}")
    return names[0]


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


def _pairs(
    store: Store, model: StoredModel, corpus: Corpus, splits: list[str], adjacent: bool
) -> Any:
    where = f"corpus = {literal(corpus.name)}"
    sources = store.column(f"SELECT DISTINCT source FROM relations WHERE {where}")
    source = "annotated" if "annotated" in sources and not adjacent else "adjacent"
    lexicon = model.parameters.lexicon if model.parameters.features != "paper" else None
    if lexicon and lexicons.checksum_of(store, lexicon) != model.parameters.lexicon_checksum:
        raise CorpusdbError(
            f"The lexicon {lexicon} has changed or gone since {model.name} was trained. "
            "Load it again, or train again."
        )
    if source not in sources:
        _pair_sentences(store, corpus)
    if lexicon:
        mark_connectives(store, corpus, lexicon)
    table = store.arrow(
        f"""SELECT relation, {LABEL_COLUMNS[model.parameters.labels]} AS gold FROM relations
            WHERE {where} AND source = '{source}' AND NOT masked
              AND {among("split", splits) if splits else "true"} ORDER BY relation"""
    )
    if not len(table):
        raise CorpusdbError(
            f"{corpus.name} has no pair to label, outside masked text or this split."
        )
    return table


def _pair_sentences(store: Store, corpus: Corpus) -> None:
    words = read_words(store, corpus.name)
    starts = words.sentence_starts
    if any(document.name is None for document in words.documents):
        warn(f"{corpus.name} marks no documents; its sentences are taken to follow one another.")
    bounds = zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True)
    ids = add_spans(store, words, "sentence", [range(*ends) for ends in bounds])
    document = words.document[starts[:-1]]
    first = np.flatnonzero(document[:-1] == document[1:])
    documents = [words.documents[number] for number in document[first]]
    add_relations(
        store,
        corpus.name,
        "adjacent",
        document=[each.name for each in documents],
        split=[each.split for each in documents],
        file=[each.file for each in documents],
        span1=ids[first],
        span2=ids[first + 1],
        direction="forward",
        masked=words.masked[document[first]],
    )


def _accuracy(store: Store, model: StoredModel, corpus: Corpus, name: str) -> list[str]:
    seen = model.parameters.splits if model.parameters.checksum == corpus.checksum else []
    found = store.rows(
        f"""SELECT {among("coalesce(split, '')", seen)}, count(*), avg((gold = predicted)::INT)
            FROM predictions JOIN relations USING (corpus, relation)
            WHERE experiment = {literal(name)} AND corpus = {literal(corpus.name)}
              AND gold IS NOT NULL GROUP BY 1 ORDER BY 1"""
    )
    return [
        f"{corpus.name}: {count:,} labelled pairs are from its training data; do not score them."
        if trained_on
        else f"{corpus.name}: {percentage(right)} right on {count:,} labelled pairs "
        "new to the model."
        for trained_on, count, right in found
    ]
