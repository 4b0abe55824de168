"""Units: the groups of sentences, such as documents, that count as independent of one another."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sqlglot import exp, parse_one

from corpusdb.engine.corpora import all_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, nearest, warn
from corpusdb.query.cuts import CHOSEN, LABELS, Cut, survey
from corpusdb.query.overlap import by_corpus, by_size, overlaps
from corpusdb.query.question import parse_any_key
from corpusdb.query.selection import Selection
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.compiler import Match
from corpusdb.request.joins import Graph
from corpusdb.request.keys import key_text

NONE = "none"
_IN_ORDER = "OVER (PARTITION BY corpus_id ORDER BY sentence)"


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
        lacking = [c.name for c in selection.corpora if self.cuts[c.id].source != CHOSEN]
        if len(lacking) == len(self.cuts):
            everywhere = self._survey(store, selection.only(*all_corpora(store)))
            if all(cut.source != CHOSEN for cut in everywhere.values()):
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
            for source in (CHOSEN, *LABELS)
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
        if self.chosen and source == CHOSEN:
            return sql.cast(match.value(self.chosen), "TEXT")
        label, sentence = parse_one(LABELS[source], read="duckdb"), match.sentences()
        return label.transform(lambda c: sentence[c.name] if isinstance(c, exp.Column) else c)

    def _survey(self, store: Store, selection: Selection) -> dict[int, Cut]:
        if not self.chosen:
            return survey(store, selection, None)
        match = Match.of(syntax.Request(()), selection.graph)
        columns = {name: match.home[name] for name in ("corpus_id", "sentence")}
        labelled = match.select({**columns, "label": self._label(match, CHOSEN)})
        return survey(store, selection, sql.to_sql(labelled))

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
        counts = ("corpus_id", "count(DISTINCT answer)", "count(opens)", sorts)
        summed = sql.select([parse_one(text) for text in counts], [sql.source(marked, "marked")])
        for number, values, runs, if_sorted in store.rows(sql.grouped(summed, ["corpus_id"])):
            # A corpus that is set against others, or whose documents are filed by genre, has runs
            # that say nothing of how its texts were drawn.
            if values > 1 and not (cuts[number].source and runs <= 2 * if_sorted):
                name = f"runs of {cuts[number].name if cuts[number].source else 'sentences'}"
                cuts[number] = cuts[number]._replace(name=name, by_runs=True)
        return replace(self, cuts=cuts)


def _key(text: str) -> syntax.Key:
    is_bare_name = re.fullmatch(r"\w[\w:-]*", text)
    key = syntax.Feature(syntax.META, (text,)) if is_bare_name else parse_any_key(text)
    if not _is_of_sentences(key):
        raise CorpusdbError(f"--unit takes a property of sentences, such as speaker, not {text}.")
    return key


def _is_of_sentences(key: syntax.Key) -> bool:
    clauses = syntax.read_by(key)
    return bool(clauses) and not any(map(syntax.names_in, clauses))
