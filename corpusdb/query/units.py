"""Units: the groups of sentences, such as documents, that count as independent of one another."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlglot import exp, parse_one

from corpusdb.engine.corpora import all_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, nearest, warn
from corpusdb.query.overlap import by_corpus, by_size, overlaps
from corpusdb.query.question import parse_any_key
from corpusdb.query.selection import Selection
from corpusdb.request import build as sql
from corpusdb.request import features, syntax
from corpusdb.request.compiler import Match
from corpusdb.request.joins import Graph
from corpusdb.request.keys import key_text

NONE = "none"
MOST_UNITS = 10_000
# Anything but a document may be an arbitrary cut, such as train, dev and test, or a clip of one
# sentence. It passes for a text or a recording if there are several, of a plausible length.
_FEWEST_TEXTS, _LONGEST_TEXT = 8, 400
# A sentence's own number, after the name of its text, as in Rhap_D0009-81bis.
_ID_NUMBER = "[-_:.#]+[A-Za-z]*[0-9]+[A-Za-z]*$"
_NAMES = {
    "document": "documents",
    "sound_url": "recordings",
    "file": "files",
    "prefix": "texts (by sent_id)",
}
_RECORDED = "SELECT DISTINCT corpus FROM inventory WHERE kind = 'meta' AND name = 'sound_url'"
_IN_ORDER = "OVER (PARTITION BY corpus_id ORDER BY sentence)"


class Cut(NamedTuple):
    """How one corpus falls into units. A sentence with no value for `source` goes by its block."""

    name: str
    """In the plural."""
    source: str | None
    first: int
    block: int
    crowd: int = 1
    """The units that start within so many sentences are taken together."""
    by_runs: bool = False
    has_blocks: bool = True


@dataclass(frozen=True)
class Units:
    """The units of some corpora. It is false if occurrences are to count as independent."""

    cuts: Mapping[int, Cut] = field(default_factory=dict)
    """By corpus id."""
    chosen: syntax.Key | None = None
    about: syntax.Key | None = None
    repeating: tuple[int, ...] = ()
    """The corpora of a pool that have text in common, the largest first."""

    @classmethod
    def of(cls, store: Store, selection: Selection, about: syntax.Key | None = None) -> "Units":
        """Those that `selection.unit` asks for. `about` is what is to be tested or shared out."""
        asked = selection.unit
        if asked == NONE:
            return cls()
        is_key = asked not in (None, "block", "sentence")
        units = cls(chosen=_key(asked) if asked and is_key else None)
        units = replace(units, cuts=units._survey(store, selection))
        if is_key:
            units._check_chosen(store, selection)
        return units.within(store, selection, about)

    def within(self, store: Store, part: Selection, about: syntax.Key | None = None) -> "Units":
        """Those of some of the corpora."""
        units = replace(self, cuts={c.id: self.cuts[c.id] for c in part.corpora if self})
        if units and part.unit is None and about and _is_of_sentences(about):
            return replace(units, about=about)._with_runs(store, part.graph)
        if units and part.is_pool and (found := overlaps(store, part)):
            both = by_size({*found, *(overlap.larger for overlap in found.values())})
            return replace(units, repeating=tuple(corpus.id for corpus in both))
        return units

    def __bool__(self) -> bool:
        return bool(self.cuts)

    def name(self, corpus_id: int | None = None) -> str | None:
        """What the units of one corpus are, or those of all, in the plural."""
        names = [cut.name for number, cut in self.cuts.items() if corpus_id in (None, number)]
        if len(set(names)) > 1:
            return " or ".join(dict.fromkeys(name.split()[0] for name in names))
        return names[0] if names else None

    def number(self, match: Match) -> exp.Expr:
        """The unit of a match, as the number of its first sentence. Ask once for each match."""
        if not self:
            return match.home["sentence"]
        assert match.home
        return match.joins.add("units", self._table(match.graph))["unit"]

    def _check_chosen(self, store: Store, selection: Selection) -> None:
        """A command may ask of its corpora in turn, so the key need only be known somewhere."""
        lacking = [c.name for c in selection.corpora if self.cuts[c.id].source != "chosen"]
        if len(lacking) == len(self.cuts):
            everywhere = self._survey(store, selection.only(*all_corpora(store)))
            if all(cut.source != "chosen" for cut in everywhere.values()):
                known = store.column("SELECT DISTINCT name FROM inventory WHERE kind = 'meta'")
                raise CorpusdbError(
                    f"No sentence has {selection.unit}.{nearest(str(selection.unit), known)} "
                    "--unit takes a key of the metadata, document, file, block, sentence or none."
                )
        if lacking:
            others = f" and {len(lacking) - 1} more" * (len(lacking) > 1)
            warn(
                f"No sentence has {selection.unit} in {lacking[0]}{others}: the usual units apply."
            )

    def _table(self, graph: Graph) -> exp.Select:
        match = Match.of(syntax.Request(()), graph)
        sentence = match.sentences()

        def each(figure: str, cuts: Mapping[int, Cut] = self.cuts) -> exp.Expr:
            return by_corpus(sentence, {n: getattr(cut, figure) for n, cut in cuts.items()})

        stated = [
            (sql.among(sentence["corpus_id"], ids), self._label(match, source))
            for source in ("chosen", *_NAMES)
            if (ids := [number for number, cut in self.cuts.items() if cut.source == source])
        ]
        columns: dict[str, exp.Expr] = {name: sentence[name] for name in ("corpus_id", "sentence")}
        columns["label"] = sql.case(*stated) if stated else sql.cast(exp.Null(), "TEXT")
        groups = "corpus_id, label"
        if in_blocks := {number: cut for number, cut in self.cuts.items() if cut.has_blocks}:
            place = sql.op(sentence["sentence"], "-", each("first", in_blocks))
            columns["block"] = sql.call("floor", sql.op(place, "/", each("block", in_blocks)))
            groups += ", CASE WHEN label IS NULL THEN block END"
        steps = [f"min(sentence) OVER (PARTITION BY {groups})"]
        if any(cut.crowd > 1 for cut in self.cuts.values()):
            columns |= {"origin": each("first"), "crowd": each("crowd")}
            steps.append("unit - (unit - origin) % crowd")
        if self.about:
            columns |= {"answer": key_text(match, self.about), "by_runs": each("by_runs")}
            steps.append(f"if(by_runs AND answer = lag(answer) {_IN_ORDER}, NULL, unit)")
            steps.append(f"last_value(unit IGNORE NULLS) {_IN_ORDER}")
        if self.repeating:
            # A sentence that comes again is no new evidence: it goes with its first occurrence.
            ranks = {number: rank for rank, number in enumerate(self.repeating)}
            columns |= {"text": sentence["text"], "rank": by_corpus(sentence, ranks)}
            first = "OVER (PARTITION BY text ORDER BY rank NULLS LAST, sentence)"
            steps.append(f"if(rank > min(rank) {first}, first_value(unit) {first}, unit)")
        query = match.select(columns)
        for step in steps:
            kept: dict[str, exp.Expr] = {name: sql.column(name) for name in columns}
            kept["unit"] = parse_one(step, dialect="duckdb")
            query = sql.select(kept, [sql.source(query, "cut")])
        return query

    def _label(self, match: Match, source: str) -> exp.Expr:
        sentence = match.sentences()
        if self.chosen and source == "chosen":
            return sql.cast(match.value(self.chosen), "TEXT")
        if source == "prefix":
            prefix = sql.call("regexp_replace", sentence["sent_id"], _ID_NUMBER, "")
            return sql.call("nullif", prefix, sentence["sent_id"])
        return features.comment(sentence, source) if source == "sound_url" else sentence[source]

    def _survey(self, store: Store, selection: Selection) -> dict[int, Cut]:
        """Each source is looked for only in the corpora that those before it did not suit."""
        asked, cuts = selection.unit, dict[int, Cut]()
        rounds = [["chosen"]] * bool(self.chosen) + [
            ["document", "file"],
            ["sound_url"],
            ["prefix"],
        ]
        waiting = {corpus.id: corpus.name for corpus in selection.corpora}
        for sources in [[]] if asked in ("block", "sentence") else rounds:
            ids = list(waiting)
            if sources == ["sound_url"]:
                # Reading the metadata of every sentence takes longer than all the rest.
                recorded = store.column(_RECORDED)
                if not (ids := [number for number in ids if waiting[number] in recorded]):
                    continue
            match = Match.of(syntax.Request(()), Graph(ids))
            labels = {source: self._label(match, source) for source in sources}
            query = match.select({c: match.home[c] for c in ("corpus_id", "sentence")} | labels)
            counted = [f'count({kind}"{s}")' for s in sources for kind in ("", "DISTINCT ")]
            for number, first, size, *counts in store.rows(
                _summed(query, "min(sentence)", "count(*)", *counted)
            ):
                block = 1 if asked == "sentence" else max(1, math.isqrt(size) // 2)
                name = f"blocks of {block} sentences" if block > 1 else "sentences"
                cuts[number] = Cut(name, None, first, block)
                for source, labelled, n in zip(sources, counts[::2], counts[1::2], strict=True):
                    if _suits(source, size, labelled, n):
                        name = _NAMES.get(source) or _NAMES.get(str(asked), f"groups by {asked}")
                        crowd = math.ceil(size / MOST_UNITS) if n > MOST_UNITS else 1
                        name = f"batches of {name}" if crowd > 1 else name
                        cuts[number] = Cut(
                            name, source, first, block, crowd, False, labelled < size
                        )
                        del waiting[number]
                        break
            if not waiting:
                break
        return cuts

    def _with_runs(self, store: Store, graph: Graph) -> "Units":
        """Keep each run of sentences with one answer within one unit."""
        assert self.about
        match = Match.of(syntax.Request(()), graph)
        columns = {name: match.home[name] for name in ("corpus_id", "sentence", "split")}
        answers = match.select({**columns, "answer": key_text(match, self.about)})
        opens = f"if(answer = lag(answer) {_IN_ORDER}, NULL, 1) AS opens"
        marks = [exp.Star(), parse_one(opens, dialect="duckdb")]
        marked = sql.select(marks, [sql.source(answers, "answers")])
        sorts = "count(DISTINCT answer || coalesce(split, ''))"
        cuts = dict(self.cuts)
        for number, values, runs, if_sorted in store.rows(
            _summed(marked, "count(DISTINCT answer)", "count(opens)", sorts)
        ):
            # A corpus that is set against others, or whose documents are filed by genre, has runs
            # that say nothing of how its texts were drawn.
            if values > 1 and not (cuts[number].source and runs <= 2 * if_sorted):
                name = f"runs of {cuts[number].name if cuts[number].source else 'sentences'}"
                cuts[number] = cuts[number]._replace(name=name, by_runs=True)
        return replace(self, cuts=cuts)


def _suits(source: str, sentences: int, labelled: int, units: int) -> bool:
    if source == "chosen":
        return labelled > 0
    if source == "document":
        return units > 1
    is_plausible = units >= _FEWEST_TEXTS and labelled >= 2 * units
    if source == "prefix":
        is_plausible &= labelled <= _LONGEST_TEXT * units
    return is_plausible and labelled >= 0.9 * sentences


def _key(text: str) -> syntax.Key:
    is_bare_name = re.fullmatch(r"\w[\w:-]*", text)
    key = syntax.Feature(syntax.META, (text,)) if is_bare_name else parse_any_key(text)
    if not _is_of_sentences(key):
        raise CorpusdbError(f"--unit takes a property of sentences, such as speaker, not {text}.")
    return key


def _is_of_sentences(key: syntax.Key) -> bool:
    clauses = syntax.read_by(key)
    return bool(clauses) and not any(map(syntax.names_in, clauses))


def _summed(query: exp.Select, *aggregates: str) -> exp.Select:
    columns = [parse_one(text, dialect="duckdb") for text in ("corpus_id", *aggregates)]
    return sql.grouped(sql.select(columns, [sql.source(query, "surveyed")]), ["corpus_id"])
