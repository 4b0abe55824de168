"""Query by example: a sentence, what matters in it, and the request that says so."""

from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from corpusdb.cancellation import Cancellation, TimedOut
from corpusdb.engine.corpora import select_corpora
from corpusdb.engine.text import among
from corpusdb.errors import RequestError
from corpusdb.query.listing import neighbours
from corpusdb.query.sentences import Sentence, Word, read_sentences
from corpusdb.render.trees import Tree
from corpusdb.request import printer
from corpusdb.request.syntax import Clause, Edge, Feature, Node, Order, Test, Values
from corpusdb.web.calls import Call
from corpusdb.web.hits import metadata_of
from corpusdb.web.pages import listed, page_of
from corpusdb.web.workbench import bench

pages = Blueprint("example", __name__)

_CONTEXT = 2
_COUNT_SECONDS = 0.7
_INITIALS = {"PRON": "P", "PROPN": "N", "ADP": "P", "AUX": "V"}


@pages.get("/example")
def any_sentence() -> Response:
    """One of a length that shows a construction and fits the page."""
    store = bench().reader
    corpora = [corpus.id for corpus in select_corpora(store, listed("corpus"))]
    number = store.value(
        f"SELECT sentence FROM sentences WHERE {among('corpus_id', corpora)} "
        "ORDER BY words NOT BETWEEN 6 AND 12, random() LIMIT 1"
    )
    return redirect(f"/sentence/{number}", 303)


@pages.get("/sentence/<int(max=999999999999999999):number>")
def sentence(number: int) -> Response:
    """`pick` repeats: `3.upos` or `3.Number` of a word, `3.head` or `3.deprel` of its arc."""
    store, picks = bench().reader, set(listed("pick"))
    with page_of("example.html", number=number, picks=picks) as page, store.reading():
        found = read_sentences(store, [number]).get(number)
        if not found:
            abort(404, "That sentence is no longer here: its corpus was dropped or loaded anew.")
        names = names_of(found, picks)
        page.show(
            sentence=found,
            tree=Tree(found, {word.node: name for word, name in names.items()}),
            around=neighbours(store, [number], _CONTEXT).get(number, ("", "")),
            metadata=metadata_of(store, [number])[number],
            words=[(word, name, features_of(word)) for word, name in names.items()],
            forms={word.id: word.form for word in found.words},
        )
        if names:
            page.show(text=(text := request_of(names, picks, request.args.get("order"))))
            call = Call.of("count", request=text, corpus=[found.corpus])
            page.show(count=None, calls=[call])
            # Words that nothing ties together have very many combinations.
            with suppress(RequestError, TimedOut), Cancellation(_COUNT_SECONDS):
                page.show(count=next(iter(call.run().rows))[1])
    return page.respond()


def features_of(word: Word) -> dict[str, str]:
    plain = {"upos": word.upos, "lemma": word.lemma, "form": word.form}
    pairs = (pair.partition("=") for pair in (word.feats or "").split("|"))
    layered = {name.replace("[", "__").rstrip("]"): value for name, _, value in pairs}
    return {name: value for name, value in (plain | layered).items() if value}


def names_of(sentence: Sentence, picks: Collection[str]) -> dict[Word, str]:
    """The words that were picked, and the governors of the arcs that were, named by their tags."""
    ids = {pick.partition(".")[0] for pick in picks}
    ids |= {str(word.head) for word in sentence.words if _has_arc(word, picks)}
    names: dict[Word, str] = {}
    for word in sentence.words:
        if str(word.id) in ids:
            initial = _INITIALS.get(word.upos or "", (word.upos or "X")[0])
            initial = initial if "A" <= initial <= "Z" else "X"
            taken = sum(name[0] == initial for name in names.values())
            names[word] = initial + str(taken + 1) * bool(taken)
    return names


def request_of(names: dict[Word, str], picks: Collection[str], order: str | None) -> str:
    """`order` is `same`, or `adjacent` to keep neighbours next to each other too."""
    by_id = {word.id: name for word, name in names.items()}
    nodes: list[Clause] = []
    edges: list[Clause] = []
    for word, name in names.items():
        wanted = {k: v for k, v in features_of(word).items() if f"{word.id}.{k}" in picks}
        nodes.append(Node(name, (tuple((_test(*pair),) for pair in wanted.items()),)))
        if _has_arc(word, picks):
            is_labelled = f"{word.id}.deprel" in picks and word.deprel
            label = (_test("label", word.deprel or ""),) if is_labelled else ()
            edges.append(Edge(by_id.get(word.head, "*"), name, label))
    for first, second in pairwise(names if order else ()):
        is_next = order == "adjacent" and (first.id or 0) + 1 == second.id
        edges.append(Order(names[first], "<" if is_next else "<<", names[second]))
    return "pattern {\n  " + ";\n  ".join(map(printer.clause_text, nodes + edges)) + "\n}"


def _has_arc(word: Word, picks: Collection[str]) -> bool:
    return word.head is not None and any(f"{word.id}.{k}" in picks for k in ("head", "deprel"))


def _test(name: str, value: str) -> Test:
    return Test(Feature("", (name,)), "=", Values((value,)))
