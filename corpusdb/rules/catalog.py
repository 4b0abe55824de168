"""The ready-made studies, and finding a study by name."""

import os
from importlib.resources import files
from pathlib import Path

from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.formats.source import Source
from corpusdb.result import Result
from corpusdb.rules.study import Study

_FOLDER = files("corpusdb.catalog") / "studies"


def catalog(
    store: Store, name: str | None = None, *, copy: str | os.PathLike[str] | None = None
) -> Result:
    """List the ready-made studies, show one, or `copy` one to a file for editing."""
    if name is None:
        if copy:
            raise CorpusdbError("Name the study to copy.")
        studies = sorted(map(catalog_study, catalog_names()), key=lambda s: (s.topic or "", s.name))
        columns = ["study", "topic", "title", "wals", "description"]
        rows = [[s.name, s.topic, s.title, s.wals, s.description] for s in studies]
        return Result(columns, rows, summary=Result(columns[:-1], [row[:-1] for row in rows]))
    text = _source(name).read_text()
    if copy is None:
        return Result(["yaml"], [[text]])
    path = Path(copy, f"{name}.yaml") if os.path.isdir(copy) else Path(copy)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise CorpusdbError(f"Cannot write {path}: {error.strerror}.") from None
    return Result(["study", "file"], [[name, str(path)]])


def catalog_names() -> list[str]:
    return sorted(
        f.name.removesuffix(".yaml") for f in _FOLDER.iterdir() if f.name.endswith(".yaml")
    )


def catalog_study(name: str) -> Study:
    return _read(_source(name))


def find_study(store: Store, name: str | os.PathLike[str], *, stored_first: bool = False) -> Study:
    """A study from a YAML file, the catalog or the database."""
    name = os.fspath(name)
    if not stored_first and name in catalog_names():
        return catalog_study(name)
    if not stored_first and os.path.isfile(name):
        return _read(Source.of_path(name))
    stored = dict(store.rows("SELECT study, definition FROM runs ORDER BY run"))
    if name in stored:
        return Study.from_json(stored[name])
    if stored_first:
        return find_study(store, name)
    hint = nearest(name, [*catalog_names(), *stored]) or " `corpusdb catalog` lists the studies."
    raise CorpusdbError(f"{name} is neither a study nor a file.{hint}")


def _source(name: str) -> Source:
    if name not in catalog_names():
        hint = nearest(name, catalog_names()) or " `corpusdb catalog` lists them."
        raise CorpusdbError(f"The catalog has no study called {name}.{hint}")
    return Source.of_bytes(f"{name}.yaml", (_FOLDER / f"{name}.yaml").read_bytes())


def _read(source: Source) -> Study:
    from corpusdb.rules.study_file import read_study

    return read_study(source)
