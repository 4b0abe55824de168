"""What is recorded of an evaluation or a model, as the JSON in its `parameters` column."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Self

_MOST_LISTED = 5


@dataclass(frozen=True, kw_only=True)
class Parameters:
    features: str
    labels: str
    implicit: str
    lexicon: str | None
    lexicon_checksum: str | None
    encoder: str | None
    mined: Sequence[str]
    cap: int | None
    c: Sequence[float]
    iterations: int
    shuffle_labels: bool
    unmapped: Mapping[str, int] = field(default_factory=dict)
    """How many relations of each original label have no core label, commonest first."""
    explicit: int = 0
    """How many of the other relations are not implicit."""

    @classmethod
    def from_json(cls, text: str) -> Self:
        names = {each.name for each in fields(cls)}
        return cls(**{name: value for name, value in json.loads(text).items() if name in names})

    def left_out(self, corpus: str) -> list[str]:
        """A note of the annotated relations that the task is not about, if there are any."""
        parts = []
        if self.unmapped:
            listed = [f"{label} {n:,}" for label, n in self.unmapped.items()][:_MOST_LISTED]
            rest = len(self.unmapped) - len(listed)
            more = f" and {rest} more" if rest else ""
            total = sum(self.unmapped.values())
            parts.append(f"{total:,} relations with no core label ({', '.join(listed)}{more})")
        if self.explicit:
            parts.append(f"{self.explicit:,} relations that are not implicit")
        return [f"{corpus}: the task leaves out {', and '.join(parts)}."] if parts else []


@dataclass(frozen=True, kw_only=True)
class EvaluationParameters(Parameters):
    folds: int | None
    fold_by: str | None
    seeds: Sequence[int]
    trained_on: str


@dataclass(frozen=True, kw_only=True)
class TrainingParameters(Parameters):
    examples: int
    splits: Sequence[str]
    seed: int
    checksum: str
