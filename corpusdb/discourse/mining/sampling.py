"""Drawing mined examples so that they resemble the annotated ones in position and in source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.learn.multinomial import Ints

SOURCE = "corpus || '/' || regexp_replace(file, '[-_]?[0-9]*([.][^./]*)?$', '')"
"""SQL for where a row's text is from. Numbered files, as in europarl_1.conllu, are one source."""
_SENTENCE = "(SELECT n.sentence FROM spans s JOIN nodes n ON n.node = s.head WHERE s.span = {})"
ACROSS = f"{_SENTENCE.format('span1')} <> {_SENTENCE.format('span2')}"
"""SQL for whether a relation's units have their heads in two sentences."""
_MOST_SOURCE_WEIGHT = 5


def source_shares(store: Store, corpus: Corpus, mined: Sequence[str]) -> dict[str, float]:
    """The mixture of sources whose word frequencies best explain the corpus's. No label is read."""
    found = store.arrow(
        f"""WITH words AS (
                SELECT corpus_id = {corpus.id} AS own, source, lower(form) AS form, count(*) AS n
                FROM nodes JOIN (
                    SELECT sentence, {SOURCE} AS source FROM sentences
                    WHERE {among("corpus", [corpus.name, *mined])}
                ) USING (sentence) WHERE id > 0 GROUP BY ALL
            ), own AS (SELECT form, sum(n) AS wanted FROM words WHERE own GROUP BY 1),
            theirs AS (
                SELECT source, form, n / sum(n) OVER (PARTITION BY source) AS share
                FROM words WHERE NOT own
            )
            SELECT source, dense_rank() OVER (ORDER BY form) - 1 AS word, share, wanted::DOUBLE AS n
            FROM theirs JOIN own USING (form) ORDER BY ALL"""
    )
    names, source = np.unique(found["source"].to_numpy(), return_inverse=True)
    word, share, wanted = (found[name].to_numpy() for name in ("word", "share", "n"))
    mixture: NDArray[Any] = np.ones(len(names))
    for _ in range(50):
        likelihood = mixture[source] * share
        mixture = np.bincount(source, wanted * likelihood / np.bincount(word, likelihood)[word])
        mixture = mixture / mixture.sum()
    return dict(zip(names.tolist(), mixture.tolist(), strict=True))


@dataclass(frozen=True)
class Matching:
    """What is wanted: for each label its share `across` sentences, and each source's share."""

    across: NDArray[np.float64]
    sources: Mapping[str, float]

    def weights(
        self, y: Ints, across: NDArray[np.bool_], source: NDArray[Any]
    ) -> NDArray[np.float64]:
        """Under these, positions have their shares, and sources come near theirs."""
        names, own, counts = np.unique(source, return_inverse=True, return_counts=True)
        ratios = np.array([self.sources.get(name, 0) for name in names]) * len(y) / counts
        weight = ratios.clip(1 / _MOST_SOURCE_WEIGHT, _MOST_SOURCE_WEIGHT)[own]
        cell, share = 2 * y + across, np.where(across, self.across[y], 1 - self.across[y])
        return weight * share / np.bincount(cell, weight)[cell]


def redrawn(y: Ints, weight: NDArray[np.float64], rng: np.random.Generator) -> Ints:
    """As many rows of each label again, each about as often as its weight says."""
    drawn = []
    for label in np.unique(y):
        rows = rng.permutation(np.flatnonzero(y == label))
        ends = weight[rows].cumsum()
        steps = (rng.random() + np.arange(len(rows))) / len(rows) * ends[-1]
        drawn.append(rows[np.searchsorted(ends, steps)])
    return np.concatenate(drawn)


def at_most(y: Ints, weight: NDArray[np.float64], cap: int) -> Ints:
    """Different rows, `cap` of each label at most. Always the same, so that vectors are reused."""
    order = np.argsort(np.random.default_rng(0).exponential(size=len(y)) / weight)
    return np.concatenate([order[y[order] == label][:cap] for label in np.unique(y)])
