"""The first matches of a large corpus, found without searching the rest."""

import time
from dataclasses import replace
from math import inf
from typing import Any

from corpusdb.engine.text import among
from corpusdb.query import limits
from corpusdb.query.matches import Matches

FIRST_SENTENCES = 10_000
GROWTH = 6


def first_rows(matches: Matches, wanted: int, deadline: float = inf) -> list[tuple[Any, ...]]:
    """Those of `page_query(wanted)`, from ever longer stretches of the text.

    With a `deadline` on the monotonic clock, as many of them as can be found by then.
    """
    store, selection = matches.store, matches.question.selection
    limits.refuse_endless(store, matches.question)
    chosen = among("corpus_id", [corpus.id for corpus in selection.corpora])
    [(start, last)] = store.rows(
        f"SELECT min(sentence), max(sentence) FROM sentences WHERE {chosen}"
    )
    rows: list[tuple[Any, ...]] = []
    length = FIRST_SENTENCES
    while start is not None and start <= last and len(rows) < wanted:
        began = time.monotonic()
        part = matches.on(replace(selection, stretch=range(start, start + length)))
        rows += store.rows(part.page_query(wanted - len(rows)))
        now = time.monotonic()
        affordable = length * (deadline - now) / max(now - began, 1e-3)
        if affordable < length / 2:
            break
        start, length = start + length, int(min(length * GROWTH, affordable))
    return rows
