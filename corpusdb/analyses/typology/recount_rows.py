"""Recounts as rows, long or wide."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from corpusdb.analyses.typology.layout import KINDS, row_named
from corpusdb.analyses.typology.recount import Recount
from corpusdb.analyses.typology.verdicts import VERDICTS
from corpusdb.engine.store import Store
from corpusdb.learn.clustering import Spread
from corpusdb.query.matches import Matches
from corpusdb.query.shares import Share, unit_notes
from corpusdb.query.tally import Counts
from corpusdb.result import Kind, Result

_RULE = ["rank", "pattern", "direction"]
_SHOWN = ["rank", "pattern", "outcome"]
# A table lists each rule on each corpus up to this many corpora, and then sums up each rule.
_FEW_CORPORA = 2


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
        rows.summary = across(outline, [*varying, *_SHOWN])
    else:
        there = ["corpus", "language", "scheme", "same_scheme", *Counts._fields]
        statistics = ["precision", "coverage", "phi", "p_value", "verdict"]
        more = ["unit", "units_s", "units_sp", "source_statement"]
        rows = _rows(others, [*owner, *rule, *there, *statistics, *joined, *more])
        if len(corpora) <= _FEW_CORPORA:
            figures = ["source_precision", "corpus", "n_sp", "precision", "verdict"]
            shown = [*varying, *_SHOWN, *figures]
            rows.summary = _rows((each for group in outline for each in group), shown)
        else:
            shown = [*varying, *_SHOWN]
            summed = [[*(group[0][c] for c in shown), *_summed(group)] for group in outline]
            sums = ["shared", "reversed", "own", "undecided", "shared_in"]
            rows.summary = Result([*shown, *sums], summed, kinds=KINDS)

    def behind(row: Mapping[str, object], exceptions: bool) -> Matches:
        # A row that names no corpus leads to the rule's own.
        own = [each for each in recounts if each.is_source or "corpus" in row] or recounts
        return row_named(own, row, [*owner, "rank", "corpus"]).matches(store, exceptions)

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
        rows.notes.append(
            f"A table shows the outline; these totals and --all cover all {len(by_rule)} rules."
        )
    return rows


def _rows(found: Iterable[Recount], columns: Sequence[str]) -> Result:
    return Result(columns, [[each[c] for c in columns] for each in found], kinds=KINDS)


def _summed(group: list[Recount]) -> list[object]:
    verdicts = Counter(each.verdict for each in group)
    decided = [verdicts[verdict] for verdict in ("shared", "reversed", "own")]
    sharing = {each.language or each.corpus for each in group if each.verdict == "shared"}
    return [*decided, len(group) - sum(decided), " ".join(sorted(sharing))]
