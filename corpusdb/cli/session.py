"""What the commands of one process share, and how a function becomes a command."""

import inspect
import os
import sys
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

import click

from corpusdb.engine.interrupts import interruptible
from corpusdb.errors import CorpusdbError, CorpusdbWarning
from corpusdb.render.output import FORMATS, say, say_notes, write_rows
from corpusdb.result import Result

if TYPE_CHECKING:
    from corpusdb.engine.store import Store

Handler = Callable[..., Result | None]


class Session:
    """The click context's object. The shell keeps one for its whole life."""

    def __init__(self, path: str, memory_limit: str | None = None) -> None:
        self.path, self.memory_limit = path, memory_limit

    @cached_property
    def store(self) -> "Store":
        from corpusdb.engine.store import Store

        return Store(self.path, memory_limit=self.memory_limit)

    def run(self, handler: Handler, format: str | None, options: dict[str, Any]) -> None:
        with interruptible():
            if rows := handler(self.store, **options):
                self.show(rows, format)

    def show(self, rows: Result, format: str | None) -> None:
        try:
            with reading(rows):
                write_rows(rows, rows.format or format or "table", sys.stdout)
            sys.stdout.flush()
        except BrokenPipeError:
            leave_closed_pipe(0)
        say_notes(rows)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()


@contextmanager
def reading(rows: Result) -> Iterator[None]:
    """Afterwards, end the stream of rows even if it was not read through: it holds the file."""
    try:
        yield
    finally:
        for stream in (rows.rows, rows.summary and rows.summary.rows):
            if isinstance(stream, Generator):
                stream.close()


def leave_closed_pipe(status: int) -> NoReturn:
    """The reader, such as `head`, has had enough."""
    # Python flushes standard output once more on its way out.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def command(
    name: str | None = None, *, formats: tuple[str, ...] = FORMATS
) -> Callable[[Handler], click.Command]:
    """A command that prints the rows of `handler(store, **options)`. Its docstring is the help."""

    def decorate(handler: Handler) -> click.Command:
        def callback(format: str | None = None, **options: Any) -> None:
            click.get_current_context().obj.run(handler, format, options)

        parameters = list(reversed(getattr(handler, "__click_params__", [])))
        if formats:
            parameters.append(
                click.Option(["--format"], type=click.Choice(formats), help="Default: table.")
            )
        text, _, examples = (inspect.getdoc(handler) or "").partition("Examples:")
        return Command(
            name or handler.__name__,
            callback=callback,
            params=parameters,
            help=text,
            epilog=examples,
        )

    return decorate


class Command(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # Unwrapped, so that the examples can be pasted.
        if self.epilog:
            formatter.write(f"\nExamples:{self.epilog}\n")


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
