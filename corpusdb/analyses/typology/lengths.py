"""Mean dependency length, beside that of the same trees in a random projective order."""

import math

import numpy as np

from corpusdb.analyses.typology.scores import Score
from corpusdb.engine.alongside import read_each
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection
from corpusdb.request.build import Operand
from corpusdb.request.compiler import Match
from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.rules.findings import NO_DATA

NAME = "dependency-length"
_FIGURES = ("length", "baseline", "ratio", "sentence_length")
# A small corpus is shuffled until the baseline rests on this many dependencies.
_ENOUGH, _MOST_DRAWS = 50_000, 200
_WORDS = "pattern { e: X -> Y } global { is_tree }"
_IS_PUNCTUATION = "without { Y [upos<>PUNCT]|[!upos]; e.1 <> punct }"


def lengths(store: Store, selection: Selection, seed: int) -> list[Score]:
    if selection.enhanced:
        raise CorpusdbError("Dependency length is measured on the basic tree, not with --enhanced.")

    def columns(match: Match) -> dict[str, Operand]:
        word = match.nodes["Y"]
        stored = {name: word[name] for name in ("node", "governor", "preorder", "descendants")}
        return {**stored, "is_punctuation": match.holds(parse_condition(_IS_PUNCTUATION))}

    def score(corpus: Corpus) -> Score:
        matches = Matches(store, Question(parse_request(_WORDS), (), selection.only(corpus)))
        words = store.arrays(matches.select(columns).order_by("node"))
        # Each corpus has a generator of its own, so that its figure does not depend on the others.
        n_s, figures = _measured(words, np.random.default_rng(seed))
        return Score(
            study=NAME,
            corpus=corpus.name,
            language=corpus.language,
            scheme=corpus.scheme,
            n_s=n_s,
            figures=dict(zip(_FIGURES, figures, strict=True)),
            caveat=None if n_s else f"{NO_DATA}: no tree has a dependency between two words",
        )

    return read_each(store, score, selection.corpora)


def _measured(
    words: dict[str, np.ndarray], random: np.random.Generator
) -> tuple[int, list[float | None]]:
    if not len(words["node"]):
        return 0, [None] * len(_FIGURES)
    # A punctuation mark stays only if a word hangs from it.
    is_kept = _under(words, ~words["is_punctuation"]) > 0
    sizes, nodes = _under(words, is_kept)[is_kept], words["node"][is_kept]
    governors = words["governor"][is_kept]
    dependents = np.flatnonzero(np.isin(governors, nodes))
    if not (n := len(dependents)):
        return 0, [None] * len(_FIGURES)
    heads = np.searchsorted(nodes, governors[dependents])
    length = float(abs(dependents - heads).mean())
    draws = range(min(_MOST_DRAWS, math.ceil(_ENOUGH / n)))
    baseline = float(np.mean([_shuffled(dependents, heads, sizes, random) for _ in draws]))
    sentences = len(np.unique(np.delete(governors, dependents)))
    return n, [length, baseline, length / baseline, len(nodes) / sentences]


def _under(words: dict[str, np.ndarray], counted: np.ndarray) -> np.ndarray:
    """How many of the counted words each word's subtree holds."""
    start = words["preorder"] - words["preorder"].min()
    end = start + words["descendants"] + 1
    before = np.bincount(start[counted] + 1, minlength=end.max() + 1).cumsum()
    return np.asarray(before[end] - before[start])


def _shuffled(
    dependents: np.ndarray, heads: np.ndarray, sizes: np.ndarray, random: np.random.Generator
) -> float:
    """The mean length when each head and the subtrees of its dependents are put in any order."""
    words = len(sizes)
    owners = np.concatenate([np.arange(words), heads])
    widths = np.concatenate([np.ones(words, int), sizes[dependents]])
    order = np.argsort(owners + random.random(len(owners)) / 2)
    starts = np.empty_like(widths)
    starts[order] = widths[order].cumsum() - widths[order]
    # The pieces of one head lie side by side, and are as wide together as its subtree.
    within_subtree = starts[:words] - (sizes.cumsum() - sizes)
    return float(abs(starts[words:] + within_subtree[dependents] - starts[heads]).mean())
