"""From a request's clauses to the tables and conditions of a query."""

from itertools import combinations

from sqlglot import exp

from corpusdb.errors import RequestError
from corpusdb.request import build as sql
from corpusdb.request import features, regex, syntax
from corpusdb.request.bindings import Bindings, BoundEdge
from corpusdb.request.contradictions import refuse_contradictions
from corpusdb.request.implied import Implied
from corpusdb.request.joins import Graph
from corpusdb.request.keys import key_value
from corpusdb.request.kinds import WORDS, kinds_of, kinds_of_request
from corpusdb.request.order import add_order
from corpusdb.request.syntax import ANY, META, Clause, Regex, Test, Values

MAX_NODES = 20
MAX_CLAUSES = 200


class Match(Bindings):
    """The matches of some clauses."""

    _clause_count = 0

    @classmethod
    def of(cls, request: syntax.Request, graph: Graph) -> "Match":
        refuse_contradictions(request.pattern, in_pattern=True)
        match = cls(graph)
        match.kinds.update(kinds_of_request(request, graph))
        match.add(request.pattern)
        for block in request.filters:
            match.joins.conditions.append(match._block(block, never_null=False))
        return match

    def holds(self, condition: syntax.Condition) -> exp.Expr:
        return sql.all_of([self._block(block, never_null=True) for block in condition])

    def value(self, key: syntax.Key) -> exp.Expr:
        return key_value(self, key)

    def inner(self, clauses: tuple[Clause, ...]) -> "Match":
        inner = self.nested()
        inner.add(clauses)
        return inner

    def _block(self, block: syntax.Block, never_null: bool) -> exp.Expr:
        if block.holds:
            refuse_contradictions(block.clauses, in_pattern=False)
        found = self.inner(block.clauses).joins.exists()
        if not isinstance(found, exp.Exists) and (never_null or not block.holds):
            found = sql.first_of(found, False)
        return found if block.holds else sql.negated(found)

    def add(self, clauses: tuple[Clause, ...]) -> None:
        self.root._clause_count += len(clauses) or 1
        if self.root._clause_count > MAX_CLAUSES:
            raise RequestError(f"The request is past the limit of {MAX_CLAUSES} clauses.")
        self._declare(clauses)
        # Edges first: constraints may name them from anywhere in the block.
        for clause in sorted(clauses, key=lambda clause: not isinstance(clause, syntax.Edge)):
            match clause:
                case syntax.Edge():
                    self._add_edge(clause, _is_tied(clause, clauses))
                case syntax.Node():
                    self._add_node(clause)
                case syntax.Order():
                    add_order(self, clause)
                case syntax.Structure():
                    self.joins.conditions.append(self._structure(clause))
                case Test():
                    self.joins.conditions.append(self._test(clause))

    def _declare(self, clauses: tuple[Clause, ...]) -> None:
        new = [name for name in syntax.declared_nodes(clauses) if name not in self.nodes]
        if len(self.nodes) + len(new) > MAX_NODES:
            raise RequestError(f"The request is past the limit of {MAX_NODES} nodes.")
        self.kinds.update(kinds_of(clauses, self.kinds, self.graph))
        for name in new:
            self._check_unused(name)
            kind = self.kinds[name]
            self.nodes[name] = self.joins.add(name, kind.table)
            self.joins.conditions += kind.restriction(self.nodes[name])
            self.joins.names.leave_sentence |= kind is not WORDS and kind.leaves_sentence
        self._said = [*self._said, *filter(self._is_on_tree, clauses)]
        self.implied = Implied(self._said)
        for a, b in combinations([name for name in self.nodes if not name.endswith("$")], 2):
            kind = self.kinds[a]
            if (a in new or b in new) and kind is self.kinds[b] and not self.implied.differ(a, b):
                distinct = sql.op(self.nodes[a][kind.identity], "<>", self.nodes[b][kind.identity])
                self.joins.conditions.append(distinct)

    def _is_on_tree(self, clause: Clause) -> bool:
        if isinstance(clause, syntax.Edge) and self.graph.enhanced:
            return False
        is_test = isinstance(clause, Test | syntax.Structure)
        return not is_test and all(self.kinds.get(n) is WORDS for n in syntax.names_in(clause))

    def _check_unused(self, name: str) -> None:
        if name in (META, "global"):
            raise RequestError(f"{name} is a reserved name.")
        if name in self.nodes or name in self.edges:
            raise RequestError(f"The name {name} is used twice.")

    def _add_node(self, clause: syntax.Node) -> None:
        brackets = [[self._item(item, clause.name) for item in b] for b in clause.brackets]
        if len(brackets) == 1:
            self.joins.conditions += brackets[0]
        else:
            self.joins.conditions.append(sql.any_of(map(sql.all_of, brackets)))

    def _item(self, tests: tuple[Test, ...], owner: str) -> exp.Expr:
        *earlier, last = tests
        branches = [
            (self._test(Test(test.term, "present"), owner), self._test(test, owner))
            for test in earlier
        ]
        found = self._test(last, owner)
        return sql.case(*branches, otherwise=found) if branches else found

    def _add_edge(self, clause: syntax.Edge, is_tied: bool) -> None:
        if ANY in (clause.governor, clause.dependent):
            ends = [
                self.joins.names.fresh("any") + " $" if end == ANY else end
                for end in (clause.governor, clause.dependent)
            ]
            inner = self.inner((syntax.Edge(ends[0], ends[1], clause.tests),))
            self.joins.conditions.append(inner.joins.exists())
            return
        if self.kinds[clause.governor] is not WORDS:
            edge = self.join_link(clause)
        elif is_tied and self.graph.enhanced and not clause.name:
            # Grew only checks such an edge, so that parallel ones count once.
            self.joins.conditions.append(self.inner((clause,)).joins.exists())
            return
        else:
            governor, dependent = self.node(clause.governor), self.word(clause.dependent)
            edge = self.join_edge(governor, dependent, clause.name)
        if clause.name:
            self._check_unused(clause.name)
            self.edges[clause.name] = edge
        self.joins.conditions += self.passes(edge, clause.tests)

    def passes(self, edge: BoundEdge, tests: tuple[Test, ...]) -> list[exp.Expr]:
        return [self._test(test, edge) for test in tests]

    def _structure(self, clause: syntax.Structure) -> exp.Expr:
        sentence = self.sentences()
        if clause.property in ("forest", "cyclic"):
            # Loading refuses cycles.
            return sql.value((clause.property == "forest") == clause.holds)
        if clause.property == "projective":
            found: exp.Expr = sentence["is_projective"]
        else:
            # The basic graph has no empty nodes to stand outside the tree.
            found = sentence["is_tree"]
            if self.graph.enhanced:
                found = sql.all_of([found, sql.op(sentence["empty_nodes"], "=", 0)])
        return found if clause.holds else sql.negated(found)

    def _test(self, test: Test, owner: str | BoundEdge = "") -> exp.Expr:
        left, is_number = self.term(test.term, owner, stated_only=test.operand is None)
        operator, operand = test.operator, test.operand
        if operand is None:
            return sql.is_set(left) if operator == "present" else sql.is_null(left)
        if operator == "~" and isinstance(operand, Values):
            listed = "|".join(map(regex.escape, operand.values))
            operator, operand = "=", Regex(f"(?:.*,)?(?:{listed})(?:,.*)?")
        if isinstance(operand, Regex):
            found = features.matches(sql.cast(left, "TEXT") if is_number else left, operand)
            return found if operator == "=" else sql.negated(found)
        if isinstance(operand, Values) and not is_number and operator in ("=", "<>"):
            found = sql.among(left, operand.values)
            return found if operator == "=" else sql.negated(found)
        if isinstance(operand, Values):
            found = sql.any_of(
                sql.op(self.number(test.term, owner), "=" if operator == "<>" else operator, number)
                for number in map(_number, operand.values)
            )
            return sql.negated(found) if operator == "<>" else found
        right, right_is_number = self.term(operand)
        if is_number or right_is_number or operator not in ("=", "<>"):
            return sql.op(self.number(test.term), operator, self.number(operand))
        return sql.op(left, operator, right)


def _is_tied(edge: syntax.Edge, clauses: tuple[Clause, ...]) -> bool:
    """Whether a chain of `<` leads from one of its ends to the other."""
    pairs = [
        {c.left, c.right} for c in clauses if isinstance(c, syntax.Order) and c.operator == "<"
    ]
    reached = {edge.governor}
    for _ in pairs:
        reached.update(*(pair for pair in pairs if pair & reached))
    return edge.dependent in reached - {edge.governor}


def _number(text: str) -> int | float:
    try:
        number = float(text)
        return int(number) if number == int(number) else number
    except (ValueError, OverflowError):
        raise RequestError(f"A number is needed here, not {text}.") from None
