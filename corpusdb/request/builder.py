"""From each rule of request.lark to its part of the syntax tree."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import chain
from typing import Any

from lark import Token, Transformer, v_args

from corpusdb.errors import RequestError, nearest
from corpusdb.request import regex, syntax
from corpusdb.request.mistakes import Mistake
from corpusdb.request.syntax import META, Block, Clause, Feature, Regex, Term, Test, Values

MAX_KEY_PARTS = 30
MEASURES = {
    "length": 2,
    "delta": 2,
    "proj_size": 1,
    "cont_proj_size": 1,
    "constituent_size": 1,
    "height": 1,
    "descendants": 1,
}
STRUCTURES = ("tree", "forest", "cyclic", "projective")
_KEYWORDS = ("pattern", "with", "without", "global")
_MIRRORED = {">": "<", ">>": "<<"}
_ESCAPE = re.compile(r'\\(["\\])')
_SIGNS = str.maketrans({"≤": "<=", "≥": ">="})
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _expect(operator: Token, *allowed: str) -> str:
    if (spelled := operator.translate(_SIGNS)) not in allowed:
        raise Mistake(operator.start_pos, f"expected {' or '.join(allowed)}, not {operator}")
    return spelled


def _test(term: Term, operator: Token, operand: Any) -> Test:
    if isinstance(operand, Token):
        _expect(operator, "=")
        return Test(term, "present")
    if isinstance(operand, Regex):
        return Test(term, _expect(operator, "=", "<>"), operand)
    if operator == "~" and isinstance(operand, Values):
        return Test(term, "~", operand)
    return Test(term, _expect(operator, "=", "<>", *_REVERSED), operand)


def _combined(operator: str, keys: tuple[syntax.Key, ...]) -> syntax.Combined:
    def size(key: syntax.Key) -> int:
        return sum(map(size, key.keys)) if isinstance(key, syntax.Combined) else 1

    if sum(map(size, keys)) > MAX_KEY_PARTS:
        raise RequestError(f"The key is past the limit of {MAX_KEY_PARTS} parts.")
    return syntax.Combined(operator, keys)


def _own(name: str, owner: str = "") -> Feature:
    return Feature(owner, (str(name),))


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    """One method per rule of request.lark."""

    def request(self, *blocks: tuple[str, tuple[Clause, ...]]) -> syntax.Request:
        return syntax.Request(
            tuple(clause for kind, clauses in blocks if kind == "pattern" for clause in clauses),
            tuple(Block(clauses, kind == "with") for kind, clauses in blocks if kind != "pattern"),
        )

    def request_of_kind(
        self, opening: Token, clauses: tuple[Clause, ...], *blocks: Any
    ) -> syntax.Request:
        return self.request(("pattern", clauses), *blocks)._replace(opening=str(opening))

    def condition(self, *parts: Any) -> syntax.Condition:
        if not parts[0] or not isinstance(parts[0][0], str):
            return (Block(parts[0]),)
        pattern, filters, _ = self.request(*parts)
        return (Block(pattern), *filters) if pattern else filters

    def block(self, kind: Token, clauses: tuple[Clause, ...]) -> tuple[str, tuple[Clause, ...]]:
        return str(kind), clauses

    def global_block(self, *clauses: Clause) -> tuple[str, tuple[Clause, ...]]:
        return "pattern", clauses

    def clauses(self, *items: Any) -> tuple[Any, ...]:
        return items

    bracket = first_of = label_parts = clauses

    def node(self, name: Token, *brackets: tuple[Any, ...]) -> syntax.Node:
        items = [[i if isinstance(i, tuple) else (i,) for i in bracket] for bracket in brackets]
        return syntax.Node(str(name), tuple(map(tuple, items)))

    def edge(self, governor: Token, *rest: Any) -> syntax.Edge:
        return syntax.Edge(str(governor), str(rest[-1]), rest[0] if len(rest) > 1 else ())

    def named_edge(self, name: Token, edge: syntax.Edge) -> syntax.Edge:
        if syntax.ANY in (edge.governor, edge.dependent):
            raise Mistake(name.start_pos, "an edge with * at one end cannot have a name")
        return replace(edge, name=str(name))

    def dominance(self, top: Token, *rest: Any) -> syntax.Order:
        return syntax.Order(str(top), "->>", str(rest[-1]), rest[0] if len(rest) > 1 else ())

    def order(self, left: Token, operator: Token, right: Token) -> syntax.Order:
        if _expect(operator, "<", "<<", ">", ">>", "><", "<>") in _MIRRORED:
            return syntax.Order(str(right), _MIRRORED[operator], str(left))
        return syntax.Order(str(left), str(operator), str(right))

    def comparison(self, term: Term, operator: Token, operand: Any) -> Test:
        is_on_node = isinstance(term, Feature) and term.owner != META
        if is_on_node and isinstance(operand, Values) and operand.values[1:]:
            raise Mistake(
                operator.start_pos, "expected one value. Several go in brackets: X [f=a|b]"
            )
        return _test(term, operator, operand)

    def number_first(self, number: Token, operator: Token, term: Term) -> Test:
        operator = operator.update(value=_REVERSED.get(operator.translate(_SIGNS), operator))
        return _test(term, operator, Values((self.value(number),)))

    def has(self, feature: Term) -> Test:
        return Test(feature, "present")

    def lacks(self, feature: Term) -> Test:
        return Test(feature, "absent")

    def structure(self, name: Token) -> syntax.Structure:
        known = {
            f"is_{'not_' * (not holds)}{s}": (s, holds) for s in STRUCTURES for holds in (1, 0)
        }
        if name not in known:
            raise Mistake(name.start_pos, f"expected one of {', '.join(known)}")
        return syntax.Structure(known[name][0], bool(known[name][1]))

    def meta_test(self, name: Token, operator: Token, wanted: Any) -> Test:
        return _test(_own(self.value(name), META), operator, wanted)

    def meta_absent(self, name: Token) -> Test:
        return Test(_own(name, META), "absent")

    def value_test(self, name: Token, operator: Token, wanted: Any) -> Test:
        _expect(operator, "=", "<>", "~")
        return _test(_own(name), operator, wanted)

    def present(self, name: Token) -> Test:
        return Test(_own(name), "present")

    def absent(self, name: Token) -> Test:
        return Test(_own(name), "absent")

    def some_labels(self, *labels: str) -> tuple[Test]:
        return (Test(_own("label"), "=", Values(labels)),)

    def other_labels(self, *labels: str) -> tuple[Test]:
        return (Test(_own("label"), "<>", Values(labels)),)

    def label_regex(self, wanted: Regex) -> tuple[Test]:
        return (Test(_own("label"), "=", wanted),)

    def feature(self, owner: Token, *names: Token) -> Feature:
        return Feature(str(owner), tuple(map(self.value, names)))

    def derived(self, opening: Token, key: syntax.Key) -> syntax.Derived:
        if list(syntax.underived(read := syntax.read_by(key))) != read:
            raise Mistake(opening.start_pos, "one key(…) cannot hold another")
        return syntax.Derived(key)

    def measure(self, function: Token, *nodes: Token) -> syntax.Measure:
        if function not in MEASURES:
            hint = nearest(function, MEASURES)
            raise Mistake(function.start_pos, f"{function} is not a function.{hint}".rstrip("."))
        if len(nodes) != MEASURES[function]:
            raise Mistake(function.start_pos, f"{function} takes {MEASURES[function]} node(s)")
        return syntax.Measure(str(function), tuple(map(str, nodes)))

    def values(self, *values: str) -> Values:
        return Values(values)

    def value(self, token: Token) -> str:
        if token.type == "NUMBER":
            return format(Decimal(token).normalize() + 0, "f")
        if token.type == "NAME" and token in _KEYWORDS:
            raise Mistake(token.start_pos, f'{token} is a keyword; write "{token}"')
        return _ESCAPE.sub(r"\1", token[1:-1]) if token.type == "STRING" else str(token)

    label = bare = value

    def regex(self, token: Token) -> Regex:
        # Grew reads two backslashes as one, before the regex is read.
        if token.type == "STR_REGEX":
            found = regex.from_str(_ESCAPE.sub(r"\1", token[3:-1]))
        else:
            source, _, flags = token[1:].rpartition("/")
            found = regex.from_perl(source.replace("\\\\", "\\"), ignore_case=bool(flags))
        return found._replace(spelling=str(token))

    def plain(self, key: syntax.Key) -> syntax.Key:
        """`X.deprel` is no feature in Grew, so it can stand for the label of the edge to X."""
        if isinstance(key, Feature) and key.names == ("deprel",) and key.owner != syntax.META:
            return syntax.Relation(syntax.ANY, key.owner, False)
        return key

    def sum(self, left: syntax.Key, sign: Token, right: Term) -> syntax.Combined:
        return _combined(str(sign), (left, right))

    def several(self, *keys: syntax.Key) -> syntax.Key:
        """Grew flattens tuples, and reads a tuple of one key as that key."""
        inner = (
            k.keys if isinstance(k, syntax.Combined) and k.operator == "," else [k] for k in keys
        )
        return _combined(",", tuple(chain(*inner))) if keys[1:] else keys[0]

    def word_order(self, *nodes: Token) -> syntax.WordOrder:
        return syntax.WordOrder(tuple(map(str, nodes)))

    def relation(self, governor: Token, arrow: Token, dependent: Token) -> syntax.Relation:
        return syntax.Relation(str(governor), str(dependent), arrow == "<->")

    def frame(self, _: Token, node: Token, *labels: str) -> syntax.Frame:
        return syntax.Frame(str(node), labels)

    def whether(self, *parts: Any) -> syntax.Whether:
        return syntax.Whether(self.condition(*parts))

    whether_blocks = whether

    def option(self, name: Token, operator: Token, value: str) -> tuple[Token, str]:
        _expect(operator, "=")
        return name, value

    def with_options(self, term: Term, *options: tuple[Token, str]) -> syntax.Key:
        given: dict[str, str] = dict(options)
        try:
            if given.keys() == {"sep", "index"} and given["sep"]:
                return syntax.Piece(term, given["sep"], int(given["index"]))
            numbers = {name: float(value) for name, value in given.items()}
            if given.keys() <= {"gap", "min", "max"} and numbers.get("gap", 0) > 0:
                return syntax.Bins(term, numbers["gap"], numbers.get("min"), numbers.get("max"))
        except ValueError:
            pass
        wanted = '[sep="=", index=0], or [gap=5] with min and max if wanted'
        raise Mistake(options[0][0].start_pos, f"expected {wanted}")
