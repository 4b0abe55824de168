"""What one field of a token line means. Each function sees a distinct value once."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

WORD, RANGE, EMPTY, INVALID = range(4)
LABEL_PARTS = ("rel", "subrel", "subsem", "deep", "type")
# Labels of spaCy's English models and of UD 1 that UD 2 has only renamed.
RENAMED_IN_UD = {
    "ROOT": "root",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dobj": "obj",
    "mwe": "fixed",
    "name": "flat:name",
    "nsubjpass": "nsubj:pass",
    "prt": "compound:prt",
    "relcl": "acl:relcl",
}

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_LABELS = {
    "ud": re.compile(r"(?P<rel>.[^:/]*)(?::(?P<subrel>.[^/]*))?(?:/(?P<type>.+))?"),
    "sud": re.compile(
        r"(?P<rel>.[^:$@/]*)(?::(?P<subrel>.[^$@/]*))?(?:\$(?P<subsem>[^@/]+))?"
        r"(?:@(?P<deep>[^/]+))?(?:/(?P<type>.+))?"
    ),
}


class Field(NamedTuple):
    """A value as stored, with what is wrong with it or worth a warning."""

    value: str | None
    warning: str | None = None
    fault: str | None = None


def parse_id(text: str) -> tuple[int, int, int]:
    """The kind of line and the numbers in its ID.

    >>> parse_id("3-4") == (RANGE, 3, 4)
    True
    """
    found = _ID.fullmatch(text.strip())
    if not found:
        return INVALID, 0, 0
    return {None: WORD, "-": RANGE, ".": EMPTY}[found[2]], int(found[1]), int(found[3] or 0)


def composed(text: str) -> Field:
    """Text as requests will look for it."""
    if text.isascii():
        return Field(text)
    if "\ufeff" in text:
        return Field(
            composed(text.replace("\ufeff", "")).value or text, "a stray U+FEFF was removed"
        )
    if not unicodedata.is_normalized("NFC", text):
        warning = "the text is not in NFC; it is stored and searched with its accents composed"
        return Field(unicodedata.normalize("NFC", text), warning)
    return Field(text)


def is_composed(text: str) -> bool:
    return "\ufeff" not in text and unicodedata.is_normalized("NFC", text)


def form(text: str) -> Field:
    if not text:
        return Field("_", "an empty field was read as _")
    # A parser may make a token of a space.
    field = composed(text.strip() or text)
    if field.warning or field.value == text:
        return field
    return field._replace(warning="the spaces around a form or a lemma were ignored")


def lemma(text: str) -> Field:
    field = form(text)
    return Field(None, field.warning) if field.value == "_" else field


def tag(text: str) -> Field:
    return lemma(text.strip())


@lru_cache(maxsize=1 << 14)
def feats(text: str) -> Field:
    field = tag(text)
    if field.value is None:
        return field
    items = list(dict.fromkeys(field.value.split("|")))
    names = [item.partition("=")[0] for item in items if "=" in item]
    for name, count in Counter(names).items():
        if count > 1:
            return Field(None, fault=f"{name} is given twice with different values")
    warning = "FEATS holds an item that is not Name=Value" if len(names) < len(items) else None
    return Field("|".join(items), field.warning or warning)


def misc(text: str) -> Field:
    """MISC is free text, but a name that repeats becomes one item: `Note=one,two`."""
    field = tag(text)
    if field.value is None or "|" not in field.value:
        return field
    items = [item.partition("=") for item in field.value.split("|")]
    if len({item[0] for item in items}) == len(items):
        return field
    merged: dict[str, list[str]] = {}
    for name, equals, value in items:
        merged.setdefault(name + equals, []).append(value)
    return field._replace(value="|".join(k + ",".join(filter(None, v)) for k, v in merged.items()))


def head(text: str | None) -> int:
    """-1 where no head is given, -2 where it is not a number."""
    if text is None:
        return -1
    kind, number, _ = parse_id(text)
    return number if kind == WORD else -2


@lru_cache(maxsize=1 << 16)
def deps(text: str) -> Field:
    field = tag(text)
    if field.value is None or all(_dependency(item) for item in field.value.split("|")):
        return field
    if field.value.isdigit():
        return field._replace(warning="this looks like CoNLL-X; column 9 gives no enhanced edge")
    return field._replace(warning="DEPS holds an item that is not head:label; it gives no edge")


@lru_cache(maxsize=1 << 16)
def dependencies(text: str | None) -> list[tuple[int, int, str]]:
    """The two numbers of each head's ID in DEPS, with its label."""
    return list(filter(None, map(_dependency, dict.fromkeys((text or "").split("|")))))


@lru_cache(maxsize=1 << 16)
def _dependency(item: str) -> tuple[int, int, str] | None:
    governor, _, label = item.partition(":")
    kind, number, empty = parse_id(governor)
    return (number, empty, label) if label and kind in (WORD, EMPTY) else None


@lru_cache(maxsize=1 << 12)
def label_parts(label: str | None, scheme: str) -> dict[str, str | None]:
    """
    >>> label_parts("comp:obj@lvc", "sud")["deep"]
    'lvc'
    """
    label = RENAMED_IN_UD.get(label or "", label) if scheme == "ud" else label
    found = _LABELS[scheme].fullmatch(label or "")
    return dict.fromkeys(LABEL_PARTS) | (found.groupdict() if found else {"rel": label})
