"""A corpus's language and annotation scheme, from its names and labels."""

import re
from collections import Counter
from collections.abc import Sequence

_ONLY_SUD = re.compile(r"(subj|comp|mod|udep|unk)\b.*|.*@.+")
_ONLY_UD = re.compile(
    r"(nsubj|csubj|obj|iobj|obl|nmod|amod|advmod|case|mark|aux|cop|xcomp|ccomp|acl|advcl)\b.*"
)
_TREEBANK_FILE = re.compile(r"([a-z]{2,3})_\w+[-.]m?s?ud[-.]")
_DISRPT_FILE = re.compile(r"([a-z]{3})\.[a-z]+\.[a-z]")
_TREEBANK = re.compile(r"[mp]?S?UD_([^-]+)-")
# Languages that UD calls otherwise than ISO 639 does.
UD_NAMES = {"Naija": "pcm", "Greek": "el", "Ancient Greek": "grc", "Cantonese": "yue"}


def detect_scheme(labels: Counter[str], name: str) -> str:
    sud = sum(count for label, count in labels.items() if _ONLY_SUD.fullmatch(label))
    ud = sum(count for label, count in labels.items() if _ONLY_UD.fullmatch(label))
    return "sud" if sud > ud or (sud == ud and "sud" in name.lower()) else "ud"


def detect_language(names: Sequence[str], filenames: Sequence[str]) -> str | None:
    """An ISO 639 code from UD or DISRPT file names, else from a language named in a name.

    >>> detect_language(["SUD_Naija-NSC"], ["ABJ_GWA_02.conllu"])
    'pcm'
    """
    if codes := {m[1] for name in filenames if (m := _TREEBANK_FILE.match(name))}:
        return codes.pop() if len(codes) == 1 else None

    from pycountry import languages

    found = [languages.get(alpha_3=m[1]) for name in filenames if (m := _DISRPT_FILE.match(name))]
    for name in names:
        if treebank := _TREEBANK.match(name):
            language = treebank[1].replace("_", " ")
            if language in UD_NAMES:
                return UD_NAMES[language]
            # ISO 639 adds dates and places in brackets, as in "Old French (842-ca. 1400)".
            found += [x for x in languages if x.name.partition(" (")[0] == language]
            break
        # Among thousands of small languages, any word is some language's name.
        named = [languages.get(name=word) for word in re.findall(r"[A-Za-z]{4,}", name)]
        found += [language for language in named if hasattr(language, "alpha_2")]
    return next((getattr(x, "alpha_2", x.alpha_3) for x in found if x), None)
