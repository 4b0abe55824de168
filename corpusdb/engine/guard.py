"""What a user's statement writes to, and refusing it if that is ours.

The statement is read as DuckDB's own tokens, and all of it: a write may stand inside WITH,
EXPLAIN ANALYZE, PREPARE or a trigger.
"""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import duckdb

from corpusdb.engine import schema
from corpusdb.engine.connection import Connection
from corpusdb.errors import CorpusdbError

_VERBS = {
    *("insert", "merge", "delete", "truncate", "update", "copy", "detach"),
    *("create", "drop", "alter", "comment"),
}
_KINDS = {
    **dict.fromkeys(("table", "view", "column"), "table"),
    **dict.fromkeys(("macro", "function"), "macro"),
    "database": "database",
}
_BEFORE_KIND = {"or", "replace", "local", "global", "recursive", "materialized", "unique", "on"}
_TEMPORARY = {"temp", "temporary"}
_NEVER_A_TARGET = {"set", "of", "on", "or", "(", ""}
_REMEDIES = {
    "10": "To correct a corpus, export it (`corpusdb export CORPUS --output FOLDER`), edit the "
    "files, and load them with `corpusdb load FOLDER --name CORPUS --replace`.",
    "30": "`corpusdb extract` and `corpusdb compare` write results, and `corpusdb drop` removes "
    "them.",
    "5": "To correct relations, edit their files and load them with `corpusdb load FOLDER "
    "--replace`. `corpusdb discourse drop` removes experiments, models and lexicons.",
}


class Target(NamedTuple):
    kind: str
    """table (or view), macro, database, or other."""
    place: tuple[str, ...]
    """The database and schema, as far as they are given."""
    name: str
    is_made: bool = False
    is_deferred: bool = False
    """The write comes later, when a temporary table of that name may be gone."""

    def is_temporary(self, temporaries: Collection[tuple[str, str]]) -> bool:
        if self.place[:1] in (("temp",), ("pg_temp",)):
            return True
        is_found = self.place in ((), ("main",)) and (self.kind, self.name) in temporaries
        return is_found and not self.is_made and not self.is_deferred


def targets(statement: str) -> list[Target]:
    """
    >>> [target.name for target in targets('WITH a AS (DELETE FROM main."Nodes") FROM a')]
    ['nodes']
    """
    words = _words(statement)
    is_deferred = words[0] == "prepare" or (words[0] == "create" and "trigger" in words[:5])
    found = (target for start in range(len(words)) for target in _targets_at(words, start))
    return [target._replace(is_deferred=is_deferred) for target in found if target.name]


def is_ours(target: Target) -> bool:
    """Whether it has the name of something in the schema."""
    return (target.kind, target.name) in _ours()


def refuse_if_ours(
    connection: Connection, catalog: str, target: Target, temporaries: Collection[tuple[str, str]]
) -> None:
    catalog, owned = catalog.lower(), _ours().get((target.kind, target.name))
    if target.is_temporary(temporaries):
        return
    if target.kind == "database" and target.name == catalog:
        raise CorpusdbError(
            "That is the corpusdb database, which SQL cannot fill, rename or detach."
        )
    is_new_macro = target.kind == "macro" and target.is_made
    if not (owned or is_new_macro) or not _is_in(connection, catalog, target):
        return
    if owned:
        remedy = next((say for start, say in _REMEDIES.items() if owned.file.startswith(start)), "")
        copy = f" For a copy of your own: CREATE TABLE my_{target.name} AS FROM {target.name}."
        raise CorpusdbError(
            f"The {owned.kind.lower()} {target.name} is corpusdb's, and SQL can only read it: "
            f"other tables and results rest on it. {remedy}".strip()
            + copy * (target.kind == "table")
        )
    built_in = "FROM duckdb_functions() WHERE internal AND lower(function_name) = $1"
    if connection.execute(built_in, [target.name]).fetchall():
        raise CorpusdbError(
            f"A stored macro called {target.name} would replace DuckDB's function in every query. "
            "Choose another name, or use CREATE TEMP MACRO."
        )


