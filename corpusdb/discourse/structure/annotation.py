"""A corpus's own segments, units, links and connectives, laid over its words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from corpusdb.discourse.connectives.projection import annotated_corpora
from corpusdb.discourse.structure.links import Link, Units
from corpusdb.discourse.structure.templates import Flags
from corpusdb.discourse.structure.text import Text, read_text
from corpusdb.engine.corpora import Corpus, Names, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError
from corpusdb.learn.multinomial import Ints

Stretch = tuple[int, int]
"""From a word up to another, which is left out."""
_LEAST_COVERED = 0.9
_NEEDS = {
    "segmentation": "a corpus divided into segments (Seg=B-seg in MISC, or RST files)",
    "attachment": "a corpus with relations between its segments (RST or SDRT)",
    "connectives": "a corpus that marks its connectives (Conn=B-conn in MISC)",
}


def corpora_for(store: Store, task: str, names: Names) -> list[Corpus]:
    """The chosen corpora that have what the task learns from."""
    if task == "relations":
        return annotated_corpora(store, names)
    chosen = select_corpora(store, names)

    def has(query: str) -> bool:
        return bool(store.value(f"SELECT EXISTS ({query})"))

    def suits(corpus: Corpus) -> bool:
        marks_connectives = has(_marked_connectives(corpus))
        if task == "connectives":
            return marks_connectives
        own = f"corpus = {literal(corpus.name)} AND source = 'annotated'"
        is_related, is_marked = has(f"FROM relations WHERE {own}"), has(_segment_starts(corpus))
        is_segmented = is_marked or (is_related and not marks_connectives)
        return is_segmented and (is_related or task == "segmentation")

    if found := list(filter(suits, chosen)):
        return found
    listed = ", ".join(corpus.name for corpus in chosen)
    raise CorpusdbError(f"--task {task} needs {_NEEDS[task]}, unlike {listed}.")


def _segment_starts(corpus: Corpus) -> str:
    """A query for the first node of each segment: DISRPT's marks, or an RST file's segments."""
    return f"""SELECT node FROM nodes WHERE corpus_id = {corpus.id} AND id > 0
                   AND regexp_matches(misc, '(^|\\|)(BeginSeg=Yes|Seg=B-seg)(\\||$)', 'i')
               UNION SELECT nodes[1] FROM spans
               WHERE corpus = {literal(corpus.name)} AND kind = 'segment'"""


def _marked_connectives(corpus: Corpus) -> str:
    return f"""SELECT nodes FROM spans
               WHERE corpus = {literal(corpus.name)} AND kind = 'connective' AND lexicon IS NULL"""


@dataclass(frozen=True)
class Annotation:
    store: Store
    corpus: Corpus
    text: Text

    def _places(self, nodes: list[int]) -> Ints:
        return np.searchsorted(self.text.words.node, nodes)

    def documents(self, splits: Sequence[str]) -> Flags:
        """The readable documents of these splits. Outside any split, a document's is ''."""
        own = [document.split or "" for document in self.text.words.documents]
        return np.isin(own, splits) & ~self.text.words.masked

    def usable_for(self, task: str) -> Flags:
        """For each document, whether it is readable, and annotated for the task."""
        if task == "connectives":
            return ~self.text.words.masked & bool(self.connectives)
        return ~self.text.words.masked & (self.linked if task == "attachment" else self.segmented)

    @cached_property
    def starts(self) -> Flags:
        starts = np.zeros(len(self.text), bool)
        starts[self._places(self.store.column(_segment_starts(self.corpus)))] = True
        if starts.any():
            return starts
        # With no marks, the units of the relations will do, if they divide the text among them.
        spans = self.store.column(
            f"SELECT nodes FROM spans WHERE corpus = {literal(self.corpus.name)} AND kind = 'unit'"
        )
        unit = np.full(len(self.text), -1)
        for number, places in enumerate(map(self._places, spans)):
            unit[places] = number
        covered = unit >= 0
        if _LEAST_COVERED * max(len(unit), sum(map(len, spans))) > covered.sum():
            return starts
        return (np.diff(unit, prepend=-1) != 0) | self.text.opens_document

    @cached_property
    def segmented(self) -> Flags:
        """For each document, whether it has segments."""
        return np.bincount(self.text.words.document, self.starts) > 0

    @cached_property
    def segments(self) -> Units:
        return Units.starting_at(self.text, self.starts)

    @cached_property
    def parts(self) -> list[Link]:
        """Each segment that continues a unit, with the part of that unit before it."""
        spans = self.store.column(
            f"SELECT nodes FROM spans WHERE corpus = {literal(self.corpus.name)} "
            "AND kind = 'unit' AND discontinuous ORDER BY span"
        )
        parts: dict[int, int] = {}
        for places in map(self._places, spans):
            own = np.unique(self.segments.of[places[self.starts[places]]]).tolist()
            parts.update(zip(own[1:], own, strict=False))
        return sorted(parts.items())

    @cached_property
    def units(self) -> Units:
        return self.segments.joined(self.parts)

    @cached_property
    def labels(self) -> dict[Link, list[int]]:
        """The relations between each two units."""
        found = self.store.arrays(
            f"""SELECT r.relation, if(direction = 'backward', a.head, b.head) AS dependent,
                       if(direction = 'backward', b.head, a.head) AS governor
                FROM relations r JOIN spans a ON a.span = span1 JOIN spans b ON b.span = span2
                WHERE r.corpus = {literal(self.corpus.name)} AND source = 'annotated'
                  AND r.kind IS DISTINCT FROM 'secondary' ORDER BY 1"""
        )
        relation, *heads = (column.tolist() for column in found.values())
        ends = [self.units.of[self._places(each)].tolist() for each in heads]
        links: dict[Link, list[int]] = {}
        for each, dependent, governor in zip(relation, *ends, strict=True):
            if dependent != governor:
                links.setdefault((dependent, governor), []).append(each)
        return links

    @property
    def links(self) -> list[Link]:
        return sorted(self.labels)

    @cached_property
    def linked(self) -> Flags:
        """For each document, whether it has segments, and relations between them."""
        having = self.units.document[[dependent for dependent, _ in self.labels]]
        return np.isin(np.arange(len(self.segmented)), having) & self.segmented

    @cached_property
    def connectives(self) -> list[Stretch]:
        """One in two parts counts as two, as in DISRPT."""
        spans = map(self._places, self.store.column(_marked_connectives(self.corpus)))
        runs = (run for at in spans for run in np.split(at, np.flatnonzero(np.diff(at) > 1) + 1))
        return sorted((int(run[0]), int(run[-1]) + 1) for run in runs)


@dataclass(frozen=True)
class Annotations:
    """Each corpus is read, and encoded, once."""

    store: Store
    encoder: str | None
    _read: dict[str, Annotation] = field(default_factory=dict)

    def of(self, corpus: Corpus) -> Annotation:
        if corpus.name not in self._read:
            text = read_text(self.store, corpus, self.encoder)
            self._read[corpus.name] = Annotation(self.store, corpus, text)
        return self._read[corpus.name]
