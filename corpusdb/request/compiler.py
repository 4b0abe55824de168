"""From a request's clauses to the tables and conditions of a query."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from sqlglot import exp

from corpusdb.errors import RequestError
from corpusdb.request import build as sql
from corpusdb.request import features, syntax
from corpusdb.request.contradictions import refuse_contradictions
from corpusdb.request.joins import STORED_COLUMNS, Graph, Joins, Names, Table
from corpusdb.request.order import add_order
from corpusdb.request.syntax import ANY, META, Clause, Feature, Measure, Regex, Term, Test, Values

MAX_NODES = 20
MAX_CLAUSES = 200


@dataclass(frozen=True)
class BoundEdge:
    """In the basic tree `labels` is the dependent's own row."""

    governor: Table
    dependent: Table
    labels: Table


class Match:
    """The matches of some clauses. A block is a Match inside another, whose names it sees."""

    def __init__(self, graph: Graph, outer: "Match | None" = None) -> None:
        self.graph = graph
        self.root: Match = outer.root if outer else self
        self.nodes: ChainMap[str, Table] = outer.nodes.new_child() if outer else ChainMap()
        self.edges: ChainMap[str, BoundEdge] = outer.edges.new_child() if outer else ChainMap()
        self.joins: Joins = (
            Joins(graph, outer.joins.names, outer.home)
            if outer
            else Joins(graph, Names(*STORED_COLUMNS))
        )
        self._shared: dict[str, Table] = {}
        self._clause_count = 0

    @classmethod
    def of(cls, request: syntax.Request, graph: Graph) -> "Match":
        refuse_contradictions(request.pattern, in_pattern=True)
        match = cls(graph)
        match.add(request.pattern)
        for block in request.filters:
            match.joins.conditions.append(match._block(block, never_null=False))
        return match

    @property
    def home(self) -> Table:
        """A table to read `sentence` and `corpus_id` from."""
        tables = self.root.joins.tables
        return tables[0] if tables else self.sentences()

    def select(self, columns: Mapping[str, sql.Operand] | list[exp.Expr]) -> exp.Select:
        """One row per match. The Match is spent afterwards."""
        assert self.home
        return self.joins.select(columns)

    def holds(self, condition: syntax.Condition) -> exp.Expr:
        """Whether a match would pass these `with` and `without` blocks. Never NULL."""
        return sql.all_of([self._block(block, never_null=True) for block in condition])

    def inner(self, clauses: tuple[Clause, ...]) -> "Match":
        inner = Match(self.graph, self)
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
                    self._add_edge(clause)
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
        for name in new:
            self._check_unused(name)
            self.nodes[name] = self.joins.add(name, "nodes")
        # An edge of a tree or an order already tells two nodes apart.
        apart = [
            {c.left, c.right} for c in clauses if isinstance(c, syntax.Order) and "<" in c.operator
        ]
        if not self.graph.enhanced:
            apart += [{c.governor, c.dependent} for c in clauses if isinstance(c, syntax.Edge)]
        for a, b in combinations([name for name in self.nodes if not name.endswith("$")], 2):
            if (a in new or b in new) and {a, b} not in apart:
                distinct = sql.op(self.nodes[a]["node"], "<>", self.nodes[b]["node"])
                self.joins.conditions.append(distinct)

    def _check_unused(self, name: str) -> None:
        if name in (META, "global"):
            raise RequestError(f"{name} is a reserved name.")
        if name in self.nodes or name in self.edges:
            raise RequestError(f"The name {name} is used twice.")

    def node(self, name: str) -> Table:
        if name in self.edges:
            raise RequestError(f"{name} is an edge, and a node is needed here.")
        if name not in self.nodes:
            known = f" The nodes are {', '.join(self.nodes)}." if self.nodes else ""
            raise RequestError(f"{name} is not declared: add `{name} []` or an edge.{known}")
        return self.nodes[name]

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

    def _add_edge(self, clause: syntax.Edge) -> None:
        if ANY in (clause.governor, clause.dependent):
            ends = [
                self.joins.names.fresh("any") + " $" if end == ANY else end
                for end in (clause.governor, clause.dependent)
            ]
            inner = self.inner((syntax.Edge(ends[0], ends[1], clause.tests),))
            self.joins.conditions.append(inner.joins.exists())
            return
        edge = self.join_edge(self.node(clause.governor), self.node(clause.dependent), clause.name)
        if clause.name:
            self._check_unused(clause.name)
            self.edges[clause.name] = edge
        self.joins.conditions += [self._test(test, edge) for test in clause.tests]

    def join_edge(self, governor: Table, dependent: Table, name: str | None = None) -> BoundEdge:
        if not self.graph.enhanced:
            self.joins.basic_edge(governor, dependent)
            return BoundEdge(governor, dependent, dependent)
        edge = self.joins.add(name or "edge", "graph_edges")
        self.joins.link(edge, governor, sql.op(edge["governor"], "=", governor["node"]))
        self.joins.link(edge, dependent, sql.op(edge["node"], "=", dependent["node"]))
        return BoundEdge(governor, dependent, edge)

    def position(self, node: Table) -> exp.Expr:
        """Comparable only within a sentence."""
        return node["position" if self.graph.enhanced else "node"]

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

    def sentences(self) -> Table:
        """The match's row of `sentences`."""
        root = self.root
        if "sentences" not in root._shared:
            root._shared["sentences"] = root.joins.add("meta", "sentences")
        return root._shared["sentences"]

    def _test(self, test: Test, owner: str | BoundEdge = "") -> exp.Expr:
        left, is_number = self.term(test.term, owner, stated_only=test.operand is None)
        operator, operand = test.operator, test.operand
        if operand is None:
            return sql.is_set(left) if operator == "present" else sql.is_null(left)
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

    def number(self, term: Term, owner: str | BoundEdge = "") -> exp.Expr:
        found, is_number = self.term(term, owner)
        if is_number:
            return found
        assert isinstance(term, Feature)
        name = term.names[0]
        if term.owner != META and (
            term.owner in self.edges
            or name in features.WORD_COLUMNS
            or features.is_morphological(name)
        ):
            raise RequestError(f"{term.owner}.{name} is not a number. Compare it with = or <>.")
        return sql.cast(found, "DOUBLE", or_null=True)

    def term(
        self, term: Term, owner: str | BoundEdge = "", stated_only: bool = False
    ) -> tuple[exp.Expr, bool]:
        """A term's value, and whether that is a number."""
        if isinstance(term, Measure):
            nodes = [self.node(name) for name in term.nodes]
            if len(nodes) == 1:
                return nodes[0][term.function], True
            return self._distance(term.function, *nodes), True
        options = [self._feature(term.owner or owner, name, stated_only) for name in term.names]
        if len(options) == 1:
            return options[0]
        return sql.first_of(*(sql.cast(v, "TEXT") if number else v for v, number in options)), False

    def _distance(self, function: str, start: Table, end: Table) -> exp.Expr:
        delta = sql.op(self.position(end), "-", self.position(start))
        return delta if function == "delta" else sql.call("abs", delta)

    def _feature(
        self, owner: str | BoundEdge, name: str, stated_only: bool
    ) -> tuple[exp.Expr, bool]:
        edge = self.edges.get(owner) if isinstance(owner, str) else owner
        if edge and name in ("length", "delta"):
            return self._distance(name, edge.governor, edge.dependent), True
        if edge:
            return features.edge_feature(edge.labels, name), False
        if owner == META:
            return self._metadata(name, stated_only), False
        node = self.node(str(owner))
        if name == "__id__":
            return node["position" if self.graph.enhanced else "id"], True
        if name == "__out__":
            inner = Match(self.graph, self)
            edges = inner.joins.add("edge", "graph_edges" if self.graph.enhanced else "nodes")
            inner.joins.link(edges, node, sql.op(edges["governor"], "=", node["node"]))
            return exp.Subquery(this=inner.joins.select([exp.Count(this=exp.Star())])), True
        return features.node_feature(node, name), False

    def _metadata(self, key: str, stated_only: bool) -> exp.Expr:
        sentence = self.sentences()
        stated = features.comment(sentence, key)
        if key in features.SENTENCE_COLUMNS and not stated_only:
            return sql.first_of(stated, sentence[key])
        if key in features.CORPUS_COLUMNS and not stated_only:
            return sql.first_of(stated, self.corpus()[key])
        return stated

    def corpus(self) -> Table:
        """The match's row of `corpora`."""
        root, home = self.root, self.home
        if "corpora" not in root._shared:
            corpus = root._shared["corpora"] = root.joins.add("corpora", "corpora")
            root.joins.link(corpus, home, sql.op(corpus["corpus_id"], "=", home["corpus_id"]))
        return root._shared["corpora"]


def _number(text: str) -> int | float:
    try:
        number = float(text)
        return int(number) if number == int(number) else number
    except (ValueError, OverflowError):
        raise RequestError(f"A number is needed here, not {text}.") from None
