"""Commands on whole corpora."""

from typing import TYPE_CHECKING, Any

import click

from corpusdb.cli import options
from corpusdb.cli.session import command
from corpusdb.result import Result

if TYPE_CHECKING:
    from corpusdb.engine.store import Store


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
def load(store: "Store", **given: Any) -> Result:
    """Load CoNLL-U files, treebank folders or whole releases.

    A treebank folder is one corpus, and so are the train, dev and test files of one name. A
    release (a folder, .tgz or .zip) gives a corpus per treebank. The path - is standard input.
    A .csv or .tsv file about languages becomes a table, for `compare --join` and SQL.

    Examples:
      corpusdb load UD_French-GSD
      corpusdb load fieldwork/*.conllu --name Fieldwork --language bej
      corpusdb load ud-treebanks-v2.14.tgz
    """
    from corpusdb.corpus.load import load

    return load(store, **given)


@command()
@options.corpus
def corpora(store: "Store", **given: Any) -> Result:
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
def drop(store: "Store", names: tuple[str, ...], corpus: tuple[str, ...], **given: Any) -> Result:
    """Remove corpora, studies or saved requests.

    Examples:
      corpusdb drop --study subject-inversion
      corpusdb drop SUD_French-Demo --drop-results
    """
    from corpusdb.corpus.drop import drop

    return drop(store, names + corpus, **given)


@command()
@click.argument("treebank")
@click.option("--release", metavar="NUMBER", help="Such as 2.14. Default: 2.19.")
@click.option("--name", help="The corpus's name. Default: the treebank's.")
@click.option("--sha256", metavar="HEX", help="Refuse an archive with another checksum.")
@click.option("--mirror", metavar="URL", help="Ask this server instead. Default: $CORPUSDB_MIRROR.")
@click.option(
    "--cache", metavar="FOLDER", help="For the archives. Default: $CORPUSDB_CACHE, else your cache."
)
@options.flag("--replace", "Replace different data under the same name.")
@options.drop_results
@options.flag("--skip-bad", "Load the good sentences, and keep the rest in rejected_sentences.")
def fetch(store: "Store", **given: Any) -> Result:
    """Download and load a treebank, or with UD or SUD a whole release.

    Examples:
      corpusdb fetch UD_French-GSD --release 2.14
      corpusdb fetch SUD --release 2.17
    """
    from corpusdb.corpus.fetch import fetch

    return fetch(store, **{key: value for key, value in given.items() if value is not None})


@command(formats=())
@click.argument("name", required=False)
@options.corpus
@click.option("--study", metavar="NAME", help="A study's rules or matrix.")
@click.option("--table", metavar="NAME", help="A table or a view.")
@click.option("--query", metavar="SQL", help="The rows of a query.")
@click.option(
    "--format",
    "written_as",
    metavar="FORMAT",
    help="A corpus: conllu, parquet. A study: csv, grex, markdown, latex, npz, parquet. A table or "
    "query: csv, tsv, json, parquet. Default: from the output's extension, else the first.",
)
@click.option("--output", "-o", metavar="PATH", help="A file or a folder. Default: print it.")
@options.flag("--replace", "Overwrite what is there.")
def export(store: "Store", written_as: str | None, **given: Any) -> None:
    """Write out corpora, a study, a table or a query. NAME is a corpus, a study or a table.

    CoNLL-U comes back as it was loaded: as one file, or in a folder as the original files.

    Examples:
      corpusdb export SUD_French-Demo --output demo.conllu
      corpusdb export tokens --output tokens.parquet
      corpusdb export subject-inversion --format markdown
    """
    from corpusdb.corpus.export import run_export

    rows, shown_as = run_export(store, **given, format=written_as)
    click.get_current_context().obj.show(rows, shown_as)


COMMANDS = [load, fetch, corpora, export, drop]
