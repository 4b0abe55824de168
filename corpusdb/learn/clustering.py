"""How much less occurrences tell when they come in units, such as documents.

docs/evidence.md gives the method. All of it follows from a few sums over the units, and only
`math` is imported, so that counting stays quick.
"""

import math
from collections.abc import Iterable, Sequence
from operator import lt, mul, truediv
from typing import NamedTuple

Z = 1.959963984540054  # the normal quantile of a 95% interval
FEWEST_UNITS = 5
_MOST_CREDIT = 12  # degrees of freedom

Cells = tuple[float, float, float, float]
"""A number for each of: P and Q, P alone, Q alone, neither."""


class Spread(NamedTuple):
    """Sums over units that each have n occurrences, k of them with Q."""

    units: int = 0
    units_q: int = 0
    """Those where Q holds at least once."""
    units_not_q: int = 0
    n: int = 0
    k: int = 0
    nn: int = 0
    nk: int = 0
    kk: int = 0
    kk_over_n: float = 0.0

    @classmethod
    def of(cls, n: Sequence[int], k: Sequence[int]) -> "Spread":
        """From units where n is not 0."""
        squares = list(map(mul, k, k))
        sums = sum(n), sum(k), _dot(n, n), _dot(n, k), sum(squares), sum(map(truediv, squares, n))
        return cls(len(n), sum(map(bool, k)), sum(map(lt, k, n)), *sums)

    @classmethod
    def pooled(cls, spreads: Iterable["Spread"]) -> "Spread":
        """Of parts that have no unit in common."""
        return cls(*map(sum, zip(*spreads, strict=True)))

    def within(self, whole: "Spread") -> "Spread":
        """With the other units of `whole` added, in none of which Q holds."""
        not_q = self.units_not_q + whole.units - self.units
        return self._replace(units=whole.units, units_not_q=not_q, n=whole.n, nn=whole.nn)

    @property
    def is_too_few(self) -> bool:
        """Whether the units are too few to show how much they differ."""
        return self.units < min(FEWEST_UNITS, self.n)

    @property
    def design_effect(self) -> float:
        """How many occurrences are worth one independent case, for the interval of Q's share."""
        if not self.n:
            return 1.0
        # At worst, each unit is one case.
        worst, freedom = self.nn / self.n, self.n**2 / self.nn - 1
        if self.is_too_few or freedom < 1:
            return worst
        share, effect = self.k / self.n, 1.0
        if 0 < share < 1:
            scatter = self.kk - 2 * share * self.nk + share**2 * self.nn
            effect = max(1.0, scatter * (1 + 1 / freedom) / (self.k * (1 - share)))
        return min(worst, effect * (_t_quantile(freedom) / Z) ** 2)

    @property
    def correlation(self) -> float:
        """Of Q between two occurrences of one unit, by analysis of variance."""
        if self.units in (1, self.n) or self.k in (0, self.n):
            return 0.0
        between = (self.kk_over_n - self.k**2 / self.n) / (self.units - 1)
        within = (self.k - self.kk_over_n) / (self.n - self.units)
        size = (self.n - self.nn / self.n) / (self.units - 1)
        return max(0.0, (between - within) / (between + (size - 1) * within or 1.0))


