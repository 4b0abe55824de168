"""The ready-made studies, and finding a study by name."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from corpusdb.commands import File, Files, Option, command
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError, nearest, warn
from corpusdb.formats.output import new_file
from corpusdb.formats.source import Source
from corpusdb.query.question import parse_conclusion
from corpusdb.result import Kind, Result
from corpusdb.rules.runs.names import stored_names
from corpusdb.rules.study import Study

PREFIX = "catalog:"
_FOLDER = files("corpusdb.catalog") / "studies"
# Format 1 did not record that a study came from the catalog. These are its questions, hashed.
_IN_FORMAT_1 = """
    8d2aa1e6 4409e601 de03c217 771f4f1e 6909eaef 20c43e6d deca4960 0eb4adc8 da8adacf 1b2aba7f
    7917301c 6343b6a5 83261d4b e37e3dd7 35aee769 f6ec6280 5493985a 65c9005e f01e5b69 71e564b7
    3fb85abf cceed163 73b46476 9f42149a 26c5a516 cc5c9fb7 1cdafcb2 f52f3c1a
""".split()  # noqa: SIM905


@command
def catalog(
    store: Store,
    name: Annotated[str | None, "A study of the catalog."] = None,
    *,
    copy: Annotated[
        File | None, Option("PATH", "Write the study to a new file, for editing.")
    ] = None,
) -> Result:
    """List the ready-made studies, or show or copy one.

    Examples:
      corpusdb catalog
      corpusdb catalog adjective-order --copy my-adjectives.yaml
    """
    if name is None:
        if copy:
            raise CorpusdbError("Name the study to copy.")
        studies = sorted(map(catalog_study, catalog_names()), key=lambda s: (s.topic or "", s.name))
        columns = ["study", "topic", "title", "wals", "description"]
        rows = [[s.name, s.topic, s.title, s.wals, s.description] for s in studies]
        return Result(columns, rows, summary=Result(columns[:-1], [row[:-1] for row in rows]))
    text = _source(name).read_text()
    if copy is None:
        return Result(["yaml"], [[text]], kinds={"yaml": Kind.DOCUMENT})
    path = Path(copy, f"{name}.yaml") if os.path.isdir(copy) else Path(copy)
    if path.exists():
        raise CorpusdbError(f"{path} exists already. Name another file.")
    with new_file(path, False) as draft:
        draft.write_text(text, encoding="utf-8")
    return Result(["study", "file"], [[name, str(path)]])


def catalog_names() -> list[str]:
    return sorted(
        f.name.removesuffix(".yaml") for f in _FOLDER.iterdir() if f.name.endswith(".yaml")
    )


@cache
def catalog_study(name: str) -> Study:
    return replace(_read(_source(name), is_ours=True), from_catalog=True)


def find_study(store: Store, name: File, *, renewing: bool = False) -> Study:
    """The study stored under a name, or else the catalog's, or else the one in that file.

    `catalog:NAME` is the catalog's, whatever is stored.
    """
    name = os.fspath(name)
    if name.startswith(PREFIX):
        return catalog_study(name.removeprefix(PREFIX))
    latest = f"SELECT definition FROM runs WHERE study = {literal(name)} ORDER BY run DESC LIMIT 1"
    if definition := store.value(latest):
        study = replace(Study.from_json(definition), name=name)
        if name not in catalog_names():
            return study
        if study.asks_the_same(catalog_study(name)):
            return replace(study, from_catalog=True)
        if not (is_ours := _is_the_catalogs(study)):
            warn(f"{name} is the study stored under that name. The catalog's is {PREFIX}{name}.")
        elif not renewing:
            warn(
                f"The rules stored as {name} answer an earlier version of the catalog's question; "
                f"shares across corpora use today's. `corpusdb extract {name} --fresh` renews them."
            )
        return replace(study, from_catalog=is_ours)
    if name in catalog_names():
        return catalog_study(name)
    if os.path.isfile(name):
        return _without_stale_outcomes(_read(Source.of_path(name)))
    known = [*catalog_names(), *stored_names(store)]
    hint = nearest(name, known) or " `corpusdb catalog` lists the studies."
    raise CorpusdbError(f"{name} is neither a study nor a file.{hint}")


def _without_stale_outcomes(study: Study) -> Study:
    """A copy from the catalog whose conclusion was edited would say the opposite of its counts."""
    holds = study.outcomes.get("holds")
    alike = [catalog_study(n) for n in catalog_names() if holds and holds in _source(n).read_text()]
    alike = [each for each in alike if (each.nodes, each.outcomes) == (study.nodes, study.outcomes)]
    theirs = {parse_conclusion(text) for each in alike for text in each.conclusion.values()}
    if not alike or theirs.issuperset(map(parse_conclusion, study.conclusion.values())):
        return study
    warn(f"{study.name} has the outcomes of {alike[0].name} but another conclusion: ignored.")
    return replace(study, outcomes={})


def as_revised(study: Study) -> Study:
    """Today's version of a study that was stored from the catalog. Any other stays as it is."""
    return catalog_study(study.name) if _is_the_catalogs(study) else study


def _is_the_catalogs(study: Study) -> bool:
    if study.name not in catalog_names() or study.title != catalog_study(study.name).title:
        return False
    question = json.dumps([study.scope, study.conclusion], sort_keys=True)
    return study.from_catalog or sha256(question.encode()).hexdigest()[:8] in _IN_FORMAT_1


def find_studies(store: Store, given: Files) -> list[Study]:
    """Studies by name, glob or file. None means the whole catalog."""
    if not given:
        return list(map(catalog_study, catalog_names()))
    studies: dict[str, Study] = {}
    for name in study_names(given, [*catalog_names(), *stored_names(store)]):
        study = find_study(store, name)
        if studies.setdefault(study.name, study) != study:
            raise CorpusdbError(f"Two different studies are called {study.name}. Rename a file.")
    return list(studies.values())


def several_studies(store: Store, given: Files) -> list[str]:
    """The names and files that a glob or a list stands for, and none for one plain name.

    A glob that matches studies of the catalog stands for those alone: a stored study may be a
    contrast of two corpora, or an earlier run that was set aside.
    """
    asked = study_names(given, [])
    globs = [name for name in asked if set(name) & set("*?[") and not os.path.isfile(name)]
    if len(asked) < 2 and not globs:
        return []
    stored, names = stored_names(store), []
    if len(asked) == 1 and asked[0] in stored:
        return []
    for name in asked:
        prefix = PREFIX * name.startswith(PREFIX)
        found = study_names(name, [prefix + each for each in catalog_names()])
        names += found if found != [name] else study_names(name, stored)
    return list(dict.fromkeys(names))


def study_names(given: Files, known: Sequence[str]) -> list[str]:
    """Names and paths, with each glob replaced by the known names that it matches."""
    names = []
    for name in map(str, [given] if isinstance(given, str | os.PathLike) else given or []):
        matched = [] if name in known else [k for k in known if fnmatchcase(k, name)]
        names += [name] if os.path.isfile(name) else matched or [name]
    return list(dict.fromkeys(names))


def _source(name: str) -> Source:
    if name not in catalog_names():
        hint = nearest(name, catalog_names()) or " `corpusdb catalog` lists them."
        raise CorpusdbError(f"The catalog has no study called {name}.{hint}")
    return Source.of_bytes(f"{name}.yaml", (_FOLDER / f"{name}.yaml").read_bytes())


def _read(source: Source, is_ours: bool = False) -> Study:
    from corpusdb.rules.study_file import read_study

    return read_study(source, is_ours)
