"""A sentence as text, with some words in brackets. It is far quicker to read than its words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from corpusdb.engine.store import Store
from corpusdb.engine.text import script
from corpusdb.result import Marked

SPACE = "\n"
"""Ends a piece that a space follows. A form may hold spaces, but no line end."""
Token = tuple[int, int, str]
"""A multiword token: the start and the stop of its words, and its own piece."""


class Pieces(NamedTuple):
    """A sentence that is about to be marked, once."""

    words: list[str]
    tokens: Iterable[Token]
    matched: dict[int, int]
    """The node at each place to mark."""

    def marked(self, before: str = "", after: str = "") -> Marked:
        """A multiword token is split only to mark a part."""
        words, places = self.words, sorted(self.matched)
        for start, stop, whole in self.tokens:
            if not any(start <= place < stop for place in places):
                words[start:stop] = [whole, *[""] * (stop - start - 1)]
        text, spans, done = "", [], 0
        shift = len(before := f"{before} " if before else "")
        for place in places:
            text += "".join(words[done:place])
            form, space, _ = words[place].partition(SPACE)
            spans.append((shift + len(text), shift + len(text) + len(form) + 2))
            text, done = f"{text}[{form}]{space}", place + 1
        text = before + (text + "".join(words[done:])).replace(SPACE, " ")
        marked = Marked(text.removesuffix(" ") + (f" {after}" if after else ""))
        marked.spans = spans
        return marked


class Text(NamedTuple):
    corpus: str
    sent_id: str
    anchor: int
    words: str
    """The piece of each, with tabs between."""
    tokens: Sequence[Token] | None

    def pieces(self, nodes: Iterable[int | None]) -> Pieces | None:
        """None if any lies past the words, as an empty node does."""
        words, first = self.words.split("\t"), self.anchor + 1
        matched = {node - first: node for node in nodes if node is not None and node >= first}
        is_here = max(matched, default=0) < len(words)
        return Pieces(words, self.tokens or (), matched) if is_here else None


def read_texts(store: Store, numbers: Iterable[int]) -> dict[int, Text]:
    """Sentences by their number in the database."""
    if not (numbers := sorted(set(numbers))):
        return {}
    listed = " ".join(map(str, numbers))
    query = script("texts.sql", first=numbers[0], last=numbers[-1], sentences=listed)
    return {row[0]: Text._make(row[1:]) for row in store.rows(query)}
