"""Load .rels, .rs3 and .rs4 files onto words that are already in the database."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from corpusdb.discourse.labels import core_label, plain
from corpusdb.discourse.spans import Units, add_relations, add_spans, unit_ids
from corpusdb.discourse.trees import load_tree
from corpusdb.discourse.words import Document, Words, read_words
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import FormatError, nearest, warn
from corpusdb.formats.rels import RelsRow, each_word, named_arrow, plain_lines, read_rels
from corpusdb.formats.source import Source

_MOST_MISMATCHED = 0.2
_NO_SPAN = "the relation has no span for one of its units"
_SKIPPED = "a sentence of the relation's document was skipped, so its words cannot be counted"

Table = tuple[Source, list[RelsRow]]


def load_discourse(store: Store, corpus: str, sources: Sequence[Source], skip_bad: bool) -> None:
    words = read_words(store, corpus)
    tables = [(source, read_rels(source)) for source in sources if source.suffix == ".rels"]
    tables = _spelled_alike(tables)
    units: Units = {}
    damaged = _damaged_documents(store, corpus)
    for source, rows in tables:
        forward = _forward_arrow(source, (row for _, rows in tables for row in rows))
        _load_rels(store, words, units, source, rows, forward, damaged)
    for source in sources:
        if source.suffix != ".rels":
            try:
                load_tree(store, words, units, source)
            except FormatError as fault:
                if not skip_bad:
                    raise
                _reject(store, corpus, source, fault)
    _load_marked_connectives(store, words)
    if hidden := int(words.masked.sum()):
        warn(
            f"{corpus}: underscores hide the text of {hidden} of {len(words.documents)} documents. "
            "Their relations are loaded, marked as masked, and left out of training."
        )


def _reject(store: Store, corpus: str, source: Source, fault: FormatError) -> None:
    record = {"corpus": corpus, "file": source.filename, "line": fault.line or 1}
    store.insert_records("rejected_sentences", [record | {"reason": fault.cause, "conllu": ""}])
    warn(f"{fault}. The file was skipped, and is listed in `rejected_sentences`.")


def _damaged_documents(store: Store, corpus: str) -> set[str]:
    """Those that lost a sentence to --skip-bad, so that their words cannot be counted."""
    found = store.rows(
        f"""SELECT nullif(trim(regexp_extract(r.conllu, '(?m)^# *newdoc[ _]id *=(.*)', 1)), ''),
                   s.document, r.file
            FROM rejected_sentences r ASOF LEFT JOIN (
                FROM sentences WHERE corpus = {literal(corpus)}
            ) s ON s.file = r.file AND r.line >= s.line WHERE r.corpus = {literal(corpus)}"""
    )
    return {opened or before or PurePath(file).stem for opened, before, file in found}


def _spelled_alike(tables: list[Table]) -> list[Table]:
    """Give each label its commonest spelling, so that Result and result are not two classes."""
    for column in ("label", "orig_label"):
        counts = Counter(getattr(row, column) for _, rows in tables for row in rows)
        usual = {plain(label): label for label, _ in reversed(counts.most_common())}
        tables = [
            (source, [replace(r, **{column: usual[plain(getattr(r, column))]}) for r in rows])
            for source, rows in tables
        ]
    return tables


def _forward_arrow(source: Source, rows: Iterable[RelsRow]) -> str:
    if named := named_arrow(source.name):
        return named
    arrows = Counter(row.arrow for row in rows)
    if arrows["1>2"] <= arrows["1<2"]:
        return "1<2"
    warn(
        f"{source.name}: most arrows are 1>2, so they are read as in SDRT, from the first argument "
        "to the second. To say otherwise, name the file as DISRPT does, such as eng.rst.NAME.rels."
    )
    return "1>2"


def _letters(text: str) -> str:
    """What two copies of a text share, whatever was done to their spaces and quotes."""
    return re.sub(r"<\*>|[\W_]", "", unicodedata.normalize("NFC", text)).casefold()


def _same_text(one: str, other: str) -> bool:
    # Where a unit's ranges overlap, its text repeats the word.
    words = [set(map(_letters, text.split())) - {""} for text in (one, other)]
    return _letters(one) == _letters(other) or words[0] == words[1]


def _load_rels(
    store: Store,
    words: Words,
    units: Units,
    source: Source,
    every_row: list[RelsRow],
    forward: str,
    damaged: set[str],
) -> None:
    # A name may recur in train and test, so the file of the same name is looked in first.
    order = sorted(enumerate(words.documents), key=lambda each: each[1].stem == source.stem)
    numbers = {document.name or document.stem: number for number, document in order}
    rows = [row for row in every_row if all(row.units) and row.document not in damaged]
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
            spans.append(tuple(document.start + word - 1 for word in each_word(ranges)))
            found = " ".join(words.form[np.array(spans[-1])])
            readable = _letters(text) and not words.masked[numbers[row.document]]
            if readable and not _same_text(text, found):
                wrong.append((row, f"the unit reads {text!r}, but its words are {found!r}"))
    _check_texts(source, rows, wrong)
    ids = unit_ids(store, words, units, spans)
    relations = add_relations(
        store,
        words,
        "annotated",
        np.array([numbers[row.document] for row in rows], np.int64),
        document=[row.document for row in rows],
        span1=ids[::2],
        span2=ids[1::2],
        direction=[r.arrow and ("forward" if r.arrow == forward else "backward") for r in rows],
        orig_direction=[row.arrow for row in rows],
        label=[row.label for row in rows],
        orig_label=[row.orig_label for row in rows],
        core_label=[core_label(row.orig_label) for row in rows],
        rel_type=[row.rel_type for row in rows],
        implicit=[row.rel_type and row.rel_type == "implicit" for row in rows],
        file=PurePath(source.name).name,
        line=[row.line for row in rows],
    )
    loaded = dict(zip([row.line for row in rows], relations.tolist(), strict=True))
    homes = {name: words.documents[number] for name, number in numbers.items()}
    _keep_lines(store, words.corpus, source, every_row, loaded, homes)


def _keep_lines(
    store: Store,
    corpus: str,
    source: Source,
    rows: list[RelsRow],
    loaded: dict[int, int],
    homes: dict[str, Document],
) -> None:
    """Every row is kept for export, since a scorer pairs predictions with rows by their order."""
    import pyarrow as pa

    lines, documents = plain_lines(source), [homes.get(row.document) for row in rows]
    # Two files of one name are told apart by the folders of their words.
    beside = next((document.file for document in documents if document), "")
    file = PurePath(beside).with_name(source.filename).as_posix() if beside else source.filename
    if lines and rows:
        kept = {
            "line": [1, *(row.line for row in rows)],
            "text": [lines[0], *(lines[row.line - 1] for row in rows)],
            "split": [None, *(each.split if each else source.split for each in documents)],
            "relation": [None, *(loaded.get(row.line) for row in rows)],
        }
        store.insert("rels_lines", pa.table(kept), corpus=corpus, file=file)
    rejected = [
        {"corpus": corpus, "file": file, "line": row.line}
        | {"reason": _SKIPPED if all(row.units) else _NO_SPAN}
        | {"conllu": lines[row.line - 1] if lines else ""}
        for row in rows
        if row.line not in loaded
    ]
    store.insert_records("rejected_sentences", rejected)
    if rejected:
        warn(
            f"{source.name}, line {rejected[0]['line']}: {rejected[0]['reason']}. Rows left out, "
            f"and listed in `rejected_sentences`: {len(rejected):,} of {len(rows):,}."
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
