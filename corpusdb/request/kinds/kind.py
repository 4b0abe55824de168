"""A kind of node: its table, its features and its links."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from sqlglot import exp

from corpusdb.errors import RequestError, nearest
from corpusdb.request.joins import Graph, Table
from corpusdb.request.syntax import Clause, Edge, Feature, Values


class Link(NamedTuple):
    """An edge that is no dependency."""

    target: str
    """The name of the kind that it leads to."""
    pairs: str
    """A query for the identities `source` and `target`."""
    is_implied: bool = True
    """Whether an edge with no label takes it."""


class NodeKind(ABC):
    name: str
    opening: str
    """The keyword of a request about such nodes."""
    can_open: bool = False
    table: str
    """It has `corpus_id`, `sentence` and `node`, the word that stands for it in the tree."""
    identity: str
    """The column that tells one from another, and rises in text order."""
    place: str
    """A column that tells apart those of one sentence, whatever else was loaded."""
    marked: str = "node"
    """The column of the word or words to mark in a sentence."""
    view_columns: Sequence[str]
    """What a saved request holds of each node."""
    attributes: Sequence[str] = ()
    """Its features, if they are a closed list of columns."""
    links: ClassVar[Mapping[str, Link]] = {}
    """By label."""
    leaves_sentence: bool = True
    """Whether its links may lead to another sentence."""
    pending: ClassVar[Mapping[str, str]] = {}
    """Attributes that a corpus lacks until a command is run, with what to say of `{corpus}`."""
    corpora: str | None = None
    """A query for the corpora that have such nodes, unless all do."""
    listing: str | None = None
    """Unless it is shown as a word, a query for its identity, its `sentences`, their `marked`
    words, and then the columns to show."""
    headings: Sequence[str] = ("corpus", "sent_id")
    """The columns that say where a match is."""
    contents: Sequence[str] = ()
    """The other columns of `listing`."""

    @abstractmethod
    def claims(self, name: str, clause: Clause, graph: Graph) -> bool:
        """Whether a clause shows that a node is of this kind."""

    def feature(self, node: Table, name: str) -> tuple[exp.Expr, bool]:
        """Its value, NULL where it is absent, and whether that is a number."""
        if name == "__id__":
            return node[self.identity], True
        if name not in self.attributes:
            hint = nearest(name, self.attributes) or f" The view {self.table} lists them."
            raise RequestError(f"A {self.name} has no attribute {name}.{hint}")
        return node[name], False

    def restriction(self, node: Table) -> list[exp.Expr]:
        """What sets such nodes apart from the other rows of the table."""
        return []

    def taken_by(self, edge: Edge) -> dict[str, Link]:
        """The links that an edge clause from such a node may stand for."""
        if not (labels := labels_of(edge)):
            return {label: link for label, link in self.links.items() if link.is_implied}
        if unknown := [label for label in labels if label not in self.links]:
            known = ", ".join(self.links)
            raise RequestError(f"A {self.name} has no link {unknown[0]}. Its links are {known}.")
        return {label: self.links[label] for label in labels}


def labels_of(edge: Edge) -> Sequence[str]:
    """Those that it lists, as in `-[a|b]->`."""
    for test in edge.tests:
        is_label = test.term == Feature("", ("label",)) and test.operator == "="
        if is_label and isinstance(test.operand, Values):
            return test.operand.values
    return ()
