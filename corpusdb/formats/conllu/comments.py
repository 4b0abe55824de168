"""The `# key = value` comments of many sentences at once."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.formats.columns import Coded, bytes_of, integers, numbers, slices, strings
from corpusdb.formats.conllu import fields
from corpusdb.formats.conllu.lines import Lines
from corpusdb.formats.conllu.values import are_composed

DOCUMENT_KEYS = ("newdoc id", "newdoc_id", "newdoc")
# Early UD releases wrote these two with no equals sign.
_BARE = re.compile(r"(sent_id|newdoc)\b\s*(.*)")


class Comments:
    """`places` are their lines, and `sentences` says whose each is."""

    def __init__(self, lines: Lines, places: np.ndarray, sentences: np.ndarray) -> None:
        self.lines, self.places, self.sentences = lines, places, sentences
        self._written = texts = lines.texts(places)
        if not are_composed(texts):
            composed = list(map(fields.composed, texts.to_pylist()))
            texts = strings([field.value for field in composed])
            for line, field in zip(places.tolist(), composed, strict=True):
                lines.warn([line] if field.warning else [], field.warning or "")
        self._keys, self._values = _split(texts)
        self._entries = self._last_of_each(np.flatnonzero(self._are_entries()))

    def as_written(self) -> pa.Array:
        """Each sentence's comments as they stand."""
        bounds = self._bounds(self.sentences)
        valid = np.append(np.diff(bounds) > 0, True)
        listed = pa.ListArray.from_arrays(numbers(bounds, valid), self._written)
        return pc.binary_join(listed, strings(["\n"])[0])

    def metadata(self) -> pa.Array:
        keys = Coded(self._keys.texts, self._keys.codes[self._entries]).spelled()
        values = Coded(self._values.texts, self._values.codes[self._entries]).spelled()
        bounds = self._bounds(self.sentences[self._entries])
        return pa.MapArray.from_arrays(numbers(bounds), keys, values)

    def value(self, *keys: str) -> Coded:
        """For each sentence, that of the first of these keys that it has."""
        chosen = np.full(self.lines.count, -1)
        for key in reversed(keys):
            entries = self._entries[self._have(key)[self._entries]]
            chosen[self.sentences[entries]] = entries
        return self._values.take(chosen)

    def _have(self, *keys: str) -> np.ndarray:
        return self._keys.array(keys.__contains__)

    def _bounds(self, sentences: np.ndarray) -> np.ndarray:
        return np.searchsorted(sentences, np.arange(self.lines.count + 1)).astype(np.int32)

    def _are_entries(self) -> np.ndarray:
        """Comments that stand apart, with their own sent_id, are a sentence without words."""
        kept, is_id = self._keys.array(lambda key: key is not None), self._have("sent_id")
        is_document, bounds = self._have(*DOCUMENT_KEYS), self._bounds(self.sentences)
        before_blank = np.flatnonzero(np.append(self.lines.is_blank, True)[self.places + 1])
        for sentence, last in dict(
            zip(self.sentences[before_blank], before_blank, strict=True)
        ).items():
            apart, own = slice(bounds[sentence], last + 1), slice(last + 1, bounds[sentence + 1])
            if is_id[apart].any() and is_id[own].any():
                cause = "a sentence with comments and no word was left out"
                self.lines.warn([self.places[apart.start]], cause)
                kept[apart] = is_document[apart]
        return kept

    def _last_of_each(self, entries: np.ndarray) -> np.ndarray:
        """A key that a sentence repeats has its first place and its last value."""
        pairs = self.sentences[entries] << 32 | self._keys.codes[entries]
        _, first = np.unique(pairs, return_index=True)
        if len(first) == len(entries):
            return entries
        _, from_end = np.unique(pairs[::-1], return_index=True)
        return entries[::-1][from_end[np.argsort(first)]]


def _split(texts: pa.Array) -> tuple[Coded, Coded]:
    """Each comment's key, or None, and its value. Each key has one code."""
    data, offsets = bytes_of(texts)
    starts, ends = offsets[:-1], offsets[1:]
    equals = integers(pc.find_substring(texts, "="))
    cuts = np.where(equals < 0, ends, starts + equals + 1)
    heads = Coded.of_slices(data, starts, cuts).map(_entry)
    numbered: dict[str | None, int] = {}
    codes = heads.array(lambda entry: numbered.setdefault(entry[0], len(numbered)), np.int32)
    stated = pc.utf8_trim_whitespace(slices(data, cuts, ends))
    values = pa.concat_arrays([stated, strings([value for _, value in heads.values])])
    rows = np.where(equals < 0, len(texts) + heads.codes, np.arange(len(texts)))
    return Coded(list(numbered), codes), Coded(values, rows.astype(np.int32))


def _entry(start: str) -> tuple[str | None, str]:
    """The key in a comment as far as its equals sign. If it has no sign, the value too."""
    key = start.removesuffix("=").strip()[1:].strip()
    if start.endswith("="):
        return key, ""
    bare = _BARE.fullmatch(key)
    return (bare[1], bare[2]) if bare else (None, "")
