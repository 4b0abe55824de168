"""Distances between profiles, and their hierarchical clustering. Nothing missing is imputed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from corpusdb.analyses.typology.measures import Measurement
from corpusdb.analyses.typology.recount import Recount
from corpusdb.errors import CorpusdbError
from corpusdb.learn.verdicts import FEWEST_CASES
from corpusdb.result import Result

# Two profiles are compared only if they have this share of the measures in common.
LEAST_OVERLAP = 0.25


@dataclass(frozen=True)
class Profiles:
    units: list[dict[str, Any]]
    """What names each row: a corpus or a pool first, and its scheme."""
    values: np.ndarray
    """A row per unit and a column per measure, with NaN for too little data."""
    what: str

    @classmethod
    def of_measures(
        cls, records: Sequence[Measurement], keys: Sequence[str], min_count: int
    ) -> "Profiles":
        cells = [(r, r.name, r.figure if r.n_s >= min_count else None) for r in records]
        return cls._of(cells, keys, f"measurable shares of {min_count} occurrences or more")

    @classmethod
    def of_rules(cls, records: Sequence[Recount], keys: Sequence[str]) -> "Profiles":
        def phi(record: Recount) -> float | None:
            # Where Q never varies, P is known to have no effect.
            return record.phi or 0.0 if (record.n_sp or 0) >= FEWEST_CASES else None

        cells = [(r, (r.rule.run, r.rule.rank), phi(r)) for r in records]
        return cls._of(cells, keys, f"phi coefficients of rules with {FEWEST_CASES} cases or more")

    @classmethod
    def _of(
        cls,
        cells: Sequence[tuple[Measurement | Recount, Any, float | None]],
        keys: Sequence[str],
        what: str,
    ) -> "Profiles":
        table: dict[tuple[Any, ...], dict[Any, float | None]] = {}
        for record, name, value in cells:
            table.setdefault(tuple(record[key] for key in keys), {})[name] = value
        if len(table) < 2:
            raise CorpusdbError("Distances need at least two corpora.")
        names = list(dict.fromkeys(name for _, name, value in cells if value is not None))
        values = np.array([[row.get(name) for name in names] for row in table.values()], float)
        return cls([dict(zip(keys, unit, strict=True)) for unit in table], values, what)

    @property
    def names(self) -> list[str]:
        firsts = [str(next(iter(unit.values()))) for unit in self.units]
        return [
            f"{name} ({unit['scheme'].upper()})" if firsts.count(name) > 1 else name
            for name, unit in zip(firsts, self.units, strict=True)
        ]

    def distances(self) -> tuple[np.ndarray, np.ndarray]:
        """Mean absolute differences, NaN if too little is in common, and how much is."""
        known = (~np.isnan(self.values)).astype(int)
        overlap = known @ known.T
        sums = np.array([np.nansum(abs(self.values - row), axis=1) for row in self.values])
        is_enough = overlap >= max(1, LEAST_OVERLAP * self.values.shape[1])
        return np.where(is_enough, sums / np.maximum(overlap, 1), np.nan), overlap

    def linkage(self) -> tuple[list[int], np.ndarray]:
        """The units that can all be compared with each other, and their average linkage."""
        from scipy.cluster.hierarchy import linkage

        matrix, overlap = self.distances()
        kept = list(range(len(self.units)))
        while (gaps := np.isnan(matrix[np.ix_(kept, kept)]).sum(axis=1)).any():
            del kept[np.lexsort((-overlap.diagonal()[kept], gaps))[-1]]
        if len(kept) < 2:
            raise CorpusdbError("No two corpora have enough data in common to be clustered.")
        condensed = matrix[np.ix_(kept, kept)][np.triu_indices(len(kept), 1)]
        return kept, linkage(condensed, "average", optimal_ordering=len(kept) > 2)

    def notes(self) -> list[str]:
        notes = [
            f"A distance is the mean absolute difference over the {self.what} on both sides. "
            f"It needs {LEAST_OVERLAP:.0%} of the {self.values.shape[1]} in common."
        ]
        if len({unit["scheme"] for unit in self.units}) > 1:
            notes.append("Part of a distance between UD and SUD comes from the schemes themselves.")
        return notes


def distance_rows(profiles: Profiles, wide: bool) -> Result:
    matrix, overlap = profiles.distances()
    cells = [[None if np.isnan(value) else float(value) for value in row] for row in matrix]
    units, key = profiles.units, next(iter(profiles.units[0]))
    if wide:
        rows = [[unit[key], unit["scheme"], *row] for unit, row in zip(units, cells, strict=True)]
        return Result([key, "scheme", *profiles.names], rows, profiles.notes(), missing="no data")
    pairs = [
        [
            *(units[i][key], units[j][key], units[i]["scheme"], units[j]["scheme"]),
            *(cells[i][j], int(overlap[i, j])),
        ]
        for i, j in combinations(range(len(units)), 2)
    ]
    pairs.sort(key=lambda pair: (pair[4] is None, pair[4] or 0))
    columns = [key, f"other_{key}", "scheme", "other_scheme", "distance", "in_common"]
    return Result(columns, pairs, profiles.notes(), missing="no data")


def cluster_rows(profiles: Profiles, clusters: int | None) -> Result:
    """The units in the order of the tree, which is cut into `clusters` or at its widest gap."""
    from scipy.cluster.hierarchy import fcluster, leaves_list

    kept, merges = profiles.linkage()
    if clusters is None:
        clusters = len(kept) - 1 - int(np.diff(merges[:, 2]).argmax()) if len(kept) > 2 else 1
    numbers = fcluster(merges, clusters, "maxclust")
    heights = {int(child): float(merge[2]) for merge in merges for child in merge[:2]}
    found = {
        kept[leaf]: {"cluster": int(numbers[leaf]), "joins_at": heights[leaf], "tree": line}
        for leaf, line in zip(leaves_list(merges), _branches(merges), strict=True)
    }
    left_out = [i for i in range(len(profiles.units)) if i not in found]
    sizes = (~np.isnan(profiles.values)).sum(axis=1).tolist()
    records = [
        profiles.units[i] | {"measures": sizes[i]} | found.get(i, {"tree": ""})
        for i in [*found, *left_out]
    ]
    notes = profiles.notes()
    if left_out:
        names = ", ".join(profiles.names[i] for i in left_out)
        notes.append(f"Too little data in common with the others to be clustered: {names}.")
    columns = [*profiles.units[0], "measures", "cluster", "joins_at"]
    drawn = [record | {"branch": record["tree"]} for record in records]
    summary = Result.of(drawn, ["branch", *columns], missing="no data")
    return Result.of(records, columns, notes=notes, summary=summary)


def _branches(merges: np.ndarray) -> list[str]:
    """A line per leaf, from the root on the left."""
    drawn = [[""] for _ in range(len(merges) + 1)]
    for upper, lower in merges[:, :2].astype(int):
        above, below = drawn[upper], drawn[lower]
        stem = "┬" + "│" * (len(above) - 1) + "└" + " " * (len(below) - 1)
        drawn.append([mark + line for mark, line in zip(stem, above + below, strict=True)])
    width = max(map(len, drawn[-1])) + 1
    return [line.ljust(width, "─") for line in drawn[-1]]
