"""Ways to find a run's rules. Each file here is a learner, with a function `fit`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import NamedTuple

import numpy as np

from corpusdb.learn.matrix import Conjunction, Incidence
from corpusdb.learn.outline.choice import Outline
from corpusdb.learn.tree import Conditions
from corpusdb.rules.settings import Settings


@dataclass(frozen=True)
class Training:
    """Occurrences in which Q is sometimes true and sometimes false."""

    incidence: Incidence
    y: np.ndarray
    unit: np.ndarray
    """A number for each row's document or other unit, to be resampled or held back whole."""
    settings: Settings
    held_out: tuple[Incidence, np.ndarray] | None
    tick: Callable[[], object]
    """To call once per step of the path and per resample. It raises if the work is stopped."""
    shift: float = 0.0
    """What to add to an intercept for data in which Q has its natural rate, unlike these rows."""


@dataclass(frozen=True)
class Found:
    """A pattern, before it is counted and worded."""

    conditions: Conditions
    searched: int
    """How many patterns it was chosen from."""
    stability: float | None = None
    penalty: float | None = None
    coefficient: float | None = None
    synonyms: Sequence[Conjunction] = ()
    direction: str | None = None
    """If it is not for the scope's rate to decide."""


class Step(NamedTuple):
    """A row of `path_steps`."""

    step: int
    penalty: float
    intercept: float
    n_rules: int
    log_loss: float
    held_out_log_loss: float | None


@dataclass(frozen=True)
class Fit:
    patterns: Sequence[Found] = ()
    """In order of rank."""
    n_candidates: int = 0
    steps: Sequence[Step] = ()
    coefficients: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))
    """Steps x patterns."""
    outline: Outline | None = None
    """If one was chosen, its lines are the first patterns."""


def learner_called(name: str) -> Callable[[Training], Fit]:
    return import_module(f"{__name__}.{name}").fit
