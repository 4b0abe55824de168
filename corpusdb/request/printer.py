"""From a syntax tree back to the text of a request, which parses to the same tree."""

import re
from dataclasses import replace

from corpusdb.request import regex, syntax
from corpusdb.request.syntax import META, Clause, Condition, Regex, Test, Values, quote


def request_text(request: syntax.Request) -> str:
    """
    >>> from corpusdb.request.parser import parse_request
    >>> request_text(parse_request("pattern{V-[1=subj]->S;V>>S}without{S[!Case]}"))
    'pattern { V -[1=subj]-> S; S << V } without { S [!Case] }'
    """
    return f"{_block(request.opening, request.pattern)} {blocks_text(request.filters)}".strip()


def blocks_text(condition: Condition) -> str:
    """In a form that can follow a request."""
    return " ".join(_block("with" if holds else "without", some) for some, holds in condition)


def condition_text(condition: Condition) -> str:
    """As bare clauses where that says the same."""
    match condition:
        case [(clauses, True)] if clauses and not _reads_as_key(clauses):
            return "; ".join(map(clause_text, clauses))
    return blocks_text(condition)


def clause_text(clause: Clause) -> str:
    match clause:
        case syntax.Node():
            brackets = (", ".join("/".join(map(_test, i)) for i in b) for b in clause.brackets)
            return f"{clause.name} [{']|['.join(brackets)}]"
        case syntax.Edge():
            arrow = f"-[{_labels(clause.tests)}]->" if clause.tests else "->"
            name = f"{clause.name}: " if clause.name else ""
            return f"{name}{clause.governor} {arrow} {clause.dependent}"
        case syntax.Order():
            operator = f"-[{_labels(clause.tests)}]->>" if clause.tests else clause.operator
            return f"{clause.left} {operator} {clause.right}"
        case syntax.Structure():
            return f"global.is_{'not_' * (not clause.holds)}{clause.property}"
        # Outside brackets, only metadata takes several values.
        case Test(syntax.Feature(owner=owner), _, Values([_, _, *_] as values)) if owner != META:
            source = "|".join(map(regex.escape, values))
            spelling = "/" + source.replace("/", r"\/") + "/"
            clause = replace(clause, operand=Regex(source, spelling=spelling))
    return _test(clause, space=" ")


def key_text(key: syntax.Key) -> str:
    match key:
        case syntax.Feature():
            names = "/".join(n if re.fullmatch(_FEATURE, n) else _quoted(n) for n in key.names)
            return f"{key.owner}.{names}" if key.owner else names
        case syntax.Measure():
            return f"{key.function}({','.join(key.nodes)})"
        case syntax.Derived():
            return f"key({key_text(key.key)})"
        case syntax.Combined(operator=","):
            return f"({', '.join(map(key_text, key.keys))})"
        case syntax.Combined():
            return f" {key.operator} ".join(map(key_text, key.keys))
        case syntax.Piece():
            return f"{key_text(key.term)}[sep={_quoted(key.separator)}, index={key.index}]"
        case syntax.Bins():
            given = {"gap": key.gap, "min": key.low, "max": key.high}
            options = (f"{name}={_decimal(v)}" for name, v in given.items() if v is not None)
            return f"{key_text(key.term)}[{', '.join(options)}]"
        case syntax.WordOrder():
            return "#".join(key.nodes)
        case syntax.Frame():
            labels = "|".join(n if re.fullmatch(_FEATURE, n) else _quoted(n) for n in key.labels)
            return f"frame({', '.join(filter(None, [key.node, labels]))})"
        case syntax.Relation(syntax.ANY, dependent):
            return f"{dependent}.deprel"
        case syntax.Relation():
            return f"{key.governor} {'<->' if key.both_ways else '->'} {key.dependent}"
    return blocks_text(key.condition) or "{ }"


_FEATURE = r"\w(?:[\w:-]*\w)?"


def _block(keyword: str, clauses: tuple[Clause, ...]) -> str:
    return " ".join(filter(None, [keyword, "{", "; ".join(map(clause_text, clauses)), "}"]))


def _reads_as_key(clauses: tuple[Clause, ...]) -> bool:
    """As a conclusion, a bare `X.Case` asks which case, not whether there is one."""
    return len(clauses) == 1 and isinstance(clauses[0], Test) and clauses[0].operator == "present"


def _test(test: Test, space: str = "", in_edge: bool = False) -> str:
    term, operand = key_text(test.term), test.operand
    if operand is None:
        return f"!{term}" if test.operator == "absent" else f"{term}=*" if in_edge else term
    if isinstance(operand, Values):
        wanted = "|".join(map(_label if in_edge else _value, operand.values))
    else:
        wanted = operand.spelling if isinstance(operand, Regex) else key_text(operand)
    return f"{term}{space}{test.operator}{space}{wanted}"


def _labels(tests: tuple[Test, ...]) -> str:
    match tests:
        case [Test(syntax.Feature(names=("label",)), "=" | "<>" as operator, Values(values))]:
            return "^" * (operator == "<>") + "|".join(map(_label, values))
        case [Test(syntax.Feature(names=("label",)), "=", Regex(spelling=spelling))]:
            return spelling
    return ", ".join(_test(test, in_edge=True) for test in tests)


def _label(label: str) -> str:
    return label if re.fullmatch(r"\w[\w:@$/.-]*", label) else _quoted(label)


def _value(value: str) -> str:
    return value if re.fullmatch("0|-?[1-9][0-9]{0,17}", value) else quote(value)


def _quoted(text: str) -> str:
    return quote(text) if quote(text) != text else f'"{text}"'


def _decimal(number: float) -> str:
    return f"{number:.12f}".rstrip("0").removesuffix(".")
