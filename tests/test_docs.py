"""The examples in the manual run, and what is generated is up to date."""

import os
import re
import subprocess
import sys
from pathlib import Path

import command_reference
import pinning
import pytest
import schema_reference
from samples import write

from corpusdb.cli.program import cli

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


def in_a_terminal(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "CORPUSDB": str(folder / "test.duckdb")}
    done = subprocess.run(
        ["bash", "-e", "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_requests_have_the_counts_that_they_state(demo):
    for line in "".join(blocks("requests.md", "grew")).splitlines():
        assert demo.count(line)["count"][0] == int(line.rpartition("%")[2]) > 0, line


@pytest.mark.parametrize(
    "page",
    ["search.md", "metadata.md", "counting.md", "lexis.md", "diff.md", "studies.md", "evidence.md"],
)
def test_commands_run(page, tmp_path):
    assert in_a_terminal("corpusdb demo >&2\n" + "".join(blocks(page, "sh")), tmp_path)


@pytest.mark.parametrize("page", ["tutorial.md", "example.md"])
def test_a_page_prints_what_it_shows(page, tmp_path, request):
    if page == "example.md":
        treebank = request.getfixturevalue("shared") / "treebanks" / "SUD_French-GSD"
        (tmp_path / treebank.name).symlink_to(treebank)
    printed = in_a_terminal("".join(blocks(page, "sh")), tmp_path)
    lines = {" ".join(line.split()) for line in printed.splitlines()}
    for line in "".join(blocks(page, "text")).splitlines():
        assert " ".join(line.split()) in lines


@pytest.mark.parametrize("transcript", pinning.TRANSCRIPTS, ids=lambda path: path.stem)
def test_examples_print_what_is_pinned(transcript):
    assert pinning.replay(transcript) == transcript.read_text(encoding="utf-8")


def test_the_study_file_runs(demo, tmp_path):
    assert len(demo.extract(write(tmp_path / "mine.yaml", blocks("studies.md", "yaml")[0])))


def test_the_python_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks("python.md", "python")[0], names)
    assert names["X"].shape == (len(names["frame"]), len(names["columns"]))


def test_cookbook_queries_give_rows(db, tmp_path):
    in_a_terminal("".join(blocks("cookbook.md", "sh")), tmp_path)
    for query in blocks("cookbook.md", "sql"):
        assert len(db.sql(query)), query


def test_the_schema_reference_is_current():
    assert schema_reference.PAGE.read_text(encoding="utf-8") == schema_reference.render()


def test_the_methods_and_the_command_reference_are_current():
    stale = "Run python tests/command_reference.py"
    assert command_reference.METHODS.read_text("utf-8") == command_reference.methods(), stale
    assert command_reference.PAGE.read_text("utf-8") == command_reference.page(), stale


def test_every_command_is_documented_and_every_link_leads_somewhere():
    texts = {page: page.read_text(encoding="utf-8") for page in PAGES}
    manual = [text for page, text in texts.items() if page != command_reference.PAGE]
    for name in cli.commands:
        assert any(f"corpusdb {name}" in text for text in manual), name
    for page, text in texts.items():
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
            assert (page.parent / target).exists(), (page.name, target)
