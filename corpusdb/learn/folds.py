"""Cross-validation of the multinomial systems, and the scores that compare them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from corpusdb.learn.multinomial import Floats, Ints
from corpusdb.learn.strategies import Classifier, Learner, Masks, Setting

_INNER_BLOCKS = 5
_MOST_PERMUTED = 13


@dataclass(frozen=True)
class Outcome:
    """Held-out probabilities for each row of the sample, and the setting used in each fold."""

    settings: list[Setting]
    probabilities: Floats


def deal_folds(groups: Ints, y: Ints, sample: Masks, folds: int, rng: np.random.Generator) -> Ints:
    """A fold for every row, keeping groups whole and the sample's classes evenly spread."""
    counts = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(counts, (groups[sample], y[sample]), 1)
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    filled = np.zeros((folds, counts.shape[1]))
    fold_of = rng.integers(folds, size=len(counts))
    # Large groups go first so that small ones can even things out; the noise varies the deal.
    sizes = counts.sum(axis=1) * rng.uniform(0.5, 1.5, len(counts))
    for group in np.argsort(-sizes)[: np.count_nonzero(sizes)]:
        share = shares[group]
        fold_of[group] = np.argmin(filled @ share + 0.1 * filled.sum(axis=1) * share.sum())
        filled[fold_of[group]] += share
    return fold_of[groups]


def sweep(
    learner: Learner, settings: Sequence[Setting], allowed: Masks
) -> Iterator[tuple[Classifier, Floats]]:
    """Each setting's classifiers, with their probabilities on the sample."""
    design = learner.manual.design.take(learner.sample)
    classifier = None
    for setting in settings:
        related = classifier and classifier.setting.threshold == setting.threshold
        classifier = learner.fit(setting, allowed, classifier if related else None)
        yield classifier, classifier.probabilities(design)


def every_setting(learner: Learner, settings: Sequence[Setting], fold: Ints) -> Iterator[Outcome]:
    """The paper's protocol: each setting is scored on the test folds."""
    folds, own = np.arange(fold.max() + 1), fold[learner.sample]
    for classifier, p in sweep(learner, settings, fold[:, None] != folds):
        yield Outcome([classifier.setting] * len(folds), p[np.arange(len(own)), :, own])


def nested(learner: Learner, settings: Sequence[Setting], fold: Ints) -> Outcome:
    """Score each fold with the setting that did best inside its training folds."""
    chosen, own = _choose_inside(learner, settings, fold), fold[learner.sample]
    design = learner.manual.design.take(learner.sample)
    p = np.zeros((len(own), learner.classes), np.float32)
    for number, setting in enumerate(chosen):
        classifier = learner.fit(setting, (fold != number)[:, None])
        p[own == number] = classifier.probabilities(design.take(own == number))[:, :, 0]
    return Outcome(chosen, p)


def _choose_inside(learner: Learner, settings: Sequence[Setting], fold: Ints) -> list[Setting]:
    """Folds are gathered into blocks, and a model is fitted without each pair of blocks.

    The model without blocks a and b is scored on b to choose for a, and on a to choose for b. No
    choice sees its own block, and ten fits do the work of an inner loop in each of ten folds.
    """
    folds = int(fold.max()) + 1
    if len(settings) == 1:
        return list(settings) * folds
    blocks = min(folds, _INNER_BLOCKS)
    block, pairs = fold % blocks, list(combinations(range(blocks), 2))
    allowed = np.stack([(block != a) & (block != b) for a, b in pairs], axis=1)
    own, y = block[learner.sample], learner.manual.y[learner.sample]
    right = np.zeros((blocks, len(settings)))
    for number, (_, p) in enumerate(sweep(learner, settings, allowed)):
        hits = _hits(p, y)
        for column, (a, b) in enumerate(pairs):
            right[a, number] += hits[own == b, column].sum()
            right[b, number] += hits[own == a, column].sum()
    return [settings[right[number % blocks].argmax()] for number in range(folds)]


def choose(learner: Learner, settings: Sequence[Setting], allowed: Masks, scored: Masks) -> Setting:
    """The best setting on the `scored` rows, each column having trained on its `allowed` rows."""
    y, scored = learner.manual.y[learner.sample], scored[learner.sample]
    right = [_hits(p, y)[scored].sum() for _, p in sweep(learner, settings, allowed)]
    return settings[int(np.argmax(right))]


def _hits(p: Floats, y: Ints) -> NDArray[np.float64]:
    # The probability of the right class only breaks ties in accuracy.
    sureness = p[np.arange(len(y)), y].astype(float)
    return np.asarray((p.argmax(axis=1) == y[:, None]) + 1e-6 * sureness)


def wilcoxon_p(right: Masks, baseline_right: Masks, fold: Ints) -> float:
    """The two-sided signed-rank test on the accuracies of the folds."""
    from scipy.stats import permutation_test, rankdata, wilcoxon

    sizes = np.bincount(fold)
    gains = np.bincount(fold, right.astype(float) - baseline_right)[sizes > 0] / sizes[sizes > 0]
    gains = gains[gains != 0]
    if len(gains) < 2:
        return 1.0
    if len(gains) > _MOST_PERMUTED:
        return float(wilcoxon(gains).pvalue)
    # With tied ranks `wilcoxon` makes this same exact test, but ranks again for each set of signs.
    signed = np.sign(gains) * rankdata(np.abs(gains))
    return float(permutation_test([signed], np.sum, permutation_type="samples").pvalue)
