"""Write the Python methods and docs/commands.md from the declarations of the commands.

Run `python tests/command_reference.py` after changing a command's signature or docstring.
"""

import json
import re
import textwrap
from pathlib import Path
from typing import get_args

from corpusdb.commands import index
from corpusdb.commands.parameter import REQUIRED
from corpusdb.result import Result

ROOT = Path(__file__).parents[1]
METHODS = ROOT / "corpusdb/api/methods.py"
PAGE = ROOT / "docs/commands.md"

HEAD = '''\
"""The commands as methods. Written by tests/command_reference.py: edit the commands instead."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from pandas import DataFrame

{imports}

Names = str | Iterable[str] | None
File = str | PathLike[str]
Files = File | Iterable[File] | None


class Face:
    _group = ""

    def _run(self, name: str, given: dict[str, Any]) -> Any:
        raise NotImplementedError
'''
INTRODUCTION = """\
# Commands

<!-- Written by tests/command_reference.py: edit the commands instead. -->

Each command works on the command line, in [the shell](shell.md) after a dot, and in [Python](python.md) as a
method. There `--per-thousand` is `per_thousand=True`, and an option marked … takes one value or a list. On the
command line such an option repeats.

Before the command, `--db FILE` names the database (else `$CORPUSDB`, else `corpusdb.duckdb`), and
`--memory-limit 4GB` limits DuckDB. After it, `--format` and `--output` choose [how rows are written](shell.md#output-formats).
A glob in a path is expanded on every system, and nothing else is.
"""


def commands():
    return [entry.load() for entry in index.entries().values()]


def methods():
    classes = {"": "Commands"} | {group: f"{group.title()}Commands" for group in index.GROUPS}
    types = {kind for command in commands() for kind in _gives(command) if kind is not Result}
    imports = sorted(f"    from {kind.__module__} import {kind.__name__}" for kind in types)
    text = HEAD.format(imports="\n".join(imports))
    for group, name in classes.items():
        text += f"\n\nclass {name}(Face):\n" + f'    _group = "{group}"\n\n' * bool(group)
        text += "\n".join(_method(each) for each in commands() if each.group == group)
    return text


def _gives(command):
    kind = command.gives or command.returns
    return get_args(kind) or [kind]


def _returned(command):
    return " | ".join("DataFrame" if k is Result else k.__name__ for k in _gives(command))


def _method(command):
    parameters = command.parameters.values()
    named = [_signed(each) for each in parameters if not each.is_positional]
    signed = ["self", *(_signed(p) for p in parameters if p.is_positional), *["*"][: len(named)]]
    # A parameter is never split between lines.
    listed = ", ".join(each.replace(" ", "\0") for each in [*signed, *named])
    listed = _fill(listed, 8).replace("\0", " ")
    help = _in_python(command.help, command)
    paragraphs = [_fill(part, 8) for part in f'"""{help}'.split("\n\n")]
    described = [
        _fill(f"{p.name}: {_in_python(p.option.help, command)}", 12, 4)
        for p in parameters
        if p.option.help
    ]
    paragraphs += ["\n".join(["        Args:", *described])] * bool(described)
    start, end = f"    def {command.function.__name__}(", f') -> "{_returned(command)}":'
    if len(head := f"{start}{listed.strip()}{end}") > 100:
        head = f"{start}\n{listed},\n    {end}"
    docstring = "\n\n".join(paragraphs)
    docstring += '\n        """' if "\n" in docstring else '"""'
    return f'{head}\n{docstring}\n        return self._run("{command.name}", locals())\n'


def _fill(text, indent, hanging=0):
    margins = {"initial_indent": " " * indent, "subsequent_indent": " " * (indent + hanging)}
    return textwrap.fill(text, 99, break_on_hyphens=False, break_long_words=False, **margins)


def _in_python(text, command):
    """A command's own options and arguments, by their names in Python."""
    for each in command.parameters.values():
        called = rf"\b{each.name.upper()}\b" if each.is_positional else rf"{each.flag}(?![\w-])"
        text = re.sub(
            rf"(?<![\w-]){called}(?![^`]*`(?:[^`]*`[^`]*`)*[^`]*$)", f"`{each.name}`", text
        )
    return text.replace("\\", "\\\\")


def _signed(parameter):
    if parameter.takes_objects:
        kind = "File | Iterable[Any]"
    elif parameter.repeats:
        kind = "Files" if parameter.names_files else "Names"
        kind += " | Mapping[str, object]" * parameter.takes_pairs
    else:
        kind = "File" if parameter.names_files else parameter.kind.__name__
        kind = f"Literal{json.dumps(parameter.choices)}" if parameter.choices else kind
        kind += " | None" * (parameter.default is None)
    if parameter.default is REQUIRED:
        return f"{parameter.name}: {kind}"
    default = parameter.default
    return f"{parameter.name}: {kind} = {json.dumps(default) if type(default) is str else default}"


def page():
    rows = [
        f"| [`{entry.name}`](#{entry.name.replace(' ', '-')}) | {entry.summary} |"
        for entry in index.entries().values()
    ]
    contents = "\n".join(["| Command | Does |", "|---|---|", *rows])
    return "\n".join([INTRODUCTION, contents + "\n", *map(_section, commands())])


def _section(command):
    from corpusdb.api.wording import as_call

    parts = [f"## {command.name}", command.help]
    if command.writes:
        parts.append("It may change the database.")
    if command.python_only:
        parts.append(f"In Python only. It gives a `{_returned(command)}`.")
    if command.examples:
        lines = [line.removeprefix("corpusdb ") for line in command.examples]
        parts.append("```sh\n" + "\n".join(command.examples) + "\n```")
        if call := as_call(lines[0]):
            parts.append(f"```python\n{call}\n```")
    if rows := [_row(each, command) for each in command.parameters.values()]:
        parts.append("\n".join(["| Command line | Python | Meaning |", "|---|---|---|", *rows]))
    return "\n\n".join(parts) + "\n"


def _row(parameter, command):
    said = parameter.option
    value = "|".join(parameter.choices) or said.metavar or parameter.name.upper()
    if parameter.is_positional:
        typed = [value, *(f"{alias} {value}" for alias in said.aliases)]
    elif parameter.kind is bool:
        typed = [parameter.flag, *[f"--no-{parameter.flag[2:]}"] * (parameter.default is not False)]
    else:
        typed = [f"{parameter.flag} {value}", *said.aliases]
    typed = ", ".join(f"`{each}`" for each in typed) + " …" * parameter.repeats
    meaning = said.help
    if parameter.default is REQUIRED:
        meaning += " Required."
    elif parameter.default:
        meaning += f" Default: {'on' if parameter.default is True else parameter.default}."
    elif said.unless_typed:
        meaning += f" Default on the command line: {said.unless_typed}."
    cells = [
        typed * (not (command.python_only or said.python_only)),
        f"`{parameter.name}`",
        meaning,
    ]
    return "| " + " | ".join(cell.strip().replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    # The page's Python examples are read from the new methods.
    METHODS.write_text(methods(), encoding="utf-8", newline="\n")
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
