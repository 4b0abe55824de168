"""What the shell remembers of a result, so that a row can be asked about by its number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

from corpusdb.cli.session import Handler, reading
from corpusdb.errors import CorpusdbError
from corpusdb.render.output import TABLE_ROWS
from corpusdb.result import Result

MOST_RULES = 20_000
_RULE_KEYS = ("study", "source_corpus", "corpus", "value", "rank")


@dataclass
class Answer:
    """`handler(store, **options)` gives the rows again."""

    command: str
    handler: Handler
    options: dict[str, Any]
    records: list[dict[str, Any]] = field(default_factory=list)
    """The first rows that were shown."""
    count: int = 0
    is_summary: bool = False
    rules: list[dict[str, Any]] = field(default_factory=list)
    """In full, of which a table may show only an outline."""

    def kind_of(self, rows: Result) -> Literal["question", "sentences"] | None:
        """A question has sentences behind its rows."""
        if "tree" in self.options:
            return "sentences" if "sentence" in rows.columns else None
        if self.command in ("count", "stats"):
            return None if self.options.get("explain") else "question"
        return "question" if self._holds_rules(rows) else None

    def watch(self, rows: Result, *, is_table: bool, numbered: bool) -> Result:
        """The rows to show, noted as they pass. `numbered` adds the numbers that `row` takes."""
        if self._holds_rules(rows):
            remaining = iter(rows.rows)
            first = list(islice(remaining, MOST_RULES))
            self.rules = Result(rows.columns, first).records()
            if len(first) < MOST_RULES:
                rows = replace(rows, rows=first)
            else:
                rows = replace(rows, rows=_resumed(first, remaining, rows))
        shown = rows.summary if is_table and rows.summary else rows
        self.is_summary = shown is not rows
        if self._is_ranked() or (isinstance(shown.rows, list) and len(shown.rows) < 2):
            numbered = False
        columns = [*["#"] * numbered, *shown.columns]
        noted = self._noting(shown, numbered)
        return replace(shown, columns=columns, rows=noted, notes=rows.notes, summary=None)

    def row(self, number: int) -> dict[str, Any]:
        """A rule by its rank where ranks do not repeat, and any other row by its place."""
        if self._is_ranked():
            for rule in self.rules:
                if rule["rank"] == number:
                    return rule
            raise CorpusdbError(f"Rule {number} is not among those just shown.")
        if number > len(self.records):
            raise CorpusdbError(f"There is no row {number} among the {len(self.records)} shown.")
        record = self.records[number - 1]
        for rule in self.rules:
            if all(rule.get(key) == record[key] for key in _RULE_KEYS if key in record):
                return rule
        return record

    def _holds_rules(self, rows: Result) -> bool:
        return "rank" in rows.columns and bool("study" in rows.columns or self.options.get("study"))

    def _is_ranked(self) -> bool:
        return 0 < len({str(rule["rank"]) for rule in self.rules}) == len(self.rules)

    def _noting(self, rows: Result, numbered: bool) -> Iterator[Sequence[Any]]:
        with reading(rows):
            for row in rows.rows:
                self.count += 1
                if self.count <= TABLE_ROWS:
                    self.records.append(dict(zip(rows.columns, row, strict=True)))
                yield (self.count, *row) if numbered else row


def _resumed(
    first: list[Sequence[Any]], remaining: Iterator[Sequence[Any]], rows: Result
) -> Iterator[Sequence[Any]]:
    with reading(rows):
        yield from first
        yield from remaining
