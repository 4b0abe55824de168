"""Connective lexicons: LexConn XML, DiMLex XML, and a CSV that can be typed."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from corpusdb.errors import FormatError
from corpusdb.formats.sheet import read_sheet
from corpusdb.formats.source import Source
from corpusdb.formats.xmltree import line_of, read_xml, text_of

GAP = " ... "
"""Stands between the parts of a two-part form."""

_CATEGORIES = {
    "adverb": "adv adverbial adverbe advp rb rbr pp konnadv padv",
    "coordinator": "cco cc cconj konj coordinating coodinating",
    "subordinator": "csu sconj in subj postp subordinating",
    "preposition": "prep adp praep prep-v-ant appo apci prepositional",
}
_POSITIONS = {
    "initial": "initiale",
    "medial": "interne",
    "preposed": "antéposée",
    "postposed": "postposée postposée?",
}
_COLUMNS = {
    "form": "forms forme connective connecteur",
    "relation": "relations sense senses label",
    "category": "cat catégorie",
}


@dataclass(frozen=True)
class Connective:
    """One form of an entry, in one sense. A category that is not known is None."""

    entry: str
    form: str
    sense: str | None
    category: str | None
    position: str | None


def read_lexicon(source: Source) -> list[Connective]:
    if source.suffix == ".xml":
        root = read_xml(source)
        if root.tag not in ("liste", "dimlex"):
            cause = f"expected LexConn's <liste> or DiMLex's <dimlex>, found <{root.tag}>"
            raise FormatError(source.name, line_of(root), cause)
        found = _lexconn(root) if root.tag == "liste" else _dimlex(root)
    else:
        found = _typed(source)
    connectives = list(dict.fromkeys(each for each in found if each.form))
    if not connectives:
        raise FormatError(source.name, None, "the lexicon has no connectives")
    return connectives


def _spellings(names: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name in names for spelling in [name, *names[name].split()]}


_CATEGORY, _POSITION = _spellings(_CATEGORIES), _spellings(_POSITIONS)


def _form(text: str) -> str:
    """
    >>> _form("D’une part (...d'autre part)")
    "d'une part ... d'autre part"
    """
    text = unicodedata.normalize("NFC", text).lower().replace("’", "'")
    parts = re.split(r"\.\.\.|…", text.replace("(", " ").replace(")", " "))
    return GAP.join(" ".join(part.split()) for part in parts if part.strip())


def _senses(text: str) -> list[str | None]:
    return [sense.strip() for sense in re.split("[,;|]", text) if sense.strip()] or [None]


def _lexconn(root: Element) -> Iterator[Connective]:
    for entry in root.iter("connecteur"):
        category = _CATEGORY.get(entry.get("cat", "").lower())
        position = _POSITION.get(entry.get("position-adv") or entry.get("position-sub") or "")
        for form in entry.iter("forme"):
            for sense in _senses(entry.get("relations", "")):
                yield Connective(
                    entry.get("id", ""), _form(text_of(form)), sense, category, position
                )


def _dimlex(root: Element) -> Iterator[Connective]:
    for entry in root.iter("entry"):
        readings = [
            (sense, _CATEGORY.get(text_of(syntax.find("cat")).lower().removeprefix("conjunction ")))
            for syntax in entry.iter("syn")
            for sense in [each.get("sense") or None for each in syntax.iterfind("sem/*[@sense]")]
            or [None]
        ]
        for orth in entry.iter("orth"):
            joint = GAP if orth.get("type") == "discont" else " "
            form = _form(joint.join(text_of(part) for part in orth.iter("part")))
            for sense, category in readings or [(None, None)]:
                yield Connective(entry.get("id", ""), form, sense, category, None)


def _typed(source: Source) -> Iterator[Connective]:
    def choice(line: int, column: str, text: str, known: dict[str, str]) -> str | None:
        if text and text.lower() not in known:
            choices = ", ".join(dict.fromkeys(known.values()))
            raise FormatError(source.name, line, f"{column} is {text!r}; use {choices} or nothing")
        return known.get(text.lower())

    for line, cells in read_sheet(source, ("form", "relation"), _spellings(_COLUMNS)):
        forms = [_form(form) for form in cells["form"].split("|")]
        if not all(forms):
            raise FormatError(source.name, line, "the form is empty")
        category = choice(line, "category", cells.get("category", ""), _CATEGORY)
        position = choice(line, "position", cells.get("position", ""), _POSITION)
        for form in forms:
            for sense in _senses(cells["relation"].lower()):
                yield Connective(forms[0], form, sense, category, position)
