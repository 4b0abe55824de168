"""What the shell remembers of a result, so that a row can be asked about by its number."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from corpusdb.cli.output import TABLE_ROWS
from corpusdb.cli.session import Handler
from corpusdb.errors import CorpusdbError
from corpusdb.rows import Rows


@dataclass
class Answer:
    """`handler(store, **options)` gives the rows again."""

    command: str
    handler: Handler
    options: dict[str, Any]
    records: list[dict[str, Any]] = field(default_factory=list)
    """The first rows."""
    count: int = 0

    def kind_of(self, rows: Rows) -> Literal["question", "sentences"] | None:
        """A question has sentences behind its rows."""
        if "tree" in self.options:
            return "sentences" if "sentence" in rows.columns else None
        if self.command in ("count", "stats"):
            return None if self.options.get("explain") else "question"
        return "question" if self._holds_rules(rows.columns) else None

    def watch(self, rows: Rows, *, numbered: bool) -> Rows:
        """The same rows, noted as they pass. `numbered` adds the numbers that `row` takes."""
        passing: Iterable[Sequence[Any]] = self._noting(rows)
        if not (numbered or rows.summary):
            return replace(rows, rows=passing)
        if rows.summary or isinstance(rows.rows, list) or self._holds_rules(rows.columns):
            passing = list(passing)
            numbered = numbered and self.count > 1 and not self._is_ranked()
        rows = replace(rows, rows=passing)
        if not numbered:
            return rows
        if not rows.summary:
            return _numbered(rows)
        shown = replace(rows.summary, rows=list(rows.summary.rows))
        if len(list(shown.rows)) == self.count:
            shown = _numbered(shown)
        return replace(rows, summary=shown)

    def row(self, number: int) -> dict[str, Any]:
        """A rule by its rank where ranks do not repeat, and any other row by its place."""
        if self._is_ranked():
            for record in self.records:
                if record["rank"] == number:
                    return record
            raise CorpusdbError(f"Rule {number} is not among those just shown.")
        if number > len(self.records):
            raise CorpusdbError(f"There is no row {number}: there are {len(self.records)}.")
        return self.records[number - 1]

    def _holds_rules(self, columns: Iterable[str]) -> bool:
        return "rank" in columns and ("study" in columns or bool(self.options.get("study")))

    def _is_ranked(self) -> bool:
        if not self.records or not self._holds_rules(self.records[0]):
            return False
        return len({record["rank"] for record in self.records}) == len(self.records)

    def _noting(self, rows: Rows) -> Iterator[Sequence[Any]]:
        for row in rows.rows:
            self.count += 1
            if self.count <= TABLE_ROWS:
                self.records.append(dict(zip(rows.columns, row, strict=True)))
            yield row


def _numbered(rows: Rows) -> Rows:
    numbered = ((number, *row) for number, row in enumerate(rows.rows, 1))
    return replace(rows, columns=["#", *rows.columns], rows=numbered)
