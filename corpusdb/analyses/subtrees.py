"""The `subtrees` command: frequent complete subtrees, as STARK lists them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

from sqlglot import exp

from corpusdb.commands import Against, Names, Option, Unit, Where, command
from corpusdb.engine.alongside import read_each
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal, script
from corpusdb.errors import CorpusdbError
from corpusdb.learn.keyness import Keyness
from corpusdb.query.batches import sentence_ranges
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.keyness import Contrast, contrasts, ranked_result
from corpusdb.query.labels import Ignore, edge_tests, listed
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.search import as_request
from corpusdb.query.selection import Selection, select
from corpusdb.query.shapes import HEAD, Branch, Notation
from corpusdb.request import build as sql
from corpusdb.request import features, printer, syntax
from corpusdb.request.compiler import MAX_NODES, Match
from corpusdb.request.parser import parse_request
from corpusdb.result import Result

_EVERY_WORD = syntax.Request((syntax.Node(HEAD, ((),)),))


@command
def subtrees(
    store: Store,
    *,
    size: Annotated[str | int, Option("N-M", "Words in a subtree: a number or a range.")] = "2-4",
    min_count: Annotated[int, Option("N", "Leave out rarer subtrees.", least=1)] = 5,
    limit: Annotated[int | None, Option("N", "Only the first N of each corpus.", least=0)] = None,
    nodes: Annotated[
        Names, Option("FEATURE", "What to show of a word, such as lemma or form. Default: upos.")
    ] = None,
    head: Annotated[
        str | None, Option("WORD", "Only under such a head: NOUN, give/VERB or VerbForm=Fin.")
    ] = None,
    free_order: Annotated[bool, "Count together subtrees that differ only in word order."] = False,
    subtypes: Annotated[bool, "Keep whole labels, such as nmod:poss and comp:obj."] = False,
    ignore: Ignore = None,
    size_with_ignored: Annotated[
        bool, "Count ignored words towards the largest size, as STARK does."
    ] = False,
    against: Against = None,
    unit: Unit = None,
    where: Where,
) -> Result:
    """List the frequent subtrees, each with its Grew request.

    A subtree is a word with all that depends on it. `A <det B` says that A is the determiner of
    B, and `A >obj B` that B is the object of A.

    Examples:
      corpusdb subtrees --size 2-4 --min-count 20
      corpusdb subtrees --head NOUN --nodes lemma --free-order --limit 10
      corpusdb subtrees --split test --against rest --limit 10
    """
    if where.enhanced:
        raise CorpusdbError("Subtrees are those of the basic tree: --enhanced does not apply.")
    if unit and not against:
        raise CorpusdbError("--unit is for the tests of --against.")
    smallest, largest = _sizes(str(size))
    notation = Notation(
        listed(nodes) or ["upos"],
        "label" if subtypes else "1",
        not free_order,
        edge_tests(ignore),
        _head(store, head),
        largest if size_with_ignored else None,
    )

    def commonest(corpus: Corpus) -> list[list[Any]]:
        with _found(store, selection.only(corpus), notation, smallest, largest):
            counts = store.rows(
                f"SELECT shape, count(*) AS n FROM subtrees_found GROUP BY shape "
                f"HAVING n >= {min_count:d} ORDER BY n DESC, min(node) LIMIT {literal(limit)}"
            )
            figures = {shape: (n,) for shape, n in counts}
            return list(_rows(store, corpus.name, notation, figures))

    rows: list[list[Any]] = []
    notes, pairs = [], dict[object, Contrast]()
    with store.reading():
        selection = replace(select(store, where), unit=unit)
        _warn_of_unknown(store, selection, notation, names_labels=ignore is not None)
        for pair in contrasts(store, where, against, selection) if against else ():
            with _found(store, pair.whole, notation, smallest, largest):
                ranked, note = pair.rank(store, "FROM subtrees_found", ["shape"], min_count, limit)
                figures = {shape: row for (shape,), row in ranked}
                rows += _rows(store, pair.corpus.name, notation, figures)
            notes.append(note)
            pairs[pair.corpus.name] = pair
        if not against:
            rows = [row for some in read_each(store, commonest, selection.corpora) for row in some]
    if not rows and limit != 0:
        notes.append(f"No such subtree occurs {min_count} times or more, which is --min-count.")
    if rows:
        notes.append(
            "Each row's Grew request is in the column `request`, which a table leaves out."
        )
    if not subtypes and any(corpus.scheme == "sud" for corpus in selection.corpora):
        notes.append("In SUD, comp stands for comp:obj, comp:aux and the rest. See --subtypes.")

    def behind(row: Mapping[str, object], exceptions: bool) -> Matches:
        if "request" not in row:
            raise CorpusdbError("Choose a row, to see the sentences that hold its subtree.")
        scope = parse_request(str(row["request"]))
        if pair := pairs.get(row["corpus"]):
            return pair.behind(store, scope, exceptions)
        return Matches(store, Question(scope, (), selection)).behind({}, row, exceptions)

    columns = ["corpus", "tree", "size", *(Keyness._fields if against else ["count"]), "request"]
    return ranked_result(columns, rows, notes=notes, behind=behind)


def _sizes(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,9})(?:\s*[-–]\s*([0-9]{1,9}))?\s*", text)
    smallest, largest = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 0 < smallest <= largest < MAX_NODES:
        raise CorpusdbError(
            f"--size takes a number or a range such as 2-4, from 1 to {MAX_NODES - 1}, not {text}."
        )
    return smallest, largest


def _head(store: Store, text: str | None) -> tuple[syntax.Clause, ...]:
    """From one word of a plain search, or from what Grew has in brackets."""
    if text is None:
        return ()
    if re.search(r"\w\s*(=|<>)|^!\w", text):
        request = f"pattern {{ {HEAD} {text if text.startswith('[') else f'[{text}]'} }}"
    else:
        request = as_request(store, text)
    if (scope := parse_request(request)).nodes != [HEAD] or scope.filters:
        raise CorpusdbError(f"--head takes one word, such as NOUN or give/VERB, not {text}.")
    return scope.pattern


def _warn_of_unknown(
    store: Store, selection: Selection, notation: Notation, names_labels: bool
) -> None:
    edge = syntax.Edge(syntax.ANY, HEAD, notation.kept)
    scope = syntax.Request((*_EVERY_WORD.pattern, *notation.head, *[edge] * names_labels))
    keys = [syntax.Feature(HEAD, (name,)) for name in notation.features]
    diagnose(Matches(store, Question(scope, (), selection)), keys)


def _word(match: Match, notation: Notation) -> dict[str, exp.Expr]:
    """The columns that make a word a `Branch`. An ignored edge leads to no governor."""
    word = match.node(HEAD)
    is_kept = [
        sql.negated(sql.among(features.edge_feature(word, test.term.names[0]), test.operand.values))
        for test in notation.kept
        if isinstance(test.term, syntax.Feature) and isinstance(test.operand, syntax.Values)
    ]
    values = (match.value(syntax.Feature(HEAD, (name,))) for name in notation.features)
    return {
        "node": word["node"],
        "governor": sql.case((sql.all_of(is_kept), word["governor"])),
        "label": features.edge_feature(word, notation.label_part),
        **{f"value{i}": sql.cast(value, "TEXT") for i, value in enumerate(values)},
    }


@contextmanager
def _found(
    store: Store, selection: Selection, notation: Notation, smallest: int, largest: int
) -> Iterator[None]:
    """Each occurrence as a row of `subtrees_found`. Batches keep the memory bounded."""

    def columns(match: Match) -> dict[str, exp.Expr]:
        word = match.node(HEAD)
        is_head = match.holds((syntax.Block(notation.head),) if notation.head else ())
        stored = {name: word[name] for name in ("sentence", "id", "descendants")}
        return {**_word(match, notation), **stored, "is_head": is_head}

    words = sql.to_sql(Matches(store, Question(_EVERY_WORD, (), selection)).select(columns))
    values = ", ".join(f"value{i}" for i in range(len(notation.features)))
    fits = f"descendants < {largest}" if notation.most_words else "true"
    grown = script(
        "subtrees.sql", smallest=smallest, largest=largest, keeps_order=notation.keeps_order
    )
    empty = "SELECT sentence, node, 0::UBIGINT AS shape FROM nodes LIMIT 0"
    with store.temporary("subtrees_found", empty):
        for first, last in sentence_ranges(store, selection.corpora):
            store.execute(
                f"INSERT INTO subtrees_found WITH words AS (SELECT *, hash({values}) AS word "
                f"FROM ({words}) WHERE sentence BETWEEN {first} AND {last} AND id > 0 AND {fits}) "
                f"FROM ({grown})"
            )
        yield


def _rows(
    store: Store, corpus: str, notation: Notation, figures: Mapping[int, Sequence[Any]]
) -> Iterator[list[Any]]:
    """Each shape is read from its first occurrence."""
    match = Match.of(_EVERY_WORD, Selection((), is_everything=True).graph)
    place = {name: match.node(HEAD)[name] for name in ("sentence", "preorder", "descendants")}
    words = sql.to_sql(match.select(_word(match, notation) | place))
    shapes = f"unnest(string_split({literal(' '.join(map(str, figures)))}, ' '))::UBIGINT"
    read = f"""
        SELECT shape, top.node, word.* EXCLUDE (sentence, preorder, descendants)
        FROM (
            SELECT shape, min(node) AS node FROM subtrees_found
            WHERE shape IN (SELECT {shapes}) GROUP BY shape
        ) JOIN nodes AS top USING (node)
        JOIN ({words}) AS word ON word.sentence = top.sentence
            AND word.preorder - top.preorder BETWEEN 0 AND top.descendants
        ORDER BY word.node
    """
    members: dict[tuple[int, int], list[Any]] = {}
    for shape, top, *word in store.rows(read) if figures else ():
        members.setdefault((shape, top), []).append(word)
    trees = {shape: _tree(top, words) for (shape, top), words in members.items()}
    for shape, row in figures.items():
        request = notation.request(tree := trees[shape])
        yield [corpus, notation.text(tree), len(request.nodes), *row, printer.request_text(request)]


def _tree(top: int, words: Sequence[Sequence[Any]]) -> Branch:
    branches = {
        node: Branch(tuple(values), label, node < (governor or 0))
        for node, governor, label, *values in words
    }
    for node, governor, *_ in words:
        if governor in branches:
            branches[governor].dependents.append(branches[node])
    return branches[top]
