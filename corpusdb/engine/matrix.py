"""Reading a feature query as the entries of a sparse matrix."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from corpusdb.engine.store import Store
from corpusdb.engine.text import Query

Feature = tuple[Any, ...]
Choose = Callable[[dict[Feature, int]], Sequence[Feature]]


class Entries(NamedTuple):
    features: list[Feature]
    """What each column stands for."""
    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray | None


def read_entries(store: Store, query: Query, choose: Choose = sorted) -> Entries:
    """The query gives a list of row numbers, `rows`, and for numeric features a list, `values`.

    Its other columns name a feature, which may come several times. `choose` gets each feature's
    number of entries, and returns the features to keep, in the order of the matrix's columns.
    """
    with store.reading(), store.temporary("feature_entries", query):
        names = store.column("SELECT column_name FROM (DESCRIBE feature_entries)")
        naming = ", ".join(f'"{name}"' for name in names if name not in ("rows", "values"))
        found = store.rows(
            f"SELECT {naming}, sum(len(rows)), list(rowid) FROM feature_entries GROUP BY ALL"
        )
        features = list(choose({row[:-2]: row[-2] for row in found}))
        parts = {row[:-2]: row[-1] for row in found}
        chosen = {
            "part": np.array([part for feature in features for part in parts[feature]], np.int64),
            "number": np.repeat(np.arange(len(features)), [len(parts[f]) for f in features]),
        }
        values = ', unnest("values") AS "values"' if "values" in names else ""
        with store.registered("chosen", chosen):
            arrays = store.arrays(
                f"SELECT unnest(rows)::INTEGER AS rows, number::INTEGER AS columns{values} "
                "FROM feature_entries JOIN chosen ON part = feature_entries.rowid"
            )
    return Entries(features, arrays["rows"], arrays["columns"], arrays.get("values"))
