"""What a rule's counts in other data say of it."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from corpusdb.learn.clustering import RuleSpread
from corpusdb.learn.statistics import Statistics, rule_statistics

FEWEST_CASES = 5


def verdict_on(
    source: Sequence[int],
    direction: str,
    found: Sequence[int],
    spread: RuleSpread | None,
    level: float,
) -> tuple[str, Statistics]:
    """A verdict, and statistics in the rule's direction, from the four counts here and there.

    It is confirmed, reversed, refuted, unclear, no variation, too rare or too few units.
    """
    n_s, n_sq, n_sp, n_spq = found
    statistics = rule_statistics(n_s, n_sq, n_sp, n_spq, direction, spread=spread)
    if n_sp < FEWEST_CASES:
        return "too rare", statistics
    if statistics["phi"] is None:
        return "no variation", statistics
    if statistics["p_value"] is None:
        return "too few units", statistics
    if statistics["p_value"] < level:
        return "confirmed" if statistics["phi"] > 0 else "reversed", statistics
    # Refuted: the counts rule out half of the log odds ratio that the rule has at its source.
    here, there = _cells(source, direction), _cells(found, direction)
    effect = max(spread.effect_by_case, spread.effect_by_unit) if spread else 1
    error = math.sqrt(sum(1 / n for n in here) / 4 + effect * sum(1 / n for n in there))
    half = _log_odds_ratio(here) / 2
    is_weaker = half - _log_odds_ratio(there) > NormalDist().inv_cdf(1 - level) * error
    # Where Q nearly always holds, the half cases alone would make a perfect rule look weak.
    odds = math.exp(half) * there[2] / there[3]
    is_refuted = is_weaker and (statistics["precision_high"] or 0) < odds / (1 + odds)
    return "refuted" if is_refuted else "unclear", statistics


def _cells(counts: Sequence[int], direction: str) -> list[float]:
    """Hits and misses under P, then outside it, with half a case added to each."""
    n_s, n_sq, n_sp, n_spq = counts
    hits, side = (n_spq, n_sq) if direction == "Q" else (n_sp - n_spq, n_s - n_sq)
    return [n + 0.5 for n in (hits, n_sp - hits, side - hits, n_s - n_sp - side + hits)]


def _log_odds_ratio(cells: list[float]) -> float:
    return math.log(cells[0] * cells[3] / (cells[1] * cells[2]))
