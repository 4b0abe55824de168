"""Commands that ask questions without training."""

import sys
from typing import TYPE_CHECKING, Any

import click

from corpusdb.cli import options
from corpusdb.cli.session import command
from corpusdb.result import Result

if TYPE_CHECKING:
    from corpusdb.engine.store import Store

_columns = click.option(
    "--columns",
    "--column",
    multiple=True,
    metavar="KEYS",
    help="Columns to add, such as X.lemma,e.label,meta.speaker. Repeats.",
)


@command()
@click.argument("request")
@options.several("--by", "KEY", "A clustering key, such as X.upos, S#V#O or '{ X << Y }'.")
@options.flag("--per-thousand", "Add the frequency per thousand words.")
@options.flag("--shares", "Add each value's share of the last key, with a 95% interval.")
@options.flag("--cross", "Lay two keys out as a cross-table.")
@options.where
@options.spark
@options.explain
def count(store: "Store", **given: Any) -> Result:
    """Count the matches of a Grew request.

    Examples:
      corpusdb count 'pattern { X [upos=NOUN] }' --per-thousand
      corpusdb count 'pattern { N -> A; A [upos=ADJ] }' --by 'A#N' --shares
      corpusdb count 'pattern { X [Number] }' --by X.upos --by X.Number --cross
    """
    from corpusdb.analyses.count import count

    return count(store, **given)


@command()
@click.argument("request")
@_columns
@click.option("--context", default=0, metavar="N", help="Sentences to add on each side.")
@click.option("--limit", type=int, metavar="N", help="Only the first N matches.")
@click.option("--sample", type=int, metavar="N", help="N random matches from each corpus.")
@click.option("--seed", default=0, help="Another seed draws another sample.")
@options.flag("--tree", "Draw each match as a tree.")
@options.flag("--conllu", "Print the matching sentences as CoNLL-U.")
@options.where
@options.explain
def find(store: "Store", **given: Any) -> Result:
    """List the matches of a request in their sentences.

    Examples:
      corpusdb find 'pattern { V -[1=subj]-> S; V << S }' --sample 10
      corpusdb find 'pattern { e: N -> A; A [upos=ADJ] }' --columns A.lemma,e.label --format csv
      corpusdb find 'pattern { N -[mod@relcl]-> V }' --limit 1 --tree
    """
    from corpusdb.analyses.find import find

    return find(store, **given)


@command()
@click.option("--scope", required=True, metavar="S", help="A Grew request.")
@click.option("--conclusion", required=True, metavar="Q", help="Clauses or blocks over S's nodes.")
@click.option("--predictor", metavar="P", help="Clauses or blocks over S's nodes.")
@options.where
@options.spark
@options.explain
def stats(store: "Store", **given: Any) -> Result:
    """Count a rule: within S, how often P brings Q.

    Examples:
      corpusdb stats --scope 'pattern { X -[1=subj]-> Y }' --conclusion 'X << Y' --predictor 'G -[mod@relcl]-> X'
    """  # noqa: E501
    from corpusdb.analyses.stats import stats

    return stats(store, **given)


@command()
@click.argument("name")
@click.argument("request")
@_columns
@options.flag("--replace", "Replace a request saved under this name.")
@options.where
def save(store: "Store", **given: Any) -> Result:
    """Save a request as a view, to join in SQL.

    Examples:
      corpusdb save subjects 'pattern { V -[1=subj]-> S }'
      corpusdb sql 'select S_upos, count(*) from subjects group by all'
    """
    from corpusdb.analyses.save import save

    return save(store, **given)


@command()
@click.argument("query")
def sql(store: "Store", query: str) -> Result:
    """Run SQL. A QUERY of - is read from standard input.

    Examples:
      corpusdb sql "select lemma, count(*) from tokens where feats['Number'] = 'Plur' group by all"
    """
    from corpusdb.engine.user_sql import sql

    return sql(store, sys.stdin.read() if query == "-" else query)


COMMANDS = [count, find, stats, save, sql]
