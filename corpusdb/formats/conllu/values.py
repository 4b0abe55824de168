"""The columns of the token lines as they are stored: checked, and cleaned where they need it."""

from collections.abc import Callable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpusdb.formats.columns import Coded, bytes_of
from corpusdb.formats.conllu import fields
from corpusdb.formats.conllu.bundles import Items
from corpusdb.formats.conllu.chunks import COLUMNS
from corpusdb.formats.conllu.fields import Field
from corpusdb.formats.conllu.lines import Lines

_READERS: dict[str, Callable[[str], Field]] = {
    "form": fields.form,
    "lemma": fields.lemma,
    "upos": fields.tag,
    "xpos": fields.tag,
    "feats": fields.feats,
    "head": fields.tag,
    "deprel": fields.tag,
    "deps": fields.deps,
}
# The first byte of U+0300. No earlier character changes when text is composed.
_FIRST_ACCENT = 0xCC


def read_values(lines: Lines, raw: Mapping[str, Coded]) -> tuple[dict[str, Coded], Items]:
    """Each column by its name in `nodes`, and the items of MISC."""
    columns = {}
    for name, read in _READERS.items():
        column = raw[name.upper()]
        if name in ("feats", "deps") or not _are_plain(column.texts):
            columns[name] = _cleaned(lines, column, read)
        else:
            columns[name] = column if name == "form" else column.without_underscores()
    misc, extras = raw["MISC"], list(raw)[len(COLUMNS) :]
    if not extras and _are_plain(misc.texts) and not (items := Items(misc.texts)).repeat_a_name():
        return columns | {"misc": misc.without_underscores()}, items
    misc = _cleaned(lines, misc, fields.misc)
    for name in extras:
        misc = _with_item(misc, name, raw[name])
    return columns | {"misc": misc}, Items(misc.texts)


def are_composed(texts: pa.Array) -> bool:
    """True only if `fields.composed` would change none of them. Quicker than asking each."""
    data, _ = bytes_of(texts)
    return bool(data.max(initial=0) < _FIRST_ACCENT) or fields.is_composed(str(data.data, "utf-8"))


def _are_plain(texts: pa.Array) -> bool:
    """True only if `fields.form`, `lemma` and `tag` would change none of them."""
    offsets, trimmed = bytes_of(texts)[1], bytes_of(pc.utf8_trim_whitespace(texts))[1]
    return bool(np.diff(offsets).all() and offsets[-1] == trimmed[-1] and are_composed(texts))


def _cleaned(lines: Lines, raw: Coded, read: Callable[[str], Field]) -> Coded:
    found = raw.map(read)
    odd = [
        code
        for code, (text, field) in enumerate(zip(raw.values, found.values, strict=True))
        if field.warning or (field.value or "_") != text
    ]
    if odd:
        tokens = np.flatnonzero(np.isin(raw.codes, odd))
        lines.refuse(
            tokens[found.array(lambda field: bool(field.fault))[tokens]],
            lambda token: found[token].fault,
        )
        lines.note_irregular(tokens)
        for token in tokens:
            if warning := found[token].warning:
                lines.warn([lines.tokens[token]], warning)
    return found.map(lambda field: field.value)


def _with_item(misc: Coded, name: str, extra: Coded) -> Coded:
    """MISC with a CoNLL-U Plus column as one more item."""
    width = len(extra.values)
    pairs, codes = np.unique(misc.codes.astype(np.int64) * width + extra.codes, return_inverse=True)
    values = []
    for pair in pairs.tolist():
        items, value = misc.values[pair // width], fields.tag(extra.values[pair % width]).value
        item = value and name + "=" + value.replace("|", "\\p")
        values.append(fields.misc("|".join(filter(None, [items, item]))).value)
    return Coded(values, codes.astype(np.int32))
