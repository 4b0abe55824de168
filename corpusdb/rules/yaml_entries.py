"""YAML whose mistakes are reported with their line and their key."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

import yaml

from corpusdb.errors import FormatError, RequestError, nearest
from corpusdb.formats.source import Source


@dataclass(frozen=True)
class Entry:
    """A YAML node. Nodes are only ever read as text, so no tag can build an object."""

    file: str
    key: str
    node: yaml.Node

    def mistake(self, cause: str) -> FormatError:
        where = f"{self.key}: " if self.key else ""
        return FormatError(self.file, self.node.start_mark.line + 1, where + cause)

    @property
    def is_empty(self) -> bool:
        return self.node.tag.endswith(":null")

    def text(self) -> str:
        if not self.node.tag.startswith("tag:yaml.org,2002:") or "python" in self.node.tag:
            raise self.mistake(f"{self.node.tag} is read as a YAML tag; put the value in quotes")
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.mistake("expected text; put it in quotes if it starts with { or [")
        return str(self.node.value).strip()

    def phrase(self) -> str:
        if self.is_empty or not self.text():
            raise self.mistake("expected a few words")
        return " ".join(self.text().split())

    def texts(self) -> list[str]:
        if isinstance(self.node, yaml.SequenceNode):
            return [Entry(self.file, self.key, item).text() for item in self.node.value]
        return [] if self.is_empty else [self.text()]

    def choice(self, allowed: Collection[str]) -> str:
        if (text := self.text().lower()) not in allowed:
            raise self.mistake(f"expected {' or '.join(allowed)}, not {self.text()}")
        return text

    def number(self) -> int:
        if not re.fullmatch(r"-?[0-9]{1,9}", self.text()):
            raise self.mistake(f"expected a whole number, not {self.text()}")
        return int(self.text())

    def regexes(self) -> list[str]:
        for text in self.texts():
            try:
                for part in (text, *text.split("=", 1)):
                    re.compile(part)
            except re.error as error:
                raise self.mistake(f"{text} is not a regex: {error.msg}") from None
        return self.texts()

    def checked(self, parse: Callable[[str], object], text: str | None = None) -> str:
        text = self.text() if text is None else text
        try:
            parse(text)
        except RequestError as error:
            raise self.mistake(str(error)) from None
        return text

    def mapping(
        self, allowed: Collection[str] | None = None, required: Collection[str] = ()
    ) -> "dict[str, Entry]":
        if not self.is_empty and not isinstance(self.node, yaml.MappingNode):
            raise self.mistake("expected lines of the form `key: value`")
        entries: dict[str, Entry] = {}
        merged: dict[str, Entry] = {}
        for key_node, node in [] if self.is_empty else self.node.value:
            key = Entry(self.file, self.key, key_node)
            name = key.text()
            if name == "<<" and node.start_mark.index < self.node.start_mark.index:
                merged = Entry(self.file, self.key, node).mapping(allowed)
            elif name in entries:
                raise key.mistake(f"the key {name} is given twice")
            elif allowed is not None and name not in allowed:
                hint = nearest(name, allowed) or f" The keys are {', '.join(allowed)}."
                raise key.mistake(f"unknown key {name}.{hint}")
            else:
                entries[name] = Entry(self.file, f"{self.key}.{name}".lstrip("."), node)
        entries = merged | entries
        for name in required:
            if name not in entries or entries[name].is_empty:
                raise self.mistake(f"the key {name} is missing or empty")
        return entries


def read_yaml(source: Source, is_ours: bool = False) -> Entry:
    # LibYAML is ten times as quick, but explains a user's mistakes less well.
    loader = yaml.CSafeLoader if is_ours and yaml.__with_libyaml__ else yaml.SafeLoader
    text = source.read_text()
    try:
        node = yaml.compose(text, loader)
    except yaml.MarkedYAMLError as error:
        line, cause = error.problem_mark.line + 1 if error.problem_mark else None, error.problem
        if found := re.search(r"(?m)^ *\t|^[ \w]*:?\xa0", text):
            line = text.count("\n", 0, found.start()) + 1
            cause = "a tab or a no-break space stands where YAML needs a plain space"
        elif "mapping values" in str(cause):
            cause = f"{cause}; put quotes around a value that holds a colon and a space"
        raise FormatError(source.name, line, f"not valid YAML: {cause}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise FormatError(source.name, None, f"not valid YAML: {error}") from None
    if node is None:
        raise FormatError(source.name, None, "the file is empty; a study needs a scope")
    return Entry(source.name, "", node)
