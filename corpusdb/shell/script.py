"""Statements read from a file or a pipe."""

from collections.abc import Iterable, Iterator

from corpusdb.errors import FormatError
from corpusdb.render.output import say
from corpusdb.shell.session import Shell
from corpusdb.shell.statements import Statement, split


def run_script(shell: Shell, lines: Iterable[bytes], name: str) -> int:
    """Run each statement as it arrives, stop at the first that fails, and give an exit status."""
    for line, statement in _statements(lines, name):
        if status := shell.execute(statement):
            say(f"Stopped at line {line} of {name}.")
            return status
    return 0


def _statements(lines: Iterable[bytes], name: str) -> Iterator[tuple[int, Statement]]:
    """Each statement with the line where it starts. The last needs no semicolon."""
    text, first, in_sql = "", 1, False

    def placed(statement: Statement) -> tuple[int, Statement]:
        return first + text.count("\n", 0, statement.start), statement

    for number, raw in enumerate(lines, 1):
        try:
            line = raw.decode("utf-8-sig" if number == 1 else "utf-8")
        except UnicodeDecodeError:
            raise FormatError(name, number, "this is not UTF-8 text") from None
        text += line.replace("\r\n", "\n")
        # Long SQL is not scanned anew for a line that cannot end it.
        if in_sql and not any(mark in line for mark in (";", "{", "*/")):
            continue
        finished, begun = split(text, patient=True)
        yield from map(placed, finished)
        first, text = (placed(begun)[0], begun.text) if begun else (number + 1, "")
        in_sql = begun is not None and begun.kind == "sql"
    finished, begun = split(text)
    yield from map(placed, [*finished, begun] if begun else finished)
