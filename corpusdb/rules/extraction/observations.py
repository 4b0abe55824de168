"""A study's occurrences in some corpora, and the matrix of their attributes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from sqlglot import exp

from corpusdb.engine.store import Store
from corpusdb.learn.matrix import Column, Incidence, members_of
from corpusdb.learn.tree import Conditions, rule_holds
from corpusdb.query.question import Question
from corpusdb.query.tally import Tally
from corpusdb.rules.attributes.attribute import Attribute, Key
from corpusdb.rules.attributes.space import RESTATES_S, Space

MAX_VALUES = 30


@dataclass(frozen=True)
class Occurrences:
    """A row of each array per occurrence, in text order."""

    sentence: np.ndarray
    nodes: Sequence[np.ndarray]
    holds: Sequence[np.ndarray]
    """For each attribute that is tested by its clauses."""
    identity: Mapping[str, np.ndarray]
    """The column that names each, where a node is not a word."""
    unit: np.ndarray
    """A number for its document or other unit; with `--unit none`, for its sentence."""

    @contextmanager
    def as_query(self, store: Store, q: np.ndarray | None = None, run: int = 0) -> Iterator[str]:
        """A query with the columns of `scope_matches`."""
        columns = {"occurrence": np.arange(len(self.sentence)), "sentence": self.sentence}
        columns["q"] = np.zeros(len(self.sentence), bool) if q is None else q
        columns |= {f"node{i}": values for i, values in enumerate(self.nodes)}
        columns |= {f"holds{i}": values for i, values in enumerate(self.holds)}
        nodes = ", ".join(f"node{i}" for i in range(len(self.nodes)))
        holds = "".join(f" || if(holds{i}, [{i}], [])" for i in range(len(self.holds)))
        with store.registered("observed", columns | dict(self.identity)):
            yield (
                f"SELECT occurrence::INTEGER AS occurrence, {', '.join(['q', *self.identity])}, "
                f"sentence, [{nodes}]::BIGINT[] AS nodes, []::INTEGER[]{holds} AS holds, "
                f"{run} AS run FROM observed"
            )


class Categories(NamedTuple):
    """A column as numbers, each the index of its value."""

    values: list[Any]
    numbers: np.ndarray

    @classmethod
    def of(cls, column: np.ndarray) -> "Categories":
        if column.dtype == bool:
            return cls([False, True], np.asarray(column).view(np.uint8))
        index: dict[object, int] = {}
        numbers = [index.setdefault(value, len(index)) for value in column.tolist()]
        return cls(list(index), np.array(numbers, np.intp))

    def counted(self, rows: np.ndarray) -> Counter[Any]:
        counts = np.bincount(self.numbers[rows]).tolist()
        return Counter(dict(zip(self.values, counts, strict=False)))


class Sampler(Protocol):
    """Reads a scope that may be too large to hold, and counts on all of it."""

    @property
    def is_partial(self) -> bool: ...
    def read(self, query: exp.Select) -> dict[str, np.ndarray]: ...
    def tally(self, seen: "Observations", patterns: Sequence[Conditions]) -> list[Tally]: ...


@dataclass(frozen=True)
class Scope:
    """The occurrences and their answers, before their attributes are read."""

    question: Question
    occurrences: Occurrences
    answers: Categories
    sides: Sequence[Categories]
    """Of an agreement."""
    space: Space
    unit: str | None = field(default=None, kw_only=True)
    """What the units are. None if occurrences count as independent."""
    sample: Sampler | None = field(default=None, kw_only=True)
    """If these are only some of the occurrences."""

    @property
    def size(self) -> int:
        return len(self.occurrences.sentence)


@dataclass(frozen=True)
class Observations(Scope):
    """All that learning needs, and all that is stored beside the rules."""

    incidence: Incidence
    attributes: Sequence[Attribute]
    """One per column."""
    keys: Mapping[Key, Attribute]
    """Which rows of the feature query make which column."""

    @property
    def left_out(self) -> dict[str, str]:
        constant = np.flatnonzero(self.incidence.counts == self.size).tolist()
        return self.space.left_out | {self.attributes[i].pattern: RESTATES_S for i in constant}

    def attribute(self, column: Column) -> Attribute:
        """A set names its commonest value first."""
        members = sorted(members_of(column), key=lambda member: -self.incidence.counts[member])
        first, *others = (self.attributes[member] for member in members)
        return first.joined(others) if others else first

    def outcomes(self, min_count: int) -> list[str | None]:
        """The values to set against the rest, commonest first. A yes/no question has only None."""
        if not self.question.is_categorical or not self.size:
            return [None]
        counts = self.answers.counted(np.arange(self.size))
        commonest = sorted(counts, key=lambda value: (-counts[value], value))[:MAX_VALUES]
        return [value for value in commonest if counts[value] >= min_count] or commonest[:1]

    def y(self, value: str | None) -> np.ndarray:
        wanted = True if value is None else value
        return np.array([v == wanted for v in self.answers.values], bool)[self.answers.numbers]

    def tally(self, patterns: Sequence[Conditions]) -> list[Tally]:
        """For each pattern over the columns, the whole scope's occurrences where it holds."""
        if self.sample:
            return self.sample.tally(self, patterns)
        tallies = []
        for pattern in patterns:
            rows = np.flatnonzero(rule_holds(self.incidence, pattern))
            first, second = [side.counted(rows) for side in self.sides] or (Counter(), Counter())
            tallies.append(tally := Tally(self.answers.counted(rows), (first, second), self.unit))
            if self.unit:
                units, answers = self.occurrences.unit[rows], self.answers.numbers[rows]
                tally.sizes = _counted(units)
                for number, answer in enumerate(self.answers.values):
                    if answer is not False:
                        tally.by_unit[answer] = _counted(units[answers == number])
        return tallies


def _counted(units: np.ndarray) -> Counter[int]:
    found, counts = np.unique(units, return_counts=True)
    return Counter(dict(zip(found.tolist(), counts.tolist(), strict=True)))
