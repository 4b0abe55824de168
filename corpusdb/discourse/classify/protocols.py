"""Run the systems on one draw of the examples: by cross-validation, or on a corpus's own splits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corpusdb.discourse.classify.dataset import Dataset, Draw
from corpusdb.discourse.splits import Part, learned_from
from corpusdb.discourse.storage import UnsuitedCorpus
from corpusdb.learn.folds import Outcome, choose, deal_folds, every_setting, nested
from corpusdb.learn.multinomial import Floats, Ints
from corpusdb.learn.strategies import Learner, Masks, Setting

FEWEST_FOLDS = 3
_MOST_CROSS_VALIDATED = 3000


@dataclass(frozen=True)
class Trial:
    """One system's answers on `rows` of the dataset. `settings[k]` was used in fold k."""

    tested_on: str
    rows: Ints
    gold: Ints
    fold: Ints
    settings: Sequence[Setting]
    probabilities: Floats


@dataclass(frozen=True)
class Method:
    """Under `splits`, the `pool` is learned from, and the corpus's `tested` splits are scored."""

    corpus: str
    protocol: str
    systems: Sequence[str]
    selection: bool
    folds: int
    fold_by: str
    pool: Sequence[Part] = ()
    tested: Sequence[str] = ()

    def run(self, data: Dataset, draw: Draw, advance: Callable[[float], None]) -> Iterator[Trial]:
        """The lines of the paper's Table 4, then of Table 5. What `advance` gets adds up to 1."""
        learner, kinds = draw.learner, (False, True) if self.selection else (False,)
        grids = [learner.settings(system, kind) for kind in kinds for system in self.systems]
        fold = None
        if self.protocol != "splits":
            fold = folds_of(data, learner, learner.sample, self.folds, self.fold_by)
        for grid in filter(None, grids):
            if fold is None:
                yield from _on_splits(data, learner, grid, self)
            else:
                yield from _on_folds(data, learner, grid, fold, self.protocol == "nested")
            yield from _on_mined(data, draw, grid)
            advance(len(grid) / sum(map(len, grids)))


def folds_of(
    data: Dataset, learner: Learner, rows: Masks, folds: int, by: str = "document"
) -> Ints:
    """A fold for each annotated row, fewer than asked if `rows` are in too few documents."""
    names = data.document[data.manual] if by == "document" else data.relation[data.manual]
    groups = np.unique(names, return_inverse=True)[1]
    available = len(set(groups[rows]))
    if available < FEWEST_FOLDS:
        raise UnsuitedCorpus(
            f"Cross-validation needs examples in {FEWEST_FOLDS} {by}s or more, and there are "
            f"{rows.sum()} in {available}. Try `--implicit off` or `--fold-by relation`."
        )
    y = learner.manual.y
    return deal_folds(groups, y, rows, min(folds, available), learner.rng)


def _on_folds(
    data: Dataset, learner: Learner, grid: list[Setting], fold: Ints, inside: bool
) -> Iterator[Trial]:
    rows, gold = np.flatnonzero(data.manual)[learner.sample], learner.manual.y[learner.sample]
    if grid[0].system == "Majority":
        # Fold by fold, the commonest training label tends to be the rarest test label.
        always = learner.fit(grid[0], learner.sample[:, None])
        p = always.probabilities(learner.manual.design.take(learner.sample))[:, :, 0]
        outcomes = [Outcome(grid * (fold.max() + 1), p)]
    elif inside:
        outcomes = [nested(learner, grid, fold)]
    else:
        outcomes = list(every_setting(learner, grid, fold))
    for each in outcomes:
        yield Trial("folds", rows, gold, fold[learner.sample], each.settings, each.probabilities)


def tune(data: Dataset, learner: Learner, grid: list[Setting], train: Masks, dev: Masks) -> Setting:
    """Choose on `dev` or, without one, by cross-validation inside `train`."""
    if len(grid) == 1:
        return grid[0]
    if (dev & learner.sample).any():
        return choose(learner, grid, train[:, None], dev[:, None])
    few = len(set(data.document[data.manual][train & learner.sample])) < FEWEST_FOLDS
    fold = folds_of(data, learner, train & learner.sample, 5, "relation" if few else "document")
    # In a large corpus, one fold is as good as a dev file.
    is_large = (train & learner.sample).sum() > _MOST_CROSS_VALIDATED
    held = fold[:, None] == np.arange(1 if is_large else fold.max() + 1)
    return choose(learner, grid, train[:, None] & ~held, train[:, None] & held)


def _on_splits(
    data: Dataset, learner: Learner, grid: list[Setting], method: Method
) -> Iterator[Trial]:
    corpus, split = data.corpus[data.manual], data.split[data.manual]
    train = learned_from(method.pool, corpus, split)
    parts = {name or "all": (corpus == method.corpus) & (split == name) for name in method.tested}
    if not all((rows & learner.sample).any() for rows in (train, np.any([*parts.values()], 0))):
        raise UnsuitedCorpus("--protocol splits needs examples to train on, and others to test on.")
    # Where dev is all there is to test on, nothing is chosen on it.
    dev = parts["dev"] if {"dev", "test"} <= parts.keys() else np.zeros_like(train)
    setting = tune(data, learner, grid, train, dev)
    classifier = learner.fit(setting, train[:, None])
    for name, part in parts.items():
        if (rows := part & learner.sample).any():
            p = classifier.probabilities(learner.manual.design.take(rows))[:, :, 0]
            # Documents stand in for folds in the test against ManOnly.
            fold = np.unique(data.document[data.manual][rows], return_inverse=True)[1]
            places, settings = np.flatnonzero(data.manual)[rows], [setting] * (fold.max() + 1)
            yield Trial(name, places, learner.manual.y[rows], fold, settings, p)


def _on_mined(data: Dataset, draw: Draw, grid: list[Setting]) -> Iterator[Trial]:
    """AutoOnly on held-out examples of its own kind: the last column of the paper's Table 3."""
    setting, rows = grid[0], draw.held_out
    if setting.system == "AutoOnly" and setting.threshold is None and len(set(draw.held_out_y)) > 1:
        classifier = draw.learner.fit(setting, draw.learner.sample[:, None])
        p = classifier.probabilities(data.features.design.take(rows))[:, :, 0]
        yield Trial("mined", rows, draw.held_out_y, np.zeros(len(rows), int), [setting], p)
