"""Cutting a file into runs of whole sentences, so that one of any size streams."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from corpusdb.errors import FormatError
from corpusdb.formats.source import Source

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
CHUNK_BYTES = 6 << 20
MAX_LINE_BYTES = 1 << 20
MAX_SENTENCE_BYTES = 32 << 20

# The end of the last token line that a blank line follows.
_LAST_SENTENCE_END = re.compile(rb"(?s:.*)\n[0-9][^\n]*\n(?=[ \t]*\n)")
_HEADER = re.compile(rb"^# *global\.columns *= *(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Chunk:
    source: Source
    data: bytes
    first_line: int
    columns: tuple[str, ...]


def read_chunks(source: Source, seen: Callable[[bytes], object]) -> Iterator[Chunk]:
    """Chunks that end in a line feed. `seen` gets the file's bytes as they are read."""
    line, columns, rest = 1, None, b""
    with source.open() as stream:
        while True:
            block = stream.read(CHUNK_BYTES)
            # A line end of two bytes must not be cut in half.
            block += stream.read(1) if block.endswith(b"\r") else b""
            seen(block)
            data = rest + _plain_line_ends(block)
            if not block:
                end = len(data := data + b"\n")
            else:
                end = found.end() if (found := _LAST_SENTENCE_END.match(data)) else 0
            data, rest = data[:end], data[end:]
            if data.strip():
                data = _without_marks(data)
                columns = columns or _declared_columns(source, data)
                yield Chunk(source, data, line, columns)
            line += data.count(b"\n")
            _check_size(source, rest, line)
            if not block:
                return


def _plain_line_ends(data: bytes) -> bytes:
    return re.sub(rb"\r+\n|\r", b"\n", data) if b"\r" in data else data


def _without_marks(data: bytes) -> bytes:
    """Drop byte order marks that start a line, as they do in files joined end to end."""
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\n" + codecs.BOM_UTF8, b"\n")


def _declared_columns(source: Source, data: bytes) -> tuple[str, ...]:
    first_token = re.search(rb"^[^#\s]", data, re.MULTILINE)
    header = _HEADER.search(data, 0, first_token.start() if first_token else len(data))
    if not header:
        return COLUMNS
    line = data.count(b"\n", 0, header.start()) + 1
    names = source.decode(header[1], line).split()
    columns = tuple(name.upper() if name.upper() in COLUMNS else name for name in names)
    if "ID" not in columns or "FORM" not in columns or len(set(columns)) < len(columns):
        cause = "global.columns must name ID and FORM, and no column twice"
        raise FormatError(source.name, line, cause)
    return columns


def _check_size(source: Source, unfinished: bytes, line: int) -> None:
    if len(unfinished) - unfinished.rfind(b"\n") > MAX_LINE_BYTES:
        cause = f"the line is longer than the limit of {MAX_LINE_BYTES:,} bytes"
        raise FormatError(source.name, line + unfinished.count(b"\n"), cause)
    if len(unfinished) > MAX_SENTENCE_BYTES:
        cause = f"no sentence ends within the limit of {MAX_SENTENCE_BYTES:,} bytes"
        raise FormatError(source.name, line, cause)
