"""A study's occurrences on Spark: a sample to learn from, and exact counts on them all."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

import numpy as np
from sqlglot import exp

from corpusdb.engine.spark.exports import RANGE
from corpusdb.engine.spark.store import SparkStore
from corpusdb.learn.matrix import members_of
from corpusdb.learn.tree import Conditions
from corpusdb.query.tally import Tally
from corpusdb.rules.extraction.observations import Observations

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


class SparkSampler:
    """What it has matched stays on Spark until `closing` closes."""

    def __init__(self, exports: SparkStore, most: int, seed: int, closing: ExitStack) -> None:
        self._exports, self._most, self._seed, self._closing = exports, most, seed, closing
        self._profiles: DataFrame | None = None
        self.size = 0

    @property
    def is_partial(self) -> bool:
        return self.size > self._most

    def read(self, query: exp.Select) -> dict[str, np.ndarray]:
        query.set("order", None)
        self._whole = chosen = self._kept(self._exports.frame(query))
        self.size = chosen.count()
        place = ["sentence", *self._columns("node")]
        if self.is_partial:
            exported = ", ".join(f"{name} % {RANGE}" for name in place)
            # The bound spares a sort of the whole scope. It is ten deviations from biting.
            share = (self._most + 10 * math.sqrt(self._most) + 100) / self.size
            chosen = (
                chosen.selectExpr("*", f"md5(concat_ws(' ', {self._seed}, {exported})) AS lot")
                .where(f"lot < '{int(share * 2**64):016x}'" if share < 1 else "true")
                .orderBy("lot", *place)
                .limit(self._most)
                .drop("lot")
            )
        return self._exports.arrays_of(chosen, order=place)

    def tally(self, seen: Observations, patterns: Sequence[Conditions]) -> list[Tally]:
        """From the profiles, which one pass over the scope gives for any number of patterns."""
        import pyarrow as pa

        tallies = [Tally(unit=seen.unit) for _ in patterns]
        if not patterns:
            return tallies
        asked = {"pattern": pa.array(range(len(patterns)))} | {
            name: pa.array(
                [[members_of(c) for c, h in p if h == holds] for p in patterns],
                pa.list_(pa.list_(pa.int64())),
            )
            for name, holds in {"needs": True, "lacks": False}.items()
        }
        sides = self._columns("side")
        for pattern, q, unit, *values, n in (
            self._profiled(seen)
            .crossJoin(self._exports.spark.createDataFrame(pa.table(asked)).hint("broadcast"))
            .where("forall(needs, members -> arrays_overlap(members, has))")
            .where("NOT arrays_overlap(flatten(lacks), has)")
            .groupBy("pattern", "q", "unit", *sides)
            .sum("count")
            .collect()
        ):
            tallies[pattern].answers[q] += n
            tallies[pattern].sizes[unit] += n
            tallies[pattern].by_unit.setdefault(q, Counter())[unit] += n
            for counter, value in zip(tallies[pattern].sides, values, strict=False):
                counter[value] += n
        return tallies

    def _profiled(self, seen: Observations) -> "DataFrame":
        """How many occurrences have each set of attributes, by the run's own feature query."""
        import pyarrow as pa

        if self._profiles is not None:
            return self._profiles
        nodes, sides = self._columns("node"), self._columns("side")
        holds = ", ".join(f"if({name}, {i}, -1)" for i, name in enumerate(self._columns("holds")))
        scope = self._whole.selectExpr(
            # The query lists occurrences by run. A run per sentence keeps every list short.
            "sentence AS run",
            f"array({', '.join(['sentence', *nodes, holds or '0'])}) AS occurrence",
            f"CAST(array({', '.join(nodes)}) AS ARRAY<BIGINT>) AS nodes",
            f"array_remove(CAST(array({holds}) AS ARRAY<INT>), -1) AS holds",
            *("sentence", "q", "unit" if seen.unit else "0 AS unit", *sides),
        )
        self._exports.view(scope, "study_scope")
        numbers = {attribute: number for number, attribute in enumerate(seen.attributes)}
        naming = ["node", "place", "kind", "item"]
        keys = {
            n: pa.array([key[i] for key in seen.keys], pa.string()) for i, n in enumerate(naming)
        }
        keys["number"] = pa.array([numbers[p] for p in seen.keys.values()], pa.int64())
        attributes = (
            self._exports.frame(seen.space.query)
            .join(self._exports.spark.createDataFrame(pa.table(keys)).hint("broadcast"), naming)
            .selectExpr("explode(rows) AS occurrence", "number")
            .groupBy("occurrence")
            .agg({"number": "collect_set"})
            .toDF("occurrence", "has")
        )
        self._profiles = self._kept(
            scope.join(attributes, "occurrence", "left")
            .selectExpr("q", "unit", *sides, "sort_array(coalesce(has, array())) AS has")
            .groupBy("q", "unit", *sides, "has")
            .count()
        )
        return self._profiles

    def _columns(self, prefix: str) -> list[str]:
        return [name for name in self._whole.columns if name.startswith(prefix)]

    def _kept(self, frame: "DataFrame") -> "DataFrame":
        self._closing.callback(frame.persist().unpersist)
        return frame
