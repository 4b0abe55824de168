"""The search for an outline: add, change or drop one line at a time, while that pays."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from corpusdb.learn.matrix import Array, RowSet, members_of, row_mask
from corpusdb.learn.outline.language import Prices, Sample
from corpusdb.learn.outline.model import Model
from corpusdb.learn.outline.reading import Reader
from corpusdb.learn.outline.scan import Scan
from corpusdb.learn.outline.sets import Sets
from corpusdb.learn.tree import Conditions

MOST_LINES = 9
_SEEDS = 6
_MOST_ROUNDS = 24
_HELD_BACK_GAIN = 0.25  # of the gain that chose the line
_SURE = 60  # a gain so large that a fold of the same sentences cannot undo it
_DEPARTING = 1.0
_LEAST_CONTRAST = 6.0
# For each condition and each step of remoteness, whatever the rebate: less is often luck.
_LEAST_GAIN, _PER_REMOTE = 7.0, 1.5
_LEAST_SHARE = 0.002  # of the scope's deviance, for each such step
_LATER = 0.8
# Of the scope's deviance, for a line that restates its tendency, or another line.
_DEFAULT, _ECHO = 0.04, 0.02
_BOUND = 8.0  # for a line that must follow its parent, ahead of better lines
_UNREADABLE = -1e6


class Change(NamedTuple):
    line: Conditions
    """Empty to add none."""
    replaces: int = 0
    """The number of a line, from 1."""


class Search:
    def __init__(
        self, sample: Sample, prices: Prices, exceptions: bool = False, most: int = MOST_LINES
    ) -> None:
        self._sample, self._prices, self._most = sample, prices, most
        self._language, self._reader = prices.language, Reader(sample, prices.language, exceptions)
        self._scan, self._sets = Scan(sample, prices), Sets(sample, prices)
        self._tried: set[frozenset[RowSet]] = set()
        self._lines: list[Conditions] = []
        self._model = Model([], sample.y)

    def run(
        self,
        start: Sequence[Conditions] = (),
        offered: Sequence[Conditions] = (),
        tick: Callable[[], object] = lambda: None,
    ) -> list[Conditions]:
        """The lines, from those to `start` with. Those `offered` compete with its own finds."""
        if start:
            self._lines = list(start)
            self._model = Model([self._sample.holds(line) for line in start], self._sample.y)
            self._revise()
        for _ in range(_MOST_ROUNDS):
            tick()
            made = self._make_best(self._additions(offered))
            if made is None and not (self._revise() or self._merge()):
                break
            # A set was drawn up with a guess at its weight, which is now known.
            if made and any(isinstance(column, tuple) for column, _ in made.line):
                self._make_best(self._redrawn(self._lines.index(made.line) + 1))
        while self._make_best(()):
            pass
        return self._lines

    def _revise(self) -> bool:
        changes = list(self._revisions())
        is_changed = False
        while self._make_best(changes):
            is_changed, changes = True, list(self._revisions())
        return is_changed

    def _merge(self) -> bool:
        """Make one line of two, if it fits about as well."""
        reader, y = self._reader, self._sample.y
        for first, second in permutations(self._lines, 2):
            line = _joined(first, second, is_alone=len(self._lines) == 2)
            others = [other for other in self._lines if other not in (first, second)]
            if not line or not reader.admits(line, others) or reader.rivals(line, others):
                continue
            masks = list(map(self._sample.holds, lines := [*others, line]))
            model = Model(masks, y)
            if (
                model.deviance < self._model.deviance + _LEAST_GAIN
                and reader.stands(line, model.weights[-1], lines)
                and self._prices.worth_of(line, Model(masks[:-1], y).deviance - model.deviance) > 0
            ):
                self._lines, self._model = lines, model
                return True
        return False

    def _additions(self, offered: Sequence[Conditions]) -> Iterator[Change]:
        model, degree, lines = self._model, self._prices.degree, self._lines
        singles = self._scan.singles(model)
        sets: list[Conditions] = [((column, True),) for column in self._sets.proposals(model)]
        kept = [line for line in lines if len(line) < degree]
        parts = [(part,) for line in lines for part in line if len(line) > 1]
        opposites = (((column, not holds),) for ((column, holds),) in singles[:3])
        found = [*singles[:_SEEDS], *sets, *filter(self._language.can_say, opposites)]
        seeds = list(dict.fromkeys(kept + (parts + found) * (degree > 1)))
        longer = list(self._scan.extensions(model, seeds, len(kept)))
        yield from (Change(line, lines.index(seed) + 1) for seed, line in longer if seed in kept)
        crossed = [a + b for a in kept[:3] for b in (*sets[:2], *singles[:2]) if b[0] not in a]
        for line in (*singles, *sets, *(line for _, line in longer), *crossed, *offered):
            rivals = self._reader.rivals(line, lines)
            if len(rivals) == 1 or (not rivals and len(lines) < self._most):
                yield Change(line, *(i + 1 for i in rivals))

    def _revisions(self) -> Iterator[Change]:
        """Each line within another, with a condition less or a plainer one, or with a new set."""
        for number, line in enumerate(self._lines, 1):
            for other in self._lines[:3]:
                if len(line + other) <= self._prices.degree and set(line).isdisjoint(other):
                    yield Change(other + line, number)
            for i in range(len(line)):
                rest = line[:i] + line[i + 1 :]
                yield from [Change(rest, number)] * bool(rest)
                mask, within = self._model.masks[number - 1], self._sample.holds(rest)
                for like in self._scan.likes(mask, within):
                    yield Change((*line[:i], like, *line[i + 1 :]), number)
            yield from self._redrawn(number)

    def _redrawn(self, number: int) -> Iterator[Change]:
        line, model = self._lines[number - 1], self._model
        for i, (column, holds) in enumerate(line):
            like = members_of(column)[0]
            if holds and (isinstance(column, tuple) or self._language.is_lexical[like]):
                within = self._sample.holds(line[:i] + line[i + 1 :]) if len(line) > 1 else None
                scores, effect = model.scores(number), model.weights[number]
                members = self._sets.members(like, model, scores, effect, within)
                if members is not None and members != column:
                    yield Change((*line[:i], (members, True), *line[i + 1 :]), number)

    def _make_best(self, proposed: Iterable[Change]) -> Change | None:
        """Fit these changes, and the dropping of each line. Make the best, if it is worth it."""
        model, reader = self._model, self._reader
        drops = [Change((), number) for number in range(1, len(self._lines) + 1)]
        changes = drops + [
            change
            for change in dict.fromkeys(proposed)
            if change.line not in self._lines and reader.admits(change.line, self._lines)
        ]
        if not changes:
            return None
        masks = [row_mask(reader.cover(c.line).rows * bool(c.line), len(model.y)) for c in changes]
        dropped = np.array([change.replaces for change in changes])
        deviances, weights = model.refit(np.array([model.count(mask) for mask in masks]), dropped)
        without = [model.deviance, *deviances[: len(drops)].tolist()]
        losses = [0.0] + [
            self._worth(Change(line, number), without[number] - model.deviance)
            if reader.stands(line, model.weights[number], self._lines)
            and not reader.rivals(line, self._lines[: number - 1])
            else _UNREADABLE
            for number, line in enumerate(self._lines, 1)
        ]
        gains = [without[c.replaces] - d for c, d in zip(changes, deviances.tolist(), strict=True)]
        worths = [
            self._worth(c, g) - losses[c.replaces] for c, g in zip(changes, gains, strict=True)
        ]
        paying = [i for i, worth in enumerate(worths) if worth > 1e-3]
        for i in sorted(paying, key=lambda i: -worths[i] * self._precedence(changes[i])):
            if self._make(changes[i], masks[i], weights[i], gains[i], deviances[i]):
                return changes[i]
        return None

    def _precedence(self, change: Change) -> float:
        """Likely causes have the first claim on the data, and symptoms get what they leave."""
        lines = change.line, self._lines[change.replaces - 1] if change.replaces else ()
        new, old = (self._language.remoteness_of(line) + 2 * len(line) for line in lines)
        return _LATER ** max(new - old, 0)

    def _make(
        self, change: Change, mask: Array, weights: Array, gain: float, deviance: float
    ) -> bool:
        """Unless the line would not read well, or could be luck."""
        (line, number), reader, model = change, self._reader, self._model
        lines, masks, start = list(self._lines), list(model.masks), weights[:-1].tolist()
        at = number - 1 if number else len(lines)
        lines[at : at + 1], masks[at : at + 1] = [line] * bool(line), [mask] * bool(line)
        start[at + 1 : at + 2] = [weights[-1]] * bool(line)
        state = frozenset(reader.cover(each).rows for each in lines)
        is_reworded = state == frozenset(reader.cover(each).rows for each in self._lines)
        if line and (
            (state in self._tried and not is_reworded)
            or not reader.stands(line, weights[-1], lines)
            or len(reader.rivals(line, lines)) > 1
            or (len(lines) == 1 and gain < self._beyond_luck(line))
            or (not number and not self._helps_held_back(mask, gain))
        ):
            return False
        self._tried.add(state)
        self._lines, self._model = lines, Model(masks, model.y, (np.array(start), deviance))
        return True

    def _worth(self, change: Change, gain: float) -> float:
        line, reader, prices = change.line, self._reader, self._prices
        if not line:
            return 0
        others = [other for i, other in enumerate(self._lines, 1) if i != change.replaces]
        # Of two lines that split the scope alike, the one to state departs from the tendency.
        bonus = _DEPARTING * reader.goes_against_tendency(line)
        if gain > _LEAST_GAIN:
            bonus -= _BOUND * prices.unit * reader.needs_parent(line, others)
            if reader.restates_default(line, others):
                gain -= _DEFAULT * self._sample.deviance
            elif reader.restates(line, others):
                gain -= _ECHO * self._sample.deviance
        step = _PER_REMOTE + _LEAST_SHARE * self._sample.deviance
        least = _LEAST_GAIN * len(line) + step * self._language.remoteness_of(line)
        worth = prices.worth_of(line, gain + bonus, others) + prices.rebate(len(others))
        return min(worth, gain - least)

    def _helps_held_back(self, mask: Array, gain: float) -> bool:
        if self._model.contrast(mask) < _LEAST_CONTRAST:
            return False  # it would only share another line's weight
        held_back = self._model.held_back_gain(mask, self._sample.fold)
        return held_back > _HELD_BACK_GAIN * min(gain, _SURE)

    def _beyond_luck(self, line: Conditions) -> float:
        """The gain that the best of so many lines would seldom reach if Q were random."""
        n_columns = self._sample.incidence.shape[1]
        return 6 + 2 * math.log(n_columns) * sum(len(members_of(c)) ** 0.5 for c, _ in line)


def _joined(first: Conditions, second: Conditions, is_alone: bool) -> Conditions:
    """A with its exception B is "A and not B". A and B on their own may mean "neither"."""
    further = tuple((column, not holds) for column, holds in second if (column, holds) not in first)
    if set(first) < set(second):
        return first + further if len(further) == 1 else ()
    is_two = is_alone and len(first + second) == 2
    return ((first[0][0], not first[0][1]), *further) if is_two else ()
