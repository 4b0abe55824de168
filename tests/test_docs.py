"""The manual's examples run and print what it shows, and what is generated is up to date."""

import re
import shlex

import command_reference
import manual
import pinning
import pytest
import schema_reference
import stand_ins
from manual import PAGES, ROOT

from corpusdb.cli.program import cli
from corpusdb.shell import statements

# The first is followed command by command, and the second in tests/spark.
FOLLOWED = [page for page in PAGES if page.name not in ("commands.md", "spark.md")]


def text_of(page):
    return page.read_text(encoding="utf-8")


EXAMPLES = dict(
    re.findall(r"(?ms)^## ([a-z ]+)\n(.*?)(?=^## |\Z)", text_of(command_reference.PAGE))
)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", manual.BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    return manual.Desk(tmp_path_factory.mktemp("manual"))


@pytest.mark.parametrize("page", FOLLOWED, ids=lambda page: page.stem)
def test_a_page_prints_what_it_shows(page, desk):
    text = text_of(page)
    try:
        assert desk.follow(text) == text, "Run python tests/manual.py"
    except manual.Missing as missing:
        pytest.skip(str(missing))


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_in_a_commands_help_run(name, desk):
    for block in manual.BLOCK.finditer(EXAMPLES[name]):
        desk.follow(block[0], stand_ins.FOR_HELP.get(name, stand_ins.DEMO_ONLY))


@pytest.mark.parametrize("transcript", pinning.TRANSCRIPTS, ids=lambda path: path.stem)
def test_examples_print_what_is_pinned(transcript):
    assert pinning.replay(transcript) == text_of(transcript)


def test_the_manuals_commands_mean_the_same_in_the_shell():
    """Which docs/install.md offers to those without bash."""
    blocks = [found for page in PAGES for found in manual.BLOCK.finditer(text_of(page))]
    typed = "".join(found[3] for found in blocks if found[1] == "sh")
    lines = re.findall(r"(?m)^corpusdb (?:.*\\\n)*.*", typed)
    assert len(lines) > 100
    for line in (line for line in lines if not manual.needs_bash(line)):
        [statement], _ = statements.split(line + "\n")
        in_bash = shlex.split(line.replace("\\\n", ""), comments=True)
        assert statements.arguments(statement.text) == in_bash


def test_the_readme_repeats_the_share_of_real_rules():
    figure = r"\d+% \(\d+ of \d+, model-labelled\)"
    [stated] = re.findall(figure, text_of(ROOT / "docs" / "method.md"))
    assert re.findall(figure, text_of(ROOT / "README.md")) == [stated]


def test_the_schema_reference_is_current():
    assert text_of(schema_reference.PAGE) == schema_reference.render()


def test_the_methods_and_the_command_reference_are_current():
    stale = "Run python tests/command_reference.py"
    assert command_reference.METHODS.read_text("utf-8") == command_reference.methods(), stale
    assert command_reference.PAGE.read_text("utf-8") == command_reference.page(), stale
    assert text_of(command_reference.PYTHON) == command_reference.python_page(), stale


def test_every_command_is_documented_and_every_link_leads_somewhere():
    texts = {page: text_of(page) for page in [*PAGES, ROOT / "CHANGELOG.md"]}
    written = [text for page, text in texts.items() if page != command_reference.PAGE]
    for name in cli.commands:
        assert any(f"corpusdb {name}" in text for text in written), name
    for page, text in texts.items():
        assert page.parent == ROOT or f"(docs/{page.name}" in texts[PAGES[0]], page.name
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)
