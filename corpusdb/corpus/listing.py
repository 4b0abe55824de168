"""The `corpora` command."""

from collections.abc import Sequence
from typing import Annotated, Any

from corpusdb.commands import Languages, Option, command
from corpusdb.engine.corpora import Names, all_corpora, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.formats.languages import FACTS, facts_of
from corpusdb.result import Result

_SUMMARY = ["corpus", "language", "scheme", "sentences", "words", "multiword_tokens", "empty_nodes"]
_COLUMNS = [*_SUMMARY, "source", "checksum", "release", "licence"]


@command
def corpora(
    store: Store,
    corpus: Annotated[
        Names, Option(None, "A corpus or a glob. Default: all.", aliases=("--corpus",))
    ] = None,
    *,
    language: Languages = None,
) -> Result:
    """List the corpora in the database.

    Examples:
      corpusdb corpora --format json
    """
    with store.reading():
        chosen = (
            select_corpora(store, corpus, language) if corpus or language else all_corpora(store)
        )
        records = [r | facts_of(r["language"]) for r in _records(store, [c.name for c in chosen])]
    shown = [*_SUMMARY[:2], "language_name", "family", *_SUMMARY[2:]]
    return Result.of(records, [*_COLUMNS, *FACTS], summary=Result.of(records, shown))


def corpora_named(store: Store, names: Sequence[str]) -> Result:
    records = _records(store, names)
    return Result.of(records, _COLUMNS, summary=Result.of(records, _SUMMARY))


def _records(store: Store, names: Sequence[str]) -> list[dict[str, Any]]:
    return store.records(
        f"SELECT {', '.join(_COLUMNS)} FROM corpora WHERE {among('corpus', names)} ORDER BY corpus"
    )
