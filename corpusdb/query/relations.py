"""Discourse relations as a scope: `relation { R [label=causal] }`.

R is a row of `relation_attributes`. Tests and blocks on it go through the ordinary compiler.
"""

from collections.abc import Iterable, Iterator, Sequence

from sqlglot import exp

from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import CorpusdbError, RequestError, nearest, warn
from corpusdb.query.selection import Selection
from corpusdb.request import syntax
from corpusdb.request.compiler import BoundEdge, Match
from corpusdb.request.parser import RelationScope

LABELS = ("label", "orig_label", "core_label")
MARKING = ("implicit", "rel_type")
_OF_UNITS = "upos lemma rel verbform tense mood person number subject object auxiliary negated size"
ATTRIBUTES = (
    *LABELS,
    *MARKING,
    *("direction", "kind", "same_sentence", "sentences_apart"),
    *(f"unit{unit}_{name}" for unit in (1, 2) for name in _OF_UNITS.split()),
)
_ONE_NODE = "A relation scope has one node, the relation, with tests such as R [unit2_tense=Past]."


class RelationMatch(Match):
    def inner(self, clauses: tuple[syntax.Clause, ...]) -> Match:
        inner = RelationMatch(self.graph, self)
        inner.add(clauses)
        return inner

    def _declare(self, clauses: tuple[syntax.Clause, ...]) -> None:
        new = [name for name in syntax.declared_nodes(clauses) if name not in self.nodes]
        links = any(isinstance(clause, syntax.Edge | syntax.Order) for clause in clauses)
        if links or len(self.nodes) + len(new) != 1:
            raise RequestError(_ONE_NODE)
        for name in new:
            self._check_unused(name)
            self.nodes[name] = self.joins.add(name, "relation_attributes")

    def term(
        self, term: syntax.Term, owner: str | BoundEdge = "", stated_only: bool = False
    ) -> tuple[exp.Expr, bool]:
        if isinstance(term, syntax.Measure):
            raise RequestError(_ONE_NODE)
        return super().term(term, owner, stated_only)

    def _feature(
        self, owner: str | BoundEdge, name: str, stated_only: bool
    ) -> tuple[exp.Expr, bool]:
        if owner == syntax.META:
            return super()._feature(owner, name, stated_only)
        if name not in ATTRIBUTES:
            hint = nearest(name, ATTRIBUTES) or " The view relation_attributes lists them."
            raise RequestError(f"A relation has no attribute {name}.{hint}")
        return self.node(str(owner))[name], False


def match_scope(selection: Selection, scope: syntax.Request) -> Match:
    """The matches of a scope of either kind."""
    if isinstance(scope, RelationScope):
        return RelationMatch.of(selection.restrict(scope), selection.graph)
    return selection.match(scope)


def with_relations(store: Store, selection: Selection) -> Selection:
    """Unless corpora were named, those that have annotated relations."""
    having = store.column("SELECT DISTINCT corpus FROM relations WHERE source = 'annotated'")
    found = [corpus for corpus in selection.corpora if corpus.name in having]
    if not found:
        raise CorpusdbError("A relation scope needs a corpus with annotated discourse relations.")
    return selection.only(*found) if selection.is_everything else selection


def tests_of(blocks: Iterable[syntax.Block]) -> Iterator[tuple[str, syntax.Test]]:
    """Each attribute of the relation that the blocks read, with its test."""
    for test in (t for block in blocks for c in block.clauses for t in syntax.tests_in(c)):
        for term in (test.term, test.operand):
            if isinstance(term, syntax.Feature) and term.owner != syntax.META:
                yield from ((name, test) for name in term.names if name in ATTRIBUTES)


def check_relations(
    store: Store, selection: Selection, scope: syntax.Request, blocks: Sequence[syntax.Block]
) -> None:
    """Refuse to read `implicit` before it is known, and point out values that no relation has."""
    for name, test in tests_of([syntax.Block(scope.pattern), *scope.filters, *blocks]):
        found = store.rows(
            f"SELECT corpus, list(DISTINCT {name}) FILTER ({name} IS NOT NULL) "
            "FROM relation_attributes "
            f"WHERE {among('corpus_id', [each.id for each in selection.corpora])} GROUP BY corpus"
        )
        if name == "implicit" and (unmarked := [corpus for corpus, values in found if not values]):
            raise CorpusdbError(
                f"It is not yet known which relations of {unmarked[0]} are implicit. "
                f"Run `corpusdb discourse project --corpus {unmarked[0]}`."
            )
        known = sorted({value for _, values in found for value in values or ()})
        for value in test.operand.values if isinstance(test.operand, syntax.Values) else ():
            if value not in known:
                hint = nearest(value, known) or f" Values: {', '.join(known[:20]) or 'none'}."
                warn(f"No relation has {name}={value}.{hint}")
