"""Measurements and recounts as rows, long or wide."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, TypeVar

from corpusdb.analyses.typology.measures import Measurement
from corpusdb.analyses.typology.recount import Recount
from corpusdb.analyses.typology.verdicts import VERDICTS
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.formats.languages import FACTS
from corpusdb.learn.clustering import Spread
from corpusdb.query.matches import Matches
from corpusdb.query.shares import Share, unit_notes
from corpusdb.query.tally import Counts
from corpusdb.result import Kind, Result, percentage

_SHARES = ["share", "share_low", "share_high"]
_POOLED = ["mean_share", "language_share", "lowest", "highest"]
_KINDS = dict.fromkeys(
    [*_SHARES, *_POOLED, "chance", "seen", "precision", "coverage", "source_precision"], Kind.SHARE
)
_KINDS |= {"p_value": Kind.P_VALUE, "rank": Kind.RANK}
_RULE = ["rank", "pattern", "direction"]
# A table lists each rule on each corpus up to this many corpora, and then sums up each rule.
_FEW_CORPORA = 2
T = TypeVar("T", Measurement, Recount)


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
    rows = _rows(found, [*named, *counts, *joined, "reason", *more, *facts])

    spans_languages = any(each.languages > 1 for each in found)
    figures = ["corpora", "languages", "n_s", *voices] if spans_languages else counts
    shown = [*named, *figures, *some("chance"), *some("seen"), *joined]
    shown += ["finding"] * len(some("caveat"))
    cells = [[_cell(each, column) for column in shown] for each in found]
    rows.summary = Result(shown, cells, kinds=_KINDS)
    if spans_languages:
        rows.notes.append("Each language has one voice in language_share, whatever its corpora.")
    rows.notes += _seen_notes(found)
    if not spans_languages:
        rows.notes += _unit_notes(found)

    def behind(row: Mapping[str, object], exceptions: bool) -> Matches:
        return (
            _named(found, row, ["study", "value", *keys]).matches(store).answering(not exceptions)
        )

    rows.behind = behind
    return rows


def _cell(found: Measurement, column: str) -> object:
    """A table gives the verdict in place of a share that would mislead."""
    if column == "finding":
        return found.caveat and f"{found.status}: {found.caveat}"
    return None if column in (*_SHARES, *_POOLED) and not found.is_measured else found[column]


def _seen_notes(found: Sequence[Measurement]) -> list[str]:
    names = {each.sight.phenomenon.name for each in found if each.sight}
    what = f"all {next(iter(names))}" if len(names) == 1 else "what each study is about"
    return [f"`seen` is the part of {what} that the scope holds."] * bool(names)


def _unit_notes(found: Sequence[Measurement]) -> list[str]:
    """From each corpus's largest scope."""
    measured = [part for each in found if each.is_measured for part in each.members or [each]]
    largest = {each.corpus: each for each in sorted(measured, key=lambda each: each.n_s)}
    return unit_notes(dict(sorted(largest.items())))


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
        share = each.language_share if spans_languages and each.voices else each.share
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


def recount_rows(
    store: Store, recounts: Sequence[Recount], joined: Sequence[str], wide: bool, all: bool
) -> Result:
    others = [each for each in recounts if not each.is_source]
    by_rule = [list(group) for _, group in groupby(others, lambda r: (r.rule.run, r.rule.rank))]
    outline = [group for group in by_rule if all or group[0].rule.in_outline] or by_rule
    owner = ["study", "source_corpus", "value"]
    varying = [column for column in owner if len({each[column] for each in others}) > 1]
    corpora = sorted({each.corpus for each in others})
    rule = [*_RULE, "source_precision"]

    def across(groups: list[list[Recount]], columns: list[str]) -> Result:
        verdicts = [{each.corpus: each.verdict for each in group} for group in groups]
        rows = [
            [*(group[0][column] for column in columns), *map(found.get, corpora)]
            for group, found in zip(groups, verdicts, strict=True)
        ]
        return Result([*columns, *corpora], rows, kinds={"rank": Kind.RANK})

    if wide:
        rows = across(by_rule, [*owner, *rule])
        rows.summary = across(outline, [*varying, *_RULE])
    else:
        there = ["corpus", "language", "scheme", "same_scheme", *Counts._fields]
        statistics = ["precision", "coverage", "phi", "p_value", "verdict"]
        rows = _rows(
            others, [*owner, *rule, *there, *statistics, *joined, "unit", "units_s", "units_sp"]
        )
        if len(corpora) <= _FEW_CORPORA:
            shown = [*varying, *rule, "corpus", "n_sp", "precision", "verdict"]
            rows.summary = _rows((each for group in outline for each in group), shown)
        else:
            shown = [*varying, *_RULE]
            summed = [[*(group[0][c] for c in shown), *_summed(group)] for group in outline]
            sums = ["shared", "reversed", "own", "undecided", "shared_in"]
            rows.summary = Result([*shown, *sums], summed, kinds=_KINDS)

    def behind(row: Mapping[str, object], exceptions: bool) -> Matches:
        # A row that names no corpus leads to the rule's own.
        own = [each for each in recounts if each.is_source or "corpus" in row] or recounts
        return _named(own, row, [*owner, "rank", "corpus"]).matches(store, exceptions)

    rows.behind = behind
    verdicts = Counter(each.verdict for each in others)
    parts = {f"{r.source.study} was learned on {r.source.where}.": r.source.part for r in others}
    rows.notes = [said for said, part in parts.items() if part]
    rows.notes += [f"{v} ({verdicts[v]:,}): {text}." for v, text in VERDICTS.items() if verdicts[v]]
    scopes = {
        r.corpus: Share(r.n_s, 0, spread=Spread(units=r.units_s, n=r.n_s), unit=r.unit)
        for r in others
        if r.n_s and r.units_s
    }
    rows.notes += unit_notes(scopes, "Tests")
    if any(not each.same_scheme and each.n_sp for each in others):
        rows.notes.append(
            "Rules that name no label were also counted on the other scheme (same_scheme is "
            "false), where a word may have another governor and other dependents."
        )
    if len(outline) < len(by_rule):
        rows.notes.append(f"A table shows the outline; --all shows all {len(by_rule)} rules.")
    return rows


def _rows(found: Iterable[Measurement | Recount], columns: Sequence[str]) -> Result:
    return Result(columns, [[each[c] for c in columns] for each in found], kinds=_KINDS)


def _named(found: Sequence[T], row: Mapping[str, object], columns: Sequence[str]) -> T:
    """The first that a row, as it was shown, can stand for."""
    for each in found:
        if all(row[c] == each[c] or not (row[c] or each[c]) for c in columns if c in row):
            return each
    raise CorpusdbError("There are no sentences behind that row.")


def _summed(group: list[Recount]) -> list[object]:
    verdicts = Counter(each.verdict for each in group)
    decided = [verdicts[verdict] for verdict in ("shared", "reversed", "own")]
    sharing = {each.language or each.corpus for each in group if each.verdict == "shared"}
    return [*decided, len(group) - sum(decided), " ".join(sorted(sharing))]
