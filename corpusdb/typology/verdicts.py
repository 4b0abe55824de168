"""What a rule's counts on another corpus say of it."""

import math
from collections.abc import Mapping
from typing import Any

from corpusdb.learn.statistics import rule_statistics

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
_COUNTS = ("n_s", "n_sq", "n_sp", "n_spq")
_KEPT = ("precision", "coverage", "phi", "p_value")


def judge(rule: Mapping[str, Any], found: Mapping[str, Any]) -> dict[str, Any]:
    """The verdict, with statistics in the rule's own direction."""
    if found["n_s"] == 0 or found["n_sp"] is None:
        verdict = "no data" if found["n_s"] == 0 else "other scheme"
        return dict.fromkeys(_KEPT) | {"verdict": verdict}
    n_s, n_sq, n_sp, n_spq = (found[name] for name in _COUNTS)
    statistics = rule_statistics(n_s, n_sq, n_sp, n_spq, rule["direction"])
    if n_sp < FEWEST_CASES:
        verdict = "too rare"
    elif statistics["phi"] is None:
        verdict = "no variation"
    elif statistics["p_value"] < LEVEL:
        verdict = "shared" if statistics["phi"] > 0 else "reversed"
    else:
        (there, variance), (here, own_variance) = _log_odds(found), _log_odds(rule)
        weaker_by = (here / 2 - there) * (1 if rule["direction"] == "Q" else -1)
        verdict = "own" if weaker_by > _Z * math.sqrt(variance + own_variance / 4) else "unclear"
    return {name: statistics[name] for name in _KEPT} | {"verdict": verdict}


def _log_odds(counts: Mapping[str, Any]) -> tuple[float, float]:
    """The log odds ratio of Q under P and its variance, with half a case added to each cell."""
    n_s, n_sq, n_sp, n_spq = (counts[name] for name in _COUNTS)
    a, b, c, d = (n + 0.5 for n in (n_spq, n_sp - n_spq, n_sq - n_spq, n_s - n_sp - n_sq + n_spq))
    return math.log(a * d / (b * c)), 1 / a + 1 / b + 1 / c + 1 / d
