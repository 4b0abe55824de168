"""Which occurrences have which attributes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Conjunction = tuple[int, ...]
# A set of rows is a Python integer whose bit i is row i: quick to intersect, count and hash.
RowSet = int
Column = int | tuple[int, ...]
"""Several stand for their union."""


class Lists(NamedTuple):
    """Sorted lists laid end to end: list i is `items[starts[i]:starts[i + 1]]`."""

    starts: Array
    items: Array

    @classmethod
    def of(cls, owners: Array, items: Array, n_owners: int, n_items: int) -> Lists:
        shift = max(n_items - 1, 1).bit_length()
        kind = np.int32 if n_owners << shift < 2**31 else np.int64
        keys: Array = np.array(owners, dtype=kind)
        keys <<= shift
        np.bitwise_or(keys, items, out=keys, dtype=kind, casting="unsafe")
        keys.sort()
        repeated = keys[1:] == keys[:-1]
        if repeated.any():
            keys = keys[np.append(True, ~repeated)]
        firsts: Array = np.arange(n_owners + 1, dtype=kind)
        starts = np.searchsorted(keys, firsts << shift)
        keys &= (1 << shift) - 1
        return cls(starts, keys.astype(np.int32, copy=False))

    def one(self, owner: int) -> Array:
        return self.items[self.starts[owner] : self.starts[owner + 1]]

    def several(self, owners: Array) -> tuple[Array, Array]:
        """Every item of these lists, as (position of its list in `owners`, item)."""
        first = self.starts[owners]
        sizes = self.starts[owners + 1] - first
        positions = np.arange(len(owners)).repeat(sizes)
        places = (first - sizes.cumsum() + sizes).repeat(sizes)
        places += np.arange(len(places))
        return positions, self.items.take(places)


@dataclass(frozen=True, eq=False)
class Incidence:
    """A binary matrix, given by the places of its ones, in any order and possibly repeated.

    >>> incidence = Incidence(np.array([2, 0, 0, 1]), np.array([1, 0, 1, 0]), (3, 2))
    >>> incidence.holds((0, 1)).tolist()
    [True, False, False]
    """

    rows: Array
    columns: Array
    shape: tuple[int, int]

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", (int(self.shape[0]), int(self.shape[1])))
        if len(self.rows) != len(self.columns):
            raise ValueError("rows and columns differ in length")
        for places, size in zip((self.rows, self.columns), self.shape, strict=True):
            if len(places) and not 0 <= np.min(places) <= np.max(places) < size:
                raise ValueError(f"a one lies outside the shape {self.shape}")

    @cached_property
    def by_column(self) -> Lists:
        return Lists.of(self.columns, self.rows, self.shape[1], self.shape[0])

    @cached_property
    def by_row(self) -> Lists:
        return Lists.of(self.rows, self.columns, *self.shape)

    @cached_property
    def counts(self) -> Array:
        """The number of rows of each column."""
        return np.diff(self.by_column.starts)

    @cached_property
    def everything(self) -> RowSet:
        return (1 << self.shape[0]) - 1

    @cached_property
    def _row_sets(self) -> dict[Column, RowSet]:
        return {}

    def column(self, column: Column) -> RowSet:
        found = self._row_sets.get(column)
        if found is None:
            mask = np.zeros(self.shape[0], dtype=bool)
            for member in members_of(column):
                mask[self.by_column.one(member)] = True
            found = self._row_sets[column] = row_set(mask)
        return found

    def occurrences(self, conjunction: Iterable[int]) -> RowSet:
        """The rows that have all these columns."""
        rows = self.everything
        for column in conjunction:
            rows &= self.column(column)
        return rows

    def holds(self, conjunction: Iterable[int]) -> NDArray[np.bool_]:
        """For each row, whether it has all these columns."""
        return row_mask(self.occurrences(conjunction), self.shape[0])

    def take(self, rows: ArrayLike) -> Incidence:
        """The matrix of some rows, given as a mask or as indices, which may repeat."""
        chosen = np.asarray(rows)
        indices = np.arange(self.shape[0])[chosen if len(chosen) else slice(0)]
        return Incidence(*self.by_row.several(indices), (len(indices), self.shape[1]))

    def without(self, columns: Array) -> Incidence:
        """The matrix less the columns of a mask."""
        kept, numbers = ~columns[self.columns], np.cumsum(~columns) - 1
        shape = (self.shape[0], int(np.count_nonzero(~columns)))
        return Incidence(self.rows[kept], numbers[self.columns[kept]], shape)

    def to_scipy(self) -> Any:
        """A CSC matrix of zeros and ones."""
        return _csc(self.by_column, self.shape[0])


def members_of(column: Column) -> tuple[int, ...]:
    return column if isinstance(column, tuple) else (column,)


def row_set(mask: Array) -> RowSet:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def row_mask(rows: RowSet, n_rows: int) -> NDArray[np.bool_]:
    packed = np.frombuffer(rows.to_bytes((n_rows + 7) // 8, "little"), dtype=np.uint8)
    return np.unpackbits(packed, count=n_rows, bitorder="little").view(bool)


def pack_by_row(row_sets: Sequence[RowSet], n_rows: int) -> Array:
    """Bytes with a line per row, in whole 64-bit words: bit j of line i is row i of set j."""
    n_bytes = (n_rows + 7) // 8
    planes = np.zeros((max(1, -(-len(row_sets) // 64)) * 8, n_bytes), dtype=np.uint64)
    shifts = np.arange(8, dtype=np.uint64)[:, None]
    for first in range(0, len(row_sets), 8):
        eight = b"".join(rows.to_bytes(n_bytes, "little") for rows in row_sets[first : first + 8])
        bits = np.unpackbits(np.frombuffer(eight, dtype=np.uint8), bitorder="little")
        words = bits.view(np.uint64).reshape(-1, n_bytes)
        words <<= shifts[: len(words)]
        np.bitwise_or.reduce(words, axis=0, out=planes[first // 8])
    return np.ascontiguousarray(planes.view(np.uint8)[:, :n_rows].T)


def usable_columns(incidence: Incidence, min_count: int) -> Array:
    """The columns that can be part of a candidate: frequent enough, and not true of all rows."""
    counts = incidence.counts
    return np.flatnonzero((counts >= max(min_count, 1)) & (counts < incidence.shape[0]))


def explicit(
    incidence: Incidence, degree: int = 2, min_count: int = 5
) -> tuple[Any, list[Conjunction]]:
    """A CSC matrix with a column for each candidate conjunction, and those conjunctions.

    They are ordered by length, then by their columns. Those with the same rows are all kept.
    """
    usable = usable_columns(incidence, min_count)
    singles = incidence.to_scipy()[:, usable].astype(bool).tocsr()
    level: list[tuple[Conjunction, Array]]
    level = [((i,), incidence.by_column.one(column)) for i, column in enumerate(usable)]
    found = list(level)
    for _ in range(degree - 1):
        longer = []
        for prefix, rows in level:
            after = prefix[-1] + 1
            block = singles[rows][:, after:].tocsc()
            extended = Lists(block.indptr, rows[block.indices])
            for i in np.flatnonzero(np.diff(block.indptr) >= max(min_count, 1)).tolist():
                longer.append(((*prefix, after + i), extended.one(i)))
        found += longer
        level = longer
    starts = np.cumsum([0, *(len(rows) for _, rows in found)])
    items = np.concatenate([np.zeros(0, dtype=np.int32), *(rows for _, rows in found)])
    names = usable.tolist()
    conjunctions = [tuple(names[i] for i in conjunction) for conjunction, _ in found]
    return _csc(Lists(starts, items), incidence.shape[0]), conjunctions


def _csc(columns: Lists, n_rows: int) -> Any:
    from scipy.sparse import csc_matrix

    parts = (np.ones(len(columns.items)), columns.items.copy(), columns.starts.copy())
    return csc_matrix(parts, shape=(n_rows, len(columns.starts) - 1))
