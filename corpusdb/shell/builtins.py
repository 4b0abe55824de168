"""The dot commands that only the shell has."""

import os
import re

import click

from corpusdb.errors import CorpusdbError, nearest
from corpusdb.formats.delimited import inert
from corpusdb.render.output import FORMATS, say
from corpusdb.result import Result
from corpusdb.shell import follow
from corpusdb.shell.script import run_script
from corpusdb.shell.session import Quit, Shell

_INTRODUCTION = """\
Type SQL that ends in ; or a Grew request, which is counted:

  select upos, count(*) from tokens group by all;
  pattern { N -> A; A [upos=ADJ] } --by A#N
  .show 2
  .tree

Tab completes, Alt-Enter adds a line, Ctrl-R searches the history, Ctrl-C cancels.
"""
_OURS = "database_name IN (current_database(), 'temp') AND NOT internal"
_switch = click.argument("state", type=click.Choice(["on", "off"]))
_format = click.option("--format", type=click.Choice(FORMATS))


@click.command()
@click.argument("corpus", nargs=-1)
@click.pass_obj
def use(shell: Shell, corpus: tuple[str, ...]) -> None:
    """Make these corpora or globs the default for --corpus. Alone: all corpora."""
    from corpusdb.engine.corpora import select_corpora

    if corpus:
        select_corpora(shell.store, corpus)
    shell.corpora = corpus


@click.command()
@click.argument("glob", default="*")
@_format
@click.pass_obj
def tables(shell: Shell, glob: str, format: str | None) -> None:
    """List the tables and views."""
    from corpusdb.engine.text import literal
    from corpusdb.engine.user_sql import user_rows

    found = user_rows(
        shell.store,
        f"""
        SELECT name, if(temporary, 'temporary ', '') || kind, comment
        FROM (
            SELECT table_name AS name, 'table' AS kind, * FROM duckdb_tables()
            UNION ALL BY NAME SELECT view_name AS name, 'view' AS kind, * FROM duckdb_views()
        )
        WHERE {_OURS} AND lower(name) GLOB lower({literal(glob)})
        ORDER BY name
    """,
    )
    shell.show(Result(["name", "kind", "description"], found), format)


@click.command()
@click.argument("table", required=False)
@_format
@click.pass_obj
def schema(shell: Shell, table: str | None, format: str | None) -> None:
    """Describe the columns of a table or view. Alone: the columns of each."""
    from corpusdb.engine.user_sql import user_rows

    columns: dict[str, list[tuple[str, str, str | None]]] = {}
    for name, *column in user_rows(
        shell.store,
        f"SELECT table_name, column_name, data_type, comment FROM duckdb_columns() WHERE {_OURS} "
        "ORDER BY table_name, column_index",
    ):
        columns.setdefault(name, []).append((column[0], column[1], column[2]))
    if table is None:
        listed = [(name, ", ".join(c[0] for c in found)) for name, found in columns.items()]
        shell.show(Result(["table", "columns"], listed), format)
        return
    name = next((name for name in columns if name.lower() == table.lower()), None)
    if name is None:
        raise CorpusdbError(f"There is no table or view called {table}.{nearest(table, columns)}")
    remarks = _remarks(name)
    rows = [(c, kind, comment or remarks.get(c)) for c, kind, comment in columns[name]]
    shell.show(Result(["column", "type", "description"], rows), format)


def _remarks(table: str) -> dict[str, str]:
    """The comments beside a table's columns in the schema's source."""
    from corpusdb.engine.schema import whole_script

    source = re.search(rf"CREATE TABLE {re.escape(table)} \((.*?)\);\n", whole_script(), re.S)
    return dict(re.findall(r'^\s*"?(\w+)"? .*?-- (.*)$', source[1], re.M)) if source else {}


@click.command("format")
@click.argument("name", type=click.Choice(FORMATS))
@click.pass_obj
def set_format(shell: Shell, name: str) -> None:
    """Print results as a table, csv, tsv or json."""
    shell.format, shell.output.format = name, None


@click.command()
@click.argument("file", required=False)
@click.option("--replace", is_flag=True, help="Overwrite the file if it exists.")
@click.option("--append", is_flag=True, help="Add to the file if it exists.")
@click.pass_obj
def output(shell: Shell, file: str | None, replace: bool, append: bool) -> None:
    """Send results to a file, in the format of its extension. Alone: stop."""
    if file is None or file in ("-", "stdout"):
        shell.output.close()
        return
    shell.output.open(os.path.expanduser(file), replace=replace, append=append)
    if shell.is_interactive:
        say(f"Results go to {file} until you type .output alone.")


@click.command()
@click.argument("file")
@click.pass_obj
def read(shell: Shell, file: str) -> None:
    """Run the statements in a file, up to the first error."""
    file = os.path.expanduser(file)
    if os.path.realpath(file) in shell.scripts:
        raise CorpusdbError(f"{file} reads itself.")
    with open(file, "rb") as lines:
        shell.scripts.append(os.path.realpath(file))
        try:
            status = run_script(shell, lines, file)
        finally:
            shell.scripts.pop()
    if status:
        raise click.exceptions.Exit(status)


@click.command()
@_switch
@click.pass_obj
def timer(shell: Shell, state: str) -> None:
    """Say how long each statement takes."""
    shell.timer = state == "on"


@click.command()
@_switch
@click.pass_obj
def pager(shell: Shell, state: str) -> None:
    """Send tables taller than the window through $PAGER."""
    shell.pager = state == "on"


@click.command("help")
@click.argument("command", nargs=-1)
@click.pass_obj
def show_help(shell: Shell, command: tuple[str, ...]) -> None:
    """List the commands, or explain one."""
    if command:
        shell.invoke(command[0], [*command[1:], "--help"])
        return
    formatter = click.HelpFormatter(max_width=100)
    formatter.write(_INTRODUCTION)
    own = [c for c in COMMANDS if c in shell.commands.values()]
    others = [c for c in shell.commands.values() if c not in own]
    for title, commands in (("In the shell", own), ("As on the command line", others)):
        with formatter.section(title):
            formatter.write_dl([(f".{c.name}", _summary(c)) for c in commands])
    shell.page(inert(formatter.getvalue()))


def _summary(command: click.Command) -> str:
    return " ".join((command.short_help or command.help or "").strip().partition("\n\n")[0].split())


@click.command("quit")
def leave() -> None:
    """Leave the shell. So does Ctrl-D."""
    raise Quit


COMMANDS: list[click.Command] = [
    *follow.COMMANDS,
    *(use, tables, schema, set_format, output, read, timer, pager, show_help, leave),
]
