import re
import shlex
from pathlib import Path

from samples import write

PAGE = (Path(__file__).parents[2] / "docs/discourse.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def test_the_examples_run(run, db, tmp_path):
    run("demo")
    for line in "".join(blocks("sh")).replace("\\\n", "").splitlines():
        assert run(*shlex.split(line, comments=True)[1:]).stdout, line
    assert len(db.sql(blocks("sql")[0])) == 10
    assert db.discourse.lexicon(write(tmp_path / "typed.csv", blocks("csv")[0])).forms[0] == 4
