"""The four relations of Braud and Denis (2013), under the names that each framework gives them."""

import re
from functools import cache

CORE_LABELS = ("contrast", "result", "continuation", "explanation")

_NAMES = {
    "contrast": r"contrast|violation|comparison\.(pragmatic )?(contrast|concession).*|comparison"
    r"|concession-.+|adversative-.+|antithesis",
    "result": r"result|contingency\.cause\.result|cause-result|causal-result",
    "continuation": r"continuation|(expansion\.)?conjunction|joint|joint-(list|other)|list",
    "explanation": r"explanation|contingency\.cause\.reason|cause-reason|causal-cause|reason",
}


@cache
def core_label(sense: str | None) -> str | None:
    """The core relation that a corpus's or a lexicon's own label stands for, if any.

    >>> [core_label(s) for s in ("result*", "Contingency.Cause.Reason;hypophora", "goal")]
    ['result', 'explanation', None]
    """
    name = (sense or "").split(";")[0].strip().rstrip("*").lower()
    return next((core for core, names in _NAMES.items() if re.fullmatch(names, name)), None)
