"""Stored sentences, as marked text, as trees and as CoNLL-U."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from corpusdb.engine.store import Store
from corpusdb.engine.text import among, script
from corpusdb.query.texts import SPACE, Pieces
from corpusdb.result import Kind, Marked, Result

BATCH_SENTENCES = 20_000


class Word(NamedTuple):
    """`id` is None for an empty node. `surface` is its multiword token, if it begins one."""

    node: int
    id: int | None
    form: str
    lemma: str | None
    upos: str | None
    feats: str | None
    head: int | None
    deprel: str | None
    is_glued: bool
    surface: str | None
    surface_words: int | None
    surface_is_glued: bool | None


@dataclass
class Sentence:
    corpus: str
    sent_id: str
    text: str
    words: list[Word] = field(default_factory=list)

    def marked(self, nodes: Collection[int | None], before: str = "", after: str = "") -> Marked:
        """The text with these nodes in brackets."""
        return self.pieces(nodes).marked(before, after)

    def pieces(self, nodes: Collection[int | None]) -> Pieces:
        """An empty node has one only if it is among these."""
        words = [word for word in self.words if word.id is not None or word.node in nodes]
        tokens = (
            (place, place + (word.surface_words or 1), _piece(word.surface, word.surface_is_glued))
            for place, word in enumerate(words)
            if word.surface
        )
        matched = {place: word.node for place, word in enumerate(words) if word.node in nodes}
        return Pieces([_piece(word.form, word.is_glued) for word in words], tokens, matched)

    def tree(self, names: Mapping[int | None, str]) -> str:
        """One word a line, in the order of the text, under its governor. `names` label nodes."""
        words = [word for word in self.words if word.id is not None]
        children: dict[int, list[int]] = {}
        for word in words:
            children.setdefault(word.head or 0, []).append(word.id or 0)
        depth, queue = {0: -1}, [0]
        for governor in queue:
            queue += children.get(governor, [])
            depth |= dict.fromkeys(children.get(governor, []), depth[governor] + 1)
        grid = {word.id or 0: [" "] * (2 * depth[word.id or 0]) for word in words}
        for governor in queue[1:]:
            _draw_branches(grid, governor, children.get(governor, []), 2 * depth[governor])
        left = ["".join(grid[word.id or 0]).rstrip() + word.form for word in words]
        return "\n".join(
            f"{word.id:>3} {drawn}  {word.upos or '_'} {word.deprel or '_'}"
            + (f"  ◀ {names[word.node]}" if word.node in names else "")
            for word, drawn in zip(words, left, strict=True)
        )


def _piece(form: str, is_glued: bool | None) -> str:
    return form if is_glued else form + SPACE


def _draw_branches(grid: dict[int, list[str]], governor: int, children: list[int], x: int) -> None:
    if not children:
        return
    top, bottom = min(governor, children[0]), max(governor, children[-1])
    # An excerpt has gaps in its ids.
    for line in filter(grid.__contains__, range(top, bottom + 1)):
        row = grid[line]
        if line in children:
            row[x : x + 2] = "╭" if line == top else "╰" if line == bottom else "├", "─"
        elif x < len(row) and row[x] == " ":
            row[x] = "│"


def read_sentences(store: Store, numbers: Iterable[int]) -> dict[int, Sentence]:
    """Sentences by their number in the database."""
    numbers = sorted(set(numbers))
    if not numbers:
        return {}
    with store.reading():
        described = store.rows(
            f"SELECT sentence, corpus, sent_id, text FROM sentences "
            f"WHERE {among('sentence', numbers)}"
        )
        sentences = {number: Sentence(*rest) for number, *rest in described}
        words = script("words.sql", first=numbers[0], last=numbers[-1], sentences=numbers)
        for row in store.rows(words):
            sentences[row[0]].words.append(Word._make(row[1:]))
    return sentences


def as_conllu(blocks: Iterable[str]) -> Result:
    return Result(["conllu"], ([block] for block in blocks), kinds={"conllu": Kind.DOCUMENT})


def conllu_of(store: Store, numbers: Iterable[int]) -> Iterator[str]:
    """CoNLL-U blocks of these sentences, which are in text order."""
    waiting, before = iter(numbers), list[int]()
    with store.reading():
        while some := list(islice(waiting, BATCH_SENTENCES)):
            # The query needs the sentence before, to tell whether the columns change.
            asked = [*before, *some]
            query = script("conllu.sql", first=asked[0], last=asked[-1], sentences=asked)
            yield from store.column(query)[len(before) :]
            before = some[-1:]
