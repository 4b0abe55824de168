"""Measures and recounts as rows, long or wide."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from corpusdb.analyses.typology.measures import SHARES, Record, measure_name
from corpusdb.analyses.typology.verdicts import VERDICTS
from corpusdb.result import Result

_PERCENT = [*SHARES, "mean_share", "precision", "coverage", "source_precision"]
_RULE = ["rank", "pattern", "direction"]
_COUNTS = ["n_s", "n_sq", "n_sp", "n_spq"]
# A table lists each rule on each corpus up to this many corpora, and then sums up each rule.
_FEW_CORPORA = 2


def measure_rows(records: list[Record], keys: Sequence[str], joined: Sequence[str]) -> Result:
    values = ["value"] * any(record["value"] is not None for record in records)
    pooled = [column for column in ("corpora", "mean_share") if column in records[0]]
    columns = ["study", *values, *keys, *pooled[:1], "n_s", "n_sq", *SHARES, *pooled[1:]]
    shown = [r | {c: "" for c in ("reason", *keys, *joined) if r[c] is None} for r in records]
    reasons = ["reason"] * any(record["reason"] for record in records)
    summary = Result.of(shown, [*columns, *joined, *reasons], percent=_PERCENT, missing="no data")
    return Result.of(records, [*columns, *joined, "reason"], percent=_PERCENT, summary=summary)


def wide_measure_rows(records: list[Record], keys: Sequence[str], joined: Sequence[str]) -> Result:
    """A column of shares per measure, each followed by the size of its scope."""
    lines: dict[tuple[Any, ...], Record] = {}
    names: dict[str, None] = {}
    for record in records:
        described = {column: record[column] for column in (*keys, *joined)}
        line = lines.setdefault(tuple(record[key] for key in keys), described)
        name = measure_name(record)
        name = f"{name}_share" if name in described else name
        line |= {name: record["share"], f"n_{name}": record["n_s"]}
        names[name] = None
    shown = [
        line
        | {column: "" for column in (*keys, *joined) if line[column] is None}
        | {name: f"{line[name]:.1%} of {line[f'n_{name}']}" for name in names if line[f"n_{name}"]}
        for line in lines.values()
    ]
    columns = [*keys, *(column for name in names for column in (name, f"n_{name}")), *joined]
    summary = Result.of(shown, [*keys, *names, *joined], missing="no data")
    return Result.of(lines.values(), columns, percent=list(names), summary=summary)


def recount_rows(records: list[Record], joined: Sequence[str], wide: bool, all: bool) -> Result:
    others = [record for record in records if not record["is_source"]]
    by_rule = [list(group) for _, group in groupby(others, lambda r: (r["run"], r["rank"]))]
    outline = [group for group in by_rule if all or group[0]["in_outline"]] or by_rule
    owner = ["study", "source_corpus", "value"]
    varying = [column for column in owner if len({record[column] for record in others}) > 1]
    corpora = sorted({record["corpus"] for record in others})
    rule = [*_RULE, "source_precision"]

    def across(groups: list[list[Record]]) -> list[Record]:
        return [group[0] | {f"in {r['corpus']}": r["verdict"] for r in group} for group in groups]

    if wide:
        rows = Result.of(across(by_rule), [*owner, *rule, *(f"in {name}" for name in corpora)])
        rows.columns = [*owner, *rule, *corpora]
        rows.summary = Result.of(across(outline), [*varying, *_RULE, *(f"in {c}" for c in corpora)])
        rows.summary.columns = [*varying, *_RULE, *corpora]
    else:
        there = ["corpus", "language", "scheme", "same_scheme", *_COUNTS]
        statistics = ["precision", "coverage", "phi", "p_value", "verdict"]
        rows = Result.of(others, [*owner, *rule, *there, *statistics, *joined], percent=_PERCENT)
        if len(corpora) <= _FEW_CORPORA:
            shown = [*varying, *rule, "corpus", "n_sp", "precision", "verdict"]
            rows.summary = Result.of((r for g in outline for r in g), shown, percent=_PERCENT)
        else:
            summed = [_summed(group) for group in outline]
            shown = [*varying, *_RULE, "shared", "reversed", "own", "undecided", "shared_in"]
            rows.summary = Result.of(summed, shown)
    verdicts = Counter(record["verdict"] for record in others)
    rows.notes = [f"{v} ({verdicts[v]:,}): {text}." for v, text in VERDICTS.items() if verdicts[v]]
    if any(not record["same_scheme"] and record["n_sp"] for record in others):
        rows.notes.append(
            "Rules that name no label were also counted on the other scheme (same_scheme is "
            "false), where a word may have another governor and other dependents."
        )
    if len(outline) < len(by_rule):
        rows.notes.append(f"A table shows the outline; --all shows all {len(by_rule)} rules.")
    return rows


def _summed(group: list[Record]) -> Record:
    verdicts = Counter(record["verdict"] for record in group)
    decided = {verdict: verdicts[verdict] for verdict in ("shared", "reversed", "own")}
    sharing = {r["language"] or r["corpus"] for r in group if r["verdict"] == "shared"}
    rest = {"undecided": len(group) - sum(decided.values()), "shared_in": " ".join(sorted(sharing))}
    return group[0] | decided | rest
