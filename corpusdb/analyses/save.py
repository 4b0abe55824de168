"""The `save` command: requests as views."""

import dataclasses
from collections.abc import Mapping
from typing import Annotated

from sqlglot import exp

from corpusdb.commands import Where, command
from corpusdb.engine.store import Store
from corpusdb.engine.views import create_view, is_saved, owner_of_request
from corpusdb.errors import CorpusdbError
from corpusdb.query.columns import Column, Columns, column_value, keys_among, parse_columns
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.matches import Matches
from corpusdb.query.requests import OneRequest, reads_requests
from corpusdb.request import build as sql
from corpusdb.request.compiler import Match
from corpusdb.request.joins import Names
from corpusdb.request.parser import parse_request
from corpusdb.result import Result


@command(writes=True)
@reads_requests
def save(
    store: Store,
    name: Annotated[str, "The name of the view."],
    request: OneRequest,
    *,
    columns: Columns = (),
    replace: Annotated[bool, "Replace a request saved under this name."] = False,
    where: Where,
) -> Result:
    """Save a request as a view with a row per match, to join in SQL.

    Examples:
      corpusdb save subjects 'pattern { V -[1=subj]-> S }'
      corpusdb sql 'select S_upos, count(*) from subjects group by all'
    """
    scope, keys = parse_request(request), parse_columns(columns)
    if not name.strip():
        raise CorpusdbError("A view needs a name.")
    with store.writing():
        if is_saved(store, name) and not replace:
            raise CorpusdbError(
                f"A request is already saved as {name}. Use --replace to replace it."
            )
        matches = Matches.of(store, scope, where)
        selection, found = matches.question.selection, matches.count()
        # By name rather than by number, so that the view follows a corpus that is replaced.
        match = dataclasses.replace(selection, is_everything=True).match(scope)
        chosen = _view_columns(match, keys)
        names = [corpus.name for corpus in selection.corpora] if where.names_corpora else None
        if names:
            match.joins.conditions.append(sql.among(match.corpus()["corpus"], names))
        create_view(store, name, match.select(chosen), owner_of_request(name), request, names)
        diagnose(matches, keys_among(keys), {corpus for (corpus,) in found})
    return Result(
        ["view", "matches", "columns"],
        [[name, sum(found.values()), ", ".join(chosen)]],
        behind=lambda *_: matches.in_corpus(),
    )


def _view_columns(match: Match, keys: Mapping[str, Column]) -> dict[str, exp.Expr]:
    columns: list[tuple[str, exp.Expr]] = [
        ("corpus", match.corpus()["corpus"]),
        ("sent_id", match.sentences()["sent_id"]),
        ("sentence", match.home["sentence"]),
    ]
    for name, node in match.nodes.items():
        kind = match.kinds[name]
        columns.append((name, node[kind.identity]))
        columns += [(f"{name}_{column}", node[column]) for column in kind.view_columns]
    columns += [(f"{name}_label", edge.labels["deprel"]) for name, edge in match.edges.items()]
    columns += [(name, column_value(match, key)) for name, key in keys.items()]
    unique = Names()
    return {unique.fresh(name): value for name, value in columns}
