"""Click commands, built from the declarations when they are first looked at."""

import sys
from collections.abc import Container
from functools import cached_property
from typing import Any

import click

from corpusdb.commands import Command, Parameter, index
from corpusdb.commands.parameter import REQUIRED
from corpusdb.render.output import FORMATS
from corpusdb.terminal.session import Printing


class Documented(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # Unwrapped, so that the examples can be pasted.
        if self.epilog:
            formatter.write(f"\nExamples:{self.epilog}\n")


class Declared(Documented):
    """Listing it costs nothing: its file is imported for its options or its help."""

    def __init__(self, entry: index.Entry) -> None:
        super().__init__(entry.name.split()[-1], short_help=entry.summary)
        self._entry = entry
        del self.params, self.help, self.epilog

    @cached_property
    def command(self) -> Command:
        return self._entry.load()

    def __getattr__(self, name: str) -> Any:
        if name not in ("params", "help", "epilog"):
            raise AttributeError(name)
        self.help = self.command.help
        self.epilog = "".join(f"\n  {example}" for example in self.command.examples)
        self.params = [made for each in self._offered for made in _click_parameters(each)]
        self.params += printing_options(self.command.parameters)
        return getattr(self, name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if error.option_name not in ("--spark", "--master"):
                raise
            said = f"`{self.command.name}` does not run on Spark: count, stats and extract do."
            raise click.UsageError(said, ctx) from None

    def invoke(self, ctx: click.Context) -> None:
        given = {each.name: _value(each, ctx.params) for each in self._offered}
        printing = {name: ctx.params.get(f"print_{name}") for name in Printing._fields}
        ctx.obj.run(self.command, given, Printing(**printing))

    @property
    def _offered(self) -> list[Parameter]:
        return [each for each in self.command.parameters.values() if not each.option.python_only]


def declared(group: str = "") -> dict[str, click.Command]:
    """The commands of a group, or of the program itself."""
    found: list[click.Command] = [
        Declared(entry)
        for entry in index.entries().values()
        if entry.name.rpartition(" ")[0] == group and not entry.python_only
    ]
    if not group:
        found += [click.Group(name, declared(name), help=h) for name, h in index.GROUPS.items()]
    return {str(command.name): command for command in found}


def printing_options(taken: Container[str] = ()) -> list[click.Parameter]:
    """Those whose names a command has not taken. Its own --replace is about the database."""
    format = click.Option(
        ["--format", "print_format"], type=click.Choice(FORMATS), help="Default: table."
    )
    file = click.Option(
        ["--output", "-o", "print_file"],
        metavar="FILE",
        help="Write the rows to a .xlsx, .csv, .tsv, .json or .txt file.",
    )
    spellings = [*["--replace"] * ("replace" not in taken), "--overwrite", "print_overwrite"]
    overwrite = click.Option(spellings, is_flag=True, help="Overwrite that file.")
    return [*[format] * ("format" not in taken), *[file, overwrite] * ("output" not in taken)]


def _click_parameters(parameter: Parameter) -> list[click.Parameter]:
    """Click only parses. What is not typed stays None, and the declaration has the defaults."""
    said, name, required = parameter.option, parameter.name, parameter.default is REQUIRED
    kind: Any = parameter.kind
    if parameter.choices:
        kind = click.Choice(parameter.choices, case_sensitive=False)
    option: dict[str, Any] = {"type": kind, "multiple": parameter.repeats, "metavar": said.metavar}
    if parameter.is_positional:
        shown = said.metavar or name.upper()
        metavar = (shown if required else f"[{shown}]") + "..." * parameter.repeats
        nargs = -1 if parameter.repeats else 1
        argument = click.Argument([name], required, type=kind, nargs=nargs, metavar=metavar)
        if not said.aliases:
            return [argument]
        spellings = [*said.aliases, f"{name}_option"]
        return [argument, click.Option(spellings, help=f"The same as {shown}.", **option)]
    flag = parameter.flag
    if kind is bool:
        flag += "" if parameter.default is False else f"/--no-{flag[2:]}"
        option = {"is_flag": True, "default": None}
    elif said.alone is not None:
        option |= {"is_flag": False, "flag_value": said.alone}
    help = said.help
    if default := said.unless_typed or (kind is not bool and not required and parameter.default):
        help += f" Default: {default}."
    help += " Repeats." * parameter.repeats
    spellings = [flag, *said.aliases, name]
    return [click.Option(spellings, required=required, help=help.strip(), **option)]


def _value(parameter: Parameter, typed: dict[str, Any]) -> Any:
    value, again = typed[parameter.name], typed.get(f"{parameter.name}_option")
    if parameter.repeats:
        return [_or_stdin(parameter, each) for each in (*value, *(again or ()))] or None
    if value is None and parameter.option.unless_typed:
        return parameter.option.unless_typed.format(**typed)
    return again if value is None else _or_stdin(parameter, value)


def _or_stdin(parameter: Parameter, value: Any) -> Any:
    if value != "-" or not parameter.option.stdin:
        return value
    # Not in the locale's encoding, which on Windows would turn être into something else.
    return sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
