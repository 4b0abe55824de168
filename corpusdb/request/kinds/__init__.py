"""What a node of a request can stand for."""

from corpusdb.request.kinds.kind import NodeKind
from corpusdb.request.kinds.relations import Relations
from corpusdb.request.kinds.words import Words

__all__ = ["KINDS", "WORDS", "NodeKind"]

WORDS = Words()
KINDS: dict[str, NodeKind] = {kind.opening: kind for kind in (WORDS, Relations())}
"""By the keyword that opens a request."""
