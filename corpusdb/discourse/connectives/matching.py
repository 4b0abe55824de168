"""Find a lexicon's forms in a run of words, however either was tokenised."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpusdb.formats.columns import ranges
from corpusdb.formats.lexicon import GAP

Ints = NDArray[np.int64]

# French à is far more often a plain preposition, so the paper leaves it out.
_TOO_AMBIGUOUS = {"à"}
# Elided si is spelled like the reflexive pronoun.
_ONLY_BEFORE = {"s'": {("il",), ("ils",)}}
# Treebanks split these into two words, and parsers often do not.
_CONTRACTIONS = {
    "au": "à le", "aux": "à les", "du": "de le", "des": "de les",
    "am": "an dem", "beim": "bei dem", "im": "in dem", "vom": "von dem",
    "zum": "zu dem", "zur": "zu der",
}  # fmt: skip
_PIECE = re.compile(r"[^\s_'.,-]+|['.,-]")


@dataclass(frozen=True)
class Matches:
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
    found = _PIECE.findall(text)
    return tuple(piece for piece in found if piece != "-" or len(found) == 1)


def match(forms: Iterable[str], vocabulary: Sequence[str], words: Ints, group: Ints) -> Matches:
    """Match from left to right, longest form first, never across two groups.

    `words` indexes `vocabulary`. A two-part form is found by its first part.
    """
    trie = _Trie(sorted(set(forms) - _TOO_AMBIGUOUS))
    spelled = [pieces(word) for word in vocabulary]
    longest = np.full(len(words), -1)
    length = np.zeros(len(words), dtype=np.int64)
    first = np.array([trie.walk(0, word) for word in spelled], dtype=np.int64)
    start = np.flatnonzero(first[words] > 0)
    state, size = first[words[start]], 1
    while len(start):
        form = trie.form_at[state]
        ends_here = (form >= 0) & ~_is_hyphen(spelled, words[start + size - 1])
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
        needed = _ONLY_BEFORE.get(trie.forms[found])
        if needed and (at + size == len(words) or spelled[words[at + size]] not in needed):
            continue
        if at >= free:
            kept.append(at)
            free = at + size
    start = np.array(kept, dtype=np.int64)
    return Matches(start, start + length[start], longest[start], trie.forms)


def match_anywhere(
    forms: Iterable[str], vocabulary: Sequence[str], words: Ints, group: Ints
) -> Matches:
    """Also inside a word, so that `l'après-midi` gives the same as `l' après - midi`."""
    parts = [re.findall(r"[^'’-]*['’]|[^'’-]+|-", word) or [word] for word in vocabulary]
    sizes = np.array([len(some) for some in parts], dtype=np.int64)
    codes = ranges((sizes.cumsum() - sizes)[words], sizes[words])
    word_of = np.repeat(np.arange(len(words)), sizes[words])
    found = match(forms, [part for some in parts for part in some], codes, group[word_of])
    return Matches(word_of[found.start], word_of[found.end - 1] + 1, found.form, found.forms)


def _is_hyphen(spelled: Sequence[tuple[str, ...]], words: Ints) -> NDArray[np.bool_]:
    return np.isin(words, [code for code, word in enumerate(spelled) if word == ("-",)])


def _spellings(form: str) -> list[tuple[str, ...]]:
    """The form as listed, with its contractions split, and with its last vowel elided."""
    whole = pieces(form)
    split = pieces(" ".join(_CONTRACTIONS.get(piece, piece) for piece in whole))
    return [whole, split, pieces(re.sub(r"(qu| d)e$", r"\1'", form))]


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
