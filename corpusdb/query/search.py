"""A search in plain words, as the Grew request that it stands for."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import RequestError, warn
from corpusdb.request import regex
from corpusdb.request.compiler import MAX_NODES
from corpusdb.request.syntax import ANCHOR, quote

TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
MOST_CHARACTERS = 1000
GAPS = ("...", "…")
_QUOTED = r'"(?:[^"\\]|\\.)+"'
_ITEM = re.compile(rf"{_QUOTED}(?:/\S+)?(?!\S)|\S+")
_TAG = r"[A-Z][A-Z0-9$]*"
_TAGGED = re.compile(rf"(.+)/({_TAG}(?:\|{_TAG})*)")
# Clauses that lack their block get the parser's hint, rather than no match.
_SYNTAX = re.compile(r"[{}]|->|<<|>>|\[.*\]|\S\s*\n\s*\S")
# Where a tokeniser may have cut: around punctuation, and before English n't.
_SEAM = re.compile(r"(?<=[^\w\s])(?=.)|(?<=.)(?=[^\w\s]|n['’]t$)")
_MOST_SEAMS = 6
# In a request, Grew reads two backslashes as one.
_SIGNS = {"\\": r"\x5c", "*": ".*", "?": ".", "'": "['’]", "’": "['’]", "/": r"\/", "-": "-"}


class Wanted(NamedTuple):
    """One word of a search."""

    spellings: tuple[str, ...]
    """Any of these forms or lemmas. Empty for any word."""
    tags: tuple[str, ...]
    is_exact: bool
    follows_gap: bool

    @property
    def whole_words(self) -> list[str]:
        """The spellings that have no wildcard."""
        return [s for s in self.spellings if self.is_exact or s == "?" or not {*s} & {*"*?"}]


def is_plain(text: str) -> bool:
    """
    >>> [is_plain(text) for text in ("give up", '"{"', "pattern { X [] }", "X -> Y")]
    [True, True, False, False]
    """
    return bool(text.strip()) and not _SYNTAX.search(re.sub(_QUOTED, "", text))


def as_request(store: Store, text: str, warns: bool = True) -> str:
    """The Grew request for what was typed, which may be one already. No file is read.

    To warn of a word that no corpus has, it must look through them all.
    """
    if not is_plain(text):
        return text
    words = [part for word in read_search(text) for part in _as_tokenised(store, word, warns)]
    return request_for(words, _tokens(store, words))


def read_search(text: str) -> list[Wanted]:
    if len(text) > MOST_CHARACTERS:
        raise RequestError(f"The search is past the limit of {MOST_CHARACTERS:,} characters.")
    items = _ITEM.findall(unicodedata.normalize("NFC", text).replace("\ufeff", ""))
    # Only between two words do dots stand for a gap.
    gaps = {place for place in range(1, len(items) - 1) if items[place] in GAPS}
    words = [_wanted(item, i - 1 in gaps) for i, item in enumerate(items) if i not in gaps]
    if not 0 < len(words) < MAX_NODES:
        raise RequestError(f"A search takes 1 to {MAX_NODES - 1} words.")
    return words


def request_for(words: Sequence[Wanted], tokens: Collection[str] = ()) -> str:
    """`tokens` are the spellings that may be multiword tokens, such as French `du`.

    >>> print(request_for(read_search('"Give"/VERB ... PRON *')))
    pattern { X1 [form=Give, upos=VERB]; X2 [upos=PRON]; X3 [form<>"__0__"]; X1 << X2; X2 < X3 }
    """
    names = [f"X{number}" for number in range(1, len(words) + 1)] if words[1:] else ["X"]
    clauses = [f"{n} {_brackets(word, tokens)}" for n, word in zip(names, words, strict=True)]
    filters = []
    for before, word, left, right in zip(words, words[1:], names, names[1:], strict=False):
        has_parts = any(spelling in tokens for spelling in before.spellings)
        clauses.append(f"{left} {'<<' if word.follows_gap or has_parts else '<'} {right}")
        # A token's first word holds its `textform`, and the others have "_".
        if has_parts:
            clauses.append(f'{right} [textform<>"_"]')
        if has_parts and not word.follows_gap:
            filters.append(f'without {{ Y [textform<>"_"]; {left} << Y; Y << {right} }}')
    return " ".join([f"pattern {{ {'; '.join(clauses)} }}", *filters])


def _as_tokenised(store: Store, word: Wanted, warns: bool) -> list[Wanted]:
    """`l'homme` is two words if the corpora have only its parts."""
    doubtful = [spelling for spelling in word.whole_words if warns or _SEAM.search(spelling)]
    unknown = [spelling for spelling in doubtful if not _is_known(store, word, spelling)]
    if unknown and len(word.spellings) == 1 and not word.tags:
        parts = _known_parts(store, word, unknown[0])
        words = [word._replace(spellings=(part,), follows_gap=False) for part in parts]
        if words:
            return [words[0]._replace(follows_gap=word.follows_gap), *words[1:]]
    for spelling in unknown if warns else ():
        warn(f"No word is spelled {spelling}.{_hint(spelling)}")
    return [word]


def _known_parts(store: Store, word: Wanted, text: str) -> list[str]:
    """Few words that spell the text, if there are any."""
    seams = [found.start() for found in _SEAM.finditer(text)]
    if len(seams) > _MOST_SEAMS or "=" in text or "/" in text:
        return []
    ways: dict[int, list[str]] = {0: []}
    for end in [*seams, len(text)]:
        starts = sorted(ways, key=lambda start: (len(ways[start]), -start))
        for start in starts:
            if _is_known(store, word, text[start:end]):
                ways[end] = [*ways[start], text[start:end]]
                break
    return ways.get(len(text), [])


def _is_known(store: Store, word: Wanted, spelling: str) -> bool:
    columns = ["form", "textform", *["lemma"] * (not word.is_exact)]
    wanted = literal(_regex(word, [spelling]))
    tests = " OR ".join(f"full_match({column}, {wanted})" for column in columns)
    return bool(store.rows(f"SELECT 1 FROM nodes WHERE {tests} LIMIT 1"))


def _tokens(store: Store, words: Sequence[Wanted]) -> list[str]:
    """The spellings that some multiword token has, found in one scan."""
    wanted = [(s, _regex(word, [s])) for word in words for s in word.whole_words if s != "_"]
    if not wanted:
        return []
    # The short list is not in a Parquet export.
    is_listed = store.lasting_rows("SELECT 1 FROM multiword_tokens LIMIT 1")
    table, form = ("multiword_tokens", "form") if is_listed else ("nodes", "textform")
    counts = (f"count(CASE WHEN full_match({form}, {literal(r)}) THEN 1 END)" for _, r in wanted)
    either = literal("|".join(f"(?:{each})" for _, each in wanted))
    [found] = store.rows(
        f"SELECT {', '.join(counts)} FROM {table} WHERE full_match({form}, {either})"
    )
    return [spelling for (spelling, _), n in zip(wanted, found, strict=True) if n]


def _hint(spelling: str) -> str:
    if re.fullmatch(r"\w+=\w+", spelling):
        return f" A feature is tested in a Grew request: pattern {{ X [{spelling}] }}."
    if (parts := spelling.replace("_", "/").rpartition("/"))[2].upper() in TAGS and parts[0]:
        return f" A tag is written {parts[0]}/{parts[2].upper()}."
    return ""


def _wanted(item: str, follows_gap: bool) -> Wanted:
    tagged = _TAGGED.fullmatch(item)
    word, tags = (tagged[1], tuple(tagged[2].split("|"))) if tagged else (item, ())
    if re.fullmatch(_QUOTED, word):
        return Wanted((re.sub(r'\\(["\\])', r"\1", word[1:-1]),), tags, True, follows_gap)
    spellings = tuple(word.split("|")) if all(word.split("|")) else (word,)
    if not tags and TAGS.issuperset(spellings):
        return Wanted((), spellings, False, follows_gap)
    return Wanted(() if "*" in spellings else spellings, tags, False, follows_gap)


def _brackets(word: Wanted, tokens: Collection[str]) -> str:
    name = "upos" if TAGS.issuperset(word.tags) else "xpos"
    shared = [f"{name}={'|'.join(map(quote, word.tags))}"] if word.tags else []
    # Each sentence starts with a node that is no word.
    if not word.tags and (not word.spellings or re.fullmatch(_regex(word), ANCHOR)):
        shared.append(f'form<>"{ANCHOR}"')
    if not word.spellings:
        return f"[{', '.join(shared)}]"
    tests = [f"{n}={_value(word)}" for n in (["form"] if word.is_exact else ["lemma", "form"])]
    if whole := [spelling for spelling in word.spellings if spelling in tokens]:
        tests.append(f"textform={_value(word._replace(spellings=tuple(whole)))}")
    return "|".join(f"[{', '.join([test, *shared])}]" for test in tests)


def _value(word: Wanted) -> str:
    return quote(word.spellings[0]) if word.is_exact else f"/{_choices(word.spellings)}/i"


def _regex(word: Wanted, spellings: Sequence[str] = ()) -> str:
    spellings = spellings or word.spellings
    return regex.escape(spellings[0]) if word.is_exact else f"(?i){_choices(spellings)}"


def _choices(spellings: Sequence[str]) -> str:
    """A question mark alone is the punctuation."""
    return "|".join(
        "".join(_SIGNS.get(sign) or regex.escape(sign) for sign in re.sub(r"\*+", "*", spelling))
        if spelling != "?"
        else r"\?"
        for spelling in spellings
    )
