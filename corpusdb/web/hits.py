"""A page of matches, as lines of a concordance or as trees."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.query import concordance
from corpusdb.query.excerpts import excerpt
from corpusdb.query.listing import marks_of, neighbours
from corpusdb.query.matches import Matches
from corpusdb.query.sentences import Sentence, read_sentences
from corpusdb.query.stretches import first_rows
from corpusdb.render.trees import Tree, is_right_to_left
from corpusdb.result import Kind, Marked
from corpusdb.web.pages import pieces

MOST_WORDS = 80
# Past this, the first matches are shown before all are counted.
LARGE_WORDS = 3_000_000
Pieces = list[tuple[str, bool]]


class Hit(NamedTuple):
    number: int
    """Of its sentence."""
    sentence: Sentence
    is_rtl: bool
    parts: Sequence[Pieces]
    """The left context, the match and the right context; under a tree, the whole sentence."""
    around: tuple[str, str]
    tree: Tree | None
    metadata: Mapping[str, str]


def is_large(matches: Matches) -> bool:
    return sum(corpus.words for corpus in matches.question.selection.corpora) > LARGE_WORDS


def hits_of(
    matches: Matches,
    limit: int,
    offset: int = 0,
    *,
    trees: bool,
    context: int = 0,
    sort: concordance.Sort | None = None,
    deadline: float = inf,
) -> list[Hit]:
    store, scope = matches.store, matches.question.scope
    if sort or offset or not is_large(matches):
        found = store.rows(matches.page_query(limit, offset, sort=sort))
    else:
        found = first_rows(matches, limit, deadline)
    sentences = read_sentences(store, (row[0] for row in found))
    around = neighbours(store, list(sentences), context) if context and found else {}
    metadata = metadata_of(store, list(sentences))
    middle = concordance.keywords(scope) if scope.nodes and not trees else []
    hits = []
    for number, *nodes in found:
        names = {node: name for node, name in marks_of(scope.nodes, nodes).items() if node}
        sentence = excerpt(sentences[number], names)
        parts: Sequence[Marked] = [sentence.marked(names)]
        if middle:
            parts = concordance.line(
                sentence.pieces(names), [n for n in names if names[n] in middle]
            )
        hits.append(
            Hit(
                number,
                sentence,
                is_right_to_left(sentence.text),
                list(map(pieces, parts, (None, Kind.KEYWORD, None))),
                around.get(number, ("", "")),
                Tree(sentences[number], names, MOST_WORDS) if trees else None,
                metadata[number],
            )
        )
    return hits


def metadata_of(store: Store, numbers: Sequence[int]) -> dict[int, dict[str, str]]:
    # Reading the map of a whole row group would take longer than the search.
    rows = store.rows(
        "SELECT sentence, document, split, metadata FROM sentences WHERE rowid IN "
        f"(SELECT rowid FROM sentences WHERE {among('sentence', numbers)})"
    )
    return {
        number: {
            key: value
            for key, value in {"document": document, "split": split, **(comments or {})}.items()
            if value and key not in ("sent_id", "text", "newdoc id")
        }
        for number, document, split, comments in rows
    }
