"""One box for words or a request: its matches, their groups, and the way to any number's own."""

import json
from collections import Counter
from typing import cast, get_args

from flask import Blueprint, redirect, request
from werkzeug import Response

from corpusdb.engine.corpora import Corpus
from corpusdb.errors import CorpusdbError
from corpusdb.query.concordance import Sort
from corpusdb.query.matches import Matches
from corpusdb.request.keys import UNDEFINED
from corpusdb.result import Result
from corpusdb.web import groups
from corpusdb.web.calls import Call
from corpusdb.web.hits import hits_of
from corpusdb.web.pages import Page, listed, page_number, page_of
from corpusdb.web.sides import search_for
from corpusdb.web.tables import Paging, download, laid_out
from corpusdb.web.views.completion import vocabulary
from corpusdb.web.workbench import bench

pages = Blueprint("search", __name__)

LINES, TREES = 50, 10
_MOST_CONTEXT = 10
_MOST_OUTCOMES = 30
_SNIPPETS = {
    "A tag": "pattern { X [upos=ADJ] }",
    "A feature": "pattern { X [upos=NOUN, Number=Plur] }",
    "A relation": "pattern { V -[SUBJECT]-> S }",
    "Word order": "pattern { V -[SUBJECT]-> S; V << S }",
    "Any relation": "pattern { e: N -> A; N [upos=NOUN]; A [upos=ADJ] }",
    "Neighbours": "pattern { A [upos=ADJ]; N [upos=NOUN]; A < N }",
    "Something absent": "pattern { V [upos=VERB] }\nwithout { V -[SUBJECT]-> S }",
    "Disagreement": "pattern { V -[SUBJECT]-> S; V.Number <> S.Number }",
    "Crossing arcs": "global { is_not_projective }",
}


@pages.get("/search")
def search() -> Response:
    text, keys = request.args.get("request", ""), list(dict.fromkeys(listed("by")))[:2]
    with page_of("search.html", text=text, keys=keys) as page, bench().reader.reading():
        page.show(snippets=_snippets(page.values["corpora"]))
        if text.strip():
            call = Call.from_form("count", by=keys, cross=None, explain=None)
            counted = call.run()
            assert counted.behind
            matches = cast(Matches, counted.behind({}, False))
            counts: Counter[str] = Counter()
            for row in counted.rows:
                counts[row[0]] += row[len(keys) + 1]
            known = vocabulary().names("node")[:30] if keys else []
            features = [name for name in known if name[0].isupper()]
            page.show(
                counts=counts,
                question=matches.question,
                is_plain=any(note.startswith("In Grew") for note in counted.notes),
                further=_further(matches),
                likely_keys=groups.likely_keys(matches.question.scope, features),
            )
            if counts.total() and keys:
                _show_groups(page, call, counted, keys)
            elif counts.total():
                _show_matches(page, matches, counts)
    return page.respond()


def _show_matches(page: Page, matches: Matches, counts: Counter[str]) -> None:
    is_trees = request.args.get("_view") == "trees"
    size = TREES if is_trees else LINES
    offset = (page_number() - 1) * size
    context = min(max(request.args.get("context", 0, type=int), 0), _MOST_CONTEXT)
    sort = next((each for each in get_args(Sort) if each == request.args.get("sort")), None)
    total = counts.total()
    if matches.question.kind.listing:
        found = matches.page(size, offset, context=context, tree=is_trees)
        page.show(table=laid_out(found, list(found.rows)))
    else:
        near, start = (matches, offset) if sort else _near(matches, counts, offset, size)
        page.show(hits=hits_of(near, size, start, trees=is_trees, context=context, sort=sort))
    call = Call.from_form("find", sort=sort, context=context or None)
    page.show(
        paging=Paging(page_number(), size, offset + size < total, total),
        calls=[call],
        downloads={
            "Excel": call.at(_format="xlsx"),
            "TSV": call.at(_format="tsv"),
            "CoNLL-U": call.at(conllu=True, _format="conllu"),
        },
    )


def _near(matches: Matches, counts: Counter[str], offset: int, size: int) -> tuple[Matches, int]:
    """In text order, only the corpora that a page falls in need be searched again."""
    selection, kept, skipped, seen = matches.question.selection, [], 0, 0
    for corpus in sorted(selection.corpora, key=lambda corpus: corpus.id):
        if seen + counts[corpus.name] <= offset:
            skipped += counts[corpus.name]
        elif seen < offset + size and counts[corpus.name]:
            kept.append(corpus)
        seen += counts[corpus.name]
    if not kept:
        return matches, offset
    return Matches(matches.store, matches.question.on(selection.only(*kept))), offset - skipped


def _show_groups(page: Page, call: Call, counted: Result, keys: list[str]) -> None:
    is_table = request.args.get("_view") == "table"
    most = groups.MOST_COLUMNS if is_table else groups.MOST_COLOURS
    outcomes: Counter[object] = Counter()
    for row in counted.rows if len(keys) == 1 else ():
        outcomes[row[1]] += row[2] * (row[1] not in (None, UNDEFINED))
    page.show(
        groups=groups.groups_of(counted, call, keys, most),
        outcomes={v: groups.in_words(v) for v, n in outcomes.most_common(_MOST_OUTCOMES) if n},
        calls=[call],
        downloads={"Excel": call.at(_format="xlsx"), "TSV": call.at(_format="tsv")},
    )


def _further(matches: Matches) -> dict[str, str]:
    """Other commands, on the words that matched."""
    question = matches.question
    if not question.words or question.kind.listing:
        return {}
    node, text = question.words[0], request.args["request"]
    slot = question.words[-1] if question.words[1:] else None
    links = {"Collocates": Call.from_form("collocates", slot=slot, sort=None).at()}
    return links


def _snippets(corpora: list[Corpus]) -> dict[str, str]:
    chosen = [corpus for corpus in corpora if corpus.name in listed("corpus")] or corpora
    labels = sorted({"subj" if corpus.scheme == "sud" else "nsubj" for corpus in chosen})
    subject = f"1={'|'.join(labels)}"
    return {name: text.replace("SUBJECT", subject) for name, text in _SNIPPETS.items()}


@pages.get("/behind/<path:name>")
def behind(name: str) -> Response:
    """The sentences behind a row of any command."""
    call = Call.from_form(name)
    with page_of("behind.html", call=call) as page:
        result = call.run()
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
