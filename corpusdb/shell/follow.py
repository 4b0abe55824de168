"""From any number to its sentences, and from a sentence to its tree."""

import click

from corpusdb.errors import CorpusdbError
from corpusdb.result import Evidence
from corpusdb.shell.answers import Answer
from corpusdb.shell.session import Shell
from corpusdb.terminal.declared import printing_options
from corpusdb.terminal.session import Printing

SHOWN = 10
_row = click.argument("row", type=click.IntRange(min=1), required=False)
_exceptions = click.option("--exceptions", is_flag=True, help="Those that break the rule.")


@click.command(params=printing_options())
@_row
@_exceptions
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help=f"Default: {SHOWN}, or all in a file.",
)
@click.pass_obj
def show(
    shell: Shell,
    row: int | None,
    exceptions: bool,
    limit: int | None,
    print_format: str | None,
    print_file: str | None,
    print_overwrite: bool,
) -> None:
    """Show the sentences behind the last result, or behind its row or rule ROW."""
    matches = _behind(shell, row, exceptions)
    if shell.save(lambda: matches.page(limit), Printing(print_format, print_file, print_overwrite)):
        return
    most = limit or SHOWN
    rows = matches.page(most)
    rows.rows = list(rows.rows)
    if len(rows.rows) >= most and list(matches.page(1, most).rows):
        rows.notes.append("There are more: add --limit N.")
    shell.answer(Answer(rows, lambda: matches.page(most, tree=True)), print_format)


@click.command()
@_row
@_exceptions
@click.pass_obj
def tree(shell: Shell, row: int | None, exceptions: bool) -> None:
    """Draw sentence ROW of those just shown, or the first behind row or rule ROW."""
    if exceptions or not shell.sentences:
        shell.show(_behind(shell, row, exceptions).page(1, tree=True), None)
    else:
        shell.show(shell.sentences.tree(row or 1), None)


def _behind(shell: Shell, row: int | None, exceptions: bool) -> Evidence:
    if not (question := shell.question) or not question.behind:
        raise CorpusdbError("Count a request or list some rules first.")
    return question.behind(question.row(row) if row else question.first(), exceptions)


COMMANDS = [show, tree]
