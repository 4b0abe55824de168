"""The `collocates` command: word sketches and collostructions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Any, Literal, NamedTuple

from sqlglot import exp

from corpusdb.commands import Option, Unit, Where, command
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError
from corpusdb.learn.association import Association, association
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.labels import Ignore, edge_tests
from corpusdb.query.matches import Matches
from corpusdb.query.requests import OneRequest, read_requests
from corpusdb.query.search import TAGS, is_plain, read_search
from corpusdb.query.selection import Selection, select
from corpusdb.query.units import Units
from corpusdb.request import build as sql
from corpusdb.request import printer, syntax
from corpusdb.request.compiler import Match
from corpusdb.request.joins import Names
from corpusdb.request.parser import parse_request
from corpusdb.request.syntax import Edge, Feature, Node, Request, Test, Values, quote
from corpusdb.result import Result

PER_RELATION, PER_SLOT = 10, 50
_MARGINS = ["slot_total", "collocate_total", "total"]
_SHOWN = ["count", "units", "log_dice", "g2", "mi", "delta_p"]
_SPELLINGS = {"lemma", "form", "textform"}


class Slot(NamedTuple):
    """A place for collocates, and all the places like it with which it is compared."""

    matches: Matches
    everywhere: Request
    node: str
    edge: str | None = None
    suffix: str = ""
    """What follows a label, in the name of a relation."""


@command
def collocates(
    store: Store,
    request: OneRequest,
    *,
    slot: Annotated[str | None, Option("NODE", "Rank the words that fill this node.")] = None,
    feature: Annotated[str, Option("NAME", "What a collocate is: lemma, form, upos…")] = "lemma",
    sort: Annotated[
        Literal["log_dice", "g2", "mi", "delta_p", "count"] | None,
        "Default: log_dice in a sketch, g2 in a slot.",
    ] = None,
    min_count: Annotated[int, Option("N", "Leave out rarer collocates.", least=1)] = 2,
    limit: Annotated[
        int | None, Option("N", "Default: 10 of each relation, or 50 in a slot.", least=0)
    ] = None,
    ignore: Ignore = None,
    unit: Unit = None,
    where: Where,
) -> Result:
    """Sketch a word by its relations, or rank the words that a construction attracts.

    Examples:
      corpusdb collocates faire/VERB
      corpusdb collocates 'ADJ NOUN' --slot X1
      corpusdb collocates 'pattern { V -[1=subj]-> S; V << S; V [upos=VERB] }' --slot V
    """
    with store.reading():
        text, notes = _read(store, request, where)
        matches = Matches.of(store, parse_request(text), where).by_unit(unit)
        scope, selection = matches.question.scope, matches.question.selection
        is_sketch = slot is None and len(scope.nodes) == 1
        slots = _relations(matches, ignore) if is_sketch else [_slot(matches, slot)]
        units = Units.of(store, selection)
        found = [
            row
            for some in selection.batches()
            for each in slots
            for row in _counted(each, some, feature, units.within(store, some), min_count)
        ]
        asked = Feature(scope.nodes[0] if is_sketch else slots[0].node, (feature,))
        diagnose(matches, [asked], {row[0] for row in found})

    names = {corpus.id: corpus.name for corpus in selection.corpora}
    columns = ["corpus", "relation", "collocate", "count", "units", *Association._fields, *_MARGINS]
    rows = (
        [names[number], relation, word, n, used_in, *association(n, *margins), *margins]
        for number, relation, word, n, used_in, *margins in found
    )
    records = Result(columns, rows).records()
    most = (PER_RELATION if is_sketch else PER_SLOT) if limit is None else limit
    kept = list(_best(records, sort or ("log_dice" if is_sketch else "g2"), most))
    if not is_sketch:
        tags = "; ".join(map(printer.clause_text, slots[0].everywhere.pattern[:-1]))
        notes.append(
            f"{slots[0].node} is compared with every word{f' that fits {tags}' * bool(tags)}."
        )
    if len(kept) < len(records) and limit is None:
        notes.append(f"These are the best {len(kept):,} of {len(records):,}: see --limit.")
    if not records:
        notes.append(f"No {feature} occurs there {min_count} times or more, which is --min-count.")
    elif units:
        notes.append(f"`units` counts {units.name()}.")

    def behind(row: Mapping[str, object], exceptions: bool) -> Matches:
        if "collocate" not in row:
            return matches.behind({}, row, exceptions)
        relation = str(row.get("relation"))
        place = slots[is_sketch and relation.endswith(slots[1].suffix)]
        keys = {"collocate": Feature(place.node, (feature,))}
        keys |= {"label": Feature(place.edge, ("label",))} if place.edge else {}
        row = {**row, "label": relation.removesuffix(place.suffix)}
        return place.matches.behind(keys, row, exceptions)

    columns = [name for name in columns if is_sketch or name != "relation"]
    shown = [*columns[: columns.index("count")], *_SHOWN]
    return Result.of(kept, columns, notes=notes, summary=Result.of(kept, shown), behind=behind)


def _read(store: Store, text: str, where: Where) -> tuple[str, list[str]]:
    """One word that is a lemma is only that: a search for `left` would also find `leave`."""
    word, *more = read_search(text) if is_plain(text) else [None]
    if word and not more and word.spellings and not word.is_exact and TAGS.issuperset(word.tags):
        corpora = among("corpus_id", [corpus.id for corpus in select(store, where).corpora])
        lemmas = f"SELECT DISTINCT lemma FROM nodes WHERE {among('lemma', word.spellings)}"
        if len(store.rows(f"{lemmas} AND {corpora}")) == len(word.spellings):
            tests = {"lemma": word.spellings, "upos": word.tags}
            inside = ", ".join(f"{k}={'|'.join(map(quote, v))}" for k, v in tests.items() if v)
            request = f"pattern {{ X [{inside}] }}"
            return request, [f"In Grew:\n  {request}"]
    asked, *others = read_requests(store, text)
    if others:
        raise CorpusdbError(f"{text} names several requests. Ask them one at a time.")
    return asked.request, list(asked.notes)


def _relations(matches: Matches, ignore: Ignore) -> list[Slot]:
    """The dependents of the one node, then its governors."""
    scope = matches.question.scope
    [word] = scope.nodes
    matches.compile().word(word)
    edges = [clause.name or "" for clause in scope.clauses if isinstance(clause, Edge)]
    taken = [*syntax.declared_nodes(tuple(scope.clauses)), *edges]
    names = Names(*(name.lower().rstrip("$") for name in taken))
    # With `$`, a node of a `with` or `without` block may be the collocate too.
    other, edge = f"{names.fresh('C')}$", names.fresh("e")
    slots = []
    for ends, suffix in (((word, other), ""), ((other, word), " of")):
        pair = (Edge(*ends, edge_tests(ignore), edge), _a_word(other), _a_word(word))
        paired = matches.scoped(scope._replace(pattern=scope.pattern + pair))
        slots.append(Slot(paired, Request(pair), other, edge, suffix))
    return slots


def _slot(matches: Matches, name: str | None) -> Slot:
    """Unless it is named, the one node whose spelling is left open."""
    scope = matches.question.scope
    if name is None:
        left = [node for node in matches.question.words if not _is_spelled(scope, node)]
        name = left[0] if len(left) == 1 else None
    if name is None or name not in scope.nodes:
        wrong = f"The request has no node {name}." if name else "Name the node to rank with --slot."
        hint = " A sketch takes one node: the others can go in a `with` block." * (not name)
        raise CorpusdbError(f"{wrong} Its nodes: {', '.join(scope.nodes) or 'none'}.{hint}")
    matches.compile().word(name)
    tags = tuple((test,) for test in _tag_tests(scope, name))
    return Slot(matches, Request((*[Node(name, (tags,))] * bool(tags), _a_word(name))), name)


def _is_spelled(scope: Request, node: str) -> bool:
    own = (c for c in scope.pattern if syntax.names_in(c) == {node})
    tests = (test for clause in own for test in syntax.tests_in(clause) if test.operator == "=")
    return any(isinstance(t.term, Feature) and _SPELLINGS & {*t.term.names} for t in tests)


def _tag_tests(scope: Request, node: str) -> Iterator[Test]:
    """Those on its UPOS that the node passes in every match."""
    tag = Feature("", ("upos",))
    for clause in scope.pattern:
        match clause:
            case Node(name, [first, *others]) if name == node:
                shared = (i[0] for i in first if not i[1:] and all(i in each for each in others))
                yield from (test for test in shared if test.term == tag)
            case Test(term, _, Values() | syntax.Regex()) if term == replace(tag, owner=node):
                yield replace(clause, term=tag)


def _a_word(name: str) -> Node:
    return Node(name, (((syntax.NOT_ANCHOR,),),))


def _counted(
    slot: Slot, selection: Selection, feature: str, units: Units, least: int
) -> list[tuple[Any, ...]]:
    """By corpus, relation and collocate: the count, its units, and the margins of its table."""

    def columns(match: Match) -> dict[str, exp.Expr]:
        label = match.value(Feature(slot.edge, ("label",))) if slot.edge else sql.value("")
        word = sql.cast(match.value(Feature(slot.node, (feature,))), "TEXT")
        return {"corpus_id": match.home["corpus_id"], "label": label, "word": word}

    def placed(match: Match) -> dict[str, exp.Expr]:
        node = match.node(slot.node)["node"]
        return columns(match) | {"node": node, "unit": units.number(match)}

    here = slot.matches.on(selection)
    store, everywhere = here.store, here.scoped(slot.everywhere)
    # A word that fills a slot in several matches is still one word.
    counted = "count(*)" if slot.edge else "count(DISTINCT node)"
    has_values = "WHERE word IS NOT NULL AND label IS NOT NULL GROUP BY corpus_id, label, word"
    return store.rows(f"""
        WITH here AS (
            SELECT corpus_id, label, word, {counted} AS k, count(DISTINCT unit) AS units,
                sum(k) OVER (PARTITION BY corpus_id, label) AS slot_total
            FROM ({sql.to_sql(here.select(placed))}) {has_values}
        ), everywhere AS (
            SELECT corpus_id, label, word, count(*) AS n,
                sum(n) OVER (PARTITION BY corpus_id, label) AS total
            FROM ({sql.to_sql(everywhere.select(columns))}) {has_values}
        )
        SELECT corpus_id, label || {literal(slot.suffix)}, word, k, units, slot_total, n, total
        FROM here JOIN everywhere USING (corpus_id, label, word) WHERE k >= {least:d}
    """)


def _best(records: list[dict[str, Any]], measure: str, most: int) -> Iterator[dict[str, Any]]:
    """The commonest relation first. G² is as high for a shunned word as for a sought one."""

    def relation(row: dict[str, Any]) -> tuple[Any, ...]:
        return row["corpus"], -row["slot_total"], row["relation"]

    def score(row: dict[str, Any]) -> tuple[Any, ...]:
        sign = -1 if measure == "g2" and row["mi"] < 0 else 1
        return -sign * (row[measure] or 0), -row["count"], row["collocate"]

    for _, rows in groupby(sorted(records, key=relation), relation):
        yield from sorted(rows, key=score)[:most]
