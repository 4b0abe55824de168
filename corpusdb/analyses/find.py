"""The `find` command."""

import re
from typing import Annotated

from corpusdb.commands import Explain, Names, Option, Where, command
from corpusdb.engine.corpora import as_list
from corpusdb.engine.store import Store
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.matches import Matches
from corpusdb.query.question import parse_any_key
from corpusdb.query.requests import OneRequest, reads_requests
from corpusdb.query.selection import explained
from corpusdb.query.sentences import conllu_of
from corpusdb.request.parser import parse_request
from corpusdb.request.syntax import Key
from corpusdb.result import Kind, Result

Columns = Annotated[
    Names,
    Option("KEYS", "Columns to add, such as X.lemma,e.label,meta.speaker.", aliases=("--column",)),
]


@command
@reads_requests
def find(
    store: Store,
    request: OneRequest,
    *,
    columns: Columns = (),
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
    """List the matches of a request in their sentences.

    Examples:
      corpusdb find 'pattern { V -[1=subj]-> S; V << S }' --sample 10
      corpusdb find 'pattern { e: N -> A; A [upos=ADJ] }' --columns A.lemma,e.label --format csv
      corpusdb find 'pattern { N -[mod@relcl]-> V }' --limit 1 --tree
    """
    scope, keys = parse_request(request), parse_columns(columns)
    with store.reading():
        matches = Matches.of(store, scope, where)
        if explain or conllu or tokenlists:
            query = matches.page_query(limit, columns=keys, sample=sample, seed=seed)
            if explain:
                return explained(store, query)
            blocks = ([block] for block in conllu_of(store, matches.sentences(query)))
            found = Result(["conllu"], blocks, kinds={"conllu": Kind.DOCUMENT})
            if tokenlists:
                from corpusdb.formats.tokenlists import to_tokenlists

                found.value = to_tokenlists([block for (block,) in blocks])
        else:
            found = matches.page(
                limit, context=context, tree=tree, columns=keys, sample=sample, seed=seed
            )
        diagnose(matches, list(keys.values()))
    return found


def parse_columns(columns: Names) -> dict[str, Key]:
    """Keys, given one by one or joined by commas.

    >>> list(parse_columns("X.lemma,length(X,Y)"))
    ['X.lemma', 'length(X,Y)']
    """
    names, depth = [], 0
    for text in as_list(columns):
        names.append("")
        for character in re.findall(r'"(?:[^"\\]|\\.)*"|.', text, re.DOTALL):
            depth += (character in "([{") - (character in ")]}")
            if character == "," and not depth:
                names.append("")
            else:
                names[-1] += character
    return {name.strip(): parse_any_key(name) for name in names if name.strip()}
