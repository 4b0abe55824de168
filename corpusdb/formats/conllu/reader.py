"""Reading CoNLL-U files into batches of columns."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from corpusdb.errors import FormatError, warn
from corpusdb.formats.conllu.chunks import Chunk, read_chunks
from corpusdb.formats.conllu.graph import Graph
from corpusdb.formats.conllu.lines import BadLines, Lines
from corpusdb.formats.conllu.sentences import describe_sentences
from corpusdb.formats.source import Source

WORKERS = 2
_SPLIT = re.compile(r"(?<![a-z])(train|dev|test)(?![a-z])", re.IGNORECASE)


@dataclass
class Batch:
    """Columns by table, with sentences and nodes numbered from 0. There may be no table."""

    source: Source
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    rejected: list[dict[str, Any]] = field(default_factory=list)
    warnings: dict[str, list[int]] = field(default_factory=dict)


def read_conllu(
    sources: Iterable[Source],
    *,
    skip_bad: bool = False,
    seen: Callable[[bytes], object] = len,
) -> Iterator[Batch]:
    """Batches in text order, read ahead of the caller. `seen` gets every byte."""
    chunks = (chunk for source in sources for chunk in read_chunks(source, seen))
    identifiers = _Identifiers()
    for source, batches in groupby(_read_ahead(chunks, skip_bad), lambda batch: batch.source):
        warnings: dict[str, list[int]] = {}
        for batch in batches:
            for cause, lines in batch.warnings.items():
                warnings.setdefault(cause, []).extend(lines)
            if batch.tables:
                identifiers.complete(source, batch.tables["sentences"])
            yield batch
        for cause, lines in warnings.items():
            others = len(set(lines)) - 1
            more = f" (and on {others:,} more line{'s' * (others > 1)})" if others else ""
            warn(f"{source.name}, line {min(lines)}: {cause}{more}")
    identifiers.warn_of_repeats()


def split_of(source: Source) -> str | None:
    """train, dev or test, if the file's name says so."""
    found = _SPLIT.findall(source.stem)
    return found[-1].lower() if found else None


def _read_ahead(chunks: Iterable[Chunk], skip_bad: bool) -> Iterator[Batch]:
    with ThreadPoolExecutor(WORKERS) as pool:
        waiting: deque[Future[Batch]] = deque()
        for chunk in chunks:
            waiting.append(pool.submit(_read_chunk, chunk, skip_bad))
            if len(waiting) > WORKERS:
                yield waiting.popleft().result()
        for future in waiting:
            yield future.result()


def _read_chunk(chunk: Chunk, skip_bad: bool) -> Batch:
    """Check, and check again without the bad sentences, since one fault can hide another."""
    batch = Batch(chunk.source)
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
