"""Looking over all conditions, and many pairs of them, for those that the residuals point to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from corpusdb.learn.matrix import Array
from corpusdb.learn.outline.language import Prices, Sample
from corpusdb.learn.outline.model import Model, logistic
from corpusdb.learn.tree import Conditions

_PARTNERS = 160  # the commonest columns, which can extend a line
_SINGLES, _PAIRS = 10, 10


class Scan:
    """Its estimates only draw up a short list, which is then fitted exactly."""

    def __init__(self, sample: Sample, prices: Prices) -> None:
        self._sample, self._prices, language = sample, prices, prices.language
        counts, n = sample.incidence.counts, len(sample.y)
        is_usable = (counts >= language.min_count) & (counts < n) & np.isfinite(language.remoteness)
        usable = np.flatnonzero(is_usable)
        appeal = counts[usable] * 0.6 ** language.remoteness[usable]
        self._columns = usable[np.argsort(-appeal, kind="stable")]
        owners, rows = sample.incidence.by_column.several(self._columns)
        split = np.searchsorted(owners, _PARTNERS)
        self._dense = np.zeros((min(len(usable), _PARTNERS), n), np.float32)
        self._dense[owners[:split], rows[:split]] = 1
        self._rare = rows[split:], np.flatnonzero(np.diff(owners[split:], prepend=-1))
        self._remoteness = np.stack([language.denied_remoteness, language.remoteness])
        self._remoteness = self._remoteness[:, self._columns]

    def singles(self, model: Model) -> list[Conditions]:
        if not len(self._columns):
            return []
        parts = self._parts(model)
        rows, starts = self._rare
        sums = self._dense.dot(parts)
        if len(rows):
            sums = np.vstack([sums, np.add.reduceat(parts.take(rows, axis=0), starts)])
        gains = _gain(sums[:, 0], sums[:, 1], parts[:, 1].sum())
        worths = self._prices.worth(gains, self._remoteness[1])
        lines: list[Conditions] = []
        for i in np.argsort(-worths, kind="stable")[:_SINGLES].tolist():
            # A condition and its denial make the same model. The line names the departure.
            is_most = self._sample.incidence.counts[self._columns[i]] > 0.6 * len(parts)
            holds = not (is_most and np.isfinite(self._remoteness[0, i]))
            lines.append(((int(self._columns[i]), holds),))
        return lines

    def extensions(
        self, model: Model, seeds: Sequence[Conditions], n_kept: int
    ) -> Iterator[tuple[Conditions, Conditions]]:
        """Seeds, each with one more condition. The first `n_kept` are lines of the model."""
        if not seeds or not len(self._dense):
            return
        parts, prices = self._parts(model), self._prices
        masks = np.array([self._sample.holds(seed) for seed in seeds])
        weighted = (masks[None] * parts.T[:, None]).reshape(2 * len(seeds), -1)
        inside = weighted.dot(self._dense.T).reshape(2, 1, len(seeds), -1)
        whole = weighted.sum(axis=1).reshape(2, 1, -1, 1)
        residuals, variances = np.concatenate([whole - inside, inside], axis=1)
        # Each is (denied, asserted) x seeds x partners.
        remoteness = np.repeat(self._remoteness[:, None, : len(self._dense)], len(seeds), axis=1)
        remoteness[0, [not all(holds for _, holds in seed) for seed in seeds]] = np.inf
        centred = residuals - whole[0] * variances / (whole[1] + 1e-9)
        splits = prices.worth(_gain(centred, variances, whole[1]), remoteness)
        remoteness += np.array([prices.language.remoteness_of(seed) for seed in seeds])[:, None]
        worths = prices.worth(_gain(residuals, variances, parts[:, 1].sum()), remoteness, 2)
        worths[splits < -5 * prices.unit] = -np.inf
        worths[:, :n_kept] = splits[:, :n_kept]
        found = [(i, j) for i in range(n_kept) for j in _best(worths[:, i], 2)]
        by_seed = [(i, j) for i in range(n_kept, len(seeds)) for j in _best(worths[:, i], 3)]
        by_seed.sort(key=lambda pair: -worths[:, pair[0]].flat[pair[1]])
        for i, j in found + by_seed[:_PAIRS]:
            holds, partner = divmod(j, len(self._dense))
            if worths[holds, i, partner] > -12 * prices.unit:
                yield seeds[i], (*seeds[i], (int(self._columns[partner]), bool(holds)))

    def likes(self, mask: Array, within: Array) -> Iterator[tuple[int, bool]]:
        """Conditions that pick out nearly the same rows."""
        both, among = np.array([mask, within], np.float32).dot(self._dense.T)
        size = np.count_nonzero(mask)
        shared = np.array([size - both, both])
        either = size + np.array([np.count_nonzero(within) - among, among]) - shared
        remoteness = self._remoteness[:, : len(both)]
        appeal = np.where(shared > 0.5 * either, shared / either - 0.1 * remoteness, -np.inf)
        for best in _best(appeal, 3):
            holds, i = divmod(best, len(both))
            if np.isfinite(appeal[holds, i]):
                yield int(self._columns[i]), bool(holds)

    def _parts(self, model: Model) -> Array:
        """Rows x (residual, variance)."""
        p = logistic(model.scores()).astype(np.float32).take(model.cell)
        return np.stack([self._sample.y - p, p * (1 - p)], axis=1)


def _gain(residual: Array, variance: Array, total: Array) -> Array:
    """The score statistic, damped where it would overstate the deviance, as for a rare Q."""
    spread = np.maximum(variance * (1 - variance / (total + 1e-9)), 0)
    gains: Array = residual**2 / (spread + np.abs(residual) / 5 + 0.25)
    return gains


def _best(worths: Array, count: int) -> list[int]:
    best: list[int] = np.argsort(-worths, axis=None, kind="stable")[:count].tolist()
    return best
