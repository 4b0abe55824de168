"""The names that completion offers, cached so that it never waits for the database."""

import os
import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from importlib.resources import files
from typing import TYPE_CHECKING

from corpusdb.errors import CorpusdbError

if TYPE_CHECKING:
    from corpusdb.engine.store import Store
    from corpusdb.shell.session import Shell

# By kind (node, edge or meta), then by name: how often each value occurs.
Inventory = dict[str, dict[str, Counter[str]]]
_KINDS = {"tag": "node", "feats": "node", "misc": "node", "edge": "edge", "meta": "meta"}


@dataclass
class Vocabulary:
    tables: dict[str, list[str]] = field(default_factory=dict)
    """With their columns."""
    corpora: list[str] = field(default_factory=list)
    studies: list[str] = field(default_factory=list)
    catalog: list[str] = field(default_factory=list)
    views: list[str] = field(default_factory=list)
    inventory: Inventory = field(default_factory=dict)
    """Of the corpora in use."""

    def names(self, kind: str) -> list[str]:
        """The commonest first."""
        named = self.inventory.get(kind, {})
        return sorted(named, key=lambda name: -named[name].total())

    def values(self, kind: str, name: str) -> list[tuple[str, int]]:
        counts = self.inventory.get(kind, {}).get(name, Counter())
        return [(value, count) for value, count in counts.most_common() if value]


class Cache:
    """Reads the database when completion first needs it, and again after a change."""

    def __init__(self, shell: "Shell") -> None:
        self._shell = shell
        self._vocabulary = Vocabulary()
        self._read: object = None
        self.changes = 0
        """Raised by statements that may have made temporary tables, which leave the file alone."""
        self.busy = threading.Lock()
        """Held by whoever uses the store: completion runs in a thread of its own."""

    def get(self) -> Vocabulary:
        # Another completion may be reading the names. It never waits for the file.
        if self.busy.acquire(timeout=1):
            try:
                self._refresh()
            finally:
                self.busy.release()
        return self._vocabulary

    def _refresh(self) -> None:
        shell, known = self._shell, self._vocabulary
        known.catalog = known.catalog or _catalog()
        store = shell.store
        state = (self.changes, shell.corpora, file_state(store))
        # A query that failed would abort the user's transaction.
        if state == self._read or shell.in_transaction:
            return
        try:
            with suppress(CorpusdbError), store.reading(wait=False):
                self._vocabulary = read_vocabulary(store, shell.corpora, known.catalog)
                self._read = state
        finally:
            store.rest()


def file_state(store: "Store") -> object:
    """It changes with every write."""
    return _stamp(store.path), _stamp(f"{store.path}.wal")


def _stamp(path: str) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_mtime_ns, status.st_size
    return None


def _catalog() -> list[str]:
    names = (file.name for file in (files("corpusdb.catalog") / "studies").iterdir())
    return sorted(name.removesuffix(".yaml") for name in names if name.endswith(".yaml"))


def read_vocabulary(store: "Store", globs: Sequence[str], catalog: list[str]) -> Vocabulary:
    from corpusdb.engine.text import among
    from corpusdb.engine.user_sql import user_rows

    corpora = store.column("SELECT corpus FROM corpora ORDER BY ALL")
    used = [c for c in corpora if not globs or any(c == g or fnmatchcase(c, g) for g in globs)]
    inventory: Inventory = {}
    for kind, name, value, count in store.rows(
        f"SELECT kind, name, coalesce(value, ''), sum(count) FROM inventory "
        f"WHERE {among('corpus', used)} AND {among('kind', _KINDS)} GROUP BY ALL ORDER BY ALL"
    ):
        named = inventory.setdefault(_KINDS[kind], {})
        if name not in named:
            named[name] = Counter()
        named[name][value] += count
    tables = user_rows(
        store,
        "SELECT table_name, list(column_name ORDER BY column_index) FROM duckdb_columns() "
        "WHERE database_name IN (current_database(), 'temp') AND NOT internal "
        "GROUP BY ALL ORDER BY ALL",
    )
    return Vocabulary(
        tables=dict(tables),
        corpora=corpora,
        studies=store.column("SELECT DISTINCT study FROM runs ORDER BY ALL"),
        catalog=catalog,
        views=store.column("SELECT name FROM saved_views ORDER BY ALL"),
        inventory=inventory,
    )
