"""The words that a rule is about, beyond those of its scope."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from enum import Enum

from corpusdb.engine.text import among
from corpusdb.query.matches import Matches
from corpusdb.query.sentences import Sentence
from corpusdb.request import build as sql
from corpusdb.request.parser import parse_condition
from corpusdb.request.syntax import Block, declared_nodes
from corpusdb.result import Marked


class Mark(Enum):
    """With the signs around such a word in plain text."""

    NONE = "{}"
    SCOPE = "[{}]"
    RULE = "{{{}}}"


Pieces = list[tuple[str, Mark]]


class Witnesses:
    """What makes predictors hold in some sentences: the question mark, the object, the governor."""

    def __init__(self, matches: Matches, sentences: Collection[int]) -> None:
        self._matches, self._sentences = matches, sentences
        self._found: dict[Block, dict[tuple[int, ...], Sequence[int]]] = {}

    def of(self, predictor: str, nodes: Sequence[int]) -> set[int]:
        """For the match of the scope that has these nodes."""
        scope, words = self._matches.question.scope, set[int]()
        for block in parse_condition(predictor):
            if block.holds and set(declared_nodes(block.clauses)) - set(scope.nodes):
                if block not in self._found:
                    self._found[block] = dict(self._bindings(block))
                words.update(self._found[block].get(tuple(nodes), ()))
        return words - set(nodes)

    def _bindings(self, block: Block) -> Iterator[tuple[tuple[int, ...], Sequence[int]]]:
        store, question = self._matches.store, self._matches.question
        # The scope's filters hold already, and their names would clash with the block's.
        wider = question.scope._replace(pattern=question.scope.pattern + block.clauses, filters=())
        question, size = replace(question, scope=wider, conclusion=()), len(question.scope.nodes)
        if question.words == wider.nodes:
            found = Matches(store, question).page_query()
            found.set("order", None)
            query, wanted = sql.to_sql(found), among("sentence", self._sentences)
            for _, *nodes in store.rows(f"FROM ({query}) WHERE {wanted} ORDER BY ALL DESC"):
                yield tuple(nodes[:size]), nodes[size:]


def pieces_of(sentence: Sentence, nodes: Collection[int], others: Collection[int]) -> Pieces:
    """A sentence's text, cut at the words of the scope and at the rule's `others`."""
    text, pieces, done = sentence.marked({*nodes, *others}), Pieces(), 0
    marked = [word.node for word in sentence.words if word.node in nodes or word.node in others]
    for node, (start, end) in zip(marked, text.spans, strict=True):
        mark = Mark.SCOPE if node in nodes else Mark.RULE
        pieces += [(text[done:start], Mark.NONE), (text[start + 1 : end - 1], mark)]
        done = end
    return [*pieces, (text[done:], Mark.NONE)]


def as_text(pieces: Pieces) -> Marked:
    text, spans = "", []
    for piece, mark in pieces:
        start, text = len(text), text + mark.value.format(piece)
        spans += [(start, len(text))] * (mark is not Mark.NONE)
    marked = Marked(text)
    marked.spans = spans
    return marked
