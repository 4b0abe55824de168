"""What Windows does differently, by simulation."""

import json
import os
import subprocess
import sys

import pytest
from samples import conllu, write

from corpusdb.shell.statements import arguments

# No shell expands the arguments, and click believes that it is on Windows.
AS_ON_WINDOWS = """
import os, types, click.core
click.core.os = types.SimpleNamespace(**{**vars(os), "name": "nt"})
from corpusdb.cli.main import main
main()
"""


@pytest.fixture
def windows(file, tmp_path):
    def windows(*arguments, stdin=b""):
        return subprocess.run(
            [sys.executable, "-c", AS_ON_WINDOWS, "--db", file, *arguments, "--format=json"],
            cwd=tmp_path,
            env={**os.environ, "PYTHONIOENCODING": "cp1252"},
            input=stdin,
            capture_output=True,
        )

    return windows


def test_only_paths_are_expanded(windows, tmp_path):
    for name in ("SUD_One", "SUD_Two"):
        write(tmp_path / "data" / f"{name}.conllu", conllu(f"1 {name} _ INTJ _ _ 0 root"))
    (tmp_path / "SUD_One").mkdir()
    (tmp_path / "my-order").mkdir()
    assert len(json.loads(windows("load", "data/*.conllu").stdout)) == 2
    assert len(json.loads(windows("count", "pattern { X [] }", "--corpus", "SUD_*").stdout)) == 3
    assert b"subject-order" in windows("compare", "*-order", "--corpus", "SUD_Fr*").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_standard_input_is_utf_8_whatever_the_locale(windows, encoding):
    query = "select count(*) as n from tokens where lemma = 'être'"
    piped = windows("sql", "-", stdin=query.encode(encoding)).stdout
    assert piped == windows("sql", query).stdout
    assert json.loads(piped)[0]["n"] > 0


@pytest.mark.parametrize(
    ("given", "stdin"),
    [
        (["sql", "-"], "select 'être'".encode("cp1252")),
        (["sql", "-"], "select 1".encode("utf-16")),
        (["sql", b"select '\xeatre'"], b""),
        (["count", b'pattern { X [lemma="\xeatre"] }'], b""),
        (["count", "pattern { X [] }", "--meta", b"a=\xe9"], b""),
        (["extract", b"\xe9.yaml"], b""),
        (["--db", b"\xe9.duckdb", "corpora"], b""),
    ],
)
def test_other_encodings_are_refused(windows, given, stdin):
    done = windows(*given, stdin=stdin)
    assert done.returncode == 1
    assert done.stderr.endswith(b" is not UTF-8 text.\n")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"C:\data\x", [r"C:\data\x"]),
        (r"C:\data\ --name x", ["C:\\data\\", "--name", "x"]),
        (r'"C:\My Data\" --replace;', ["C:\\My Data\\", "--replace"]),
        (r"'C:\My Data\new'", [r"C:\My Data\new"]),
        (r"\\server\share\*.conllu;", [r"\\server\share\*.conllu"]),
        (r"data\été\1.conllu ..\x", [r"data\été\1.conllu", r"..\x"]),
        (r"--output=C:\out\ x", ["--output=C:\\out\\", "x"]),
        (r"My\ Data/l\'un", ["My Data/l'un"]),
    ],
)
def test_the_shell_keeps_the_backslashes_of_a_path(typed, meant):
    assert arguments(f".load {typed}")[1:] == meant
