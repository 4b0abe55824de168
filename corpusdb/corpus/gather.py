"""Which files make up which corpus."""

import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from corpusdb.corpus.folders import CorpusFiles, Folder, is_treebank_name, is_useful
from corpusdb.discourse.storage import with_words
from corpusdb.errors import CorpusdbError
from corpusdb.formats import tokenlists
from corpusdb.formats.archive import archive_stem, is_archive, unpack
from corpusdb.formats.scratch import scratch_folder
from corpusdb.formats.source import SPLIT, Source, checksum, storable

Input = str | os.PathLike[str] | Iterable[Any]
"""A path, `-` for standard input, a `conllu` token list, or several of either."""


@contextmanager
def gather(given: Input, name: str | None) -> Iterator[list[CorpusFiles]]:
    """The corpora that are given, or one in all if it has a name."""
    is_one = isinstance(given, str | os.PathLike) or tokenlists.is_tokenlist(given)
    items = iter([given] if is_one else given)  # type: ignore[arg-type]
    if not (first := list(islice(items, 1))):
        raise CorpusdbError("There is nothing to load.")
    with ExitStack() as scratch:
        if isinstance(first[0], str | os.PathLike):
            found = _at_paths([*first, *items], name, scratch)
        else:
            with open(copy := _temporary(scratch) / "copy", "wb") as stream:
                stream.writelines(tokenlists.to_conllu(chain(first, items)))
            found = [_copied("tokenlists", "token lists", copy)]
        yield _checked(found, name)


@contextmanager
def gather_archive(archive: Path, address: str, name: str | None) -> Iterator[list[CorpusFiles]]:
    """The corpora in an archive that was downloaded from an address."""
    with ExitStack() as scratch:
        yield _checked(_in_archive(archive, address, address, scratch), name)


def _at_paths(paths: Sequence[Any], name: str | None, scratch: ExitStack) -> list[CorpusFiles]:
    found: list[CorpusFiles | Path] = []
    seen = set()
    for given in paths:
        if not isinstance(given, str | os.PathLike) or not os.fspath(given):
            raise CorpusdbError(f"{given!r} is not a path.")
        path = Path(os.path.expanduser(given))
        if given != "-" and not os.path.exists(path):
            raise CorpusdbError(f"{path} does not exist.")
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        if given == "-" or not (path.is_dir() or path.is_file()):
            found.append(_from_pipe(None if given == "-" else path, scratch))
        elif path.is_dir():
            found += Folder.at(path).corpora()
        elif is_archive(path.name):
            found += _in_archive(path, str(path), os.path.abspath(path), scratch)
        else:
            found.append(path)
    whole = [each for each in found if isinstance(each, CorpusFiles)]
    loose = [each for each in found if isinstance(each, Path)]
    if name is None:
        return whole + _grouped(loose)
    return [each if isinstance(each, CorpusFiles) else _of_files(name, [each]) for each in found]


def _temporary(scratch: ExitStack) -> Path:
    return scratch.enter_context(scratch_folder())


def _from_pipe(path: Path | None, scratch: ExitStack) -> CorpusFiles:
    """A pipe is copied first, so that the database is not locked while a parser fills it."""
    with open(copy := _temporary(scratch) / "copy", "wb") as stream:
        pipe = scratch.enter_context(Source.of_path(path).open()) if path else sys.stdin.buffer
        shutil.copyfileobj(pipe, stream, 1 << 20)
    return _copied("stdin", str(path or "standard input"), copy)


def _copied(name: str, origin: str, copy: Path) -> CorpusFiles:
    return CorpusFiles(name, origin, [replace(Source.of_path(copy), name=f"{name}.conllu")])


