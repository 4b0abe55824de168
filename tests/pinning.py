"""The output of the manual's examples on the demo data, kept in pinned/*.txt.

Each file is a transcript: a command after `$ `, then what it prints on standard output. After a
change that is meant, run `python tests/pinning.py` and read the diff. To pin another command,
add its line first.
"""

import contextlib
import shlex
import tempfile
import warnings
from pathlib import Path

from click.testing import CliRunner

from corpusdb.cli.program import cli

DATABASE = "pinned.duckdb"
TRANSCRIPTS = sorted((Path(__file__).parent / "pinned").glob("*.txt"))


def replay(transcript):
    """The transcript as its commands give it today, in a new database."""
    lines = transcript.read_text(encoding="utf-8").splitlines()
    printed = []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        run("demo")
        for line in lines:
            if line.startswith("$ corpusdb "):
                printed.append(f"{line}\n{run(line.removeprefix('$ corpusdb '))}")
    return "\n".join(printed)


def run(line):
    arguments = ["--db", DATABASE, *shlex.split(line)]
    with warnings.catch_warnings(action="ignore"):
        done = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert done.exit_code == 0, f"{line}\n{done.stderr}"
    return done.stdout


if __name__ == "__main__":
    for path in TRANSCRIPTS:
        path.write_text(replay(path), encoding="utf-8", newline="\n")
