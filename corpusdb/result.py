"""What a command returns."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import pandas as pd


class Kind(Enum):
    """What a column holds, where the type of its values does not say enough."""

    SHARE = auto()
    """A fraction, which a table shows as a percentage."""
    P_VALUE = auto()
    RANK = auto()
    """The number by which the user names a row, as a rule's."""
    SENTENCE = auto()
    STATEMENT = auto()
    """A line of an outline, with its details on further lines."""
    LEFT_CONTEXT = auto()
    KEYWORD = auto()
    RIGHT_CONTEXT = auto()
    """The three parts of a line of a concordance. A context may be cut at its far end."""
    TREE = auto()
    """A drawing of several lines, shown under the rest of its row."""
    DOCUMENT = auto()
    """A text of its own, such as SQL or CoNLL-U, printed as it is."""


def percentage(share: float, places: int = 1) -> str:
    """Only all is 100% and only none is 0%: what would round to those gets more places.

    >>> [percentage(share) for share in (0.25, 6804 / 6807, 3 / 6807, 1.0, 1e-9)]
    ['25.0%', '99.96%', '0.04%', '100.0%', '<0.0001%']
    """
    # A bound of an interval may miss 0 or 1 by a rounding error.
    if not 1e-12 < share < 1 - 1e-12:
        return f"{share:z.{places}%}"
    for more in range(places, 5):
        if 0 < float((text := f"{share:.{more}%}")[:-1]) < 100:
            return text
    return "<0.0001%" if share < 0.5 else ">99.9999%"


def how_many(number: int, plural: str) -> str:
    """
    >>> how_many(1174, "documents"), how_many(1, "blocks of 21 sentences")
    ('1,174 documents', '1 block of 21 sentences')
    """
    first, space, rest = plural.partition(" ")
    return f"{number:,} {first.removesuffix('s') if number == 1 else first}{space}{rest}"


def some_of(names: Iterable[str], most: int) -> str:
    """
    >>> some_of("abcd", 2)
    'a, b and 2 more'
    """
    names = list(names)
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


class Marked(str):
    """A sentence with its matched words in brackets, at the offsets in `spans`."""

    spans: Sequence[tuple[int, int]] = ()

    def part(self, start: int, end: int, before: str = "", after: str = "") -> "Marked":
        """A stretch of the text with its marks, between two other texts."""
        part, shift = Marked(f"{before}{self[start:end]}{after}"), len(before) - start
        cut = ((max(first, start), min(last, end)) for first, last in self.spans)
        part.spans = [(first + shift, last + shift) for first, last in cut if first < last]
        return part


class Hint(str):
    """A note that says what to type next, which a page has no use for."""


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
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """By column name. It may name columns that are not there."""
    missing: str = ""
    """What the table format shows for NULL."""
    summary: "Result | None" = None
    """A shorter view for the table format."""
    frame: "Callable[[], pd.DataFrame] | None" = None
    """A quicker way to a DataFrame than row by row."""
    value: object = None
    """What Python gets in place of a DataFrame, such as a plot."""
    format: str | None = None
    """The one way to print these rows, where they are an export."""
    written: int | None = None
    """How many rows the user's SQL changed."""
    behind: Behind | None = None

    @classmethod
    def of(
        cls, records: Iterable[Mapping[str, Any]], columns: Sequence[str] = (), **options: Any
    ) -> "Result":
        """Rows from dictionaries. Name the columns if there may be no record."""
        records = list(records)
        columns = columns or (list(records[0]) if records else [])
        return cls(columns, [[record.get(c) for c in columns] for record in records], **options)

    @property
    def remarks(self) -> list[str]:
        """The notes that are about the rows."""
        return [note for note in self.notes if not isinstance(note, Hint)]

    def printed_as(self, format: str) -> "Result":
        self.format = format
        return self

    def close(self) -> None:
        """End a stream of rows even if it was not read through: it holds the file."""
        for stream in (self.rows, self.summary and self.summary.rows):
            if isinstance(stream, Generator):
                stream.close()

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
