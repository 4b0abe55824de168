"""One argument or option of a command, and the values that it accepts."""

import glob
import math
import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import KW_ONLY, dataclass
from inspect import Parameter as Signed
from itertools import chain, islice
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NoReturn, Union, get_args, get_origin

from corpusdb.errors import CorpusdbError, Wording

Names = str | Sequence[str] | None
File = str | os.PathLike[str]
Files = File | Sequence[File] | None
Pairs = Names | Mapping[str, object]
"""`key=value`, or a mapping from each key to one value or several."""

REQUIRED: Any = Signed.empty
_LARGEST = 2**63 - 1


@dataclass(frozen=True)
class Option:
    """What a type does not say. In `Annotated`, a plain string stands for `Option(help=…)`."""

    metavar: str | None = None
    help: str = ""
    _: KW_ONLY
    aliases: tuple[str, ...] = ()
    """More spellings on the command line. They let an argument be given as an option too."""
    alone: object = None
    """The value of the option when it is given with none, or as True."""
    least: float = -_LARGEST
    most: float = _LARGEST
    stdin: bool = False
    """On the command line, `-` stands for the text on standard input."""
    unless_typed: str | None = None
    """A default for the command line alone. It may name other parameters in braces."""
    python_only: bool = False


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: Any
    option: Option
    default: Any
    is_positional: bool
    kind: type
    """Of one value: bool, int, float or str."""
    choices: tuple[str, ...]
    repeats: bool
    names_files: bool
    takes_pairs: bool
    takes_objects: bool
    """From Python it also takes things that only the command can check, such as token lists."""

    @classmethod
    def of(cls, name: str, annotation: Any, default: Any, is_positional: bool) -> "Parameter":
        option = Option()
        if get_origin(annotation) is Annotated:
            annotation, *_, said = get_args(annotation)
            option = Option(help=said) if isinstance(said, str) else said
        types = _types_in(annotation)
        origins = {get_origin(each) or each for each in types}
        classes = [origin for origin in origins if isinstance(origin, type)]
        lists = {c for c in classes if issubclass(c, Iterable) and c is not str}
        known = {str, bool, int, float, NoneType, Literal, os.PathLike, *lists}
        return cls(
            name,
            annotation,
            option,
            default,
            is_positional,
            kind=next((kind for kind in (str, float, int, bool) if kind in origins), str),
            choices=tuple(c for t in types if get_origin(t) is Literal for c in get_args(t)),
            repeats=bool(lists),
            names_files=os.PathLike in origins,
            takes_pairs=Mapping in origins,
            takes_objects=bool(origins - known),
        )

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def accept(self, value: Any) -> Any:
        """The value in plain Python types: a list where the parameter repeats."""
        if value is None or value is self.default:
            if self.default is REQUIRED:
                self._refuse("is required")
            return self.default
        if not self.repeats:
            return self._one(value)
        if self.takes_pairs and isinstance(value, Mapping):
            return [f"{key}={one}" for key in value for one in self._several(value[key])] or None
        return self._several(value)

    def _several(self, value: Any) -> Any:
        # Iterating over a table or a mapping would give its column names or its keys.
        is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
        items = iter(value if is_list and getattr(value, "ndim", 1) == 1 else [value])
        if not (first := list(islice(items, 1))) and self.default != ():
            self._refuse("is empty, so it chooses nothing")
        if self.takes_objects and first and not isinstance(first[0], str | os.PathLike):
            return value if isinstance(value, Sized) else chain(first, items)
        values = [each for one in chain(first, items) for each in self._expanded(self._one(one))]
        return sorted(values) if isinstance(value, set | frozenset) else values

    def _expanded(self, value: Any) -> list[Any]:
        """The files that a glob matches. No shell does this on Windows, or in Python."""
        if not self.names_files or not isinstance(value, str) or os.path.lexists(value):
            return [value]
        # Where a name may stand too, `*-order` is a glob of names.
        is_path = self.name == "paths" or any(mark in value for mark in "./\\")
        return (sorted(glob.glob(value)) if is_path else []) or [value]

    def _one(self, value: Any) -> Any:
        if getattr(value, "ndim", None) == 0:
            value = value.item()
        if isinstance(value, bool) and self.option.alone is not None:
            return self.option.alone if value else 0
        if self.kind is str:
            return self._text(value)
        if self.kind is bool:
            if not isinstance(value, int) or value not in (0, 1):
                self._refuse("takes True or False", value)
            return bool(value)
        wanted = "a whole number" if self.kind is int else "a number"
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or not abs(value) < math.inf
        ):
            self._refuse(f"takes {wanted}", value)
        if self.kind is int and value % 1:
            self._refuse(f"takes {wanted}", value)
        if value < self.option.least:
            self._refuse(f"must be {self.option.least:,} or more", value)
        if not value <= self.option.most:
            self._refuse(f"must be {self.option.most:,} or less", value)
        return self.kind(value)

    def _text(self, value: Any) -> Any:
        if isinstance(value, os.PathLike):
            value = os.fsdecode(value)
        # A number read from a table may be a name: a speaker, a value of Person. A decimal
        # may have lost a zero, as release 2.10 would.
        elif type(value) is int or (self.takes_pairs and type(value) is float and value == value):
            value = str(value).removesuffix(".0")
        elif not isinstance(value, str):
            if self.takes_objects:
                return value
            self._refuse(f"takes {'a path' if self.names_files else 'text'}", value)
        if not value.strip() and (self.repeats or self.default is None):
            self._refuse("is empty")
        # Python hands over a byte that is not UTF-8 as half of a surrogate pair.
        is_text = value.encode(errors="replace").decode() == value
        if not is_text and not (self.names_files and os.path.exists(value)):
            self._refuse("is not UTF-8 text")
        if "\0" in value:
            self._refuse("holds a NUL character")
        if self.names_files:
            return os.path.expanduser(value)
        if self.choices:
            spellings = {choice.lower(): choice for choice in self.choices}
            if value.lower() not in spellings:
                self._refuse(f"is one of {', '.join(self.choices)}", value)
            return spellings[value.lower()]
        return str(value)

    def _refuse(self, reason: str, *value: object) -> NoReturn:
        for each in value:
            is_short = len(repr(each)) < 60 and "\n" not in repr(each)
            reason += f"; got {repr(each) if is_short else f'a {type(each).__name__}'}"
        error = ArgumentError(f"{self.name.upper() if self.is_positional else self.flag} {reason}.")
        error.name, error.reason = self.name, reason
        raise error


class ArgumentError(CorpusdbError):
    """A value that a parameter does not take. Each face has its own name for the parameter."""

    name: str
    reason: str

    def reword(self, wording: Wording) -> None:
        self.args = (f"`{self.name}` {self.reason}.",)


def checked(name: str, annotation: Any, value: object) -> Any:
    """An optional value that belongs to no command."""
    return Parameter.of(name, annotation, None, False).accept(value)


def _types_in(annotation: Any) -> list[Any]:
    """The members of a union, and the types of the items of any list among them."""
    origin = get_origin(annotation)
    inner = [each for part in get_args(annotation) if part is not ... for each in _types_in(part)]
    if origin in (Union, UnionType):
        return inner
    is_list = isinstance(origin, type) and issubclass(origin, Iterable) and origin is not Mapping
    return [annotation, *inner] if is_list else [annotation]
