"""Reading CoNLL-U files into batches of columns."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

from corpusdb.errors import FormatError, warn
from corpusdb.formats.ahead import ahead
from corpusdb.formats.conllu.chunks import Chunk, read_chunks
from corpusdb.formats.conllu.graph import Graph
from corpusdb.formats.conllu.inventory import Used, count_used
from corpusdb.formats.conllu.lines import BadLines, Lines
from corpusdb.formats.conllu.sentences import describe_sentences
from corpusdb.formats.source import Source

CHUNKS_AHEAD = 8


class Rejected(NamedTuple):
    line: int
    reason: str
    conllu: str


@dataclass
class Batch:
    """Columns by table, with sentences and nodes numbered from 0. There may be no table."""

    source: Source
    size: int
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)
    rejected: list[Rejected] = field(default_factory=list)
    warnings: dict[str, list[int]] = field(default_factory=dict)
    used: Used = field(default_factory=Used)


class Reading(NamedTuple):
    """One corpus in text order. `digest` has seen all its bytes once the batches are read."""

    batches: Iterator[Batch]
    digest: "hashlib._Hash"


@contextmanager
def read_corpora(
    corpora: Sequence[Sequence[Source]], skip_bad: bool = False, counted: Collection[Source] = ()
) -> Iterator[Iterator[Reading]]:
    """Read each to its end before the next. A thread works ahead, across files and corpora.

    Other files refer to the words of `counted` ones by number, so there a broken tree or range is
    left out and its sentence is kept.
    """
    digests = [hashlib.sha256() for _ in corpora]

    def read() -> Iterator[Batch | None]:
        for sources, digest in zip(corpora, digests, strict=True):
            for source in sources:
                for chunk in read_chunks(source, digest.update):
                    yield _read_chunk(chunk, skip_bad, source in counted)
            yield None

    # Reading outruns DuckDB's writing, so more threads would only compete with it.
    with ahead(read(), CHUNKS_AHEAD) as batches:
        yield (Reading(_completed(iter(batches.__next__, None)), digest) for digest in digests)


def _completed(corpus: Iterator[Batch]) -> Iterator[Batch]:
    """Add what depends on earlier batches, and give each warning once per file."""
    for source, batches in groupby(corpus, lambda batch: batch.source):
        first: dict[str, int] = {}
        counts: Counter[str] = Counter()
        number, document = 0, None
        for batch in batches:
            for cause, lines in batch.warnings.items():
                first.setdefault(cause, min(lines))
                counts[cause] += len(set(lines))
            if batch.tables:
                document = _identify(batch.tables["sentences"], source.stem, number, document)
                number += len(batch.tables["sentences"]["sentence"])
            yield batch
        for cause, line in first.items():
            others = counts[cause] - 1
            more = f" (and on {others:,} more line{'s' * (others > 1)})" if others else ""
            warn(f"{source.name}, line {line}: {cause}{more}")


def _read_chunk(chunk: Chunk, skip_bad: bool, keep_words: bool) -> Batch:
    """Check, and check again without the bad sentences, since one fault can hide another."""
    batch = Batch(chunk.source, chunk.size)
    while (lines := Lines(chunk)).count:
        try:
            graph = Graph(lines, keep_words)
        except BadLines as bad:
            chunk = _without_bad(lines, bad.causes, batch.rejected)
            continue
        batch.tables = {
            "nodes": graph.nodes(),
            "enhanced_edges": graph.enhanced_edges(),
            "multiword_tokens": graph.multiword_tokens(),
            "sentences": describe_sentences(graph),
        }
        batch.used = count_used(graph, batch.tables["enhanced_edges"]["deprel"])
        batch.warnings = lines.warnings
        break
    batch.rejected.sort()
    if batch.rejected and not skip_bad:
        raise FormatError(chunk.source.name, batch.rejected[0].line, batch.rejected[0].reason)
    return batch


def _without_bad(lines: Lines, causes: dict[int, str], rejected: list[Rejected]) -> Chunk:
    chunk, texts = lines.chunk, lines.data.split(b"\n")
    first = {lines.sentence_of_line[line]: line for line in sorted(causes, reverse=True)}
    for sentence, line in first.items():
        conllu = lines.verbatim(sentence)
        named = re.search(r"^# *sent_id *= *(.{1,100})$", conllu, re.MULTILINE)
        reason = causes[line] + (f" (sentence {named[1]})" if named else "")
        rejected.append(Rejected(chunk.first_line + line, reason, conllu))
        for other in lines.of_sentence(sentence):
            # Blank lines keep the numbering, and a document outlives its first sentence.
            if other in causes or not re.match(rb"# *(newdoc|global\.columns)", texts[other]):
                texts[other] = b""
    return replace(chunk, data=b"\n".join(texts))


def _identify(
    sentences: dict[str, Any], stem: str, before: int, document: str | None
) -> str | None:
    """Give each sentence an identifier and a document, and say which document is still open."""
    ids, documents = sentences["sent_id"], sentences["document"]
    for index, opened in enumerate(documents):
        ids[index] = ids[index] or f"{stem}-{before + index + 1}"
        if opened is not None:
            document = opened or ids[index]
        documents[index] = document
    return document
