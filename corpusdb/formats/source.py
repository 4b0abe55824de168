"""An input file, wherever its bytes come from."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, cast

from corpusdb.errors import FormatError

MAX_TEXT_BYTES = 1 << 30


@dataclass(frozen=True)
class Source:
    """`name` is what messages call the file; `raw` opens it as stored, gzipped or not."""

    name: str
    raw: Callable[[], IO[bytes]]

    @classmethod
    def of_path(cls, path: str | Path) -> "Source":
        return cls(str(path), lambda: open(path, "rb"))

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> "Source":
        return cls(name, lambda: io.BytesIO(data))

    @property
    def gzipped(self) -> bool:
        return self.name.lower().endswith(".gz")

    @property
    def filename(self) -> str:
        """The name without its folders or `.gz`."""
        path = PurePath(self.name)
        return path.stem if self.gzipped else path.name

    @property
    def stem(self) -> str:
        return PurePath(self.filename).stem

    @property
    def suffix(self) -> str:
        return PurePath(self.filename).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes."""
        try:
            with self.raw() as stream:
                yield cast(IO[bytes], gzip.open(stream)) if self.gzipped else stream  # noqa: SIM115
        except (OSError, EOFError, zlib.error) as error:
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
