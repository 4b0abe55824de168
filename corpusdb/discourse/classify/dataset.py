"""The examples that `evaluate` and `train` learn from, and each seed's draw of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from corpusdb.discourse.classify.features import DENSE_NORM, Features
from corpusdb.discourse.classify.parameters import Parameters
from corpusdb.discourse.labels import CORE_LABELS, in_order
from corpusdb.discourse.mining import sampling
from corpusdb.discourse.mining.examples import assign_splits
from corpusdb.discourse.options import Recipe
from corpusdb.discourse.storage import UnsuitedCorpus
from corpusdb.engine.corpora import Names, as_list
from corpusdb.errors import CorpusdbError, nearest, warn
from corpusdb.learn.multinomial import Ints
from corpusdb.learn.strategies import MANUAL_SYSTEMS, SYSTEMS, Examples, Learner, Masks, balanced

LABEL_COLUMNS = {"core": "core_label", "label": "label", "orig_label": "orig_label"}
EVERY_RELATION: Final = "off"
MINE_FIRST = (
    "mined from other documents in the same language. "
    "Load a parsed corpus and run `corpusdb discourse mine`."
)


@dataclass(frozen=True)
class Draw:
    """`held_out` indexes the dataset's mined examples that this draw does not train on."""

    learner: Learner
    held_out: Ints
    held_out_y: Ints


@dataclass(frozen=True)
class Dataset:
    """A row per relation. `target` marks the annotated rows that the task is about."""

    labels: list[str]
    relation: Ints
    y: Ints
    corpus: NDArray[Any]
    document: NDArray[Any]
    split: NDArray[Any]
    manual: Masks
    target: Masks
    across: Masks
    origin: NDArray[Any]
    features: Features
    parameters: Parameters
    matching: sampling.Matching | None

    def draw(self, seed: int, within: Masks | None = None) -> Draw:
        """Cap the annotated sample, and split and balance the mined one, afresh."""
        rng, y = np.random.default_rng(seed), self.y.copy()
        if self.parameters.shuffle_labels:
            for part in (self.target, self.manual & ~self.target, ~self.manual):
                y[part] = rng.permutation(y[part])
        everything = Examples(self.features.design, y)
        manual, sample = everything.take(self.manual), self.target[self.manual]
        rows = np.flatnonzero(sample if within is None else sample & within)
        if self.parameters.cap and len(rows):
            rows = rows[balanced(manual.y[rows], rng, self.parameters.cap)]
        mined = np.flatnonzero(~self.manual)
        groups = [f"{self.corpus[row]} {self.document[row]}" for row in mined]
        splits = np.array(assign_splits(groups, [self.labels[k] for k in y[mined]], seed), object)
        train, test = mined[splits == "train"], mined[splits == "test"]
        if self.matching and len(train):
            weight = self.matching.weights(y[train], self.across[train], self.origin[train])
            train = train[sampling.redrawn(y[train], weight, rng.spawn(1)[0])]
        learner = Learner(
            manual,
            np.isin(np.arange(len(sample)), rows),
            everything.take(train) if len(train) else None,
            len(self.labels),
            rng,
            tuple(self.parameters.c),
            DENSE_NORM,
            self.parameters.iterations,
            self.parameters.select_by == "confidence",
        )
        return Draw(learner, test, y[test])


def system_names(asked: Names) -> list[str]:
    """The systems' own spellings, whatever the case."""
    known = {system.lower(): system for system in SYSTEMS}
    for name in as_list(asked):
        if name.lower() not in known:
            hint = nearest(name, SYSTEMS) or f" There are {', '.join(SYSTEMS)}."
            raise CorpusdbError(f"No system is called {name}.{hint}")
    return [known[name.lower()] for name in as_list(asked)]


def check_systems(systems: Sequence[str], recipe: Recipe, data: Dataset | None = None) -> bool:
    """Whether any of the systems needs mined examples. If so, they must be there."""
    needy = [system for system in systems if system not in MANUAL_SYSTEMS]
    if needy and not recipe.can_use_mined:
        raise CorpusdbError(f"{needy[0]} learns from mined examples, which go with --labels core.")
    if needy and data and data.manual.all():
        raise UnsuitedCorpus(f"{needy[0]} needs examples {MINE_FIRST}")
    return bool(needy)


def check_classes(corpus: str, parameters: Parameters, own: set[str], kept: set[str]) -> None:
    """With classes missing the task is an easier one, and its scores would flatter."""
    core = parameters.labels == "core"
    lost = in_order((set(CORE_LABELS) if core and parameters.unmapped else own) - kept)
    lack = f"{corpus} has no example of {', '.join(lost)} left."
    if len(kept) > 1 and not (core and lost):
        if lost:
            warn(lack)
        return
    fault = lack if lost else f"{corpus} has only one label: {', '.join(kept)}."
    cures = ["Keep its explicit relations with --implicit off."] * (own != kept)
    cures += ["Use its own labels with --labels label."] * bool(parameters.unmapped)
    raise UnsuitedCorpus(" ".join([fault, *parameters.left_out(corpus), *cures]))
