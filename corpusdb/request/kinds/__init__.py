"""What a node of a request can stand for."""

from collections.abc import Mapping, Sequence

from corpusdb.errors import RequestError
from corpusdb.request import syntax
from corpusdb.request.joins import Graph
from corpusdb.request.kinds.expressions import Expressions
from corpusdb.request.kinds.kind import NodeKind
from corpusdb.request.kinds.relations import Relations
from corpusdb.request.kinds.spans import Spans
from corpusdb.request.kinds.words import Words

__all__ = ["KINDS", "WORDS", "NodeKind", "kinds_of", "kinds_of_request"]

WORDS = Words()
KINDS: dict[str, NodeKind] = {k.opening: k for k in (WORDS, Relations(), Spans(), Expressions())}
"""By the keyword that opens a request."""
_NAMED = {kind.name: kind for kind in KINDS.values()}


def kinds_of_request(request: syntax.Request, graph: Graph) -> dict[str, NodeKind]:
    """Of the pattern's nodes. The first is of the kind that the request opens with."""
    opening, names = KINDS[request.opening], request.nodes
    if opening is not WORDS and not names:
        raise RequestError(f"Name the {opening.name}, as in `{opening.opening} {{ R [] }}`.")
    required = syntax.clauses_in(tuple(block for block in request.filters if block.holds))
    first = {} if opening is WORDS else {names[0]: opening}
    found = kinds_of([*request.pattern, *required], first, graph)
    return {name: found[name] for name in names}


def kinds_of(
    clauses: Sequence[syntax.Clause], known: Mapping[str, NodeKind], graph: Graph
) -> dict[str, NodeKind]:
    """A node is a word unless a clause on it, or a link that leads to it, shows otherwise."""
    kinds, names = dict(known), syntax.declared_nodes(tuple(clauses))
    for name in (name for name in names if name not in known):
        for kind in KINDS.values():
            if any(kind.claims(name, clause, graph) for clause in clauses):
                kinds[name] = kind
    waiting = [c for c in clauses if isinstance(c, syntax.Edge) and c.dependent != syntax.ANY]
    while links := [edge for edge in waiting if kinds.get(edge.governor, WORDS) is not WORDS]:
        for edge in links:
            targets = {link.target for link in kinds[edge.governor].taken_by(edge).values()}
            kind = kinds.setdefault(edge.dependent, _NAMED[min(targets)])
            if targets != {kind.name}:
                wanted = " or a ".join(sorted(targets))
                raise RequestError(f"{edge.dependent} cannot be both a {kind.name} and a {wanted}.")
            waiting.remove(edge)
    return dict.fromkeys(names, WORDS) | kinds
