"""Persistent views that corpusdb makes, which never take the place of the user's own."""

from collections.abc import Sequence

from corpusdb.engine.store import Store
from corpusdb.engine.text import Query, as_text, identifier, literal
from corpusdb.errors import CorpusdbError

# Replacing a view drops its comment, so a view that the user has redefined is no longer ours.
_COMMENT = "Made by corpusdb for {owner}."


def comments_on(store: Store, name: str) -> list[str | None]:
    """One for each table or view of this name."""
    here = "database_name = current_database() AND schema_name = 'main'"
    wanted = f"lower({literal(name)})"
    return store.column(
        f"SELECT comment FROM duckdb_tables() WHERE {here} AND lower(table_name) = {wanted} "
        f"UNION ALL SELECT comment FROM duckdb_views() WHERE {here} AND lower(view_name) = {wanted}"
    )


def is_free(store: Store, name: str, owner: str) -> bool:
    """Whether nothing has this name but a view made for the same owner."""
    if not (comments := comments_on(store, name)):
        return ("table", name.lower()) not in store.user.temporaries
    return all(comment == _COMMENT.format(owner=owner) for comment in comments)


def create_view(
    store: Store,
    name: str,
    query: Query,
    owner: str,
    definition: str | None = None,
    corpora: Sequence[str] | None = None,
) -> None:
    if not is_free(store, name, owner):
        raise CorpusdbError(f"A table or view called {name} exists already. Choose another name.")
    values = ", ".join(map(literal, (name, owner, definition, corpora)))
    store.execute(
        f"CREATE OR REPLACE VIEW {identifier(name)} AS {as_text(query)};"
        f"COMMENT ON VIEW {identifier(name)} IS {literal(_COMMENT.format(owner=owner))};"
        f"DELETE FROM saved_views WHERE lower(name) = lower({literal(name)});"
        f"INSERT INTO saved_views VALUES ({values})"
    )


def drop_views(store: Store, owner: str) -> None:
    for name in store.column(f"SELECT name FROM saved_views WHERE owner = {literal(owner)}"):
        if is_free(store, name, owner):
            store.execute(f"DROP VIEW IF EXISTS {identifier(name)}")
    store.execute(f"DELETE FROM saved_views WHERE owner = {literal(owner)}")


def drop_request(store: Store, name: str) -> None:
    if not is_saved(store, name):
        raise CorpusdbError(f"No request is saved as {name}. The table `saved_views` lists them.")
    drop_views(store, owner_of_request(name))


def owner_of_request(name: str) -> str:
    return f"the request {name.lower()}"


def is_saved(store: Store, name: str) -> bool:
    return bool(store.rows(f"FROM saved_views WHERE owner = {literal(owner_of_request(name))}"))
