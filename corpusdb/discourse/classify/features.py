"""Export the feature views, and the encoder's vectors, as a matrix with a row per relation."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from corpusdb.discourse.connectives.projection import PAIRS, pairs
from corpusdb.discourse.words import Words, read_words
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.matrix import read_entries
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.learn.multinomial import FeatureMatrix, Floats, Ints
from corpusdb.progress import progress

if TYPE_CHECKING:
    from corpusdb.discourse.encoder import Encoder

# Scaling a column down penalises its weight more. These were set on ANNODIS train and dev.
_PAPER_SCALE, _CONNECTIVE_SCALE, _ARG1_SCALE = 0.3, 1.5, 0.6
DENSE_NORM = 10.0
PENALTIES = {"paper": (0.1,), "rich": (0.03, 0.1, 0.3, 1.0), "encoder": (0.03, 0.1, 0.3)}


@dataclass(frozen=True)
class Features:
    """Sparse column j is the view's feature `names[j]` times `scale[j]`."""

    design: FeatureMatrix
    names: list[str]
    scale: Floats

    def with_own_copies(self, corpus: NDArray[Any]) -> "Features":
        """Each corpus also gets the features for itself, so that pooling keeps its conventions.

        A corpus that a model has never seen is left with the shared weights.
        """
        from scipy import sparse

        shared = self.design.sparse
        blocks, names, scales = [shared], list(self.names), [self.scale]
        for name in sorted(set(corpus)):
            own = sparse.diags_array((corpus == name).astype(np.float32)) @ shared
            used = np.unique(own.nonzero()[1])
            blocks.append(own[:, used])
            names += [f"({name}) {self.names[at]}" for at in used]
            scales.append(self.scale[used])
        design = FeatureMatrix(sparse.hstack(blocks, format="csr"), self.design.dense)
        return Features(design, names, np.concatenate(scales))


def read_features(
    store: Store, relations: Ints, kind: str, lexicons: Mapping[str, str | None], encoder: str
) -> Features:
    """Rows are in the order of `relations`, which must rise. `lexicons` is by corpus."""
    from scipy import sparse

    scale = 1 if kind == "paper" else _PAPER_SCALE
    rows = f"SELECT *, {scale} AS scale FROM paper_features('{PAIRS}')"
    if kind != "paper":
        own = "".join(
            f" OR r.corpus = {literal(corpus)} AND c.lexicon = {literal(lexicon)}"
            for corpus, lexicon in lexicons.items()
        )
        rows += f"""
            UNION ALL SELECT *, 1 FROM rich_features('{PAIRS}')
            UNION ALL SELECT relation, feature, value, {_CONNECTIVE_SCALE}
            FROM connective_features('{PAIRS}') c JOIN {PAIRS} r USING (relation)
            WHERE false{own}"""
    query = f"""
        SELECT feature, scale::DOUBLE AS scale, list(row) AS rows, list(value::FLOAT) AS "values"
        FROM ({rows}) JOIN (
            SELECT relation, row_number() OVER (ORDER BY relation) - 1 AS row FROM {PAIRS}
        ) USING (relation) GROUP BY ALL"""
    with (
        store.registered("wanted", {"relation": relations}),
        pairs(store, "relation IN (FROM wanted)"),
    ):
        entries = read_entries(store, query)
        dense = _pair_vectors(store, encoder) if kind == "encoder" else None
    names = [name for name, _ in entries.features]
    scales = np.array([scale for _, scale in entries.features], dtype=np.float32)
    if kind != "paper":
        scales *= np.where([name.startswith("arg1.") for name in names], _ARG1_SCALE, 1)
    matrix = sparse.csr_array(
        (entries.values * scales[entries.columns], (entries.rows, entries.columns)),
        shape=(len(relations), len(names)),
    )
    return Features(FeatureMatrix(matrix, dense), names, scales)


