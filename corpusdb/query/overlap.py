"""Corpora that repeat one another's text, such as a treebank and its own test set."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlglot import exp, parse_one

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.query.selection import Selection
from corpusdb.request import build as sql
from corpusdb.request.joins import Table
from corpusdb.request.syntax import Request

# Any two corpora share short sentences, and a few set phrases.
_FEWEST_WORDS, _LEAST_PART = 5, 0.02


class Overlap(NamedTuple):
    part: float
    """Of a corpus's text, short sentences aside, what a larger corpus has too."""
    larger: Corpus
    """The one that has most of them."""


def by_size(corpora: Iterable[Corpus]) -> list[Corpus]:
    return sorted(corpora, key=lambda corpus: (-corpus.words, corpus.name))


def by_corpus(table: Table, values: Mapping[int, sql.Operand]) -> exp.Expr:
    """A value for each corpus id, and NULL for the others."""
    whens = [exp.If(this=sql.value(n), true=sql.value(v)) for n, v in values.items()]
    return exp.Case(this=table["corpus_id"], ifs=whens)


def overlaps(store: Store, selection: Selection) -> dict[Corpus, Overlap]:
    """Among the corpora of one language and one scheme."""
    kinds = Counter((corpus.language, corpus.scheme) for corpus in selection.corpora)
    ranked = [c for c in by_size(selection.corpora) if kinds[c.language, c.scheme] > 1]
    if not ranked:
        return {}
    match = selection.only(*ranked).match(Request(()))
    sentence = match.sentences()
    match.joins.conditions.append(sql.op(sentence["words"], ">=", _FEWEST_WORDS))
    columns: dict[str, exp.Expr] = {name: sentence[name] for name in ("text", "words")}
    columns["own"] = by_corpus(sentence, {c.id: rank for rank, c in enumerate(ranked)})
    columns["kind"] = by_corpus(
        sentence, {c.id: list(kinds).index((c.language, c.scheme)) for c in ranked}
    )
    query = match.select(columns)
    for step in (
        ["own", "words", "min(own) OVER (PARTITION BY kind, text) AS largest"],
        ["own", "largest", "sum(words)"],
    ):
        query = sql.select([parse_one(text) for text in step], [sql.source(query, "texts")])
    words: dict[int, Counter[int]] = {}
    for own, largest, n in store.rows(sql.grouped(query, ["own", "largest"])):
        words.setdefault(own, Counter())[largest] = n
    found = {}
    for own, homes in sorted(words.items()):
        total = homes.total()
        part = (total - homes.pop(own, 0)) / (total or 1)
        if part >= _LEAST_PART:
            found[ranked[own]] = Overlap(part, ranked[max(sorted(homes), key=homes.__getitem__)])
    return found
