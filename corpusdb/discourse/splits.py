"""Which parts of which corpora are learned from. Sentences outside any split have the split ''."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpusdb.discourse.storage import UnsuitedCorpus
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.errors import warn


class Part(NamedTuple):
    corpus: Corpus
    splits: Sequence[str]


def describe(pool: Sequence[Part], tested: str) -> str:
    """Such as `train`, or for other corpora than the tested one, `a (train), b (dev)`."""
    named = {part.corpus.name: " and ".join(filter(None, part.splits)) or "all" for part in pool}
    if list(named) == [tested]:
        return named[tested]
    return ", ".join(f"{corpus} ({splits})" for corpus, splits in named.items())


def learned_from(
    pool: Sequence[Part], corpus: NDArray[Any], split: NDArray[Any]
) -> NDArray[np.bool_]:
    """Which of some rows, each of a corpus and a split, are in the pool."""
    chosen = np.zeros(len(corpus), bool)
    for part in pool:
        chosen |= (corpus == part.corpus.name) & np.isin(split, part.splits)
    return chosen


def splits_of(store: Store, corpus: Corpus) -> list[str]:
    return store.column(
        f"SELECT DISTINCT coalesce(split, '') FROM sentences WHERE corpus_id = {corpus.id} "
        "ORDER BY 1"
    )


def has_splits(store: Store, corpus: Corpus) -> bool:
    """Whether one can be trained on, and another tested on."""
    return len({"train", "dev", "test"}.intersection(splits_of(store, corpus))) > 1


def training_part(store: Store, corpus: Corpus, asked: Sequence[str] = ()) -> Part:
    """Unless others are asked for: train, or in a corpus without it, dev."""
    having = splits_of(store, corpus)
    usual = [split for split in having if split in ("train", "")] or ["dev"]
    if splits := [split for split in having if split in (asked or usual)]:
        return Part(corpus, splits)
    if asked:
        has = f"It has {', '.join(having)}." if any(having) else "It has no splits."
        raise UnsuitedCorpus(f"{corpus.name} has no split called {', '.join(asked)}. {has}")
    raise UnsuitedCorpus(
        f"{corpus.name} has only a test split, which is not learned from. Learn from other "
        f"corpora: `corpusdb discourse evaluate --corpus {corpus.name} --train-on OTHER`."
    )


def tested_splits(store: Store, corpus: Corpus, pool: Sequence[Part]) -> list[str]:
    """Dev and test, unless they are learned from; else whatever is not."""
    learned = [split for part in pool if part.corpus == corpus for split in part.splits]
    free = [split for split in splits_of(store, corpus) if split not in learned]
    if not free:
        raise UnsuitedCorpus(
            f"{corpus.name} has no split left to test on. It needs a train or dev file, and "
            "a dev or test file."
        )
    return [split for split in free if split in ("dev", "test")] or free


def training_parts(
    store: Store, corpora: Sequence[Corpus], asked: Sequence[str] = ()
) -> list[Part]:
    """Among several corpora, one that has only a test split is passed over."""
    usable = [each for each in corpora if asked or splits_of(store, each) != ["test"]]
    return [training_part(store, each, asked) for each in usable or corpora]


def warn_of_sud(corpora: Sequence[Corpus]) -> None:
    if names := ", ".join(sorted({each.name for each in corpora if each.scheme != "ud"})):
        warn(f"The features are designed for UD trees, and learn less from these in SUD: {names}.")
