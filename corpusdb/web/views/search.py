"""One box for words or a request: its matches, their groups, and the way to any number's own."""

import time
from collections import Counter
from dataclasses import fields, replace
from math import inf
from typing import Any, cast, get_args

from flask import Blueprint, request
from werkzeug import Response

from corpusdb.commands import Where
from corpusdb.engine.corpora import Corpus
from corpusdb.errors import RequestError
from corpusdb.query.concordance import Sort
from corpusdb.query.matches import Matches
from corpusdb.query.search import as_request, is_plain
from corpusdb.request.features import is_morphological
from corpusdb.request.keys import UNDEFINED
from corpusdb.request.parser import parse_request
from corpusdb.request.printer import clause_text
from corpusdb.request.syntax import Node
from corpusdb.result import Result
from corpusdb.web import groups, hits, kept
from corpusdb.web.calls import Call
from corpusdb.web.pages import Page, listed, page_number, page_of
from corpusdb.web.tables import PAGE_ROWS, Paging, Table, behind, laid_out, table_of
from corpusdb.web.views.completion import vocabulary
from corpusdb.web.workbench import bench

pages = Blueprint("search", __name__)

LINES, TREES = 50, 10
_COMPANY = ("collocates", "subtrees")
# How long a large corpus is searched before its page is first shown.
FIRST_SECONDS = 0.3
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
    text = request.args.get("request", "").replace("\r\n", "\n")
    keys = list(dict.fromkeys(listed("by")))[:2]
    with page_of("search.html", text=text, keys=keys) as page, bench().reader.reading():
        page.show(snippets=_snippets(page.values["corpora"]))
        if text.strip():
            try:
                _answer(page, keys)
            except RequestError:
                # A mistaken key leaves the form in which to mend it.
                if keys:
                    _count(page, [])
                raise
    return page.respond()


def _answer(page: Page, keys: list[str]) -> None:
    view, deadline = request.args.get("_view", ""), time.monotonic() + FIRST_SECONDS
    if not (keys or view in _COMPANY) and (uncounted := _uncounted(page)):
        return _show_matches(page, uncounted, None, deadline)
    call, counted, matches = _count(page, keys)
    counts = page.values["counts"]
    if not counts.total():
        page.show(calls=[call])
    elif keys:
        _show_groups(page, call, counted, keys)
    elif view in _COMPANY and matches.question.words:
        _show_company(page, matches, view)
    else:
        _show_matches(page, matches, counts)


def _uncounted(page: Page) -> Matches | None:
    """The matches, if the page is to show the first of them now and fetch their number after."""
    call, store = _counting(page, []), bench().reader
    is_first = page_number() == 1 and not request.args.get("sort")
    is_small = sum(corpus.words for corpus in page.values["corpora"]) <= hits.LARGE_WORDS
    if is_small or not is_first or "_total" in request.args or kept.is_kept(call):
        return None
    options = call.command.parameters
    where = Where(**{name: options[name].accept(value) for name, value in _where().items()})
    scope = parse_request(as_request(store, page.values["text"], warns=False))
    matches = Matches.of(store, scope, where)
    if matches.question.kind.listing or not hits.is_large(matches):
        return None
    _show_question(page, matches)
    return matches


def _counting(page: Page, keys: list[str]) -> Call:
    return Call.of("count", request=[page.values["text"]], by=keys, **_where())


def _count(page: Page, keys: list[str]) -> tuple[Call, Result, Matches]:
    call = _counting(page, keys)
    counted = kept.answer(call, call.run, lambda result: len(list(result.rows)))
    assert counted.behind
    matches = cast(Matches, counted.behind({}, False))
    counts: Counter[str] = Counter()
    for row in counted.rows:
        counts[row[0]] += row[len(keys) + 1]
    page.show(counts=counts)
    _show_question(page, matches)
    return call, counted, matches


def _show_question(page: Page, matches: Matches) -> None:
    known = vocabulary().names("node") if page.values["keys"] else []
    features = [name for name in known[:30] if name[0].isupper()]
    features.sort(key=lambda name: not is_morphological(name))
    page.show(
        question=matches.question,
        is_plain=is_plain(page.values["text"]),
        likely_keys=groups.likely_keys(matches.question, features),
    )


def _where() -> dict[str, Any]:
    """The address's choice of sentences. Its other options would change what the rows are."""
    given = Call.from_form("count").given
    return {each.name: given.get(each.name) for each in fields(Where)}


