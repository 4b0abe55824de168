"""The shell's state, and how it runs one statement and shows the result."""

import io
import os
import re
import shutil
import sys
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import cast

import click

from corpusdb.commands import Command
from corpusdb.engine.interrupts import interruptible
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.render.output import say, say_notes, screen_of, write_rows
from corpusdb.result import Result, how_many
from corpusdb.shell import statements
from corpusdb.shell.answers import Answer
from corpusdb.shell.redirect import Redirection
from corpusdb.shell.statements import Statement
from corpusdb.terminal.session import Printing, Session, leave_closed_pipe, reporting

# As `kill -PIPE` gives. The rest of the script has not run, so this is no success.
CLOSED_PIPE = 141
_CLAUSE = re.compile(r"(?!select\b)\w+\s*(?:-\[|->|\[|\{)", re.I)
_ALIASES = {"exit": "quit", "q": "quit", "mode": "format"}


class Quit(Exception):
    """The user asks to leave."""


class Shell(Session):
    def __init__(
        self,
        session: Session,
        commands: dict[str, click.Command],
        *,
        format: str | None,
        is_interactive: bool,
    ) -> None:
        super().__init__(session.path, session.memory_limit)
        self.commands, self.format, self.is_interactive = commands, format, is_interactive
        self.corpora: tuple[str, ...] = ()
        """Names or globs: the default for --corpus."""
        self.timer = self.pager = is_interactive
        self.output = Redirection(self.path)
        self.scripts: list[str] = []
        """The files that `.read` is running."""
        self.question: Answer | None = None
        """The last count, statistics or rules."""
        self.sentences: Answer | None = None
        """The sentences shown since."""
        self._request = ""
        self._started = 0.0
        self._footer = ""

    @property
    def in_transaction(self) -> bool:
        return "store" in vars(self) and self.store.user_transaction

    def execute(self, statement: Statement) -> int:
        """Run a statement, report any error, and give an exit status."""
        failures: list[int] = []
        self._started, self._footer = time.perf_counter(), ""
        try:
            with reporting(failures.append):
                try:
                    with interruptible():
                        self._dispatch(statement)
                except click.exceptions.Exit as end:
                    failures += [end.exit_code] if end.exit_code else []
                finally:
                    self._rest()
                sys.stdout.flush()
        except BrokenPipeError:
            leave_closed_pipe(CLOSED_PIPE)
        except Quit:
            raise
        except Exception as error:
            # A fault of ours must not cost the user their temporary tables or their transaction.
            say(f"Internal error: {type(error).__name__}: {error}")
            return 1
        if failures and statement.kind == "sql" and _CLAUSE.match(statement.text):
            say("That was read as SQL. A Grew request is written pattern { … }.")
        if self._footer and not failures:
            print(screen_of(sys.stderr).paint(self._footer, "2"), file=sys.stderr)
        self._footer = ""
        return failures[0] if failures else 0

    def invoke(self, name: str, arguments: list[str]) -> None:
        """Run a command as the command line would, with this shell as its session."""
        command = self.command(name)
        with command.make_context(
            f".{command.name}",
            arguments,
            obj=self,
            help_option_names=["-h", "--help"],
            max_content_width=100,
        ) as context:
            command.invoke(context)

    def command(self, name: str) -> click.Command:
        name = name.removeprefix(".")
        if command := self.commands.get(name) or self.commands.get(_ALIASES.get(name, "")):
            return command
        hint = nearest(f".{name}", (f".{known}" for known in self.commands))
        raise CorpusdbError(f"There is no command .{name}.{hint or ' .help lists them.'}")

    def run(self, command: Command, given: Mapping[str, object], printing: Printing) -> None:
        # `.use` does not narrow, or widen, a command that names its input or that removes it.
        inputs = ["corpus", "paths", "query", "table", *["name"] * (command.name == "export")]
        if self.corpora and "corpus" in given and command.name != "drop":
            given = given if any(map(given.get, inputs)) else {**given, "corpus": self.corpora}
        is_saved = self.save(lambda: command.run(self.store, given), printing)
        if is_saved:
            # Or `.show 2` would mean a row of an earlier result.
            self.question = self.sentences = None
        rows = Result([], []) if is_saved else command.run(self.store, given)
        if rows.written is not None or not (rows.columns or rows.notes):
            self._stop_clock(rows.written)
        else:
            self.answer(Answer.of(self.store, command, given, rows), printing.format)
        if command.name == "count":
            self._request = cast(list[str], given["request"])[-1]

    def answer(self, answer: Answer, format: str | None) -> None:
        """Show rows, and remember them for `.show` and `.tree`."""
        with closing(answer.rows):
            is_table = self._format(answer.rows, format) == "table"
            numbered = self.is_interactive and is_table and not self.output.path
            self.show(answer.watch(is_table=is_table, numbered=numbered), format, answer)
        if answer.trees:
            self.sentences = answer
        elif answer.behind:
            self.question, self.sentences = answer, None

    def show(self, rows: Result, format: str | None, answer: Answer | None = None) -> None:
        format = self._format(rows, format)
        stream = self.output.file or sys.stdout
        screen = screen_of(stream)
        # A table is laid out before it is paged, so that the file is free while the user reads.
        page = io.StringIO() if screen.width and format == "table" else None
        with closing(rows):
            if self.output.workbook and rows.columns:
                self.output.workbook.add(rows)
            else:
                write_rows(rows, format, page or stream, screen)
        self._rest()
        if answer:
            self._stop_clock(answer.count if rows.columns else None)
        if page:
            self.page(page.getvalue())
        stream.flush()
        say_notes(rows)

    def page(self, text: str) -> None:
        if self.pager and text.count("\n") > shutil.get_terminal_size().lines - 2:
            # Keep the colours, and leave the text on the screen afterwards.
            os.environ.setdefault("LESS", "FRX")
            with suppress(BrokenPipeError, KeyboardInterrupt):
                click.echo_via_pager(text.removesuffix("\n"), color=True)
        else:
            sys.stdout.write(text)

    def close(self) -> None:
        if self.in_transaction:
            say("Warning: The open transaction was rolled back.")
        try:
            self.output.close()
        finally:
            super().close()

    def _dispatch(self, statement: Statement) -> None:
        if statement.kind == "sql":
            self.invoke("sql", ["--", statement.text])
            return
        given = statements.arguments(statement.text)
        if statement.kind == "request":
            request, *options = given
            if statements.begins_filter(request):
                if not self._request:
                    raise CorpusdbError("This block narrows a request. Start with pattern { … }.")
                from corpusdb.query.requests import read_requests

                request = f"{read_requests(self.store, self._request)[-1].request}\n{request}"
            self.invoke("count", [request, *options])
            return
        name, *rest = given[1:] or ["help"] if given[0] == "corpusdb" else given
        self.invoke(name, rest)

    def _format(self, rows: Result, asked: str | None) -> str:
        if self.output.workbook:
            return "xlsx"
        return rows.format or asked or self.output.format or self.format or "table"

    def _rest(self) -> None:
        # A script's next statement comes at once, and finds the file still open.
        if self.is_interactive and "store" in vars(self):
            self.store.rest()

    def _stop_clock(self, count: int | None) -> None:
        if self.timer:
            rows = "" if count is None else f"{how_many(count, 'rows')}, "
            self._footer = f"{rows}{time.perf_counter() - self._started:.2f} s"
