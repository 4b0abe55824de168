"""The figures of a rule: its counts, what they show unit by unit, and what held-out data says."""

from collections.abc import Mapping
from typing import Any

from corpusdb.learn.statistics import ALPHA, rule_statistics
from corpusdb.learn.tree import Conditions
from corpusdb.learn.verdicts import verdict_on
from corpusdb.query.tally import Tally


class Evidence:
    """`tallies` and held-out `checks` are by pattern, and the empty one is the whole scope."""

    def __init__(
        self,
        tallies: Mapping[Conditions, Tally],
        checks: Mapping[Conditions, Tally],
        value: str | None,
    ) -> None:
        self._tallies, self._checks, self._value = tallies, checks, value
        self._spread = tallies[()].spread(value)
        self._held_out_spread = checks[()].spread(value) if checks else None

    def of_rule(self, pattern: Conditions, searched: int, direction: str | None) -> dict[str, Any]:
        """Fields of a `Rule`."""
        whole, under, value = self._tallies[()], self._tallies[pattern], self._value
        counts, spread = whole.counts(under, value), whole.rule_spread(under, value, self._spread)
        found = rule_statistics(*counts, direction, n_candidates=searched, spread=spread)
        figures: dict[str, Any] = {**counts._asdict(), **found}
        if not self._checks:
            return figures
        whole, under, direction = self._checks[()], self._checks[pattern], figures["direction"]
        checked = whole.counts(under, value)
        spread = whole.rule_spread(under, value, self._held_out_spread)
        verdict, again = verdict_on(counts, direction, checked, spread, ALPHA)
        side = checked.n_sq if direction == "Q" else checked.n_s - checked.n_sq
        return figures | {
            "held_out_n_sp": checked.n_sp,
            "held_out_n_spq": checked.n_spq,
            "held_out_precision": again["precision"],
            "held_out_coverage": again["coverage"],
            "held_out_base": side / checked.n_s if checked.n_s else None,
            "held_out_p_value": again["p_value"],
            "held_out_verdict": verdict,
        }
