"""The part of a long sentence that is worth drawing."""

from collections.abc import Collection
from dataclasses import replace
from itertools import groupby

from corpusdb.query.sentences import Sentence, Word
from corpusdb.result import how_many

MOST_WORDS = 200
_MOST_LETTERS = 80


def excerpt(sentence: Sentence, nodes: Collection[int | None], most: int = MOST_WORDS) -> Sentence:
    """About `most` words, around these nodes or else from the start.

    Each stretch that is left out becomes one word, "…", which takes over its dependents.
    """
    words = sentence.words
    if len(words) <= most and all(len(word.form) <= _MOST_LETTERS for word in words):
        return sentence
    centres = [place for place, word in enumerate(words) if word.node in nodes] or [0]
    distances = [min(abs(place - centre) for centre in centres) for place in range(len(words))]
    reach = sorted(distances)[min(most, len(words)) - 1]
    shown: list[Word] = []
    heirs: dict[int | None, int | None] = {}
    for is_kept, group in groupby(range(len(words)), lambda place: distances[place] <= reach):
        stretch = [words[place] for place in group]
        if is_kept:
            shown += [_fitted(word, len(stretch) - i) for i, word in enumerate(stretch)]
        elif ids := [word.id for word in stretch if word.id is not None]:
            shown.append(_gap(ids))
            heirs |= dict.fromkeys(ids, ids[0])
    shown = [w._replace(head=heirs[w.head]) if w.head in heirs else w for w in shown]
    cropped = replace(sentence, words=shown)
    return replace(cropped, text=str(cropped.marked(())))


def _gap(ids: list[int]) -> Word:
    size = how_many(len(ids), "words")
    blank = Word._make([None] * len(Word._fields))
    return blank._replace(node=-1, id=ids[0], form="…", upos=size, is_glued=False)


def _fitted(word: Word, room: int) -> Word:
    """A multiword token that is cut shows its parts."""
    if word.surface and ((word.surface_words or 0) > room or len(word.surface) > _MOST_LETTERS):
        word = word._replace(surface=None, surface_words=None)
    is_long = len(word.form) > _MOST_LETTERS
    return word._replace(form=word.form[: _MOST_LETTERS - 1] + "…") if is_long else word
