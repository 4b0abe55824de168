"""Commands that write reports, plots and trees."""

from typing import TYPE_CHECKING, Any

import click

from corpusdb.cli import options
from corpusdb.cli.session import command
from corpusdb.errors import CorpusdbError
from corpusdb.result import Result

if TYPE_CHECKING:
    from corpusdb.engine.store import Store

_KINDS = "path precision heatmap shares scatter clusters scores confusions tree"
_OF_TREES = ("request", "sent_id", "rank", "exception", "number")
_replace = options.flag("--replace", "Overwrite the file if there is one.")


@command()
@click.argument("study", nargs=-1)
@options.several("--corpus", "NAME", "A corpus or a glob.")
@click.option("--output", "-o", default="report.html", metavar="FILE", help="Default: report.html.")
@options.several("--experiment", "NAME", "A discourse evaluation to show.")
@click.option(
    "--compare/--no-compare",
    default=None,
    help="Recount the rules on the other corpora, or leave those corpora out.",
)
@click.option("--examples", type=int, metavar="N", help="Examples, and exceptions, for each rule.")
@_replace
def report(store: "Store", **given: Any) -> Result:
    """Write one HTML file that works offline: rules, trees, plots and comparisons.

    With no STUDY it is a grammar sketch from the whole catalog. Missing rules are extracted and
    stored. An earlier report is overwritten; any other file needs --replace.

    Examples:
      corpusdb report subject-inversion
      corpusdb report --corpus SUD_French-GSD --output french.html
      corpusdb report subject-order object-order --output typology.html
    """
    from corpusdb.render.page import report

    return report(store, **given)


@command()
@click.argument("kind", type=click.Choice(_KINDS.split()), metavar="KIND")
@click.argument("study", nargs=-1)
@click.option("--output", "-o", metavar="FILE", help="A .svg, .png or .pdf. Default: KIND.svg.")
@options.corpus
@click.option("--value", help="For a conclusion with several values, this one.")
@options.several("--join", "TABLE", "scatter: a table or CSV file to join by language.")
@click.option("--colour", "--color", metavar="COLUMN", help="scatter: colour by a joined column.")
@click.option("--system", help="confusions: this system's. Default: the most accurate.")
@options.flag("--all", "heatmap: every rule, not only the outline.")
@click.option("--request", help="tree: a match of this Grew request.")
@click.option("--sent-id", help="tree: this sentence.")
@click.option("--rank", default=1, help="tree: an example of this rule of STUDY.")
@options.flag("--exception", "tree: an exception to the rule.")
@click.option("--number", default=1, help="tree: which match, example or exception.")
@_replace
def plot(store: "Store", kind: str, output: str | None, replace: bool, **given: Any) -> Result:
    """Save a plot or a tree as SVG, PNG or PDF.

    KIND is path, precision or heatmap for a stored study's rules; shares, scatter or clusters for
    one, two or many studies across corpora; scores or confusions for a discourse experiment;
    or tree.

    Examples:
      corpusdb plot path subject-inversion --output path.pdf
      corpusdb plot scatter object-order adposition-order --join languages.csv --colour family
      corpusdb plot tree subject-inversion --rank 1 --output example.png
    """
    from corpusdb.render.plot import plot, tree

    output = output or f"{kind}.svg"
    of_trees = {name: given.pop(name) for name in _OF_TREES}
    if kind != "tree":
        plot(store, kind, **given).save(output, replace=replace)
    elif len(given["study"]) > 1:
        raise CorpusdbError("Name one study.")
    else:
        study = next(iter(given["study"]), None)
        drawn = tree(store, study=study, corpus=given["corpus"], value=given["value"], **of_trees)
        drawn.save(output, replace=replace)
    return Result(["plot", "file"], [[kind, output]])


COMMANDS = [report, plot]
