"""The `find` command."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Unpack

from sqlglot import exp

from corpusdb.analyses.count import explained
from corpusdb.engine.corpora import Names, as_list
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.selection import Selection, Where, select
from corpusdb.query.sentences import conllu_of, read_sentences
from corpusdb.query.vocabulary import warn_of_unknown
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.compiler import Match
from corpusdb.request.joins import Names as UniqueNames
from corpusdb.request.keys import key_value
from corpusdb.request.parser import parse_key, parse_request
from corpusdb.result import Result

BATCH_MATCHES = 2000


def find(
    store: Store,
    request: str,
    *,
    columns: Names = None,
    context: int = 0,
    limit: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    tree: bool = False,
    conllu: bool = False,
    explain: bool = False,
    **where: Unpack[Where],
) -> Result:
    """One row per match, with its words marked in the sentence and any chosen `columns`.

    `context` adds that many sentences on each side. `sample` draws that many matches from each
    corpus. `tree` draws each match; `conllu` gives each matching sentence once.
    """
    if min(context, limit or 0, sample or 0) < 0:
        raise CorpusdbError("--context, --limit and --sample cannot be negative.")
    parsed, names = parse_request(request), split_columns(columns)
    with store.reading():
        selection = select(store, **where)
        query = _query(selection, parsed, names, limit, sample, seed)
        if explain:
            return explained(query)
        warn_of_unknown(store, selection, parsed, [parse_key(name) for name in names])
    if conllu:
        return Result(["conllu"], ([block] for block in conllu_of(store, sql.to_sql(query))))
    nodes = syntax.declared_nodes(parsed.pattern)
    rows = show_matches(store, store.stream(sql.to_sql(query)), nodes, context=context, tree=tree)
    return Result(["corpus", "sent_id", *names, "tree" if tree else "sentence"], rows)


def show_matches(
    store: Store,
    matches: Iterator[Sequence[Any]],
    names: Sequence[str],
    *,
    context: int = 0,
    tree: bool = False,
) -> Iterator[list[Any]]:
    """From (sentence, a node per name, more columns) to (corpus, sent_id, those, the sentence)."""
    with store.reading():
        while batch := list(islice(matches, BATCH_MATCHES)):
            sentences = read_sentences(store, (row[0] for row in batch))
            around = _neighbours(store, list(sentences), context) if context else {}
            for number, *rest in batch:
                sentence, nodes = sentences[number], rest[: len(names)]
                shown: str = sentence.marked(nodes, *around.get(number, ()))
                if tree:
                    shown = f"{shown}\n{sentence.tree(dict(zip(nodes, names, strict=True)))}"
                yield [sentence.corpus, sentence.sent_id, *rest[len(names) :], shown]


def split_columns(columns: Names) -> list[str]:
    """Keys, given one by one or joined by commas.

    >>> split_columns("X.lemma,length(X,Y)")
    ['X.lemma', 'length(X,Y)']
    """
    names, depth = [], 0
    for text in as_list(columns):
        names.append("")
        for character in text:
            depth += (character in "([{") - (character in ")]}")
            if character == "," and not depth:
                names.append("")
            else:
                names[-1] += character
    return list(dict.fromkeys(name.strip() for name in names if name.strip()))


def match_columns(match: Match, keys: Sequence[str]) -> dict[str, exp.Expr]:
    """A view's columns: the sentence, each node with its word, each edge's label, and the keys."""
    columns: list[tuple[str, exp.Expr]] = [
        ("corpus", match.corpus()["corpus"]),
        ("sent_id", match.sentences()["sent_id"]),
        ("sentence", match.home["sentence"]),
    ]
    for name, node in match.nodes.items():
        columns.append((name, node["node"]))
        columns += [
            (f"{name}_{column}", node[column]) for column in ("id", "form", "lemma", "upos")
        ]
    columns += [(f"{name}_label", edge.labels["deprel"]) for name, edge in match.edges.items()]
    columns += [(key, key_value(match, parse_key(key))) for key in split_columns(keys)]
    unique = UniqueNames()
    return {unique.fresh(name): value for name, value in columns}


def _query(
    selection: Selection,
    request: syntax.Request,
    keys: list[str],
    limit: int | None,
    sample: int | None,
    seed: int,
) -> exp.Select:
    match = selection.match(request)
    unique = UniqueNames("sentence")
    columns: dict[str, exp.Expr] = {"sentence": match.home["sentence"]}
    columns |= {unique.fresh(name): node["node"] for name, node in match.nodes.items()}
    columns |= {unique.fresh(key): key_value(match, parse_key(key)) for key in keys}
    draw = None if sample is None else _draw(match, seed)
    query = match.select(columns)
    if draw and sample is not None:
        query.set("qualify", exp.Qualify(this=sql.op(draw, "<=", sample)))
    query.set("order", exp.Order(expressions=[sql.value(i + 1) for i in range(len(columns))]))
    return query if limit is None else query.limit(limit, copy=False)


def _draw(match: Match, seed: int) -> exp.Expr:
    """A random rank within the corpus, which does not depend on what else was loaded."""
    sentence = match.sentences()
    places = [node["position"] for node in match.nodes.values()]
    ticket = sql.call(
        "md5", sql.call("concat_ws", " ", seed, sentence["file"], sentence["line"], *places)
    )
    return exp.Window(
        this=exp.RowNumber(),
        partition_by=[sentence["corpus_id"]],
        order=exp.Order(expressions=[ticket]),
    )


def _neighbours(store: Store, numbers: list[int], context: int) -> dict[int, tuple[str, str]]:
    """The text before and after each sentence, within its document."""
    found = store.rows(f"""
        SELECT
            s.sentence,
            string_agg(n.text, ' ' ORDER BY n.sentence) FILTER (n.sentence < s.sentence),
            string_agg(n.text, ' ' ORDER BY n.sentence) FILTER (n.sentence > s.sentence)
        FROM sentences AS s
        JOIN sentences AS n
            ON n.sentence BETWEEN s.sentence - {context:d} AND s.sentence + {context:d}
        WHERE s.sentence IN (SELECT unnest({numbers}))
            AND n.corpus_id = s.corpus_id AND n.file = s.file
            AND n.document IS NOT DISTINCT FROM s.document
        GROUP BY s.sentence
    """)
    return {number: (before or "", after or "") for number, before, after in found}
