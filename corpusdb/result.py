"""What a command returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import pandas as pd


class Marked(str):
    """A sentence with its matched words in brackets, at the offsets in `spans`."""

    spans: Sequence[tuple[int, int]] = ()


class Evidence(Protocol):
    """The matches behind a number."""

    def page(
        self, limit: int | None = None, offset: int = 0, *, context: int = 0, tree: bool = False
    ) -> "Result":
        """A row per match, in its sentence."""


Behind = Callable[[Mapping[str, object], bool], Evidence]
"""From a row (empty for the whole result), and whether its exceptions are wanted."""


@dataclass
class Result:
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    """May be a stream that can be read only once."""
    notes: list[str] = field(default_factory=list)
    """Said beside the rows: on standard error, or in `DataFrame.attrs["notes"]`."""
    percent: Sequence[str] = ()
    """Columns that hold fractions, which the table format shows as percentages."""
    missing: str = ""
    """What the table format shows for NULL."""
    summary: "Result | None" = None
    """A shorter view for the table format."""
    frame: "Callable[[], pd.DataFrame] | None" = None
    """A quicker way to a DataFrame than row by row."""
    behind: Behind | None = None

    @classmethod
    def of(
        cls, records: Iterable[Mapping[str, Any]], columns: Sequence[str] = (), **options: Any
    ) -> "Result":
        """Rows from dictionaries. Name the columns if there may be no record."""
        records = list(records)
        columns = columns or (list(records[0]) if records else [])
        return cls(columns, [[record.get(c) for c in columns] for record in records], **options)

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        if self.frame:
            frame = self.frame()
        else:
            frame = pd.DataFrame(list(self.rows), columns=list(self.columns))
        if self.notes:
            frame.attrs["notes"] = self.notes
        return frame
