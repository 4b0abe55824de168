"""What four counts say about a rule. Only `math` is imported, so that counting stays quick."""

from __future__ import annotations

import math
import sys
from typing import TypedDict, cast

from corpusdb.learn.clustering import RuleSpread, Z, g_of_table

ALPHA = 0.05


class Statistics(TypedDict):
    """The columns of `rules` that follow from its counts."""

    direction: str | None
    precision: float | None
    coverage: float | None
    precision_low: float | None
    precision_high: float | None
    g_statistic: float | None
    p_value: float | None
    log10_p: float | None
    phi: float | None
    odds_ratio: float | None
    p_adjusted: float | None
    significant: bool | None
    units_sp: int | None
    units_hits: int | None


def wilson(k: int, n: int, design_effect: float = 1) -> tuple[float, float] | tuple[None, None]:
    """The 95% Wilson interval of k successes in n trials.

    >>> [round(bound, 3) for bound in wilson(18, 67)]
    [0.177, 0.385]
    """
    if not n:
        return None, None
    square = Z**2 * design_effect
    centre = (k + square / 2) / (n + square)
    margin = math.sqrt(square * (k * (n - k) / n + square / 4)) / (n + square)
    return (centre - margin if k else 0.0), (centre + margin if k < n else 1.0)


def rule_statistics(
    n_s: int,
    n_sq: int,
    n_sp: int,
    n_spq: int,
    direction: str | None = None,
    n_candidates: int = 1,
    spread: RuleSpread | None = None,
) -> Statistics:
    """A rule's statistics, with None for those that the counts leave undefined.

    The direction is "Q" if Q is more frequent under P than in the scope, else "not Q"; where the
    two rates are equal, it is the side of the majority. A given direction is kept: if the counts
    go against it, phi is negative and the rule is not significant.

    With `spread`, the interval and the test allow for units. With too few there is no test.
    """
    n_s, n_sq, n_sp, n_spq = int(n_s), int(n_sq), int(n_sp), int(n_spq)
    if min(n_spq, n_sp - n_spq, n_sq - n_spq, n_s - n_sp - n_sq + n_spq) < 0:
        raise ValueError(f"impossible counts: {n_s}, {n_sq}, {n_sp}, {n_spq}")
    if direction not in (None, "Q", "not Q"):
        raise ValueError(f"unknown direction: {direction!r}")
    if direction is None and n_sp:
        excess = n_spq * n_s - n_sp * n_sq
        direction = "Q" if excess > 0 or (excess == 0 and 2 * n_spq >= n_sp) else "not Q"
    result = cast(Statistics, dict.fromkeys(Statistics.__annotations__))
    result["direction"] = direction
    if direction is None:
        return result
    hits, side = (n_spq, n_sq) if direction == "Q" else (n_sp - n_spq, n_s - n_sq)
    under = spread.under if spread else None
    effect = under.design_effect if under else 1
    result["precision"] = hits / n_sp if n_sp else None
    result["coverage"] = hits / side if side else None
    result["precision_low"], result["precision_high"] = wilson(hits, n_sp, effect)
    if under:
        result["units_sp"] = under.units
        result["units_hits"] = under.units_q if direction == "Q" else under.units_not_q
    if not (0 < n_sp < n_s and 0 < side < n_s):
        return result

    misses, others, rest = n_sp - hits, side - hits, n_s - n_sp - side + hits
    phi = (hits * rest - misses * others) / math.sqrt(n_sp * (n_s - n_sp) * side * (n_s - side))
    result["g_statistic"] = g_of_table((hits, misses, others, rest))
    result["phi"] = phi
    result["odds_ratio"] = (hits + 0.5) * (rest + 0.5) / ((misses + 0.5) * (others + 0.5))
    if spread and spread.scope.is_too_few:
        return result
    log_p = fisher_log_p(n_s, side, n_sp, hits)
    if spread and spread.scope.units < n_s:
        log_p = max(log_p, spread.log_p())
    log_adjusted = min(0.0, log_p + math.log(max(n_candidates, 1)))
    return result | {
        "p_value": max(math.exp(log_p), sys.float_info.min),
        "log10_p": log_p / math.log(10),
        "p_adjusted": max(math.exp(log_adjusted), sys.float_info.min),
        "significant": phi > 0 and log_adjusted < math.log(ALPHA),
    }


def fisher_log_p(n_s: int, n_sq: int, n_sp: int, n_spq: int) -> float:
    """The natural logarithm of the two-sided p-value of Fisher's exact test."""
    lowest, highest = max(0, n_sp + n_sq - n_s), min(n_sp, n_sq)
    rest = n_s - n_sp - n_sq

    def log_weight(k: int) -> float:
        return -sum(math.lgamma(cell + 1) for cell in (k, n_sp - k, n_sq - k, rest + k))

    def tail(k: int, outwards: int) -> float:
        """The probability of k and beyond, over that of k."""
        total = term = 1.0
        while term > 1e-17 * total:
            if outwards > 0:
                term *= (n_sp - k) * (n_sq - k) / ((k + 1) * (rest + k + 1))
            else:
                term *= k * (rest + k) / ((n_sp - k + 1) * (n_sq - k + 1))
            total += term
            k += outwards
        return total

    mode = (n_sp + 1) * (n_sq + 1) // (n_s + 2)
    observed = log_weight(n_spq)
    # Tables as likely as this one count against it, and rounding must not hide them.
    ceiling = observed + 1e-9 + 4e-15 * abs(observed)
    if log_weight(mode) <= ceiling:
        return 0.0
    outwards = 1 if n_spq > mode else -1
    total = tail(n_spq, outwards)
    likelier, opposite = mode, lowest if outwards > 0 else highest
    if log_weight(opposite) <= ceiling:
        while abs(opposite - likelier) > 1:
            middle = (opposite + likelier) // 2
            if log_weight(middle) <= ceiling:
                opposite = middle
            else:
                likelier = middle
        total += math.exp(log_weight(opposite) - observed) * tail(opposite, -outwards)
    margins = sum(math.lgamma(margin + 1) for margin in (n_sp, n_s - n_sp, n_sq, n_s - n_sq))
    return min(0.0, margins - math.lgamma(n_s + 1) + observed + math.log(total))


def grex_statistics(n_s: int, n_sq: int, n_sp: int, n_spq: int) -> dict[str, float | str | None]:
    """The fields of a rule in Grex's JSON that follow from its counts, by Grex's definitions."""
    yes = n_spq * n_s > n_sp * n_sq
    hits, side = (n_spq, n_sq) if yes else (n_sp - n_spq, n_s - n_sq)
    g = _g(n_spq, n_sp, n_sq / n_s)
    return {
        "p_occs": n_sp,
        "p_q_occs": n_spq,
        "p_notq_occs": n_sp - n_spq,
        "decision": "yes" if yes else "no",
        "coverage": 100 * hits / side if side else None,
        "coverage_q_in_p": n_spq / n_sp if n_sp else None,
        "coverage_not_q_in_p": (n_sp - n_spq) / n_sp if n_sp else None,
        "precision": 100 * hits / n_sp if n_sp else None,
        "ratio": hits / (n_sp - hits) if hits < n_sp else 0,
        "delta": n_spq - n_sp * n_sq / n_s,
        "g-statistic": g,
        "p-value": math.erfc(math.sqrt(g / 2)),
        "cramers_phi": math.sqrt(g / n_sp) if n_sp else None,
    }


def _g(k: int, n: int, rate: float) -> float:
    """The G statistic of k successes in n trials against a rate."""
    cells = ((k, n * rate), (n - k, n * (1 - rate)))
    return max(0.0, 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen))
