"""A corpus's words, with what its trees and punctuation say about each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpusdb.discourse.structure.templates import Flags
from corpusdb.discourse.words import WordColumn, Words, read_words
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.errors import warn
from corpusdb.formats import trees
from corpusdb.learn.multinomial import Floats, Ints

_DETAILS = """
SELECT lower(nfc_normalize(form)) AS lower, lower(coalesce(nullif(lemma, '_'), form)) AS lemma,
       concat_ws('-', coalesce(upos, '_'), nullif(regexp_extract(feats, 'VerbForm=(\\w+)', 1), ''),
                 CASE WHEN contains(feats, 'PronType=Rel') THEN 'Rel' END) AS tag,
       coalesce(xpos, '_') AS xpos, coalesce(deprel, '_') AS deprel,
       CASE WHEN regexp_matches(form, '^\\p{{Lu}}\\p{{Lu}}') THEN 'AA'
            WHEN regexp_matches(form, '^\\p{{Lu}}') THEN 'A'
            WHEN regexp_matches(form, '^\\pN') THEN '0'
            WHEN regexp_matches(form, '^\\pL') THEN 'a' ELSE form[1] END AS shape,
       coalesce(upos = 'PUNCT', NOT regexp_matches(form, '[\\pL\\pN]')) AS punctuation,
       id = 1 AND sentence IN (
           SELECT sentence FROM sentences
           WHERE corpus_id = {corpus} AND regexp_matches(comments, '(?m)^# *newpar\\b')
       ) AS opens_paragraph
FROM nodes WHERE id > 0 AND corpus_id = {corpus} ORDER BY node
"""


@dataclass(frozen=True)
class Text:
    """Nothing here reads MISC, where a corpus keeps its own segments and connectives."""

    words: Words
    lower: WordColumn
    lemma: WordColumn
    tag: WordColumn
    xpos: WordColumn
    deprel: WordColumn
    shape: WordColumn
    punctuation: Flags
    opens_paragraph: Flags
    vectors: Floats | None = None

    def __len__(self) -> int:
        return len(self.punctuation)

    @cached_property
    def opens_sentence(self) -> Flags:
        return np.diff(self.words.sentence, prepend=-1) != 0

    @cached_property
    def opens_document(self) -> Flags:
        return np.diff(self.words.document, prepend=-1) != 0

    def within(self, places: Ints, group: Ints) -> Ints:
        """A place for each word, or -1 where it lies outside the word's sentence or document."""
        inside = (places >= 0) & (places < len(self))
        return np.where(inside & (group[places.clip(0, len(self) - 1)] == group), places, -1)

    def beside(self, offset: int) -> Ints:
        return self.within(np.arange(len(self)) + offset, self.words.document)

    def before(self, chosen: Flags) -> Ints:
        """For each word, the last chosen one before it in its sentence, or -1."""
        last = np.maximum.accumulate(np.where(chosen, np.arange(len(self)), -1))
        return self.within(np.append(-1, last[:-1]), self.words.sentence)

    def onward(self, chosen: Flags) -> Ints:
        """For each word, itself or the next chosen one in its sentence, or -1."""
        places = np.where(chosen, np.arange(len(self)), len(self))
        return self.within(np.minimum.accumulate(places[::-1])[::-1], self.words.sentence)

    @cached_property
    def phrases(self) -> tuple[trees.Forest, Ints]:
        """Subtrees and depths. Punctuation is left out, since parsers attach it anywhere."""
        parent = np.where(self.punctuation, -1, self.words.governor)
        depth, never = trees.depths(parent)[0], np.zeros(len(self), bool)
        return trees.Forest(parent, depth, never, never), depth.astype(np.int64)

    def dependent(self, *relations: str) -> Ints:
        """Each word's first dependent with one of these relations, or -1."""
        chosen = np.flatnonzero(self.words.rel.among(*relations) & (self.words.governor >= 0))
        first = np.full(len(self), -1)
        first[self.words.governor[chosen[::-1]]] = chosen[::-1]
        return first


def via(places: Ints, at: Ints) -> Ints:
    """`places[at]`, where -1 stays -1."""
    return np.append(places, -1)[at]


def read_text(store: Store, corpus: Corpus, encoder: str | None = None) -> Text:
    words, table = read_words(store, corpus.name), store.arrow(_DETAILS.format(corpus=corpus.id))
    columns = {name: WordColumn.of(table[name]) for name in table.column_names[:-2]}
    marks, paragraphs = (column.to_numpy() for column in table.columns[-2:])
    if words.rel.among("_").all():
        warn(f"{corpus.name} has no trees, so the models go by its words and punctuation alone.")
    vectors = None
    if encoder:
        from corpusdb.discourse.encoder import encode_corpus

        vectors = encode_corpus(words, encoder)
    return Text(words, **columns, punctuation=marks, opens_paragraph=paragraphs, vectors=vectors)
