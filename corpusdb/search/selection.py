"""What a request runs on: some corpora, a part of each, and the basic or the enhanced graph."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypedDict, Unpack

from corpusdb.errors import CorpusdbError
from corpusdb.patterns import regex
from corpusdb.patterns.compiler import Match
from corpusdb.patterns.joins import Graph
from corpusdb.patterns.syntax import META, Feature, Regex, Request, Test, Values
from corpusdb.store.corpora import Corpus, Names, as_list, select_corpora
from corpusdb.store.store import Store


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
    subcorpus: tuple[Test, ...] = ()
    enhanced: bool = False
    is_everything: bool = False

    @property
    def graph(self) -> Graph:
        return Graph(None if self.is_everything else [c.id for c in self.corpora], self.enhanced)

    def match(self, request: Request) -> Match:
        return Match.of(request._replace(pattern=request.pattern + self.subcorpus), self.graph)

    def only(self, *corpora: Corpus) -> "Selection":
        return replace(self, corpora=corpora, is_everything=False)


def select(store: Store, **where: Unpack[Where]) -> Selection:
    if unknown := where.keys() - Where.__annotations__:
        raise CorpusdbError(f"Unknown option: {', '.join(sorted(unknown))}.")
    return Selection(
        tuple(select_corpora(store, where.get("corpus"))),
        tuple(_one_of(key, values) for key, values in subcorpus(**where).items()),
        where.get("enhanced", False),
        is_everything=not where.get("corpus"),
    )


def subcorpus(**where: Unpack[Where]) -> dict[str, list[str]]:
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


def _one_of(key: str, globs: list[str]) -> Test:
    wanted: Values | Regex = Values(tuple(globs))
    if any("*" in glob or "?" in glob for glob in globs):
        escaped = "|".join(map(regex.escape, globs))
        wanted = Regex(escaped.replace(r"\*", ".*").replace(r"\?", "."))
    return Test(Feature(META, (key,)), "=", wanted)
