"""Node clauses that cannot hold together, which Grew refuses rather than counting zero."""

from itertools import combinations, product

from corpusdb.errors import RequestError
from corpusdb.request.syntax import Clause, Feature, Node, Regex, Test, Values

_Bracket = tuple[tuple[Test, ...], ...]
# Past this many combinations of alternatives, the request is simply run.
_MAX_COMBINATIONS = 256


def refuse_contradictions(clauses: tuple[Clause, ...], *, in_pattern: bool) -> None:
    by_name: dict[str, list[Node]] = {}
    for clause in clauses:
        if isinstance(clause, Node):
            by_name.setdefault(clause.name, []).append(clause)
    for name, nodes in by_name.items():
        cause = None
        for tried, brackets in enumerate(product(*(node.brackets for node in nodes))):
            cause = _clash(brackets, in_pattern) if tried < _MAX_COMBINATIONS else None
            if cause is None:
                break
        if cause:
            raise RequestError(f"The clauses on {name} {cause}")


def _clash(brackets: tuple[_Bracket, ...], in_pattern: bool) -> str | None:
    by_feature: dict[str, list[tuple[int, Test]]] = {}
    for index, bracket in enumerate(brackets):
        for test, *fallbacks in bracket:
            if not fallbacks and isinstance(test.term, Feature):
                by_feature.setdefault(test.term.names[0], []).append((index, test))
    for feature, found in by_feature.items():
        if len({index for index, _ in found}) < 2:
            continue
        tests = [test for _, test in found]
        if _exclude_each_other(tests):
            return f"contradict each other about {feature}."
        if in_pattern and any(
            a.operand and b.operand and Regex in (type(a.operand), type(b.operand))
            for a, b in combinations(tests, 2)
        ):
            return f"test {feature} by a regex and by a second value. Move one to a `with` block."
    return None


def _exclude_each_other(tests: list[Test]) -> bool:
    if len({test.operator == "absent" for test in tests}) > 1:
        return True
    sets = [(t.operator, set(t.operand.values)) for t in tests if isinstance(t.operand, Values)]
    wanted = [values for operator, values in sets if operator == "="]
    unwanted = [values for operator, values in sets if operator == "<>"]
    return bool(wanted) and not set.intersection(*wanted).difference(*unwanted)
