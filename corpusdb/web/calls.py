"""A declared command with its values: read from a form, checked, run, and written out to repeat."""

import json
import os
import shlex
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass

from flask import abort, request

from corpusdb.analyses.typology.measures import HEAD_DIRECTION
from corpusdb.commands import Command, Parameter, index
from corpusdb.commands.parameter import REQUIRED
from corpusdb.engine.corpora import all_corpora, as_list
from corpusdb.engine.user_sql import only_query
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.result import Result
from corpusdb.rules.catalog import PREFIX, catalog_names
from corpusdb.rules.runs.names import stored_names
from corpusdb.web.pages import Refused, address, listed
from corpusdb.web.safety import comes_from_elsewhere
from corpusdb.web.workbench import bench

# These may write, and on a read-only database they only read.
_ALSO_READ = ("compare", "sql")
_TAKE_SQL = ("sql", "export")
_NOT_PUBLIC = ("explain", "master")
_TRUTHS = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}


@dataclass(frozen=True)
class Call:
    command: Command
    given: Mapping[str, object]

    @classmethod
    def of(cls, name: str, /, **given: object) -> "Call":
        return cls(command_named(name), {k: v for k, v in given.items() if v not in (None, [], "")})

    @classmethod
    def from_form(cls, name: str, /, **fixed: object) -> "Call":
        """With those of the request's values that name its options."""
        _refuse_unless_offered(command := command_named(name))
        parameters = command.parameters.values()
        return cls.of(name, **{each.name: _typed(each) for each in parameters} | fixed)

    def refuse_unknown(self) -> None:
        known = self.command.parameters
        for name in request.values:
            if name not in known and name != "token" and not name.startswith("_"):
                hint = nearest(name, known)
                raise CorpusdbError(f"{self.command.name} has no option called {name}.{hint}")

    @property
    def is_complete(self) -> bool:
        parameters = self.command.parameters.values()
        return all(each.name in self.given for each in parameters if each.default is REQUIRED)

    @property
    def only_reads(self) -> bool:
        """Whether an address may run it: anyone can make a browser follow a link."""
        name = self.command.name
        if name in _TAKE_SQL and "query" in self.given:
            return _is_query(str(self.given["query"])) and not self._paths()
        return (not self.command.writes or name in _ALSO_READ) and not self._paths()

    @contextmanager
    def running(self) -> Iterator[Result]:
        workbench, is_post = bench(), request.method == "POST"
        self._refuse_if_unsafe(is_post)
        if self.command.name not in _TAKE_SQL:
            store = workbench.store if is_post else workbench.reader
            with closing(result := self.command.run(store, self.given)):
                yield result
            return
        # A transaction or a setting must not outlast its page.
        with closing(workbench.own_store(read_only=not is_post)) as store:
            with closing(result := self.command.run(store, self.given)):
                yield result
            if store.user_transaction:
                raise CorpusdbError("Nothing was stored: end a transaction with COMMIT.")

    def run(self) -> Result:
        """With every row read."""
        with self.running() as result:
            result.rows = list(result.rows)
        return result

    def at(self, place: str = "commands", **more: object) -> str:
        given = {name: "off" if value is False else value for name, value in self.given.items()}
        return address(f"/{place}/{self.command.name.replace(' ', '/')}", given, **more)

    @property
    def line(self) -> str:
        places: list[str] = []
        options: list[str] = []
        for each, value in self._unusual():
            if isinstance(value, bool):
                options.append(each.flag if value else f"--no-{each.flag[2:]}")
                continue
            for one in map(str, value if isinstance(value, list) else [value]):
                places += [one] * each.is_positional
                options += [each.flag, one] * (not each.is_positional)
        # A search for `-t-il`, or SQL that opens with a comment, would pass for an option.
        has_dash = any(place.startswith("-") for place in places)
        words = [*options, "--", *places] if has_dash else places + options
        return shlex.join(["corpusdb", *self.command.name.split(), *words])

    @property
    def python(self) -> str:
        arguments = []
        for each, value in self._unusual():
            value = value[0] if isinstance(value, list) and len(value) == 1 else value
            text = repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
            arguments.append(text if each.is_positional else f"{each.name}={text}")
        return f"db.{self.command.name.replace(' ', '.')}({', '.join(arguments)})"

    def _unusual(self) -> Iterator[tuple[Parameter, object]]:
        for name, each in self.command.parameters.items():
            if (value := self.given.get(name)) not in (None, each.default):
                yield each, value

    def _refuse_if_unsafe(self, is_post: bool) -> None:
        _refuse_unless_offered(self.command)
        if bench().is_public:
            for name in [*self._paths(), *(name for name in _NOT_PUBLIC if self.given.get(name))]:
                raise Refused(
                    f"A public workbench takes no such `{name}`: it reads no file, runs no SQL, "
                    "and knows studies and corpora by their names."
                )
        if not is_post and not self.only_reads:
            raise Refused("This may write or open a file, so an address does not run it. Use POST.")
        if self.command.name in _TAKE_SQL and comes_from_elsewhere():
            raise Refused("This address came from another site. Read its SQL before you run it.")

    def _paths(self) -> list[str]:
        """The options that may have been given a file."""
        return [
            name
            for name, each in self.command.parameters.items()
            if each.names_files and name in self.given
            if not (each.is_positional and _are_names(self.given[name]))
        ]


def command_named(name: str) -> Command:
    entry = index.entry(name.replace("/", " "))
    if not entry or entry.python_only:
        abort(404, f"There is no command called {name}.{nearest(name, index.entries())}")
    return entry.load()


def _refuse_unless_offered(command: Command) -> None:
    if not is_offered(command):
        abort(403, f"This workbench is public, so it does not offer `{command.name}`.")


def is_offered(command: Command) -> bool:
    writes = command.writes and command.name not in _ALSO_READ
    return not bench().is_public or not (writes or command.name in _TAKE_SQL)


def offered_options(command: Command) -> list[Parameter]:
    return [
        each
        for each in command.parameters.values()
        if not each.option.python_only
        if not bench().is_public
        or not (each.name in _NOT_PUBLIC or (each.names_files and not each.is_positional))
    ]


def _typed(parameter: Parameter) -> object:
    """What is not of its kind stays text, for the declaration to refuse."""

    def one(text: str) -> object:
        try:
            return _TRUTHS[text.lower()] if parameter.kind is bool else parameter.kind(text)
        except (KeyError, ValueError):
            return text

    texts = [text.replace("\r\n", "\n") for text in listed(parameter.name)]
    if parameter.option.python_only or not texts:
        return None
    return list(map(one, texts)) if parameter.repeats else one(texts[-1])


def _are_names(value: object) -> bool:
    if not isinstance(value, str | list):
        return False
    store = bench().reader
    known = {*catalog_names(), *stored_names(store), *(c.name for c in all_corpora(store))}
    known |= {HEAD_DIRECTION.name, *store.column("SELECT DISTINCT experiment FROM experiments")}
    return all(
        isinstance(name, str) and name.removeprefix(PREFIX) in known and not os.path.isfile(name)
        for name in as_list(value)
    )


def _is_query(text: str) -> bool:
    try:
        return bool(only_query(text))
    except CorpusdbError:
        return False
