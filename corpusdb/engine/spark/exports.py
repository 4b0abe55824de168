"""Folders written by `export --format parquet`, as one set of tables.

Each database numbers its corpora, sentences and nodes from 1. Here every corpus gets a new id, and
a range of numbers to itself, so that exports of different databases never meet in a join.
"""

import glob
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from corpusdb.errors import CorpusdbError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

Folders = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
Record = dict[str, Any]

RANGE = 2**40
LARGE_TABLES = ("nodes", "sentences", "enhanced_edges")
SMALL_TABLES = ("corpora", "inventory")
_NUMBERS = ("sentence", "node", "governor", "preorder", "anchor")


class Place(NamedTuple):
    folder: str
    exported_id: int


class Exports:
    """`session` is called only when needed: a folder on this machine is listed without Spark."""

    def __init__(self, given: Folders, session: Callable[[], "SparkSession"]) -> None:
        self._session = session
        self.places: dict[int, Place] = {}
        """By new corpus id."""
        self.corpora: dict[str, Record] = {}
        self.inventory: list[Record] = []
        named = [given] if isinstance(given, str | os.PathLike) else given
        for folder in dict.fromkeys(found for each in named for found in _exports_in(each)):
            for corpus in self._small_table(folder, "corpora"):
                self._add(corpus, Place(folder, int(corpus["corpus_id"])))
            self.inventory += self._small_table(folder, "inventory")

    def _add(self, corpus: Record, place: Place) -> None:
        name, number = corpus["corpus"], len(self.places) + 1
        if place in self.places.values():
            raise CorpusdbError(
                f"{place.folder} mixes several exports under corpus_id={place.exported_id}. "
                "Keep each export in a folder of its own."
            )
        if name in self.corpora:
            raise CorpusdbError(
                f"Both {self.places[self.corpora[name]['corpus_id']].folder} and {place.folder} "
                f"hold a corpus called {name}. Give one, or load them under different names."
            )
        for table in (*LARGE_TABLES, *SMALL_TABLES) if not _is_url(place.folder) else ():
            if not any((part := Path(_part(place, table))).glob("*.parquet")):
                raise CorpusdbError(f"{part} is missing or empty. Export {name} again.")
        self.places[number], self.corpora[name] = place, corpus | {"corpus_id": number}

    def _small_table(self, folder: str, table: str) -> list[Record]:
        import pyarrow as pa
        import pyarrow.parquet as pq

        path = f"{folder}/{table}"
        if _is_url(folder):
            return self._session().read.parquet(_unglobbed(path)).toArrow().to_pylist()
        try:
            return pq.read_table(path).to_pylist()
        except pa.ArrowException as error:
            raise CorpusdbError(f"Cannot read {path}: {error}") from None

    def frame(self, table: str, corpus_ids: Collection[int]) -> "DataFrame":
        """These corpora's rows of a table, renumbered."""
        by_folder: dict[str, dict[int, Place]] = {}
        for number in corpus_ids:
            by_folder.setdefault(self.places[number].folder, {})[number] = self.places[number]
        whole, *others = (self._read(folder, table, ids) for folder, ids in by_folder.items())
        for other in others:
            whole = whole.unionByName(other)
        return whole

    def _read(self, folder: str, table: str, places: dict[int, Place]) -> "DataFrame":
        # Without its scheme, a cluster would look for the path on its own file system.
        root = "" if _is_url(folder) else "file:"
        reader = self._session().read.option("basePath", f"{root}{folder}/{table}")
        frame = reader.parquet(*(root + _unglobbed(_part(p, table)) for p in places.values()))
        cases = " ".join(f"WHEN {p.exported_id} THEN {number}" for number, p in places.items())
        new_id = f"CASE int(corpus_id) {cases} ELSE 0 END"
        columns = {name: f"{name} + {RANGE} * {new_id} AS {name}" for name in _NUMBERS}
        columns["corpus_id"] = f"{new_id} AS corpus_id"
        return frame.selectExpr(*(columns.get(name, f"`{name}`") for name in frame.columns))


def _exports_in(given: str | os.PathLike[str]) -> list[str]:
    """The folder itself, or else the exports directly inside it."""
    if _is_url(name := os.fspath(given)):
        return [name.rstrip("/")]
    folder = Path(name).expanduser().resolve()
    if not name or not folder.is_dir():
        raise CorpusdbError(f"There is no folder {name}.")
    for depth in ("", "*/"):
        if found := sorted(glob.glob(f"{depth}corpora/corpus_id=*", root_dir=folder)):
            return [str((folder / part).parent.parent) for part in found]
    raise CorpusdbError(
        f"{name} holds no exported corpus. "
        "Write one with `corpusdb export CORPUS --format parquet --output FOLDER`."
    )


def _part(place: Place, table: str) -> str:
    return f"{place.folder}/{table}/corpus_id={place.exported_id}"


def _is_url(folder: str) -> bool:
    return "://" in folder


def _unglobbed(path: str) -> str:
    """Spark reads every path as a glob."""
    return "".join(f"\\{c}" if c in "*?[]{}\\" else c for c in path)
