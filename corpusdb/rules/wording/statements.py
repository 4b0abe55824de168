"""A rule, and the general tendency of a scope, as a sentence with its figures."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.result import percentage
from corpusdb.rules.study import Study
from corpusdb.rules.wording.conditions import worded
from corpusdb.rules.wording.english import capitalised, number
from corpusdb.rules.wording.names import Cast

# From this share on, the other cases are exceptions. Under it, a rule is a tendency.
PREVAILS = 0.75


class Yardstick(NamedTuple):
    """What a rule's share is set against: "overall", "by chance" or "under rule 2"."""

    share: float
    called: str
    reversed_rule: int | None = None
    """The rank of a rule that states the other outcome, whose share would only confuse."""


@dataclass(frozen=True)
class Phrasing:
    """The words for one yes/no question of a study, as it ran."""

    study: Study
    scope: str
    conclusion: str
    is_one_value: bool = False
    """Of a conclusion with several."""
    otherwise: str | None = None
    """The conclusion for the other value, if there are only two."""

    @cached_property
    def cast(self) -> Cast:
        return Cast(parse_request(self.scope), self.study.nodes)

    @cached_property
    def outcomes(self) -> dict[bool, str]:
        """By whether the conclusion holds."""
        if (given := self.study.outcomes) and not self.is_one_value:
            return {True: given["holds"], False: given["fails"]}
        if self.otherwise:
            return {True: self.condition(self.conclusion), False: self.condition(self.otherwise)}
        asked = parse_condition(self.conclusion)
        return {
            holds: worded(asked, self.cast, holds) or f"the conclusion {verb}"
            for holds, verb in ((True, "holds"), (False, "fails"))
        }

    def condition(self, predictor: str, known: str = "with { }") -> str:
        """Without the blocks that are `known` to hold."""
        blocks = tuple(b for b in parse_condition(predictor) if b not in parse_condition(known))
        return worded(blocks, self.cast) or "nothing more is asked"

    def statement(self, predictor: str, holds: bool, hits: int, n: int, usual: Yardstick) -> str:
        start, share = f"When {self.condition(predictor)}, {self.outcomes[holds]}", hits / n
        here, there = _apart(share, usual.share)
        if usual.share < share < 0.5:
            often = f"{_times(share, usual.share)} {usual.called}"
            return f"{start} {often}: in {_cases(hits, n)} ({here}, against {there})."
        if usual.reversed_rule and share > usual.share:
            exception = f"an exception to rule {usual.reversed_rule}"
            return f"{start} in {_cases(hits, n)} ({here}), {exception}."
        if hits == n and re.search(r"\bnot\b", self.outcomes[holds]):
            # "Is not in all cases" would be read as "is in some".
            other = Yardstick(1 - usual.share, usual.called)
            if not re.search(r"\bnot\b", self.outcomes[not holds]):
                return self.statement(predictor, not holds, 0, n, other)
        only = " only" * (0 < share < usual.share)
        return f"{start} in{only} {_cases(hits, n)} ({here}, against {there} {usual.called})."

    def leads_with(self, n_sq: int, n: int, chance: float | None) -> bool:
        """The commoner outcome, unless the question is about one value or about agreement."""
        return self.is_one_value or chance is not None or 2 * n_sq >= n

    def tendency(self, n_sq: int, n: int, chance: float | None = None) -> str:
        if not n:
            return "No data: the scope does not occur."
        holds = self.leads_with(n_sq, n, chance)
        hits = n_sq if holds else n - n_sq
        figures = [percentage(hits / n, 0)] * (hits < n or chance is not None)
        figures += [] if chance is None else [f"against {percentage(chance, 0)} by chance"]
        cases, outcome = _cases(hits, n), self.outcomes[holds]
        if PREVAILS <= hits / n < 1:
            return f"In general, {outcome} ({cases}: {', '.join(figures)})."
        in_brackets = f" ({', '.join(figures)})" * bool(figures)
        return f"{capitalised(outcome)} in {cases}{in_brackets}."


def _cases(hits: int, n: int) -> str:
    if hits == n:
        return {1: "the only case", 2: "both cases"}.get(n, f"all {n:,} cases")
    return f"{hits or 'none':{',' * bool(hits)}} of {n:,} case{'s' * (n > 1)}"


def _apart(a: float, b: float) -> tuple[str, str]:
    """
    >>> _apart(0.857, 0.04), _apart(0.994, 0.986)
    (('86%', '4%'), ('99.4%', '98.6%'))
    """
    places = int(percentage(a, 0) == percentage(b, 0) and a != b)
    return percentage(a, places), percentage(b, places)


def _times(share: float, usual: float) -> str:
    """
    >>> [_times(share, 0.04) for share in (0.041, 0.06, 0.08, 0.12)]
    ['more often than', '1.5 times as often as', 'twice as often as', 'three times as often as']
    """
    ratio = share / usual if usual else 1
    if ratio < 1.15:
        return "more often than"
    is_whole = abs(ratio - round(ratio)) < 0.15
    if ratio < 2.75 and not is_whole:
        return f"{ratio:.1f} times as often as"
    times = "twice" if round(ratio) == 2 else f"{number(round(ratio))} times"
    return f"{'about ' * (not is_whole)}{times} as often as"
