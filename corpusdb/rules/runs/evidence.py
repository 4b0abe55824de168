"""What a run's evidence rests on, in words."""

from corpusdb.learn.clustering import FEWEST_UNITS
from corpusdb.query.shares import OTHER_UNITS
from corpusdb.result import how_many, percentage
from corpusdb.rules.runs.records import Rule, Run

_FEW_FOR_A_SEARCH = 20


def cannot_be_told(run: Run) -> bool:
    """Whether the units are too few for any test."""
    return run.units_s is not None and run.units_s < min(FEWEST_UNITS, run.n_s)


def unit_note(run: Run) -> str:
    """Which units the tests allow for, and how many there are."""
    if not run.n_s:
        return ""
    if run.unit is None or run.units_s is None:
        return "Tests take the occurrences as independent."
    units = how_many(run.units_s, run.unit)
    if cannot_be_told(run):
        return f"With only {units}, it cannot be told whether any rule is real. {OTHER_UNITS}"
    said = f"Tests take {units} as the independent units"
    if _has_few_units(run) and run.rules and not any(rule.significant for rule in run.rules):
        return f"{said}, so few that only a strong rule would show. {OTHER_UNITS}"
    return f"{said}."


def not_significant(run: Run, rule: Rule) -> str:
    if _has_few_units(run):
        return f"not significant in so few {run.unit}"
    # Its sentence sets it against another rule, but its test is against the whole scope.
    is_nested = rule.in_outline and rule.parent_rank
    return "not significant" + " against the whole scope" * bool(is_nested)


def _has_few_units(run: Run) -> bool:
    return run.units_s is not None and run.units_s < min(_FEW_FOR_A_SEARCH, run.n_s / 2)


def held_out_in_words(rule: Rule) -> str:
    """Such as "unclear: 17/18, 94.4% against 94.6%". Empty if nothing was held out."""
    n, n_q, verdict = rule.held_out_n_sp, rule.held_out_n_spq, rule.held_out_verdict
    if n is None or n_q is None:
        return ""
    if not n:
        return "no case"
    hits = n_q if rule.direction == "Q" else n - n_q
    said = f"{hits:,}/{n:,}, {percentage(hits / n)}"
    if verdict is None or rule.held_out_base is None:
        return said
    return f"{verdict}: {said} against {percentage(rule.held_out_base)}"
