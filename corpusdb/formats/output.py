"""Files that appear whole or not at all, and take no other's place unasked."""

import gzip
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from corpusdb.errors import CorpusdbError
from corpusdb.formats.scratch import scratch_folder


@contextmanager
def new_file(target: Path, replace: bool) -> Iterator[Path]:
    """A path to write to, which becomes `target` if all goes well."""
    refuse_to_overwrite(target, replace)
    with new_files(target.parent, [target.name], replace) as draft:
        yield draft / target.name


@contextmanager
def new_files(folder: Path, names: Sequence[str], replace: bool) -> Iterator[Path]:
    """A folder to write these files in. They move to `folder` if all goes well.

    Nothing else in `folder` is touched. A file that is replaced keeps its permissions, and a link
    still leads to it.
    """
    try:
        for name in names:
            refuse_to_overwrite(folder / name, replace)
        real = Path(os.path.realpath(folder))
        # A link may lead out of a folder that we cannot write in.
        beside = Path(os.path.realpath(real / names[0])).parent if len(names) == 1 else real
        with scratch_folder(_existing(beside)) as scratch:
            draft = scratch / "new"
            for name in ["_", *names]:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
            yield draft
            if not real.exists():
                real.parent.mkdir(parents=True, exist_ok=True)
                draft.rename(real)
                return
            # Writing may have taken minutes.
            for name in names:
                refuse_to_overwrite(folder / name, replace)
            for name in names:
                _move(draft / name, Path(os.path.realpath(real / name)))
    except OSError as error:
        raise CorpusdbError(f"Cannot write in {folder}: {error.strerror or error}.") from error


def open_text(path: Path) -> IO[str]:
    """For writing UTF-8 with line feeds, gzipped if the name says so."""
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "wt", compresslevel=6, encoding="utf-8", newline="")
    return open(path, "w", encoding="utf-8", newline="")


def refuse_database(path: str | os.PathLike[str], ours: str | None = None) -> None:
    """No output takes the place of a database or its log. `ours` need not exist yet."""
    real = os.path.realpath(path)
    # Ours is never opened here: closing it would free DuckDB's lock on it.
    for base in (os.path.expanduser(ours), os.path.realpath(ours)) if ours else ():
        for file in (base, f"{base}.wal", f"{base}.tmp"):
            is_linked = os.path.exists(real) and os.path.exists(file)
            if real == os.path.realpath(file) or (is_linked and os.path.samefile(real, file)):
                raise CorpusdbError(f"{path} is the database itself. Choose another file.")
    if real.lower().endswith((".duckdb", ".wal")) or _holds_database(real):
        raise CorpusdbError(f"{path} is a database, or is named like one. Choose another file.")


def _holds_database(path: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        start = file.read(16)
    return start[8:12] == b"DUCK" or start == b"SQLite format 3\0"


def refuse_to_overwrite(target: Path, replace: bool) -> None:
    refuse_database(target)
    real = Path(os.path.realpath(target))
    if not os.path.lexists(real):
        if not (above := _existing(real)).is_dir():
            raise CorpusdbError(f"Cannot write {target}: {above} is not a folder.")
    elif not os.path.isfile(real):
        raise CorpusdbError(f"{target} is not a plain file. Name a file to write.")
    elif not os.access(real, os.W_OK):
        raise CorpusdbError(f"{target} is read-only. Choose another file.")
    elif not replace:
        raise CorpusdbError(f"{target} exists already. Add --replace to overwrite it.")


def _existing(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if os.path.lexists(each))


def _move(draft: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if draft.parent.stat().st_dev != target.parent.stat().st_dev:
        # Moving is atomic only within one file system.
        with scratch_folder(target.parent) as scratch:
            return _move(Path(shutil.copy(draft, scratch)), target)
    if target.exists():
        old = target.stat()
        # Windows has no groups, only root may give a file away, and some drives have no modes.
        for owner in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError, AttributeError):
                os.chown(draft, *owner)
        with suppress(PermissionError):
            shutil.copymode(target, draft)
    draft.replace(target)
