"""Bringing a file to the present format, in one transaction, with all that the user keeps in it."""

import re

from corpusdb.engine import schema
from corpusdb.engine.connection import Connection, scratch, transaction
from corpusdb.engine.naming import free_name
from corpusdb.engine.text import identifier, literal, script, without_ctes
from corpusdb.errors import warn

_HERE = "WHERE database_name = current_database() AND schema_name = 'main'"
_TABLES = f"""
SELECT lower(table_name), 'TABLE', comment FROM duckdb_tables() {_HERE}
UNION ALL SELECT lower(view_name), 'VIEW', comment FROM duckdb_views() {_HERE} AND NOT internal
"""
_MACROS = f"""
SELECT lower(function_name), list(
    '(' || array_to_string(parameters, ', ') || ') AS '
    || if(function_type = 'table_macro', 'TABLE ', '') || macro_definition)
FROM duckdb_functions() {_HERE} GROUP BY 1
"""


def upgrade(connection: Connection, version: int) -> None:
    """From this version, which is 0 for an empty file."""
    renamed = []
    with transaction(connection):
        if version == 0:
            connection.execute(schema.whole_script())
        else:
            steps = [script(f"migrations/{n}.sql") for n in range(version + 1, schema.VERSION + 1)]
            renamed = _set_aside(connection, _had(steps[0]))
            connection.execute("\n".join(steps))
            _define_afresh(connection)
        if version == 1:
            _mend_feature_views(connection)
            connection.execute(script("expressions.sql"))
        connection.execute(
            f"DELETE FROM corpusdb_format; INSERT INTO corpusdb_format VALUES ({schema.VERSION})"
        )
    for old, new in renamed:
        warn(f"The upgraded database needs the name {old}, so yours is now called {new}.")


def _had(migration: str) -> set[str]:
    """The names that were ours before a migration, which it lists."""
    return set(" ".join(re.findall(r"^-- Had: (.*)", migration, re.MULTILINE)).split())


def _set_aside(connection: Connection, had: set[str]) -> list[tuple[str, str]]:
    """Rename what the user has under a name that the schema now takes."""
    tables = {name: rest for name, *rest in connection.execute(_TABLES).fetchall()}
    macros = dict(connection.execute(_MACROS).fetchall())
    renamed = []
    for verb, kind, name, *_ in schema.definitions():
        taken = macros if kind == "MACRO" else tables
        if verb != "CREATE" or name not in taken:
            continue
        # Each of our views has a comment, which replacing it drops.
        is_replaced = kind == "VIEW" and (tables[name][0] != kind or not tables[name][1])
        if name in had and not is_replaced:
            continue
        new = free_name(f"my_{name}", lambda free: free not in {*tables, *macros}, "_")
        if kind == "MACRO":
            connection.execute(f"CREATE MACRO {new}{', '.join(macros[name])}")
        else:
            connection.execute(f"ALTER {tables[name][0]} {name} RENAME TO {new}")
            connection.execute(
                "UPDATE saved_views SET name = $1 WHERE lower(name) = $2", [new, name]
            )
        renamed.append((name, new))
    return renamed


def _define_afresh(connection: Connection) -> None:
    """Views, macros and comments hold no rows, so no migration has to repeat them."""
    with scratch() as new:
        wanted = dict(new.execute(schema.whole_script()).execute(_MACROS).fetchall())
    stored = dict(connection.execute(_MACROS).fetchall())
    for verb, kind, name, text, _ in schema.definitions():
        # A macro cannot be replaced while a column of the user's is computed with it.
        if verb != "CREATE":
            connection.execute(text)
        elif kind == "VIEW" or (kind == "MACRO" and stored.get(name) != wanted[name]):
            connection.execute(text.replace("CREATE", "CREATE OR REPLACE", 1))


def _mend_feature_views(connection: Connection) -> None:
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
