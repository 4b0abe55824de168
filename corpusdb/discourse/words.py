"""A corpus's words as arrays, in text order."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError, warn
from corpusdb.learn.multinomial import Ints

_WORDS = """
SELECT node, sentence, coalesce(governor, -1) AS governor, nfc_normalize(form) AS form,
       coalesce(upos, '_') AS upos, coalesce(rel, '_') AS rel,
       coalesce(upos IN ('VERB', 'AUX'), false)
           AND NOT regexp_matches(coalesce(feats, ''), 'VerbForm=(Inf|Part|Ger|Conv|Vnoun|Sup)')
           AS finite,
       coalesce(contains(feats, 'Mood=Sub'), false) AS subjunctive,
       coalesce(contains(misc, 'SpaceAfter=No'), false) AS tight
FROM nodes WHERE id > 0 AND corpus_id = (SELECT corpus_id FROM corpora WHERE corpus = {corpus})
"""


@dataclass(frozen=True)
class WordColumn:
    """A column of strings: word i has `values[codes[i]]`."""

    codes: Ints
    values: list[str]

    @classmethod
    def of(cls, column: Any) -> "WordColumn":
        """From an Arrow column."""
        encoded = column.dictionary_encode().combine_chunks()
        return cls(encoded.indices.to_numpy().astype(np.int64), encoded.dictionary.to_pylist())

    def at(self, words: Ints) -> "WordColumn":
        """The values of these words, and `none` for -1."""
        return WordColumn(np.append(self.codes, len(self.values))[words], [*self.values, "none"])

    @cached_property
    def _array(self) -> NDArray[np.object_]:
        return np.array(self.values, dtype=object)

    def __getitem__(self, words: slice | Ints) -> list[str]:
        return list(self._array[self.codes[words]].tolist())

    def among(self, *wanted: str) -> NDArray[np.bool_]:
        return np.asarray(np.isin(self._array, wanted)[self.codes])

    def matching(self, regex: str) -> NDArray[np.bool_]:
        test = re.compile(regex).fullmatch
        return np.array([bool(test(value)) for value in self.values])[self.codes]


@dataclass(frozen=True)
class Document:
    """Words `start` up to `end`. Sentences outside any document make one with no name."""

    name: str | None
    file: str
    split: str | None
    start: int
    end: int

    @property
    def stem(self) -> str:
        return PurePath(self.file).stem


@dataclass(frozen=True)
class Words:
    """`governor` is the index of a word's head, or -1. `document` indexes `documents`.

    No space follows a word that is `tight`.
    """

    corpus: str
    node: Ints
    sentence: Ints
    governor: Ints
    form: WordColumn
    upos: WordColumn
    rel: WordColumn
    finite: NDArray[np.bool_]
    subjunctive: NDArray[np.bool_]
    tight: NDArray[np.bool_]
    document: Ints
    documents: list[Document]

    @cached_property
    def sentence_starts(self) -> Ints:
        """Where each sentence starts, then where the last one ends."""
        return np.flatnonzero(np.diff(self.sentence, prepend=-1, append=-1))

    @cached_property
    def hyphenated(self) -> NDArray[np.bool_]:
        """Whether a word makes a compound with the next: `elle -même`, `après - midi`."""
        letter, form = r"[^\W\d_]", self.form
        linked = np.diff(self.sentence, append=-1) == 0
        if has_spacing := self.tight.any():
            linked &= self.tight
        ends = linked & form.matching(f".*{letter}")
        starts = linked & np.roll(form.matching(f"{letter}.*"), -1)
        attached = ends & np.roll(form.matching(f"-{letter}.*"), -1)
        attached |= starts & form.matching(f".*{letter}-")
        hyphen = form.among("-", "‐", "‑") & np.roll(ends, 1) & starts
        # With no spacing to go by: a dash often comes before a connective, and seldom after one.
        inner = hyphen if has_spacing else hyphen & np.roll(self.upos.among("PRON"), 1)
        return attached | np.roll(hyphen, -1) | inner

    @cached_property
    def masked(self) -> NDArray[np.bool_]:
        """For each document, whether underscores hide its text. A few words may stay readable."""
        hidden = self.form.matching("_*")
        return np.asarray(np.bincount(self.document, hidden) > np.bincount(self.document) / 2)

    def warn_of_no_documents(self) -> None:
        if any(document.name is None for document in self.documents):
            warn(f"{self.corpus} marks no documents, so its sentences are read as running text.")


def read_words(store: Store, corpus: str) -> Words:
    sentences = store.rows(
        f"""SELECT document, file, split, min(sentence) FROM (
               SELECT *, sentence - row_number() OVER (
                   PARTITION BY document, file ORDER BY sentence) AS stretch
               FROM sentences WHERE corpus = {literal(corpus)}
           ) GROUP BY document, file, split, stretch ORDER BY 4""",
    )
    if not sentences:
        raise CorpusdbError(
            f"{corpus} has no words. Load relations with their CoNLL-U: in one folder, or "
            "as several paths with one --name."
        )
    table = store.arrow(_WORDS.format(corpus=literal(corpus)))
    node = table["node"].to_numpy()
    if (np.diff(node) < 0).any():
        table = table.sort_by("node")
        node = table["node"].to_numpy()
    sentence, governor = table["sentence"].to_numpy(), table["governor"].to_numpy()
    head = np.searchsorted(node, governor).clip(max=len(node) - 1)
    edges = [*np.searchsorted(sentence, [row[3] for row in sentences]).tolist(), len(node)]
    return Words(
        corpus,
        node,
        sentence,
        np.where(node[head] == governor, head, -1),
        WordColumn.of(table["form"]),
        WordColumn.of(table["upos"]),
        WordColumn.of(table["rel"]),
        table["finite"].to_numpy(),
        table["subjunctive"].to_numpy(),
        table["tight"].to_numpy(),
        np.repeat(np.arange(len(sentences)), np.diff(edges)),
        [Document(*row[:3], *edges[at : at + 2]) for at, row in enumerate(sentences)],
    )
