"""A corpus's words, read once for all the studies that are asked of it.

The feature query lists the attributes around one scope. Here each is read once for every word,
and a scope gathers its own: the rows are the same, for a fraction of the work.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.matrix import Choose, Entries, Feature
from corpusdb.engine.store import Store
from corpusdb.learn.matrix import Lists
from corpusdb.request.kinds import WORDS
from corpusdb.rules.attributes.query import BASIC_WORDS, BUNDLES, CLAUSE
from corpusdb.rules.extraction.observations import Scope

# Only DuckDB can spill to disk. A word takes about 200 bytes here, and a text being read 20.
_MOST_WORDS, _TEXTS_AT_ONCE = 5_000_000, 10_000_000


class Gathered(NamedTuple):
    """All the rows of a scope's feature query."""

    features: list[Feature]
    rows: np.ndarray
    columns: np.ndarray

    def chosen(self, choose: Choose) -> Entries:
        """As `read_entries` gives them."""
        counts = np.bincount(self.columns, minlength=len(self.features)).tolist()
        kept = list(choose(dict(zip(self.features, counts, strict=True))))
        places = {feature: number for number, feature in enumerate(kept)}
        numbers = np.array([places.get(feature, -1) for feature in self.features], np.int32)
        columns = numbers.take(self.columns)
        return Entries(kept, self.rows[columns >= 0], columns[columns >= 0], None)


class _Column(NamedTuple):
    """What one SQL expression says of each word."""

    items: list[str]
    values: np.ndarray
    """By word."""
    items_of: Lists
    """By value."""


class Words:
    def __init__(self, store: Store, corpus: Corpus) -> None:
        self._store = store
        self._rows = f"FROM {BASIC_WORDS} WHERE corpus_id = {corpus.id} ORDER BY node"
        found = store.arrays(
            "SELECT node, sentence, coalesce(governor, -1) AS governor, "
            f"coalesce(spot > 0, false) AS is_word {self._rows}"
        )
        self._first, size = int(found["node"][0]), len(found["node"])
        words, governor = np.arange(size), found["governor"] - self._first
        attached, later = words[governor >= 0], words[1:]
        following = later[found["sentence"][1:] == found["sentence"][:-1]]
        spelled = later[found["is_word"][1:]]
        pairs = {
            "own": (words, words),
            "parent": (attached, governor[attached]),
            "child": (governor[attached], attached),
            "prev": (following, following - 1),
            "next": (spelled - 1, spelled),
        }
        self._at = {place: Lists.of(*pair, size, size) for place, pair in pairs.items()}
        self._columns: dict[tuple[str, bool], _Column] = {}

    @staticmethod
    def can_serve(corpus: Corpus, scope: Scope) -> bool:
        question = scope.question
        is_plain = question.kind is WORDS and question.words == question.scope.nodes
        is_plain &= not question.selection.enhanced and not scope.space.others
        return is_plain and corpus.words <= _MOST_WORDS

    def gather(self, scope: Scope) -> Gathered:
        features: list[Feature] = []
        rows: list[np.ndarray] = [np.zeros(0, np.int32)]
        columns = rows.copy()
        for number, holds in enumerate(scope.occurrences.holds):
            if len(some := np.flatnonzero(holds)):
                rows.append(some)
                columns.append(np.full(len(some), len(features)))
                features.append(("", "own", CLAUSE, str(number)))
        if scope.size:
            self._read([each for read in scope.space.columns.values() for each in read.items()])
        for node, place, occurrences, words in self._around(scope):
            for kind, expression in scope.space.columns[place].items():
                column = self._columns[expression, kind in BUNDLES]
                positions, items = column.items_of.several(column.values.take(words))
                is_used = np.zeros(len(column.items), bool)
                is_used[items] = True
                rows.append(occurrences.take(positions))
                columns.append((is_used.cumsum() + (len(features) - 1)).take(items))
                used = np.flatnonzero(is_used).tolist()
                features += [(node, place, kind, column.items[item]) for item in used]
        return Gathered(features, *(np.concatenate(p, dtype=np.int32) for p in (rows, columns)))

    def _around(self, scope: Scope) -> Iterator[tuple[str, str, np.ndarray, np.ndarray]]:
        """For each node and place, the words there, each with its occurrence."""
        numbers = (nodes - self._first for nodes in scope.occurrences.nodes)
        members = dict(zip(scope.question.scope.nodes, numbers, strict=True))
        # New names in a `with` block avoid the scope's nodes, except those that end in $.
        taken = [words for name, words in members.items() if name[-1] != "$"]
        for node, own in members.items() if scope.size else ():
            for place in filter(scope.space.columns.get, self._at):
                occurrences, words = self._at[place].several(own)
                for other in taken if place != "own" else ():
                    is_apart = words != other.take(occurrences)
                    occurrences, words = occurrences[is_apart], words[is_apart]
                yield node, place, occurrences, words

    def _read(self, wanted: Sequence[tuple[str, str]]) -> None:
        asked = dict.fromkeys((expression, kind in BUNDLES) for kind, expression in wanted)
        missing = [key for key in asked if key not in self._columns]
        at_once = max(1, _TEXTS_AT_ONCE // len(self._at["own"].items))
        for first in range(0, len(missing), at_once):
            self._read_columns(missing[first : first + at_once])

    def _read_columns(self, missing: Sequence[tuple[str, bool]]) -> None:
        listed = ", ".join(f"{expression} AS c{i}" for i, (expression, _) in enumerate(missing))
        table = self._store.arrow(f"SELECT {listed} {self._rows}")
        for key, texts in zip(missing, table.columns, strict=True):
            coded = texts.combine_chunks().dictionary_encode(null_encoding="encode")
            items: dict[str, int] = {}
            starts, numbers = [0], []
            for value in coded.dictionary.to_pylist():
                for item in () if value is None else value.split("|") if key[1] else (value,):
                    numbers.append(items.setdefault(item, len(items)))
                starts.append(len(numbers))
            # `to_numpy` would import pandas.
            values = np.frombuffer(coded.indices.buffers()[1], np.int32, len(coded))
            lists = Lists(np.array(starts), np.array(numbers, np.int32))
            self._columns[key] = _Column(list(items), values, lists)
