"""The `corpusdb` program."""

import sys
from contextlib import closing, suppress
from typing import Any

import click

from corpusdb.commands import index
from corpusdb.commands.parameter import checked
from corpusdb.render.output import FORMATS
from corpusdb.terminal.declared import Declared, Documented, declared
from corpusdb.terminal.session import Session


class Program(click.Group):
    """It lists the commands only if it must: finding one by its name is quicker."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        del self.commands

    def __getattr__(self, name: str) -> Any:
        if name != "commands":
            raise AttributeError(name)
        self.commands = declared() | {"serve": serve, "shell": shell}
        return self.commands

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        entry = None if "commands" in vars(self) else index.entry(cmd_name)
        return Declared(entry) if entry and not entry.python_only else self.commands.get(cmd_name)


@click.group(
    cls=Program, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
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
    context.obj = Session(checked("db", str, db), checked("memory_limit", str, memory_limit))
    context.call_on_close(context.obj.close)


@click.command(
    cls=Documented,
    epilog="""
  corpusdb shell
  echo 'pattern { X [upos=NOUN] } --by X.Number' | corpusdb shell --format csv""",
)
@click.option("--format", type=click.Choice(FORMATS), help="Default: table.")
@click.pass_context
def shell(context: click.Context, format: str | None) -> None:
    """Type SQL, Grew requests and commands at a prompt.

    Piped input is a script, which stops at its first error. In the shell, .help says more.
    """
    from corpusdb.shell import builtins
    from corpusdb.shell.script import run_script
    from corpusdb.shell.session import Quit, Shell

    commands = declared() | {str(command.name): command for command in builtins.COMMANDS}
    is_interactive = sys.stdin.isatty()
    session = Shell(context.obj, commands, format=format, is_interactive=is_interactive)
    with closing(session), suppress(Quit):
        if is_interactive:
            from corpusdb.shell.prompt import converse

            converse(session)
        else:
            context.exit(run_script(session, sys.stdin.buffer, "the script"))


@click.command(
    cls=Documented,
    epilog="""
  corpusdb serve
  corpusdb serve --public --host 0.0.0.0 --port 8000""",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 8642, or any that is free."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--public", is_flag=True, help="Read-only, with limits and no token, for sharing.")
@click.option("--host", default="127.0.0.1", help="With --public, the address to listen on.")
@click.pass_obj
def serve(session: Session, port: int | None, no_browser: bool, public: bool, host: str) -> None:
    """Open the workbench in a browser.

    It searches, learns rules, compares languages and runs every other command.
    """
    from corpusdb.web import server

    server.serve(session.store, host, port, public, browser=not no_browser)