class RuleSpread(NamedTuple):
    """How a scope, and the part of it under P, lie in the units."""

    scope: Spread
    under: Spread
    products: tuple[int, int, int, int]
    """The scope's n, then its k, each times the n and the k under P, summed."""

    @classmethod
    def of(
        cls,
        scope: Spread,
        n_s: Sequence[int],
        n_sq: Sequence[int],
        n_sp: Sequence[int],
        n_spq: Sequence[int],
    ) -> "RuleSpread":
        """From the four counts in each unit where P occurs."""
        products = _dot(n_s, n_sp), _dot(n_s, n_spq), _dot(n_sq, n_sp), _dot(n_sq, n_spq)
        return cls(scope, Spread.of(n_sp, n_spq), products)

    @property
    def cells(self) -> Cells:
        scope, under = self.scope, self.under
        return under.k, under.n - under.k, scope.k - under.k, scope.n - scope.k - under.n + under.k

    @property
    def effect_by_case(self) -> float:
        """The design effect if P and Q are unrelated: what a unit repeats counts once."""
        share = self.scope.k / self.scope.n
        return self._effect(share, share, 1.0)

    @property
    def effect_by_unit(self) -> float:
        """The design effect if they are related: how much the relation varies between units."""
        scope, under = self.scope, self.under
        shares = under.k / under.n, (scope.k - under.k) / (scope.n - under.n)
        return self._effect(*shares, 1 + 1 / max(self.freedom, 1))

    @property
    def freedom(self) -> float:
        """One less than the number of equal units that would tell as much about P."""
        part = self.under.n / self.scope.n
        weights = ((1 - part) ** 2, (1 - part) ** 2, part**2, part**2)
        return sum(map(mul, weights, self.cells)) ** 2 / self._squares(weights) - 1

    def log_p(self) -> float:
        """The natural logarithm of a two-sided p-value. P and Q must both vary.

        The first test sees a rare pattern that is scattered over many units, and the second a
        frequent one that behaves alike in a few.
        """
        effect, freedom = self.effect_by_case, self.freedom
        # Effective cases are few, and whole: half of one is taken off, as Yates does.
        by_case = _log_normal_tails(g_of_table(self.cells, (effect - 1) / 2) / effect)
        if freedom < 1:
            return by_case
        effect, reach = self.effect_by_unit, self.under.units / self.scope.units
        if freedom >= FEWEST_UNITS - 2:
            # Where nearly all the units have P and differ no more than expected, the design
            # effect is better known than their number alone would have it.
            freedom += _MOST_CREDIT * (reach * self._expected_effect / effect) ** 2
        return min(by_case, log_t_tails(g_of_table(self.cells) / effect, freedom))

    @property
    def _expected_effect(self) -> float:
        """From how far P and Q each gather in units, as Moulton has it."""
        part = self.under.n / self.scope.n
        crowding = self._inflation((1 - part, 1 - part, -part, -part))
        return max(1.0, 1 + self.scope.correlation * (crowding - 1))

    def _effect(self, share_under: float, share_outside: float, correction: float) -> float:
        part = self.under.n / self.scope.n
        inside, outside = 1 - part, -part
        residuals = (
            inside * (1 - share_under),
            inside * -share_under,
            outside * (1 - share_outside),
            outside * -share_outside,
        )
        # Residuals vanish where a rule has no exception, however clustered P and Q both are.
        return max(self._expected_effect, correction * self._inflation(residuals))

    def _inflation(self, weights: Cells) -> float:
        """The squares of the units' summed weights, over those of single occurrences."""
        alone = sum(weight**2 * n for weight, n in zip(weights, self.cells, strict=True))
        return self._squares(weights) / alone if alone else 1.0

    def _squares(self, weights: Cells) -> float:
        both, only_p, only_q, neither = weights
        n, k = neither, only_q - neither
        n_p, k_p = only_p - neither, both - only_p - only_q + neither
        scope, under = self.scope, self.under
        return (
            (n * n * scope.nn + 2 * n * k * scope.nk + k * k * scope.kk)
            + (n_p * n_p * under.nn + 2 * n_p * k_p * under.nk + k_p * k_p * under.kk)
            + 2 * sum(map(mul, (n * n_p, n * k_p, k * n_p, k * k_p), self.products))
        )


def log_t_tails(square: float, freedom: float) -> float:
    """The natural logarithm of the two tails of Student's t, or of the tail of F(1, freedom).

    >>> round(math.exp(log_t_tails(2.228**2, 10)), 4)
    0.05
    """
    if square <= 0:
        return 0.0
    a, b, x = freedom / 2, 0.5, freedom / (freedom + square)
    rest = square / (freedom + square)
    front = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    front += a * math.log(x) + b * math.log(rest)
    if x < (a + 1) / (a + b + 2):
        return front + math.log(_beta_fraction(a, b, x) / a)
    return math.log1p(-math.exp(front) * _beta_fraction(b, a, rest) / b)


def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function, by Lentz's method."""
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    fraction = d
    for m in range(1, 1000):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        for term in (even, odd):
            c, d = 1 + term / c, 1 / (1 + term * d)
            fraction *= c * d
        if abs(c * d - 1) < 1e-12:
            break
    return fraction


def _log_normal_tails(square: float) -> float:
    if square < 1000:
        return math.log(math.erfc(math.sqrt(square / 2)))
    return -square / 2 - math.log(math.pi * square / 2) / 2


def _t_quantile(freedom: float) -> float:
    """Of a 95% interval, by the Cornish-Fisher expansion.

    >>> round(_t_quantile(4), 2)
    2.78
    """
    return Z + sum(c / freedom**i for i, c in enumerate((2.37227, 2.82250, 2.55585, 1.58953), 1))


def g_of_table(cells: Cells, discount: float = 0) -> float:
    """The G statistic of a table, once `discount` cases are moved towards independence."""
    a, b, c, d = cells
    n = a + b + c + d
    expected = [row * column / n for row in (a + b, c + d) for column in (a + c, b + d)]
    excess = abs(a - expected[0])
    if excess <= discount:
        return 0.0
    moved = [(x + (e - x) * discount / excess, e) for x, e in zip(cells, expected, strict=True)]
    return max(0.0, 2 * sum(x * math.log(x / e) for x, e in moved if x > 0))


def _dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(map(mul, a, b))
