"""The command that compares corpora."""

from typing import TYPE_CHECKING, Any

import click

from corpusdb.cli import options
from corpusdb.cli.session import command
from corpusdb.result import Result

if TYPE_CHECKING:
    from corpusdb.engine.store import Store


@command()
@click.argument("study", nargs=-1)
@click.option("--scope", metavar="S", help="A Grew request.")
@click.option("--conclusion", metavar="Q", help="Clauses, or a key such as Y.Case or S#V#O.")
@click.option("--name", help="What to call that measure.")
@options.where
@options.flag("--rules", "Recount the study's stored rules on the other corpora, and store that.")
@options.several("--source", "NAME", "With --rules, only those learned from this corpus.")
@options.several("--join", "TABLE", "A loaded table, or a CSV file, to join by language.")
@click.option("--by", metavar="COLUMN", help="Pool by language, or by a joined column.")
@options.flag("--wide", "A column per measure; with --rules or --distances, per corpus.")
@options.flag("--distances", "Give the distance between each two corpora.")
@options.flag("--cluster", "Cluster the corpora by those distances.")
@click.option("--clusters", type=click.IntRange(1), metavar="K", help="The same, into K groups.")
@click.option(
    "--min-count", default=10, help="Fewest occurrences for a share to enter a distance (10)."
)
@options.flag("--all", "With --rules, show every rule, not only the outline.")
def compare(store: "Store", cluster: bool, clusters: int | None, **given: Any) -> Result:
    """Measure studies on every corpus, each in its own scheme, or recount their rules.

    STUDY is a catalog name, a glob, a YAML file or a stored study. Default: the whole catalog.

    Examples:
      corpusdb compare subject-order object-order --wide
      corpusdb compare object-order --join wals.csv
      corpusdb compare '*-order' --by language --cluster
      corpusdb compare subject-inversion --rules
    """
    from corpusdb.analyses.compare import compare

    return compare(store, clusters=clusters or cluster, **given)


COMMANDS = [compare]
