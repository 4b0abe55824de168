"""What can come next in a search or in SQL, from the corpora."""

import re
from functools import lru_cache

from flask import Blueprint, jsonify, request
from werkzeug import Response

from corpusdb.engine.corpora import select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.shell.completion import complete
from corpusdb.shell.statements import BLOCKS, kind_of
from corpusdb.shell.suggestions import Suggestion
from corpusdb.shell.vocabulary import Vocabulary, file_state, read_vocabulary
from corpusdb.web.pages import listed
from corpusdb.web.workbench import bench

pages = Blueprint("completion", __name__)

SHOWN = 12


@pages.get("/api/complete")
def completions() -> Response:
    before, after = request.args.get("before", ""), request.args.get("after", "")
    found: list[Suggestion] = []
    if "sql" in request.args:
        found = [] if bench().is_public else complete(before, after, vocabulary(), {})
    elif word := re.search(r'\b(lemma|form)\s*=\s*"?(\w+)$', before):
        quoted = len(word[2]) + before.endswith(f'"{word[2]}')
        found = [Suggestion(f'"{text}"', quoted, n) for text, n in _words(word[1], word[2])]
    elif "{" in before and kind_of(before.lstrip()) == "request":
        found = complete(before, after, vocabulary(), {})
        found = [each for each in found if not each.text.startswith("--")]
    elif word := re.search(r"(?<![^\s|])\w{2,}$", before):
        blocks = [f"{b} {{ " for b in BLOCKS if b.startswith(before.lstrip())]
        found = [Suggestion(block, len(word[0]), "a request") for block in blocks]
        found += [Suggestion(text, len(word[0]), n) for text, n in _words("lemma", word[0])]
    return jsonify([each._asdict() for each in found[:SHOWN]])


def vocabulary() -> Vocabulary:
    """Of the corpora that the address names."""
    store = bench().reader
    return _vocabulary(store, tuple(listed("corpus")), file_state(store))


@lru_cache(maxsize=32)
def _vocabulary(store: Store, globs: tuple[str, ...], _state: object) -> Vocabulary:
    with store.reading():
        return read_vocabulary(store, globs, [])


def _words(column: str, start: str) -> list[tuple[str, str]]:
    """The commonest that begin so, with their counts."""
    store = bench().reader
    corpora = among("corpus_id", [corpus.id for corpus in select_corpora(store, listed("corpus"))])
    rows = store.rows(
        f"SELECT {column}, count(*) FROM nodes WHERE {corpora} "
        f"AND starts_with({column}, {literal(start)}) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {SHOWN}"
    )
    return [(text, f"{n:,}") for text, n in rows if not re.search(r'["\\\s]', text)]
