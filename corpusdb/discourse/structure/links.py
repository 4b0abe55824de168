"""Units, and the choice of the unit that each one depends on, or continues."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpusdb.discourse.structure.templates import (
    TEMPLATES,
    Candidates,
    Flags,
    Lesson,
    Scorer,
    flag,
    number,
    size_class,
)
from corpusdb.discourse.structure.text import Text, via
from corpusdb.discourse.words import WordColumn
from corpusdb.learn.multinomial import Ints

# How far a unit looks for its governor, besides the start of its document, and for its first part.
GOVERNORS = (*range(-14, 0), *range(1, 6))
EARLIER_PARTS = tuple(range(-5, 0))

Link = tuple[int, int]
"""A dependent and its governor."""


@dataclass(frozen=True)
class Units:
    """Word i is in unit `of[i]`. Units are numbered by their first words, and may have gaps."""

    text: Text
    of: Ints

    @classmethod
    def starting_at(cls, text: Text, starts: Flags) -> "Units":
        return cls(text, (starts | text.opens_document).cumsum() - 1)

    @cached_property
    def size(self) -> Ints:
        return np.bincount(self.of)

    def last_of(self, order: Ints) -> Ints:
        """For each unit, the last of its words in `order`, or -1."""
        found = np.full(len(self.size), -1)
        found[self.of[order]] = order
        return found

    @cached_property
    def first(self) -> Ints:
        return self.last_of(np.arange(len(self.of))[::-1])

    @cached_property
    def last(self) -> Ints:
        return self.last_of(np.arange(len(self.of)))

    @cached_property
    def document(self) -> Ints:
        return self.text.words.document[self.first]

    def words(self) -> list[list[int]]:
        flat, ends = np.argsort(self.of, kind="stable").tolist(), self.size.cumsum().tolist()
        return [flat[end - size : end] for end, size in zip(ends, self.size.tolist(), strict=True)]

    def joined(self, parts: Iterable[Link]) -> "Units":
        """With each unit made one with the earlier unit that it continues."""
        whole = np.arange(len(self.size))
        for later, earlier in sorted(parts):
            whole[later] = whole[earlier]
        return Units(self.text, np.unique(whole, return_inverse=True)[1][self.of])

    def to_previous(self) -> list[Link]:
        return [(at + 1, at) for at in np.flatnonzero(np.diff(self.document) == 0).tolist()]


@dataclass(frozen=True)
class Pairs:
    """Each unit with each that it might be linked to."""

    units: Units
    dependent: Ints
    governor: Ints
    candidates: Candidates

    def lesson(self, links: Iterable[Link], documents: Flags) -> Lesson:
        size = len(self.units.size)
        right = np.isin(self.dependent * size + self.governor, [d * size + g for d, g in links])
        # A unit whose governor is out of reach is no example of having none.
        far = np.setdiff1d([dependent for dependent, _ in links], self.dependent[right])
        rows = documents[self.units.document[self.dependent]] & ~np.isin(self.dependent, far)
        return Lesson(self.candidates, right, rows)

    def best(self, scorer: Scorer) -> list[Link]:
        """The surest links first, each if it is likelier than none and closes no cycle."""
        choice = self.candidates.choice
        p = scorer.probabilities(self.candidates)
        likely = np.flatnonzero(p > 1 - np.bincount(choice, p)[choice])
        likely = likely[np.argsort(-p[likely], kind="stable")]
        top, links = list(range(len(self.units.size))), []
        for d, g in zip(
            self.dependent[likely].tolist(), self.governor[likely].tolist(), strict=True
        ):
            if top[d] != d:
                continue
            root = g
            while top[root] != root:
                top[root] = root = top[top[root]]
            if root != d:
                top[d] = root
                links.append((d, g))
        return sorted(links)


def pair(units: Units, offsets: tuple[int, ...]) -> Pairs:
    each = np.arange(len(units.size))
    opening = np.searchsorted(units.document, units.document)
    table = each[:, None] + offsets
    if offsets == GOVERNORS:
        table = np.column_stack([np.where(opening < each + offsets[0], opening, -1), table])
    inside = (table >= opening[:, None]) & (table < len(each))
    inside &= units.document[table.clip(0, len(each) - 1)] == units.document[:, None]
    d, g = np.nonzero(inside)[0], table[inside]
    choice = (np.diff(d, prepend=-1) != 0).cumsum() - 1
    columns = _columns(units, each - opening, d, g)
    return Pairs(units, d, g, Candidates(columns, TEMPLATES["links"], choice))


def _columns(units: Units, place: Ints, d: Ints, g: Ints) -> dict[str, WordColumn]:
    text, words, first, last = units.text, units.text.words, units.first, units.last
    head = units.last_of(np.lexsort((text.phrases[0].size, ~text.punctuation)))
    above, sentence = via(units.of, words.governor[head]), words.sentence[head]
    subject = text.dependent("nsubj", "csubj", "expl")[head]
    is_main = words.governor[head] < 0
    closes = np.append(text.opens_sentence[1:], True)[last]
    second = text.lower.at(text.beside(1)[first])
    seen, codes = np.unique(
        text.lower.codes[first] * len(second.values) + second.codes, return_inverse=True
    )
    spelled = (divmod(both, len(second.values)) for both in seen.tolist())
    own = {
        "first": text.lower.at(first),
        "first_two": WordColumn(
            codes, [f"{second.values[a]} {second.values[b]}" for a, b in spelled]
        ),
        "first.tag": text.tag.at(first),
        "last": text.shape.at(last),
        "last.tag": text.tag.at(last),
        "before": text.shape.at(text.beside(-1)[first]),
        "after": text.lower.at(text.beside(1)[last]),
        "rel": text.deprel.at(head),
        "tag": text.tag.at(head),
        "lemma": text.lemma.at(head),
        "size": size_class(units.size),
        "number": size_class(place),
        "main": flag(is_main),
        "verb": flag(np.bincount(units.of, words.finite) > 0),
        "subject": text.tag.at(subject),
        "subject.lemma": text.lemma.at(subject),
        "place": WordColumn(
            2 * text.opens_sentence[first] + closes, ["middle", "last", "first", "whole"]
        ),
    }
    mains = np.append(0, is_main.cumsum())
    sisters = (above[d] == above[g]) & (above[d] >= 0)
    syntax = np.select([above[d] == g, above[g] == d, sisters], [1, 2, 3], 0)

    def same(name: str) -> WordColumn:
        codes = own[name].codes
        return flag((codes[d] == codes[g]) & (codes[d] < len(own[name].values) - 1))

    return {
        f"{n}.{name}": c.at(at) for n, at in (("d", d), ("g", g)) for name, c in own.items()
    } | {
        "offset": number(g - d, 7),
        "side": flag(g > d),
        "sentences": number(sentence[g] - sentence[d], 4),
        "mains": number(mains[np.maximum(d, g)] - mains[np.minimum(d, g) + 1], 4),
        "syntax": WordColumn(syntax, ["apart", "dependent", "governor", "sister"]),
        "inside": flag((first[g] < first[d]) & (last[d] < last[g])),
        "same.first": same("first"),
        "same.lemma": same("lemma"),
        "same.subject": same("subject.lemma"),
        "overlap": number(_shared_lemmas(units, d, g), 3),
    }


def _shared_lemmas(units: Units, d: Ints, g: Ints) -> Ints:
    from scipy import sparse

    text = units.text
    full = np.flatnonzero(text.words.upos.among("NOUN", "PROPN", "VERB", "ADJ"))
    entries = np.ones(len(full), bool), (units.of[full], text.lemma.codes[full])
    lemmas = sparse.csr_array(entries, (len(units.size), len(text.lemma.values)))
    return np.diff(lemmas[d].multiply(lemmas[g]).tocsr().indptr).astype(np.int64)
