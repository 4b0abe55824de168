"""What a rule's counts on another corpus say of it."""

import math
from typing import Any

from corpusdb.learn.statistics import rule_statistics
from corpusdb.query.tally import Counts
from corpusdb.rules.runs.records import Rule

FEWEST_CASES = 5
LEVEL = 0.01
_Z = 2.326  # the normal quantile of a one-sided test at LEVEL

VERDICTS = {
    "shared": "P goes with the same side of Q there (p < 0.01)",
    "reversed": "P goes with the other side of Q there (p < 0.01)",
    "own": "no clear effect there, in enough cases to rule out one half as strong as at the source",
    "unclear": "no clear effect there, but the cases are too few to rule it out",
    "no variation": "Q never varies there, or P always holds",
    "too rare": f"P has fewer than {FEWEST_CASES} cases there",
    "other scheme": "not counted: the rule or the study is written for the other of UD and SUD",
    "no data": "the scope is empty there",
}
_KEPT = ("precision", "coverage", "phi", "p_value")


def judge(rule: Rule, found: Counts) -> dict[str, Any]:
    """The verdict, with statistics in the rule's own direction."""
    statistics = rule_statistics(*found, rule.direction)
    if found.n_sp < FEWEST_CASES:
        verdict = "too rare"
    elif statistics["phi"] is None or statistics["p_value"] is None:
        verdict = "no variation"
    elif statistics["p_value"] < LEVEL:
        verdict = "shared" if statistics["phi"] > 0 else "reversed"
    else:
        is_own = _is_much_weaker(rule, found, statistics["precision_high"] or 0.0)
        verdict = "own" if is_own else "unclear"
    return {name: statistics.get(name) for name in _KEPT} | {"verdict": verdict}


def _is_much_weaker(rule: Rule, found: Counts, highest: float) -> bool:
    """Whether the counts rule out half of the log odds ratio that the rule has at its source."""
    source, target = (_cells(counts, rule.direction) for counts in (rule, found))
    half, there = _log_odds_ratio(source) / 2, _log_odds_ratio(target)
    variance = sum(1 / n for n in source) / 4 + sum(1 / n for n in target)
    # Where Q nearly always holds, the half cases alone would make a perfect rule look weak.
    odds = math.exp(half) * target[2] / target[3]
    return half - there > _Z * math.sqrt(variance) and highest < odds / (1 + odds)


def _cells(counts: Rule | Counts, direction: str) -> list[float]:
    """Hits and misses under P, then outside it, with half a case added to each."""
    n_s, n_sq, n_sp, n_spq = (getattr(counts, name) for name in Counts._fields)
    hits, side = (n_spq, n_sq) if direction == "Q" else (n_sp - n_spq, n_s - n_sq)
    return [n + 0.5 for n in (hits, n_sp - hits, side - hits, n_s - n_sp - side + hits)]


def _log_odds_ratio(cells: list[float]) -> float:
    return math.log(cells[0] * cells[3] / (cells[1] * cells[2]))
