"""Runs as rows to read: the one layout behind the screen, the exports and a notebook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields

from corpusdb.request.parser import parse_condition
from corpusdb.result import Kind, Result, how_many, percentage
from corpusdb.rules.runs.evidence import (
    cannot_be_told,
    held_out_in_words,
    not_significant,
    unit_note,
)
from corpusdb.rules.runs.records import Line, Rule, Run
from corpusdb.rules.wording.english import capitalised

_SHARES = ("precision", "coverage", "chance", "stability", "held_out_precision")
KINDS = dict.fromkeys(_SHARES, Kind.SHARE) | {
    "rank": Kind.RANK,
    "statement": Kind.STATEMENT,
    **dict.fromkeys(("p_value", "p_adjusted"), Kind.P_VALUE),
}
_LONGEST_PATTERN = 90
_COLUMNS = [field.name for field in fields(Rule) if field.compare and field.name != "grex_pattern"]


def rule_rows(
    runs: Sequence[Run],
    everything: bool = False,
    only_outline: bool = False,
    unfit: Mapping[int, str] | None = None,
) -> Result:
    """A row per rule. The table format shows the outline, unless `everything` is wanted.

    `unfit` has, by run, a sentence that stands in place of a tendency which would mislead.
    """
    unfit = unfit or {}
    rows = [
        [*(getattr(rule, column) for column in _COLUMNS), run.part or None]
        for run in runs
        for rule in run.rules
        if rule.in_outline or not only_outline
    ]
    # Of a conclusion with two values, the second would repeat the first.
    runs = [run for i, run in enumerate(runs) if not (i and _repeats(run, runs[i - 1]))]
    notes = [_note(run, unfit.get(run.run)) for run in runs]
    if not everything and any(len(run.outline) < len(run.rules) for run in runs):
        notes.append("--all shows every rule.")
    summary = _summary(runs, everything, unfit)
    return Result([*_COLUMNS, "subcorpus"], rows, notes=notes, kinds=KINDS, summary=summary)


def headline(run: Run) -> str:
    return f"{run.study} on {run.where}. {run.tendency} {verdict(run)}".strip()


def in_its_place(run: Run, line: Line) -> str:
    """A rule's statement, as it reads after the rule that it stands under."""
    rule, parent = line.rule, line.rule.parent_rank
    if not line.depth or not parent or rule.parent_relation == "near-duplicate":
        return rule.statement
    above, said, say = run.rule(parent), f"w{rule.statement[1:]}", run.phrasing.condition
    if {*parse_condition(above.predictor)} < {*parse_condition(rule.predictor)}:
        further = say(rule.predictor, known=above.predictor)
        said = f"among these, {said.replace(say(rule.predictor), further, 1)}"
    is_rarer = rule.n_spq * above.n_sp < above.n_spq * rule.n_sp
    return f"But {said}" if is_rarer == (above.direction == "Q") else capitalised(said)


def verdict(run: Run) -> str:
    """What must be said in place of rules, or before rules that are not to be relied on."""
    if not 0 < run.n_sq < run.n_s or any(rule.in_outline for rule in run.rules):
        return ""
    said = "No good rule was found"
    if cannot_be_told(run):
        said = "There is too little data to tell whether any rule is real"
    return f"{said}; these come closest." if run.outline else f"{said}."


def quality(run: Run) -> str:
    if run.explained is None or not any(rule.in_outline for rule in run.rules):
        return ""
    share = percentage(run.explained, 0) if run.explained > 0 else "none"
    return f"The outline explains {share} of the deviance on sentences not used to choose it."


def p_in_words(run: Run, rule: Rule) -> str:
    p = rule.p_adjusted or 1
    return "cannot be told" if cannot_be_told(run) else f"{p:.0e}" if p < 0.00095 else f"{p:.2g}"


def details(run: Run, rule: Rule) -> list[str]:
    """The figures that a statement leaves out."""
    said = []
    if rule.coverage is not None:
        said.append(f"coverage {percentage(rule.coverage, 0)}")
    if run.unit and rule.units_hits is not None:
        said.append(f"in {how_many(rule.units_hits, run.unit)}")
    if rule.chance is not None and "by chance" not in rule.statement:
        chance = rule.chance if rule.direction == "Q" else 1 - rule.chance
        said.append(f"{percentage(chance, 0)} by chance")
    if rule.significant:
        said.append(f"p = {p_in_words(run, rule)}")
    elif not cannot_be_told(run):
        said.append(not_significant(run, rule))
    if rule.stability is not None:
        said.append(f"stability {percentage(rule.stability, 0)}")
    if held_out := held_out_in_words(rule):
        said.append(f"held out, {held_out}")
    return said


def _note(run: Run, unfit: str | None) -> str:
    place = f"{run.study} on {run.where}" + f", for {run.value}" * (run.value is not None)
    if not run.n_s:
        return f"{place}: {unfit[0].lower() + unfit[1:] if unfit else 'no data.'}"
    significant = sum(bool(rule.significant) for rule in run.rules)
    found = f"{how_many(len(run.rules), 'rules')}, {significant} significant."
    said = [f"{place}: {found if run.rules else 'no rule.'}", unfit, quality(run), unit_note(run)]
    return " ".join(filter(None, said))


def _summary(runs: Sequence[Run], everything: bool, unfit: Mapping[int, str]) -> Result:
    places = [{"study": run.study, "corpus": run.where, "value": run.value} for run in runs]
    varying = [c for c in ("study", "corpus", "value") if len({p[c] for p in places}) > 1]
    records = [
        {**place, "rank": rank, "statement": text}
        for run, place in zip(runs, places, strict=True)
        for rank, text in _lines(run, everything, unfit.get(run.run))
    ]
    return Result.of(records, [*varying, "rank", "statement"], kinds=KINDS)


def _repeats(run: Run, earlier: Run) -> bool:
    mine, theirs = ([rule.statement for rule in each.rules] for each in (run, earlier))
    return run.mirrors(earlier) and bool(mine) and mine == theirs


def _lines(run: Run, everything: bool, unfit: str | None) -> Iterator[tuple[int | None, str]]:
    if unfit:
        yield (
            None,
            unfit + " The rules below may be artefacts of that." * bool(run.lines(everything)),
        )
    else:
        yield None, f"{run.tendency} {verdict(run) * (not everything)}".strip()
    for line in run.lines(everything):
        rule, margin = line.rule, "  " * line.depth
        pattern = rule.pattern
        if len(pattern) > _LONGEST_PATTERN:
            pattern = f"{pattern[: _LONGEST_PATTERN - 1]}…"
        figures = " · ".join([pattern, *details(run, rule)])
        branch = f"{margin[2:]}└ " * bool(margin)
        yield rule.rank, f"{branch}{in_its_place(run, line)}\n{margin}  {figures}"
