"""Any condition as an English clause.

A node that a block brings in becomes a noun phrase, which hangs from a node that is known:
`X -[obj]-> D; D [Number=Plur]` is "the verb has a plural object".
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from corpusdb.request import syntax
from corpusdb.request.syntax import (
    ANY,
    META,
    NOT_ANCHOR,
    Block,
    Clause,
    Condition,
    Edge,
    Feature,
    Measure,
    Node,
    Order,
    Test,
    Values,
    declared_nodes,
    names_in,
)
from corpusdb.rules.wording import features, measures
from corpusdb.rules.wording.english import Fact, a, clause, noun_phrase, predicates, series
from corpusdb.rules.wording.glosses import dependent, role
from corpusdb.rules.wording.names import Cast
from corpusdb.rules.wording.phrases import folded, having, on_a_verb

_SENTENCE = "the sentence"
_OF_EDGES = {"><": "crosses", "<>": "is apart from", "<<": "lies within"}


def worded(condition: Condition, cast: Cast, holds: bool = True) -> str:
    """The condition, or its negation, as a clause. Empty if it asks nothing."""
    # Blocks that bring in no node say one thing together: "is a plural pronoun".
    plain = [b for b in condition if b.holds and not _new_nodes(b.clauses, cast)]
    blocks = [Block(tuple(syntax.clauses_in(tuple(plain))))]
    blocks += sorted((b for b in condition if b not in plain), key=lambda b: not b.holds)
    together: list[Fact] = []
    apart = []
    for block in blocks:
        facts = _Block(block.clauses, cast).facts()
        facts = facts if block.holds == holds else [fact.denied() for fact in facts]
        # A `without` denies that all its clauses hold, and not each of them.
        if block.holds or len(facts) == 1:
            together += facts
        elif facts:
            apart.append("either " * holds + clause(facts, "or" if holds else "and"))
    word = "and" if holds else "or"
    return series(filter(None, [clause(together, word), *apart]), word)


def _new_nodes(clauses: Sequence[Clause], cast: Cast) -> list[str]:
    return [node for node in declared_nodes(tuple(clauses)) if node not in cast.names]


class _Block:
    def __init__(self, clauses: Sequence[Clause], cast: Cast) -> None:
        self.cast = cast
        self.edges = {c.name: c for c in (*cast.edges, *clauses) if isinstance(c, Edge) and c.name}
        self.clauses = list(dict.fromkeys(part for c in clauses for part in self._simplified(c)))
        self.links: dict[str, tuple[str, Edge | Order | None]] = {}
        """For each new node, the one that it hangs from and the clause that ties them."""
        waiting = _new_nodes(clauses, cast)
        while waiting:
            node, link = next(self._ties(waiting), (waiting[0], None))
            self.links[node] = (min(names_in(link) - {node}) if link else "", link)
            self.clauses = [clause for clause in self.clauses if clause != link]
            waiting.remove(node)

    def facts(self) -> list[Fact]:
        """Each has its subject."""
        if order := self._whole_order():
            return [order]
        about: dict[str, list[Fact]] = {}
        ranges: dict[tuple[str, Measure], list[Test]] = {}
        for each in self.clauses:
            node = self._topic(each)
            facts = about.setdefault(node, [])
            if isinstance(each, Test) and isinstance(each.term, Measure) and measures.bounds(each):
                ranges.setdefault((node, each.term), []).append(each)
            else:
                facts += self._facts(each, node)
        for (node, measure), tests in ranges.items():
            about[node].append(measures.within(measure, tests, node, self.refer))
        loose: list[Fact] = []
        for node, (anchor, link) in reversed(self.links.items()):
            facts = about.pop(node, [])
            own = [f for f in facts if f.subject in ("", self.refer(node))]
            others = series((clause([f]) for f in facts if f not in own), "and")
            tied = self._tied(node, anchor, link, own, is_needed=bool(others))
            if others:
                tied[-1] = Fact(f"{tied[-1].said} such that {others}")
            about.setdefault(anchor, []).extend(tied)
        for node, facts in about.items():
            loose += [fact.of(self.refer(node)) for fact in folded(self.cast, node, facts)]
        return loose

    def refer(self, name: str) -> str:
        if name in self.cast.names:
            return f"the {self.cast.names[name]}"
        if edge := self.edges.get(name):
            return f"the link to {self.refer(edge.dependent)}"
        anchor, link = self.links.get(name, ("", None))
        if isinstance(link, Edge) and link.dependent == name:
            return f"that {dependent(link.tests) or 'dependent'}"
        if isinstance(link, Edge):
            known = name.endswith("$") and self.cast.governor(anchor)
            return self.refer(known) if known else "its governor"
        return "that word" if name in self.links else _SENTENCE

    def _simplified(self, clause: Clause) -> Iterator[Clause]:
        """One test a clause, and tests on a named edge as tests on its ends."""
        match clause:
            case Node(name, (items,)):
                for item in items:
                    if item != (NOT_ANCHOR,):
                        yield Node(name, ((item,),))
            case Test(Feature(owner, (name,))) if edge := self.edges.get(owner):
                if name in ("length", "delta"):
                    yield replace(clause, term=Measure(name, (edge.governor, edge.dependent)))
                elif isinstance(clause.operand, Feature):
                    yield clause
                else:
                    yield Edge(ANY, edge.dependent, (replace(clause, term=Feature("", (name,))),))
            case _:
                yield clause

    def _ties(self, waiting: Sequence[str]) -> Iterator[tuple[str, Edge | Order]]:
        edges = [c for c in self.clauses if isinstance(c, Edge)]
        orders = [c for c in self.clauses if isinstance(c, Order) and c.operator in ("<", "->>")]
        ties: list[Edge | Order] = [*edges, *orders]
        for tie in ties:
            new = names_in(tie).intersection(waiting)
            if len(new) == 1 and len(names_in(tie)) == 2:
                yield new.pop(), tie

    def _topic(self, clause: Clause) -> str:
        """The node that a clause is said of: the newest, or else the dependent."""
        names = names_in(clause)
        if new := [node for node in self.links if node in names]:
            anchor, link = self.links[new[-1]]
            is_above = isinstance(link, Edge) and link.governor == new[-1]
            is_place = isinstance(clause, Order) or (isinstance(clause, Test) and len(names) == 2)
            return anchor if is_above and is_place and anchor in names else new[-1]
        match clause:
            case Edge(governor, below):
                return governor if below == ANY else below
            case Order(left, _, right) | Test(Measure(_, (left, right))):
                is_down = self.cast.governor(right) == left and clause.operator != "->>"
                return right if is_down else left
        return min(names, default="")

    def _facts(self, clause: Clause, node: str) -> list[Fact]:
        match clause:
            case Node(_, brackets):
                ways = [[self._item(item, node) for item in items] for items in brackets]
                return ways[0] if len(ways) == 1 else [_either(ways)]
            case Edge(governor, below, tests) if node == governor:
                noun = dependent(tests) or "dependent"
                return [
                    Fact(f"has {a(noun)}" if below == ANY else f"has {self.refer(below)} as {noun}")
                ]
            case Edge(governor, below, tests):
                fact = role(tests, self.refer(below))
                if governor == ANY or self.cast.governor(below) == governor:
                    return [fact]
                return [Fact(f"is {a(dependent(tests) or 'dependent')} of {self.refer(governor)}")]
            case Order():
                return [self._order(clause, node)]
            case syntax.Structure(name, holds):
                fact = Fact(f"is {name if name in ('projective', 'cyclic') else a(name)}")
                return [fact if holds else fact.denied()]
            case Test(syntax.Derived(syntax.Whether(condition)), "=", Values((answer,))):
                return [_as_fact(condition, self.cast, answer == "Yes")]
            case Test(Feature(owner, names) as term, "=" | "<>" | "~" | "present" | "absent") if (
                not isinstance(clause.operand, syntax.Term) and not syntax.is_numeric(term)
            ):
                if owner == META:
                    return [features.of_sentence(names[0], clause)]
                return [self._item([replace(clause, term=Feature("", (n,))) for n in names], node)]
        return [measures.comparison(clause, self.refer)]

    def _item(self, tests: Sequence[Test], node: str) -> Fact:
        named = ((test.term.names[0], test) for test in tests if isinstance(test.term, Feature))
        ways = [[on_a_verb(features.of_node(n, test), n, self.refer(node))] for n, test in named]
        return ways[0][0] if len(ways) == 1 else _either(ways)

    def _order(self, order: Order, node: str) -> Fact:
        is_first = node == order.left
        other = self.refer(order.right if is_first else order.left)
        if order.operator == "->>":
            return Fact(f"dominates {other}" if is_first else f"is dominated by {other}")
        if names_in(order) & self.edges.keys():
            verb = (
                "contains" if order.operator == "<<" and not is_first else _OF_EDGES[order.operator]
            )
            return Fact(f"{verb} {other}")
        if order.operator == "<":
            return Fact(f"comes right {'before' if is_first else 'after'} {other}")
        said, opposite = ("precedes", "follows") if is_first else ("follows", "precedes")
        # A root neither precedes nor follows a governor.
        is_sure = names_in(order) <= self.cast.names.keys() or other.startswith("the ")
        return Fact(f"{said} {other}", f"{opposite} {other}" * is_sure)

    def _whole_order(self) -> Fact | None:
        """A << B; B << C."""
        orders = [c for c in self.clauses if isinstance(c, Order) and c.operator == "<<"]
        if self.links or not 2 <= len(orders) == len(self.clauses):
            return None
        nodes = [orders[0].left, *(order.right for order in orders)]
        is_chain = all(first.right == second.left for first, second in pairwise(orders))
        if not is_chain or not set(nodes) <= self.cast.names.keys():
            return None
        return Fact(f"is {'–'.join(self.cast.names[n] for n in nodes)}", subject="the order")

    def _tied(
        self, node: str, anchor: str, link: Edge | Order | None, facts: list[Fact], is_needed: bool
    ) -> list[Fact]:
        """What a new node, with its facts, says of the node that it hangs from."""
        phrase = noun_phrase("", facts)
        match link:
            case Edge(_, below, tests) if below == node:
                return [having(self.cast, anchor, tests, facts)]
            case Edge(_, _, tests) if facts or is_needed:
                if tests:
                    return [Fact(f"is {a(dependent(tests))} of {phrase}")]
                return [Fact(f"depends on {phrase}")]
            case Edge(_, _, tests):
                is_mentioned = any(node in names_in(clause) for clause in self.clauses)
                return [] if is_mentioned and not tests else [role(tests, self.refer(anchor))]
            case Order(left, "<"):
                return [Fact(f"comes right {'after' if left == node else 'before'} {phrase}")]
            case Order(left):
                return [Fact(f"{'is dominated by' if left == node else 'dominates'} {phrase}")]
        return [Fact(f"has {phrase}")]


def _either(ways: Sequence[Sequence[Fact]]) -> Fact:
    denied = (predicates([fact.denied() for fact in way], "or") for way in ways)
    return Fact(series(map(predicates, ways)), series(denied, "and"))


def _as_fact(condition: Condition, cast: Cast, holds: bool) -> Fact:
    """A whole clause. It needs no further subject."""
    said, opposite = (worded(condition, cast, truth) for truth in (holds, not holds))
    return Fact(said, opposite, subject=" ")
