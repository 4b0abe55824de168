"""Work on every word, done in stretches so that its memory does not grow with the corpus."""

from collections.abc import Sequence

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import among

BATCH_NODES = 1_000_000


def sentence_ranges(store: Store, corpora: Sequence[Corpus]) -> list[tuple[int, int]]:
    """The first and the last sentence of each stretch."""
    return store.rows(
        "SELECT min(sentence), max(sentence) FROM sentences "
        f"WHERE {among('corpus_id', [corpus.id for corpus in corpora])} "
        f"GROUP BY corpus_id, anchor // {BATCH_NODES} ORDER BY 1"
    )
