"""Write spans and relations."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from corpusdb.discourse.words import Words
from corpusdb.engine.store import Store
from corpusdb.learn.multinomial import Ints

Units = dict[tuple[int, ...], int]
"""The id of each unit stored so far, by its words."""


def add_spans(
    store: Store, words: Words, kind: str, spans: Sequence[Sequence[int]], **columns: Any
) -> Ints:
    """Store spans, each a rising list of indices into `words`, and give their ids.

    Each of `columns` is a list with a value per span, or one value for all. The spans of one
    call either all have words or all have none.
    """
    ids = _new_ids(store, "span", len(spans))
    if not len(spans):
        return ids
    if not any(spans):
        # Layout, for one, signals a relation without any word.
        table: dict[str, Any] = {"span": ids, "nodes": [[]] * len(ids), "discontinuous": False}
    else:
        table = _describe(words, spans, kind == "argument") | {"span": ids}
    _insert(store, "spans", len(ids), {"corpus": words.corpus, "kind": kind, **table, **columns})
    return ids


def _describe(words: Words, spans: Sequence[Sequence[int]], neutral: bool) -> dict[str, Any]:
    import pyarrow as pa

    sizes = np.array([len(span) for span in spans], dtype=np.int64)
    offsets = np.concatenate([[0], np.cumsum(sizes)])
    flat = np.fromiter(chain.from_iterable(spans), np.int64, offsets[-1])
    first, last = flat[offsets[:-1]], flat[offsets[1:] - 1]
    names = np.array([document.name for document in words.documents], dtype=object)
    return {
        "document": pa.array(names[words.document[first]], pa.string()),
        "sentence": words.sentence[first],
        "last_sentence": words.sentence[last],
        "nodes": pa.LargeListArray.from_arrays(offsets, words.node[flat]),
        "head": words.node[_heads(words, flat, sizes)],
        # The place of a removed connective must not show.
        "discontinuous": (last - first >= sizes) & (not neutral),
        "text": _texts(words, flat, offsets, neutral),
    }


def unit_ids(store: Store, words: Words, units: Units, wanted: list[tuple[int, ...]]) -> list[int]:
    """A unit is stored once, however many relations it is in."""
    new = sorted(set(wanted) - units.keys())
    units.update(zip(new, add_spans(store, words, "unit", new).tolist(), strict=True))
    return [units[unit] for unit in wanted]


def add_relations(store: Store, words: Words, source: str, documents: Ints, **columns: Any) -> Ints:
    """Each has the name, split, file and masking of its document, unless `columns` gives them."""
    import pyarrow as pa

    ids = _new_ids(store, "relation", len(documents))
    if len(ids):
        known = {"corpus": words.corpus, "relation": ids, "source": source}
        for column, field in (("document", "name"), ("split", "split"), ("file", "file")):
            values = pa.array([getattr(each, field) for each in words.documents], pa.string())
            known[column] = values.take(documents)
        _insert(store, "relations", len(ids), known | {"masked": words.masked[documents]} | columns)
    return ids


def _new_ids(store: Store, counter: str, count: int) -> Ints:
    return store.reserve(counter, count) + np.arange(count, dtype=np.int64)


def _insert(store: Store, table: str, size: int, columns: Mapping[str, Any]) -> None:
    import pyarrow as pa

    full = {
        name: pa.repeat(values, size) if isinstance(values, str | bool) else values
        for name, values in columns.items()
        if values is not None
    }
    store.insert(table, pa.table(full))


def _heads(words: Words, flat: Ints, sizes: Ints) -> Ints:
    """In each span, the word with the most descendants there, and punctuation only if need be."""
    span = np.repeat(np.arange(len(sizes)), sizes)
    size, own = len(words.node) + 1, np.arange(len(flat))
    keys, wanted = span * size + flat + 1, span * size + words.governor[flat] + 1
    found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    punctuation = words.upos.among("PUNCT")[flat]
    top = np.where((keys[found] == wanted) & ~punctuation[found], found, own)
    for _ in range(int(sizes.max()).bit_length()):
        top = top[top]
    weight = np.bincount(top, ~punctuation, minlength=len(flat))
    best = np.maximum.reduceat(weight, np.cumsum(sizes) - sizes)
    heads = np.flatnonzero(weight == best[span])
    return flat[heads[np.unique(span[heads], return_index=True)[1]]]


def _texts(words: Words, flat: Ints, offsets: Ints, neutral: bool) -> Any:
    """With `neutral`, neither a gap nor a capital shows where a connective was."""
    import pyarrow as pa
    import pyarrow.compute as pc

    forms = pa.array(words.form.values).take(words.form.codes[flat])
    opens = np.zeros(len(flat), dtype=bool)
    opens[offsets[:-1]] = True
    if neutral:
        special = opens & ~words.upos.among("PROPN")[flat]
        changed = pc.utf8_lower(forms.filter(special))
    else:
        special = ~opens & (np.diff(flat, prepend=0) > 1)
        changed = pc.binary_join_element_wise("<*>", forms.filter(special), " ")
    forms = pc.replace_with_mask(forms, pa.array(special), changed)
    return pc.binary_join(pa.LargeListArray.from_arrays(offsets, forms), " ")
