"""An input file, wherever its bytes come from."""

import bz2
import gzip
import hashlib
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from corpusdb.errors import FormatError

MAX_TEXT_BYTES = 1 << 30
SPLIT = re.compile(r"(?<![a-z])(train|dev|test)(?![a-z])", re.IGNORECASE)
_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


@dataclass(frozen=True)
class Source:
    """`name` is what messages call the file; `raw` opens it as stored, compressed or not."""

    name: str
    raw: Callable[[], IO[bytes]]

    @classmethod
    def of_path(cls, path: str | Path) -> "Source":
        return cls(str(path), lambda: open(path, "rb"))

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> "Source":
        return cls(name, lambda: io.BytesIO(data))

    @property
    def filename(self) -> str:
        """The name without its folders or `.gz`, and with nothing that UTF-8 cannot hold."""
        path = PurePath(storable(self.name))
        return path.stem if path.suffix.lower() in _UNPACKERS else path.name

    @property
    def stem(self) -> str:
        return PurePath(self.filename).stem

    @property
    def suffix(self) -> str:
        return PurePath(self.filename).suffix.lower()

    @property
    def split(self) -> str | None:
        """train, dev or test, if the name of the file or of its folder says so."""
        folder = PurePath(self.name).parent.name
        found = SPLIT.findall(self.stem) or ([folder] if SPLIT.fullmatch(folder) else [])
        return found[-1].lower() if found else None

    @property
    def size(self) -> int:
        """In bytes, as stored."""
        with self._open() as (stored, _):
            return stored.seek(0, io.SEEK_END)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes."""
        with self._open() as (_, stream):
            yield stream

    def blocks(self, size: int) -> Iterator[tuple[bytes, int]]:
        """Unpacked blocks, each with the position reached in the stored file. The last is empty."""
        with self._open() as (stored, stream):
            while block := stream.read(size):
                yield block, stored.tell()
            yield b"", stored.tell()

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        unpack = _UNPACKERS.get(PurePath(self.name).suffix.lower())
        try:
            with self.raw() as stored:
                yield stored, unpack(stored) if unpack else stored
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or error
            raise FormatError(self.name, None, f"cannot be read: {cause}") from error

    def read_bytes(self) -> bytes:
        """The whole file, for formats that are not read as a stream."""
        with self.open() as stream:
            data = stream.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise FormatError(self.name, None, f"larger than the limit of {MAX_TEXT_BYTES:,} bytes")
        return data

    def read_text(self) -> str:
        return self.decode(self.read_bytes())

    def decode(self, data: bytes, first_line: int = 1) -> str:
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = first_line + error.object.count(b"\n", 0, error.start)
            raise FormatError(self.name, line, "the file is not UTF-8; save it as UTF-8") from None


def storable(path: str) -> str:
    """A file's name need not be UTF-8, but all text in the database is."""
    return path.encode(errors="backslashreplace").decode().replace("\\udc", "%")


def checksum(sources: Iterable[Source], digest: "hashlib._Hash | None" = None) -> str:
    """SHA-256 of the unpacked files, end to end, after whatever `digest` has seen."""
    digest = digest or hashlib.sha256()
    for source in sources:
        for block, _ in source.blocks(1 << 20):
            digest.update(block)
    return digest.hexdigest()
