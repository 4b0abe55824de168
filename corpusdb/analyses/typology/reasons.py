"""Why a scope has no occurrence in a corpus, as far as its inventory can tell."""

from collections.abc import Iterator, Sequence

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.request import syntax
from corpusdb.request.parser import RelationScope
from corpusdb.request.syntax import Feature, Test, Values

NO_MATCH = "nothing matches the scope"
_UNLISTED = ("form", "lemma", "textform", "wordform", "length", "delta")
Inventory = dict[tuple[str, bool, str], set[str | None]]
"""Values by corpus, whether they are an edge's, and name."""


def why_empty(
    store: Store, scope: syntax.Request, corpora: Sequence[Corpus], also: Sequence[Test] = ()
) -> dict[int, str]:
    """By corpus id: the first label, feature or value that the scope needs and that it lacks."""
    if not corpora or isinstance(scope, RelationScope):
        return {corpus.id: "no annotated relation matches the scope" for corpus in corpora}
    required = [clause for block in scope.filters if block.holds for clause in block.clauses]
    needs = list(_needs([*scope.pattern, *required, *also]))
    inventory: Inventory = {}
    for corpus, is_edge, name, value in store.rows(
        "SELECT corpus, kind IN ('edge', 'enhanced'), name, value FROM inventory WHERE "
        f"{among('corpus', [c.name for c in corpora])} AND {among('name', {n[1] for n in needs})}"
    ):
        inventory.setdefault((corpus, is_edge, name), set()).add(value)
    return {corpus.id: next(_lacks(corpus, needs, inventory), NO_MATCH) for corpus in corpora}


def _needs(clauses: Sequence[syntax.Clause]) -> Iterator[tuple[bool, str, Sequence[str]]]:
    """What every match has: whether it is an edge's, its name, and the values that would do."""
    edges = {clause.name for clause in clauses if isinstance(clause, syntax.Edge)}
    for clause in clauses:
        if isinstance(clause, syntax.Node):
            only = clause.brackets[0] if len(clause.brackets) == 1 else ()
            tests = [item[0] for item in only if len(item) == 1]
        else:
            tests = list(syntax.tests_in(clause))
        for test in tests:
            term = test.term
            if not isinstance(term, Feature) or len(term.names) > 1 or term.owner == syntax.META:
                continue
            name = term.names[0]
            if test.operator in ("=", "present") and name not in _UNLISTED and name[:2] != "__":
                values = test.operand.values if isinstance(test.operand, Values) else ()
                yield isinstance(clause, syntax.Edge) or term.owner in edges, name, values


def _lacks(
    corpus: Corpus, needs: Sequence[tuple[bool, str, Sequence[str]]], inventory: Inventory
) -> Iterator[str]:
    for is_edge, name, values in needs:
        known = inventory.get((corpus.name, is_edge, name), set())
        if known and (not values or None in known or known.intersection(values)):
            continue
        test = f"{name}={'|'.join(values)}" if values and (known or is_edge) else name
        yield f"no edge has {test}" if is_edge else f"no word has {test}"
