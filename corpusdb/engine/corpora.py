"""Choosing corpora by name."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, nearest

Names = str | Sequence[str] | None


class Corpus(NamedTuple):
    name: str
    id: int
    language: str | None
    scheme: str
    words: int
    checksum: str
    expressions: int = 0


def as_list(names: Names) -> list[str]:
    """One name, several or none, as a list."""
    return [names] if isinstance(names, str) else list(names or ())


def all_corpora(store: Store) -> list[Corpus]:
    query = "SELECT corpus, corpus_id, language, scheme, words, checksum, expressions FROM corpora"
    return sorted(Corpus(*row) for row in store.rows(query))


def select_corpora(store: Store, names: Names = None) -> list[Corpus]:
    """The corpora that names or globs pick out, or all of them. Never none."""
    corpora = all_corpora(store)
    if not corpora:
        raise CorpusdbError("The database holds no corpus. Add one with `corpusdb load PATH`.")
    chosen: dict[Corpus, None] = {}
    for name in as_list(names):
        found = [c for c in corpora if c.name == name]
        found = found or [c for c in corpora if fnmatchcase(c.name, name)]
        if not found:
            hint = nearest(name, (c.name for c in corpora)) or " `corpusdb corpora` lists them."
            raise CorpusdbError(f"No corpus is called {name}.{hint}")
        chosen.update(dict.fromkeys(found))
    return list(chosen) or corpora
