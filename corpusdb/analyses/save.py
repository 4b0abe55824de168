"""Requests saved as views."""

from typing import Unpack

from corpusdb.analyses.find import match_columns
from corpusdb.engine.corpora import Names, as_list
from corpusdb.engine.store import Store
from corpusdb.engine.text import identifier, literal
from corpusdb.engine.views import create_view, drop_views
from corpusdb.errors import CorpusdbError
from corpusdb.query.selection import Selection, Where, select
from corpusdb.query.vocabulary import warn_of_unknown
from corpusdb.request import build as sql
from corpusdb.request.parser import parse_request
from corpusdb.result import Result


def save(
    store: Store,
    name: str,
    request: str,
    *,
    columns: Names = None,
    replace: bool = False,
    **where: Unpack[Where],
) -> Result:
    """Save a request as a view with one row per match, to join in SQL like any table."""
    parsed = parse_request(request)
    if not name.strip():
        raise CorpusdbError("A view needs a name.")
    with store.writing():
        if _is_saved(store, name) and not replace:
            raise CorpusdbError(
                f"A request is already saved as {name}. Use --replace to replace it."
            )
        selection = select(store, **where)
        # By name rather than by number, so that the view follows a corpus that is replaced.
        match = Selection((), selection.subcorpus, selection.enhanced, True).match(parsed)
        chosen = match_columns(match, as_list(columns))
        names = None if selection.is_everything else [c.name for c in selection.corpora]
        if names:
            match.joins.conditions.append(sql.among(match.corpus()["corpus"], names))
        create_view(store, name, sql.to_sql(match.select(chosen)), _owner(name), request, names)
        matches = store.value(f"SELECT count(*) FROM {identifier(name)}")
        warn_of_unknown(store, selection, parsed)
    return Result(["view", "matches", "columns"], [[name, matches, ", ".join(chosen)]])


def drop_request(store: Store, name: str) -> None:
    if not _is_saved(store, name):
        raise CorpusdbError(f"No request is saved as {name}. The table `saved_views` lists them.")
    drop_views(store, _owner(name))


def _owner(name: str) -> str:
    return f"the request {name.lower()}"


def _is_saved(store: Store, name: str) -> bool:
    return bool(store.rows(f"FROM saved_views WHERE owner = {literal(_owner(name))}"))
