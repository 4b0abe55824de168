"""Changing all that belongs to a corpus, a run or a model, in whichever tables.

The line `-- Owned by: run, corpus` above a table in sql/schema/ names the columns that say whose
a row is. A row goes with any of its owners.
"""

from collections.abc import Collection

from corpusdb.engine.schema import owners
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, identifier, literal


def delete_owned(store: Store, **chosen: Collection[object]) -> None:
    """As in `delete_owned(store, run=[3, 4])`. Call it while writing."""
    for column, values in chosen.items():
        for table in _owned_by(column) if values else ():
            store.execute(f"DELETE FROM {table} WHERE {among(column, values)}")


def update_owned(store: Store, column: str, value: object, **chosen: Collection[object]) -> None:
    """Set a column in the owners' rows, in each table that has it."""
    having = store.column(
        "SELECT table_name FROM duckdb_columns() WHERE database_name = current_database() "
        f"AND schema_name = 'main' AND column_name = {literal(column)}"
    )
    change = f"SET {identifier(column)} = {literal(value)}"
    for owner, values in chosen.items():
        for table in filter(having.__contains__, _owned_by(owner)):
            store.execute(f"UPDATE {table} {change} WHERE {among(owner, values)}")


def _owned_by(column: str) -> list[str]:
    tables = [table for table, columns in owners().items() if column in columns]
    assert tables, f"no table is owned by {column}"
    return tables
