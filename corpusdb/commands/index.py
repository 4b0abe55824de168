"""Where each command is declared. It is read from the source, so that nothing else is imported."""

import os
import re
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
    found = (entry for path in _sources() for entry in _entries_in(path))
    return {entry.name: entry for entry in sorted(found)}


@cache
def entry(name: str) -> Entry | None:
    # Most commands are in the file of their name, which saves reading all the others.
    paths = sorted(_sources(), key=lambda path: not path.endswith(f"{os.sep}{name}.py"))
    return next((each for path in paths for each in _entries_in(path) if each.name == name), None)


@cache
def _sources() -> list[str]:
    found: list[str] = []
    for folder, inner, files in os.walk(_PACKAGE):
        inner[:] = sorted(name for name in inner if name != "__pycache__")
        found += [f"{folder}{os.sep}{name}" for name in files if name.endswith(".py")]
    return found


@cache
def _entries_in(path: str) -> list[Entry]:
    with open(path, "rb", buffering=0) as file:
        source = file.read()
    if b"\n@command" not in source:
        return []
    module = ".".join(Path(path).relative_to(_PACKAGE.parent).with_suffix("").parts)
    text = source.decode("utf-8", "replace").replace("\r\n", "\n")
    return [
        Entry(
            " ".join([*re.findall(r'group="(\w+)"', about), function]),
            module,
            " ".join(summary.split()),
            "python_only=True" in about,
        )
        for about, function, summary in _DECLARATION.findall(text)
    ]
