"""Which files make up which corpus."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from corpusdb.errors import CorpusdbError
from corpusdb.formats.source import Source

TREEBANK_SUFFIXES = (".conllu", ".conll", ".cupt", ".conllup")
DISCOURSE_SUFFIXES = (".rels", ".rs3", ".rs4")


@dataclass
class CorpusFiles:
    name: str
    origin: str
    sources: list[Source]
    release: str | None = None
    licence: str | None = None

    @property
    def treebanks(self) -> list[Source]:
        return [source for source in self.sources if source.suffix not in DISCOURSE_SUFFIXES]

    @property
    def discourse(self) -> list[Source]:
        return [source for source in self.sources if source.suffix in DISCOURSE_SUFFIXES]


@contextmanager
def gather(
    paths: Sequence[str | os.PathLike[str]], name: str | None
) -> Iterator[list[CorpusFiles]]:
    """One corpus per path, or one in all if it is given a name."""
    found = [_at(Path(path).expanduser()) for path in paths]
    if name is not None:
        origin = ", ".join(files.origin for files in found)
        found = [CorpusFiles(name, origin, [s for files in found for s in files.sources])]
    yield found


def _at(path: Path) -> CorpusFiles:
    if not path.exists():
        raise CorpusdbError(f"{path} does not exist.")
    if not path.is_dir():
        source = Source.of_path(path)
        return CorpusFiles(source.stem, os.path.abspath(path), [source])
    sources = [Source.of_path(file) for file in sorted(path.iterdir()) if file.is_file()]
    sources = [s for s in sources if s.suffix in TREEBANK_SUFFIXES + DISCOURSE_SUFFIXES]
    if not sources:
        raise CorpusdbError(f"{path} holds no CoNLL-U file.")
    return CorpusFiles(Path(os.path.abspath(path)).name, os.path.abspath(path), sources)
