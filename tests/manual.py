"""Follow the manual's pages as a reader would.

A `text` block straight after an example is what its last command prints, or the start of that if
it ends in `…`. To write these again, and the counts in `grew` blocks:

    CORPUSDB_TEST_DATA=... python tests/manual.py [PAGE...]

Then read the diff, and the prose around it.
"""

import contextlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
import warnings
from pathlib import Path
from typing import NamedTuple
from unittest import mock
from urllib.parse import urlsplit

import click
import stand_ins

import corpusdb
from corpusdb.cli.program import cli
from corpusdb.terminal.session import reporting

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WIDTH = 110
# The language, the name to save it under, the code, and what it prints.
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n((?:(?!```).*\n)*)```\n(?:\n```text\n((?s:.*?))^```)?", re.M)
COMMAND = re.compile(r"^.*<<'END'\n(?s:.*?)^END$|^.+", re.M)
INSTALLS = re.compile(r"(pip|make|apt|python3? -m) ")
# Their options are checked. tests/discourse/test_extras.py has such commands on tiny models.
NEEDS_A_DOWNLOADED_MODEL = re.compile(r"discourse[ .](parse|.*(\.txt|\.jsonl|encoder))")


class Missing(Exception):
    """A page needs what this machine lacks."""


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Reader(NamedTuple):
    """Someone who types each example, in the working folder."""

    names: dict
    """The variables of a Python session."""

    def follow(self, text):
        """The page, with what its examples print today."""
        return BLOCK.sub(self._block, text)

    def _block(self, found):
        language, file, code, shown = found.groups()
        if file:
            Path(file).write_text(code, encoding="utf-8")
            assert file in found.string[found.end() :], f"No example reads {file}"
            return found[0]
        if language == "grew":
            return found[0].replace(code, re.sub(r"(?m)^.+", self._counted, code))
        if language == "text":
            return found[0]
        assert language in ("sh", "console", "prompt", "python", "sql", "r"), found[0]
        printed = getattr(self, "sh" if language == "console" else language)(code)
        if shown is None:
            return found[0]
        lines = [line.rstrip() for line in printed.strip("\n").splitlines()]
        if shown.endswith("\n…\n"):
            end = shown.count("\n") - 1
            while lines[end:] and lines[end].startswith(" " * 6):  # the rest of a rule
                end += 1
            lines[end:] = ["…"] * bool(lines[end:])
        return found[0][: found.start(4) - found.start()] + "\n".join([*lines, "```"])

    def sh(self, code):
        printed = ""
        for line in COMMAND.findall(code.replace("\\\n", "")):
            if INSTALLS.match(line):
                continue
            if line.startswith("curl "):
                printed = _get(shlex.split(line)[-1])
            elif NEEDS_A_DOWNLOADED_MODEL.search(line):
                _check_options(shlex.split(line, comments=True)[1:])
            elif line.startswith("corpusdb ") and not needs_bash(line):
                printed = _in_this_process(shlex.split(line, comments=True)[1:])
            else:
                printed = _process(["bash", "-e", "-o", "pipefail", "-c", line])
        return printed

    def prompt(self, code):
        return _process([sys.executable, "-m", "corpusdb", "shell"], code)

    def r(self, code):
        if not shutil.which("Rscript"):
            raise Missing("Rscript is not on PATH")
        return _process(
            ["Rscript", "-e", "options(warn = 2); source('stdin', print.eval = TRUE)"], code
        )

    def python(self, code):
        with corpusdb.connect() as db, contextlib.redirect_stdout(io.StringIO()) as printed:
            if NEEDS_A_DOWNLOADED_MODEL.search(code):
                db = mock.Mock(discourse=mock.create_autospec(db.discourse))
            self.names.update(db=db, corpusdb=corpusdb)
            with warnings.catch_warnings(action="ignore", category=corpusdb.CorpusdbWarning):
                exec(code, self.names)
        return printed.getvalue()

    def sql(self, code):
        printed = _in_this_process(["sql", code])
        assert re.search(r"─\n.", printed), f"No row from {code}"
        return printed

    def _counted(self, line):
        """A request, which ends in `% COUNT` or `% COUNT in CORPUS`."""
        request, corpus = re.fullmatch(r"(.*?)  % \d+( in \S+)?", line[0]).groups("")
        with corpusdb.connect() as db:
            [count] = db.count(line[0], corpus=corpus[4:] or "SUD_French-Demo")["count"]
        assert count, request
        return f"{request}  % {count}{corpus}"


def needs_bash(line):
    return re.search(r"[|<>&;$]|^corpusdb shell", re.sub(r"""'[^']*'|"[^"]*"| #.*""", "", line))


def _in_this_process(arguments):
    """A new process would spend most of its time on imports."""
    failures, rows, notes = [], Terminal(), io.StringIO()
    with contextlib.redirect_stdout(rows), contextlib.redirect_stderr(notes):  # noqa: SIM117
        with reporting(failures.append):
            failures.append(cli.main(arguments, "corpusdb", standalone_mode=False))
    assert not any(failures), f"corpusdb {shlex.join(arguments)}\n{notes.getvalue()}"
    said = [textwrap.fill(n, WIDTH, break_on_hyphens=False) for n in notes.getvalue().splitlines()]
    warned = [note for note in said if note.startswith("Warning: ")]
    return "\n".join([*warned, *rows.getvalue().splitlines(), *said[len(warned) :]])


def _process(arguments, typed=""):
    done = subprocess.run(arguments, input=typed, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{arguments[-1]}\n{done.stderr}"
    return done.stdout


def _check_options(arguments):
    command = cli
    while isinstance(command, click.Group):
        command = command.commands[arguments.pop(0)]
    command.make_context(command.name, arguments)


def _get(address, store=None, public=False):
    """A page of the workbench, with no socket."""
    from corpusdb.engine.store import Store
    from corpusdb.web.app import create_app
    from corpusdb.web.workbench import Workbench

    with contextlib.closing(Workbench(store or Store("corpusdb.duckdb"), public)) as workbench:
        _, _, path, query, _ = urlsplit(address.replace("TOKEN", workbench.token))
        page = create_app(workbench).test_client().get(f"{path}?{query}", follow_redirects=True)
    assert page.status_code == 200, page.text
    return page.text


def _serve(store, host, port, public, browser):
    with store.reading(writable=not public, create=not public):
        pass
    _get("/?token=TOKEN", store, public)


@contextlib.contextmanager
def reading(folder, mirror):
    """A reader in this folder. `fetch` asks the mirror, and `serve` shows one page and ends."""
    settings = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "COLUMNS": str(WIDTH),
        "NO_COLOR": "1",
        "CORPUSDB": "corpusdb.duckdb",
        "CORPUSDB_CACHE": ".cache",
        "CORPUSDB_MIRROR": mirror,
        "no_proxy": "127.0.0.1",
    }
    with (
        contextlib.chdir(folder),
        mock.patch.dict(os.environ, settings),
        mock.patch("corpusdb.web.server.serve", _serve),
    ):
        yield Reader({})


class Desk:
    """Gives each page the folder that it starts from. Each kind of folder is made once."""

    def __init__(self, folder):
        data = os.environ.get("CORPUSDB_TEST_DATA")
        self.folder, self.data, self.made = folder, data and Path(data).resolve(), {}

    def follow(self, text, setups=None):
        """`setups` are scripts to run first. By default the page says what it needs."""
        first, start = BLOCK.search(text), 0
        if setups is None and first and re.match(r"corpusdb (fetch|load .*tedm)", first[3]):
            if not self.data:
                raise Missing("CORPUSDB_TEST_DATA is not set")
            # Several pages start by loading the same treebank.
            setups, start = (first[3],), first.end()
        elif setups is None:
            said = " ".join(text.split())
            setups = next(
                (each for words, each in stand_ins.FOR_PAGES.items() if words in said), ()
            )
        with self._reading(setups, is_real=bool(start)) as reader:
            return text[:start] + reader.follow(text[start:])

    @contextlib.contextmanager
    def _reading(self, setups, is_real):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        if setups and setups not in self.made:
            with self._reading(setups[:-1], is_real) as reader:
                reader.sh(setups[-1])
                self.made[setups] = Path.cwd()
        if setups:
            shutil.copytree(self.made[setups], folder, symlinks=True, dirs_exist_ok=True)
        elif is_real:
            for corpus in self.data.glob("discourse/disrpt2025/*.tedm"):
                (folder / corpus.name).symlink_to(corpus)
        else:
            stand_ins.write_files(folder)
        with stand_ins.mirror(self.data if is_real else None) as at, reading(folder, at) as reader:
            yield reader


if __name__ == "__main__":
    pages = [Path(name).resolve() for name in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        desk = Desk(Path(scratch))
        for page in pages or PAGES:
            text = page.read_text(encoding="utf-8")
            if pages or any(found[4] or found[1] == "grew" for found in BLOCK.finditer(text)):
                page.write_text(desk.follow(text), encoding="utf-8", newline="\n")
