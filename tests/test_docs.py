"""The examples in the manual run, and what is generated is up to date.

A block marked `console` is not run: it installs, downloads, serves, or needs Spark.
"""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import command_reference
import conllu
import pinning
import pytest
import schema_reference
from samples import DEMO, write

import corpusdb
from corpusdb.cli.program import cli

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
STUDY = "scope: pattern { X -[1=subj]-> Y }\nconclusion: X << Y\n"


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def in_a_terminal(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "CORPUSDB": str(folder / "test.duckdb")}
    done = subprocess.run(
        ["bash", "-e", "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_this_process(script):
    """Quicker than a terminal, for lines that are only commands."""
    for line in script.replace("\\\n", "").splitlines():
        assert line.startswith("corpusdb "), line
        pinning.run(line.removeprefix("corpusdb ").partition("  # ")[0])


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    """A working folder with the files that the pages name. Each treebank is the demo's."""
    monkeypatch.chdir(tmp_path)
    for name in ("SUD_French-GSD", "SUD_Wolof-WTB", "SUD_Spanish-GSD", "UD_French-GSD"):
        for split in ("train", "test"):
            [file] = DEMO.glob(f"*{split}.conllu")
            write(tmp_path / name / f"{split}.conllu", file.read_text(encoding="utf-8"))
    write(tmp_path / "languages.csv", "code,area\nfr,Eurasia\nwo,Africa\n")
    write(tmp_path / "wals.csv", "code,feature,value\nfr,83A,VO\nwo,83A,VO\n")
    write(tmp_path / "speakers.csv", "speaker,gender\nAna,f\n")
    shutil.copy(ROOT / "catalog" / "studies" / "adverb-order.yaml", "my-study.yaml")


def test_requests_have_the_counts_that_they_state(db):
    db.demo()
    db.discourse.project()
    for line in "".join(blocks("requests.md", "grew")).splitlines():
        request, _, stated = line.partition("%")
        found = db.count(line, corpus="SUD_*" if stated else "demo_discourse")["count"][0]
        assert found == int(stated or found) > 0, request


def test_the_readme_shows_what_the_demo_prints(tmp_path):
    printed = " ".join(in_a_terminal("corpusdb demo", tmp_path).split())
    for line in blocks("../README.md", "text")[0].splitlines():
        assert " ".join(line.split()) in printed


def test_the_readme_repeats_the_share_of_real_rules():
    figure = r"\d+% \(\d+ of \d+, model-labelled\)"
    [stated] = re.findall(figure, (ROOT / "docs" / "method.md").read_text(encoding="utf-8"))
    assert re.findall(figure, (ROOT / "README.md").read_text(encoding="utf-8")) == [stated]


def test_the_typology_page_runs(stand_ins):
    in_this_process("corpusdb load SUD_* UD_French-GSD\n" + "".join(blocks("typology.md", "sh")))
    with corpusdb.connect(pinning.DATABASE) as db:
        assert len(db.sql(blocks("typology.md", "sql")[0]))
        assert len(db.compare(write(Path("mine.yaml"), STUDY + blocks("typology.md", "yaml")[0])))


def test_the_data_page_runs(stand_ins, db, tmp_path):
    shutil.copytree("SUD_Spanish-GSD", "fieldwork")
    shutil.copy("fieldwork/test.conllu", "parsed.conllu")
    with tarfile.open("ud-treebanks-v2.14.tgz", "w:gz") as archive:
        archive.add("SUD_Wolof-WTB", "ud-treebanks-v2.14/UD_Wolof-WTB")
    in_a_terminal("".join(blocks("data.md", "sh")), tmp_path)
    assert {"restored", "tokens.parquet", "lemmas.csv"} <= set(os.listdir())
    text = Path("parsed.conllu").read_text(encoding="utf-8")
    exec(blocks("data.md", "python")[0], {"db": db, "conllu": conllu, "text": text})
    assert set(db.corpora()["corpus"]) >= {"UD_Wolof-WTB", "Fieldwork", "News", "mine"}
    assert db.sql(blocks("data.md", "sql")[0]).empty


def test_the_reports_page_runs(stand_ins):
    setup = """corpusdb demo
corpusdb load SUD_French-GSD
corpusdb discourse evaluate --implicit off --system ManOnly
"""
    in_this_process(setup + "".join(blocks("reports.md", "sh")))
    with corpusdb.connect(pinning.DATABASE) as db:
        exec(blocks("reports.md", "python")[0], {"db": db})
    assert {"french.html", "path.pdf", "exception.png", "orders.pdf"} <= set(os.listdir())


def test_the_shell_page_runs(tmp_path):
    in_a_terminal("corpusdb demo\n" + "".join(blocks("shell.md", "sh")), tmp_path)
    assert "SUD_French-Demo,Sing," in (tmp_path / "numbers.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["citing.md", "database.md"])
def test_plain_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    in_this_process("corpusdb demo\n" + "".join(blocks(page, "sh")))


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
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)
