"""The four relations of Braud and Denis (2013), under the names that each framework gives them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

CORE_LABELS = ("contrast", "result", "continuation", "explanation")

# Without accents, and with hyphens between words. CzeDLex writes "consession".
_VOLITION = "((non-?)?volitional-)?"
_NAMES = {
    "contrast": "contraste?|violation|comparison(-(pragmatic-)?(contrast|concession).*)?"
    "|con[cs]ess?ion(-.+)?|adversative-.+|antith?esis",
    "result": f"{_VOLITION}result|resultat|resultado|(contingency-cause|cause|causal)-result",
    "continuation": "continuation|(expansion-)?conjunction|conjuncion|joint(-list|-other)?|union"
    "|lista?",
    "explanation": "explanation(-argumentative)?|explication|(contingency-cause-|cause-)?reason"
    f"|{_VOLITION}cause|causa|causal-cause",
}
# RST tools and corpora mark nuclearity and embedding at the end of a name.
_ENDINGS = r"(-(r|m|mn|s|e)|-?mult)*\*?"


def in_order(labels: set[str]) -> list[str]:
    """Core labels in the paper's order, and any others in the alphabet's."""
    return [x for x in CORE_LABELS if x in labels] if labels <= {*CORE_LABELS} else sorted(labels)


def plain(label: str) -> str:
    """What two spellings of one label share."""
    return unicodedata.normalize("NFKC", label).strip().rstrip(".").lower()


@cache
def core_label(sense: str | None) -> str | None:
    """The core relation that a corpus's or a lexicon's own label stands for, if any.

    >>> [core_label(s) for s in ("result*", "Contingency.Cause.Reason;hypophora", "goal")]
    ['result', 'explanation', None]
    """
    name = unicodedata.normalize("NFD", plain((sense or "").split(";")[0]))
    name = re.sub(r"[\s_:.-]+", "-", re.sub("[\u0300-\u036f]", "", name))
    found = (core for core, names in _NAMES.items() if re.fullmatch(f"({names}){_ENDINGS}", name))
    return next(found, None)


def core_senses(senses: Iterable[str | None]) -> dict[str | None, str | None]:
    """The core relation of each sense of one lexicon.

    SDRT lexicons, known by their other senses, set `concession` apart from their contrasts.
    """
    labels = {sense: core_label(sense) for sense in senses}
    return labels | {"concession": None} if labels.keys() & {"violation", "narration"} else labels
