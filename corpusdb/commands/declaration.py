"""What a function's signature and docstring say about the command that it is."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, TypeVar, overload

from corpusdb.commands.parameter import REQUIRED, Parameter
from corpusdb.errors import CorpusdbError, nearest

F = TypeVar("F", bound=Callable[..., Any])

DECLARED: dict[Callable[..., Any], "Command"] = {}


@dataclass(frozen=True)
class Command:
    function: Callable[..., Any]
    """It takes the store first."""
    group: str = ""
    writes: bool = False
    """Whether it may change the database."""
    python_only: bool = False
    gives: Any = None
    """The type of its `Result.value`, if Python always gets that."""

    @property
    def name(self) -> str:
        """As it is typed: `count`, `discourse mine`."""
        return f"{self.group} {self.function.__name__}".strip()

    @property
    def help(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("Examples:")[0].strip()

    @property
    def examples(self) -> list[str]:
        listed = (inspect.getdoc(self.function) or "").partition("Examples:")[2]
        return [line.strip() for line in listed.splitlines() if line.strip()]

    @property
    def returns(self) -> Any:
        return self.function.__annotations__["return"]

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """With the fields of each dataclass in its place."""
        found = []
        for each in self._signed:
            if is_dataclass(each.annotation):
                for field in fields(each.annotation):
                    default = REQUIRED if field.default is MISSING else field.default
                    found.append(Parameter.of(field.name, field.type, default, False))
            else:
                is_positional = each.kind is not each.KEYWORD_ONLY
                found.append(Parameter.of(each.name, each.annotation, each.default, is_positional))
        return {parameter.name: parameter for parameter in found}

    def run(self, store: object, given: Mapping[str, object]) -> Any:
        """Check a user's values against the declared types, and call the function."""
        for name in given.keys() - self.parameters.keys():
            hint = nearest(name, self.parameters)
            raise CorpusdbError(f"{self.name} has no option called {name}.{hint}")
        values = {name: each.accept(given.get(name)) for name, each in self.parameters.items()}
        for each in self._signed:
            if is_dataclass(shared := each.annotation) and isinstance(shared, type):
                values[each.name] = shared(**{f.name: values.pop(f.name) for f in fields(shared)})
        return self.function(store, **values)

    @cached_property
    def _signed(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())[1:]


@overload
def command(function: F, /) -> F: ...
@overload
def command(
    *, group: str = "", writes: bool = False, python_only: bool = False, gives: object = None
) -> Callable[[F], F]: ...
def command(function: Any = None, /, **about: Any) -> Any:
    """Declare a command. The function itself is left as it is, for other code to call."""

    def declare(function: F) -> F:
        DECLARED[function] = Command(function, **about)
        return function

    return declare(function) if function else declare
