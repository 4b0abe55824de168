"""Counting a scope S, its conclusion Q and any number of predictors P, in one query."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import compress
from operator import itemgetter
from typing import Any

from sqlglot import exp

from corpusdb.query.chance import Agreement
from corpusdb.query.question import Question
from corpusdb.query.tally import Tally
from corpusdb.query.units import Units
from corpusdb.request import build as sql
from corpusdb.request.compiler import MAX_CLAUSES, Match
from corpusdb.request.syntax import Block, Condition, Key

# DuckDB's time to plan a query grows faster than its number of subqueries.
BLOCKS_PER_SELECT = 12


class Tallying:
    """The query that tallies a question, and the reading of its rows."""

    def __init__(
        self,
        question: Question,
        predictors: Sequence[Condition],
        by: Sequence[Key] = (),
        chance: bool = False,
        units: Units | None = None,
    ) -> None:
        self._question, self._predictors, self._by = question, [(), *predictors], len(by)
        self._keys = {f"key{i}": key for i, key in enumerate(by)}
        agreement = Agreement.of(question) if chance else None
        self._sides = [
            {f"side{side}_{i}": feature for i, feature in enumerate(features)}
            for side, features in enumerate(agreement.features if agreement else ())
        ]
        self._features = {name: key for side in self._sides for name, key in side.items()}
        self._q = question.conclusion if isinstance(question.conclusion, tuple) else None
        if self._q is None:
            self._keys["value"] = question.key
        self._units = units or Units()
        self._groups = ["corpus_id", *self._keys, *["unit"] * bool(units), *self._features]

    def query(self, compile: Callable[[], Match]) -> exp.Select:
        blocks = [block for some in (self._q or (), *self._predictors) for block in some]
        batches = list(self._batches(dict.fromkeys(blocks)))
        places = {b: (i, bit) for i, some in enumerate(batches) for bit, b in enumerate(some)}
        is_split = len(batches) > 1
        source = self._joined(compile, batches) if is_split else self._plain(compile(), batches[0])

        def holds(block: Block) -> exp.Expr:
            batch, bit = places[block]
            if not is_split:
                return sql.column(f"block{bit}")
            bits = exp.BitwiseAnd(this=sql.column(f"bits{batch}"), expression=sql.value(1 << bit))
            return sql.op(bits, ">", 0)

        def count(condition: Condition) -> exp.Expr:
            if is_split:
                weight = sql.case((sql.all_of(map(holds, condition)), sql.column("n")), otherwise=0)
                return sql.cast(sql.call("sum", weight), "BIGINT")
            counted = sql.case((sql.all_of(map(holds, condition)), 1))
            return exp.Count(this=counted if condition else exp.Star())

        columns: dict[str, exp.Expr] = {key: sql.column(key) for key in self._groups}
        for index, predictor in enumerate(self._predictors):
            name = f"n_s{'p' * (index > 0)}{index if index > 1 else ''}"
            columns[name] = count(predictor)
            if self._q is not None:
                columns[f"{name}q"] = count(predictor + self._q)
        query = sql.select(columns, [sql.source(source, "occurrences")])
        if not (self._units and self._features):
            return sql.grouped(query, self._groups)
        # By unit and by features at once would be nearly a row for each occurrence.
        sets = [
            exp.Tuple(expressions=list(map(sql.column, ["corpus_id", *self._keys, *more])))
            for more in (["unit"], self._features)
        ]
        query.set("group", exp.Group(expressions=[exp.GroupingSets(expressions=sets)]))
        return query

    def read(self, rows: Iterable[Sequence[Any]]) -> dict[tuple[Any, ...], list[Tally]]:
        """By corpus id and each key of `by`: the scope's tally, then each predictor's."""
        alike: dict[tuple[Any, ...], list[Sequence[Any]]] = {}
        width = 1 + len(self._keys)
        for row in rows:
            alike.setdefault(tuple(row[:width]), []).append(row)
        found: dict[tuple[Any, ...], list[Tally]] = {}
        for keys, some in alike.items():
            if (group := keys[: 1 + self._by]) not in found:
                found[group] = [Tally(unit=self._units.name(keys[0])) for _ in self._predictors]
            if self._sides:
                by_features = [row for row in some if not self._units or row[width] is None]
                some = [row for row in some if not self._units or row[width] is not None]
                self._read_sides(by_features, found[group])
            columns = list(zip(*some, strict=True))
            units, counts = (
                columns[width] if self._units else (),
                iter(columns[len(self._groups) :]),
            )
            for tally, sizes in zip(found[group], counts, strict=False):
                hits = sizes if self._q is None else next(counts)
                answer, n, n_q = keys[-1] if self._q is None else True, sum(sizes), sum(hits)
                tally.answers[answer] += n_q
                if self._q is not None:
                    tally.answers[False] += n - n_q
                if units:
                    tally.sizes.update(_found_in(units, sizes))
                    tally.by_unit.setdefault(answer, Counter()).update(_found_in(units, hits))
        return found

    def _read_sides(self, rows: Sequence[Sequence[Any]], tallies: Sequence[Tally]) -> None:
        for side, features in enumerate(self._sides):
            values = itemgetter(*map(self._groups.index, features))
            for row in rows:
                for tally, n in zip(tallies, row[len(self._groups) :: 2], strict=True):
                    tally.sides[side][values(row)] += n

    def _grouping(self, match: Match) -> dict[str, exp.Expr]:
        values = {name: match.value(key) for name, key in (self._keys | self._features).items()}
        values |= {"unit": self._units.number(match)} if self._units else {}
        return {"corpus_id": match.home["corpus_id"], **values}

    def _plain(self, match: Match, blocks: list[Block]) -> exp.Select:
        tests = {f"block{bit}": match.holds((block,)) for bit, block in enumerate(blocks)}
        return match.select(self._grouping(match) | tests)

    def _joined(self, compile: Callable[[], Match], batches: list[list[Block]]) -> exp.Select:
        """Each batch is tested apart, as bits, and an occurrence's batches are put together."""
        parts: list[exp.Expr] = []
        for number, blocks in enumerate(batches):
            match = compile()
            ids = [*match.identities(), *(edge.labels["deprel"] for edge in match.edges.values())]
            same = self._grouping(match) | {f"id{i}": column for i, column in enumerate(ids)}
            bits = (
                sql.case((match.holds((b,)), 1 << i), otherwise=0) for i, b in enumerate(blocks)
            )
            mask = reduce(lambda a, b: sql.op(a, "+", b), bits)
            parts.append(match.select({**same, "batch": number, "bits": mask}))
        union = reduce(lambda a, b: exp.Union(this=a, expression=b, distinct=False), parts)

        def of_batch(number: int, value: sql.Operand) -> exp.Expr:
            return sql.case((sql.op(sql.column("batch"), "=", number), value))

        columns: dict[str, exp.Expr] = {key: sql.column(key) for key in self._groups}
        # Parallel edges make several matches of the same words.
        columns["n"] = exp.Count(this=of_batch(0, 1))
        for number in range(len(batches)):
            columns[f"bits{number}"] = sql.call("max", of_batch(number, sql.column("bits")))
        return sql.grouped(sql.select(columns, [sql.source(union, "batches")]), same)

    def _batches(self, blocks: Iterable[Block]) -> Iterator[list[Block]]:
        def size(some: Iterable[Block]) -> int:
            # An edge to `*` is compiled as a block of its own.
            return sum(2 * len(block.clauses) + 1 for block in some)

        scope = self._question.selection.restrict(self._question.answerable)
        room = MAX_CLAUSES - size([Block(scope.pattern), *scope.filters])
        batch: list[Block] = []
        for block in blocks:
            if batch and (len(batch) == BLOCKS_PER_SELECT or size([*batch, block]) > room):
                yield batch
                batch = []
            batch.append(block)
        yield batch


def _found_in(units: Sequence[int], counts: Sequence[int]) -> dict[int, int]:
    return dict(compress(zip(units, counts, strict=True), counts))
