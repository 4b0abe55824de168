"""Ways to fit the L1 path. Each file here is a solver, with a function `models`."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple

import numpy as np

from corpusdb.errors import CorpusdbError
from corpusdb.learn.matrix import Array, RowSet
from corpusdb.learn.search import Search


class Model(NamedTuple):
    intercept: float
    weights: dict[RowSet, float]


Solver = Callable[[Search, Array, Array, float], Iterable[Model]]
"""From the candidates, y, decreasing penalties and λmax, to a model for each penalty."""


def null_model(y: Array) -> Model:
    rate = float(y.mean())
    return Model(float(np.log(rate / (1 - rate))), {})


def solver_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]


def solver_called(name: str) -> Solver:
    if name not in solver_names():
        raise CorpusdbError(f"Unknown solver {name!r}. Choose from: {', '.join(solver_names())}.")
    return import_module(f"{__name__}.{name.replace('-', '_')}").models
