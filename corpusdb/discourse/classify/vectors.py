"""The encoder's vectors of each relation, and their cache in `span_vectors`."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from corpusdb.discourse import encoder as encoders
from corpusdb.discourse.connectives.projection import PAIRS
from corpusdb.discourse.mining.sampling import ACROSS
from corpusdb.discourse.words import Words, read_words
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.learn.multinomial import Floats, Ints
from corpusdb.progress import progress

_BEFORE = " (word before)"
"""After the encoder's name, in the rows that hold the word before a span."""
_SAVED_TOGETHER = 200

Encoded = dict[int, tuple[Floats, Floats]]
"""By span: its mean, first word and head, end to end; and the word before it."""


def pair_vectors(store: Store, encoder: str) -> Floats:
    """A row for each of PAIRS: both spans, how their means compare, and how the second opens."""
    cache_vectors(store, encoder)

    def read(argument: str, key: str) -> Floats:
        column = store.arrow(
            f"""SELECT vector FROM relation_arguments('{PAIRS}') JOIN span_vectors USING (span)
                WHERE argument = '{argument}' AND encoder = {literal(key)} ORDER BY relation"""
        )["vector"].combine_chunks()
        return np.asarray(column.flatten().to_numpy().reshape(len(column), -1))

    one, other = read("arg1", encoder), read("arg2", encoder)
    (a, _, _), (b, first, _) = np.hsplit(one, 3), np.hsplit(other, 3)
    # The opening says most, and means one thing inside a sentence and another between two.
    opening = np.hstack([first, read("arg2", encoder + _BEFORE)])
    across = store.column(f"SELECT {ACROSS} FROM {PAIRS} ORDER BY relation")
    sign = np.where(across, -1, 1).astype(np.float32)[:, None]
    return np.hstack([one, other, a * b, np.abs(a - b), opening, sign * opening])


def cache_vectors(store: Store, encoder: str) -> None:
    """Encode what PAIRS needs, saving as it goes so that no work is done twice."""
    missing = f"""span NOT IN (
        SELECT span FROM span_vectors WHERE encoder = {literal(encoder + _BEFORE)})"""
    corpora = store.column(
        f"SELECT DISTINCT corpus FROM spans WHERE {missing} "
        f"AND span IN (SELECT span FROM relation_arguments('{PAIRS}'))"
    )
    if not corpora:
        return
    model = encoders.Encoder(encoder)
    for corpus in corpora:
        words = read_words(store, corpus)
        for encode in (_mined, _in_documents):
            for vectors in encode(store, words, model, missing):
                _save(store, corpus, encoder, vectors)


def _in_documents(
    store: Store, words: Words, model: encoders.Encoder, missing: str
) -> Iterator[Encoded]:
    spans = store.rows(
        f"""SELECT span, nodes, head FROM spans
            WHERE corpus = {literal(words.corpus)} AND {missing} AND kind <> 'argument'
              AND kind IN (SELECT s.kind FROM spans s JOIN {PAIRS} ON span = span1)
              AND coalesce(document IN (SELECT document FROM {PAIRS}), true) ORDER BY nodes"""
    )
    places = [(span, np.searchsorted(words.node, [head, *nodes])) for span, nodes, head in spans]
    with progress(f"Encoding {words.corpus}", len(places)) as advance:
        for number, group in groupby(places, key=lambda each: words.document[each[1][0]]):
            document = words.documents[number]
            encoded = model.encode(words.form[document.start : document.end])
            vectors = {span: _pooled(encoded, at - document.start) for span, at in group}
            yield vectors
            advance(len(vectors))


def _mined(store: Store, words: Words, model: encoders.Encoder, missing: str) -> Iterator[Encoded]:
    """A mined pair is read on its own, as a text from which the connective is gone."""
    found = store.rows(
        f"""SELECT span1, span2, [a.head] || a.nodes, [b.head] || b.nodes
            FROM {PAIRS} r JOIN (FROM spans WHERE {missing}) a ON a.span = span1
            JOIN spans b ON b.span = span2
            WHERE source = 'mined' AND r.corpus = {literal(words.corpus)} ORDER BY r.relation"""
    )
    with progress(f"Encoding the examples of {words.corpus}", len(found)) as advance:
        for start in range(0, len(found), _SAVED_TOGETHER):
            vectors: Encoded = {}
            for first, second, *nodes in found[start : start + _SAVED_TOGETHER]:
                one, other = (np.searchsorted(words.node, each) for each in nodes)
                encoded = model.encode(_as_text(words, one, other))
                for span, at, offset in ((first, one, 0), (second, other, len(one))):
                    vectors[span] = _pooled(encoded, offset + np.searchsorted(at[1:], at))
                advance()
            yield vectors


def _as_text(words: Words, one: Ints, other: Ints) -> list[str]:
    """Two arguments, each given as its head and then its words, as one sentence or as two."""
    is_across = words.sentence[one[0]] != words.sentence[other[0]]
    texts = [words.form[one[1:]] + ["." if is_across else ","], words.form[other[1:]] + ["."]]
    for text, at, opens in zip(texts, (one, other), (True, is_across), strict=True):
        if opens or words.upos[at[1:2]] != ["PROPN"]:
            text[0] = (str.upper if opens else str.lower)(text[0][:1]) + text[0][1:]
    return texts[0] + texts[1]


def _pooled(encoded: Floats, at: Ints) -> tuple[Floats, Floats]:
    """`at` has the place of a span's head, then those of its words."""
    head, own = encoded[at[0]], encoded[at[1:]]
    return np.concatenate([own.mean(axis=0), own[0], head]), encoded[max(at[1] - 1, 0)]


def _save(store: Store, corpus: str, encoder: str, vectors: Encoded) -> None:
    import pyarrow as pa

    with store.writing():
        # An older cache has these spans without the word before them.
        store.execute(
            f"DELETE FROM span_vectors WHERE encoder = {literal(encoder)} "
            f"AND {among('span', list(vectors))}"
        )
        for part, key in enumerate((encoder, encoder + _BEFORE)):
            table = pa.table({"span": list(vectors), "vector": [x[part] for x in vectors.values()]})
            store.insert("span_vectors", table, corpus=corpus, encoder=key)
