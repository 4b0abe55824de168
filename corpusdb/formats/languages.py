"""Language names and codes: those of UD first, then the rest of ISO 639."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Language:
    code: str
    """As in UD's file names: two letters where ISO 639-1 has them, and otherwise three."""
    name: str
    family: str | None = None
    genus: str | None = None


FACTS = ("language_name", "family", "genus")
# UD files carry the code of the macrolanguage, and typological databases that of its standard.
_OTHER_CODES = {
    "arb": "ar",
    "ekk": "et",
    "lvs": "lv",
    "pes": "fa",
    "swh": "sw",
    "azj": "az",
    "uzn": "uz",
    "ydd": "yi",
    "npi": "ne",
    "als": "sq",
    "ory": "or",
    "khk": "mn",
    **dict.fromkeys(("nb", "nob", "nn", "nno"), "no"),
}
# Names from earlier UD releases, and usual ones that neither UD nor ISO 639 has.
_OTHER_NAMES = {
    "kurmanji": "kmr",
    "oldrussian": "orv",
    "mandarin": "zh",
    "farsi": "fa",
    "slovene": "sl",
    "oriya": "or",
    "sakha": "sah",
}


@cache
def find_language(text: str) -> Language | None:
    """A language from any of its ISO 639 codes or its English name.

    >>> find_language("fra")
    Language(code='fr', name='French', family='Indo-European', genus='Romance')
    """
    text = text.strip()
    # A capital marks a name: Ga is not Irish (ga), and Mon is not Mongolian (mon).
    if re.fullmatch("[a-z]{2,3}|[A-Z]{2,3}", text):
        return _with_code(text.lower()) or _with_name(text)
    return _with_name(text) or _with_code(text.lower())


def language_code(text: str) -> str | None:
    """The one code that a language is stored under.

    >>> [language_code(text) for text in ("fra", "FR", "French", "cmn", "Naija", "Elvish")]
    ['fr', 'fr', 'fr', 'zh', 'pcm', None]
    """
    if found := find_language(text):
        return found.code
    # ISO 639 leaves codes free for local use.
    return text.lower() if re.fullmatch("[a-z]{2,3}|[A-Z]{2,3}", text) else None


def language_name(code: str) -> str:
    return found.name if (found := find_language(code)) else code


def facts_of(code: str | None) -> dict[str, str | None]:
    """The columns in `FACTS`, for a corpus's language. Only UD's languages have a family.

    >>> facts_of("pt-BR")
    {'language_name': 'Portuguese', 'family': 'Indo-European', 'genus': 'Romance'}
    """
    found = find_language(tagged_language(code)) if code else None
    known = (found.name, found.family, found.genus) if found else (None, None, None)
    return dict(zip(FACTS, known, strict=True))


def same_language(one: str, other: str) -> bool:
    """Whatever their region or script.

    >>> same_language("fr-CA", "French"), same_language("fr", "fro")
    (True, False)
    """
    return tagged_language(one) == tagged_language(other)


def tagged_language(tag: str) -> str:
    """The code in a name, a code or a tag such as pt-BR. Any other text stays as it is."""
    tagged = re.fullmatch(r"([a-z]{2,3})[-_]\w[\w-]*", tag)
    return language_code(tag) or (language_code(tagged[1]) if tagged else None) or tag


def _with_code(code: str) -> Language | None:
    if found := _in_ud()[0].get(_OTHER_CODES.get(code, code)):
        return found
    if len(code) not in (2, 3):
        return None
    from pycountry import languages

    fields = ["alpha_2"] if len(code) == 2 else ["alpha_3", "bibliographic"]
    entry = next(filter(None, (languages.get(**{field: code}) for field in fields)), None)
    if entry is None:
        return None
    code = getattr(entry, "alpha_2", entry.alpha_3)
    return _in_ud()[0].get(code) or Language(code, entry.name.partition(" (")[0])


def _with_name(name: str) -> Language | None:
    key = _folded(name)
    if found := _in_ud()[1].get(key):
        return found
    code = _OTHER_NAMES.get(key) or _iso_names().get(key)
    return _with_code(code) if code else None


@cache
def _in_ud() -> tuple[dict[str, Language], dict[str, Language]]:
    """By code, and by name."""
    table = files("corpusdb.catalog") / "languages" / "ud_languages.csv"
    codes, names = {}, {}
    for row in csv.DictReader(table.read_text(encoding="utf-8").splitlines()):
        language = Language(row["code"], row["name"], row["family"], row["genus"] or None)
        codes[row["code"]] = codes[row["iso639_3"]] = names[_folded(row["name"])] = language
    return codes, names


@cache
def _iso_names() -> dict[str, str | None]:
    """Codes by name. A name that two languages share has none."""
    from pycountry import languages

    whole: dict[str, str | None] = {}
    short: dict[str, str | None] = {}
    for entry in languages:
        # ISO 639 adds dates and places in brackets, as in "Middle Dutch (ca. 1050-1350)".
        for names, name in ((whole, entry.name), (short, entry.name.partition(" (")[0])):
            names[_folded(name)] = None if _folded(name) in names else entry.alpha_3
    return short | whole


def _folded(name: str) -> str:
    """UD writes K'iche' as Kiche, and Mbyá Guaraní as Mbya_Guarani."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())
