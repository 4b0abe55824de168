"""The `corpora` command."""

from collections.abc import Sequence
from typing import Annotated

from corpusdb.commands import Option, command
from corpusdb.engine.corpora import Names, all_corpora, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.result import Result

_SUMMARY = ["corpus", "language", "scheme", "sentences", "words", "multiword_tokens", "empty_nodes"]
_COLUMNS = [*_SUMMARY, "source", "checksum", "release", "licence"]


@command
def corpora(
    store: Store,
    corpus: Annotated[
        Names, Option(None, "A corpus or a glob. Default: all.", aliases=("--corpus",))
    ] = None,
) -> Result:
    """List the corpora in the database.

    Examples:
      corpusdb corpora --format json
    """
    with store.reading():
        chosen = select_corpora(store, corpus) if corpus else all_corpora(store)
        return corpora_named(store, [c.name for c in chosen])


def corpora_named(store: Store, names: Sequence[str]) -> Result:
    records = store.records(
        f"SELECT {', '.join(_COLUMNS)} FROM corpora WHERE {among('corpus', names)} ORDER BY corpus"
    )
    return Result.of(records, _COLUMNS, summary=Result.of(records, _SUMMARY))
