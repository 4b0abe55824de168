"""The `shell` command."""

import sys
from contextlib import closing, suppress

import click

from corpusdb.cli.session import Command
from corpusdb.render.output import FORMATS


@click.command(
    cls=Command,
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

    program = context.find_root().command
    assert isinstance(program, click.Group)
    offered = [*program.commands.values(), *builtins.COMMANDS]
    commands = {str(command.name): command for command in offered if command is not shell}
    is_interactive = sys.stdin.isatty()
    session = Shell(context.obj, commands, format=format, is_interactive=is_interactive)
    with closing(session), suppress(Quit):
        if is_interactive:
            from corpusdb.shell.prompt import converse

            converse(session)
        else:
            context.exit(run_script(session, sys.stdin.buffer, "the script"))


COMMANDS = [shell]
