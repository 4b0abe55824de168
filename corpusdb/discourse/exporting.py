"""A corpus's relations, or an experiment's answers, as the files that DISRPT exchanges."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from corpusdb.discourse import storage
from corpusdb.engine.corpora import Corpus, Names, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal, script
from corpusdb.errors import CorpusdbError
from corpusdb.formats.rels import COLUMNS, named_arrow, spell_ranges

_ANNOTATED = "source = 'annotated'"


class Line(NamedTuple):
    """A row of a file, or a sentence of it. Rows under one `header` can share a file."""

    file: str
    split: str | None
    header: str
    text: str
    relation: int | None = None


@dataclass
class Export:
    name: str
    format: str
    lines: list[Line]
    notes: list[str] = field(default_factory=list)

    def files(self, split: str | None, several: bool) -> dict[str, list[str]]:
        """By name. Unless there may be `several`, one file, which holds one split."""
        splits = list(dict.fromkeys(line.split or "none" for line in self.lines))
        if not splits:
            raise CorpusdbError(f"{self.name} has no discourse relation to export.")
        if split not in splits and (split is not None or (len(splits) > 1 and not several)):
            raise CorpusdbError(
                f"Choose a --split of {self.name}: {', '.join(splits)}. "
                "Or give a folder as --output, for a file each."
            )
        lines = [line for line in self.lines if split in (None, line.split or "none")]
        if not several and len({line.header for line in lines}) > 1:
            raise CorpusdbError("These files have different columns. Give a folder as --output.")
        if blank := sum(line.text.endswith("\t_\n") for line in lines if line.header):
            self.notes.append(f"Rows with no answer, kept in place with the label _: {blank:,}.")
        return _by_file(lines if several else [line._replace(file="") for line in lines])


def _by_file(lines: Iterable[Line]) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for line in lines:
        files.setdefault(line.file, [line.header]).append(line.text)
    return files


def rels_files(store: Store, corpus: Corpus) -> dict[str, list[str]]:
    return _by_file(_annotated(store, corpus))


def whole_rels(store: Store, corpora: Sequence[Corpus]) -> list[str]:
    """All the relations of these corpora as one file, or no line if they have none."""
    lines = [line for corpus in corpora for line in _annotated(store, corpus)]
    if len({line.header for line in lines}) > 1:
        lines = [line for corpus in corpora for line in _rebuilt(store, corpus, _ANNOTATED)]
    return [line.header for line in lines[:1]] + [line.text for line in lines]


def annotations(store: Store, names: Names) -> Export:
    having = store.column(f"SELECT DISTINCT corpus FROM relations WHERE {_ANNOTATED}")
    corpus = _one(select_corpora(store, names), having)
    return Export(corpus.name, "rels", _annotated(store, corpus))


def answers(
    store: Store, experiment: str, names: Names, system: str | None, format: str | None
) -> Export:
    """Labels go in the corpus's own rows; segments and connectives in the MISC of its words."""
    storage.require(store, "experiment", experiment)
    own = f"experiment = {literal(experiment)}"
    having = store.column(f"SELECT corpus FROM experiments WHERE {own}")
    if not (chosen := [each for each in select_corpora(store, names) if each.name in having]):
        raise CorpusdbError(f"{experiment} is about {', '.join(having)}.")
    corpus = _one(chosen, having)
    own += f" AND corpus = {literal(corpus.name)}"
    labels = _labels(store, own, system)
    if format == "conllu" or not (format or labels):
        if not (sentences := _marked_words(store, corpus, experiment)):
            raise CorpusdbError(f"{experiment} found no segment or connective. Use --format rels.")
        return Export(experiment, "conllu", sentences)
    lines = _annotated(store, corpus)
    if not (splits := {line.split for line in lines if line.relation in labels}):
        answered = f"relation IN (SELECT relation FROM predictions WHERE {own})"
        lines = _rebuilt(store, corpus, answered)
        splits = {line.split for line in lines}
    return Export(experiment, "rels", [_with(x, labels) for x in lines if x.split in splits])


def _one(chosen: list[Corpus], having: list[str]) -> Corpus:
    found = [corpus for corpus in chosen if corpus.name in having] or chosen[:1]
    if len(found) > 1:
        raise CorpusdbError(f"Choose one --corpus: {', '.join(each.name for each in found)}.")
    return found[0]


def _labels(store: Store, own: str, system: str | None) -> dict[int, str]:
    """One system's answers, with the first seed."""
    own += " AND tested_on <> 'mined'"
    systems = store.column(f"SELECT DISTINCT strategy FROM predictions WHERE {own} ORDER BY 1")
    wanted = [s for s in systems if (s.lower() == system.lower() if system else s != "Majority")]
    if systems and len(wanted) != 1:
        raise CorpusdbError(f"Choose a --system: {', '.join(systems)}.")
    rows = store.rows(
        f"""SELECT relation, predicted FROM predictions
            WHERE {own} AND strategy = {literal("".join(wanted))}
            QUALIFY seed IS NOT DISTINCT FROM min(seed) OVER ()"""
    )
    if len(labels := dict(rows)) < len(rows):
        raise CorpusdbError("--protocol paper gives an answer for each setting, so none to export.")
    return labels


