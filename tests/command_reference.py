"""Write the Python methods, docs/commands.md and the end of docs/python.md from the source.

Run `python tests/command_reference.py` after changing a command's signature or docstring.
"""

import inspect
import json
import re
import textwrap
from pathlib import Path
from typing import get_args

import corpusdb
from corpusdb.commands import Where, index
from corpusdb.commands.parameter import REQUIRED
from corpusdb.result import Result

ROOT = Path(__file__).parents[1]
METHODS = ROOT / "corpusdb/api/methods.py"
PAGE = ROOT / "docs/commands.md"
PYTHON = ROOT / "docs/python.md"
MARK = "<!-- The rest is written by tests/command_reference.py: edit the docstrings instead. -->\n"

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
command line such an option repeats. A glob in a path is expanded on every system, and nothing else is.
"""
COLUMNS = "| Command line | Python | Meaning |\n|---|---|---|"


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
    from corpusdb.cli.program import cli
    from corpusdb.terminal.declared import printing_options

    find = index.entry("find").load()
    choosing = [_row(find.parameters[name], find) for name in inspect.signature(Where).parameters]
    sections = {each.name: _section(each, choosing) for each in commands()}
    sections |= {name: _program(cli.commands[name]) for name in ("serve", "shell")}
    sections = dict(sorted(sections.items()))
    summaries = [
        f"| [`{name}`](#{name.replace(' ', '-')}) | {' '.join(parts[0].split(2 * chr(10))[0].split())} |"
        for name, parts in sections.items()
    ]
    shared = [
        "Before the command:",
        _options(cli.params),
        "After a command that prints rows, to choose [how they are written](export.md#output-formats):",
        _options(printing_options()),
        "To choose sentences:",
        "\n".join([COLUMNS, *choosing]),
    ]
    parts = [INTRODUCTION.strip(), "\n".join(["| Command | Does |", "|---|---|", *summaries])]
    for name, section in ({"Shared options": shared} | sections).items():
        parts += [f"## {name}", *section]
    return "\n\n".join(parts) + "\n"


def _program(command):
    """A command that is no method."""
    examples = textwrap.dedent(command.epilog).strip()
    return [inspect.cleandoc(command.help), f"```sh\n{examples}\n```", _options(command.params)]


def _options(options):
    rows = ["| Command line | Meaning |", "|---|---|"]
    for option in options:
        choices = "\\|".join(getattr(option.type, "choices", ()))
        value = "" if option.is_flag else f" {choices or option.metavar or option.name.upper()}"
        rows.append(f"| {', '.join(f'`{o}{value}`' for o in option.opts)} | {option.help} |")
    return "\n".join(rows)


def _section(command, choosing):
    from corpusdb.api.wording import as_call

    parts = [command.help]
    if command.writes:
        parts.append("It may change the database.")
    if command.python_only:
        parts.append(f"In Python only. It gives a `{_returned(command)}`.")
    if command.examples:
        lines = [line.removeprefix("corpusdb ") for line in command.examples]
        parts.append("```sh\n" + "\n".join(command.examples) + "\n```")
        if call := as_call(lines[0]):
            parts.append(f"```python\n{call}\n```")
    rows = [_row(each, command) for each in command.parameters.values()]
    if chooses := set(choosing) <= set(rows):
        rows = [row for row in rows if row not in choosing]
    parts += ["\n".join([COLUMNS, *rows])] * bool(rows)
    return parts + ["It takes the options that [choose sentences](#shared-options)."] * chooses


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


def python_page():
    from corpusdb.api.runs import Rule, Run
    from corpusdb.render.figures import Plot
    from corpusdb.render.trees import Tree
    from corpusdb.rules.export import Matrix

    objects = {
        corpusdb.Database: "run close",
        Run: "rule examples exceptions recount plot to_pandas",
        Rule: "examples exceptions tree recount plot",
        Matrix: "to_pandas to_arrow",
        Plot: "save svg",
        Tree: "save svg",
        corpusdb.Cancellation: "cancel",
    }
    exported = [getattr(corpusdb, name) for name in corpusdb.__all__]
    errors = [each for each in exported if isinstance(each, type) and issubclass(each, Exception)]
    assert set(exported) <= {*objects, *errors, corpusdb.connect}
    parts = ["## Objects", f"`corpusdb.{_signature(corpusdb.connect)}`: {_said(corpusdb.connect)}"]
    for kind, names in objects.items():
        members = [getattr(kind, name) for name in names.split()]
        rows = [
            f"| `{_signature(each)}` | {_gives_back(each)} | {_said(each)} |" for each in members
        ]
        table = "\n".join(["| Method | Gives | Meaning |", "|---|---|---|", *rows])
        parts += [f"### {kind.__name__}", _said(kind), table]
    errors.sort(key=lambda error: len(error.__mro__))
    rows = [f"| `{e.__name__}` | `{e.__base__.__name__}` | {_said(e)} |" for e in errors]
    parts += [
        "## Errors",
        "\n".join(["| In `corpusdb` | A kind of | Meaning |", "|---|---|---|", *rows]),
    ]
    written = PYTHON.read_text(encoding="utf-8").partition(MARK)[0]
    return written + MARK + "".join(f"\n{part}\n" for part in parts)


def _signature(function):
    signature = inspect.signature(function)
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
    ]
    return function.__name__ + str(inspect.Signature(bare))


def _gives_back(function):
    kind = inspect.signature(function).return_annotation or ""
    return re.sub(r"\w+\.", "", getattr(kind, "__name__", kind)).replace("|", "or")


def _said(documented):
    return " ".join(documented.__doc__.split("\n\n")[0].split())


if __name__ == "__main__":
    # The page's Python examples are read from the new methods.
    METHODS.write_text(methods(), encoding="utf-8", newline="\n")
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
    PYTHON.write_text(python_page(), encoding="utf-8", newline="\n")
