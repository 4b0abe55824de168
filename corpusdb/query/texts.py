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


class Text(NamedTuple):
    corpus: str
    sent_id: str
    anchor: int
    pieces: str
    """One for each word, with tabs between."""
    tokens: Sequence[Token] | None

    def marked(self, nodes: Iterable[int | None], before: str, after: str) -> Marked | None:
        """None if any lies past the words, as an empty node does."""
        pieces, first = self.pieces.split("\t"), self.anchor + 1
        places = sorted([node - first for node in nodes if node is not None and node >= first])
        if places and places[-1] >= len(pieces):
            return None
        return bracketed(pieces, self.tokens or (), places, before, after)


def bracketed(
    pieces: list[str], tokens: Iterable[Token], places: Sequence[int], before: str, after: str
) -> Marked:
    """`places` rise, and `pieces` is used up. A multiword token is split only to mark a part."""
    for start, stop, whole in tokens:
        if not any(start <= place < stop for place in places):
            pieces[start:stop] = [whole, *[""] * (stop - start - 1)]
    text, spans, done = f"{before} " if before else "", [], 0
    for place in places:
        text += "".join(pieces[done:place])
        form, space, _ = pieces[place].partition(SPACE)
        spans.append((len(text), len(text) + len(form) + 2))
        text, done = f"{text}[{form}]{space}", place + 1
    start = len(before)
    text = text[:start] + (text[start:] + "".join(pieces[done:])).replace(SPACE, " ")
    marked = Marked(text.removesuffix(" ") + (f" {after}" if after else ""))
    marked.spans = spans
    return marked


def read_texts(store: Store, numbers: Iterable[int]) -> dict[int, Text]:
    """Sentences by their number in the database."""
    if not (numbers := sorted(set(numbers))):
        return {}
    listed = " ".join(map(str, numbers))
    query = script("texts.sql", first=numbers[0], last=numbers[-1], sentences=listed)
    return {row[0]: Text._make(row[1:]) for row in store.rows(query)}
