"""The command line, the shell and Python are three faces of the same commands."""

import inspect
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner
from samples import DEMO

import corpusdb
from corpusdb.api.wording import as_call
from corpusdb.cli.program import cli
from corpusdb.commands import index

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

SUBJECTS = "'pattern { V -[1=subj]-> S }'"
LINES = [
    "demo",
    "corpora --corpus 'SUD_*'",
    "catalog",
    "load extra.conllu --name Extra --language fr",
    f"count {SUBJECTS} --by S.upos --by 'S#V' --shares --split test",
    f"count {SUBJECTS} --per-thousand",
    f"find {SUBJECTS} --columns S.lemma,V.lemma --sample 3 --seed 2 --context 1",
    f"stats --scope {SUBJECTS} --conclusion 'V << S' --predictor 'S [upos=NOUN]'",
    f"save subjects {SUBJECTS} --corpus Extra",
    "sql 'select S_upos, count(*) as n from subjects group by all order by all'",
    "extract adjective-order --corpus SUD_French-Demo --lemmas --degree 1",
    "rules subject-inversion --outline",
    "examples subject-inversion 1 --limit 2",
    "describe --corpus Extra",
    "collocates village --corpus SUD_French-Demo --min-count 1",
    "subtrees --corpus Extra --min-count 2",
    "diff Extra SUD_French-Demo --shared",
    "attach texts.csv --corpus SUD_French-Demo",
    "derive decade 'meta.year[gap=10]'",
    "occurrences subject-inversion --document village",
    "detach decade",
    "compare subject-order object-order --wide",
    "compare '*-order' --cluster",
    "compare subject-inversion --rules",
    "discourse lexicon starter-fr",
    "discourse project --implicit second-unit",
    "discourse mine",
    "discourse diagnose",
    "discourse evaluate --system ManOnly --no-selection --seeds 1 --folds 3 --protocol paper",
    "discourse scores",
    "discourse confusions",
    "discourse train four-way --features paper",
    "discourse predict four-way --corpus demo_text",
    "discourse drop --experiment evaluation-1",
    "drop --view subjects",
]
# These write files or need more than the demo, and have tests of their own.
ELSEWHERE = {"export", "report", "plot", "fetch", "discourse parse"}


def invoke(path, *arguments, input=None):
    done = CliRunner().invoke(cli, ["--db", str(path), *arguments], input, catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return done.stdout


def rows(text):
    return json.loads(text, parse_float=lambda number: round(float(number), 8))


def test_every_face_gives_the_same_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(min(DEMO.glob("*.conllu")), "extra.conllu")
    Path("texts.csv").write_text("document,year\nvillage,1987\n")
    untried = {name for name, entry in index.entries().items() if not entry.python_only}
    with corpusdb.connect("python.duckdb") as db:
        for line in LINES:
            [command] = [
                e.load() for n, e in index.entries().items() if f"{line} ".startswith(f"{n} ")
            ]
            before = None if command.writes else Path("cli.duckdb").read_bytes()
            typed = rows(invoke("cli.duckdb", *shlex.split(line), "--format=json"))
            in_shell = rows(invoke("shell.duckdb", "shell", "--format=json", input=f".{line}"))
            frame = eval(as_call(line), {"db": db})
            called = rows(frame.to_json(orient="records", double_precision=15))
            assert typed, line
            assert command.writes or Path("cli.duckdb").read_bytes() == before, line
            untried.discard(command.name)
            assert in_shell == typed, line
            assert called == typed, line
    assert untried == ELSEWHERE


@pytest.mark.parametrize("name", index.entries())
def test_a_method_has_its_commands_parameters(db, name):
    method = getattr(db.discourse if " " in name else db, name.split()[-1])
    parameters = inspect.signature(method).parameters
    declared = index.entry(name).load().parameters
    assert {n: p.default for n, p in parameters.items()} == {
        n: p.default for n, p in declared.items()
    }
    assert inspect.getdoc(method)


def test_a_new_file_is_a_new_command(file, tmp_path):
    root = Path(corpusdb.__file__).parents[1]
    shutil.copytree(root / "corpusdb", tmp_path / "corpusdb")
    (tmp_path / "corpusdb/analyses/echo.py").write_text('''
from corpusdb.commands import Where, command
from corpusdb.result import Result

@command
def echo(store, word: str, *, times: int = 1, where: Where) -> Result:
    """Repeat a word."""
    return Result(["said"], [[word * times + where.split[0]]])
''')
    for folder in ("sql", "catalog"):
        (tmp_path / "corpusdb" / folder).symlink_to(root / folder)

    def printed(*arguments, input=None):
        options = {"cwd": tmp_path, "input": input, "text": True}
        return subprocess.check_output([sys.executable, *arguments], **options)

    program = ["-m", "corpusdb", "--db", file]
    call = f"import corpusdb\nwith corpusdb.connect({str(file)!r}) as db: "
    assert "Repeat a word." in printed(*program, "--help")
    assert "hahadev" in printed(*program, "echo", "ha", "--times=2", "--split=dev")
    assert "hahadev" in printed(*program, "shell", input=".echo ha --times 2 --split dev")
    assert "hahadev" in printed("-c", call + "print(db.echo('ha', times=2, split='dev'))")


def test_a_command_that_writes_a_file_reports_it_in_any_format(run, file):
    done = run("plot", "tree", "--request", "pattern { X [upos=ADJ] }", "--format", "json")
    assert json.loads(done.stdout) == [{"plot": "tree", "file": "tree.svg"}]


def test_any_rows_go_to_a_workbook(run, file, tmp_path):
    query = "select '=1+1' as form, 2 as n"
    assert not run("sql", query, "-o", "rows.xlsx").stdout
    assert "--overwrite" in run("sql", "select 1", "-o", "rows.xlsx", status=1).stderr
    script = f".output both.xlsx\n{query};\npattern {{ X [upos=INTJ] }} --by X.lemma\n"
    run("shell", stdin=script + ".output\npattern { X [upos=ADJ] }\n.show -o adjectives.xlsx")
    [alone], [first, second], [adjectives] = (
        [list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / f"{name}.xlsx")]
        for name in ("rows", "both", "adjectives")
    )
    assert alone == first == [("form", "n"), ("=1+1", 2)]
    assert second[0] == ("corpus", "X.lemma", "count")
    count = invoke(file, "sql", "select count(*) from tokens where upos = 'ADJ'")
    assert len(adjectives) - 1 == int(count.split()[-1])


@pytest.mark.parametrize("name", ["test.duckdb", "rows.xls", "taken.csv"])
def test_a_file_that_cannot_be_written_stops_the_command_before_it_runs(run, file, tmp_path, name):
    (tmp_path / "taken.csv").write_text("mine")
    before = file.read_bytes()
    run("save", "nouns", "pattern { X [upos=NOUN] }", "--replace", "-o", name, status=1)
    assert (file.read_bytes(), (tmp_path / "taken.csv").read_text()) == (before, "mine")
