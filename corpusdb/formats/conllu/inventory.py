"""The tags, features and labels that a corpus uses, for warnings and completion."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from corpusdb.formats.columns import Coded
from corpusdb.formats.conllu.bundles import Items
from corpusdb.formats.conllu.fields import LABEL_PARTS, RANGE, label_parts
from corpusdb.formats.conllu.graph import Graph

Used = Counter[tuple[str, str, str | None]]
"""Counts by kind, name and value, as in the table `inventory`."""

MAX_MISC_VALUES = 100
_REQUEST_NAMES = {"rel": "1", "subrel": "2"}


def count_used(graph: Graph, enhanced_labels: Coded) -> Used:
    """What one batch uses. Labels are still whole, since their parts depend on the scheme."""
    nodes, columns, used = np.flatnonzero(graph.kind != RANGE), graph.columns, Used()
    for kind, name, column in (
        ("tag", "upos", columns["upos"].take(nodes)),
        ("tag", "xpos", columns["xpos"].take(nodes)),
        ("edge", "label", columns["deprel"].take(np.flatnonzero(graph.head >= 0))),
        ("enhanced", "label", enhanced_labels),
    ):
        for value, count in zip(column.values, column.counts().tolist(), strict=True):
            if value is not None and count:
                used[kind, name, value] += count
    for kind, items, most in (
        ("feats", Items(columns["feats"].texts), None),
        ("misc", graph.misc_items, MAX_MISC_VALUES),
    ):
        uses = columns[kind].take(nodes).counts()
        for (name, value), count in items.count(uses, most).items():
            used[kind, name.replace("[", "__").replace("]", ""), value] += count
    return used


def inventory(used: Used, scheme: str) -> list[tuple[str, str, str | None, int]]:
    """The rows for a whole corpus."""
    sizes = Counter(name for kind, name, _ in used if kind == "misc")
    unlisted = {name for name in sizes if sizes[name] > MAX_MISC_VALUES or used["misc", name, None]}
    listed = Used()
    for (kind, name, value), count in used.items():
        if kind in ("edge", "enhanced"):
            for part, piece in _parts(value or "", scheme, kind == "enhanced"):
                listed[kind, part, piece] += count
        else:
            listed[kind, name, None if kind == "misc" and name in unlisted else value] += count
    return sorted((*key, count) for key, count in listed.items())


def _parts(label: str, scheme: str, is_enhanced: bool) -> Iterator[tuple[str, str]]:
    yield from [("label", f"E:{label}"), ("enhanced", "yes")] if is_enhanced else [("label", label)]
    parts = label_parts(label, scheme)
    for part in LABEL_PARTS:
        if (piece := parts[part]) is not None:
            yield _REQUEST_NAMES.get(part, part), piece
