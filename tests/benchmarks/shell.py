"""Time the shell's prompt beside `corpusdb count`, then completion and the drawing of a table.

    python tests/benchmarks/shell.py DATA [--db FILE]

DATA is the folder that the tests read through CORPUSDB_TEST_DATA. FILE holds its treebanks
already. The prompt is timed in a pseudo-terminal.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import pexpect

from corpusdb.cli.program import cli
from corpusdb.render.output import write_rows
from corpusdb.render.table import Screen
from corpusdb.result import Result
from corpusdb.shell.completion import complete
from corpusdb.shell.session import Shell
from corpusdb.shell.vocabulary import Cache
from corpusdb.terminal.session import Session

TYPED = ["pattern { X -[", "pattern { X [", "pattern { X [xpos=", "select c", ".extract "]


def milliseconds(work, repeats=7):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        after = work()
        times.append(time.perf_counter() - start)
        if callable(after):
            after()
    return 1000 * median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--db")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = options.db or f"{folder}/all.duckdb"
        program = [sys.executable, "-m", "corpusdb", "--db", path]
        environment = os.environ | {"CORPUSDB_HISTORY": f"{folder}/history", "TERM": "xterm"}

        def run(*arguments):
            subprocess.run([*program, *arguments], check=True, capture_output=True)

        def prompt():
            child = pexpect.spawn(program[0], [*program[1:], "shell"], env=environment)
            child.expect("corpusdb>")
            return child.close

        if not options.db:
            run("load", *(p for p in (options.data / "treebanks").iterdir() if p.is_dir()))
        figures = {
            "corpusdb count": milliseconds(lambda: run("count", "pattern { X [upos=NOUN] }")),
            "until the prompt": milliseconds(prompt),
        }
        with closing(Shell(Session(path), cli.commands, format=None, is_interactive=True)) as shell:
            figures["reading the names, in the background"] = milliseconds(
                lambda: Cache(shell).get()
            )
            names = Cache(shell).get()
            figures["slowest completion"] = max(
                milliseconds(lambda text=text: complete(text, "", names, cli.commands))
                for text in TYPED
            )
            found = shell.store.rows("SELECT corpus, sent_id, text FROM sentences LIMIT 1000")
        rows = Result(["corpus", "sent_id", "text"], found)
        figures["a table of 1,000 sentences"] = milliseconds(
            lambda: write_rows(rows, "table", io.StringIO(), Screen(100, True))
        )
    for name, figure in figures.items():
        print(f"{name:40}{figure:8.1f} ms")


if __name__ == "__main__":
    main()
