"""A concordance: each match between its left and right context, and the order of its lines."""

from collections.abc import Collection, Sequence
from typing import Literal

from sqlglot import exp

from corpusdb.errors import RequestError
from corpusdb.query.question import Question
from corpusdb.query.texts import Pieces
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.result import Kind, Marked

Sort = Literal["left", "right", "match", "length"]
PARTS = {"left": Kind.LEFT_CONTEXT, "match": Kind.KEYWORD, "right": Kind.RIGHT_CONTEXT}
SORTED_WORDS = 3


def keywords(scope: syntax.Request) -> list[str]:
    """The nodes in the middle of a line: the first, with those that `<` ties to it.

    >>> from corpusdb.request.parser import parse_request
    >>> keywords(parse_request("pattern { V -> P; N []; V < P; N < V; V -> O }"))
    ['N', 'V', 'P']
    """
    if not scope.nodes or scope.opening != "pattern":
        raise RequestError("A concordance needs a request that names a word.")
    pairs = [c for c in scope.pattern if isinstance(c, syntax.Order) and c.operator == "<"]
    run = scope.nodes[:1]
    for _ in pairs:
        run[:0] = [c.left for c in pairs if c.right == run[0] and c.left not in run][:1]
        run += [c.right for c in pairs if c.left == run[-1] and c.right not in run][:1]
    return [name for name in run if name in scope.nodes]


def by_context(query: exp.Select, question: Question, sort: Sort) -> exp.Select:
    """Rows of the sentence and each node, by the words nearest to the match, from A to Z."""
    found = [exp.column(sql.name(name), "found") for name in query.named_selects]
    run: list[exp.Expr] = []
    for name in keywords(scope := question.scope):
        words = found[1 + scope.nodes.index(name)]
        is_word = name in question.words
        run += [words] if is_word else [sql.call(f"list_{end}", words) for end in ("min", "max")]
    steps = range(1, SORTED_WORDS + 1)
    places = {
        "left": [sql.op(run[0], "-", step) for step in steps],
        "right": [sql.op(run[-1], "+", step) for step in steps],
    }
    query.set("order", None)
    whole = sql.select([column.copy() for column in found], [sql.source(query, "found")])
    order: list[exp.Expr] = []
    for number, place in enumerate(places.get(sort) or [*run, *places["right"]]):
        word = f"word{number}"
        is_there = [
            sql.op(sql.column("node", word), "=", place.copy()),
            sql.op(sql.column("sentence", word), "=", found[0].copy()),
            sql.op(sql.column("id", word), ">", 0),
        ]
        join = exp.Join(this=sql.source("nodes", word), on=sql.all_of(is_there), side="LEFT")
        whole.append("joins", join)
        lowered = sql.first_of(sql.call("lower", sql.column("form", word)), "")
        order += [sql.call("strip_accents", lowered), lowered.copy()]
    whole.set("order", exp.Order(expressions=[*order, *found]))
    return whole


def line(pieces: Pieces, middle: Collection[int | None], *around: str) -> Sequence[Marked]:
    """The left context, the match and the right context. Other matched words are in brackets."""
    words, tokens, matched = pieces
    # A multiword token stays whole, as in the text, and stands for its matched word.
    for start, stop, whole in tokens:
        words[start:stop] = [whole, *[""] * (stop - start - 1)]
        if inside := [matched.pop(place) for place in range(start, stop) if place in matched]:
            matched[start] = max(inside, key=middle.__contains__)
    text = Pieces(words, (), matched).marked(*around)
    shown = zip(sorted(matched), text.spans, strict=True)
    spans = [span for place, span in shown if matched[place] in middle]
    if not spans:
        # The anchor stands before the sentence.
        return Marked(), Marked(), text
    start, end = spans[0][0], spans[-1][1]
    brackets = {place for first, after in spans for place in (first, after - 1)}
    match = Marked("".join(text[place] for place in range(start, end) if place not in brackets))
    match.spans = [(0, len(match))]
    after = len(text) - len(text[end:].lstrip())
    return text.part(0, len(text[:start].rstrip())), match, text.part(after, len(text))
