"""What holds for every command."""

import shlex
import subprocess
import sys

import click
import pytest

from corpusdb.cli.program import cli

HEAVY = {"pandas", "numpy", "pyarrow", "scipy", "sklearn", "skglm", "torch", "prompt_toolkit"}


def leaves(command, path=()):
    if not isinstance(command, click.Group):
        return {path: command}
    inner = (leaves(one, (*path, name)) for name, one in command.commands.items())
    return {key: value for found in inner for key, value in found.items()}


@pytest.mark.parametrize(
    "arguments", [["--help"], ["count", "pattern { X [upos=NOUN] }", "--by", "X.Number"], ["shell"]]
)
def test_quick_commands_import_nothing_heavy(file, arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "corpusdb", "--db", file, *arguments],
        input="select 1;\npattern { X [] }",
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & HEAVY


@pytest.mark.parametrize("path", leaves(cli), ids=" ".join)
def test_every_command_has_an_example_that_parses(path):
    lines = (leaves(cli)[path].epilog or "").replace("\\\n", " ").splitlines()
    shown = set()
    for line in filter(str.strip, lines):
        words = shlex.split(line, comments=False)
        words = words[words.index("corpusdb") + 1 :]
        words = words[: next((i for i, word in enumerate(words) if word in ("|", ">")), None)]
        [named] = [one for one in leaves(cli) if tuple(words[: len(one)]) == one]
        leaves(cli)[named].make_context("example", words[len(named) :])
        shown.add(named)
    assert path in shown


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["count", "pattern { X [upos= }"], 1, "line 1"),
        (["count", "pattern { X [] }", "--corpus", "Nowhere"], 1, "Nowhere"),
        (["sql", "select nothing"], 1, "nothing"),
        (["load", "missing.conllu"], 1, "missing.conllu"),
        (["--db", "missing.duckdb", "corpora"], 1, "no database"),
        (["--db", ".", "corpora"], 1, "Error"),
        (["--memory-limit", "lots", "corpora"], 1, "Error"),
        (["count"], 2, "REQUEST"),
        (["subtrees", "--spark", "export"], 2, "`subtrees` does not run on Spark"),
        (["cuont"], 2, "cuont"),
    ],
)
def test_errors_are_messages(process, file, arguments, status, message):
    done = process(*arguments, status=status)
    assert message in done.stderr
    assert not done.stdout


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["sql", "-"], 0), (["sql", "-", "--format", "csv"], 0), (["shell"], 141)],
)
def test_a_closed_pipe_ends_quietly(file, arguments, status):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "corpusdb", "--db", file, *arguments]
    with subprocess.Popen(command, **pipes) as program:
        program.stdin.write(b"from range(100000000000);")
        program.stdin.close()
        assert b"range" in program.stdout.readline()
        program.stdout.close()
        assert program.stderr.read() == b""
        assert program.wait(30) == status
