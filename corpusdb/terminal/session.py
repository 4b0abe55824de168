"""What the commands of one process share, and how their results and errors are shown."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, NoReturn

import click

from corpusdb.commands import Command
from corpusdb.engine.interrupts import interruptible
from corpusdb.errors import CorpusdbError, CorpusdbWarning
from corpusdb.render.output import file_format, say, say_notes, write_rows, write_to
from corpusdb.result import Result

if TYPE_CHECKING:
    from corpusdb.engine.store import Store


class Printing(NamedTuple):
    """How the user wants a command's rows."""

    format: str | None = None
    file: str | None = None
    overwrite: bool | None = False


class Session:
    """The click context's object. The shell keeps one for its whole life."""

    def __init__(self, path: str, memory_limit: str | None = None) -> None:
        self.path, self.memory_limit = path, memory_limit

    @cached_property
    def store(self) -> "Store":
        from corpusdb.engine.store import Store

        return Store(self.path, memory_limit=self.memory_limit)

    def run(self, command: Command, given: Mapping[str, object], printing: Printing) -> None:
        with interruptible():
            if not self.save(lambda: command.run(self.store, given), printing):
                self.show(command.run(self.store, given), printing.format)

    def save(self, make: Callable[[], Result], printing: Printing) -> bool:
        """Write rows to the file that the user named, if any. It is checked before the work."""
        if printing.file in (None, "-"):
            return False
        from corpusdb.formats.output import refuse_database

        path = os.path.expanduser(printing.file or "")
        refuse_database(path, self.path)
        format = file_format(path, printing.format)
        if os.path.exists(path) and not printing.overwrite:
            raise CorpusdbError(f"{path} exists already. Add --overwrite to replace it.")
        with closing(rows := make()):
            write_to(path, rows, format, bool(printing.overwrite))
        say_notes(rows)
        return True

    def show(self, rows: Result, format: str | None) -> None:
        try:
            with closing(rows):
                write_rows(rows, rows.format or format or "table", sys.stdout)
            sys.stdout.flush()
        except BrokenPipeError:
            leave_closed_pipe(0)
        say_notes(rows)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()


def leave_closed_pipe(status: int) -> NoReturn:
    """The reader, such as `head`, has had enough."""
    # Python flushes standard output once more on its way out.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


@contextmanager
def reporting(failed: Callable[[int], object]) -> Iterator[None]:
    """Print warnings and errors plainly. After an error, call `failed` with an exit status."""

    def show(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        if issubclass(category, CorpusdbWarning):
            say(f"Warning: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("always", CorpusdbWarning)
        warnings.showwarning = show
        try:
            yield
        except BrokenPipeError:
            raise
        except click.ClickException as error:
            error.show()
            failed(error.exit_code)
        except (CorpusdbError, UnicodeError) as error:
            say(f"Error: {error}")
            failed(1)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            say(f"Error: {place}{error.strerror or error}")
            failed(1)
        except MemoryError:
            say("Error: Out of memory.")
            failed(1)
        except (KeyboardInterrupt, click.Abort):
            say("Interrupted.")
            failed(130)
