"""Columns as NumPy codes and Arrow arrays.

Arrays are built from buffers because `pyarrow.array` and `to_numpy` import pandas, which takes
longer than loading a small treebank.
"""

from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa


@dataclass
class Coded:
    """A column as its distinct values and a code per row, so that Python sees each value once."""

    values: list[Any]
    codes: np.ndarray

    @classmethod
    def of_slices(cls, data: bytes, starts: np.ndarray, ends: np.ndarray) -> "Coded":
        encoded = _between_nulls(data, starts, ends).dictionary_encode()
        codes = np.frombuffer(encoded.indices.buffers()[1], np.int32, 2 * len(starts))[1::2].copy()
        return cls(encoded.dictionary.to_pylist(), codes)

    @classmethod
    def constant(cls, value: Any, rows: int) -> "Coded":
        return cls([value], np.zeros(rows, np.int32))

    def __getitem__(self, row: int | np.integer) -> Any:
        return self.values[self.codes[row]]

    def map(self, function: Callable[[Any], Any]) -> "Coded":
        return Coded([function(value) for value in self.values], self.codes)

    def array(self, function: Callable[[Any], Any], dtype: type = bool) -> np.ndarray:
        """A number or a truth value per row."""
        return np.array([function(value) for value in self.values], dtype)[self.codes]

    def take(self, rows: np.ndarray, fill: Any = None) -> "Coded":
        """These rows, with `fill` for row -1."""
        codes = np.append(self.codes, np.int32(len(self.values)))
        return Coded([*self.values, fill], codes[rows])

    def tolist(self) -> list[Any]:
        return [self.values[code] for code in self.codes.tolist()]


def slices(data: bytes, starts: np.ndarray, ends: np.ndarray) -> list[str]:
    """The strings between rising offsets of UTF-8 data."""
    return _between_nulls(data, starts, ends).to_pylist()[1::2]


def _between_nulls(data: bytes, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """The slices in place, with a null for each stretch before one."""
    offsets = np.empty(2 * len(starts) + 1, np.int32)
    offsets[0], offsets[1::2], offsets[2::2] = 0, starts, ends
    every_second = b"\xaa" * (len(offsets) // 8 + 1)
    buffers = [pa.py_buffer(every_second), pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def is_utf8(data: bytes) -> bool:
    """Unlike decoding, this lets other threads run."""
    try:
        _strings(np.array([0, len(data)], np.int32), data).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def numbers(values: np.ndarray, valid: np.ndarray | None = None) -> pa.Array:
    data = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    buffers = [None if valid is None else _bits(valid), data]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def strings(values: Sequence[str | None]) -> pa.Array:
    valid = np.array([value is not None for value in values], bool) if None in values else None
    encoded = [value.encode() if value else b"" for value in values]
    return _strings(_offsets(encoded), b"".join(encoded), valid)


def table(columns: Mapping[str, Any]) -> pa.Table:
    """Arrow from Coded strings, NumPy arrays (masked or not), and lists of strings or dicts."""
    return pa.Table.from_arrays([_arrow(column) for column in columns.values()], list(columns))


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Several ranges end to end.

    >>> ranges(np.array([5, 1]), np.array([2, 3]))
    array([5, 6, 1, 2, 3])
    """
    before = np.cumsum(lengths) - lengths
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - before, lengths))


def _arrow(column: Any) -> pa.Array:
    if isinstance(column, Coded):
        valid = np.array([value is not None for value in column.values])[column.codes]
        dictionary = strings([value or "" for value in column.values])
        return pa.DictionaryArray.from_arrays(numbers(column.codes, valid), dictionary, safe=False)
    if isinstance(column, np.ma.MaskedArray):
        return numbers(column.data, ~np.ma.getmaskarray(column))
    if isinstance(column, np.ndarray):
        return numbers(column)
    if column and isinstance(column[0], dict):
        offsets = numbers(_offsets(column))
        keys = strings([key for entries in column for key in entries])
        values = strings([value for entries in column for value in entries.values()])
        return pa.MapArray.from_arrays(offsets, keys, values)
    return strings(column)


def _offsets(items: Sequence[Sized]) -> np.ndarray:
    offsets = np.zeros(len(items) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, items), np.int32, len(items)), out=offsets[1:])
    return offsets


def _strings(offsets: np.ndarray, data: bytes, valid: np.ndarray | None = None) -> pa.Array:
    buffers = [None if valid is None else _bits(valid), pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def _bits(values: np.ndarray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(values, bitorder="little"))
