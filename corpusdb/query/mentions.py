"""The labels, features and values that a request names."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from corpusdb.errors import RequestError
from corpusdb.request import features, syntax
from corpusdb.request.joins import Graph
from corpusdb.request.kinds import WORDS, NodeKind, kinds_of, kinds_of_request
from corpusdb.request.syntax import META, Clause, Feature, Test, Values

_COMPUTED = {"__id__", "__out__", "__RAW_MISC__", "length", "delta"}


class Mention(NamedTuple):
    """A feature `of` a node, an edge or `meta` that a request names, with any values."""

    of: str
    name: str
    values: tuple[str, ...] = ()
    kind: NodeKind = WORDS
    """Of its node."""

    @property
    def listed_name(self) -> str:
        return self.name.removeprefix(features.MISC_PREFIX)


def mentions(
    request: syntax.Request, graph: Graph, asked: Sequence[Clause] = ()
) -> dict[Mention, bool]:
    """Each mention, and whether every match must have the feature and one of those values."""
    needed = [*request.pattern, *syntax.clauses_in(tuple(b for b in request.filters if b.holds))]
    clauses = list(syntax.underived([*request.clauses, *asked]))
    edges = {clause.name for clause in clauses if isinstance(clause, syntax.Edge)}
    kinds = kinds_of_request(request, graph)
    with suppress(RequestError):
        # Two blocks may give one name to different things.
        kinds = kinds_of(clauses, kinds, graph)
    found: dict[Mention, bool] = {}
    for clause in clauses:
        is_edge = isinstance(clause, syntax.Edge | syntax.Order)
        if isinstance(clause, syntax.Edge) and _is_link(clause, kinds, graph):
            continue
        has_options = isinstance(clause, syntax.Node) and (
            len(clause.brackets) > 1 or any(len(item) > 1 for item in clause.brackets[0])
        )
        for test in syntax.tests_in(clause):
            is_needed = test.operator in ("=", "present") and not has_options and clause in needed
            for owner, mention in _mentioned(test, is_edge, edges):
                kind = kinds.get(owner or getattr(clause, "name", None) or "", WORDS)
                mention = mention._replace(kind=kind if mention.of == "node" else WORDS)
                found[mention] = found.get(mention, False) or is_needed
    return found


def _is_link(edge: syntax.Edge, kinds: Mapping[str, NodeKind], graph: Graph) -> bool:
    if edge.governor != syntax.ANY:
        return kinds.get(edge.governor, WORDS) is not WORDS
    return kinds_of([replace(edge, governor="*$")], {}, graph)["*$"] is not WORDS


def _mentioned(
    test: Test, in_edge: bool, edges: Collection[str | None]
) -> Iterator[tuple[str, Mention]]:
    for term in (test.term, test.operand):
        # With `ExtPos/upos` the user expects the first to be missing at times.
        if not isinstance(term, Feature) or len(term.names) > 1 or term.names[0] in _COMPUTED:
            continue
        of = "meta" if term.owner == META else "edge" if in_edge or term.owner in edges else "node"
        if isinstance(test.operand, Values) and test.operator in ("=", "<>"):
            yield term.owner, Mention(of, term.names[0], test.operand.values)
        elif not (of == "edge" and test.operator == "absent"):
            yield term.owner, Mention(of, term.names[0])
