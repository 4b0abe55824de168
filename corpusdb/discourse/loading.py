"""Load .rels, .rs3 and .rs4 files onto words that are already in the database."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import PurePath

import numpy as np

from corpusdb.discourse.labels import core_label
from corpusdb.discourse.spans import add_relations, add_spans
from corpusdb.discourse.words import Document, Words, read_words
from corpusdb.errors import FormatError, nearest, warn
from corpusdb.formats.rels import Ranges, RelsRow, read_rels
from corpusdb.formats.rst import RstDocument, read_rst
from corpusdb.formats.source import Source
from corpusdb.store.store import Store

_FRAMEWORK = re.compile(r"[a-z]{2,3}\.(sdrt|e?rst|pdtb|dep|iso)\.")
_MOST_MISMATCHED = 0.2


def load_discourse(store: Store, corpus: str, sources: Sequence[Source]) -> None:
    words = read_words(store, corpus)
    tables = [(source, read_rels(source)) for source in sources if source.suffix == ".rels"]
    units: dict[tuple[int, ...], int] = {}
    for source, rows in tables:
        forward = _forward_arrow(source, (row for _, rows in tables for row in rows))
        _load_rels(store, words, units, source, rows, forward)
    for source in sources:
        if source.suffix != ".rels":
            _load_rst(store, words, units, source, read_rst(source))
    _load_marked_connectives(store, words)
    if hidden := int(words.masked.sum()):
        warn(
            f"{corpus}: underscores hide the text of {hidden} of {len(words.documents)} documents. "
            "Their relations are loaded, marked as masked, and left out of training."
        )


def _forward_arrow(source: Source, rows: Iterable[RelsRow]) -> str:
    """The arrow which says that unit 2 depends on unit 1. SDRT corpora draw it the other way."""
    if named := _FRAMEWORK.findall(source.name.lower()):
        return "1>2" if named[-1] == "sdrt" else "1<2"
    arrows = Counter(row.arrow for row in rows)
    if arrows["1>2"] <= arrows["1<2"]:
        return "1<2"
    warn(
        f"{source.name}: most arrows are 1>2, so they are read as in SDRT, from the first argument "
        "to the second. To say otherwise, name the file as DISRPT does, such as eng.rst.NAME.rels."
    )
    return "1>2"


def _unit_ids(
    store: Store, words: Words, units: dict[tuple[int, ...], int], wanted: list[tuple[int, ...]]
) -> list[int]:
    """A unit is stored once, however many relations it is in."""
    new = sorted(set(wanted) - units.keys())
    units.update(zip(new, add_spans(store, words, "unit", new).tolist(), strict=True))
    return [units[unit] for unit in wanted]


def _letters(text: str) -> str:
    """What two copies of a text share, whatever was done to their spaces and quotes."""
    return re.sub(r"<\*>|[\W_]", "", unicodedata.normalize("NFC", text)).casefold()


def _same_text(one: str, other: str) -> bool:
    # Where a unit's ranges overlap, its text repeats the word.
    words = [set(map(_letters, text.split())) - {""} for text in (one, other)]
    return _letters(one) == _letters(other) or words[0] == words[1]


def _stem(file: str) -> str:
    return Source.of_path(file).stem


def _load_rels(
    store: Store,
    words: Words,
    units: dict[tuple[int, ...], int],
    source: Source,
    rows: list[RelsRow],
    forward: str,
) -> None:
    # A name may recur in train and test, so the file of the same name is looked in first.
    order = sorted(enumerate(words.documents), key=lambda each: _stem(each[1].file) == source.stem)
    numbers = {document.name or _stem(document.file): number for number, document in order}
    spans, wrong = [], []
    for row in rows:
        if row.document not in numbers:
            cause = f"no CoNLL-U file loaded with it has `# newdoc id = {row.document}`."
            raise FormatError(source.name, row.line, cause + nearest(row.document, numbers))
        document = words.documents[numbers[row.document]]
        for ranges, text in zip(row.units, row.texts, strict=True):
            if ranges[-1][1] > (size := document.end - document.start):
                cause = f"{row.document} has {size} words, so it has no word {ranges[-1][1]}"
                raise FormatError(source.name, row.line, cause)
            spans.append(tuple(document.start + word - 1 for word in _each(ranges)))
            found = " ".join(words.form[np.array(spans[-1])])
            readable = _letters(text) and not words.masked[numbers[row.document]]
            if readable and not _same_text(text, found):
                wrong.append((row, f"the unit reads {text!r}, but its words are {found!r}"))
    _check_texts(source, rows, wrong)
    ids = _unit_ids(store, words, units, spans)
    documents = [numbers[row.document] for row in rows]
    add_relations(
        store,
        words.corpus,
        "annotated",
        document=[row.document for row in rows],
        split=[words.documents[number].split for number in documents],
        span1=ids[::2],
        span2=ids[1::2],
        direction=["forward" if row.arrow == forward else "backward" for row in rows],
        orig_direction=[row.arrow for row in rows],
        label=[row.label for row in rows],
        orig_label=[row.orig_label for row in rows],
        core_label=[core_label(row.orig_label) for row in rows],
        rel_type=[row.rel_type for row in rows],
        implicit=[row.rel_type and row.rel_type == "implicit" for row in rows],
        masked=words.masked[documents],
        file=PurePath(source.name).name,
        line=[row.line for row in rows],
    )


def _check_texts(source: Source, rows: list[RelsRow], wrong: list[tuple[RelsRow, str]]) -> None:
    sizes = Counter(row.document for row in rows)
    faults = Counter(row.document for row, _ in wrong)
    for row, cause in wrong:
        if faults[row.document] > _MOST_MISMATCHED * 2 * sizes[row.document]:
            raise FormatError(source.name, row.line, f"{cause}; is this the right CoNLL-U file?")
    if wrong:
        row, cause = wrong[0]
        warn(
            f"{source.name}, line {row.line}: {cause}. "
            f"The word numbers are trusted. Units that differ: {len(wrong)}."
        )


def _each(ranges: Ranges) -> list[int]:
    return [word for first, last in ranges for word in range(first, last + 1)]


def _load_rst(
    store: Store, words: Words, units: dict[tuple[int, ...], int], source: Source, tree: RstDocument
) -> None:
    document = _document_of(words, source, tree)
    places = _align(source, tree.words, words.form[document.start : document.end])

    def span(ranges: Ranges) -> tuple[int, ...]:
        return tuple(sorted({document.start + at for w in _each(ranges) for at in places[w - 1]}))

    for kind in ("segment", "group"):
        nodes = [node for node in tree.nodes if node.kind == kind]
        nodes.sort(key=lambda node: node.words)
        labels = [node.id for node in nodes]
        add_spans(store, words, kind, [span(node.words) for node in nodes], label=labels)
    edges = sorted(tree.edges, key=lambda edge: sorted([edge.governor.unit, edge.dependent.unit]))
    pairs = [sorted([edge.governor.unit, edge.dependent.unit]) for edge in edges]
    ids = _unit_ids(store, words, units, [span(unit) for pair in pairs for unit in pair])
    # As in DISRPT, a relation with a discourse marker is explicit. Older files have no signals.
    marked = {signal.edge for signal in tree.signals if signal.type in ("dm", "orphan")}
    implicit = [edge.id not in marked for edge in edges] if tree.signals else None
    relations = add_relations(
        store,
        words.corpus,
        "annotated",
        document=document.name or source.stem,
        split=document.split,
        span1=ids[::2],
        span2=ids[1::2],
        direction=["forward" if e.governor.unit <= e.dependent.unit else "backward" for e in edges],
        label=[edge.label for edge in edges],
        orig_label=[edge.label for edge in edges],
        core_label=[core_label(edge.label) for edge in edges],
        kind=[edge.kind for edge in edges],
        rel_type=implicit and ["implicit" if each else "explicit" for each in implicit],
        implicit=implicit,
        masked=bool(words.masked[words.document[document.start]]),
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
    named = named or [each for each in words.documents if _stem(each.file) == source.stem]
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


def _load_marked_connectives(store: Store, words: Words) -> None:
    """PDTB-style corpora mark their own connectives in MISC."""
    marked = store.rows(
        f"""SELECT node, contains(lower(misc), '=b-conn') FROM nodes
           WHERE id > 0 AND node BETWEEN {words.node[0]} AND {words.node[-1]}
             AND regexp_matches(misc, '(^|\\|)(Conn|Seg)=[BI]-[Cc]onn') ORDER BY node""",
    )
    spans: list[list[int]] = []
    for node, begins in marked:
        if begins or not spans:
            spans.append([])
        spans[-1].append(int(np.searchsorted(words.node, node)))
    forms = [" ".join(words.form[np.array(span)]).lower() for span in spans]
    add_spans(store, words, "connective", spans, label=forms)
