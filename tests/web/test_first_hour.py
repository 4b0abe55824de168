"""The steps of docs/workbench.md, in a browser."""

import re

import manual

from corpusdb.engine.store import Store
from corpusdb.web.server import serving

PAGE = (manual.ROOT / "docs" / "workbench.md").read_text(encoding="utf-8")


def test_the_walk_through_names_what_the_pages_show(browser, tmp_path):
    seen = []
    with serving(Store(tmp_path / "new.duckdb")) as address, browser.new_page() as page:

        def wait_for(selector):
            page.wait_for_selector(selector)
            seen.append(" ".join(page.inner_text("body").split()))

        def click(selector):
            wait_for(selector)
            page.locator(selector).first.click()

        page.goto(address)
        click("text=Try the demo")
        click("a.name:text-is('SUD_French-Demo')")
        wait_for("text=Tags and words")
        page.fill("[type=search]", "ADJ NOUN")
        page.keyboard.press("Enter")
        click("a:text-is('Trees')")
        click("[data-arc='2']")
        for tag in ("ADJ", "NOUN"):
            click(f"label:has-text('tag {tag}') input")
            wait_for(f".built:has-text('upos={tag}')")
        click("#found")
        click("a:text-is('Groups')")
        wait_for(".why")
        page.select_option(".why [name=value]", label="A before N")
        click("text=Ask why")
        click(".said summary")
        wait_for(".said .tree")
    steps = re.sub(r"(?m)^\d\. \*\*.*?\*\*", "", PAGE.partition("\n## Pages")[0])
    for label in re.findall(r"\*\*(.+?)\*\*", " ".join(steps.split())):
        assert any(label in text for text in seen), label
    [rule] = re.findall(r"(?s)\n +1  (When .*?\.)\n", PAGE)
    assert re.sub("[“”]", "", " ".join(rule.split())) in seen[-1]
