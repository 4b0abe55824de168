"""Click commands, built from the declarations when they are first asked for."""

import sys
from functools import cache
from typing import Any

import click

from corpusdb.cli.session import Command as Documented
from corpusdb.commands import Command, Parameter
from corpusdb.commands.parameter import REQUIRED
from corpusdb.render.output import FORMATS


@cache
def build(command: Command) -> click.Command:
    offered = [p for p in command.parameters.values() if not p.option.python_only]
    params = [made for parameter in offered for made in _click_parameters(parameter)]
    if "format" not in command.parameters:
        params.append(click.Option(["--format"], type=click.Choice(FORMATS)))

    def callback(**typed: Any) -> None:
        given = {p.name: _value(p, typed) for p in offered}
        format = None if "format" in given else typed["format"]
        session = click.get_current_context().obj
        session.run(lambda store, **given: command.run(store, given), format, given)

    return Documented(
        command.function.__name__,
        callback=callback,
        params=params,
        help=command.help,
        epilog="".join(f"\n  {example}" for example in command.examples),
    )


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
    help = said.help + " Repeats." * parameter.repeats
    return [click.Option([flag, *said.aliases, name], required=required, help=help, **option)]


def _value(parameter: Parameter, typed: dict[str, Any]) -> Any:
    value, again = typed[parameter.name], typed.get(f"{parameter.name}_option")
    if parameter.repeats:
        return [*value, *(again or ())] or None
    if value == "-" and parameter.option.stdin:
        return sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    if value is None and parameter.option.unless_typed:
        return parameter.option.unless_typed.format(**typed)
    return again if value is None else value
