"""Labelling pairs of units with a stored classifier."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from corpusdb.discourse.classify import results
from corpusdb.discourse.classify.dataset import LABEL_COLUMNS
from corpusdb.discourse.classify.features import read_features
from corpusdb.discourse.classify.models import StoredModel, classifier_for
from corpusdb.discourse.connectives import lexicons
from corpusdb.discourse.connectives.projection import mark_connectives
from corpusdb.discourse.spans import add_relations, add_spans
from corpusdb.discourse.words import Words, read_words
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError
from corpusdb.learn.multinomial import Floats, Ints
from corpusdb.progress import progress
from corpusdb.result import Result, percentage

COLUMNS = ["corpus", "relation", "document", "text1", "text2", "gold", "predicted", "probability"]
# Relations labelled at a time. With the encoder, each has some 40 kB of vectors.
_BATCH, _ENCODER_BATCH = 32_000, 4000


def predict_relations(
    store: Store,
    model: StoredModel,
    name: str,
    corpus: Corpus,
    splits: Sequence[str],
    adjacent: bool,
) -> Result:
    words = read_words(store, corpus.name)
    table = _pairs(store, model, words, splits, adjacent)
    p = probabilities(store, model, corpus, table["relation"].to_numpy(), words)
    add_predictions(store, model, name, corpus, table["relation"], table["gold"], p)
    rows = store.rows(
        f"""SELECT {", ".join(COLUMNS)}::DOUBLE
            FROM predictions JOIN relation_texts USING (corpus, relation)
            WHERE predictions.experiment = {literal(name)} AND corpus = {literal(corpus.name)}
            ORDER BY relation"""
    )
    return Result(COLUMNS, rows, _accuracy(store, model, corpus, name))


def add_predictions(
    store: Store,
    model: StoredModel,
    name: str,
    corpus: Corpus,
    relations: Any,
    gold: Any,
    p: Floats,
) -> None:
    import pyarrow as pa

    store.insert(
        "predictions",
        pa.table(
            {"relation": relations, "gold": gold} | results.prediction_columns(model.labels, p)
        ),
        corpus=corpus.name,
        experiment=name,
        strategy=results.strategy_name(model.setting),
        setting=results.setting_name(model.setting),
        tested_on="new",
    )


def probabilities(
    store: Store, model: StoredModel, corpus: Corpus, relations: Ints, words: Words
) -> Floats:
    trained, parts = model.parameters, []
    if lexicon := _lexicon_for(store, model, corpus):
        mark_connectives(store, words, lexicon)
    options = trained.features, {corpus.name: lexicon}, trained.encoder or ""
    batch = _ENCODER_BATCH if trained.encoder else _BATCH
    with progress(f"Labelling {corpus.name}", len(relations)) as advance:
        for start in range(0, len(relations), batch):
            features = read_features(store, relations[start : start + batch], *options)
            if trained.other_corpora:
                features = features.with_own_copies(
                    np.full(features.design.sparse.shape[0], corpus.name)
                )
            parts.append(classifier_for(store, model, features).probabilities(features.design))
            advance(len(parts[-1]))
    return np.concatenate(parts)[:, :, 0]


def _lexicon_for(store: Store, model: StoredModel, corpus: Corpus) -> str | None:
    """The one it was trained with; of a model in several languages, the one in the corpus's."""
    trained = model.parameters
    languages = dict(store.rows("SELECT lexicon, language FROM lexicons"))
    for name, checksum in [
        (trained.lexicon, trained.lexicon_checksum),
        *trained.other_lexicons.items(),
    ]:
        is_foreign = not lexicons.languages_agree(languages.get(name), corpus.language)
        if not name or trained.features == "paper" or (is_foreign and not model.language):
            continue
        if lexicons.checksum_of(store, name) != checksum:
            raise CorpusdbError(
                f"The lexicon {name} has changed or gone since {model.name} was trained. "
                "Load it again, or train again."
            )
        return name
    return None


def _pairs(
    store: Store, model: StoredModel, words: Words, splits: Sequence[str], adjacent: bool
) -> Any:
    where = f"corpus = {literal(words.corpus)}"
    sources = store.column(f"SELECT DISTINCT source FROM relations WHERE {where}")
    source = "annotated" if "annotated" in sources and not adjacent else "adjacent"
    if source not in sources:
        _pair_sentences(store, words)
    table = store.arrow(
        f"""SELECT relation, {LABEL_COLUMNS[model.parameters.labels]} AS gold FROM relations
            WHERE {where} AND source = '{source}' AND NOT masked
              AND {among("split", splits) if splits else "true"} ORDER BY relation"""
    )
    if not len(table):
        raise CorpusdbError(
            f"{words.corpus} has no pair to label, outside masked text or this split."
        )
    return table


def _pair_sentences(store: Store, words: Words) -> None:
    starts = words.sentence_starts
    words.warn_of_no_documents()
    bounds = zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True)
    ids = add_spans(store, words, "sentence", [range(*ends) for ends in bounds])
    document = words.document[starts[:-1]]
    first = np.flatnonzero(document[:-1] == document[1:])
    pair = {"span1": ids[first], "span2": ids[first + 1], "direction": "forward"}
    add_relations(store, words, "adjacent", document[first], **pair)


def _accuracy(store: Store, model: StoredModel, corpus: Corpus, name: str) -> list[str]:
    found = store.rows(
        f"""SELECT {among("coalesce(split, '')", model.parameters.seen_in(corpus))},
                   list(gold), list(predicted), list(DISTINCT split ORDER BY split)
            FROM predictions p JOIN relations USING (corpus, relation)
            WHERE p.experiment = {literal(name)} AND corpus = {literal(corpus.name)}
              AND gold IS NOT NULL GROUP BY 1 ORDER BY 1"""
    )
    return [
        f"{corpus.name}: {len(gold):,} labelled pairs are from its training data; "
        "do not score them."
        if trained_on
        else f"{corpus.name}: {_scored(gold, predicted, [x for x in splits if x])}"
        for trained_on, gold, predicted, splits in found
    ]


def _scored(gold: list[str], predicted: list[str], splits: list[str]) -> str:
    from sklearn.metrics import f1_score

    [(commonest, count)] = Counter(gold).most_common(1)
    right = float(np.mean(np.array(gold) == np.array(predicted)))
    where = f" ({' and '.join(splits)})" if splits else ""
    return (
        f"{percentage(right)} right on {len(gold):,} labelled pairs new to the model{where}, with "
        f"a macro F1 of {percentage(f1_score(gold, predicted, average='macro'))}. Always answering "
        f"{commonest} gets {percentage(count / len(gold))}."
    )
