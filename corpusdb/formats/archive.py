"""Unpacking the useful files of a .tgz, .tar or .zip archive."""

import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple

from corpusdb.errors import FormatError

# Treebanks pack to between a fifth and a fifteenth of their size.
MAX_GROWTH = 100
ALWAYS_UNPACKED_BYTES = 1 << 30
MAX_MEMBERS = 200_000

_SUFFIX = re.compile(r"\.(zip|tgz|tar(\.(gz|bz2|xz))?)$", re.IGNORECASE)
_DAMAGED = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError)


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None]


def is_archive(name: str) -> bool:
    return bool(_SUFFIX.search(name))


def archive_stem(name: str) -> str:
    return _SUFFIX.sub("", name)


def unpack(archive: Path, name: str, folder: Path, wanted: Callable[[Path], bool]) -> None:
    """Write the wanted members as plain files under `folder`. Messages call the archive `name`."""
    limit = max(ALWAYS_UNPACKED_BYTES, MAX_GROWTH * archive.stat().st_size)
    members = _zip_members if archive.suffix.lower() == ".zip" else _tar_members
    total = 0
    try:
        for count, member in enumerate(members(archive), 1):
            if (total := total + member.size) > limit:
                raise FormatError(name, None, f"unpacks to more than the limit of {limit:,} bytes")
            if count > MAX_MEMBERS:
                raise FormatError(name, None, f"holds more than the limit of {MAX_MEMBERS:,} files")
            # Windows paths know both separators, and drives.
            path = PureWindowsPath(member.name)
            if path.anchor or ".." in path.parts:
                raise FormatError(name, None, f"{member.name} lies outside the archive's folder")
            if not wanted(Path(*path.parts)):
                continue
            if (stream := member.open()) is None:
                raise FormatError(name, None, f"{member.name} is a link, not a file")
            target = folder.joinpath(*path.parts)
            target.parent.mkdir(parents=True, exist_ok=True)
            with stream, open(target, "wb") as copy:
                shutil.copyfileobj(stream, copy, 1 << 20)
    # zipfile reports passwords and unknown methods as RuntimeError.
    except (*_DAMAGED, RuntimeError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(":\n")[0]
        raise FormatError(name, None, f"cannot be unpacked: {cause}") from error


def _zip_members(archive: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(archive) as opened:
        for info in opened.infolist():
            if not info.is_dir():
                yield _Member(info.filename, info.file_size, partial(opened.open, info))


def _tar_members(archive: Path) -> Iterator[_Member]:
    with tarfile.open(archive) as opened:
        for info in opened:
            if info.isfile():
                yield _Member(info.name, info.size, partial(opened.extractfile, info))
            elif not info.isdir():
                yield _Member(info.name, 0, lambda: None)
        # tarfile takes a damaged header for the end, and stops short of gzip's checksum.
        if opened.fileobj.read(1 << 24).strip(b"\0"):
            raise tarfile.ReadError("it is damaged")
