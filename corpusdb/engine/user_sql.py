"""The user's own SQL, which goes to DuckDB untouched."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import duckdb

from corpusdb.commands import Option, command
from corpusdb.engine.connection import Connection, translated_errors
from corpusdb.engine.store import BATCH_ROWS, Store
from corpusdb.errors import CorpusdbError
from corpusdb.result import Result

if TYPE_CHECKING:
    import pandas as pd

_READS = {"SELECT", "EXPLAIN", "SET", "VARIABLE_SET", "EXPORT"}
_SETS_VARIABLE = re.compile(r"(?:--.*\n|\s)*+(RE)?SET\s+VARIABLE\b", re.IGNORECASE)
_TEMPORARIES = """
SELECT 1 FROM information_schema.tables WHERE table_catalog = 'temp'
UNION ALL SELECT 1 FROM duckdb_variables()
UNION ALL SELECT 1 FROM duckdb_databases()
WHERE NOT internal AND database_name <> current_database()
"""
# Listing the functions is slow, so it is done only after a statement that may have made one.
_MACROS = "UNION ALL SELECT 1 FROM duckdb_functions() WHERE database_name = 'temp'"


@command(writes=True)
def sql(store: Store, query: Annotated[str, Option(stdin=True)]) -> Result:
    """Run SQL, and give the rows of its last statement.

    Several writes are one transaction. On the command line, a QUERY of - is standard input.

    Examples:
      corpusdb sql "select lemma, count(*) from tokens where feats['Number'] = 'Plur' group by all"
    """
    with translated_errors():
        statements = duckdb.extract_statements(query)
    if not statements:
        return Result([], [])
    kinds = {statement.type.name for statement in statements}
    # A variable lives in its connection, which must then be able to write as well.
    sets_variable = any(_SETS_VARIABLE.match(statement.query) for statement in statements)
    only_reads = kinds <= _READS and not sets_variable
    # A read-only file can still take temporary tables, and DuckDB refuses the rest.
    writable = not only_reads and store.can_write
    with ExitStack() as session:
        connection = session.enter_context(store.reading(writable=writable))
        if not only_reads:
            session.callback(_note_what_stays, store, connection, query)
        if store.user_transaction and "TRANSACTION" in kinds:
            _refuse_empty_commit(connection, statements[0].query)
        has_own_transaction = "TRANSACTION" in kinds or store.user_transaction
        if writable and len(statements) > 1 and not has_own_transaction:
            session.enter_context(store.writing())
        for statement in statements[:-1]:
            connection.execute(statement).fetchall()
        connection.execute(statements[-1])
        store.user_settings += [
            statement.query
            for statement in statements
            if statement.type.name == "SET" and not _SETS_VARIABLE.match(statement.query)
        ]
        columns = [column[0] for column in connection.description or ()]
        if only_reads and not statements[-1].type.name.endswith("SET"):
            return _streamed(connection, columns, session.pop_all())
        rows = connection.fetchall()
        return (
            Result(columns, rows)
            if rows or columns not in (["Success"], ["Count"])
            else Result([], [])
        )


def only_query(text: str) -> str:
    """The text without its semicolon, if it is a single query."""
    with translated_errors():
        statements = duckdb.extract_statements(text)
    if [statement.type.name for statement in statements] != ["SELECT"]:
        raise CorpusdbError("Give one SELECT query.")
    data = bytearray(text.encode())
    for offset, _ in duckdb.tokenize(text):
        if data[offset] == ord(";"):
            data[offset] = ord(" ")
    return data.decode() + "\n"


def write_parquet(store: Store, query: str, path: Path) -> None:
    with store.reading() as connection:
        connection.sql(query).write_parquet(str(path))


def _streamed(connection: Connection, columns: list[str], session: ExitStack) -> Result:
    def rows() -> Iterator[tuple[Any, ...]]:
        with session:
            session.callback(connection.abort)
            yield ()
            while batch := connection.fetchmany(BATCH_ROWS):
                yield from batch

    def frame() -> "pd.DataFrame":
        with session:
            return connection.df()

    # Once started, the generator ends the session even if its rows are never read.
    stream = rows()
    next(stream)
    return Result(columns, stream, frame=frame)


def _refuse_empty_commit(connection: Connection, statement: str) -> None:
    """After an error DuckDB takes COMMIT for ROLLBACK, and says nothing."""
    if re.match(r"(?:\s|--.*\n|/\*(?s:.*?)\*/)*+(?:commit|end)\b", statement, re.I):
        try:
            connection.execute("SELECT 1").fetchall()
        except duckdb.TransactionException:
            connection.rollback()
            raise CorpusdbError(
                "Nothing was committed: an earlier error ended the transaction."
            ) from None


def _note_what_stays(store: Store, connection: Connection, query: str) -> None:
    """Keep the file open under the user's transaction or temporary tables."""
    with suppress(duckdb.Error):
        connection.abort()
    try:
        ids = [connection.execute("SELECT txid_current()").fetchall() for _ in range(2)]
    except duckdb.TransactionException:
        store.user_transaction = True
        return
    store.user_transaction = ids[0] == ids[1]
    has_macros = store.user_temporaries or re.search("macro|function", query, re.IGNORECASE)
    found = connection.execute(_TEMPORARIES + (_MACROS if has_macros else "")).fetchall()
    store.user_temporaries = bool(found)
