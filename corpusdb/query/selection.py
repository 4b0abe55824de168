"""What a request runs on: some corpora, a part of each, and the basic or the enhanced graph."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypedDict, Unpack

from corpusdb.engine.corpora import Corpus, Names, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.request import regex
from corpusdb.request.compiler import Match
from corpusdb.request.joins import Graph
from corpusdb.request.parser import parse_request
from corpusdb.request.syntax import Request, quote

Folders = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None


class Where(TypedDict, total=False):
    """The options that choose sentences. Each takes names or globs, one or several."""

    corpus: Names
    split: Names
    file: Names
    document: Names
    meta: Names | Mapping[str, Names]
    """`key=value`, or a mapping."""
    enhanced: bool


@dataclass(frozen=True)
class Selection:
    corpora: tuple[Corpus, ...]
    subcorpus: str = ""
    """`global` blocks that choose sentences."""
    enhanced: bool = False
    is_everything: bool = False

    @property
    def graph(self) -> Graph:
        return Graph(None if self.is_everything else [c.id for c in self.corpora], self.enhanced)

    def restrict(self, request: Request) -> Request:
        return request._replace(pattern=request.pattern + parse_request(self.subcorpus).pattern)

    def match(self, request: Request) -> Match:
        return Match.of(self.restrict(request), self.graph)

    def within(self, key: str, globs: Sequence[str]) -> "Selection":
        """Only the sentences whose metadata has one of these values."""
        wanted = "|".join(map(quote, globs))
        if any("*" in glob or "?" in glob for glob in globs):
            escaped = "|".join(map(regex.escape, globs)).replace("/", r"\/")
            wanted = "/" + escaped.replace(r"\*", ".*").replace(r"\?", ".") + "/"
        return self._with(key, f"= {wanted}")

    def without(self, key: str, value: str) -> "Selection":
        return self._with(key, f"<> {quote(value)}")

    def _with(self, key: str, test: str) -> "Selection":
        name = key if key.isidentifier() else quote(key)
        return replace(self, subcorpus=f"{self.subcorpus} global {{ {name} {test} }}".strip())

    def only(self, *corpora: Corpus) -> "Selection":
        return replace(self, corpora=corpora, is_everything=False)


@contextmanager
def reading_from(store: Store, spark: Folders, master: str | None) -> Iterator[Store]:
    """Where the corpora are: in the database, or in the Parquet exports that `spark` names."""
    if spark:
        from corpusdb.engine.spark.store import open_exports

        with open_exports(spark, master) as exports:
            yield exports
    elif master:
        raise CorpusdbError("--master goes with --spark FOLDER.")
    else:
        with store.reading():
            yield store


def select(store: Store, **where: Unpack[Where]) -> Selection:
    if unknown := where.keys() - Where.__annotations__:
        raise CorpusdbError(f"Unknown option: {', '.join(sorted(unknown))}.")
    selection = Selection(
        tuple(select_corpora(store, where.get("corpus"))),
        enhanced=where.get("enhanced", False),
        is_everything=not where.get("corpus"),
    )
    for key, globs in _wanted(where).items():
        selection = selection.within(key, globs)
    return selection


def _wanted(where: Where) -> dict[str, list[str]]:
    """The values wanted for each metadata key."""
    wanted = {
        "split": as_list(where.get("split")),
        # The `file` column holds a name without its folder or `.gz`.
        "file": [n.rpartition("/")[2].removesuffix(".gz") for n in as_list(where.get("file"))],
        "document": as_list(where.get("document")),
    }
    meta = where.get("meta")
    if isinstance(meta, Mapping):
        meta = [f"{key}={value}" for key, values in meta.items() for value in as_list(values)]
    for item in as_list(meta):
        key, equals, value = item.partition("=")
        if not equals:
            raise CorpusdbError(f"--meta takes KEY=VALUE, not {item}.")
        wanted.setdefault(key.strip(), []).append(value.strip())
    return {key: values for key, values in wanted.items() if values}
