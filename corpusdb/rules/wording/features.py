"""What a test on one feature says of a word, of a discourse relation or of the sentence."""

import re
from collections.abc import Sequence
from dataclasses import replace

from corpusdb.request.features import MISC_PREFIX
from corpusdb.request.syntax import Feature, Regex, Test, Values
from corpusdb.rules.wording.english import Fact, Slot, a, bare, noun_phrase, quoted, series
from corpusdb.rules.wording.glosses import feature_name, glosses, role, tag

_FORMS = ("form", "wordform", "textform")
_OF_UNITS = {"verbform": "VerbForm", "tense": "Tense", "mood": "Mood", "person": "Person"}
_OF_UNITS |= {"number": "Number"}


def of_node(name: str, test: Test) -> Fact:
    """A feature's name tells a word's from a relation's or an expression's."""
    if name.startswith(("predicted__", "correct__")):
        name, _, system = name.partition("__")
        fact = of_relation(name, test)
        return Fact(f"{fact.said} by {system}", f"{fact.denied().said} by {system}")
    is_known = any(key.partition("=")[0] == name for key in glosses().discourse)
    is_of_relation = name.startswith(("unit1_", "unit2_")) or is_known
    return of_relation(name, test) if is_of_relation else of_word(name, test)


def of_word(name: str, test: Test) -> Fact:
    name = name.removeprefix(MISC_PREFIX)
    called = feature_name(name)
    match test.operator, test.operand:
        case "<>", _:
            return of_word(name, replace(test, operator="=")).denied()
        case "absent", _:
            return of_word(name, replace(test, operator="present")).denied()
        case _, Regex(spelling=spelling):
            return Fact(f"has {a(called)} that matches {spelling}")
        case _, Values(values):
            return _having(name, values)
    return Fact(f"is marked for {called}", slot=Slot.AFTER, text=f"marked for {called}")


def _having(name: str, values: Sequence[str]) -> Fact:
    if name in ("lemma", *_FORMS):
        if all(value in glosses().marks for value in values):
            return _being([a(glosses().marks[value]) for value in values])
        words = quoted(values)
        said = f"is {words}" if name == "lemma" else f"has the form {words}"
        return Fact(said, slot=Slot.WORD, text=words)
    if name == "upos":
        return _being([a(tag(value)) for value in values])
    if name == "ExtPos":
        return Fact(f"heads an expression that acts as {a(series(map(tag, values)))}")
    base, _, layer = name.partition("__")
    known = glosses().features.get(base, {})
    if not all(part in known for value in values for part in value.split(",")):
        spelled = f"{base}{f'[{layer}]' * bool(layer)}={series(values)}"
        return Fact(f"has {spelled}", slot=Slot.AFTER, text=f"with {spelled}")
    fact = _being(
        [
            known.get(value) or _either([known[part] for part in value.split(",")])
            for value in values
        ]
    )
    if layer:
        marked = f"marked for {noun_phrase(glosses().names.get(layer, layer), [fact])}"
        return Fact(f"is {marked}", slot=Slot.AFTER, text=marked)
    return fact


def _either(readings: Sequence[str]) -> str:
    """A value such as Int,Rel."""
    return "/".join(readings) if " " not in "".join(readings) else _being(readings).said[3:]


def _being(alternatives: Sequence[str]) -> Fact:
    """
    >>> _being(["in the first person", "in the second person"]).said
    'is in the first or second person'
    """
    text = series(alternatives)
    if all(re.match("an? ", each) for each in alternatives):
        nouns = series(map(bare, alternatives))
        return Fact(f"is {a(nouns)}", slot=Slot.NOUN, text=nouns)
    parts = [re.fullmatch(r"in the (\S+) (\S+)", each) for each in alternatives]
    if all(parts) and len(last := {part[2] for part in parts if part}) == 1:
        text = f"in the {series(part[1] for part in parts if part)} {last.pop()}"
    if all(" " not in each for each in alternatives):
        return Fact(f"is {text}", slot=Slot.ADJECTIVE, text=text)
    if any(re.match("an? ", each) for each in alternatives):
        return Fact(f"is {text}")
    return Fact(f"is {text}", slot=Slot.AFTER, text=text)


def of_relation(name: str, test: Test) -> Fact:
    """A column of `relation_attributes`."""
    if test.operator == "<>":
        return of_relation(name, replace(test, operator="=")).denied()
    if found := re.fullmatch(r"unit([12])_(.*)", name):
        unit = f"the {'first' if found[1] == '1' else 'second'} unit"
        return of_relation(found[2], test).of(unit)
    if not isinstance(test.operand, Values):
        return of_word(_OF_UNITS.get(name, name), test)
    values, known = test.operand.values, glosses().discourse
    if all(f"{name}={value}" in known for value in values):
        return Fact(series(known[f"{name}={value}"] for value in values))
    if name in ("size", "sentences_apart"):
        sizes = (value.replace("+", " or more").replace("-", " to ") for value in values)
        return Fact(known[name].format(series(sizes)))
    if name in known:
        return Fact(known[name].format(quoted(values)))
    if name == "rel":
        return role([Test(Feature("", ("1",)), "=", test.operand)], "clause")
    if name == "subject":
        return Fact(f"has {noun_phrase(name, [_having('upos', values)])}")
    fact = _having(_OF_UNITS.get(name, name), values)
    if fact.slot in (Slot.NOUN, Slot.WORD):
        return Fact(f"is headed by {fact.said[3:]}")
    return Fact(f"has {noun_phrase('verb', [fact])}")


def of_sentence(name: str, test: Test) -> Fact:
    """Metadata, or the corpus, language or split."""
    if test.operator == "<>":
        return of_sentence(name, replace(test, operator="=")).denied()
    if not isinstance(test.operand, Values):
        return of_word(name, test)
    values = series(test.operand.values)
    if name == "corpus":
        return Fact(f"comes from {values}", subject="the example")
    if name == "split":
        return Fact(f"is in the {values} split")
    return Fact(f"is {quoted(test.operand.values)}", subject=f"the {name.replace('_', ' ')}")
