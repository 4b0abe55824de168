"""The present schema: its version, and what sql/schema/ defines."""

import re
import threading
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import duckdb

from corpusdb.engine.text import script
from corpusdb.errors import CorpusdbError

VERSION = 2

_parsing = threading.Lock()
_OWNERS = re.compile(r"-- Owned by: (.+)\nCREATE TABLE (\w+)")
_HEAD = re.compile(r"(?:\s|--.*\n)*+(CREATE|COMMENT ON) (TABLE|VIEW|MACRO) (\w+)")


class Definition(NamedTuple):
    """A statement of sql/schema/ that creates something, or comments on it."""

    verb: str
    kind: str
    name: str
    text: str
    file: str


def statements_in(text: str) -> "list[duckdb.Statement]":
    # This parses on DuckDB's default connection, which is not for several threads.
    with _parsing:
        return duckdb.extract_statements(text)


@cache
def _scripts() -> dict[str, str]:
    folder = files("corpusdb.sql") / "schema"
    names = sorted(f.name for f in folder.iterdir() if f.name.endswith(".sql"))
    return {name: script(f"schema/{name}") for name in names}


@cache
def definitions() -> list[Definition]:
    return [
        Definition(head[1], head[2], head[3], statement.query[head.start(1) :], file)
        for file, text in _scripts().items()
        for statement in statements_in(text)
        if (head := _HEAD.match(statement.query))
    ]


@cache
def owners() -> dict[str, list[str]]:
    """For each table, the columns that say whose a row is."""
    found = (said for text in _scripts().values() for said in _OWNERS.findall(text))
    return {table: [] if named == "nobody" else named.split(", ") for named, table in found}


def whole_script() -> str:
    return "\n".join(_scripts().values())


def refuse_newer(path: str, version: int) -> None:
    if version > VERSION:
        raise CorpusdbError(
            f"{path} has format version {version}, from a newer corpusdb; this one reads up to "
            f"version {VERSION}. Upgrade corpusdb."
        )
