"""Tags, relations and features in words, from catalog/glosses.toml."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import product

from corpusdb.request.printer import clause_text
from corpusdb.request.syntax import Edge, Feature, Test, Values
from corpusdb.rules.wording.english import Fact, Slot, a, series


@dataclass(frozen=True)
class Glosses:
    phrases: Sequence[str]
    markers: Sequence[str]
    vague: Sequence[str]
    agreement: Sequence[str]
    tags: Mapping[str, str]
    narrow_tags: Mapping[str, str]
    marks: Mapping[str, str]
    relations: Mapping[str, str]
    roles: Mapping[str, str]
    narrow_roles: Mapping[str, str]
    names: Mapping[str, str]
    features: Mapping[str, Mapping[str, str]]
    discourse: Mapping[str, str]


@cache
def glosses() -> Glosses:
    text = (files("corpusdb.catalog") / "glosses.toml").read_text(encoding="utf-8")
    return Glosses(**tomllib.loads(text))


def tag(upos: str) -> str:
    return glosses().tags.get(upos, f"word tagged {upos}")


def feature_name(name: str) -> str:
    """
    >>> feature_name("Case"), feature_name("VerbForm"), feature_name("Number__psor")
    ('case', 'verb form', 'possessor number')
    """
    names = glosses().names
    base, _, layer = name.partition("__")
    if name not in names and base and layer:
        return f"{names.get(layer, layer)} {feature_name(base)}"
    return names.get(name, name.lower() if name in glosses().features else name)


def is_phrase(name: str) -> bool:
    return name.rpartition(" ")[2] in glosses().phrases


def relation(label: str) -> str:
    """A subtype that has no gloss is named after its relation.

    >>> relation("nsubj:pass"), relation("obl:in"), relation("sb")
    ('passive subject', 'oblique (obl:in)', 'dependent (sb)')
    """
    known, part = glosses().relations, label.removeprefix("E:")
    while part not in known and (shorter := re.sub(r"[:@$/][^:@$/]*$", "", part)) != part:
        part = shorter
    return known.get(part, "dependent") + f" ({label})" * (part != label or part not in known)


def labels_of(tests: Sequence[Test]) -> list[str]:
    """The labels that an edge asks for, without their subtypes. None if it is not that simple."""
    parts = {"label": [""], "1": [""], "2": [""], "deep": [""]}
    for test in tests:
        name = test.term.names[0] if isinstance(test.term, Feature) else ""
        if name in parts and test.operator == "=" and isinstance(test.operand, Values):
            mark = {"2": ":", "deep": "@"}.get(name, "")
            parts[name] = [mark + value for value in test.operand.values]
        elif test.operator != "absent":
            return []
    return list(filter(None, map("".join, product(*parts.values()))))


def dependent(tests: Sequence[Test]) -> str:
    """What an edge makes of its dependent, without an article. Empty for any edge."""
    if labels := labels_of(tests):
        return series(map(relation, labels))
    match tests:
        case []:
            return ""
        case [Test(term, "<>", Values() as values)]:
            return f"dependent other than {a(dependent([Test(term, '=', values)]))}"
    return f"dependent labelled {clause_text(Edge('', '', tuple(tests))).strip()[2:-3]}"


def role(tests: Sequence[Test], name: str) -> Fact:
    """Said of the dependent, which is called `name`."""
    labels = labels_of(tests)
    if not labels:
        return Fact(f"is {a(dependent(tests) or 'dependent')}")
    by_verb: dict[str, list[str]] = {}
    for label in labels:
        noun = relation(label)
        verb = (
            "heads"
            if re.search(" clause|clausal|open comp", noun) and not is_phrase(name)
            else "is"
        )
        # The relation, and not the tag of the same name.
        verb = "serves as" if noun in glosses().tags.values() and len(labels) == 1 else verb
        roles = glosses().narrow_roles if name.split()[-1] in noun.split() else glosses().roles
        verb, _, rest = roles.get(label, f"{verb} {a(noun)}").partition(" ")
        by_verb.setdefault(verb, []).append(rest)
    parts = [Fact(f"{verb} {series(rest)}") for verb, rest in by_verb.items()]
    fact = Fact(series(p.said for p in parts), series((p.denied().said for p in parts), "and"))
    if found := len(parts) == 1 and re.fullmatch("(?:is|serves as) (an? .*)", fact.said):
        return replace(fact, slot=Slot.AFTER, text=f"serving as {found[1]}")
    return fact
