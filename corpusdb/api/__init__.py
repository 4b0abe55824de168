"""The Python API: each command as a method, which gives its rows as a pandas DataFrame."""

import os
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from corpusdb.api import methods
from corpusdb.api.wording import in_python
from corpusdb.commands import index
from corpusdb.commands.parameter import checked
from corpusdb.engine.connection import is_missing
from corpusdb.engine.interrupts import interruptible
from corpusdb.engine.store import Store
from corpusdb.errors import nearest, worded
from corpusdb.result import Result

if TYPE_CHECKING:
    from corpusdb.api.runs import Run


class _Running(methods.Face):
    def __init__(self, store: Store) -> None:
        self.store = store

    def _run(self, name: str, given: dict[str, Any]) -> Any:
        entry, reword = index.entry(name), partial(in_python, command=name)
        assert entry, name
        given.pop("self", None)
        with worded(reword), interruptible():
            result = entry.load().run(self.store, given)
            if not isinstance(result, Result):
                return result
            result.notes[:] = map(reword, result.notes)
            return result.to_pandas() if result.value is None else result.value

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            # A command works as soon as it is declared, before its method has been written out.
            entry = not name.startswith("_") and index.entry(f"{self._group} {name}".strip())
            if not entry:
                hint = nearest(name, (each for each in dir(type(self)) if each[0] != "_"))
                raise AttributeError(f"{type(self).__name__} has no {name}.{hint}")
            names = list(entry.load().parameters)
            return lambda *values, **given: self._run(
                entry.name, dict(zip(names, values, strict=False), **given)
            )


class Discourse(_Running, methods.DiscourseCommands):
    """Mine, classify and predict discourse relations."""


class Database(_Running, methods.Commands):
    """A corpusdb file. Only a method that writes takes the write lock."""

    def run(
        self,
        study: str,
        *,
        corpus: methods.Names = None,
        language: methods.Names = None,
        value: str | None = None,
    ) -> "Run":
        """A stored run as an object, whose rules lead to their examples, recounts and plots.

        `corpus`, `language` and `value` choose one where the study has several.
        """
        from corpusdb.api.runs import Run

        return Run.of(self, super().run(study, corpus=corpus, language=language, value=value))

    @property
    def discourse(self) -> Discourse:
        return Discourse(self.store)

    def close(self) -> None:
        """Let go of the file, and roll back any open transaction. `with` does this."""
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"corpusdb.connect({self.store.path!r})"


def connect(
    path: str | os.PathLike[str] | None = None,
    *,
    read_only: bool = False,
    memory_limit: str | None = None,
) -> Database:
    """Open a database, or start one. The default is $CORPUSDB, else corpusdb.duckdb."""
    with worded(partial(in_python, command="")):
        path = checked("path", str | None, path)
        memory_limit = checked("memory_limit", str | None, memory_limit)
    path = path or os.environ.get("CORPUSDB") or "corpusdb.duckdb"
    store = Store(path, read_only=read_only, memory_limit=memory_limit)
    is_new = is_missing(store.path) and not read_only
    with store.reading(writable=is_new, create=not read_only):
        return Database(store)
