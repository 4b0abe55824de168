"""Where each command is declared. It is read from the source, so that nothing else is imported."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from corpusdb.commands.declaration import DECLARED, Command

GROUPS = {"discourse": "Mine, classify and predict discourse relations."}
_PACKAGE = Path(__file__).parents[1]
_DECLARATION = re.compile(r'\n@command\b(.*?)\ndef (\w+)\(.*?"""(.*?)(?:\n\n|""")', re.S)


class Entry(NamedTuple):
    name: str
    """As it is typed: `count`, `discourse mine`."""
    module: str
    summary: str
    python_only: bool

    def load(self) -> Command:
        return DECLARED[getattr(import_module(self.module), self.name.split()[-1])]


@cache
def entries() -> dict[str, Entry]:
    found = (entry for path in _PACKAGE.rglob("*.py") for entry in _entries_in(path))
    return {entry.name: entry for entry in sorted(found)}


@cache
def entry(name: str) -> Entry | None:
    # An analysis is in the file of its name, which saves reading all the others.
    likely = _PACKAGE / "analyses" / f"{name}.py"
    found = _entries_in(likely) if name.isidentifier() and likely.is_file() else ()
    return next((each for each in found if each.name == name), None) or entries().get(name)


def _entries_in(path: Path) -> Iterator[Entry]:
    for about, function, summary in _DECLARATION.findall(path.read_text("utf-8", "replace")):
        module = ".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts)
        name = " ".join([*re.findall(r'group="(\w+)"', about), function])
        yield Entry(name, module, " ".join(summary.split()), "python_only=True" in about)
