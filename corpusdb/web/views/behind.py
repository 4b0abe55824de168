"""From a number of any command to its sentences."""

import json

from flask import Blueprint, redirect, request
from werkzeug import Response

from corpusdb.errors import CorpusdbError
from corpusdb.query.matches import Matches
from corpusdb.result import Result
from corpusdb.web.calls import Call
from corpusdb.web.pages import page_number, page_of
from corpusdb.web.sides import search_for
from corpusdb.web.tables import Paging, download, laid_out

pages = Blueprint("behind", __name__)

LINES = 50


@pages.get("/behind/<path:name>")
def behind(name: str) -> Response:
    """The sentences behind a row of any command."""
    call = Call.from_form(name)
    with page_of("behind.html", call=call) as page:
        with call.running() as result:
            if not result.behind:
                raise CorpusdbError(f"The rows of {call.command.name} lead to no sentences.")
            row = _row(result)
        try:
            evidence = result.behind(row, "_exceptions" in request.args)
        except (KeyError, TypeError, ValueError):
            raise CorpusdbError("This address names no row of that result.") from None
        if isinstance(evidence, Matches):
            return redirect(search_for(evidence, _view=request.args.get("_view")), 303)
        if "_format" in request.args:
            return download(evidence.page(), "sentences")
        offset = (page_number() - 1) * LINES
        found = evidence.page(LINES, offset)
        table = laid_out(found, list(found.rows))
        has_next = bool(list(evidence.page(1, offset + LINES).rows))
        table.paging = Paging(page_number(), LINES, has_next)
        page.show(table=table, notes=found.notes, row=json.loads(request.args.get("_row", "{}")))
    return page.respond()


def _row(result: Result) -> dict[str, object]:
    """The whole row, where the address has it as a summary showed it."""
    try:
        row = dict(json.loads(request.args.get("_row", "{}")).items())
    except (AttributeError, ValueError):
        raise CorpusdbError("This address names no row.") from None
    records = result.records() if result.summary and row else []
    whole = next((r for r in records if all(r.get(k, v) == v for k, v in row.items())), {})
    return whole | row
