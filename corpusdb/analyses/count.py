"""The `count` command."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any

from corpusdb.commands import Against, Explain, Names, Option, Spark, Unit, Where, command
from corpusdb.engine.corpora import as_list
from corpusdb.engine.source import reading_from
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.matches import Matches
from corpusdb.query.question import parse_any_key
from corpusdb.query.requests import Requests, reads_requests
from corpusdb.query.selection import explained
from corpusdb.request import syntax
from corpusdb.request.keys import UNDEFINED
from corpusdb.request.parser import parse_request
from corpusdb.result import Kind, Result

_SHARES = ["share", "share_low", "share_high"]


@command
@reads_requests
def count(
    store: Store,
    request: Requests,
    *,
    by: Annotated[
        Names, Option("KEY", "A clustering key, such as X.upos, S#V#O or '{ X << Y }'.")
    ] = (),
    per_thousand: Annotated[bool, "Add the frequency per thousand words."] = False,
    shares: Annotated[bool, "Add each value's share of the last key, with a 95% interval."] = False,
    cross: Annotated[bool, "Lay two keys out as a cross-table."] = False,
    dispersion: Annotated[bool, "Add in how many documents, or other units, each occurs."] = False,
    against: Against = None,
    min_count: Annotated[
        int | None, Option("N", "Leave out rarer values. With --against, 5 unless given.", least=1)
    ] = None,
    limit: Annotated[int | None, Option("N", "Only the first N of each corpus.", least=0)] = None,
    unit: Unit = None,
    where: Where,
    spark: Spark,
    explain: Explain = False,
) -> Result:
    """Count the matches of a Grew request, or of words.

    Examples:
      corpusdb count 'ADJ NOUN' 'NOUN ADJ' '*ment/ADV'
      corpusdb count 'pattern { X [upos=NOUN] }' --per-thousand
      corpusdb count 'pattern { N -> A; A [upos=ADJ] }' --by 'A#N' --shares
      corpusdb count 'pattern { X [Number] }' --by X.upos --by X.Number --cross
      corpusdb count NOUN --by X.lemma --split test --against rest --limit 10
    """
    keys = {name: parse_any_key(name) for name in as_list(by)}
    if against and (shares or cross or explain or spark.spark):
        raise CorpusdbError("--against does not go with --shares, --cross, --explain or --spark.")
    dispersion = dispersion or shares or bool(unit)
    if cross and (len(keys) != 2 or dispersion or per_thousand):
        raise CorpusdbError("A cross-table takes two --by keys, and holds counts only.")
    if cross and (min_count or limit is not None):
        raise CorpusdbError("A cross-table holds every count: it takes no --min-count or --limit.")
    if shares and not keys:
        raise CorpusdbError("Shares need a --by key to share the matches out.")
    scope = parse_request(str(request))
    on_sentences = [part for key in keys.values() for part in _on_sentences(key, scope)]
    if against and on_sentences and scope.nodes:
        raise CorpusdbError(
            "With --against, --by takes keys on the matched words. To compare groups of "
            "sentences, choose one with --meta KEY=VALUE and add --against rest."
        )
    groups = on_sentences * per_thousand
    with reading_from(store, spark) as source:
        matches = Matches.of(source, scope, where).by_unit(unit)
        if against:
            from corpusdb.analyses.keywords import keywords

            return keywords(matches, keys, where, against, min_count, limit)
        if explain:
            return explained(source, matches.count_query(keys))
        found = matches.count([*keys.values(), *groups])
        diagnose(matches, list(keys.values()), {corpus for corpus, *_ in found})
        words = _words(matches, groups) if per_thousand else {}
        figures: dict[str, Callable[[tuple[Any, ...]], object]] = {}
        notes: list[str] = []
        if dispersion:
            from corpusdb.analyses.dispersion import cluster_figures

            figures, notes = cluster_figures(matches, list(keys.values()), shares)
        notes += matches.parallel_edges(sum(found.values()))

    by_corpus: dict[int, list[tuple[Any, ...]]] = {}
    for (number, *values), n in found.items():
        by_corpus.setdefault(number, []).append((values[: len(keys)], n, values[len(keys) :]))
    numeric = [
        any(isinstance(group[i], int | float) for group in found) for i in range(1, len(keys) + 1)
    ]
    rows = []
    for corpus in matches.question.selection.corpora:
        clusters = sorted(by_corpus.get(corpus.id, ()), key=lambda each: _cluster_order(*each[:2]))
        clusters = clusters or [([None] * len(keys), 0, None)]
        for values, n, group in [each for each in clusters if each[1] >= (min_count or 0)][:limit]:
            named = (
                UNDEFINED if value is None and n and not is_number else value
                for value, is_number in zip(values, numeric, strict=True)
            )
            row: list[Any] = [corpus.name, *named, n]
            if per_thousand:
                size = words.get((corpus.id, *group)) if n else corpus.id in {w[0] for w in words}
                row.append(1000 * n / size if size else None)
            rows.append(row + [figure((corpus.id, *values)) for figure in figures.values()])

    behind = partial(Matches(store, matches.question).behind, keys)

    columns = ["corpus", *keys, "count", *["per_thousand"] * per_thousand, *figures]
    columns, rows = _cross_table(columns[1], rows) if cross else (columns, rows)
    kinds = {} if cross else dict.fromkeys(_SHARES, Kind.SHARE)
    return Result(columns, rows, notes=notes, kinds=kinds, behind=behind)


def _on_sentences(key: syntax.Key, scope: syntax.Request) -> Iterator[syntax.Key]:
    """The parts of a key that are the same for all the matches of a sentence."""
    if not _names_a_node(syntax.read_by(key), scope):
        yield key
    elif isinstance(key, syntax.Combined) and key.operator == ",":
        yield from (found for part in key.keys for found in _on_sentences(part, scope))


def _names_a_node(clauses: Sequence[syntax.Clause], scope: syntax.Request) -> bool:
    names = {*scope.nodes, *(c.name for c in scope.pattern if isinstance(c, syntax.Edge))}
    return any(syntax.names_in(clause) & names for clause in clauses)


def _words(matches: Matches, groups: Sequence[syntax.Key]) -> dict[tuple[Any, ...], int]:
    """By corpus and group, in the sentences that the options or the request's metadata choose."""
    chosen, selection = syntax.on_metadata(matches.question.scope), matches.question.selection
    if not (selection.subcorpus or groups or chosen.clauses):
        return {(corpus.id,): corpus.words for corpus in selection.corpora}
    return {group: words for group, (_, words) in matches.scoped(chosen).sizes(groups).items()}


def _cluster_order(values: Sequence[Any], n: int) -> list[tuple[bool, Any]]:
    """Numbers and outer keys in their own order; otherwise the commonest first."""
    order = [(value is None, value) for value in values]
    if values and isinstance(values[-1], str | None):
        order.insert(-1, (True, -n))
    return order


def _cross_table(down: str, rows: list[list[Any]]) -> tuple[list[str], list[list[Any]]]:
    across: Counter[Any] = Counter()
    table: dict[tuple[str, Any], dict[Any, int]] = {}
    for corpus, first, second, n in rows:
        table.setdefault((corpus, first), {})[second] = n
        across[second] += n
    values = [value for value, n in across.most_common() if n]
    if all(isinstance(value, int | float) for value in values):
        values.sort()
    names = (UNDEFINED if value is None else str(value) for value in values)
    return (
        [
            "corpus",
            down,
            *(f'"{n}"' if n in ("corpus", down, "total") else n for n in names),
            "total",
        ],
        [[*row, *(ns.get(v, 0) for v in values), sum(ns.values())] for row, ns in table.items()],
    )
