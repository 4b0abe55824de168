"""Finding the conjunctions with a large gradient, without a column for each of them.

Attributes are numbered from the most frequent. A conjunction is reached from its rarest
attribute, by adding more frequent ones: a block holds the rows of a prefix and the few attributes
that can extend it. One product with that small dense block gives the gradients of all the
extensions, for many residual vectors at once.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from corpusdb.learn.matrix import Array, Incidence, RowSet, pack_by_row, usable_columns

_HEAD = 256  # attributes kept as a dense bit matrix; rarer ones are read from the sparse one
_CHUNK = 150_000  # cells per product, so that they stay in the processor's cache
_SMALL = 40_000  # blocks with fewer cells are worth keeping unpacked
_UNPACKED_BYTES = 100e6
_CACHED_BYTES = 900e6


@dataclass(slots=True)
class _Block:
    prefix: tuple[int, ...]
    rows: Array
    extensions: Array  # a lone attribute extends itself, last, and so is a candidate too
    bits: Array  # extensions x rows, packed
    unpacked: Array | None = None
    children: dict[int, _Block] = field(default_factory=dict)

    def times(self, residuals: Array) -> Array:
        if self.unpacked is not None:
            return self.unpacked.dot(residuals.take(self.rows, axis=0))
        total = np.zeros((len(self.extensions), residuals.shape[1]))
        length = 8 * max(_CHUNK // len(self.extensions) // 8, 64)
        for first in range(0, len(self.rows), length):
            rows = self.rows[first : first + length]
            bits = self.bits[:, first // 8 : (first + length) // 8]
            cells = np.unpackbits(bits, axis=1, count=len(rows)).astype(np.float32)
            total += cells.dot(residuals.take(rows, axis=0))
        return total.astype(np.float32)


class Search:
    """The candidates of one matrix: conjunctions of up to `degree` attributes."""

    def __init__(self, incidence: Incidence, degree: int, min_count: int) -> None:
        self.incidence, self.degree, self.min_count = incidence, degree, max(min_count, 1)
        usable = usable_columns(incidence, min_count)
        self._columns = usable[np.argsort(-incidence.counts[usable], kind="stable")]
        self._column_of: list[int] = self._columns.tolist()
        self._number_of = np.full(incidence.shape[1], len(usable))
        self._number_of[self._columns] = np.arange(len(usable))
        head = [incidence.column(c) for c in self._column_of[:_HEAD]] if degree > 1 else []
        self._head = pack_by_row(head, incidence.shape[0])
        self._partners = np.full(len(usable), -1)
        self._blocks: dict[int, _Block] = {}
        self._fewest_rows = self.min_count
        self._cached_bytes = self._unpacked_bytes = 0

    def ignore_below(self, gradient: float) -> None:
        """Promise that no summed residual below this matters, nor so a conjunction that rare."""
        self._fewest_rows = max(self.min_count, int(gradient))

    def attribute_sums(self, values: Array) -> Array:
        """The sum of `values` over the rows of each usable attribute."""
        starts, rows = self.incidence.by_column
        filled = np.flatnonzero(self.incidence.counts)
        sums = np.zeros(self.incidence.shape[1], dtype=values.dtype)
        # In pieces, so that no copy is as large as the matrix.
        for piece in _pieces(filled, self.incidence.counts[filled], 100_000):
            first, last = starts[piece[0]], starts[piece[-1] + 1]
            sums[piece] = np.add.reduceat(values.take(rows[first:last]), starts[piece] - first)
        return sums[self._columns]

    def sweep(self, residuals: Array, cut: float) -> Iterator[tuple[RowSet, Array]]:
        """The candidates whose sum reaches `cut` in absolute value, for some line of `residuals`.

        Each comes with its absolute sums, the largest first. Sums are in single precision.
        """
        n_lines = len(residuals)
        # No part of a set of rows sums to more than its positive or its negative residuals do.
        bounds = np.empty((residuals.shape[1], 2), dtype=np.float32)
        bounds[:, 0] = residuals.max(axis=0, initial=0)
        bounds[:, 1] = -residuals.min(axis=0, initial=0)
        reach = self.attribute_sums(bounds.view(np.complex64)[:, 0])
        by_row = np.ascontiguousarray(residuals.T, dtype=np.float32)
        with_bounds = np.hstack([by_row, bounds]) if self.degree > 2 else by_row

        prefixes, extensions, products = [], [], []
        for attribute in np.flatnonzero(np.maximum(reach.real, reach.imag) >= cut).tolist():
            block = self._blocks.get(attribute) or self._attribute_block(attribute)
            product = block.times(with_bounds)
            family = [(block, product[:, :n_lines])]
            if self.degree > 2:
                for i in np.flatnonzero(product[1:-1, n_lines:].max(axis=1) >= cut).tolist():
                    child = block.children.get(i + 1) or self._pair_block(block, i + 1)
                    if len(child.extensions):
                        family.append((child, child.times(by_row)))
            for member, sums in family:
                prefixes.append(member.prefix)
                extensions.append(member.extensions)
                products.append(sums)
        if not products:
            return
        sizes = np.abs(np.concatenate(products))
        hit = np.zeros(len(sizes), dtype=bool)
        hit[np.flatnonzero(sizes >= cut) // n_lines] = True
        hits = np.flatnonzero(hit)
        hits = hits[np.argsort(-sizes[hits].max(axis=1), kind="stable")]
        owners = np.cumsum([len(some) for some in extensions]).searchsorted(hits, side="right")
        last_columns = self._columns[np.concatenate(extensions)[hits]]
        for i, owner, column in zip(
            hits.tolist(), owners.tolist(), last_columns.tolist(), strict=True
        ):
            rows = self.incidence.column(column)
            for attribute in prefixes[owner]:
                rows &= self.incidence.column(self._column_of[attribute])
            yield rows, sizes[i]

    def count_candidates(self) -> int:
        """Exact up to degree 2, and an upper bound at degree 3."""
        n_attributes = len(self._columns)
        if self.degree == 1:
            return n_attributes
        unseen = np.flatnonzero(self._partners < 0)
        work = self.incidence.counts[self._columns[unseen]] + n_attributes // 32
        for piece in _pieces(unseen, work, 4000):
            owners, rows = self.incidence.by_column.several(self._columns[piece])
            positions, columns = self.incidence.by_row.several(rows)
            width = n_attributes + 1
            pairs = (owners * width).take(positions) + self._number_of.take(columns)
            counts = np.bincount(pairs, minlength=len(piece) * width).reshape(-1, width)
            more_frequent = np.arange(width) < piece[:, None]
            self._partners[piece] = ((counts >= self.min_count) & more_frequent).sum(axis=1)
        triples = self._partners * (self._partners - 1) // 2 if self.degree > 2 else 0
        return n_attributes + int((self._partners + triples).sum())

    def _attribute_block(self, attribute: int) -> _Block:
        rows = self.incidence.by_column.one(self._column_of[attribute])
        allowed = np.arange(attribute + 1) if self.degree > 1 else np.array([attribute])
        allowed, bits, counts = self._cells(rows, allowed)
        self._partners[attribute] = np.count_nonzero(counts >= self.min_count) - 1
        # An attribute true of all the prefix's rows would only reword the prefix.
        useful = (counts >= self._fewest_rows) & (counts < len(rows))
        useful[-1] = True
        block = _Block((attribute,), rows, allowed[useful], bits[useful])
        return self._keep(block, self._blocks, attribute)

    def _pair_block(self, parent: _Block, i: int) -> _Block:
        rows = parent.rows[np.unpackbits(parent.bits[i], count=len(parent.rows)).view(bool)]
        allowed, bits, counts = self._cells(rows, parent.extensions[:i])
        useful = (counts >= self._fewest_rows) & (counts < len(rows))
        prefix = (*parent.prefix, int(parent.extensions[i]))
        return self._keep(_Block(prefix, rows, allowed[useful], bits[useful]), parent.children, i)

    def _cells(self, rows: Array, allowed: Array) -> tuple[Array, Array, Array]:
        """Some attributes on some rows, packed, with their counts. Rare ones may be left out."""
        if self.degree == 1:
            return (
                allowed,
                np.packbits(np.ones((1, len(rows)), bool), axis=1),
                np.array([len(rows)]),
            )
        if allowed[-1] < _HEAD:
            planes = self._head.take(rows, axis=0)[:, : allowed[-1] // 8 + 1].T.copy()
            cells = planes.take(allowed >> 3, axis=0)
            cells &= (1 << (allowed & 7)).astype(np.uint8)[:, None]
            bits = np.packbits(cells, axis=1)
            return allowed, bits, np.bitwise_count(bits).sum(axis=1)
        positions, columns = self.incidence.by_row.several(rows)
        numbers = self._number_of.take(columns)
        counts = np.bincount(numbers, minlength=len(self._columns) + 1)
        allowed = allowed[counts[allowed] >= self.min_count]
        lines = np.full(len(counts), len(allowed))
        lines[allowed] = np.arange(len(allowed))
        cells = np.zeros((len(allowed) + 1, len(rows)), dtype=bool)
        cells[lines.take(numbers), positions] = True
        return allowed, np.packbits(cells[:-1], axis=1), counts[allowed]

    def _keep(self, block: _Block, cache: dict[int, _Block], key: int) -> _Block:
        if self._cached_bytes < _CACHED_BYTES:
            cache[key] = block
            self._cached_bytes += block.bits.nbytes + block.rows.nbytes + 1000
            n_cells = len(block.rows) * len(block.extensions)
            if n_cells < _SMALL and self._unpacked_bytes < _UNPACKED_BYTES:
                cells = np.unpackbits(block.bits, axis=1, count=len(block.rows))
                block.unpacked = cells.astype(np.float32)
                self._unpacked_bytes += 4 * n_cells
        return block


def _pieces(items: Array, sizes: Array, size: int) -> list[Array]:
    """Consecutive runs of items, each of about that total size."""
    if not len(items):
        return []
    return np.split(items, np.flatnonzero(np.diff(sizes.cumsum() // size)) + 1)
