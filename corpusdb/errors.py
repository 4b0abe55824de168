"""What corpusdb raises and warns about."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Wording = Callable[[str], str]
WORDING: ContextVar[Wording] = ContextVar("WORDING", default=str)
"""Messages name the command line's options. Another face sets how to put them in its own terms."""
_COLLECTED: ContextVar[list[str] | None] = ContextVar("_COLLECTED", default=None)


class CorpusdbError(Exception):
    """Something that the user can put right. The message says what."""

    def reword(self, wording: Wording) -> None:
        if len(self.args) == 1:
            # Further lines quote the user's request or SQL.
            first, *rest = str(self).partition("\n")
            self.args = ("".join([wording(first), *rest]),)


class FormatError(CorpusdbError):
    """A file that cannot be read, with the line at fault where there is one."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.cause}"

    def reword(self, wording: Wording) -> None:
        self.cause = wording(self.cause)


class RequestError(CorpusdbError):
    """A Grew request that is malformed or cannot be run."""


class CorpusdbWarning(UserWarning):
    """A result or a file that may not be what the user meant."""


# Python shows a warning once per line of code; ours belong to each result.
warnings.filterwarnings("always", category=CorpusdbWarning, append=True)


@contextmanager
def worded(wording: Wording) -> Iterator[None]:
    """Reword warnings and errors. An object that outlives its command keeps `WORDING.get()`."""
    token = WORDING.set(wording)
    try:
        yield
    except CorpusdbError as error:
        error.reword(wording)
        raise
    finally:
        WORDING.reset(token)


@contextmanager
def collected() -> Iterator[list[str]]:
    """Gather this thread's warnings in a list, in place of showing them."""
    messages: list[str] = []
    token = _COLLECTED.set(messages)
    try:
        yield messages
    finally:
        _COLLECTED.reset(token)


def warn(message: str) -> None:
    if (messages := _COLLECTED.get()) is not None:
        return messages.append(message)
    # Point at the user's own line.
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("corpusdb.", "contextlib")):
        level, frame = level + 1, frame.f_back
    warnings.warn(WORDING.get()(message), CorpusdbWarning, stacklevel=level)


def nearest(wanted: str, known: Iterable[str]) -> str:
    """A sentence naming the known names most like a mistaken one, or nothing.

    >>> nearest("Noun", ["NOUN", "VERB"])
    ' Nearest: NOUN.'
    """
    from difflib import get_close_matches

    spellings: dict[str, list[str]] = {}
    for name in known:
        spellings.setdefault(name.casefold(), []).append(name)
    close = get_close_matches(wanted.casefold(), spellings, n=3, cutoff=0.6)
    names = [name for folded in close for name in spellings[folded]]
    return f" Nearest: {', '.join(names)}." if names else ""
