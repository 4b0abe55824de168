"""What clauses already say of their words, so that the query need not test it."""

from collections.abc import Iterable, Mapping

from corpusdb.request import features
from corpusdb.request.syntax import ANY, Clause, Edge, Node, Order, Test, Values


class Implied:
    """From clauses that all hold. Give it no edge but those of a basic tree.

    >>> from corpusdb.request.parser import parse_request
    >>> request = parse_request("pattern { V -> N; N -[det]-> D; N -[mod]-> A; V -> X }")
    >>> said = Implied(request.pattern)
    >>> said.differ("V", "D"), said.differ("D", "A"), said.differ("N", "X")
    (True, True, False)
    """

    def __init__(self, clauses: Iterable[Clause]) -> None:
        self._below: dict[str, set[str]] = {}
        self._after: dict[str, set[str]] = {}
        self._values: dict[str, dict[str, set[str]]] = {}
        for clause in clauses:
            match clause:
                case Edge(governor, dependent, tests) if dependent != ANY:
                    self._below.setdefault(governor, set()).add(dependent)
                    self._note(dependent, tests, in_edge=True)
                case Order(left, "<" | "<<", right):
                    self._after.setdefault(left, set()).add(right)
                case Node(name, [bracket]):
                    self._note(name, (item[0] for item in bracket if not item[1:]), in_edge=False)

    def differ(self, a: str, b: str) -> bool:
        """Whether two names cannot stand for one word."""
        own, other = self._values.get(a, {}), self._values.get(b, {})
        return any(own[name].isdisjoint(other[name]) for name in own.keys() & other.keys()) or any(
            _leads(steps, *ends)
            for steps in (self._below, self._after)
            for ends in ((a, b), (b, a))
        )

    def excludes_anchor(self, name: str) -> bool:
        """The anchor has a form, and nothing else."""
        has_governor = any(name in dependents for dependents in self._below.values())
        return has_governor or bool(self._values.get(name, {}).keys() - {"form"})

    def _note(self, word: str, tests: Iterable[Test], in_edge: bool) -> None:
        for test in tests:
            name = getattr(test.term, "names", [""])[0]
            is_own = name in features.WORD_COLUMNS or features.is_morphological(name)
            is_text = name in features.EDGE_COLUMNS if in_edge else is_own
            if is_text and test.operator == "=" and isinstance(test.operand, Values):
                self._values.setdefault(word, {})[name] = set(test.operand.values)


def _leads(steps: Mapping[str, set[str]], start: str, end: str) -> bool:
    reached = list(steps.get(start, ()))
    for name in reached:
        reached += steps.get(name, set()).difference(reached)
    return end in reached
