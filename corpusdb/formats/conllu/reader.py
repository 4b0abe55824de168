"""Reading CoNLL-U files into batches of columns."""

import hashlib
import re
from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

from corpusdb.errors import FormatError, warn
from corpusdb.formats.columns import to_arrow
from corpusdb.formats.conllu.chunks import Chunk, read_chunks
from corpusdb.formats.conllu.graph import Graph
from corpusdb.formats.conllu.lines import BadLines, Lines
from corpusdb.formats.conllu.sentences import describe_sentences
from corpusdb.formats.source import Source

CHUNKS_AHEAD = 12
# Columns that nothing changes any more are converted here, off the thread that writes.
_FINISHED = {"form", "lemma", "feats", "deps", "misc", "text", "metadata", "comments", "verbatim"}


@dataclass
class Batch:
    """Columns by table, with sentences and nodes numbered from 0. There may be no table."""

    source: Source
    size: int
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    rejected: list[dict[str, Any]] = field(default_factory=list)
    warnings: dict[str, list[int]] = field(default_factory=dict)


class Reading(NamedTuple):
    """One corpus in text order. `digest` has seen all its bytes once the batches are read."""

    batches: Iterator[Batch]
    digest: "hashlib._Hash"


def read_corpora(
    corpora: Sequence[Sequence[Source]], skip_bad: bool = False
) -> Generator[Reading, None, None]:
    """Read each to its end before the next. A thread works ahead, across files and corpora."""
    digests = [hashlib.sha256() for _ in corpora]

    def read() -> Iterator[Batch | None]:
        for sources, digest in zip(corpora, digests, strict=True):
            for source in sources:
                for chunk in read_chunks(source, digest.update):
                    yield _read_chunk(chunk, skip_bad)
            yield None

    def next_batch() -> Batch | None:
        while len(waiting) < CHUNKS_AHEAD:
            waiting.append(reader.submit(next, stream, None))
        return waiting.popleft().result()

    # Reading outruns DuckDB's writing, so more threads would only compete with it.
    stream, reader, waiting = read(), ThreadPoolExecutor(1), deque[Future[Batch | None]]()
    try:
        for digest in digests:
            yield Reading(_completed(iter(next_batch, None)), digest)
    finally:
        reader.shutdown(cancel_futures=True)


def _completed(corpus: Iterator[Batch]) -> Iterator[Batch]:
    """Add what depends on earlier batches, and give each warning once per file."""
    identifiers = _Identifiers()
    for source, batches in groupby(corpus, lambda batch: batch.source):
        first: dict[str, int] = {}
        counts: Counter[str] = Counter()
        for batch in batches:
            for cause, lines in batch.warnings.items():
                first.setdefault(cause, min(lines))
                counts[cause] += len(set(lines))
            if batch.tables:
                identifiers.complete(source, batch.tables["sentences"])
            yield batch
        for cause, line in first.items():
            others = counts[cause] - 1
            more = f" (and on {others:,} more line{'s' * (others > 1)})" if others else ""
            warn(f"{source.name}, line {line}: {cause}{more}")
    identifiers.warn_of_repeats()


def _read_chunk(chunk: Chunk, skip_bad: bool) -> Batch:
    """Check, and check again without the bad sentences, since one fault can hide another."""
    batch = Batch(chunk.source, chunk.size)
    while (lines := Lines(chunk)).count:
        try:
            graph = Graph(lines)
        except BadLines as bad:
            chunk = _without_bad(lines, bad.causes, batch.rejected)
            continue
        batch.tables = {
            "nodes": graph.nodes(),
            "enhanced_edges": graph.enhanced_edges(),
            "multiword_tokens": graph.multiword_tokens(),
            "sentences": describe_sentences(graph),
        }
        for table in batch.tables.values():
            table |= {name: to_arrow(table[name]) for name in table.keys() & _FINISHED}
        batch.warnings = lines.warnings
        break
    batch.rejected.sort(key=lambda sentence: sentence["line"])
    if batch.rejected and not skip_bad:
        raise FormatError(chunk.source.name, batch.rejected[0]["line"], batch.rejected[0]["reason"])
    return batch


def _without_bad(lines: Lines, causes: dict[int, str], rejected: list[dict[str, Any]]) -> Chunk:
    chunk, texts = lines.chunk, lines.data.split(b"\n")
    first = {lines.sentence_of_line[line]: line for line in sorted(causes, reverse=True)}
    for sentence, line in first.items():
        conllu = lines.verbatim(sentence)
        named = re.search(r"^# *sent_id *= *(.{1,100})$", conllu, re.MULTILINE)
        reason = causes[line] + (f" (sentence {named[1]})" if named else "")
        rejected.append({"line": chunk.first_line + line, "reason": reason, "conllu": conllu})
        for other in lines.of_sentence(sentence):
            # Blank lines keep the numbering, and a document outlives its first sentence.
            if other in causes or not re.match(rb"# *(newdoc|global\.columns)", texts[other]):
                texts[other] = b""
    return replace(chunk, data=b"\n".join(texts))


class _Identifiers:
    """Gives each sentence an identifier and a document, which takes the sentences before it."""

    def __init__(self) -> None:
        self.source: Source | None = None
        self.number = 0
        self.document: str | None = None
        self.places: dict[str, tuple[str, int]] = {}
        self.repeats: list[tuple[str, str, int]] = []

    def complete(self, source: Source, sentences: dict[str, Any]) -> None:
        if source is not self.source:
            self.source, self.number, self.document = source, 0, None
        ids, documents, stem = sentences["sent_id"], sentences["document"], source.stem
        for index, line in enumerate(sentences["line"].tolist()):
            self.number += 1
            ids[index] = ids[index] or f"{stem}-{self.number}"
            if documents[index] is not None:
                self.document = documents[index] or ids[index]
            documents[index] = self.document
            place = (source.name, line)
            if self.places.setdefault(ids[index], place) is not place:
                self.repeats.append((ids[index], *place))

    def warn_of_repeats(self) -> None:
        if not self.repeats:
            return
        sent_id, file, line = self.repeats[0]
        first_file, first_line = self.places[sent_id]
        first = f"line {first_line}" + (f" of {first_file}" if first_file != file else "")
        more = f" ({len(self.repeats):,} repeats in all)" if len(self.repeats) > 1 else ""
        warn(
            f"{file}, line {line}: sent_id {sent_id} was already used on {first}{more}; "
            "the sentences are kept apart"
        )
