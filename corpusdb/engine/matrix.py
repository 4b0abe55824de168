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
        # As arrays, since Python would take longer over these lists than DuckDB over the query.
        *named, sizes, lists = store.arrays(
            f"SELECT {naming}, sum(len(rows))::BIGINT, list(rowid) "
            "FROM feature_entries GROUP BY ALL"
        ).values()
        found = list(zip(*(column.tolist() for column in named), strict=True))
        features = list(choose(dict(zip(found, sizes.tolist(), strict=True))))
        parts = list(map(dict(zip(found, lists, strict=True)).__getitem__, features))
        chosen = {
            "part": np.concatenate([np.zeros(0, np.int64), *parts]),
            "number": np.repeat(np.arange(len(features)), list(map(len, parts))),
        }
        values = ', unnest("values") AS "values"' if "values" in names else ""
        with store.registered("chosen", chosen):
            arrays = store.arrays(
                f"SELECT unnest(rows)::INTEGER AS rows, number::INTEGER AS columns{values} "
                "FROM feature_entries JOIN chosen ON part = feature_entries.rowid"
            )
    return Entries(features, arrays["rows"], arrays["columns"], arrays.get("values"))
