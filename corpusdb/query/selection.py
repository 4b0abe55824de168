"""What a request runs on: some corpora, a part of each, and the basic or the enhanced graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TypeVar, cast

from sqlglot import exp

from corpusdb.commands import Names, Where
from corpusdb.engine.corpora import Corpus, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.request import regex
from corpusdb.request.compiler import Match
from corpusdb.request.joins import Graph
from corpusdb.request.kinds import WORDS, NodeKind
from corpusdb.request.parser import parse_request
from corpusdb.request.syntax import Request, quote
from corpusdb.result import Kind, Result

T = TypeVar("T")
BATCH_WORDS = 3_000_000


@dataclass(frozen=True)
class Selection:
    corpora: tuple[Corpus, ...]
    subcorpus: str = ""
    """`global` blocks that choose sentences."""
    enhanced: bool = False
    is_everything: bool = False
    unit: str | None = None
    """What `--unit` names, for tests and intervals."""
    is_pool: bool = False
    """Whether the corpora are tested as one."""
    stretch: range | None = None
    """Only the sentences with these numbers."""

    @property
    def graph(self) -> Graph:
        numbers = None if self.is_everything else [corpus.id for corpus in self.corpora]
        has_expressions = any(corpus.expressions for corpus in self.corpora)
        return Graph(numbers, self.enhanced, has_expressions, self.stretch)

    def restrict(self, request: Request) -> Request:
        return request._replace(pattern=request.pattern + parse_request(self.subcorpus).pattern)

    def match(self, request: Request) -> Match:
        return Match.of(self.restrict(request), self.graph)

    def within(self, key: str, globs: Sequence[str]) -> "Selection":
        """Only the sentences whose metadata has one of these values."""
        wanted = "|".join(map(quote, globs))
        if any("*" in glob or "?" in glob for glob in globs):
            escaped = "|".join(map(regex.escape, globs)).replace(r"\\", r"\x5c")
            escaped = escaped.replace("/", r"\/")
            wanted = "/" + escaped.replace(r"\*", ".*").replace(r"\?", ".") + "/"
        return self._with(key, f"= {wanted}")

    def without(self, key: str, value: str) -> "Selection":
        return self._with(key, f"<> {quote(value)}")

    def _with(self, key: str, test: str) -> "Selection":
        name = key if key.isidentifier() else quote(key)
        return replace(self, subcorpus=f"{self.subcorpus} global {{ {name} {test} }}".strip())

    def named(self, store: Store, name: object = None) -> "Selection":
        """One corpus or all, as the store now numbers them."""
        names = [str(name)] if name else [corpus.name for corpus in self.corpora]
        return self.only(*select_corpora(store, names))

    def only(self, *corpora: Corpus) -> "Selection":
        return replace(self, corpora=corpora, is_everything=False)

    def batches(self) -> list["Selection"]:
        """A few corpora at a time, for work whose memory would grow with their number."""
        groups: dict[int, list[Corpus]] = {}
        for corpus, words in zip(
            self.corpora, accumulate(c.words for c in self.corpora), strict=True
        ):
            groups.setdefault(words // BATCH_WORDS, []).append(corpus)
        return [self.only(*some) for some in groups.values()] if len(groups) > 1 else [self]

    def by_scheme(self, wordings: Mapping[str, T]) -> dict[T, "Selection"]:
        """Each distinct wording, with the corpora whose scheme it is for."""
        groups: dict[T, list[Corpus]] = {}
        for corpus in self.corpora:
            if corpus.scheme in wordings:
                groups.setdefault(wordings[corpus.scheme], []).append(corpus)
        return {
            wording: self if len(some) == len(self.corpora) else self.only(*some)
            for wording, some in groups.items()
        }


def explained(store: Store, query: exp.Expr) -> Result:
    return Result(["sql"], [[store.explain(query)]], kinds={"sql": Kind.DOCUMENT})


def select(store: Store, where: Where | None = None, kind: NodeKind = WORDS) -> Selection:
    """Unless corpora are named, those that have this kind of node."""
    where = where or Where()
    corpora = tuple(select_corpora(store, where.corpus, where.language))
    selection = Selection(corpora, enhanced=where.enhanced, is_everything=not where.names_corpora)
    for key, globs in _wanted(where).items():
        selection = selection.within(key, globs)
    if not kind.corpora:
        return selection
    having = store.column(kind.corpora)
    if not (found := [corpus for corpus in corpora if corpus.name in having]):
        raise CorpusdbError(f"A {kind.name} scope needs a corpus with annotated {kind.name}s.")
    return selection.only(*found) if selection.is_everything else selection


def _wanted(where: Where) -> dict[str, list[str]]:
    """The values wanted for each metadata key."""
    wanted = {
        "split": as_list(where.split),
        # The `file` column holds a name without its folder or `.gz`.
        "file": [n.rpartition("/")[2].removesuffix(".gz") for n in as_list(where.file)],
        "document": as_list(where.document),
    }
    # A mapping was spelled out as pairs when the command took it.
    for item in as_list(cast(Names, where.meta)):
        key, equals, value = item.partition("=")
        if not equals:
            raise CorpusdbError(f"--meta takes KEY=VALUE, not {item}.")
        wanted.setdefault(key.strip(), []).append(value.strip())
    return {key: values for key, values in wanted.items() if values}
