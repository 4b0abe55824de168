"""The `corpora` command."""

from collections.abc import Sequence

from corpusdb.rows import Rows
from corpusdb.store.corpora import Names, all_corpora, select_corpora
from corpusdb.store.store import Store
from corpusdb.store.text import among

_SUMMARY = ["corpus", "language", "scheme", "sentences", "words", "multiword_tokens", "empty_nodes"]
_COLUMNS = [*_SUMMARY, "source", "checksum", "release", "licence"]


def corpora(store: Store, corpus: Names = None) -> Rows:
    """The corpora in the database, with their sizes and origins."""
    with store.reading():
        chosen = select_corpora(store, corpus) if corpus else all_corpora(store)
        return corpora_named(store, [c.name for c in chosen])


def corpora_named(store: Store, names: Sequence[str]) -> Rows:
    records = store.records(
        f"SELECT {', '.join(_COLUMNS)} FROM corpora WHERE {among('corpus', names)} ORDER BY corpus"
    )
    return Rows.of(records, _COLUMNS, summary=Rows.of(records, _SUMMARY))
