"""The `find` command."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Annotated, Any

from corpusdb.commands import Explain, Option, Where, command
from corpusdb.engine.store import Store
from corpusdb.query.columns import Columns, keys_among, parse_columns
from corpusdb.query.concordance import PARTS, Sort
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.matches import Matches
from corpusdb.query.requests import OneRequest, reads_requests
from corpusdb.query.selection import explained
from corpusdb.query.sentences import as_conllu, conllu_of
from corpusdb.request.parser import parse_request
from corpusdb.result import Result


@command
@reads_requests
def find(
    store: Store,
    request: OneRequest,
    *,
    columns: Columns = (),
    concordance: Annotated[
        bool, Option(help="Align the matches between their contexts.", aliases=("--kwic",))
    ] = False,
    sort: Annotated[
        Sort | None,
        "By a part of the concordance, or by the sentence's length. Default: text order.",
    ] = None,
    context: Annotated[int, Option("N", "Sentences to add on each side.", least=0)] = 0,
    limit: Annotated[int | None, Option("N", "Only the first N matches.", least=0)] = None,
    sample: Annotated[
        int | None, Option("N", "N random matches from each corpus.", least=0)
    ] = None,
    seed: Annotated[int, "Another seed draws another sample."] = 0,
    tree: Annotated[bool, "Draw each match as a tree."] = False,
    conllu: Annotated[bool, "Give each matching sentence once, as CoNLL-U."] = False,
    tokenlists: Annotated[
        bool,
        Option(
            help="Give those as a list of the `conllu` library's token lists.", python_only=True
        ),
    ] = False,
    where: Where,
    explain: Explain = False,
) -> Result:
    """List the matches of a request, or of words, in their sentences.

    Examples:
      corpusdb find 'le NOUN' --sort right
      corpusdb find 'pattern { V -[1=subj]-> S; V << S }' --sample 10
      corpusdb find 'pattern { e: N -> A; A [upos=ADJ] }' --columns A.lemma,e.label --format csv
      corpusdb find 'pattern { N -[mod@relcl]-> V }' --limit 1 --tree
    """
    scope, keys = parse_request(request), parse_columns(columns)
    with store.reading():
        matches = Matches.of(store, scope, where)
        if explain or conllu or tokenlists:
            query = matches.page_query(limit, columns=keys, sample=sample, seed=seed, sort=sort)
            if explain:
                return explained(store, query)
            found = as_conllu(conllu_of(store, matches.sentences(query)))
            if tokenlists:
                from corpusdb.formats.tokenlists import to_tokenlists

                found.value = to_tokenlists([block for (block,) in found.rows])
        else:
            page = partial(
                matches.page,
                limit,
                context=context,
                tree=tree,
                columns=keys,
                sample=sample,
                seed=seed,
                sort=sort,
                concordance=concordance or sort in PARTS,
            )
            found = page()
            if found.kinds == PARTS:
                # The width of a screen goes to the contexts.
                is_one = len(matches.question.selection.corpora) == 1
                found.summary = _without(page(), ["sent_id", *["corpus"] * is_one])
        diagnose(matches, keys_among(keys))
    return found


def _without(result: Result, names: list[str]) -> Result:
    places = [place for place, name in enumerate(result.columns) if name not in names]

    def rows() -> Iterator[list[Any]]:
        with closing(result):
            yield from ([row[place] for place in places] for row in result.rows)

    return Result([result.columns[place] for place in places], rows(), kinds=result.kinds)
