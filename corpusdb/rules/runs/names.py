"""The names that studies are stored under."""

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
