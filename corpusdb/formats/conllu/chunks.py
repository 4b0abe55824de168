"""Cutting a file into runs of whole sentences, so that one of any size streams."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from corpusdb.errors import FormatError
from corpusdb.formats.source import Source

COLUMNS: tuple[str, ...] = (
    "ID",
    "FORM",
    "LEMMA",
    "UPOS",
    "XPOS",
    "FEATS",
    "HEAD",
    "DEPREL",
    "DEPS",
    "MISC",
)
CHUNK_BYTES = 4 << 20
MAX_LINE_BYTES = 1 << 20
MAX_SENTENCE_BYTES = 32 << 20

# The end of the last token line that a blank line follows.
_LAST_SENTENCE_END = re.compile(rb"(?s:.*)(?:^|\n)[^#\s\xef][^\n]*+\n(?=[ \t]*+\n)")
_HEADER = re.compile(rb"#[ \t\xc2\xa0]*global\.columns[ \t\xc2\xa0]*=(.*)")


@dataclass(frozen=True)
class Chunk:
    """`size` is how many bytes of the file, as stored, were read for it."""

    source: Source
    data: bytes
    first_line: int
    columns: tuple[str, ...]
    size: int = 0


def read_chunks(source: Source, seen: Callable[[bytes], object]) -> Iterator[Chunk]:
    """Chunks that end in a line feed. `seen` gets the file's bytes as they are read."""
    line, columns, rest, reported = 1, COLUMNS, b"", 0
    for block, position in source.blocks(CHUNK_BYTES):
        seen(block)
        if line == 1 and b"\0" in block[:4]:
            raise FormatError(source.name, 1, "the file is not UTF-8 text; save it as UTF-8")
        # Carriage returns wait for the line feed that may follow them.
        data = rest + (block or b"\n")
        whole = data.rstrip(b"\r")
        data, returns = _plain_line_ends(whole), data[len(whole) :]
        end = _last_sentence_end(data) if block else len(data)
        data, rest = data[:end], data[end:]
        for part, columns in _parts(source, _without_marks(data), line, columns):  # noqa: B020
            if part and not part.isspace():
                yield Chunk(source, part, line, columns, position - reported)
                reported = position
            # Five times as fast as `count`, and it lets other threads run.
            line += int(np.count_nonzero(np.frombuffer(part, np.uint8) == ord("\n")))
        _check_size(source, rest, len(returns), line)
        rest += returns


def _last_sentence_end(data: bytes) -> int:
    found = _LAST_SENTENCE_END.match(data)
    return found.end() if found else 0


def _plain_line_ends(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    # Converting CRLF a second time leaves two returns.
    return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _without_marks(data: bytes) -> bytes:
    """Drop byte order marks that start a line, as they do in files joined end to end."""
    if b"\xef" not in data or codecs.BOM_UTF8 not in data:
        return data
    return re.sub(rb"\n(?:\xef\xbb\xbf)+", b"\n", b"\n" + data)[1:]


def _parts(
    source: Source, data: bytes, line: int, columns: tuple[str, ...]
) -> Iterator[tuple[bytes, tuple[str, ...]]]:
    """The data, cut where a sentence declares other columns, as in files joined end to end."""
    start = counted = 0
    for header in _HEADER.finditer(data) if b"global.columns" in data else ():
        if data[header.start() - 1 : header.start()] not in (b"", b"\n"):
            continue
        line += data.count(b"\n", counted, header.start())
        declared = _columns(source, header[1], line)
        if declared != columns and (end := _last_sentence_end(data[counted : header.start()])):
            yield data[start : counted + end], columns
            start = counted + end
        columns, counted = declared, header.start()
    yield data[start:], columns


def _columns(source: Source, declared: bytes, line: int) -> tuple[str, ...]:
    names = source.decode(declared, line).split()
    columns = tuple(name.upper() if name.upper() in COLUMNS else name for name in names)
    if "FORM" not in columns or len(set(columns)) < len(columns):
        cause = "global.columns must name FORM, and no column twice"
        raise FormatError(source.name, line, cause)
    return columns


def _check_size(source: Source, unfinished: bytes, returns: int, line: int) -> None:
    if len(unfinished) - unfinished.rfind(b"\n") - 1 > MAX_LINE_BYTES:
        cause = f"the line is longer than the limit of {MAX_LINE_BYTES:,} bytes"
        raise FormatError(source.name, line + unfinished.count(b"\n"), cause)
    if len(unfinished) + returns > MAX_SENTENCE_BYTES:
        cause = f"no sentence ends within the limit of {MAX_SENTENCE_BYTES:,} bytes"
        raise FormatError(source.name, line, cause)
