"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def flag(name: str, help: str) -> Callable[[F], F]:
    return click.option(name, is_flag=True, help=help)


def several(name: str, metavar: str, help: str) -> Callable[[F], F]:
    return click.option(name, multiple=True, metavar=metavar, help=f"{help} Repeats.")


corpus: Callable[[Any], Any] = several("--corpus", "NAME", "A corpus or a glob. Default: all.")
subcorpus: Callable[[Any], Any] = together(
    several("--split", "NAME", "Only train, dev or test."),
    several("--file", "GLOB", "Only these files."),
    several("--document", "GLOB", "Only these documents."),
    several("--meta", "KEY=VALUE", "Only sentences with this metadata."),
)
where: Callable[[Any], Any] = together(
    corpus, subcorpus, flag("--enhanced", "Use Grew's graph, with enhanced edges and empty nodes.")
)
spark: Callable[[Any], Any] = together(
    several("--spark", "FOLDER", "Have Spark read this Parquet export, not the database."),
    click.option("--master", metavar="URL", help="The Spark master. Default: local[2]."),
)
explain: Callable[[Any], Any] = flag("--explain", "Print the SQL instead of running it.")
drop_results: Callable[[Any], Any] = flag(
    "--drop-results", "Also delete the rules and predictions that rest on the corpus."
)
