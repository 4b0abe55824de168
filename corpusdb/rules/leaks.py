"""Attributes that give a conclusion away, found by reading what the conclusion tests."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from corpusdb.request import syntax
from corpusdb.request.features import WORD_COLUMNS
from corpusdb.request.syntax import ANY, META, Edge, Feature, Measure, Test, Values
from corpusdb.rules.attributes import LABEL_KINDS, Attribute
from corpusdb.rules.conclusions import Variable

# What else a column of a word tells.
_TOLD_BY = {
    "form": {"form", "lemma"},
    "lemma": {"form", "lemma"},
    "upos": {"upos", "xpos", "lemma"},
}


@dataclass
class Leaks:
    features: set[str] = field(default_factory=set)
    """Wherever they stand: a determiner's Number is its noun's."""
    paths: set[str] = field(default_factory=set)
    ordered: set[str] = field(default_factory=set)
    """Nodes whose place is asked about."""
    neighbours: list[tuple[str, str, Edge]] = field(default_factory=list)
    """(node, place, edge) where the conclusion looks for a word outside the scope."""

    def __contains__(self, attribute: Attribute) -> bool:
        node, place, kind, name, value = attribute
        if attribute.path in self.paths or (
            kind == "feature" and name.split("__")[0] in self.features
        ):
            return True
        for tested, side, edge in self.neighbours:
            is_its_label = kind in LABEL_KINDS and place == ("own" if side == "parent" else side)
            if node == tested and is_its_label and _may_take(edge, kind, value):
                return True
            if (
                node == tested
                and not is_its_label
                and (place == side or kind in ("weight", "length"))
            ):
                return True
        return False


def find_leaks(scope: syntax.Request, conclusion: syntax.Condition | Variable) -> Leaks:
    nodes = set(syntax.declared_nodes(scope.pattern))
    edges = [clause for clause in scope.pattern if isinstance(clause, Edge)]
    leaks = Leaks()
    if isinstance(conclusion, syntax.WordOrder):
        _order(leaks, conclusion.nodes, edges)
        return leaks
    if isinstance(conclusion, Feature | Measure):
        conclusion = (syntax.Block((Test(conclusion, "present"),)),)
    for clause in (clause for block in conclusion for clause in block.clauses):
        if isinstance(clause, syntax.Order) and clause.operator != "->>":
            _order(leaks, (clause.left, clause.right), edges)
        elif isinstance(clause, Edge):
            if clause.governor in nodes and clause.dependent in nodes:
                _label(leaks, clause.dependent)
            elif clause.governor in nodes:
                leaks.neighbours.append((clause.governor, "child", clause))
            elif clause.governor == ANY and clause.dependent in nodes:
                _label(leaks, clause.dependent)
            elif clause.dependent in nodes:
                leaks.neighbours.append((clause.dependent, "parent", clause))
        else:
            for term in _terms(clause):
                _term(leaks, term, nodes, edges)
    return leaks


def _terms(clause: syntax.Clause) -> Iterator[syntax.Term]:
    for test in syntax.tests_in(clause):
        for term in (test.term, test.operand):
            if isinstance(term, Feature) and isinstance(clause, syntax.Node):
                yield Feature(clause.name, term.names)
            elif isinstance(term, Feature | Measure):
                yield term


def _term(leaks: Leaks, term: syntax.Term, nodes: set[str], edges: list[Edge]) -> None:
    if isinstance(term, Measure):
        if len(term.nodes) == 2:
            _order(leaks, term.nodes, edges)
        leaks.paths |= {f"{node}.{name}" for node in term.nodes for name in ("weight", "length")}
        return
    edge = next((edge for edge in edges if edge.name == term.owner), None)
    for name in term.names:
        if edge and name in ("length", "delta"):
            _term(leaks, Measure(name, (edge.governor, edge.dependent)), nodes, edges)
        elif edge:
            _label(leaks, edge.dependent)
        elif name == "__id__":
            _order(leaks, [term.owner], edges)
        elif term.owner == META or name in WORD_COLUMNS:
            leaks.paths |= {f"{term.owner}.{told}" for told in _TOLD_BY.get(name, {name})}
        elif term.owner in nodes:
            leaks.features.add(name.split("__")[0] or name)


def _order(leaks: Leaks, names: Iterable[str], edges: list[Edge]) -> None:
    names = set(names)
    leaks.ordered |= names
    # The side of a governor that is in the scope is an order among the scope's nodes.
    below = {e.dependent for e in edges if e.governor != ANY and {e.governor, e.dependent} & names}
    leaks.paths |= {f"{node}.parent.position" for node in below}


def _label(leaks: Leaks, node: str) -> None:
    leaks.paths |= {f"{node}.{name}" for name in LABEL_KINDS}


def _may_take(edge: Edge, kind: str, label: str) -> bool:
    """Whether an edge clause could take a label, as far as its first part tells."""
    for test in edge.tests:
        is_by_first_part = isinstance(test.term, Feature) and test.term.names[0] in ("1", "label")
        if is_by_first_part and test.operator == "=" and isinstance(test.operand, Values):
            firsts = {value.replace("@", ":").split(":")[0] for value in test.operand.values}
            return kind == "deep" or label.replace("@", ":").split(":")[0] in firsts
    return True
