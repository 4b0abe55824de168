"""What a rule's counts on another corpus say of it."""

from typing import Any

from corpusdb.learn.clustering import FEWEST_UNITS, RuleSpread
from corpusdb.learn.verdicts import FEWEST_CASES, verdict_on
from corpusdb.query.tally import Counts
from corpusdb.rules.runs.records import Rule

LEVEL = 0.01

VERDICTS = {
    "shared": "the condition favours the same outcome there (p < 0.01)",
    "reversed": "the condition favours the other outcome there (p < 0.01)",
    "own": "no clear effect there, in enough cases to rule out one half as strong as at the source",
    "unclear": "no clear effect there, but the cases are too few to rule it out",
    "no variation": "the outcome never varies there, or the condition always holds",
    "too rare": f"the condition has fewer than {FEWEST_CASES} cases there",
    "too few units": f"it cannot be told, as the scope occurs in fewer than {FEWEST_UNITS} units",
    "other scheme": "not counted: the rule or the study is written for the other of UD and SUD",
    "no data": "the scope is empty there",
}
_KEPT = ("precision", "coverage", "phi", "p_value", "units_sp")
_BETWEEN_CORPORA = {"confirmed": "shared", "refuted": "own"}


def judge(rule: Rule, found: Counts, spread: RuleSpread | None = None) -> dict[str, Any]:
    """The verdict, with statistics in the rule's own direction."""
    source = (rule.n_s, rule.n_sq, rule.n_sp, rule.n_spq)
    verdict, statistics = verdict_on(source, rule.direction, found, spread, LEVEL)
    kept = {name: statistics.get(name) for name in _KEPT}
    return kept | {"verdict": _BETWEEN_CORPORA.get(verdict, verdict)}
