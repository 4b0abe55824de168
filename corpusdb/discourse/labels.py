"""The four relations of Braud and Denis (2013), under the names that each framework gives them."""

import re
import unicodedata
from functools import cache

CORE_LABELS = ("contrast", "result", "continuation", "explanation")

_NAMES = {
    "contrast": r"contraste?|violation|comparison(\.(pragmatic )?(contrast|concession).*)?"
    r"|concession-.+|adversative-.+|antithesis",
    "result": r"result|résultat|contingency\.cause\.result|cause-result|causal-result",
    "continuation": r"continuation|(expansion\.)?conjunction|joint|joint-(list|other)|list",
    "explanation": r"explanation|explication|(contingency\.cause\.|cause-)?reason|causal-cause",
}


def plain(label: str) -> str:
    """What two spellings of one label share."""
    return unicodedata.normalize("NFKC", label).strip().rstrip(".").lower()


@cache
def core_label(sense: str | None) -> str | None:
    """The core relation that a corpus's or a lexicon's own label stands for, if any.

    >>> [core_label(s) for s in ("result*", "Contingency.Cause.Reason;hypophora", "goal")]
    ['result', 'explanation', None]
    """
    name = plain((sense or "").split(";")[0]).rstrip("*")
    return next((core for core, names in _NAMES.items() if re.fullmatch(names, name)), None)
