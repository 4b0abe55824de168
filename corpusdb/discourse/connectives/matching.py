"""Find a lexicon's forms in a run of words, however either was tokenised."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpusdb.discourse.connectives.function_words import (
    CONTRACTIONS,
    ELIDED_ENDINGS,
    ONLY_BEFORE,
    TOO_AMBIGUOUS,
)
from corpusdb.discourse.words import WordColumn, Words
from corpusdb.formats.columns import ranges
from corpusdb.formats.lexicon import GAP
from corpusdb.learn.multinomial import Ints

_PIECE = re.compile(r"[^\s_'.,-]+|['.,-]")
_ELIDED = re.compile(r"[^'’]*['’]|[^'’]+|^$")


@dataclass(frozen=True)
class FoundForms:
    """Words `start[i]` up to but not including `end[i]` spell `forms[form[i]]`."""

    start: Ints
    end: Ints
    form: Ints
    forms: list[str]


def pieces(text: str) -> tuple[str, ...]:
    """What is compared: lower-case runs of letters, with apostrophes and hyphens apart.

    >>> pieces("C’est-à-dire")
    ('c', "'", 'est', 'à', 'dire')
    """
    text = unicodedata.normalize("NFC", text.replace("İ", "i")).lower().replace("’", "'")
    if text.isalnum():
        return (text,)
    found = _PIECE.findall(text)
    return tuple(piece for piece in found if piece != "-" or len(found) == 1)


def match(
    forms: Iterable[str], column: WordColumn, group: Ints, hyphenated: NDArray[np.bool_]
) -> FoundForms:
    """Match from left to right, longest form first, never across two groups.

    No form starts or ends inside a compound, where a word is `hyphenated` to the next. A two-part
    form is found by its first part.
    """
    trie = _Trie(sorted(set(forms) - TOO_AMBIGUOUS))
    words, spelled = column.codes, [pieces(word) for word in column.values]
    cannot_end = hyphenated | np.array([word == ("-",) for word in spelled])[words]
    longest = np.full(len(words), -1)
    length = np.zeros(len(words), dtype=np.int64)
    first = np.array([trie.walk(0, word) for word in spelled], dtype=np.int64)
    start = np.flatnonzero((first[words] > 0) & ~np.roll(hyphenated, 1))
    state, size = first[words[start]], 1
    while len(start):
        form = trie.form_at[state]
        ends_here = (form >= 0) & ~cannot_end[start + size - 1]
        longest[start[ends_here]], length[start[ends_here]] = form[ends_here], size
        alive = start + size < len(words)
        alive[alive] = group[start[alive] + size] == group[start[alive]]
        start, state = start[alive], state[alive]
        steps, inverse = np.unique(state * len(spelled) + words[start + size], return_inverse=True)
        walked = [trie.walk(step // len(spelled), spelled[step % len(spelled)]) for step in steps]
        state = np.array(walked, dtype=np.int64)[inverse]
        start, state, size = start[state > 0], state[state > 0], size + 1

    kept, free = [], 0
    starts = np.flatnonzero(length)
    for at, size, found in zip(
        starts.tolist(), length[starts].tolist(), longest[starts].tolist(), strict=True
    ):
        needed = ONLY_BEFORE.get(trie.forms[found])
        if needed and (at + size == len(words) or "".join(spelled[words[at + size]]) not in needed):
            continue
        if at >= free:
            kept.append(at)
            free = at + size
    start = np.array(kept, dtype=np.int64)
    return FoundForms(start, start + length[start], longest[start], trie.forms)


def match_with_elisions(forms: Iterable[str], words: Words) -> FoundForms:
    """Also where an elided word shares a token, so that `qu'ensuite` is read as `qu' ensuite`."""
    parts = [[word] if word.isalnum() else _ELIDED.findall(word) for word in words.form.values]
    counts = np.array([len(some) for some in parts], dtype=np.int64)
    sizes = counts[words.form.codes]
    codes = ranges((counts.cumsum() - counts)[words.form.codes], sizes)
    word_of = np.repeat(np.arange(len(sizes)), sizes)
    hyphenated = np.zeros(len(codes), dtype=bool)
    hyphenated[sizes.cumsum() - 1] = words.hyphenated
    column = WordColumn(codes, [part for some in parts for part in some])
    found = match(forms, column, words.sentence[word_of], hyphenated)
    return FoundForms(word_of[found.start], word_of[found.end - 1] + 1, found.form, found.forms)


def _spellings(form: str) -> list[tuple[str, ...]]:
    """The form as listed, with its contractions split, and with its last vowel elided."""
    whole = pieces(form)
    split = pieces(" ".join(CONTRACTIONS.get(piece, piece) for piece in whole))
    return [whole, split, pieces(form[:-1] + "'") if form.endswith(ELIDED_ENDINGS) else whole]


class _Trie:
    def __init__(self, forms: list[str]) -> None:
        self.forms = forms
        self.steps: dict[tuple[int, str], int] = {}
        ends: dict[int, int] = {}
        spellings = [
            ((GAP not in form, -rank), number, spelling)
            for number, form in enumerate(forms)
            for rank, spelling in enumerate(_spellings(form.split(GAP)[0]))
        ]
        # The last one in wins: a listed form over a derived one, or over the first of two parts.
        for _, number, spelling in sorted(spellings):
            state = 0
            for piece in spelling:
                state = self.steps.setdefault((state, piece), len(self.steps) + 1)
            ends[state] = number
        self.form_at = np.array([ends.get(state, -1) for state in range(len(self.steps) + 1)])

    def walk(self, state: int, word: tuple[str, ...]) -> int:
        """The state after one more word, or 0 if no form goes on that way."""
        if word == ("-",):
            return state
        for piece in word:
            state = self.steps.get((state, piece), 0)
            if not state:
                break
        return state if word else 0
