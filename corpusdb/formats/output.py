"""Files that appear whole or not at all, and take no other's place unasked."""

import gzip
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from corpusdb.errors import CorpusdbError


@contextmanager
def new_file(target: Path, replace: bool) -> Iterator[Path]:
    """A path to write to, which becomes `target` if all goes well."""
    if target.exists() and not target.is_file():
        raise CorpusdbError(f"{target} is not a plain file. Name a file to write.")
    real = target.resolve()
    with new_entries(real.parent, [real.name], replace) as draft:
        yield draft / real.name


@contextmanager
def new_entries(folder: Path, names: Sequence[str], replace: bool) -> Iterator[Path]:
    """A folder to write these files or folders in. They move to `folder` if all goes well."""
    for target in (folder / name for name in names):
        if os.path.lexists(target) and not replace:
            raise CorpusdbError(f"{target} exists already. Add --replace to overwrite it.")
    try:
        # Moving is atomic only within one file system.
        existing = next(p for p in (folder.absolute(), *folder.absolute().parents) if p.exists())
        with tempfile.TemporaryDirectory(prefix=".corpusdb-", dir=existing) as scratch:
            (draft := Path(scratch, "new")).mkdir()
            yield draft
            if not folder.exists():
                folder.parent.mkdir(parents=True, exist_ok=True)
                draft.rename(folder)
                return
            for number, name in enumerate(names):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                if (folder / name).is_dir() and (draft / name).is_dir():
                    (folder / name).rename(Path(scratch, str(number)))
                (draft / name).replace(folder / name)
    except OSError as error:
        raise CorpusdbError(f"Cannot write in {folder}: {error.strerror or error}.") from error


def open_text(path: Path) -> IO[str]:
    """For writing UTF-8 with line feeds, gzipped if the name says so."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "wt", compresslevel=6, encoding="utf-8", newline="")
    return open(path, "w", encoding="utf-8", newline="")