def _show_matches(
    page: Page, matches: Matches, counts: Counter[str] | None, deadline: float = inf
) -> None:
    is_trees = request.args.get("_view") == "trees"
    size = TREES if is_trees else LINES
    offset = (page_number() - 1) * size
    context = min(max(request.args.get("context", 0, type=int), 0), _MOST_CONTEXT)
    sort = next((each for each in get_args(Sort) if each == request.args.get("sort")), None)
    sort = sort if matches.question.words else None
    if matches.question.kind.listing:
        sort = None
        found = matches.page(size, offset, context=context, tree=is_trees)
        page.show(table=_plainer(laid_out(found, list(found.rows)), matches))
    else:
        near, start = (
            _near(matches, counts, offset, size) if counts and not sort else (matches, offset)
        )
        page.show(
            hits=hits.hits_of(
                near, size, start, trees=is_trees, context=context, sort=sort, deadline=deadline
            )
        )
    call = Call.of(
        "find", request=page.values["text"], sort=sort, context=context or None, **_where()
    )
    total = counts.total() if counts else None
    has_next = len(page.values["hits"]) == size if total is None else offset + size < total
    page.show(
        paging=Paging(page_number(), size, has_next, total),
        calls=[call],
        downloads={
            "Excel": call.at(_format="xlsx"),
            "TSV": call.at(_format="tsv"),
            "CoNLL-U": call.at(conllu=True, _format="conllu"),
        },
    )


def _near(matches: Matches, counts: Counter[str], offset: int, size: int) -> tuple[Matches, int]:
    """In text order, only the corpora that a page falls in need be searched again."""
    selection, near, skipped, seen = matches.question.selection, [], 0, 0
    for corpus in sorted(selection.corpora, key=lambda corpus: corpus.id):
        if seen + counts[corpus.name] <= offset:
            skipped += counts[corpus.name]
        elif seen < offset + size and counts[corpus.name]:
            near.append(corpus)
        seen += counts[corpus.name]
    if not near:
        return matches, offset
    return matches.on(selection.only(*near)), offset - skipped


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


def _show_company(page: Page, matches: Matches, name: str) -> None:
    """The collocates of a node, or the subtrees under words like it."""
    scope, words = matches.question.scope, matches.question.words
    node = next((each for each in words if each == request.args.get("slot")), None)
    # Each corpus has a list of its own, so one is shown at a time.
    found_in = [corpus for corpus, n in page.values["counts"].most_common() if n]
    corpus = next((each for each in found_in if each == request.args.get("_in")), found_in[0])
    matches, own = matches.in_corpus(corpus), {"corpus": [corpus], "language": None}
    if name == "collocates":
        # With no slot, one word is sketched by its relations.
        node = node or (None if len(scope.nodes) == 1 else words[-1])
        call = Call.from_form(name, slot=node, sort=None, **own)
    else:
        texts = ((c.name, clause_text(c)) for c in scope.pattern if isinstance(c, Node))
        tested = {n: text.partition(" ")[2] for n, text in texts if "=" in text and n in words}
        head = tested.get(node := node or next(iter(tested), words[0]))
        call = Call.from_form(name, head=head, min_count=2, limit=PAGE_ROWS, **own)
        page.show(head=head)
    page.show(slot=node, shown_corpus=corpus)
    page.show(calls=[call], downloads={"Excel": call.at(_format="xlsx")})
    result = call.run()
    page.show(notes=[note for note in result.notes if not note.startswith("In Grew")])
    if "relation" not in result.columns:
        return page.show(table=_plainer(table_of(result, call), matches))
    sketch: dict[str, list[tuple[dict[str, object], str]]] = {}
    for row in result.records():
        link = behind(call, {key: row[key] for key in ("corpus", "relation", "collocate")})
        sketch.setdefault(row["relation"], []).append((row, link))
    page.show(sketch=sketch)


def _plainer(table: Table, matches: Matches) -> Table:
    """The heading names the corpus, if there is only one."""
    if matches.question.selection.corpora[1:] or table.headings[:1] != [("corpus", False)]:
        return table
    return replace(table, headings=table.headings[1:], rows=[row[1:] for row in table.rows])


def _snippets(corpora: list[Corpus]) -> dict[str, str]:
    chosen = [corpus for corpus in corpora if corpus.name in listed("corpus")] or corpora
    labels = sorted({"subj" if corpus.scheme == "sud" else "nsubj" for corpus in chosen})
    subject = f"1={'|'.join(labels)}"
    return {name: text.replace("SUBJECT", subject) for name, text in _SNIPPETS.items()}