def _in_archive(archive: Path, shown: str, origin: str, scratch: ExitStack) -> list[CorpusFiles]:
    def is_release(member: Path) -> bool:
        # A browser download of UD is a zip of the treebanks, the tools and the documentation.
        is_zip = archive.suffix.lower() == ".zip"
        return is_zip and "-treebanks-v" in member.name and member.suffix == ".tgz"

    folder = _temporary(scratch)
    unpack(archive, shown, folder, lambda member: is_useful(member) or is_release(member))
    for inner in sorted(folder.glob("*")):
        if is_archive(inner.name) and inner.is_file():
            unpack(inner, f"{shown}/{inner.name}", folder, is_useful)
    name = archive_stem(shown.replace("\\", "/").rpartition("/")[2])
    return [replace(files, origin=origin) for files in Folder(folder, name, shown).corpora()]


def _grouped(paths: Sequence[Path]) -> list[CorpusFiles]:
    """One corpus per file, except that the splits and layers of one treebank stay together."""
    groups: dict[tuple[Path, str], list[Path]] = {}
    for path in paths:
        folder = Path(os.path.abspath(path)).parent
        before, *split = SPLIT.split(Source.of_path(path).stem, maxsplit=1)
        stem = before.rstrip("-_. ") or split[-1].lstrip("-_. ") if split else before
        is_part = is_treebank_name(folder.name) or not stem
        groups.setdefault((folder, "" if is_part else stem), []).append(path)
    found = []
    for (folder, stem), files in groups.items():
        stems = {Source.of_path(path).stem for path in files}
        if len(stems) > 1 and not stem:
            found.append(Folder.at(folder).corpus([Source.of_path(path) for path in files]))
        else:
            found.append(_of_files(stem if len(stems) > 1 else stems.pop(), files))
    worded = [files for files in found if files.treebanks]
    return [_joined(worded[0].name, found)] if len(worded) == 1 else found


def _of_files(name: str, paths: Sequence[Path]) -> CorpusFiles:
    origin = ", ".join(map(os.path.abspath, paths))
    folders = dict.fromkeys(path.parent for path in paths)
    beside = [source for folder in folders for source in Folder.at(folder).metadata()]
    return CorpusFiles(name, origin, [Source.of_path(path) for path in paths], metadata=beside)


def _joined(name: str, found: Sequence[CorpusFiles]) -> CorpusFiles:
    def listed(values: Iterable[str | None]) -> str | None:
        return ", ".join(dict.fromkeys(filter(None, values))) or None

    return CorpusFiles(
        name,
        listed(files.origin for files in found) or "",
        [source for files in found for source in files.sources],
        release=listed(files.release for files in found),
        licence=listed(files.licence for files in found),
        folder=listed(files.folder for files in found),
        metadata=list({each.name: each for files in found for each in files.metadata}.values()),
    )


def _checked(found: list[CorpusFiles], name: str | None) -> list[CorpusFiles]:
    found = found if name is None else [_joined(name, found)]
    found = [replace(f, name=storable(f.name), origin=storable(f.origin)) for f in found]
    names = Counter(files.name for files in found)
    for files in found:
        if not files.name.strip():
            raise CorpusdbError("A corpus needs a name. Give one with --name.")
        if names[files.name] > 1:
            twins = [other.sources[0].name for other in found if other.name == files.name]
            raise CorpusdbError(
                f"{twins[0]} and {twins[1]} would make two corpora called {files.name}. "
                "Load them one at a time, or as one corpus, with --name."
            )
        files.sources = with_words(files.sources)
        if not files.treebanks:
            raise CorpusdbError(
                f"{files.sources[0].name} holds no words of its own. Load it together with its "
                "CoNLL-U file."
            )
        files.sources = _without_copies(files.sources)
    return found


def _without_copies(sources: Sequence[Source]) -> list[Source]:
    """A file counts once, though it be named twice or lie beside its compressed copy."""
    kept: dict[str, Source] = {}
    for source in sources:
        place = os.path.join(os.path.dirname(source.name), source.filename)
        twin = kept.setdefault(os.path.realpath(place), source)
        if twin is not source and checksum([twin]) != checksum([source]):
            raise CorpusdbError(
                f"{twin.name} and {source.name} have one name but different contents. "
                "Remove or rename one of them."
            )
    return list(kept.values())
