"""What a conclusion looks at, from which each attribute tells whether it gives Q away."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from corpusdb.query.question import Question
from corpusdb.request import syntax
from corpusdb.request.features import WORD_COLUMNS
from corpusdb.request.syntax import ANY, META, Edge, Feature, Measure


@dataclass
class Tested:
    features: set[str] = field(default_factory=set)
    """Of any node of the scope, without their layers."""
    inflected: set[str] = field(default_factory=set)
    """The nodes of those."""
    columns: set[tuple[str, str]] = field(default_factory=set)
    """A node, with its form, lemma or tag."""
    labelled: set[str] = field(default_factory=set)
    """Nodes whose label is asked about."""
    measured: set[str] = field(default_factory=set)
    ordered: set[str] = field(default_factory=set)
    """Nodes whose place is asked about."""
    sided: set[str] = field(default_factory=set)
    """Those that, or whose governor in the scope, are `ordered`."""
    neighbours: dict[str, list[tuple[str, Edge]]] = field(default_factory=dict)
    """For a node, each place where the conclusion looks for a word outside the scope, and how."""


def tested_by(question: Question) -> Tested:
    nodes, tested = question.scope.nodes, Tested()
    edges = [clause for clause in question.scope.pattern if isinstance(clause, Edge)]
    for clause in syntax.underived(syntax.read_by(question.key)):
        if isinstance(clause, syntax.Order) and clause.operator != "->>":
            tested.ordered |= {clause.left, clause.right}
        elif isinstance(clause, Edge):
            if clause.dependent in nodes and clause.governor in (ANY, *nodes):
                tested.labelled.add(clause.dependent)
            elif clause.governor in nodes:
                tested.neighbours.setdefault(clause.governor, []).append(("child", clause))
            elif clause.dependent in nodes:
                tested.neighbours.setdefault(clause.dependent, []).append(("parent", clause))
        else:
            for term in _terms(clause):
                _add(tested, term, nodes, edges)
    tested.sided = {
        edge.dependent
        for edge in edges
        if edge.governor != ANY and tested.ordered & {edge.governor, edge.dependent}
    }
    return tested


def _terms(clause: syntax.Clause) -> Iterator[Feature | Measure]:
    for test in syntax.tests_in(clause):
        for term in (test.term, test.operand):
            if isinstance(term, Feature) and isinstance(clause, syntax.Node):
                yield Feature(clause.name, term.names)
            elif isinstance(term, Feature | Measure):
                yield term


def _add(tested: Tested, term: Feature | Measure, nodes: Iterable[str], edges: list[Edge]) -> None:
    if isinstance(term, Measure):
        tested.measured.update(term.nodes)
        tested.ordered.update(term.nodes if len(term.nodes) == 2 else ())
        return
    edge = next((edge for edge in edges if edge.name == term.owner), None)
    for name in term.names:
        if edge and name in ("length", "delta"):
            _add(tested, Measure(name, (edge.governor, edge.dependent)), nodes, edges)
        elif edge:
            tested.labelled.add(edge.dependent)
        elif name == "__id__":
            tested.ordered.add(term.owner)
        elif term.owner == META or name in WORD_COLUMNS:
            tested.columns.add((term.owner, name))
        elif term.owner in nodes:
            tested.features.add(name.split("__")[0] or name)
            tested.inflected.add(term.owner)
