"""The `corpusdb` program."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from corpusdb.cli import compare, grammar, search, shell
from corpusdb.cli.declared import build
from corpusdb.cli.session import Session, reporting
from corpusdb.commands import index


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--db",
    envvar="CORPUSDB",
    default="corpusdb.duckdb",
    metavar="FILE",
    help="The database. Default: $CORPUSDB, else corpusdb.duckdb.",
)
@click.option(
    "--memory-limit", metavar="SIZE", help="For DuckDB, such as 4GB. Default: 80% of RAM."
)
@click.version_option(package_name="corpusdb")
@click.pass_context
def cli(context: click.Context, db: str, memory_limit: str | None) -> None:
    """Treebanks, discourse corpora and the rules learned from them, in one DuckDB file.

    Start with `corpusdb demo`. Each command's --help has examples.
    """
    if context.obj is None:
        context.obj = Session(db, memory_limit)
        context.call_on_close(context.obj.close)


for _area in (search, grammar, compare, shell):
    for _command in _area.COMMANDS:
        cli.add_command(_command)
cli.add_command(click.Group("discourse"))
for _entry in index.entries().values():
    _group: Any = cli.commands["discourse"] if " " in _entry.name else cli
    if not _entry.python_only:
        _group.add_command(build(_entry.load()))


def main() -> None:
    # Most objects here are modules that last until the end. Looking through them for cycles,
    # while importing and again on exit, would take a fifth of a quick command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Idle BLAS threads spin, on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n", write_through=False)
    with reporting(sys.exit):
        sys.exit(cli.main(standalone_mode=False))
