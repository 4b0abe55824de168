"""Commands on whole corpora."""

from typing import TYPE_CHECKING, Any

import click

from corpusdb.cli import options
from corpusdb.cli.session import command
from corpusdb.rows import Rows

if TYPE_CHECKING:
    from corpusdb.store.store import Store


@command()
@click.argument("paths", nargs=-1, required=True)
@click.option("--name", help="The corpus's name. Several paths then make one corpus.")
@options.flag("--replace", "Replace different data under the same name.")
@options.drop_results
@click.option("--language", metavar="CODE", help="Default: from the file and folder names.")
@click.option(
    "--scheme",
    type=click.Choice(["ud", "sud"], case_sensitive=False),
    help="Default: from the labels.",
)
@options.flag("--skip-bad", "Load the good sentences, and keep the rest in rejected_sentences.")
def load(store: "Store", **given: Any) -> Rows:
    """Load CoNLL-U files or treebank folders, one corpus each.

    Examples:
      corpusdb load UD_French-GSD
      corpusdb load fieldwork/*.conllu --name Fieldwork --language bej
    """
    from corpusdb.corpus.load import load

    return load(store, **given)


@command()
@options.corpus
def corpora(store: "Store", **given: Any) -> Rows:
    """List the corpora in the database.

    Examples:
      corpusdb corpora --format json
    """
    from corpusdb.corpus.listing import corpora

    return corpora(store, **given)


@command()
@click.argument("names", nargs=-1, metavar="[CORPUS]...")
@options.several("--corpus", "NAME", "The same as CORPUS.")
@options.several("--study", "NAME", "A study, with its rules.")
@options.several("--view", "NAME", "A saved request.")
@options.drop_results
def drop(store: "Store", names: tuple[str, ...], corpus: tuple[str, ...], **given: Any) -> Rows:
    """Remove corpora, studies or saved requests.

    Examples:
      corpusdb drop --study subject-inversion
      corpusdb drop SUD_French-Demo --drop-results
    """
    from corpusdb.corpus.drop import drop

    return drop(store, names + corpus, **given)


COMMANDS = [load, corpora, drop]
