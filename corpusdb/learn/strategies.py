"""Ways to learn from a few annotated examples and many mined ones (Braud and Denis 2013, §2.2)."""

from dataclasses import dataclass, field
from itertools import product

import numpy as np
from numpy.typing import NDArray

from corpusdb.learn import multinomial
from corpusdb.learn.multinomial import FeatureMatrix, Floats, Ints

Masks = NDArray[np.bool_]

PAPER_SYSTEMS = (
    "ManOnly", "AutoOnly", "Union", "AutoSub", "ManW", "AddPred", "AddProb", "AutoInit", "LinInt",
)  # fmt: skip
SYSTEMS = ("Majority", *PAPER_SYSTEMS, "ManAll")
MANUAL_SYSTEMS = ("Majority", "ManOnly", "ManAll")

THRESHOLDS = (0.30, 0.40, 0.50, 0.55, 0.60, 0.65, 0.70, 0.75)
_TENS = range(10, 101, 10)
GRIDS: dict[str, tuple[float, ...]] = {
    "ManW": (0.5, *_TENS, *range(150, 1001, 50), 1500, 2000),
    "AutoSub": (0.1, 0.2, *_TENS, *range(150, 601, 50)),
    "LinInt": tuple(step / 10 for step in range(1, 10)),
}
# The paper stops raising the threshold when fewer examples than this are left per relation.
_FEWEST_SELECTED = 10


@dataclass(frozen=True)
class Setting:
    """`parameter` is ManW's weight, AutoSub's ratio or LinInt's share of the mined model."""

    system: str
    threshold: float | None = None
    parameter: float | None = None
    c: float = 1.0
    c_is_tuned: bool = False


@dataclass(frozen=True)
class Classifier:
    """A batch of trained systems. `mined` holds the weights learned from mined examples alone."""

    setting: Setting
    weights: Floats
    mined: Floats | None = None

    def probabilities(self, design: FeatureMatrix) -> Floats:
        if self.mined is None:
            return design.probabilities(self.weights)
        mined = design.probabilities(self.mined)
        if self.setting.system == "LinInt":
            share = np.float32(self.setting.parameter or 0)
            return share * mined + (1 - share) * design.probabilities(self.weights)
        return _with_predictions(design, mined, self.setting.system).probabilities(self.weights)


@dataclass(frozen=True)
class Examples:
    design: FeatureMatrix
    y: Ints

    def take(self, rows: Ints | Masks) -> "Examples":
        return Examples(self.design.take(rows), self.y[rows])


