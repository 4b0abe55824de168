"""Callers that have yet to move to Matches."""

from typing import Any

from corpusdb.query.listing import _Passages


def show_matches(
    store: Any, matches: Any, names: Any, *, context: int = 0, tree: bool = False
) -> Any:
    with store.reading():
        batch = list(matches)
        passages = _Passages(store, [row[0] for row in batch], context, tree)
        for number, *rest in batch:
            sentence = passages.sentences[number]
            shown = passages.show([number], dict(zip(rest, names, strict=False)))
            yield [sentence.corpus, sentence.sent_id, *rest[len(names) :], shown]
