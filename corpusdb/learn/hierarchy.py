"""How rules relate through their occurrences, and the few that make a readable outline."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from corpusdb.learn.matrix import Array, RowSet, row_mask, row_set
from corpusdb.learn.newton import Design, Newton
from corpusdb.learn.statistics import rule_statistics
from corpusdb.learn.threads import one_thread

CONTAINED = 0.9  # the share of a rule's occurrences that a broader one must cover
ALIKE = 0.75  # the Jaccard index of near-duplicates, both of what they cover and of the rest
MAX_LINES = 25
_CHI_SQUARE = 6.63  # p = 0.01
_LEAST_GAIN = 0.002  # of the scope's deviance: in a large corpus, trifles are significant too
_AS_GOOD = 0.8  # a shorter wording wins if it keeps this much of the G statistic


@dataclass(frozen=True)
class Link:
    """`rule` refines, is an exception to, or is a near-duplicate of `other`.

    Both are positions in the list of rules. `containment` is the share of `rule`'s occurrences
    that `other` has too, and `shared` is their number.
    """

    rule: int
    other: int
    kind: str
    shared: int
    containment: float
    jaccard: float


@dataclass(frozen=True)
class Hierarchy:
    """`parents` and `in_outline` have an item per rule. A parent is always in the outline."""

    links: tuple[Link, ...]
    parents: tuple[int | None, ...]
    in_outline: tuple[bool, ...]


def arrange(
    occurrences: Iterable[ArrayLike],
    directions: Sequence[str],
    y: ArrayLike,
    significant: Sequence[bool | None],
    *,
    lengths: Sequence[int] | None = None,
    outline: Sequence[int | None] | None = None,
) -> Hierarchy:
    """Arrange rules, given in rank order, each by a mask of its rows and "Q" or "not Q".

    `lengths`, the number of attributes in each rule, lets the shorter of two near-duplicates win.
    If the first rules are an `outline` already, it gives the parent of each.
    """
    q = np.asarray(y, dtype=bool)
    rules = _Rules([row_set(np.asarray(mask, dtype=bool)) for mask in occurrences], directions, q)
    if outline is None:
        eligible = [i for i in range(len(rules.rows)) if significant[i]]
        with one_thread():
            kept = rules.choose(eligible, lengths or [1] * len(rules.rows))
    else:
        kept = set(range(len(outline)))
        rules.nest(outline)
    parents = [*(outline or ())]
    parents += [rules.parent(i, kept) for i in range(len(parents), len(rules.rows))]
    in_outline = tuple(i in kept for i in range(len(parents)))
    return Hierarchy(tuple(rules.links), tuple(parents), in_outline)


class _Rules:
    def __init__(self, rows: list[RowSet], directions: Sequence[str], y: Array) -> None:
        self.rows, self._directions, self._y, self._q = rows, directions, y, row_set(y)
        self._sizes = [some.bit_count() for some in rows]
        self._twins: list[dict[int, float]] = [{} for _ in rows]
        self._broader: list[set[int]] = [set() for _ in rows]
        self.links = sorted(self._link(), key=lambda link: (link.rule, link.other))

    def choose(self, eligible: list[int], lengths: Sequence[int]) -> set[int]:
        """Go down the ranking, keeping each rule that says something new."""
        if not eligible:
            return set()
        everything = (1 << len(self._y)) - 1
        strength = {i: self._strength(i, everything) for i in eligible}
        n_q, n = self._q.bit_count(), len(self._y)
        deviance = -2 * sum(k * math.log(k / n) for k in (n_q, n - n_q) if k)
        needed = max(_CHI_SQUARE, _LEAST_GAIN * deviance)
        kept: list[int] = []
        model = _Model([], self._y, None)
        for first in eligible:
            if len(kept) >= MAX_LINES:
                break
            if first in kept or not self._twins[first].keys().isdisjoint(kept):
                continue
            family = [first, *(i for i in self._twins[first] if i in strength)]
            bar = _AS_GOOD * max(strength[i] for i in family)
            _, _, best = min((lengths[i], -strength[i], i) for i in family if strength[i] >= bar)
            for i in dict.fromkeys([best, first]):
                sign = 1 if self._directions[i] == "Q" else -1
                if (
                    self._twins[i].keys().isdisjoint(kept)
                    and self._differs_from_parent(i, set(kept))
                    and sign * model.surprise(self.rows[i]) >= math.sqrt(needed)
                ):
                    kept.append(i)
                    model = _Model([self.rows[j] for j in kept], self._y, model)
                    break
        # A broader rule kept later may leave nothing for an earlier one to add.
        outline = set(kept)
        for i in sorted(kept, key=lambda i: -self._sizes[i]):
            if not self._differs_from_parent(i, outline):
                outline.remove(i)
        return outline

    def nest(self, parents: Sequence[int | None]) -> None:
        """A line that goes back on its parent is an exception, wherever the scope's rate lies."""

        def rate(rule: int) -> float:
            return (self.rows[rule] & self._q).bit_count() / self._sizes[rule]

        for i, link in enumerate(self.links):
            if link.rule < len(parents) and parents[link.rule] == link.other:
                is_on = (rate(link.rule) > rate(link.other)) == (
                    self._directions[link.other] == "Q"
                )
                self.links[i] = replace(link, kind="refines" if is_on else "exception")

    def parent(self, rule: int, outline: set[int]) -> int | None:
        """Its closest near-duplicate in the outline, else the narrowest rule there that has it."""
        if twins := outline.intersection(self._twins[rule]):
            return min(twins, key=lambda i: (-self._twins[rule][i], i))
        return min(outline & self._broader[rule], key=lambda i: (self._sizes[i], i), default=None)

    def _differs_from_parent(self, rule: int, outline: set[int]) -> bool:
        parent = self.parent(rule, outline)
        return (
            parent is None
            or self._strength(rule, self.rows[parent] | self.rows[rule]) >= _CHI_SQUARE
        )

    def _strength(self, rule: int, scope: RowSet) -> float:
        """The rule's G statistic within some rows, or 0 if it points the other way there."""
        rows = self.rows[rule]
        counts = [some.bit_count() for some in (scope, scope & self._q, rows, rows & self._q)]
        found = rule_statistics(counts[0], counts[1], counts[2], counts[3], self._directions[rule])
        return (found["g_statistic"] or 0.0) if (found["phi"] or 0) > 0 else 0.0

    def _link(self) -> Iterable[Link]:
        n, sizes = len(self._y), self._sizes
        width = (n + 63) // 64
        packed = b"".join(rows.to_bytes(8 * width, "little") for rows in self.rows)
        words = np.frombuffer(packed, dtype=np.uint64).reshape(len(sizes), width)
        all_sizes = np.array(sizes)
        for later in range(1, len(sizes)):
            overlaps = np.bitwise_count(words[:later] & words[later]).sum(axis=1)
            smaller = np.maximum(np.minimum(all_sizes[:later], sizes[later]), 1)
            for earlier in np.flatnonzero(overlaps >= ALIKE * smaller).tolist():
                shared = int(overlaps[earlier])
                either = sizes[earlier] + sizes[later] - shared
                jaccard = shared / either
                agree = self._directions[earlier] == self._directions[later]
                if agree and jaccard >= ALIKE and n - either >= ALIKE * (n - shared):
                    self._twins[later][earlier] = self._twins[earlier][later] = jaccard
                    rule, other, kind = later, earlier, "near-duplicate"
                else:
                    rule, other = sorted((later, earlier), key=sizes.__getitem__)
                    if shared < CONTAINED * sizes[rule] or sizes[rule] == sizes[other]:
                        continue
                    self._broader[rule].add(other)
                    kind = "refines" if agree else "exception"
                yield Link(rule, other, kind, shared, shared / sizes[rule], jaccard)


class _Model:
    """A logistic model of the rules kept so far."""

    def __init__(self, rules: list[RowSet], y: Array, previous: _Model | None) -> None:
        self._y, self._design = y, Design(rules, y)
        start = np.append(previous.weights if previous else [], 0.0)
        # A slight penalty keeps the weight of a rule without exceptions finite.
        self.weights: Array
        self.weights, self._fitted = Newton(self._design).solve(0.1 / len(y), start, 0.05)
        self._information = len(y) * self._design.hessian(self._fitted, exact=True)

    def surprise(self, rows: RowSet) -> float:
        """The score test's z for one more rule: positive if Q is commoner there than predicted."""
        mask = row_mask(rows, len(self._y))
        counts = np.bincount(self._design.group_of_row.compress(mask), minlength=len(self._fitted))
        excess = np.count_nonzero(self._y & mask) - counts.dot(self._fitted)
        cross = self._design.column_sums(counts * self._fitted * (1 - self._fitted))
        variance = cross[0] - cross.dot(np.linalg.solve(self._information, cross))
        # The added term stops one odd occurrence in a near-certain context from earning a line.
        return float(excess / math.sqrt(max(variance, 0) + 0.5))
