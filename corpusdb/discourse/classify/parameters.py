"""What is recorded of an evaluation or a model, as the JSON in its `parameters` column."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Self

from corpusdb.discourse.splits import Part
from corpusdb.engine.corpora import Corpus
from corpusdb.result import some_of

_MOST_LISTED = 5


@dataclass(frozen=True, kw_only=True)
class Parameters:
    task: str = "relations"
    features: str
    labels: str = "label"
    implicit: str = "off"
    lexicon: str | None = None
    lexicon_checksum: str | None = None
    other_lexicons: Mapping[str, str | None] = field(default_factory=dict)
    """The checksums of those that further training corpora were read with."""
    encoder: str | None
    mined: Sequence[str] = ()
    mined_sample: str = "balanced"
    mined_cap: int | None = None
    select_by: str = "agreement"
    cap: int | None = None
    c: Sequence[float] = ()
    iterations: int = 100
    shuffle_labels: bool = False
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
            listed = some_of((f"{label} {n:,}" for label, n in self.unmapped.items()), _MOST_LISTED)
            total = sum(self.unmapped.values())
            parts.append(f"{total:,} relations with no core label ({listed})")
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
    splits: Sequence[str] = ()
    seed: int
    checksum: str = ""
    schemes: Sequence[str] = ("ud",)
    other_corpora: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The splits learned from in each further corpus, by its checksum."""

    def having_seen(self, pool: Sequence[Part]) -> Self:
        (first, splits), *others = pool
        further = {corpus.checksum: learned for corpus, learned in others}
        schemes = sorted({part.corpus.scheme for part in pool})
        return replace(
            self, splits=splits, checksum=first.checksum, other_corpora=further, schemes=schemes
        )

    def seen_in(self, corpus: Corpus) -> Sequence[str]:
        """The splits of this corpus that the model learned from, under whatever name."""
        return {**self.other_corpora, self.checksum: self.splits}.get(corpus.checksum, ())
