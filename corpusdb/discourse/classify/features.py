"""Export the feature views, and the encoder's vectors, as a matrix with a row per relation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpusdb.discourse.classify.vectors import pair_vectors
from corpusdb.discourse.connectives.projection import PAIRS, these_pairs
from corpusdb.engine.matrix import read_entries
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.learn.multinomial import FeatureMatrix, Floats, Ints

# Scaling a column down penalises its weight more. These were set on ANNODIS train and dev.
_PAPER_SCALE, _CONNECTIVE_SCALE, _ARG1_SCALE = 0.3, 1.5, 0.6
DENSE_NORM = 12.0
PENALTIES = {"paper": (0.1,), "rich": (0.03, 0.1, 0.3, 1.0), "encoder": (0.03, 0.1, 0.3)}


@dataclass(frozen=True)
class Features:
    """Sparse column j is the view's feature `names[j]` times `scale[j]`."""

    design: FeatureMatrix
    names: list[str]
    scale: Floats

    def with_own_copies(self, corpus: NDArray[Any]) -> "Features":
        """Each corpus also gets the features for itself, so that pooling keeps its conventions.

        A corpus that a model has never seen is left with the shared weights.
        """
        from scipy import sparse

        shared = self.design.sparse
        blocks, names, scales = [shared], list(self.names), [self.scale]
        for name in sorted(set(corpus)):
            own = sparse.diags_array((corpus == name).astype(np.float32)) @ shared
            used = np.unique(own.nonzero()[1])
            blocks.append(own[:, used])
            names += [f"({name}) {self.names[at]}" for at in used]
            scales.append(self.scale[used])
        design = FeatureMatrix(sparse.hstack(blocks, format="csr"), self.design.dense)
        return Features(design, names, np.concatenate(scales))


def read_features(
    store: Store, relations: Ints, kind: str, lexicons: Mapping[str, str | None], encoder: str
) -> Features:
    """Rows are in the order of `relations`, which must rise. `lexicons` is by corpus."""
    from scipy import sparse

    scale = 1 if kind == "paper" else _PAPER_SCALE
    rows = f"SELECT *, {scale} AS scale FROM paper_features('{PAIRS}')"
    if kind != "paper":
        own = "".join(
            f" OR r.corpus = {literal(corpus)} AND c.lexicon = {literal(lexicon)}"
            for corpus, lexicon in lexicons.items()
        )
        rows += f"""
            UNION ALL SELECT *, 1 FROM rich_features('{PAIRS}')
            UNION ALL SELECT relation, feature, value, {_CONNECTIVE_SCALE}
            FROM connective_features('{PAIRS}') c JOIN {PAIRS} r USING (relation)
            WHERE false{own}"""
    query = f"""
        SELECT feature, scale::DOUBLE AS scale, list(row) AS rows, list(value::FLOAT) AS "values"
        FROM ({rows}) JOIN (
            SELECT relation, row_number() OVER (ORDER BY relation) - 1 AS row FROM {PAIRS}
        ) USING (relation) GROUP BY ALL"""
    with these_pairs(store, relations):
        entries = read_entries(store, query)
        dense = pair_vectors(store, encoder) if kind == "encoder" else None
    names = [name for name, _ in entries.features]
    scales = np.array([scale for _, scale in entries.features], dtype=np.float32)
    if kind != "paper":
        scales *= np.where([name.startswith("arg1.") for name in names], _ARG1_SCALE, 1)
    matrix = sparse.csr_array(
        (entries.values * scales[entries.columns], (entries.rows, entries.columns)),
        shape=(len(relations), len(names)),
    )
    return Features(FeatureMatrix(matrix, dense), names, scales)
