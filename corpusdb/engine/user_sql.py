"""The user's own SQL, which goes to DuckDB untouched, on a connection of its own."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import duckdb

from corpusdb.commands import Option, command
from corpusdb.engine import guard, schema
from corpusdb.engine.connection import Connection, running, transaction, translated_errors
from corpusdb.engine.guard import Target
from corpusdb.engine.sharing import Hold
from corpusdb.engine.store import Store, fetched
from corpusdb.errors import CorpusdbError, warn
from corpusdb.result import Kind, Result

if TYPE_CHECKING:
    import pandas as pd

# PIVOT is several statements to DuckDB.
_QUERIES = {"SELECT", "EXPLAIN", "EXPORT", "MULTI"}
_MAY_WRITE_UNNAMED = {"TRANSACTION", "EXECUTE", "VACUUM", "ANALYZE"}
_WRITES_UNNAMED = re.compile(r"\b(checkpoint|nextval|import\s+database)\b", re.IGNORECASE)
_PLAN = {"explain_value": Kind.DOCUMENT}
_START = r"(?:\s|--.*\n|/\*(?s:.*?)\*/)*+"
_SETS_VARIABLE = re.compile(rf"{_START}(RE)?SET\s+VARIABLE\b", re.IGNORECASE)


@command(writes=True)
def sql(store: Store, query: Annotated[str, Option(stdin=True)]) -> Result:
    """Run SQL, and give the rows of its last statement.

    Several writes are one transaction. corpusdb's own tables can only be read. On the command
    line, a QUERY of - is standard input.

    Examples:
      corpusdb sql "select lemma, count(*) from tokens where feats['Number'] = 'Plur' group by all"
    """
    statements = _statements(query)
    if not statements:
        return Result([], [])
    written = [guard.targets(statement.query) for statement in statements]
    kinds = {statement.type.name for statement in statements}
    only_reads = kinds <= _QUERIES and not any(written)
    if is_write := _writes_to_file(store, written):
        store.refuse_if_read_only()
    may_write = bool(kinds & _MAY_WRITE_UNNAMED or _WRITES_UNNAMED.search(query))
    writable = is_write or (may_write and store.can_write)
    user = store.user
    with ExitStack() as session:
        shared = session.enter_context(store.holding(hold := Hold(writable)))
        connection = session.enter_context(user.cursor(shared, only_reads))
        if not only_reads:
            session.callback(user.note_what_stays, shared, query, store.can_write)
        if user.in_transaction and "TRANSACTION" in kinds:
            _refuse_empty_commit(connection, statements[0].query)
        has_own_transaction = "TRANSACTION" in kinds or user.in_transaction
        if any(written) and len(statements) > 1 and not has_own_transaction:
            session.enter_context(transaction(connection))
        for statement, targets in zip(statements, written, strict=True):
            for target in targets:
                if statement is not statements[0] and guard.is_ours(target):
                    user.note_temporaries(shared, query)
                guard.refuse_if_ours(connection, shared.catalog, target, user.temporaries)
            with running(connection):
                connection.execute(statement)
                columns = [column[0] for column in connection.description or ()]
                if only_reads and statement is statements[-1]:
                    break
                rows = connection.fetchall()
            if statement.type.name == "SET" and not _SETS_VARIABLE.match(statement.query):
                user.settings.append(statement.query)
        if only_reads:
            return _streamed(connection, columns, hold, session.pop_all())
    for target in filter(guard.is_ours, (target for targets in written for target in targets)):
        if target.is_made and (target.kind, target.name) in user.temporaries:
            warn(
                f"The temporary {target.name} hides corpusdb's own from your SQL, and from the "
                "views that it reads. Commands are not affected."
            )
    is_silent = not rows and columns in (["Success"], ["Count"])
    changed = rows[0][0] if rows and columns == ["Count"] and written[-1] else None
    return Result([], []) if is_silent else Result(columns, rows, written=changed)


def user_rows(store: Store, query: str) -> list[tuple[Any, ...]]:
    """A query of ours that must see what the user's SQL sees, temporary tables included."""
    return list(map(tuple, sql(store, query).rows))


def only_query(text: str) -> str:
    """The text without its semicolon, if it is a single query."""
    if [statement.type.name for statement in _statements(text)] != ["SELECT"] or guard.targets(
        text
    ):
        raise CorpusdbError("Give one SELECT query.")
    data = bytearray(text.encode())
    for offset, _ in duckdb.tokenize(text):
        if data[offset] == ord(";"):
            data[offset] = ord(" ")
    return data.decode() + "\n"


def write_parquet(store: Store, query: str, path: Path) -> None:
    """The rows of a query of the user's."""
    with (
        store.holding(Hold()) as shared,
        store.user.cursor(shared, only_reads=True) as connection,
        running(connection),
    ):
        connection.sql(query).write_parquet(str(path))


def _statements(text: str) -> "list[duckdb.Statement]":
    try:
        text.encode()
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise CorpusdbError(f"Line {line} of the SQL is not UTF-8.") from None
    with translated_errors():
        return schema.statements_in(text)


def _writes_to_file(store: Store, written: list[list[Target]]) -> bool:
    temporaries = set(store.user.temporaries)
    for target in (target for targets in written for target in targets):
        if target.is_temporary(temporaries):
            temporaries.add((target.kind, target.name))
        elif target.kind != "database" and target.place[:1] not in (("memory",), *_others(store)):
            return True
    return False


def _others(store: Store) -> list[tuple[str]]:
    return [(name.lower(),) for kind, name in store.user.temporaries if kind == "database"]


def _streamed(connection: Connection, columns: list[str], hold: Hold, session: ExitStack) -> Result:
    def frame() -> "pd.DataFrame":
        with session, running(connection):
            return connection.df()

    return Result(columns, fetched(connection, hold, session), frame=frame, kinds=_PLAN)


def _refuse_empty_commit(connection: Connection, statement: str) -> None:
    """After an error DuckDB takes COMMIT for ROLLBACK, and says nothing."""
    if re.match(rf"{_START}(?:commit|end)\b", statement, re.IGNORECASE):
        try:
            connection.execute("SELECT 1").fetchall()
        except duckdb.TransactionException:
            connection.rollback()
            raise CorpusdbError(
                "Nothing was committed: an earlier error ended the transaction."
            ) from None
