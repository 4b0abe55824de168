"""Commands that learn rules and show them."""

from typing import TYPE_CHECKING, Any

import click

from corpusdb.cli import options
from corpusdb.cli.session import command
from corpusdb.result import Result

if TYPE_CHECKING:
    from corpusdb.engine.store import Store

_all = options.flag("--all", "Show every rule, not only the outline.")
_value = click.option("--value", help="For a conclusion with several values, this one.")


@command()
@click.argument("study", required=False)
@click.option("--scope", metavar="S", help="A Grew request.")
@click.option("--conclusion", metavar="Q", help="Clauses, or a key such as Y.Case or S#V#O.")
@click.option("--name", help="The name to store the rules under.")
@options.corpus
@options.subcorpus
@options.flag("--pool", "Learn from the corpora together.")
@click.option("--contrast", metavar="KEY", help="Make Q the corpus, language or a metadata value.")
@options.flag("--balance", "Learn from as many occurrences of each value of Q.")
@click.option(
    "--degree", "--max-degree", "degree", type=int, help="Attributes per rule: 1, 2 (default) or 3."
)
@click.option(
    "--min-count",
    "--min-feature_occurence",
    "min_count",
    default=5,
    help="Fewest occurrences of a pattern.",
)
@options.flag("--lemmas", "Search open-class lemmas too.")
@options.flag("--weight", "Search the size of each node's subtree too.")
@options.flag("--length", "Search the length of each node's dependency too.")
@options.several("--predictor", "P", "Clauses to search as one more attribute.")
@options.several("--exclude", "REGEX", r"Attributes to leave out, such as '.*\.Gender'.")
@click.option("--held-out", metavar="NAME", help="A split or a corpus to check the rules on.")
@click.option(
    "--stability",
    default=0,
    is_flag=False,
    flag_value=50,
    metavar="[N]",
    help="Resample N (50) times.",
)
@click.option("--learner", type=click.Choice(["lasso", "tree"]), default="lasso")
@click.option("--solver", type=click.Choice(["working-set", "skglm"]), default="working-set")
@click.option("--alpha-start", type=float, help="The first λ of an even grid, as in Grex (0.1).")
@click.option("--alpha-end", type=float, help="Its last λ (0.001).")
@click.option("--alpha-num", type=int, help="Its number of steps (100).")
@click.option("--max-depth", default=12, help="Of the decision tree.")
@click.option("--seed", default=0, help="For samples and the tree.")
@options.flag("--replace", "Delete rules that answer another question under this name.")
@options.spark
@click.option(
    "--sample", type=int, metavar="N", help="With --spark, learn from at most N (200,000) matches."
)
@_all
def extract(store: "Store", **given: Any) -> Result:
    """Learn and store the rules of a study: a catalog name, or a YAML file of ours or Grex's.

    Examples:
      corpusdb extract subject-inversion
      corpusdb extract adjective-order --lemmas --held-out test --stability 50
      corpusdb extract --scope 'pattern { V -[comp:obj]-> O }' --conclusion 'O << V' --name clitics
    """
    from corpusdb.rules.extract import extract

    return extract(store, **given)


@command()
@click.argument("study", required=False)
@options.corpus
@_value
@_all
@options.flag("--outline", "Give only the outline in the other formats too.")
def rules(store: "Store", **given: Any) -> Result:
    """Show stored rules.

    Examples:
      corpusdb rules subject-inversion --all
    """
    from corpusdb.rules.rules import rules

    return rules(store, **given)


@command()
@click.argument("study")
@click.argument("rank", type=int)
@options.corpus
@_value
@options.flag("--exceptions", "Only the exceptions.")
@click.option(
    "--limit", type=int, metavar="N", help="The N shortest of each kind. A table shows 10."
)
@click.option("--context", default=0, metavar="N", help="Sentences to add on each side.")
@options.flag("--tree", "Draw each as a tree.")
def examples(store: "Store", **given: Any) -> Result:
    """Show a rule's occurrences and its exceptions.

    Examples:
      corpusdb examples subject-inversion 1
      corpusdb examples subject-inversion 2 --exceptions --tree
    """
    from corpusdb.rules.rules import examples

    return examples(store, **given)


@command()
@click.argument("name", required=False)
@click.option("--copy", metavar="PATH", help="Write the study to a new file, for editing.")
def catalog(store: "Store", **given: Any) -> Result:
    """List the ready-made studies, or show or copy one.

    Examples:
      corpusdb catalog
      corpusdb catalog adjective-order --copy my-adjectives.yaml
    """
    from corpusdb.rules.catalog import catalog

    return catalog(store, **given)


@command()
def demo(store: "Store") -> Result:
    """Load a small model-labelled French sample and learn when its subjects are inverted.

    Examples:
      corpusdb demo
    """
    from corpusdb.corpus.demo import demo

    return demo(store)


COMMANDS = [extract, rules, examples, catalog, demo]
