"""Discourse relations as a scope: `relation { R [label=causal] }`.

R is a row of `relation_attributes`. Tests and blocks on it go through the ordinary compiler.
"""

from collections.abc import Iterable, Iterator, Sequence

from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import CorpusdbError, nearest, warn
from corpusdb.query.selection import Selection
from corpusdb.request import syntax
from corpusdb.request.compiler import Match
from corpusdb.request.kinds import relations as kind

LABELS, MARKING, ATTRIBUTES = kind.LABELS, kind.MARKING, kind.Relations.attributes


def match_scope(selection: Selection, scope: syntax.Request) -> Match:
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
