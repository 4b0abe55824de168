import os
import shutil
import sys
import time

import pexpect
import pyte
import pytest


@pytest.fixture
def file(demo_file, tmp_path):
    """The database that `run` and `terminal` open, holding the demo treebank."""
    return shutil.copy(demo_file, tmp_path / "test.duckdb")


class Terminal:
    """The program in a pseudo-terminal, and what a person would see there."""

    def __init__(self, arguments, folder, rows, columns, environment):
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.Stream(self.screen)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in ("COLUMNS", "LINES", "NO_COLOR", "LESS", "PAGER")
        }
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "corpusdb", *arguments],
            cwd=folder,
            env=inherited
            | {"TERM": "xterm", "LC_ALL": "C.UTF-8", "CORPUSDB": str(folder / "test.duckdb")}
            | {"CORPUSDB_HISTORY": str(folder / "state" / "history"), **environment},
            dimensions=(rows, columns),
            encoding="utf-8",
        )
        self.child.delaybeforesend = None

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def press(self, keys):
        self.child.send(keys)

    def wait(self, wanted, seconds=30):
        """Until the screen holds a text, or passes a test."""
        deadline = time.monotonic() + seconds
        while not (wanted(self.text) if callable(wanted) else wanted in self.text):
            assert time.monotonic() < deadline, f"No {wanted!r} in:\n{self.text}"
            try:
                self.stream.feed(self.child.read_nonblocking(65536, 0.05))
            except pexpect.TIMEOUT:
                pass
            except pexpect.EOF:
                deadline = 0
        return self.text

    def prompt(self):
        """Wait for an empty prompt on the last line."""
        return self.wait(lambda text: text.endswith(">") and " " not in text.rpartition("\n")[2])

    def ask(self, line, wanted=" s\n"):
        """On a cleared screen, enter a line and wait for its answer."""
        self.press("\x0c")
        self.wait(lambda text: text.endswith(">") and "\n" not in text)
        self.press(f"{line}\r")
        self.wait(lambda text: "\n" in text and wanted in text)
        return self.prompt()

    def status(self):
        self.child.expect(pexpect.EOF)
        self.stream.feed(self.child.before)
        self.child.close()
        return self.child.exitstatus


@pytest.fixture
def terminal(file, tmp_path):
    opened = []

    def terminal(*arguments, rows=40, columns=80, **environment):
        opened.append(Terminal(arguments or ["shell"], tmp_path, rows, columns, environment))
        if not arguments:
            opened[-1].prompt()
        return opened[-1]

    yield terminal
    for one in opened:
        one.child.close(force=True)
