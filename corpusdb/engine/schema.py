"""The schema's version, and the scripts that reach it from nothing or from an older one."""

import re
import threading
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import duckdb

from corpusdb.engine.text import identifier, literal, script, without_ctes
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


def upgrade_script(version: int) -> str:
    """SQL that brings a database at this version, 0 for an empty one, to VERSION."""
    stamp = f"DELETE FROM corpusdb_format; INSERT INTO corpusdb_format VALUES ({VERSION});"
    if version == 0:
        return "\n".join([*_scripts().values(), stamp])
    steps = [script(f"migrations/{step}.sql") for step in range(version + 1, VERSION + 1)]
    # Views, macros and comments hold no rows, so no migration has to repeat them.
    afresh = [
        f"{text.replace('CREATE', 'CREATE OR REPLACE', 1) if verb == 'CREATE' else text}\n;"
        for verb, kind, _, text, _ in definitions()
        if (verb, kind) != ("CREATE", "TABLE")
    ]
    return "\n".join([*steps, *afresh, stamp])


def mend_feature_views(connection: duckdb.DuckDBPyConnection) -> None:
    """In format 1 the studies' views of features have a WITH that DuckDB 1.4.1 cannot read."""
    for name, text, comment in connection.execute(
        "SELECT view_name, sql, comment FROM duckdb_views() "
        "WHERE database_name = current_database() AND contains(sql, 'study_scope') "
        "AND starts_with(comment, 'Made by corpusdb for the study ')"
    ).fetchall():
        view, query = identifier(name), without_ctes(text.partition(" AS ")[2])
        connection.execute(
            f"CREATE OR REPLACE VIEW {view} AS {query};COMMENT ON VIEW {view} IS {literal(comment)}"
        )


def refuse_newer(path: str, version: int) -> None:
    if version > VERSION:
        raise CorpusdbError(
            f"{path} has format version {version}, from a newer corpusdb; this one reads up to "
            f"version {VERSION}. Upgrade corpusdb."
        )
