"""Measurements as rows, long or wide."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from corpusdb.analyses.typology.described import Described
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.formats.languages import FACTS
from corpusdb.query.matches import Matches
from corpusdb.query.shares import unit_notes
from corpusdb.result import Kind, Result, percentage

_SHARES = ["share", "share_low", "share_high"]
_POOLED = ["mean_share", "language_share", "lowest", "highest"]
KINDS = dict.fromkeys(
    [*_SHARES, *_POOLED, "chance", "seen", "precision", "coverage", "source_precision"], Kind.SHARE
)
KINDS |= {"p_value": Kind.P_VALUE, "rank": Kind.RANK}
T = TypeVar("T", bound=Described)


def measure_rows(
    store: Store, found: Sequence[Measurement], keys: Sequence[str], joined: Sequence[str]
) -> Result:
    def some(column: str) -> list[str]:
        return [column] * any(each[column] is not None for each in found)

    is_pool = bool(found[0].members)
    named = ["study", *some("value"), *keys]
    counts = [*["corpora"] * is_pool, "n_s", "n_sq", *_SHARES, *["mean_share"] * is_pool]
    voices = ["language_share", "lowest", "highest"]
    facts = [column for column in FACTS if "language" in keys and column not in joined]
    more = ["status", "caveat", "chance", "seen", "n_phenomenon", "unit", "units_s", "units_sq"]
    more += ["languages", *voices] * is_pool
    columns = [*named, *counts, *joined, "reason", *more, *facts]
    rows = Result(columns, [[_cell(each, c) for c in columns] for each in found], kinds=KINDS)

    spans_languages = any(each.languages > 1 for each in found)
    figures = ["corpora", "languages", "n_s", *voices] if spans_languages else counts
    shown = [*named, *figures, *some("chance"), *some("seen"), *joined]
    shown += ["finding"] * len(some("caveat"))
    cells = [[_cell(each, column, in_table=True) for column in shown] for each in found]
    rows.summary = Result(shown, cells, kinds=KINDS)
    if spans_languages:
        rows.notes.append("Each language has one voice in language_share, whatever its corpora.")
    rows.notes += _seen_notes(found)
    if not spans_languages:
        rows.notes += _unit_notes(found)

    def behind(row: Mapping[str, object], exceptions: bool) -> Matches:
        return (
            row_named(found, row, ["study", "value", *keys])
            .matches(store)
            .answering(not exceptions)
        )

    rows.behind = behind
    return rows


def _cell(found: Measurement, column: str, in_table: bool = False) -> object:
    """The status stands in place of a share that would mislead."""
    if column == "finding":
        return found.caveat and f"{found.status}: {found.caveat}"
    is_withheld = not found.is_measured if in_table else found.misleads
    return None if column in (*_SHARES, *_POOLED) and is_withheld else found[column]


def _seen_notes(found: Sequence[Measurement]) -> list[str]:
    names = {each.sight.phenomenon.name for each in found if each.sight}
    what = f"all {next(iter(names))}" if len(names) == 1 else "what each study is about"
    return [f"`seen` is the part of {what} that the scope holds."] * bool(names)


def _unit_notes(found: Sequence[Measurement]) -> list[str]:
    """From each corpus's largest scope."""
    measured = [part for each in found if each.is_measured for part in each.members or [each]]
    largest = {each.corpus: each for each in sorted(measured, key=lambda each: each.n_s)}
    notes = unit_notes(dict(sorted(largest.items())))
    if notes and len({each.group for each in measured}) > 1:
        notes[0] += " That is in the largest group: each has its own."
    return notes


def wide_measure_rows(
    found: Sequence[Measurement], keys: Sequence[str], joined: Sequence[str]
) -> Result:
    """A column of shares per measure, each followed by the size of its scope."""
    lines: dict[tuple[Any, ...], dict[str, Any]] = {}
    shown: dict[tuple[Any, ...], dict[str, Any]] = {}
    names: dict[str, None] = {}
    spans_languages = any(each.languages > 1 for each in found)
    for each in found:
        described, row = {c: each[c] for c in (*keys, *joined)}, tuple(each[key] for key in keys)
        name = f"{each.name}_share" if each.name in described else each.name
        share = _cell(each, "language_share" if spans_languages and each.voices else "share")
        cells = {name: share, f"n_{name}": each.n_s, f"status_{name}": each.status}
        lines.setdefault(row, described).update(cells)
        said = each.status
        if each.figure is not None:
            size = f"in {each.languages} lang." if spans_languages else f"of {each.n_s}"
            said = f"{percentage(each.figure)} {size}"
        shown.setdefault(row, dict(described))[name] = said
        names[name] = None
    columns = [*keys, *(column for name in names for column in (name, f"n_{name}")), *joined]
    columns += [f"status_{name}" for name in names]
    notes = ["Each language has one voice in a share, whatever its corpora."] * spans_languages
    if not all(each.is_measured for each in found):
        notes.append("Without --wide, each missing share has its reason.")
    summary = Result.of(shown.values(), [*keys, *names, *joined])
    return Result.of(lines.values(), columns, notes=notes, summary=summary)


def row_named(found: Sequence[T], row: Mapping[str, object], columns: Sequence[str]) -> T:
    """The first that a row, as it was shown, can stand for."""
    for each in found:
        if all(row[c] == each[c] or not (row[c] or each[c]) for c in columns if c in row):
            return each
    raise CorpusdbError("There are no sentences behind that row.")
