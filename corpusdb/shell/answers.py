"""What the shell remembers of a result, so that a row can be asked about by its number."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from corpusdb.commands import Command
from corpusdb.errors import CorpusdbError
from corpusdb.render.output import TABLE_ROWS
from corpusdb.result import Behind, Kind, Result

if TYPE_CHECKING:
    from corpusdb.engine.store import Store

# A table may show an outline of more rows than it could hold.
MOST_ROWS = 20_000

Record = dict[str, object]


@dataclass
class Answer:
    rows: Result
    trees: Callable[[], Result] | None = None
    """If the rows are sentences, the same ones as trees."""
    shown: list[Record] = field(default_factory=list)
    whole: list[Record] = field(default_factory=list)
    """The rows of which those shown may be a summary."""
    count: int = 0
    is_summary: bool = False

    @classmethod
    def of(
        cls, store: "Store", command: Command, given: Mapping[str, object], rows: Result
    ) -> "Answer":
        # SQL cannot say what its rows are, so the manual names the columns that mean a rule.
        if not rows.behind and {"study", "rank"} <= set(rows.columns):
            from corpusdb.rules.rules import cases_behind

            rows.kinds = {**rows.kinds, "rank": Kind.RANK}
            rows.behind = partial(cases_behind, store)
        if "tree" in given and {Kind.SENTENCE, Kind.KEYWORD} & set(
            map(rows.kinds.get, rows.columns)
        ):
            return cls(rows, lambda: command.run(store, {**given, "tree": True}))
        return cls(rows)

    @property
    def behind(self) -> Behind | None:
        return self.rows.behind

    def watch(self, *, is_table: bool, numbered: bool) -> Result:
        """The rows to show, noted as they pass. `numbered` adds the numbers that `row` takes."""
        shown = self.rows.summary if is_table and self.rows.summary else self.rows
        self.is_summary, rows = shown is not self.rows, shown.rows
        if self.behind and not self.trees:
            first = list(islice(remaining := iter(self.rows.rows), MOST_ROWS))
            self.whole = Result(self.rows.columns, first).records()
            if not self.is_summary:
                rows = chain(first, remaining) if len(first) == MOST_ROWS else first
        is_single = isinstance(rows, list) and len(rows) < 2
        numbered &= bool(self.behind or self.trees) and not is_single and not self._by_rank()
        columns = [*["#"] * numbered, *shown.columns]
        noted = self._noting(shown.columns, rows, numbered)
        return replace(shown, columns=columns, rows=noted, notes=self.rows.notes, summary=None)

    def row(self, number: int) -> Record:
        """A rule by its rank where ranks do not repeat, and any other row by its place."""
        if ranked := self._by_rank():
            if number not in ranked:
                raise CorpusdbError(f"Rule {number} is not among those just shown.")
            return ranked[number]
        if number > len(self.shown):
            raise CorpusdbError(f"There is no row {number} among the {len(self.shown)} shown.")
        # An outline rewords a statement, to fit its place.
        shown, kinds = self.shown[number - 1].items(), self.rows.kinds
        record = {name: value for name, value in shown if kinds.get(name) is not Kind.STATEMENT}
        agreeing = (r for r in self.whole if all(r.get(k, v) == v for k, v in record.items()))
        return next(agreeing, record)

    def first(self) -> Record:
        """What is meant when no row is named: the first rule, or else the whole result."""
        if Kind.RANK not in map(self.rows.kinds.get, self.rows.columns):
            return {}
        if not self.whole:
            raise CorpusdbError("No rule was shown.")
        return self.whole[0]

    def tree(self, number: int) -> Result:
        """Of one of the sentences shown."""
        assert self.trees
        self.row(number)
        with closing(rows := self.trees()):
            rows = rows.summary if self.is_summary and rows.summary else rows
            wanted = list(islice(rows.rows, number - 1, number))
        return Result(rows.columns, wanted, kinds=rows.kinds)

    def _by_rank(self) -> dict[object, Record]:
        ranks = [name for name in self.rows.columns if self.rows.kinds.get(name) is Kind.RANK]
        is_number = ranks and all(isinstance(record[ranks[0]], int) for record in self.whole)
        ranked = {record[ranks[0]]: record for record in self.whole} if is_number else {}
        return ranked if len(ranked) == len(self.whole) else {}

    def _noting(
        self, columns: Sequence[str], rows: Iterable[Sequence[Any]], numbered: bool
    ) -> Iterator[Sequence[Any]]:
        with closing(self.rows):
            for row in rows:
                self.count += 1
                if self.count <= TABLE_ROWS:
                    self.shown.append(dict(zip(columns, row, strict=True)))
                yield (self.count, *row) if numbered else row
