"""How many combinations of words a request must try, estimated before it is run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

from sqlglot import exp

from corpusdb.engine.store import Store
from corpusdb.errors import RequestError
from corpusdb.query.question import Question
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.syntax import ANY, Block, Clause, Edge, Feature, Measure, Node, Order, Test

MOST_COMBINATIONS = 10_000_000_000
MOST_LISTED = 50_000_000
ADVICE = "Tie its nodes together with edges or `<`, test their features, or choose fewer sentences."


class Reach(IntEnum):
    """How many words a node may take, once those before it are placed."""

    ONE = 0
    """It is a governor or a neighbour."""
    SIBLINGS = 1
    FEW = 2
    """It is an ancestor, or near, or alike: about the square root of all."""
    ALL = 3


class Step(NamedTuple):
    reach: Reach
    tests: tuple[Clause, ...]
    """What it must pass by itself, as the node X."""
    is_ordered: bool


def refuse_endless(store: Store, question: Question, keys: Sequence[syntax.Key] = ()) -> None:
    scope = question.answerable
    blocks = [block for key in (question.key, *keys) for block in _blocks(key)]
    extensions = dict.fromkeys([(), *(block.clauses for block in (*scope.filters, *blocks))])
    for steps in dict.fromkeys(_steps(scope.pattern, more) for more in extensions):
        # Any two words, or a word with a few dependents, are always within reach.
        if sum(min(step.reach, 2) for step in steps[1:]) > 3:
            work = _combinations(store, question, steps, MOST_COMBINATIONS)
            if work > MOST_COMBINATIONS:
                raise RequestError(
                    f"The request would try about {work:.0e} combinations of words, past the "
                    f"limit of {MOST_COMBINATIONS:.0e}. {ADVICE}".replace("e+", "e")
                )


def may_pass(store: Store, question: Question, most: int) -> bool:
    """Whether there could be more matches than this, which is at least the number of words."""
    steps = _steps(question.scope.pattern, ())
    words = sum(corpus.words for corpus in question.selection.corpora)
    extra = sum(min(step.reach, 2) for step in steps[1:])
    if not extra or (extra == 1 and 20 * words < most):
        return False
    return _combinations(store, question, steps, most // 4) > most // 4


def _blocks(key: syntax.Key) -> Iterator[Block]:
    if isinstance(key, syntax.Whether):
        yield from key.condition
    elif isinstance(key, syntax.Combined):
        yield from (block for part in key.keys for block in _blocks(part))


def _steps(pattern: tuple[Clause, ...], block: tuple[Clause, ...]) -> tuple[Step, ...]:
    """The nodes of a pattern and then of one of its blocks, each time the most tightly tied."""
    steps, placed = [], set[str]()
    for clauses in (pattern, pattern + block):
        governors = {c.governor for c in clauses if isinstance(c, Edge)}
        governors |= {c.left for c in clauses if isinstance(c, Order) and c.operator == "->>"}
        waiting = [name for name in syntax.declared_nodes(clauses) if name not in placed]
        while waiting:
            reaches = {name: min(_reaches(name, placed, clauses)) for name in waiting}
            name = min(waiting, key=lambda name: (reaches[name], name in governors))
            is_ordered = any(
                isinstance(c, Order) and c.operator == "<<" and {c.left, c.right} - placed == {name}
                for c in clauses
            )
            steps.append(Step(reaches[name], tuple(_own_tests(name, clauses)), is_ordered))
            waiting.remove(name)
            placed.add(name)
    return tuple(steps)


def _reaches(name: str, placed: set[str], clauses: Sequence[Clause]) -> Iterator[Reach]:
    yield Reach.ALL
    for clause in clauses:
        names = syntax.names_in(clause)
        if len(names) != 2 or names - placed != {name}:
            continue
        match clause:
            case Edge():
                yield Reach.ONE if clause.governor == name else Reach.SIBLINGS
            case Order(operator="<"):
                yield Reach.ONE
            case Order(left, "->>") if left == name:
                yield Reach.FEW
            case Test(operator="=") | Test(Measure(), "<" | "<="):
                yield Reach.FEW


def _own_tests(name: str, clauses: Sequence[Clause]) -> Iterator[Clause]:
    for clause in clauses:
        match clause:
            case Node() if clause.name == name:
                yield replace(clause, name="X")
            case Edge(dependent=dependent) if dependent == name and clause.tests:
                yield Edge(ANY, "X", clause.tests)
            case Test(Feature(owner) as term, _, syntax.Values() | syntax.Regex() | None):
                if owner == name:
                    yield replace(clause, term=replace(term, owner="X"))


def _combinations(store: Store, question: Question, steps: Sequence[Step], enough: int) -> float:
    """Sentence lengths give a bound. Only if that is over `enough` are the words looked at."""
    match = question.selection.match(syntax.Request(()))
    length = sql.op(sql.cast(match.home["words"], "DOUBLE"), "+", 1)
    power = sql.call("pow", length, sum(step.reach > Reach.ONE for step in steps))
    bound = store.value(match.select([sql.call("sum", power)])) or 0
    if bound <= enough:
        return float(bound)

    match = question.selection.match(syntax.Request((Node("X", ((),)),)))
    passes = {
        f"n{i}": sql.case((match.holds((Block(step.tests, False),)), 0), otherwise=1)
        for i, step in enumerate(steps)
    }
    word = match.node("X")
    words = match.select({"sentence": word["sentence"], "governor": word["governor"], **passes})

    def summed(rows: exp.Expr, by: list[str], functions: Sequence[str]) -> exp.Select:
        totals = {n: sql.call(f, sql.column(n)) for n, f in zip(passes, functions, strict=True)}
        columns = {"sentence": sql.column("sentence"), **totals}
        return sql.grouped(sql.select(columns, [sql.source(rows, "counted")]), by)

    families = summed(words, ["sentence", "governor"], ["sum"] * len(steps))
    most = ["max" if step.reach == Reach.SIBLINGS else "sum" for step in steps]
    factors = []
    for name, step in zip(passes, steps, strict=True):
        n = sql.cast(sql.column(name), "DOUBLE")
        n = {Reach.ONE: sql.call("sign", n), Reach.FEW: sql.call("sqrt", n)}.get(step.reach, n)
        factors.append(sql.op(n, "/", 2) if step.is_ordered and step.reach > Reach.ONE else n)
    work = sql.call("sum", reduce(lambda a, b: sql.op(a, "*", b), factors))
    sentences = sql.source(summed(families, ["sentence"], most), "sentences_counted")
    return float(store.value(sql.select([work], [sentences])) or 0)
