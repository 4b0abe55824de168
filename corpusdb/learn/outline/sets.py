"""Sets of values: which of a variable's values move Q the same way."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from corpusdb.learn.matrix import Array, Column
from corpusdb.learn.outline.language import CONDITION, Prices, Sample
from corpusdb.learn.outline.model import Model, log_odds, logistic

MOST_VALUES, MOST_WORDS = 4, 80
_EFFECTS = np.array([-3.0, -1.3, 1.3, 3.0])  # on the log odds
_LEAST_WORD_EFFECT = 1.0
_PROPOSED = 4
_BORNE_OUT = 0.4  # of the gain that drew up the list


class Sets:
    def __init__(self, sample: Sample, prices: Prices) -> None:
        self._sample, self._prices, language = sample, prices, prices.language
        is_value = (language.variable >= 0) & (language.sort != "threshold")
        columns = np.flatnonzero(is_value & (sample.incidence.counts >= 2))
        self._columns = columns[np.argsort(language.variable[columns], kind="stable")]
        self._variables = language.variable[self._columns]
        self._owners, self._rows = sample.incidence.by_column.several(self._columns)
        self._starts = np.searchsorted(self._owners, np.arange(len(columns) + 1))
        self._n_q = np.bincount(self._owners, sample.y.take(self._rows), len(columns))
        self._costs = np.where(language.is_lexical[self._columns], prices.word, prices.value)
        self._firsts = np.flatnonzero(np.diff(self._variables, prepend=-1))

    def proposals(self, model: Model) -> Iterator[Column]:
        """The few sets that would add most to a model."""
        if not len(self._columns):
            return
        scores = model.scores()
        losses = _losses(scores[:, None], _EFFECTS).astype(np.float32)
        spent = np.add.reduceat(losses.take(model.cell.take(self._rows), axis=0), self._starts[:-1])
        gains = 2 * (self._n_q[:, None] * _EFFECTS - spent) - self._costs[:, None]
        totals = np.add.reduceat(np.maximum(gains, 0), self._firsts)
        totals *= np.add.reduceat(gains > 0, self._firsts) > 1
        remoteness = self._prices.language.remoteness[self._columns[self._firsts]]
        by_sign = totals.reshape(-1, 2, 2)
        worths = self._prices.worth(by_sign.max(axis=2), remoteness[:, None])
        for best in np.argsort(-worths, axis=None, kind="stable")[:_PROPOSED].tolist():
            group, sign = divmod(best, 2)
            if worths[group, sign] > -5 * self._prices.unit:
                effect = _EFFECTS[2 * sign + by_sign[group, sign].argmax()]
                found = self.members(int(self._columns[self._firsts[group]]), model, scores, effect)
                if found is not None:
                    yield found

    def members(
        self, like: int, model: Model, scores: Array, effect: float, within: Array | None = None
    ) -> Column | None:
        """The values of a column's variable that pay for themselves if given this effect."""
        language, sample = self._prices.language, self._sample
        variable, is_lexical = language.variable[like], language.is_lexical[like]
        first, last = np.searchsorted(self._variables, [variable, variable + 1])
        span = slice(self._starts[first], self._starts[last])
        owners, rows = self._owners[span] - first, self._rows[span]
        if within is not None:
            owners, rows = owners[within[rows]], rows[within[rows]]
        if not len(rows) or (is_lexical and abs(effect) < _LEAST_WORD_EFFECT):
            return None
        y, n_folds, size = sample.y[rows], int(sample.fold.max()) + 1, last - first
        each = 2 * (y * effect - _losses(scores, effect)[model.cell[rows]])
        by_fold = np.bincount(owners * n_folds + sample.fold[rows], each, size * n_folds)
        by_fold = by_fold.reshape(size, n_folds)
        gains, price = by_fold.sum(axis=1), self._prices.of_member(like)
        if is_lexical:
            price = _price_of_word(by_fold, price)
            if not _is_borne_out(by_fold, price):
                return None
            # What one document or one passage alone shows is no fact about a word.
            gains *= gains - by_fold.max(axis=1) > 0
        # A reader checks a value by its own rate, not by what other lines leave to explain.
        counts = np.bincount(owners, minlength=size)
        around = sample.y if within is None else sample.y[within]
        excess = log_odds(np.bincount(owners, y, size), counts) - log_odds(
            around.sum(), len(around)
        )
        gains *= excess * effect > 0
        if (gains > price).any():
            # Nor is a value listed whose rate another line already accounts for.
            expected = log_odds(
                np.bincount(owners, logistic(scores)[model.cell[rows]], size), counts
            )
            gains *= (expected - np.median(expected[gains > price])) * np.sign(effect) < 2
        best = np.argsort(-gains, kind="stable")[: MOST_WORDS if is_lexical else MOST_VALUES]
        columns = sorted(self._columns[first + best[gains[best] > price]].tolist())
        return tuple(columns) if len(columns) > 1 else next(iter(columns), None)


def _price_of_word(by_fold: Array, least: float) -> float:
    """The gain that a word needs: `least` or more, as far down as held-back folds bear it out.

    Among many words, some look good by chance. So those that other folds would let in at each
    price are tried on the fold left over, and must gain there as a group.
    """
    elsewhere = by_fold.sum(axis=1, keepdims=True) - by_fold
    price = max(least, 2 * math.log(len(by_fold)) + 4)
    while price > least:
        lower = max(least, price * 0.7)
        tier = by_fold[(elsewhere > lower) & (elsewhere <= price)]
        if tier.sum() < math.sqrt((tier**2).sum()) / 2:
            break
        price = lower
    return price


def _is_borne_out(by_fold: Array, price: float) -> bool:
    """Whether lists drawn up without a fold keep much of their gain on it."""
    gains = by_fold.sum(axis=1)
    held_back = by_fold[gains[:, None] - by_fold > price].sum()
    return bool(held_back > max(CONDITION, _BORNE_OUT * gains[gains > price].sum()))


def _losses(scores: Array, effect: Array | float) -> Array:
    """What the effect takes from the log-likelihood of a row where Q fails."""
    losses: Array = np.log1p(logistic(scores) * np.expm1(effect))
    return losses
