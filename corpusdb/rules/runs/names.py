"""The names that studies are stored under."""

from fnmatch import fnmatchcase

from corpusdb.engine.corpora import Names, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.result import some_of


def stored_names(store: Store) -> list[str]:
    return store.column("SELECT DISTINCT study FROM runs ORDER BY study")


def require_study(store: Store, study: str) -> None:
    if study not in (known := stored_names(store)):
        hint = nearest(study, known) or (f" Stored: {some_of(known, 10)}." if known else "")
        raise CorpusdbError(
            f"No rules are stored for {study}; `corpusdb extract` learns them.{hint}"
        )


def learned_in(store: Store, corpus: Names, language: Names) -> Names:
    """Narrow `corpus` to those of these languages that have stored runs, and to their pools."""
    if not language:
        return corpus
    spoken = {each.name for each in select_corpora(store, None, language)}
    globs = as_list(corpus) or ["*"]
    names = [
        name
        for name, pooled in store.rows("SELECT DISTINCT corpus, pooled FROM runs")
        if spoken.issuperset(pooled) and any(name == g or fnmatchcase(name, g) for g in globs)
    ]
    if not names:
        raise CorpusdbError(f"No rules are stored for {' or '.join(as_list(language))}.")
    return names
