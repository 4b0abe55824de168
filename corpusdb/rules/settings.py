"""How rules are learned and checked."""

from dataclasses import dataclass
from typing import Any

from corpusdb.errors import CorpusdbError

SOLVERS = ("working-set", "skglm")
LEARNERS = ("lasso", "tree")
DEFAULT_RESAMPLES = 50


@dataclass(frozen=True)
class Settings:
    degree: int | None = None
    min_count: int = 5
    learner: str = "lasso"
    solver: str = "working-set"
    alpha_start: float | None = None
    alpha_end: float | None = None
    alpha_num: int | None = None
    max_depth: int = 12
    stability: int = 0
    """The number of resamples."""
    balance: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        choices = {"degree": (None, 1, 2, 3), "learner": LEARNERS, "solver": SOLVERS}
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                listed = " or ".join(str(choice) for choice in allowed if choice)
                raise CorpusdbError(f"The {name} is {listed}, not {getattr(self, name)}.")
        for name, least in {"min_count": 1, "max_depth": 1, "stability": 0, "seed": 0}.items():
            if getattr(self, name) < least:
                raise CorpusdbError(f"--{name.replace('_', '-')} must be {least} or more.")

    @property
    def grid(self) -> dict[str, Any]:
        """What was given of the λ grid. The rest is Grex's, and with nothing given it adapts."""
        given = {"start": self.alpha_start, "end": self.alpha_end, "num": self.alpha_num}
        return {name: value for name, value in given.items() if value is not None}
