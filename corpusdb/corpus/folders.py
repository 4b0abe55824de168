"""Treebank folders and releases, laid out as UD and SUD publish them."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from corpusdb.errors import CorpusdbError, warn
from corpusdb.formats import metadata
from corpusdb.formats.source import SPLIT, Source, storable

TREEBANK_SUFFIXES = (".conllu", ".conll", ".conllx", ".cupt", ".conllup")
DISCOURSE_SUFFIXES = (".rels", ".rs3", ".rs4")
MAX_DEPTH = 8

# GitHub adds the tag or the branch to the name of the folder in its archives.
_TREEBANK = re.compile(r"([mp]?S?UD_[^-]+-.+?)(?:-(?:r([0-9]+\.[0-9]+)|master|main|dev))?")
_RELEASE = re.compile(r"-treebanks-v([0-9]+\.[0-9]+)")
_LICENCE = re.compile(r"^Licen[cs]e:[ \t]*(\S.*)", re.MULTILINE | re.IGNORECASE)
_NUMBERED = re.compile(r"[0-9]+([-_][0-9]+)*")
_NEVER_READ = ("not-to-release", "__MACOSX")


@dataclass
class CorpusFiles:
    name: str
    origin: str
    sources: list[Source]
    release: str | None = None
    licence: str | None = None
    folder: str | None = None
    """The name of its folder, which may tell the language."""
    is_one_of_many: bool = False
    """It was found in a release or a folder of treebanks."""
    metadata: Sequence[Source] = ()
    """Grew's metadata.json, where one lies beside its files."""

    @property
    def treebanks(self) -> list[Source]:
        return [source for source in self.sources if source.suffix not in DISCOURSE_SUFFIXES]

    @property
    def discourse(self) -> list[Source]:
        return [source for source in self.sources if source.suffix in DISCOURSE_SUFFIXES]

    @property
    def size(self) -> int:
        """Of its treebank files, in bytes as stored."""
        return sum(source.size for source in self.treebanks)

    def filenames(self) -> dict[Source, str]:
        """What `sentences.file` calls each file: its name, behind folders if it needs them."""
        paths = {
            s: (*Path(storable(os.path.abspath(s.name))).parts[1:-1], s.filename)
            for s in self.treebanks
        }
        depth = dict.fromkeys(paths, 1)
        while True:
            names = {source: "/".join(parts[-depth[source] :]) for source, parts in paths.items()}
            counts = Counter(names.values())
            clashing = [s for s in paths if counts[names[s]] > 1 and depth[s] < len(paths[s])]
            if not clashing:
                return names
            for source in clashing:
                depth[source] += 1


def is_treebank_name(name: str) -> bool:
    return bool(_TREEBANK.fullmatch(name))


def is_useful(path: PurePath) -> bool:
    """Whether loading the folder that this path starts from could read it."""
    is_read = _is_data(path) or _is_readme(path) or path.name == metadata.FILENAME
    return all(map(_is_visible, path.parts)) and is_read


@dataclass(frozen=True)
class Folder:
    """`shown` is what messages call it, which differs from `path` inside an archive."""

    path: Path
    name: str
    shown: str

    @classmethod
    def at(cls, path: Path) -> "Folder":
        return cls(path, Path(os.path.abspath(path)).name, str(path))

    def corpora(self) -> list[CorpusFiles]:
        """Itself if it is a treebank, else the treebanks under it."""
        try:
            found = list(self._search({self.path.resolve()}))
        except OSError as error:
            raise CorpusdbError(f"Cannot read {error.filename}: {error.strerror}.") from error
        if not found:
            suffixes = ", ".join(TREEBANK_SUFFIXES)
            raise CorpusdbError(f"{self.shown} holds no CoNLL-U file ({suffixes}).")
        return [replace(files, is_one_of_many=len(found) > 1) for files in found]

    def corpus(self, sources: list[Source]) -> CorpusFiles:
        named = _TREEBANK.fullmatch(self.name)
        name, tag = named.groups() if named else (self.name, None)
        origin = os.path.abspath(self.path)
        releases = _RELEASE.findall(f"{origin} {self.shown}")
        readmes = [path for path in self._entries() if _is_readme(path) and path.is_file()]
        licences = _LICENCE.findall("\n".join(_start_of(path) for path in readmes))
        return CorpusFiles(
            name,
            origin,
            sources,
            release=tag or (releases[-1] if releases else None),
            licence=licences[-1].strip() if licences else None,
            folder=name,
            metadata=self.metadata(),
        )

    def metadata(self) -> list[Source]:
        path, shown = self.path / metadata.FILENAME, os.path.join(self.shown, metadata.FILENAME)
        return [replace(Source.of_path(path), name=shown)] if os.path.isfile(path) else []

    def _search(self, visited: set[Path], depth: int = 0) -> Iterator[CorpusFiles]:
        sources, inner = self._sources(), self._folders()
        if not sources and (sources := self._parts(depth) or []):
            inner = []
        if sources:
            corpus = self.corpus(sources)
            is_vague = _is_part(self.name) and depth > 0
            yield (
                replace(corpus, name=f"{self.path.parent.name}-{self.name}") if is_vague else corpus
            )
            # What lies under a treebank is a second copy, a draft or a conversion.
            if is_treebank_name(self.name):
                return
            for folder in inner:
                if not is_treebank_name(folder.name) and folder._sources():
                    warn(f"{folder.shown} was not read: a corpus is the top level of its folder.")
            inner = [folder for folder in inner if is_treebank_name(folder.name)]
        for folder in inner if depth < MAX_DEPTH else ():
            if (real := folder.path.resolve()) not in visited:
                visited.add(real)
                yield from folder._search(visited, depth + 1)

    def _parts(self, depth: int) -> list[Source] | None:
        """All the files below, if their folders are only splits, years or other numbers."""
        sources = self._sources()
        for folder in self._folders() if depth < MAX_DEPTH else ():
            if folder.path.is_symlink() and self.path.resolve().is_relative_to(
                folder.path.resolve()
            ):
                continue
            below = folder._parts(depth + 1)
            if below is None or (below and not _is_part(folder.name)):
                return None
            sources += below
        return sources

    def _entries(self) -> list[Path]:
        return sorted(path for path in self.path.iterdir() if _is_visible(path.name))

    def _sources(self) -> list[Source]:
        return [
            replace(Source.of_path(path), name=os.path.join(self.shown, path.name))
            for path in self._entries()
            if _is_data(path) and not path.is_dir()
        ]

    def _folders(self) -> list["Folder"]:
        return [
            Folder(path, path.name, os.path.join(self.shown, path.name))
            for path in self._entries()
            if path.is_dir()
        ]


def _is_part(folder: str) -> bool:
    return bool(SPLIT.fullmatch(folder) or _NUMBERED.fullmatch(folder))


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$")) and name not in _NEVER_READ


def _is_data(path: PurePath) -> bool:
    return Source.of_path(str(path)).suffix in TREEBANK_SUFFIXES + DISCOURSE_SUFFIXES


def _is_readme(path: PurePath) -> bool:
    return path.name.lower() in ("readme", "readme.md", "readme.txt")


def _start_of(readme: Path) -> str:
    with open(readme, encoding="utf-8-sig", errors="replace") as stream:
        return stream.read(1 << 20)
