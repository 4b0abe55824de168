"""The matches of a question. Every count, list and example is asked of these."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from corpusdb.commands import Where
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, RequestError
from corpusdb.query import limits
from corpusdb.query.columns import Column, column_value, keys_among
from corpusdb.query.concordance import PARTS, Sort, by_context, keywords
from corpusdb.query.listing import listed
from corpusdb.query.question import Conclusion, Question, having, negation
from corpusdb.query.selection import Selection, select
from corpusdb.request import build as sql
from corpusdb.request.compiler import Match
from corpusdb.request.joins import Names
from corpusdb.request.kinds import KINDS
from corpusdb.request.syntax import Condition, Edge, Key, Request, Whether
from corpusdb.result import Kind, Result

if TYPE_CHECKING:
    # A plain count needs no statistics, and starts sooner without them.
    from corpusdb.query.tally import Tally
    from corpusdb.query.units import Units

Columns = Callable[[Match], Mapping[str, sql.Operand]]


@dataclass(frozen=True)
class Matches:
    """Nothing is read until it is asked for."""

    store: Store
    question: Question

    @classmethod
    def of(cls, store: Store, scope: Request, where: Where, conclusion: Conclusion = ()) -> Matches:
        return cls(store, Question(scope, conclusion, select(store, where, KINDS[scope.opening])))

    def on(self, selection: Selection) -> Matches:
        return Matches(self.store, self.question.on(selection))

    def scoped(self, scope: Request) -> Matches:
        """Those of another request, in the same sentences."""
        return Matches(self.store, replace(self.question, scope=scope))

    def by_unit(self, unit: str | None) -> Matches:
        """With the units that `--unit` names."""
        return self.on(replace(self.question.selection, unit=unit))

    @cached_property
    def units(self) -> Units:
        from corpusdb.query.units import Units

        return Units.of(self.store, self.question.selection, self.question.key)

    def where(self, condition: Condition) -> Matches:
        return self.scoped(self.question.scope.narrowed(condition))

    def answering(self, answer: bool, value: object = None) -> Matches:
        """Those where Q holds, or fails. A categorical Q needs its `value`."""
        question = self.question.outcome(value)
        if not isinstance(q := question.conclusion, tuple):
            return self
        return Matches(self.store, question).where(q if answer else negation(q))

    def in_corpus(self, name: object = None) -> Matches:
        """In one of the corpora or all, found again by name: they may have been loaded anew."""
        return self.on(self.question.selection.named(self.store, name))

    def behind(
        self, keys: Mapping[str, Key], row: Mapping[str, object], exceptions: bool
    ) -> Matches:
        """Those that a row of counts stands for. `keys` are by the name of their column."""
        if exceptions:
            raise CorpusdbError("A count has no exceptions. A rule or `corpusdb stats` has.")
        tests = (
            block for name, key in keys.items() if name in row for block in having(key, row[name])
        )
        return self.in_corpus(row.get("corpus")).where(tuple(tests))

    def compile(self) -> Match:
        return self.question.selection.match(self.question.answerable)

    def select(self, columns: Columns) -> exp.Select:
        """A row per match."""
        match = self.compile()
        query = match.select(columns(match))
        limits.refuse_endless(self.store, self.question)
        return query

    def refuse_past(self, most: int, purpose: str) -> None:
        """For work that holds every match. Matches that number no more than the words pass."""
        most = max(most, sum(corpus.words for corpus in self.question.selection.corpora))
        if limits.may_pass(self.store, self.question, most):
            some = self.select(lambda _: {"one": 1}).limit(most + 1, copy=False)
            counted = sql.select([exp.Count(this=exp.Star())], [sql.source(some, "matches")])
            if self.store.value(counted) > most:
                raise RequestError(
                    f"The request has more than {most:,} matches, the limit {purpose}. "
                    f"{limits.ADVICE}"
                )

    def count_query(self, by: Mapping[str, Key]) -> exp.Select:
        match = self.compile()
        names = Names("corpus_id", "count")
        keys = {names.fresh(name): match.value(key) for name, key in by.items()}
        corpora, count = self.question.selection.corpora, exp.Count(this=exp.Star())
        if len(corpora) == 1 and not keys:
            # Counting with no group is up to a quarter quicker.
            return match.select({"corpus_id": corpora[0].id, "count": count})
        columns = {"corpus_id": match.home["corpus_id"], **keys}
        return sql.grouped(match.select(columns | {"count": count}), range(1, len(columns) + 1))

    def count(self, by: Sequence[Key] = ()) -> dict[tuple[Any, ...], int]:
        """By corpus id and the value of each key, where there is any match."""
        query = self.count_query({f"key{i}": key for i, key in enumerate(by)})
        limits.refuse_endless(self.store, self.question, by)
        return {row[:-1]: row[-1] for row in self.store.rows(query) if row[-1]}

    def sizes(self, by: Sequence[Key]) -> dict[tuple[Any, ...], tuple[int, int]]:
        """The same for a scope with no node: its sentences, and their words."""
        query = self.select(
            lambda match: {
                "corpus_id": match.home["corpus_id"],
                **{f"key{i}": match.value(key) for i, key in enumerate(by)},
                "sentences": sql.call("count", 1),
                "words": sql.call("sum", match.home["words"]),
            }
        )
        rows = self.store.rows(sql.grouped(query, range(1, len(by) + 2)))
        return {row[:-2]: row[-2:] for row in rows}

    def parallel_edges(self, total: int) -> list[str]:
        """A note, if in the enhanced graph the `total` matches are on fewer sets of words."""
        has_edge = any(isinstance(clause, Edge) for clause in self.question.scope.pattern)
        if not (total and has_edge and self.question.selection.enhanced):
            return []
        words = self.select(lambda match: {f"n{i}": c for i, c in enumerate(match.identities())})
        distinct = sql.source(words.distinct(copy=False), "matches")
        n = self.store.value(sql.select([exp.Count(this=exp.Star())], [distinct]))
        said = f"Parallel edges multiply these {total:,} matches. Distinct sets of words: {n:,}."
        return [said] * (n < total)

    def tally(
        self,
        predictors: Sequence[Condition] = (),
        *,
        chance: bool = False,
        units: Units | None = None,
    ) -> dict[int, list[Tally]]:
        """For every corpus, by id: the tally of the scope, then that of each predictor."""
        from corpusdb.query.tally import Tally

        found = self.tally_by((), predictors, chance=chance, units=units)
        return {
            corpus.id: found.get((corpus.id,)) or [Tally() for _ in range(len(predictors) + 1)]
            for corpus in self.question.selection.corpora
        }

    def tally_by(
        self,
        by: Sequence[Key],
        predictors: Sequence[Condition] = (),
        *,
        chance: bool = False,
        units: Units | None = None,
    ) -> dict[tuple[Any, ...], list[Tally]]:
        """The same by corpus id and the value of each key, where there is any match.

        An empty `Units()` spares the work of counting by unit.
        """
        from corpusdb.query.tallying import Tallying

        units = self.units if units is None else units
        tallying = Tallying(self.question, predictors, by, chance, units)
        query = tallying.query(self.compile)
        limits.refuse_endless(self.store, self.question, [*by, *map(Whether, predictors)])
        return tallying.read(self.store.rows(query))

    def page_query(
        self,
        limit: int | None = None,
        offset: int = 0,
        *,
        columns: Mapping[str, Column] | None = None,
        sample: int | None = None,
        seed: int = 0,
        shortest: bool = False,
        sort: Sort | None = None,
    ) -> exp.Select:
        """Rows of the sentence, each node and each of `columns`, in text order unless sorted.

        `sample` draws that many matches from each corpus.
        """
        match = self.compile()
        names = Names("sentence")
        chosen: dict[str, exp.Expr] = {"sentence": match.home["sentence"]}
        kind = self.question.kind
        for index, (name, node) in enumerate(match.nodes.items()):
            column = kind.identity if kind.listing and not index else match.kinds[name].marked
            chosen[names.fresh(name)] = node[column]
        chosen |= {names.fresh(name): column_value(match, c) for name, c in (columns or {}).items()}
        order = [sql.value(i + 1) for i in range(len(chosen))]
        if kind.listing:
            order = order[1:]
        if shortest or sort == "length":
            order.insert(0, match.sentences()["words"])
        draw = None if sample is None else sql.op(_lot(match, seed), "<=", sample)
        query = match.select(chosen)
        query.set("qualify", draw and exp.Qualify(this=draw))
        query.set("order", exp.Order(expressions=order))
        if sort and sort != "length":
            query = by_context(query, self.question, sort)
        query = query if limit is None else query.limit(limit, copy=False)
        return query.offset(offset, copy=False) if offset else query

    def page(
        self,
        limit: int | None = None,
        offset: int = 0,
        *,
        context: int = 0,
        tree: bool = False,
        columns: Mapping[str, Column] | None = None,
        sample: int | None = None,
        seed: int = 0,
        shortest: bool = False,
        sort: Sort | None = None,
        concordance: bool = False,
    ) -> Result:
        """A row per match, in its sentence. The rows are read as they are used."""
        keys = keys_among(columns)
        query = self.page_query(
            limit, offset, columns=columns, sample=sample, seed=seed, shortest=shortest, sort=sort
        )
        limits.refuse_endless(self.store, self.question, keys)
        if limit is None or sample is not None:
            self.refuse_past(limits.MOST_LISTED, "for a list")
        question, last = self.question, "tree" if tree else "sentence"
        kind = question.kind
        has_text = tree or context or not kind.listing or question.scope.nodes[1:]
        middle = keywords(question.scope) if concordance and not tree else ()
        texts = PARTS if middle else {last: Kind.TREE if tree else Kind.SENTENCE}
        ours = [*kind.contents, *(texts if has_text else ())]
        for name in {*kind.headings, *ours}.intersection(columns or ()):
            raise RequestError(f"The list has a column {name} already. Choose another name.")
        return Result(
            [*kind.headings, *(columns or ()), *ours],
            listed(self.store, query, kind, question.scope.nodes, context, tree, middle),
            kinds=texts,
        )

    def sentences(self, chosen: exp.Select | None = None) -> list[int]:
        """Each sentence that holds a match, or one of a `page_query`, in text order."""
        query = chosen or self.page_query()
        limits.refuse_endless(self.store, self.question)
        if not (query.args.get("limit") or query.args.get("offset")):
            query.set("order", None)
        kind, found = self.question.kind, f"({sql.to_sql(query)}) AS found(sentence, id)"
        if kind.listing:
            found = f"{found} JOIN ({kind.listing}) AS listing ON id = listing.{kind.identity}"
        elif not self.question.scope.nodes:
            found = found.removesuffix("(sentence, id)")
        numbers = "unnest(sentences)" if kind.listing else "sentence"
        return self.store.column(f"SELECT DISTINCT {numbers} FROM {found} ORDER BY 1")


def _lot(match: Match, seed: int) -> exp.Expr:
    """A random rank within the corpus, which does not depend on what else was loaded."""
    sentence = match.sentences()
    places = [node[match.kinds[name].place] for name, node in match.nodes.items()]
    ticket = sql.call("concat_ws", " ", seed, sentence["file"], sentence["line"], *places)
    return exp.Window(
        this=exp.RowNumber(),
        partition_by=[sentence["corpus_id"]],
        order=exp.Order(expressions=[sql.call("md5", ticket)]),
    )
