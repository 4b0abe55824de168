"""Linear models whose features are the values of a few columns together, such as `rel upos-1`."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpusdb.discourse.words import WordColumn
from corpusdb.learn import choices
from corpusdb.learn.multinomial import Floats, Ints

Columns = Mapping[str, WordColumn]
Flags = NDArray[np.bool_]

TEMPLATES: dict[str, list[str]] = tomllib.loads(
    files("corpusdb.catalog").joinpath("discourse_features.toml").read_text("utf-8")
)
INTERCEPT, VECTOR = "(intercept)", "(vector)"
_VECTOR_NORM = 10.0
_SIZES = np.array([1, 2, 3, 5, 9, 17, 33])


def flag(values: Flags) -> WordColumn:
    return WordColumn(values.astype(np.int64), ["no", "yes"])


def size_class(values: NDArray[Any]) -> WordColumn:
    names = ["0", "1", "2", "3-4", "5-8", "9-16", "17-32", "33+"]
    return WordColumn(np.searchsorted(_SIZES, values, "right"), names)


def number(values: Ints, most: int) -> WordColumn:
    """Each value from -`most` to `most`, which stand for all beyond them."""
    return WordColumn(values.clip(-most, most) + most, [str(n) for n in range(-most, most + 1)])


@dataclass(frozen=True)
class Candidates:
    """A row per candidate. `choice` rises from 0, and numbers the choices that they belong to."""

    columns: Columns
    templates: Sequence[str]
    choice: Ints
    vectors: Floats | None = None

    def features(self, rows: Flags | None = None) -> Iterator[tuple[str, Any, Ints]]:
        """For each template, the values that occur, and which of them each row has."""
        import pyarrow as pa
        import pyarrow.compute as pc

        spelled = {name: pa.array(each.values, pa.string()) for name, each in self.columns.items()}
        for template in self.templates:
            names = template.split()
            codes = [self.columns[name].codes[... if rows is None else rows] for name in names]
            key = codes[0]
            for name, own in zip(names[1:], codes[1:], strict=True):
                key = key * len(spelled[name]) + own
            coded = pa.array(key).dictionary_encode()
            which, example = coded.indices.to_numpy(), np.zeros(len(coded.dictionary), np.int64)
            example[which] = np.arange(len(which))
            parts = [spelled[n].take(own[example]) for n, own in zip(names, codes, strict=True)]
            yield template, pc.binary_join_element_wise(*parts, " "), which


@dataclass(frozen=True)
class Scorer:
    """Weights by feature. `features` is an Arrow array, each spelled `template=values`."""

    features: Any
    weights: Floats

    @cached_property
    def _by_template(self) -> dict[str, tuple[Any, Floats]]:
        """The values that have a weight, and their weights."""
        import pyarrow.compute as pc

        parts = pc.extract_regex(self.features, "(?s)(?P<template>[^=]*)=?(?P<values>.*)")
        coded, values = parts.field("template").dictionary_encode(), parts.field("values")
        number = coded.indices.to_numpy()
        places = (np.flatnonzero(number == n) for n in range(len(coded.dictionary)))
        return {
            template: (values.take(own), self.weights[own])
            for template, own in zip(coded.dictionary.to_pylist(), places, strict=True)
        }

    def values_of(self, template: str) -> list[str]:
        return self._by_template[template][0].to_pylist()

    def accepting_from(self, least: Mapping[str, float]) -> "Scorer":
        """A scorer that gives one half where, under each feature, this one gives its `least`."""
        weights = self.weights.copy()
        for feature, probability in least.items():
            if (place := self.features.index(feature).as_py()) >= 0:
                weights[place] -= np.log(probability / (1 - probability))
        return Scorer(self.features, weights)

    def probabilities(self, candidates: Candidates) -> NDArray[np.float64]:
        import pyarrow.compute as pc

        scores = np.zeros(len(candidates.choice)) + self._by_template[INTERCEPT][1]
        for template, values, which in candidates.features():
            if template in self._by_template:
                known, weights = self._by_template[template]
                found = pc.index_in(values, known).fill_null(-1).to_numpy()
                scores += np.append(weights, 0)[found][which]
        if candidates.vectors is not None:
            dimensions = list(map(int, self.values_of(VECTOR)))
            scores += candidates.vectors @ self._by_template[VECTOR][1][np.argsort(dimensions)]
        return choices.probabilities(scores, candidates.choice)


class Lesson(NamedTuple):
    """One corpus's candidates, which are `right`, and the `rows` to learn from: whole choices."""

    candidates: Candidates
    right: Flags
    rows: Flags


def learn(lessons: Sequence[Lesson], c: float) -> Scorer:
    import pyarrow as pa
    import pyarrow.compute as pc
    from scipy import sparse

    right = np.concatenate([each.right[each.rows] for each in lessons])
    features: list[str] = []
    places = []
    for found in zip(*(each.candidates.features(each.rows) for each in lessons), strict=True):
        coded = pa.concat_arrays([values for _, values, _ in found]).dictionary_encode()
        starts = np.cumsum([0, *(len(values) for _, values, _ in found)])
        own = np.concatenate([starts[n] + which for n, (*_, which) in enumerate(found)])
        which = coded.indices.to_numpy()[own]
        # A value seen once, and not chosen, would only slow the fit and swell the model.
        kept = np.bincount(which, 1 + right) > 1
        places.append(np.where(kept, kept.cumsum() - 1 + len(features), -1).astype("i")[which])
        names = pc.binary_join_element_wise(found[0][0], coded.dictionary.filter(kept), "=")
        features += names.to_pylist()
    table = np.stack(places, axis=1)
    starts = np.append(0, (table >= 0).sum(axis=1).cumsum())
    matrix = sparse.csr_array(
        (np.ones(starts[-1], np.float32), table[table >= 0], starts), (len(table), len(features))
    )
    dense, scale = None, np.ones(len(features) + 1, np.float32)
    if vectors := [x.vectors[rows] for x, _, rows in lessons if x.vectors is not None]:
        dense = np.concatenate(vectors)
        factors = (_VECTOR_NORM / dense.shape[1] ** 0.5 / dense.std(axis=0).clip(1e-4)).astype("f")
        dense *= factors
        scale = np.concatenate([scale[1:], factors, scale[:1]])
        features += [f"{VECTOR}={at}" for at in range(len(factors))]
    firsts = [np.diff(each.candidates.choice[each.rows], prepend=-1) != 0 for each in lessons]
    weights = choices.fit(matrix, dense, np.concatenate(firsts).cumsum() - 1, right, c)
    return Scorer(pa.array([*features, INTERCEPT]), weights * scale)
