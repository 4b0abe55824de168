"""A Grew request in treesearch's language, where that can say the same. See count.py."""

import re

from corpusdb.request import features, syntax
from corpusdb.request.parser import parse_request


class Inexpressible(Exception):
    pass


def translated(text):
    request = parse_request(text)
    if not request.nodes or any(block.holds for block in request.filters):
        raise Inexpressible
    blocks = [_block(block.clauses, request.nodes) for block in request.filters]
    return " EXCEPT ".join([f"MATCH {_block(request.pattern, [])}", *blocks])


def _block(clauses, known):
    tests = {name: [] for name in syntax.declared_nodes(clauses) if name not in known}
    ties = []
    for clause in clauses:
        match clause:
            case syntax.Node(name, brackets) if name in tests:
                options = [" & ".join(map(_test, bracket)) for bracket in brackets]
                tests[name] += ["(" + " | ".join(f"({o})" for o in options) + ")"] * all(options)
            case syntax.Edge(top, below, labels) if syntax.ANY not in (top, below):
                ties.append(f"{top} {_arrow(labels)} {below}")
            case syntax.Order(left, "<" | "<<" as sign, right) if right in [*tests, *known]:
                ties.append(f"{left} {sign} {right}")
            case _:
                raise Inexpressible
    if not all(map(str.isalnum, tests)):
        raise Inexpressible
    nodes = [f"{name} [{' & '.join(some)}]" for name, some in tests.items()]
    return "{ " + "".join(f"{part}; " for part in nodes + ties) + "}"


def _test(item):
    test, *fallbacks = item
    name = test.term.names[0]
    if fallbacks or not name.isalpha() or name in ("textform", "wordform"):
        raise Inexpressible
    if name not in features.WORD_COLUMNS:
        name = f"{'feats' if features.is_morphological(name) else 'misc'}.{name}"
    match test.operator, test.operand:
        case "present", _:
            return f"{name}=/.+/"
        case "=", syntax.Values(values):
            return "(" + " | ".join(f'{name}="{value}"' for value in values) + ")"
        case "=", syntax.Regex(source, False) if "/" not in source:
            return f"{name}=/{source}/"
        case "<>", syntax.Values(values) if "." not in name:
            return " & ".join(f'{name}!="{value}"' for value in values)
    raise Inexpressible


def _arrow(tests):
    match tests:
        case []:
            return "->"
        case [syntax.Test(syntax.Feature(_, ["label"]), "=", syntax.Values([label]))] if (
            re.fullmatch("[a-z:]+", label)
        ):
            return f"-[{label}]->"
        case [syntax.Test(syntax.Feature(_, ["label"]), "=", syntax.Values(labels))]:
            return f"-/{'|'.join(labels)}/->"
        case [syntax.Test(syntax.Feature(_, ["label"]), "=", syntax.Regex(source, False))]:
            return f"-/{source}/->"
        case [syntax.Test(syntax.Feature(_, ["1"]), "=", syntax.Values(labels))]:
            return f"-/(?:{'|'.join(labels)})(?:[:@$].*)?/->"
    raise Inexpressible