@cache
def _ours() -> dict[tuple[str, str], schema.Definition]:
    return {(_KINDS[d.kind.lower()], d.name): d for d in schema.definitions() if d.verb == "CREATE"}


def _is_in(connection: Connection, catalog: str, target: Target) -> bool:
    """Whether the name stands for something in the main schema of our file."""
    if target.place not in ((), ("main",)):
        return target.place in ((catalog,), (catalog, "main"))
    asked = "SELECT lower(current_database()), lower(current_schema()), current_setting($1)"
    [(database, current, path)] = connection.execute(asked, ["search_path"]).fetchall()
    if database == catalog and (target.place or current == "main"):
        return True
    if target.is_made or (database != catalog and catalog not in path.lower()):
        return False
    # A name that is not in the current schema is looked for further along the path.
    return not connection.execute(
        "FROM information_schema.tables WHERE table_catalog = current_database() "
        "AND table_schema = current_schema() AND lower(table_name) = $1",
        [target.name],
    ).fetchall()


def _words(statement: str) -> list[str]:
    data = statement.encode()
    tokens = [*duckdb.tokenize(statement), (len(data), None)]
    return [
        data[start:end].decode().strip().lower()
        for (start, kind), (end, _) in pairwise(tokens)
        if kind != duckdb.token_type.comment
    ] or [""]


def _targets_at(words: list[str], start: int) -> Iterator[Target]:
    verb, rest = words[start], words[start + 1 :] if words[start] in _VERBS else []
    match verb, rest:
        case "insert", ["or", _, "into", *name]:
            yield _named("table", name)
        case (("insert" | "merge"), ["into", *name]) | ("delete", ["from", *name]):
            yield _named("table", name)
        case "truncate", _:
            yield _named("table", _after(rest, {"table", "only"}))
        case "update", _ if "set" in rest:
            yield _named("table", _after(rest, {"only"}))
        case "copy", ["from", "database", _, "to", *name]:
            yield _named("database", name)
        case "copy", _ if next((w for w in rest if w in ("from", "to")), "") == "from":
            yield _named("table", rest)
        case "detach", _:
            yield _named("database", _after(rest, {"database", "if", "exists"}))
        case (("create" | "drop" | "alter" | "comment"), _) if _begins(words, start):
            yield from _defined(verb, rest)


def _begins(words: list[str], start: int) -> bool:
    """Elsewhere these words are names, or a part of ALTER TABLE."""
    return start == 0 or (words[0] in ("explain", "prepare") and "select" not in words[:start])


def _defined(verb: str, rest: list[str]) -> Iterator[Target]:
    kind, *name = _after(rest, _BEFORE_KIND | _TEMPORARY) or [""]
    is_temporary = bool(_TEMPORARY & set(rest[: len(rest) - len(name)]))
    if kind in ("macro", "function") and verb != "create":
        name = _after(name, {"table"})
    target = _named(_KINDS.get(kind, "other"), _after(name, {"if", "not", "exists"}))
    if kind == "column" and target.place:
        target = Target("table", target.place[:-1], target.place[-1])
    if kind in ("index", "trigger") and verb == "create" and "on" in name:
        yield _named("table", name[name.index("on") + 1 :])
    else:
        yield target._replace(
            is_made=verb == "create", place=("temp",) if is_temporary else target.place
        )


def _after(words: list[str], skipped: Collection[str]) -> list[str]:
    return words[next((n for n, word in enumerate(words) if word not in skipped), len(words)) :]


def _named(kind: str, words: list[str]) -> Target:
    """The dotted name that the words begin with."""
    if not words or words[0] in _NEVER_A_TARGET:
        return Target(kind, (), "")
    parts = words[:1]
    while words[2 * len(parts) - 1 : 2 * len(parts)] == ["."] and words[2 * len(parts) :]:
        parts.append(words[2 * len(parts)])
    *place, name = (p[1:-1].replace(2 * p[0], p[0]) if p[0] in "\"'" else p for p in parts)
    return Target(kind, tuple(place), name)
