"""A kind of node: its table, its features and its links."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from sqlglot import exp

from corpusdb.request.joins import Table
from corpusdb.request.syntax import Clause


class NodeKind(ABC):
    name: str
    opening: str
    """The keyword of the block that declares such nodes."""
    table: str
    """It has `corpus_id`, `sentence` and `node`, the word that stands for it in the tree."""
    identity: str
    """The column that tells one from another, and rises in text order."""
    place: str
    """A column that tells apart those of one sentence, whatever else was loaded."""
    view_columns: Sequence[str]
    """What a saved request holds of each node."""
    attributes: Sequence[str] = ()
    """All its features, if they are a closed list of columns."""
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
    def feature(self, node: Table, name: str) -> exp.Expr:
        """Text, or NULL where it is absent."""

    @abstractmethod
    def admit(self, clauses: Sequence[Clause], nodes: int) -> None:
        """Refuse links that such nodes do not have. `nodes` counts those declared so far."""

    @abstractmethod
    def require_tree(self) -> None:
        """Refuse if such nodes have no place in the tree."""
