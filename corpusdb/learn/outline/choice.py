"""An outline, in reading order, and how much it explains of sentences that did not choose it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpusdb.learn.matrix import Array, members_of
from corpusdb.learn.outline.agreement import configurations
from corpusdb.learn.outline.language import Language, Line, Prices, Sample
from corpusdb.learn.outline.model import Model
from corpusdb.learn.outline.reading import Reader
from corpusdb.learn.outline.search import Search
from corpusdb.learn.threads import one_thread
from corpusdb.learn.tree import Conditions

FOLDS = 4
_LESS_IF_REMOTE = 0.75
_FEWEST_HELD_BACK = 5  # of each outcome, for a figure to mean anything


class Outline(NamedTuple):
    lines: Sequence[Line]
    explained: float | None


def folds_of(unit: Array, sentence: Array) -> Array:
    """Units are dealt out in turn. If there are too few, so are stretches of sentences."""
    numbers = np.unique(unit, return_inverse=True)[1]
    if numbers.max() < 2 * FOLDS - 1:
        numbers = np.unique(sentence, return_inverse=True)[1]
        numbers //= max(1, int(numbers.max()) // (10 * FOLDS))
    folds: Array = numbers % FOLDS
    return folds


@dataclass(frozen=True)
class Chooser:
    language: Language
    is_agreement: bool = False
    tick: Callable[[], object] = lambda: None
    """Called now and then. It raises if the work is stopped."""

    def outline(self, sample: Sample, offered: Sequence[Conditions] = ()) -> Outline:
        """A trial without one fold gives the figure. The choice then resumes on everything.

        What is `offered` has seen every fold, so the trial does without it.
        """
        held = sample.fold == FOLDS - 1
        trial, y = sample.take(~held), sample.y[held]
        with one_thread():
            first, explained = self.lines(trial), None
            tried = [line.conditions for line in first]
            if min(y.sum(), (~y).sum()) >= _FEWEST_HELD_BACK and trial.deviance:
                model = Model([trial.holds(line) for line in tried], trial.y)
                explained = model.explained([sample.holds(line)[held] for line in tried], y)
            lines = self.lines(sample, tried, offered)
            if lines and not lines[0].agrees:
                lines = self._arranged(sample, [line.conditions for line in lines])
        return Outline(lines, explained if lines else None)

    def lines(
        self, sample: Sample, start: Sequence[Conditions] = (), offered: Sequence[Conditions] = ()
    ) -> list[Line]:
        if not sample.deviance:
            return []
        prices = Prices(self.language, sample.deviance)
        if sample.sides and (found := configurations(sample, prices, self.tick)) is not None:
            return found
        search = Search(sample, prices, exceptions=self.is_agreement)
        return list(map(Line, search.run(start, offered, self.tick)))

    def _arranged(self, sample: Sample, lines: list[Conditions]) -> list[Line]:
        """The strong and the likely causes first, each followed by what needs it to be read."""
        reader = Reader(sample, self.language)
        lines = self._by_importance(sample, lines)
        parents = [reader.parent(line, lines) for line in lines]
        is_bound = [reader.needs_parent(line, lines) for line in lines]
        placed: list[Line] = []
        places: dict[int, int] = {}

        def place(i: int, parent: int | None) -> None:
            places[i] = len(placed)
            above = () if parent is None else lines[parent]
            parts = sorted(lines[i], key=lambda c: (c not in above, not c[1], members_of(c[0])))
            placed.append(Line(tuple(parts), None if parent is None else places[parent]))
            for j in range(len(lines)):
                is_next = all(k in places for k in range(j))
                if j not in places and parents[j] == i and (is_next or is_bound[j]):
                    place(j, i)

        for i, parent in enumerate(parents):
            if i not in places and (parent is None or not is_bound[i]):
                place(i, None)
        return placed

    def _by_importance(self, sample: Sample, lines: list[Conditions]) -> list[Conditions]:
        """It lies between what a line adds to those before it and what it adds to all others."""
        masks = {line: sample.holds(line) for line in lines}
        model = Model(list(masks.values()), sample.y)
        nothing = np.zeros((len(lines), *model.counts.shape))
        unique = model.refit(nothing, np.arange(1, len(lines) + 1))[0] - model.deviance
        distances = np.array([self.language.remoteness_of(line) + len(line) for line in lines])
        appeal = np.maximum(unique, 1) ** 0.3 * _LESS_IF_REMOTE**distances
        waiting, order, model = list(range(len(lines))), [], Model([], sample.y)
        while len(waiting) > 1:
            counts = np.array([model.count(masks[lines[i]]) for i in waiting])
            deviances, weights = model.refit(counts, np.zeros(len(waiting), int))
            gains = np.maximum(model.deviance - deviances, 0)
            best = int((gains**0.7 * appeal[waiting]).argmax())
            order.append(lines[waiting.pop(best)])
            model = Model(
                [masks[line] for line in order], sample.y, (weights[best], deviances[best])
            )
        return order + [lines[i] for i in waiting]
