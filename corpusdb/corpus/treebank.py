"""Writing a corpus's sentences and nodes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from corpusdb.corpus.detect import detect_scheme
from corpusdb.formats import columns
from corpusdb.formats.columns import Coded
from corpusdb.formats.conllu.fields import LABEL_PARTS, label_parts
from corpusdb.formats.conllu.reader import Batch, split_of
from corpusdb.store.store import Store

# Small files are inserted together, since each INSERT has a fixed cost.
INSERT_NODES = 200_000


@dataclass
class Written:
    scheme: str | None
    sentences: int = 0
    words: int = 0
    multiword_tokens: int = 0
    empty_nodes: int = 0


def write_treebank(
    store: Store, batches: Iterable[Batch], corpus: str, corpus_id: int, scheme: str | None
) -> Written:
    written = Written(scheme)
    same: dict[str, dict[str, Any]] = {
        "sentences": {"corpus": corpus, "corpus_id": corpus_id},
        "nodes": {"corpus_id": corpus_id},
        "enhanced_edges": {"corpus_id": corpus_id},
        "multiword_tokens": {"corpus": corpus},
    }
    for group in _grouped(store, batches, corpus):
        written.scheme = written.scheme or detect_scheme(_labels(group), corpus)
        sentence = store.reserve("sentence", sum(_length(b, "sentences") for b in group))
        node = store.reserve("node", sum(_length(b, "nodes") for b in group))
        for batch in group:
            _complete(batch, written.scheme, sentence, node)
            sentence += _length(batch, "sentences")
            node += _length(batch, "nodes")
            written.sentences += _length(batch, "sentences")
            written.words += int(batch.tables["sentences"]["words"].sum())
            written.multiword_tokens += _length(batch, "multiword_tokens")
            written.empty_nodes += int(np.ma.count_masked(batch.tables["nodes"]["id"]))
        for table, constants in same.items():
            if parts := [columns.table(b.tables[table]) for b in group if _length(b, table)]:
                store.insert(table, pa.concat_tables(parts), **constants)
    written.scheme = written.scheme or detect_scheme(Counter(), corpus)
    return written


def _grouped(store: Store, batches: Iterable[Batch], corpus: str) -> Iterator[list[Batch]]:
    group: list[Batch] = []
    for batch in batches:
        place = {"corpus": corpus, "file": batch.source.filename}
        store.insert_records("rejected_sentences", [place | bad for bad in batch.rejected])
        group += [batch] if batch.tables else []
        if sum(_length(batch, "nodes") for batch in group) >= INSERT_NODES:
            yield group
            group = []
    if group:
        yield group


def _length(batch: Batch, table: str) -> int:
    return len(batch.tables[table]["sentence"])


def _labels(group: list[Batch]) -> Counter[str]:
    labels: Counter[str] = Counter()
    for batch in group:
        column = batch.tables["nodes"]["deprel"]
        for label, count in zip(column.values, np.bincount(column.codes).tolist(), strict=False):
            labels[label or ""] += count
    return labels


def _complete(batch: Batch, scheme: str, first_sentence: int, first_node: int) -> None:
    """Number the batch within the database, and add what depends on the scheme or the file."""
    for table in batch.tables.values():
        table["sentence"] = table["sentence"] + first_sentence
        for name in table.keys() & {"node", "anchor", "governor", "preorder"}:
            table[name] = table[name] + first_node
        if labels := table.get("deprel"):
            parts = labels.map(lambda label: label_parts(label, scheme))
            for part in LABEL_PARTS:
                table[part] = Coded([found[part] for found in parts.values], parts.codes)
    count = _length(batch, "sentences")
    batch.tables["sentences"]["file"] = Coded.constant(batch.source.filename, count)
    batch.tables["sentences"]["split"] = Coded.constant(split_of(batch.source), count)
