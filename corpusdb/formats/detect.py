"""A corpus's language and annotation scheme, from its names and labels."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from corpusdb.formats.languages import find_language, language_code

_ONLY_SUD = re.compile(r"(subj|comp|mod|udep|unk)\b.*|.*@.+")
_ONLY_UD = re.compile(
    r"(nsubj|csubj|obj|iobj|obl|nmod|amod|advmod|case|mark|aux|cop|xcomp|ccomp|acl|advcl)\b.*"
)
_UD_RELATIONS = re.compile(
    "(acl|advcl|advmod|amod|appos|aux|case|cc|ccomp|clf|compound|conj|cop|csubj|dep|det|discourse"
    "|dislocated|expl|fixed|flat|goeswith|iobj|list|mark|nmod|nsubj|nummod|obj|obl|orphan"
    "|parataxis|punct|reparandum|root|vocative|xcomp)([:/].*)?"
)
_TREEBANK_FILE = re.compile(r"([a-z]{2,3})_\w+[-.]m?s?ud[-.]")
_DISRPT_FILE = re.compile(r"([a-z]{3})\.[a-z]+\.[a-z]")
_TREEBANK = re.compile(r"[mp]?S?UD_([^-]+)-")


def detect_scheme(labels: Counter[str], name: str) -> str:
    sud = sum(count for label, count in labels.items() if _ONLY_SUD.fullmatch(label))
    ud = sum(count for label, count in labels.items() if _ONLY_UD.fullmatch(label))
    return "sud" if sud > ud or (sud == ud and "sud" in name.lower()) else "ud"


def outside_ud(labels: Iterable[str]) -> list[str]:
    """
    >>> outside_ud(["obl:agent", "pobj"])
    ['pobj']
    """
    return [label for label in labels if not _UD_RELATIONS.fullmatch(label)]


def detect_language(
    names: Sequence[str],
    filenames: Sequence[str],
    declared: Callable[[], str | None] = lambda: None,
) -> str | None:
    """The code in UD or DISRPT names, else the one `declared` in the files, else any in a name.

    >>> detect_language(["SUD_Naija-NSC"], ["ABJ_GWA_02.conllu"])
    'pcm'
    """
    for pattern in (_TREEBANK_FILE, _DISRPT_FILE):
        if codes := {language_code(m[1]) for name in filenames if (m := pattern.match(name))}:
            return codes.pop() if len(codes) == 1 else None
    for name in names:
        if treebank := _TREEBANK.match(name):
            return language_code(treebank[1]) or declared()
    if code := declared():
        return code
    for name in names:
        for word in re.findall(r"[A-Za-z]{4,}", name):
            # Among thousands of small languages, any word is some language's name.
            if (found := find_language(word)) and len(found.code) == 2:
                return found.code
    return None
