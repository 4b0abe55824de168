"""The Python API: each command as a method that returns a pandas DataFrame."""

import os
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from corpusdb.analyses.compare import compare
from corpusdb.analyses.count import count
from corpusdb.analyses.find import find
from corpusdb.analyses.save import save
from corpusdb.analyses.stats import stats
from corpusdb.commands.declaration import DECLARED
from corpusdb.corpus.demo import demo
from corpusdb.corpus.drop import drop
from corpusdb.corpus.export import export
from corpusdb.corpus.fetch import fetch
from corpusdb.corpus.listing import corpora
from corpusdb.corpus.load import load
from corpusdb.corpus.raw_text import mine, parse
from corpusdb.discourse.classify import evaluation, prediction, training
from corpusdb.discourse.classify import scores as tables
from corpusdb.discourse.connectives import lexicons, projection
from corpusdb.discourse.storage import drop as drop_discourse
from corpusdb.engine.connection import is_missing
from corpusdb.engine.interrupts import interruptible
from corpusdb.engine.store import Store
from corpusdb.engine.user_sql import sql
from corpusdb.formats.tokenlists import to_tokenlists
from corpusdb.render.page import report
from corpusdb.render.plot import plot, tree
from corpusdb.result import Result
from corpusdb.rules.catalog import catalog
from corpusdb.rules.export import matrix
from corpusdb.rules.extract import extract
from corpusdb.rules.rules import examples, rules

if TYPE_CHECKING:
    import pandas as pd

P = ParamSpec("P")
T = TypeVar("T")


class _Methods:
    def __init__(self, store: Store) -> None:
        self.store = store


def _call(function: Callable[..., T], store: Store, /, *args: Any, **options: Any) -> T:
    if declared := DECLARED.get(function):
        return declared.run(store, dict(zip(declared.parameters, args, strict=False)) | options)
    return function(store, *args, **options)


def _method(function: Callable[Concatenate[Store, P], T]) -> Callable[Concatenate[_Methods, P], T]:
    @wraps(function)
    def method(self: _Methods, /, *args: P.args, **options: P.kwargs) -> T:
        with interruptible():
            return _call(function, self.store, *args, **options)

    return method


def _command(
    function: Callable[Concatenate[Store, P], Result],
) -> "Callable[Concatenate[_Methods, P], pd.DataFrame]":
    @wraps(function)
    def method(self: _Methods, /, *args: P.args, **options: P.kwargs) -> "pd.DataFrame":
        with interruptible():
            rows = _call(function, self.store, *args, **options)
            return rows.value or rows.to_pandas()

    return method


class Discourse(_Methods):
    """The `discourse` commands."""

    lexicon = _command(lexicons.lexicon)
    project = _command(projection.project)
    parse = _command(parse)
    mine = _command(mine)
    evaluate = _command(evaluation.evaluate)
    scores = _command(tables.scores)
    confusions = _command(tables.confusions)
    train = _command(training.train)
    predict = _command(prediction.predict)
    drop = _command(drop_discourse)


class Database(_Methods):
    """A corpusdb file. It is locked only while a method runs."""

    load = _command(load)
    fetch = _command(fetch)
    export = _command(export)
    corpora = _command(corpora)
    drop = _command(drop)

    count = _command(count)
    stats = _command(stats)
    save = _command(save)
    sql = _command(sql)

    demo = _command(demo)
    catalog = _command(catalog)
    extract = _command(extract)
    rules = _command(rules)
    examples = _command(examples)
    matrix = _method(matrix)
    compare = _command(compare)
    report = _command(report)
    plot = _command(plot)
    tree = _method(tree)

    def find(self, request: str, *, tokenlists: bool = False, **options: Any) -> Any:
        """One row per match, with the options of `corpusdb find`.

        With `tokenlists`, each matching sentence once, as a token list of the `conllu` library.
        """
        with interruptible():
            if not tokenlists:
                return _call(find, self.store, request, **options).to_pandas()
            rows = _call(find, self.store, request, **{**options, "conllu": True})
            return to_tokenlists([block for (block,) in rows.rows])

    @property
    def discourse(self) -> Discourse:
        return Discourse(self.store)

    def close(self) -> None:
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
    path = path or os.environ.get("CORPUSDB") or "corpusdb.duckdb"
    store = Store(path, read_only=read_only, memory_limit=memory_limit)
    is_new = is_missing(store.path) and not read_only
    with store.reading(writable=is_new, create=not read_only):
        return Database(store)
