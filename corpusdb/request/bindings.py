"""The nodes and edges that a request has named, and the value of a term on them."""

from abc import ABC, abstractmethod
from collections import ChainMap
from dataclasses import dataclass
from typing import Self

from sqlglot import exp, parse_one

from corpusdb.errors import RequestError
from corpusdb.request import build as sql
from corpusdb.request import features, syntax
from corpusdb.request.implied import Implied
from corpusdb.request.joins import STORED_COLUMNS, Graph, Joins, Names, Table
from corpusdb.request.kinds import WORDS, NodeKind
from corpusdb.request.syntax import META, Derived, Feature, Measure, Term


@dataclass(frozen=True)
class BoundEdge:
    """In the basic tree `labels` is the dependent's own row."""

    governor: Table
    dependent: Table
    labels: Table


class Bindings(ABC):
    """A block has Bindings inside the `outer` ones, whose names it sees."""

    def __init__(self, graph: Graph, outer: Self | None = None) -> None:
        self.graph = graph
        self.root: Self = outer.root if outer else self
        self.nodes: ChainMap[str, Table] = outer.nodes.new_child() if outer else ChainMap()
        self.kinds: ChainMap[str, NodeKind] = outer.kinds.new_child() if outer else ChainMap()
        self.edges: ChainMap[str, BoundEdge] = outer.edges.new_child() if outer else ChainMap()
        self.joins: Joins = (
            Joins(graph, outer.joins.names, outer.home)
            if outer
            else Joins(graph, Names(*STORED_COLUMNS))
        )
        self._said: list[syntax.Clause] = outer._said if outer else []
        self.implied = Implied(())
        self._shared: dict[str, Table] = {}

    def nested(self) -> Self:
        return type(self)(self.graph, self)

    @abstractmethod
    def holds(self, condition: syntax.Condition) -> exp.Expr:
        """Whether a match would pass these `with` and `without` blocks. Never NULL."""

    @abstractmethod
    def passes(self, edge: BoundEdge, tests: tuple[syntax.Test, ...]) -> list[exp.Expr]:
        """The conditions for an edge to pass these tests."""

    @abstractmethod
    def value(self, key: syntax.Key) -> exp.Expr:
        """A key's value: a number or a text, and NULL where the match has none."""

    @property
    def home(self) -> Table:
        """A table to read `sentence` and `corpus_id` from."""
        tables = self.root.joins.tables
        return tables[0] if tables else self.sentences()

    def select(self, columns: sql.Columns) -> exp.Select:
        """One row per match. Nothing can be asked afterwards."""
        assert self.home
        return self.joins.select(columns)

    def node(self, name: str) -> Table:
        if name in self.edges:
            raise RequestError(f"{name} is an edge, and a node is needed here.")
        if name not in self.nodes:
            known = f" The nodes are {', '.join(self.nodes)}." if self.nodes else ""
            raise RequestError(f"{name} is not declared: add `{name} []` or an edge.{known}")
        return self.nodes[name]

    def identities(self) -> list[exp.Expr]:
        """What tells one match from another, parallel edges aside."""
        return [node[self.kinds[name].identity] for name, node in self.nodes.items()] or [
            self.home["sentence"]
        ]

    def word(self, name: str) -> Table:
        """A node that must stand in the tree."""
        node, kind = self.node(name), self.kinds[name]
        if kind is not WORDS:
            raise RequestError(
                f"{name} is a {kind.name}, and a word is needed here. "
                f"Its links are {', '.join(kind.links)}."
            )
        return node

    def join_link(self, clause: syntax.Edge) -> BoundEdge:
        """An edge from a node that is no word."""
        kind, target = self.kinds[clause.governor], self.kinds[clause.dependent]
        governor, dependent = self.node(clause.governor), self.node(clause.dependent)
        pairs = " UNION ALL ".join(
            f"SELECT source, target, '{label}' AS deprel FROM ({link.pairs}) AS pairs"
            for label, link in kind.taken_by(clause).items()
        )
        edge = self.joins.add(clause.name or "link", parse_one(pairs, dialect="duckdb"), False)
        self.joins.bridge(governor, edge, sql.op(edge["source"], "=", governor[kind.identity]))
        self.joins.bridge(edge, dependent, sql.op(edge["target"], "=", dependent[target.identity]))
        return BoundEdge(governor, dependent, edge)

    def join_edge(self, governor: Table, dependent: Table, name: str | None = None) -> BoundEdge:
        if not self.graph.enhanced:
            self.joins.basic_edge(governor, dependent)
            return BoundEdge(governor, dependent, dependent)
        edge = self.joins.add(name or "edge", "graph_edges")
        self.joins.link(edge, governor, sql.op(edge["governor"], "=", governor["node"]))
        self.joins.link(edge, dependent, sql.op(edge["node"], "=", dependent["node"]))
        return BoundEdge(governor, dependent, edge)

    def position(self, node: Table) -> exp.Expr:
        """Comparable only within a sentence, unless links lead out of it."""
        if self.graph.enhanced and self.joins.names.leave_sentence:
            return sql.op(sql.op(node["sentence"], "*", 1_000_000), "+", node["position"])
        return node["position" if self.graph.enhanced else "node"]

    def sentences(self) -> Table:
        """The match's row of `sentences`."""
        root = self.root
        if "sentences" not in root._shared:
            root._shared["sentences"] = root.joins.add("meta", "sentences")
        return root._shared["sentences"]

    def number(self, term: Term, owner: str | BoundEdge = "") -> exp.Expr:
        found, is_number = self.term(term, owner)
        if is_number:
            return found
        if isinstance(term, Feature) and term.owner != META:
            name = term.names[0]
            is_tag = name in features.WORD_COLUMNS or features.is_morphological(name)
            if is_tag or (term.owner in self.edges and name not in ("level", "weight")):
                raise RequestError(f"{term.owner}.{name} is not a number. Compare it with = or <>.")
        return sql.cast(found, "DOUBLE", or_null=True)

    def term(
        self, term: Term, owner: str | BoundEdge = "", stated_only: bool = False
    ) -> tuple[exp.Expr, bool]:
        """A term's value, and whether that is a number."""
        if isinstance(term, Derived):
            return self.value(term.key), syntax.is_numeric(term.key)
        if isinstance(term, Measure):
            nodes = [self.word(name) for name in term.nodes]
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
        if (kind := self.kinds[str(owner)]) is not WORDS:
            return kind.feature(node, name)
        if name == "__id__":
            return node["position" if self.graph.enhanced else "id"], True
        if name == "__out__":
            inner = self.nested()
            edges = inner.joins.add("edge", "graph_edges" if self.graph.enhanced else "nodes")
            inner.joins.link(edges, node, sql.op(edges["governor"], "=", node["node"]))
            return exp.Subquery(this=inner.joins.select([exp.Count(this=exp.Star())])), True
        return kind.feature(node, name)

    def _metadata(self, key: str, stated_only: bool) -> exp.Expr:
        sentence = self.sentences()
        if key in features.GREW_NAMES:
            return sentence[features.GREW_NAMES[key]]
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
            corpus = root._shared["corpora"] = root.joins.add("corpora", "corpora", False)
            root.joins.link(corpus, home, sql.op(corpus["corpus_id"], "=", home["corpus_id"]))
        return root._shared["corpora"]
