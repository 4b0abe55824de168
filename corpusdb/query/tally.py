"""The counts of a scope S and its conclusion Q, or of the part of them under a predictor P."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corpusdb.learn.clustering import RuleSpread, Spread
from corpusdb.query.chance import Sides, same_by_chance
from corpusdb.query.shares import Share, unit_of


class Counts(NamedTuple):
    n_s: int
    n_sq: int
    n_sp: int
    n_spq: int


@dataclass
class Tally:
    """Some occurrences, counted by their answer to Q and by each side of an agreement."""

    answers: Counter[Any] = field(default_factory=Counter)
    """By True and False, or by value."""
    sides: Sides = field(default_factory=lambda: (Counter(), Counter()))
    unit: str | None = None
    """What the units are, in the plural. None if occurrences count as independent."""
    sizes: Counter[int] = field(default_factory=Counter)
    """The occurrences in each unit that has some."""
    by_unit: dict[Any, Counter[int]] = field(default_factory=dict)
    """The same for each answer but False."""

    @property
    def n(self) -> int:
        return self.answers.total()

    def n_q(self, value: object = None) -> int:
        """A stored value is text, even if the key gives numbers."""
        if value is None:
            return self.answers[True]
        return self.answers[value] or sum(n for v, n in self.answers.items() if str(v) == value)

    @property
    def chance(self) -> float | None:
        """Of a conclusion that compares one feature. `Agreement` has that of any other."""
        return same_by_chance(self.sides)

    def counts(self, under: "Tally", value: object = None) -> Counts:
        """Of the rule whose predictor has the tally `under`, if this is the scope's."""
        return Counts(self.n, self.n_q(value), under.n, under.n_q(value))

    def share(self, value: object = None) -> Share:
        return Share(self.n, self.n_q(value), spread=self.spread(value), unit=self.unit)

    def shares_of(self, parts: Iterable["Tally"]) -> list[Share]:
        """The share that each part has of these occurrences."""
        whole, shares = self.spread(), []
        for part in parts:
            sizes = list(map(self.sizes.__getitem__, part.sizes))
            spread = whole and Spread.of(sizes, list(part.sizes.values())).within(whole)
            shares.append(Share(self.n, part.n, spread=spread, unit=self.unit))
        return shares

    def spread(self, value: object = None) -> Spread | None:
        return Spread.of(*self._in(self.sizes, value)) if self.unit else None

    def rule_spread(
        self, under: "Tally", value: object = None, own: Spread | None = None
    ) -> RuleSpread | None:
        """For `rule_statistics`, with `counts`. For many rules, pass `spread()` as `own`."""
        own, units = own or self.spread(value), under.sizes
        return own and RuleSpread.of(own, *self._in(units, value), *under._in(units, value))

    def _in(self, units: Iterable[int], value: object) -> tuple[list[int], list[int]]:
        """The occurrences in each of these units, and those with Q."""
        wanted = True if value is None else value
        spelled = (found for answer, found in self.by_unit.items() if str(answer) == wanted)
        hits = self.by_unit.get(wanted) or next(spelled, Counter[int]())
        return [self.sizes[unit] for unit in units], [hits.get(unit, 0) for unit in units]

    def __add__(self, other: "Tally") -> "Tally":
        return Tally.total([self, other])

    @staticmethod
    def total(tallies: Sequence["Tally"]) -> "Tally":
        found = Tally(unit=unit_of(tally.unit for tally in tallies))
        for tally in tallies:
            found.answers.update(tally.answers)
            found.sizes.update(tally.sizes)
            for side, more in zip(found.sides, tally.sides, strict=True):
                side.update(more)
            for answer, more in tally.by_unit.items():
                found.by_unit.setdefault(answer, Counter()).update(more)
        return found