def _pair_vectors(store: Store, encoder: str) -> Floats:
    """Both spans' vectors, then the product and the distance of their means."""
    _cache_vectors(store, encoder)
    sides = []
    for argument in ("arg1", "arg2"):
        column = store.arrow(
            f"""SELECT vector FROM relation_arguments('{PAIRS}') JOIN span_vectors USING (span)
                WHERE argument = '{argument}' AND encoder = {literal(encoder)} ORDER BY relation"""
        )["vector"].combine_chunks()
        sides.append(column.flatten().to_numpy().reshape(len(column), -1))
    a, b = (side[:, : side.shape[1] // 3] for side in sides)
    return np.hstack([*sides, a * b, np.abs(a - b)])


def encode_annotated(store: Store, corpus: Corpus, encoder: str) -> None:
    """Fill the cache before a transaction, so that an interruption does not undo slow work."""
    with pairs(store, f"corpus = {literal(corpus.name)} AND source = 'annotated' AND NOT masked"):
        _cache_vectors(store, encoder)


def _cache_vectors(store: Store, encoder: str) -> None:
    """Encode the documents that PAIRS needs, saving as it goes so that no work is done twice."""
    from corpusdb.discourse.encoder import Encoder

    missing = f"span NOT IN (SELECT span FROM span_vectors WHERE encoder = {literal(encoder)})"
    corpora = store.column(
        f"SELECT DISTINCT corpus FROM spans WHERE {missing} "
        f"AND span IN (SELECT span FROM relation_arguments('{PAIRS}'))"
    )
    model = Encoder(encoder) if corpora else None
    for corpus in corpora:
        assert model
        words = read_words(store, corpus)
        _cache_mined(store, words, model, encoder, missing)
        spans = store.rows(
            f"""SELECT span, nodes, head FROM spans
                WHERE corpus = {literal(corpus)} AND {missing} AND kind <> 'argument'
                  AND kind IN (SELECT s.kind FROM spans s JOIN {PAIRS} ON span = span1)
                  AND coalesce(document IN (SELECT document FROM {PAIRS}), true) ORDER BY nodes"""
        )
        places = [
            (span, np.searchsorted(words.node, [head, *nodes])) for span, nodes, head in spans
        ]
        with progress(f"Encoding {corpus}", len(places)) as advance:
            for number, group in groupby(places, key=lambda each: words.document[each[1][0]]):
                document, vectors = words.documents[number], {}
                encoded = model.encode(words.form[document.start : document.end])
                for span, at in group:
                    head, *own = encoded[at - document.start]
                    vectors[span] = _pooled(own, head)
                _save(store, corpus, encoder, vectors)
                advance(len(vectors))


def _cache_mined(store: Store, words: Words, model: "Encoder", encoder: str, missing: str) -> None:
    """A mined pair is read on its own, as a text from which the connective is gone."""
    found = store.rows(
        f"""SELECT span1, span2, [a.head] || a.nodes, [b.head] || b.nodes
            FROM {PAIRS} r JOIN (FROM spans WHERE {missing}) a ON a.span = span1
            JOIN spans b ON b.span = span2
            WHERE source = 'mined' AND r.corpus = {literal(words.corpus)} ORDER BY r.relation"""
    )
    vectors: dict[int, Floats] = {}
    with progress(f"Encoding the examples of {words.corpus}", len(found)) as advance:
        for first, second, *nodes in found:
            one, other = (np.searchsorted(words.node, each) for each in nodes)
            is_across = words.sentence[one[0]] != words.sentence[other[0]]
            texts = [
                words.form[at[1:]] + [mark]
                for at, mark in ((one, ",."[int(is_across)]), (other, "."))
            ]
            for text, at, opens in zip(texts, (one, other), (True, is_across), strict=True):
                if opens or words.upos[at[1:2]] != ["PROPN"]:
                    text[0] = (str.upper if opens else str.lower)(text[0][:1]) + text[0][1:]
            parts = np.split(model.encode(texts[0] + texts[1]), [len(texts[0])])
            for span, at, own in zip((first, second), (one, other), parts, strict=True):
                vectors[span] = _pooled(list(own), own[np.searchsorted(at[1:], at[0])])
            advance()
    if vectors:
        _save(store, words.corpus, encoder, vectors)


def _pooled(own: list[Floats], head: Floats) -> Floats:
    return np.concatenate([np.mean(own, axis=0), own[0], head])


def _save(store: Store, corpus: str, encoder: str, vectors: Mapping[int, Floats]) -> None:
    import pyarrow as pa

    with store.writing():
        table = pa.table({"span": list(vectors), "vector": list(vectors.values())})
        store.insert("span_vectors", table, corpus=corpus, encoder=encoder)
