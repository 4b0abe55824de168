"""Columns as NumPy codes and Arrow arrays.

Arrays are built from buffers because `pyarrow.array` and `to_numpy` import pandas, which takes
longer than loading a small treebank.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


class Coded:
    """A column as its distinct values and a code per row, so that Python sees each value once.

    Values that come as Arrow strings stay so until `values` is asked for.
    """

    def __init__(self, values: list[Any] | pa.Array, codes: np.ndarray) -> None:
        self._given, self.codes = values, codes

    @cached_property
    def values(self) -> list[Any]:
        return self._given if isinstance(self._given, list) else self._given.to_pylist()

    @cached_property
    def texts(self) -> pa.Array:
        return strings(self._given) if isinstance(self._given, list) else self._given

    @classmethod
    def of_slices(cls, data: bytes | pa.Buffer, starts: np.ndarray, ends: np.ndarray) -> "Coded":
        """The slices hold no NUL."""
        lengths = ends - starts
        if not len(starts) or lengths.max() > 8 or starts[-1] + 8 > len(data):
            encoded = between_nulls(data, starts, ends).dictionary_encode()
            return cls(encoded.dictionary, integers(encoded.indices)[1::2].copy())
        # As numbers, short strings are hashed three times as fast.
        eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        encoded = numbers(eights[starts] & _LOW_BYTES.take(lengths)).dictionary_encode()
        values = np.frombuffer(encoded.dictionary.buffers()[1], "S8", len(encoded.dictionary))
        return cls([value.decode() for value in values.tolist()], integers(encoded.indices))

    @classmethod
    def constant(cls, value: Any, rows: int) -> "Coded":
        return cls([value], np.zeros(rows, np.int32))

    def __getitem__(self, row: int | np.integer) -> Any:
        return self.values[self.codes[row]]

    def map(self, function: Callable[[Any], Any]) -> "Coded":
        return Coded([function(value) for value in self.values], self.codes)

    def array(self, function: Callable[[Any], Any], dtype: type = bool) -> np.ndarray:
        """A number or a truth value per row."""
        return np.array([function(value) for value in self.values], dtype).take(self.codes)

    def take(self, rows: np.ndarray, fill: str | None = None) -> "Coded":
        """These rows, with `fill` for row -1."""
        codes = np.append(self.codes, np.int32(len(self._given))).take(rows)
        if isinstance(self._given, list):
            return Coded([*self._given, fill], codes)
        return Coded(pa.concat_arrays([self._given, strings([fill])]), codes)

    def counts(self) -> np.ndarray:
        """How many rows have each value."""
        return np.bincount(self.codes, minlength=len(self._given))

    def underscores(self) -> np.ndarray:
        """Whether each value is `_`."""
        data, offsets = bytes_of(self.texts)
        found = np.diff(offsets) == 1
        found[found] = data[offsets[:-1][found]] == ord("_")
        return np.asarray(found)

    def without_underscores(self) -> "Coded":
        _, offsets, data = self.texts.buffers()
        buffers = [_bits(~self.underscores()), offsets, data]
        return Coded(pa.Array.from_buffers(pa.string(), len(self.texts), buffers), self.codes)

    def spelled(self) -> pa.Array:
        """The value of each row."""
        return self.texts.take(numbers(self.codes))


def slices(data: bytes | pa.Buffer, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """The strings between rising offsets of UTF-8 data."""
    return between_nulls(data, starts, ends).take(numbers(np.arange(1, 2 * len(starts), 2)))


def between_nulls(data: bytes | pa.Buffer, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """The slices in place, with a null for each stretch before one."""
    offsets = np.empty(2 * len(starts) + 1, np.int32)
    offsets[0], offsets[1::2], offsets[2::2] = 0, starts, ends
    every_second = b"\xaa" * (len(offsets) // 8 + 1)
    buffers = [pa.py_buffer(every_second), pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def bytes_of(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The strings end to end, and where each starts, with the end of the last."""
    _, offsets, data = texts.buffers()
    offsets = np.frombuffer(offsets, np.int32, len(texts) + 1)
    return np.frombuffer(data or b"", np.uint8, offsets[-1]), offsets


def integers(array: pa.Array) -> np.ndarray:
    return np.frombuffer(array.buffers()[1] or b"", np.int32, len(array))


def truths(array: pa.Array) -> np.ndarray:
    """Where Arrow's booleans are true, and not null."""
    found = np.ones(len(array), bool)
    for buffer in filter(None, array.buffers()):
        found &= _unpacked(buffer)[: len(array)]
    return found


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
    offsets = np.zeros(len(encoded) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, encoded), np.int32, len(encoded)), out=offsets[1:])
    return _strings(offsets, b"".join(encoded), valid)


def table(columns: Mapping[str, Any]) -> pa.Table:
    """From Coded strings, Arrow arrays, NumPy arrays (masked or not) and lists of strings."""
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
        texts = column.texts
        valid = _unpacked(texts.buffers()[0]).take(column.codes) if texts.null_count else None
        return pa.DictionaryArray.from_arrays(numbers(column.codes, valid), texts, safe=False)
    if isinstance(column, np.ma.MaskedArray):
        return numbers(column.data, ~np.ma.getmaskarray(column))
    if isinstance(column, np.ndarray):
        return numbers(column)
    return strings(column) if isinstance(column, list) else column


def _strings(offsets: np.ndarray, data: bytes, valid: np.ndarray | None = None) -> pa.Array:
    buffers = [None if valid is None else _bits(valid), pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def _bits(values: np.ndarray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(values, bitorder="little"))


def _unpacked(bits: pa.Buffer) -> np.ndarray:
    return np.unpackbits(np.frombuffer(bits, np.uint8), bitorder="little").view(bool)
