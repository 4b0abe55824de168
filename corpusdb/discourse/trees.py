"""Lay an RST tree over the words of its document."""

import unicodedata
from itertools import zip_longest
from pathlib import PurePath

import numpy as np

from corpusdb.discourse.labels import core_label
from corpusdb.discourse.spans import Units, add_relations, add_spans, unit_ids
from corpusdb.discourse.words import Document, Words
from corpusdb.engine.store import Store
from corpusdb.errors import FormatError, warn
from corpusdb.formats.rels import Ranges, each_word
from corpusdb.formats.rst import RstDocument, read_rst
from corpusdb.formats.source import Source


def load_tree(store: Store, words: Words, units: Units, source: Source) -> None:
    """A file that is at fault raises before anything is written."""
    tree = read_rst(source)
    document = _document_of(words, source, tree)
    places = _align(source, tree.words, words.form[document.start : document.end])
    for doubt in tree.doubts:
        warn(doubt)

    def span(ranges: Ranges) -> tuple[int, ...]:
        return tuple(
            sorted({document.start + at for w in each_word(ranges) for at in places[w - 1]})
        )

    for kind in ("segment", "group"):
        nodes = [node for node in tree.nodes if node.kind == kind]
        nodes.sort(key=lambda node: node.words)
        labels = [node.id for node in nodes]
        add_spans(store, words, kind, [span(node.words) for node in nodes], label=labels)
    edges = sorted(tree.edges, key=lambda edge: sorted([edge.governor.unit, edge.dependent.unit]))
    pairs = [sorted([edge.governor.unit, edge.dependent.unit]) for edge in edges]
    ids = unit_ids(store, words, units, [span(unit) for pair in pairs for unit in pair])
    # As in DISRPT, a relation with a discourse marker is explicit. Older files have no signals.
    marked = {signal.edge for signal in tree.signals if signal.type in ("dm", "orphan")}
    implicit = [edge.id not in marked for edge in edges] if tree.signals else None
    relations = add_relations(
        store,
        words,
        "annotated",
        np.full(len(edges), words.document[document.start]),
        document=document.name or source.stem,
        span1=ids[::2],
        span2=ids[1::2],
        direction=["forward" if e.governor.unit <= e.dependent.unit else "backward" for e in edges],
        label=[edge.label for edge in edges],
        orig_label=[edge.label for edge in edges],
        core_label=[core_label(edge.label) for edge in edges],
        kind=[edge.kind for edge in edges],
        rel_type=implicit and ["implicit" if each else "explicit" for each in implicit],
        implicit=implicit,
        file=PurePath(source.name).name,
        line=[edge.line for edge in edges],
    )
    relation_of = dict(zip([edge.id for edge in edges], relations.tolist(), strict=True))
    for has_words in (True, False):
        signals = [signal for signal in tree.signals if bool(signal.words) == has_words]
        add_spans(
            store,
            words,
            "signal",
            [span(signal.words) for signal in signals],
            document=document.name or source.stem,
            label=[f"{signal.type}:{signal.subtype}" for signal in signals],
            relation=[relation_of.get(signal.edge) for signal in signals],
        )


def _document_of(words: Words, source: Source, tree: RstDocument) -> Document:
    named = [each for each in words.documents if each.name == source.stem]
    named = named or [each for each in words.documents if each.stem == source.stem]
    candidates = named or words.documents
    if len(candidates) == 1:
        return candidates[0]
    text = "".join(tree.words)
    for document in candidates:
        if "".join(words.form[document.start : document.end]) == text:
            return document
    raise FormatError(source.name, None, "no CoNLL-U document loaded with it has its name or text")


def _align(source: Source, theirs: list[str], ours: list[str]) -> list[range]:
    """For each word of the RST file, the CoNLL-U words that share its letters."""
    ours = ["".join(unicodedata.normalize("NFC", form).split()) for form in ours]
    if len(ours) == len(theirs) and not "".join(theirs).strip("_"):
        return [range(at, at + 1) for at in range(len(ours))]
    ends = np.cumsum([len(word) for word in theirs])
    if "".join(theirs) != "".join(ours):
        letters = enumerate(zip_longest("".join(theirs), "".join(ours)))
        at = int(np.searchsorted(ends, next(n for n, (a, b) in letters if a != b), "right"))
        place = f"word {at + 1}, {' '.join(theirs[at : at + 5])!r}" if theirs[at:] else "its end"
        raise FormatError(source.name, None, f"the text departs from the CoNLL-U words at {place}")
    our_ends = np.cumsum([len(word) for word in ours])
    firsts = np.searchsorted(our_ends, np.concatenate([[0], ends[:-1]]), "right")
    lasts = np.searchsorted(our_ends, ends)
    return [range(first, last + 1) for first, last in zip(firsts, lasts, strict=True)]
