"""The two sides of a yes/no question, each with a few sentences and the way to all of them."""

from typing import NamedTuple

from corpusdb.query.matches import Matches
from corpusdb.web.hits import Hit, hits_of
from corpusdb.web.pages import address
from corpusdb.web.tables import Table, laid_out

SHOWN = 3


class Side(NamedTuple):
    heading: str
    total: int
    link: str
    hits: list[Hit]
    table: Table | None = None
    """In place of `hits`, for discourse relations."""


def side_of(heading: str, matches: Matches, total: int) -> Side:
    link = search_for(matches, _view="trees")
    if not total:
        return Side(heading, 0, link, [])
    if matches.question.kind.listing:
        found = matches.page(SHOWN, shortest=True)
        return Side(heading, total, link, [], laid_out(found, list(found.rows)))
    # The very shortest sentences are mostly fragments.
    return Side(
        heading, total, link, hits_of(matches, SHOWN, total // 32, trees=True, sort="length")
    )


def search_for(matches: Matches, **more: object) -> str:
    """The address of exactly these matches."""
    selection = matches.question.selection
    return address(
        "/search",
        request=matches.question.scope_text,
        corpus=None if selection.is_everything else [corpus.name for corpus in selection.corpora],
        enhanced=selection.enhanced,
        **more,
    )