@dataclass
class Learner:
    """Trains any system on one draw of the examples.

    `sample` marks the manual rows that the task is about. ManAll also learns from the others.
    Models of the mined examples are fitted once and reused by every fold.
    """

    manual: Examples
    sample: Masks
    mined: Examples | None
    classes: int
    rng: np.random.Generator
    penalties: tuple[float, ...] = (1.0,)
    dense_norm: float = 1.0
    iterations: int = 100
    selects_errors: bool = False
    """Whether selection keeps an example that AutoOnly is sure of, and gets wrong."""
    selected: dict[float | None, Examples] = field(default_factory=dict)
    _models: dict[tuple[float | None, float], Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.mined is None:
            return
        # The folds must not depend on the mined examples, or two samples could not be compared.
        [rng] = self.rng.spawn(1)
        self.selected[None] = mined = self.mined.take(balanced(self.mined.y, rng))
        p = mined.design.probabilities(self._mined_model(None, self._usual_c))[:, :, 0]
        confidence = p.max(axis=1) * ((p.argmax(axis=1) == mined.y) | self.selects_errors)
        for threshold in THRESHOLDS:
            sure = mined.take(confidence > threshold)
            counts = np.bincount(sure.y, minlength=self.classes)[np.unique(mined.y)]
            if counts.min() >= _FEWEST_SELECTED:
                self.selected[threshold] = sure.take(balanced(sure.y, rng))

    @property
    def _usual_c(self) -> float:
        return self.penalties[(len(self.penalties) - 1) // 2]

    def settings(self, system: str, selection: bool = False) -> list[Setting]:
        """The system's grid, less the settings for which there are too few mined examples."""
        if system in MANUAL_SYSTEMS:
            penalties = (self._usual_c,) if system == "Majority" else self.penalties
            tuned = len(penalties) > 1
            return [] if selection else [Setting(system, c=c, c_is_tuned=tuned) for c in penalties]
        thresholds = [each for each in self.selected if (each is not None) == selection]
        return [
            Setting(system, threshold, parameter, self._usual_c)
            for threshold, parameter in product(thresholds, GRIDS.get(system, (None,)))
            if system != "AutoSub"
            or (parameter or 0) * self.sample.sum() <= len(self.selected[threshold].y)
        ]

    def fit(self, setting: Setting, allowed: Masks, near: Classifier | None = None) -> Classifier:
        """Train once per column of `allowed`, which marks the manual rows that may be used.

        `near`, the same system on the same rows at a neighbouring setting, speeds this up.
        """
        system, threshold, c = setting.system, setting.threshold, setting.c
        start = None if near is None else near.weights
        if system == "ManAll":
            weights = _as_in_sample(self.manual.y, allowed, allowed & self.sample[:, None])
            return Classifier(setting, self._fit(self.manual, weights, c, start))
        manual, rows = self.manual.take(self.sample), allowed[self.sample]
        if system == "Majority":
            return Classifier(setting, self._priors(manual, rows))
        if system == "ManOnly":
            return Classifier(setting, self._fit(manual, rows, c, start))
        if system in ("Union", "ManW", "AutoSub"):
            return Classifier(setting, self._pooled(setting, manual, rows, start))
        mined = self._mined_model(threshold, c)
        if system == "AutoOnly":
            return Classifier(setting, np.repeat(mined, rows.shape[1], axis=2))
        if system == "AutoInit":
            return Classifier(setting, self._fit(manual, rows, c, mined))
        if system == "LinInt":
            return Classifier(
                setting, self._fit(manual, rows, c) if start is None else start, mined
            )
        design = _with_predictions(manual.design, manual.design.probabilities(mined), system)
        return Classifier(setting, self._fit(Examples(design, manual.y), rows, c, start), mined)

    def _fit(
        self, examples: Examples, weights: Masks | Floats, c: float, start: Floats | None = None
    ) -> Floats:
        used = np.flatnonzero(weights.any(axis=1))
        if len(used) < len(weights):
            examples, weights = examples.take(used), weights[used]
        return multinomial.fit(
            examples.design, examples.y, self.classes, weights,
            c=c, dense_norm=self.dense_norm, start=start, iterations=self.iterations,
        )  # fmt: skip

    def _mined_model(self, threshold: float | None, c: float) -> Floats:
        if (threshold, c) not in self._models:
            mined = self.selected[threshold]
            self._models[threshold, c] = self._fit(mined, np.ones((len(mined.y), 1), bool), c)
        return self._models[threshold, c]

    def _pooled(
        self, setting: Setting, manual: Examples, rows: Masks, start: Floats | None
    ) -> Floats:
        from scipy import sparse

        mined = self.selected[setting.threshold]
        taken = np.ones((len(mined.y), rows.shape[1]), dtype=bool)
        if setting.system == "AutoSub":
            # The mined rows are already in random order.
            sizes = np.round((setting.parameter or 0) * rows.sum(axis=0))
            taken = np.arange(len(mined.y))[:, None] < sizes
        weight = setting.parameter if setting.system == "ManW" else 1
        dense = [each.design.dense for each in (manual, mined) if each.design.dense is not None]
        both = FeatureMatrix(
            sparse.vstack([manual.design.sparse, mined.design.sparse], format="csr"),
            np.concatenate(dense) if dense else None,
        )
        weights = np.vstack([rows * np.float32(weight or 0), taken])
        examples = Examples(both, np.concatenate([manual.y, mined.y]))
        return self._fit(examples, weights, setting.c, start)

    def _priors(self, manual: Examples, rows: Masks) -> Floats:
        dense = manual.design.dense
        columns = manual.design.sparse.shape[1] + (0 if dense is None else dense.shape[1])
        weights = np.zeros((columns + 1, self.classes, rows.shape[1]), np.float32)
        weights[-1] = np.log(np.eye(self.classes)[manual.y].T @ rows + 1e-9)
        return weights


def balanced(y: Ints, rng: np.random.Generator, cap: int | None = None) -> Ints:
    """Random rows in random order: at most `cap` per class, or as many as the rarest class has."""
    labels, counts = np.unique(y, return_counts=True)
    size = counts.min() if cap is None else cap
    drawn = [rng.permutation(np.flatnonzero(y == label))[:size] for label in labels]
    return rng.permutation(np.concatenate(drawn))


def _as_in_sample(y: Ints, allowed: Masks, sample: Masks) -> Floats:
    """Weights that give the allowed rows the class proportions of the sample."""
    classes = np.eye(y.max() + 1)[y].T
    have, want = classes @ allowed, classes @ sample
    share = want / np.maximum(want.sum(axis=0), 1) * have.sum(axis=0) / np.maximum(have, 1)
    return np.asarray(allowed * share[y], dtype=np.float32)


def _with_predictions(design: FeatureMatrix, mined: Floats, system: str) -> FeatureMatrix:
    """Add a column per predicted class and, for AddProb, one holding its probability."""
    from scipy import sparse

    p = mined[:, :, 0]
    predicted = np.eye(p.shape[1], dtype=np.float32)[p.argmax(axis=1)]
    extra = np.hstack([predicted, predicted * p]) if system == "AddProb" else predicted
    wider = sparse.hstack([design.sparse, sparse.csr_array(extra)], format="csr")
    return FeatureMatrix(wider, design.dense)
