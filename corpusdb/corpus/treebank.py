"""Writing a corpus's sentences and nodes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from corpusdb.corpus.detect import detect_scheme
from corpusdb.errors import warn
from corpusdb.formats import columns
from corpusdb.formats.columns import Coded
from corpusdb.formats.conllu.fields import LABEL_PARTS, label_parts
from corpusdb.formats.conllu.reader import Batch
from corpusdb.formats.source import Source
from corpusdb.store.store import Store

# Small files are inserted together, since each INSERT has a fixed cost.
INSERT_NODES = 60_000


@dataclass
class Counts:
    sentences: int = 0
    words: int = 0
    multiword_tokens: int = 0
    empty_nodes: int = 0


class Treebank:
    """A corpus on its way into the database, within a transaction."""

    def __init__(
        self, store: Store, name: str, scheme: str | None, filenames: Mapping[Source, str]
    ) -> None:
        self.store, self.name, self.scheme, self.filenames = store, name, scheme, filenames
        self.id = store.reserve("corpus")
        self.counts = Counts()
        self._waiting: list[Batch] = []
        self._filled: set[Source] = set()
        self._rejected = self._unparsed = 0

    def add(self, batch: Batch) -> None:
        place = {"corpus": self.name, "file": self.filenames[batch.source]}
        self.store.insert_records("rejected_sentences", [place | bad for bad in batch.rejected])
        self._rejected += len(batch.rejected)
        if batch.tables:
            self._filled.add(batch.source)
            self._waiting.append(batch)
        if sum(_length(waiting, "nodes") for waiting in self._waiting) >= INSERT_NODES:
            self._insert()

    def finish(self) -> None:
        self._insert()

    def remarks(self) -> list[str]:
        """Warn of what was not loaded, and say what has no tree."""
        for source in self.filenames:
            if source not in self._filled:
                warn(f"{source.name} holds no sentence.")
        if self._rejected:
            were = "sentence was" if self._rejected == 1 else "sentences were"
            warn(f"{self.name}: {self._rejected:,} bad {were} skipped; see `rejected_sentences`.")
        have = "sentence has" if self._unparsed == 1 else "sentences have"
        note = f"{self.name}: {self._unparsed:,} {have} no tree, or only part of one."
        return [note] if self._unparsed else []

    def _insert(self) -> None:
        group, self._waiting = self._waiting, []
        self.scheme = self.scheme or detect_scheme(_labels(group), self.name)
        if not group:
            return
        sentence = self.store.reserve("sentence", sum(_length(b, "sentences") for b in group))
        node = self.store.reserve("node", sum(_length(b, "nodes") for b in group))
        for batch in group:
            self._complete(batch, self.scheme, sentence, node)
            self._count(batch)
            sentence += _length(batch, "sentences")
            node += _length(batch, "nodes")
        same: dict[str, dict[str, Any]] = {
            "sentences": {"corpus": self.name, "corpus_id": self.id},
            "nodes": {"corpus_id": self.id},
            "enhanced_edges": {"corpus_id": self.id},
            "multiword_tokens": {"corpus": self.name},
        }
        for table, constants in same.items():
            if parts := [columns.table(b.tables[table]) for b in group if _length(b, table)]:
                self.store.insert(table, pa.concat_tables(parts), **constants)

    def _complete(self, batch: Batch, scheme: str, first_sentence: int, first_node: int) -> None:
        """Number the batch within the database, and add what depends on the scheme or the file."""
        for table in batch.tables.values():
            table["sentence"] = table["sentence"] + first_sentence
            for name in table.keys() & {"node", "anchor", "governor", "preorder"}:
                table[name] = table[name] + first_node
            if labels := table.get("deprel"):
                parts = labels.map(lambda label: label_parts(label, scheme))
                for part in LABEL_PARTS:
                    table[part] = Coded([found[part] for found in parts.values], parts.codes)
        sentences, count = batch.tables["sentences"], _length(batch, "sentences")
        sentences["file"] = Coded.constant(self.filenames[batch.source], count)
        sentences["split"] = Coded.constant(batch.source.split, count)

    def _count(self, batch: Batch) -> None:
        sentences = batch.tables["sentences"]
        self.counts.sentences += _length(batch, "sentences")
        self.counts.words += int(sentences["words"].sum())
        self.counts.multiword_tokens += _length(batch, "multiword_tokens")
        self.counts.empty_nodes += int(sentences["empty_nodes"].sum())
        self._unparsed += int((~sentences["is_tree"]).sum())


def _length(batch: Batch, table: str) -> int:
    return len(batch.tables[table]["sentence"])


def _labels(group: list[Batch]) -> Counter[str]:
    labels: Counter[str] = Counter()
    for batch in group:
        column = batch.tables["nodes"]["deprel"]
        for label, count in zip(column.values, np.bincount(column.codes).tolist(), strict=False):
            labels[label or ""] += count
    return labels
