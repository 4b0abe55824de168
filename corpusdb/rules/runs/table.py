"""Runs as rows to read: the one layout behind the screen, the exports and a notebook."""

from collections.abc import Sequence
from dataclasses import fields

from corpusdb.result import Kind, Result, percentage
from corpusdb.rules.runs.records import Line, Rule, Run

CHECKS = ("chance", "stability", "held_out_precision")
KINDS = dict.fromkeys(("precision", "coverage", "share", *CHECKS), Kind.SHARE) | {
    "rank": Kind.RANK,
    **dict.fromkeys(("p_value", "p_adjusted"), Kind.P_VALUE),
}
_MARKS = {"exception": "except ", "near-duplicate": "≈ "}
_COLUMNS = [field.name for field in fields(Rule) if field.compare and field.name != "grex_pattern"]


def rule_rows(runs: Sequence[Run], everything: bool = False, only_outline: bool = False) -> Result:
    """A row per rule. The table format shows the outline, unless `everything` is wanted."""
    rows = [
        [*(getattr(rule, column) for column in _COLUMNS), run.part or None]
        for run in runs
        for rule in run.rules
        if rule.in_outline or not only_outline
    ]
    has_rules = any(run.rules for run in runs)
    return Result(
        [*_COLUMNS, "subcorpus"],
        rows,
        notes=[f"{headline(run)}{_tally(run, everything)}" for run in runs],
        kinds=KINDS,
        summary=_summary(runs, everything) if has_rules else _counts(runs),
    )


def checks_of(lines: Sequence[Line]) -> list[str]:
    """The optional figures that some of these rules have."""
    return [c for c in CHECKS if any(getattr(rule, c) is not None for rule, _ in lines)]


def indented(line: Line) -> str:
    rule, depth = line
    mark = _MARKS.get(rule.parent_relation or "", "")
    return f"{'  ' * (depth - 1)}└ {mark}{rule.pattern}" if depth else rule.pattern


def headline(run: Run) -> str:
    if not run.n_s:
        return f"{run.study} on {run.where}: no data."
    return f"{run.study} on {run.where}: Q is `{' '.join(run.conclusion.split())}`, {rate(run)}."


def rate(run: Run) -> str:
    chance = "" if run.chance is None else f", {percentage(run.chance)} by chance"
    share = f" ({percentage(run.n_sq / run.n_s)}{chance})" if run.n_s else ""
    return f"true of {run.n_sq:,} of {run.n_s:,} occurrences{share}"


def _tally(run: Run, everything: bool) -> str:
    if not run.rules:
        return " No rule." * bool(run.n_s)
    significant = sum(bool(rule.significant) for rule in run.rules)
    outlined = sum(rule.in_outline for rule in run.rules)
    shown = f"The outline has {outlined}" if outlined else "The first are shown"
    hint = "" if everything else f" {shown}; --all shows every rule."
    return f" {len(run.rules)} rules, {significant} significant.{hint}"


def _summary(runs: Sequence[Run], everything: bool) -> Result:
    lines = [(run, line) for run in runs for line in run.lines(everything)]
    records = [
        vars(line.rule)
        | {"corpus": run.where, "pattern": indented(line)}
        | {"cases": f"{line.rule.hits}/{line.rule.n_sp}"}
        | {"p_adj": f"{line.rule.p_adjusted or 1:.0e}"}
        for run, line in lines
    ]
    places = [{"study": run.study, "corpus": run.where, "value": run.value} for run in runs]
    varying = [c for c in places[0] if len({place[c] for place in places}) > 1]
    figures = ["cases", "precision", "coverage", *checks_of([line for _, line in lines]), "p_adj"]
    return Result.of(records, [*varying, "rank", "pattern", "direction", *figures], kinds=KINDS)


def _counts(runs: Sequence[Run]) -> Result:
    rows = [
        [run.study, run.where, run.n_s, run.n_sq, run.n_sq / run.n_s if run.n_s else None, 0]
        for run in runs
    ]
    columns = ["study", "corpus", "n_s", "n_sq", "share", "rules"]
    return Result(columns, rows, kinds=KINDS, missing="no data")
