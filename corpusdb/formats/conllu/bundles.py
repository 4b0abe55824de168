"""The Name=Value items of many FEATS or MISC fields at once."""

from collections import Counter

import numpy as np
import pyarrow as pa

from corpusdb.formats.columns import Coded, bytes_of

_SAMPLE_ITEMS = 10_000


class Items:
    """Arrays are per item. `bundle` says which of the distinct fields it is in."""

    def __init__(self, bundles: pa.Array) -> None:
        self.data, offsets = bytes_of(bundles)
        bars = np.flatnonzero(self.data == ord("|"))
        in_bundle = np.diff(np.searchsorted(bars, offsets)) + 1
        self.bundle = np.repeat(np.arange(len(bundles)), in_bundle)
        self.starts, self.ends = offsets[:-1].take(self.bundle), offsets[1:].take(self.bundle)
        before_bar = np.flatnonzero(np.diff(self.bundle) == 0)
        self.ends[before_bar], self.starts[before_bar + 1] = bars, bars + 1
        signs = np.append(np.flatnonzero(self.data == ord("=")), len(self.data))
        self.equals = np.minimum(signs.take(np.searchsorted(signs, self.starts)), self.ends)
        self.names = Coded.of_slices(self.data, self.starts, self.equals)

    def repeat_a_name(self) -> bool:
        pairs = np.sort(self.bundle << 32 | self.names.codes)
        return bool((pairs[1:] == pairs[:-1]).any())

    def count(self, uses: np.ndarray, most: int | None = None) -> Counter[tuple[str, str | None]]:
        """By name and value, given the uses of each bundle.

        A name that is seen to have more than `most` values is counted with None for them all.
        """
        uses = uses.take(self.bundle)
        is_whole = (self.starts < self.equals) & (self.equals + 1 < self.ends)
        kept, names = np.flatnonzero(is_whole & (uses > 0)), self.names
        found: Counter[tuple[str, str | None]] = Counter()
        if most:
            # A sample shows most such names, as those of times, and spares spelling their values.
            sample = kept[:: 1 + len(kept) // _SAMPLE_ITEMS]
            _, first = np.unique(self._coded(sample).codes, return_index=True)
            is_open = np.bincount(names.codes[sample[first]], minlength=len(names.values)) > most
            totals = np.bincount(names.codes.take(kept), uses.take(kept))
            for code in np.flatnonzero(is_open):
                found[names.values[code], None] = int(totals[code])
            kept = kept[~is_open.take(names.codes.take(kept))]
        items = self._coded(kept)
        for item, total in zip(
            items.values, np.bincount(items.codes, uses.take(kept)), strict=True
        ):
            name, _, value = item.partition("=")
            found[name, value] = int(total)
        return found

    def _coded(self, items: np.ndarray) -> Coded:
        return Coded.of_slices(self.data, self.starts.take(items), self.ends.take(items))