def _with(line: Line, labels: Mapping[int, str]) -> Line:
    """No gold label stays behind in a file of answers."""
    cells = line.text.removesuffix("\n").split("\t")
    for place, name in enumerate(line.header.removesuffix("\n").split("\t")[: len(cells)]):
        if name in ("label", "orig_label"):
            cells[place] = labels.get(line.relation or 0, "_")
    return line._replace(text="\t".join(cells) + "\n")


def _annotated(store: Store, corpus: Corpus) -> list[Line]:
    """Rows as they were read. Those of an RST file or a spreadsheet are written afresh."""
    where = f"corpus = {literal(corpus.name)}"
    kept = store.rows(
        f"""SELECT file, split, first(text) OVER (PARTITION BY file ORDER BY line) || chr(10),
                   text || chr(10), relation
            FROM rels_lines WHERE {where} QUALIFY line > 1 ORDER BY file, line"""
    )
    lines = [Line(*row) for row in kept]
    others = f"""{_ANNOTATED} AND relation NOT IN (
        SELECT relation FROM rels_lines WHERE {where} AND relation IS NOT NULL)"""
    if not (rebuilt := _rebuilt(store, corpus, others)):
        return lines
    return _rebuilt(store, corpus, _ANNOTATED) if lines else rebuilt


def _rebuilt(store: Store, corpus: Corpus, condition: str) -> list[Line]:
    """Rows in the columns of 2025."""
    found = store.rows(
        f"""SELECT r.relation, a.nodes, b.nodes, a.text, b.text, orig_direction, direction,
                   rel_type, orig_label, r.label
            FROM (FROM relations WHERE corpus = {literal(corpus.name)} AND {condition}) r
            JOIN spans a ON a.span = r.span1 JOIN spans b ON b.span = r.span2 ORDER BY 1"""
    )
    if not found:
        return []
    import numpy as np

    from corpusdb.discourse.words import read_words

    words, lines, header = read_words(store, corpus.name), [], "\t".join(COLUMNS) + "\n"
    starts = words.sentence_starts
    for relation, *nodes, text1, text2, arrow, direction, rel_type, orig_label, label in found:
        units = [np.searchsorted(words.node, each) for each in nodes]
        document = words.documents[words.document[units[0][0]]]
        ends = [np.searchsorted(starts, unit[[0, -1]], "right") for unit in units]
        sentences = [np.arange(starts[first - 1], starts[last]) for first, last in ends]
        numbers = [spell_ranges(span - document.start + 1) for span in (*units, *sentences)]
        if direction and not arrow:
            is_sdrt = named_arrow(document.file) == "1>2"
            arrow = "1>2" if is_sdrt == (direction == "forward") else "1<2"
        cells = [document.name or document.stem, *numbers[:2], text1, text2, text1, text2]
        cells += [*numbers[2:], *(" ".join(words.form[span]) for span in sentences)]
        cells += [arrow or "_", rel_type or "none", orig_label or "_", label or "_"]
        file = PurePath(document.file).with_suffix(".rels").as_posix()
        lines.append(Line(file, document.split, header, "\t".join(cells) + "\n", relation))
    return lines


def _marked_words(store: Store, corpus: Corpus, experiment: str) -> list[Line]:
    """The splits that have predicted spans, with those in the place of the corpus's own marks."""
    found = f"""FROM spans WHERE predicted_by = {literal(experiment)}
        AND corpus = {literal(corpus.name)}
        AND kind IN ('predicted segment', 'predicted connective')"""
    chosen = store.rows(
        f"""SELECT sentence, file, split FROM sentences WHERE corpus_id = {corpus.id}
            QUALIFY bool_or(sentence IN (SELECT sentence {found})) OVER (PARTITION BY split)
            ORDER BY 1"""
    )
    if not chosen:
        return []
    is_segment = store.value(f"SELECT min(kind) {found}") == "predicted segment"
    key, first, inside = ("Seg", "B-seg", "O") if is_segment else ("Conn", "B-conn", "I-conn")
    numbers = [sentence for sentence, *_ in chosen]
    export = script("conllu.sql", first=numbers[0], last=numbers[-1], sentences=numbers)
    # The usual export, of tables that stand in for ours. A scorer wants MISC as the tenth column.
    blocks = store.column(
        f"""WITH marks AS (
                SELECT node, if(node = first, '{first}', '{inside}') AS mark
                FROM (SELECT nodes[1] AS first, unnest(nodes) AS node {found})
            ), nodes AS (
                SELECT n.* REPLACE (if(id IS NULL, misc, array_to_string(
                    [x FOR x IN split(misc, '|') IF NOT regexp_matches(x, '^((Begin)?Seg|Conn)=')]
                    .list_append('{key}=' || coalesce(mark, 'O')), '|')) AS misc)
                FROM nodes n LEFT JOIN marks USING (node)
            ), multiword_tokens AS (
                SELECT * REPLACE (concat_ws(chr(9), first_id || '-' || last_id, form)
                    || repeat(chr(9) || '_', 7) || chr(9) || coalesce(misc, '_') AS line)
                FROM multiword_tokens
            ), sentences AS (
                SELECT * REPLACE (NULL::VARCHAR AS verbatim, NULL::VARCHAR AS header, nullif(
                    regexp_replace(comments, '(?m)^#\\s*global[.]columns.*\\n?', ''), ''
                ) AS comments) FROM sentences
            )
            FROM ({export.strip().removesuffix(";")})"""
    )
    return [Line(row[1], row[2], "", block) for row, block in zip(chosen, blocks, strict=True)]
