"""The main paths in headless Chromium, against a real server on loopback."""

import os
import shutil
from contextlib import contextmanager

import pytest
from samples import DEMO, HOSTILE, conllu

import corpusdb
from corpusdb.engine.store import Store
from corpusdb.query import stretches
from corpusdb.web import app, hits, kept
from corpusdb.web.server import serving
from corpusdb.web.views import search as search_page

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

CORPUS = "SUD_French-Demo"
SUBJECTS = "pattern { V -[1=subj]-> S }"
FITS = "document.documentElement.scrollWidth <= innerWidth"
DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "x.conllu"));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


@pytest.fixture(scope="module")
def site(evaluated_file, tmp_path_factory):
    path = shutil.copy(evaluated_file, tmp_path_factory.mktemp("site"))
    with serving(Store(path)) as address, corpusdb.connect(path) as db:
        yield address, db


@pytest.fixture
def db(site):
    return site[1]


@contextmanager
def watched(browser, home):
    """A page that may ask nothing of another address, and raise no error or dialog."""
    page, events = browser.new_page(base_url=home), []
    page.on("request", lambda request: request.url.startswith(home) or events.append(request.url))
    # Chromium logs the status of a page that tells the user of a mistake.
    page.on("console", lambda said: "status of 400" in said.text or events.append(said.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("dialog", lambda dialog: (events.append("dialog"), dialog.dismiss()))
    yield page
    page.close()
    assert events == []


@pytest.fixture
def page(browser, site):
    with watched(browser, home := site[0].partition("?")[0]) as page:
        page.goto(site[0])
        assert page.url == home
        yield page


def matches(page):
    return int(page.text_content(".results h2").split()[0].replace(",", ""))


def test_a_search_by_keyboard_with_completion_and_a_mistake(page, db):
    page.goto(f"/search?corpus={CORPUS}")
    page.keyboard.type("pattern { X [upos=NOU")
    page.wait_for_selector("[role=option]:has-text('NOUN'):only-child")
    for key in ("ArrowDown", "Enter", *" = }", "Enter"):
        page.keyboard.press(key)
    assert "expected" in page.text_content(".error")
    page.wait_for_function("() => document.querySelector('textarea').selectionEnd == 24")
    page.keyboard.type("]")
    page.keyboard.press("Enter")
    expected = db.count("pattern { X [upos=NOUN] }", corpus=CORPUS)["count"][0]
    assert matches(page) == expected
    first = page.text_content(".concordance")
    page.click("[rel=next]")
    page.reload()
    assert page.text_content(".concordance") != first
    page.go_back()
    assert page.text_content(".concordance") == first


@pytest.mark.parametrize(("seconds", "first"), [(600, "At least 50 matches"), (0, "so far")])
def test_a_large_corpus_shows_its_first_matches_and_then_their_number(
    page, monkeypatch, seconds, first
):
    monkeypatch.setattr(kept, "LONG_SECONDS", 600)
    monkeypatch.setattr(search_page, "FIRST_SECONDS", seconds)
    search = f"/search?request={SUBJECTS} without {{ S [upos=PRON] }} without {{ S [Cas=Nom] }}"
    page.goto(search)
    expected = [page.inner_text(part) for part in (".concordance", "#total", "#pages", "#said")]
    monkeypatch.setattr(hits, "LARGE_WORDS", 0)
    monkeypatch.setattr(stretches, "FIRST_SENTENCES", 3)
    assert first in page.request.get(search).text()
    page.reload()
    page.wait_for_selector("[data-count]", state="detached")
    assert [page.inner_text(p) for p in (".concordance", "#total", "#pages", "#said")] == expected
    assert "no feature Cas" in expected[-1] and "_total" not in page.inner_html("main")


def test_a_slow_download_shows_its_progress(page, db, monkeypatch):
    page.goto(f"/search?request={SUBJECTS}")
    monkeypatch.setattr(app, "PATIENCE_SECONDS", 0)
    with page.expect_download() as download:
        page.click("text=TSV")
    assert len(download.value.path().read_text().splitlines()) == len(db.find(SUBJECTS)) + 1
    assert page.is_visible("text=Your file is ready")


def test_a_dropped_folder_is_one_corpus_under_its_name(page, db, tmp_path):
    folder = shutil.copytree(DEMO, tmp_path / "SUD_Breton-Dropped")
    (folder / "README.md").write_text("License: CC0\n")
    (folder / "notes.pdf").write_text("not sent")
    (folder / "not-to-release").mkdir()
    (folder / "not-to-release" / "draft.conllu").write_text("broken")
    browser = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 99, "y": 99, "data": dragged})
    page.wait_for_selector(".done")
    loaded, demo = (db.corpora(name).iloc[0] for name in (folder.name, CORPUS))
    assert (loaded.words, loaded.licence, loaded.source) == (demo.words, "CC0", folder.name)
    db.drop(folder.name)


def test_a_public_workbench_needs_no_token_and_offers_only_reading(browser, db):
    with serving(Store(db.store.path), public=True) as home, watched(browser, home) as page:
        assert "token" not in home
        page.goto(home)
        assert page.is_visible("text=read-only") and not page.locator(".upload").count()
        page.fill("[type=search]", SUBJECTS)
        page.keyboard.press("Enter")
        assert matches(page) == db.count(SUBJECTS)["count"].sum()
        with page.expect_download():
            page.click("text=Excel")
        page.click("text=Groups")
        page.wait_for_selector(".groups")
        assert not page.locator("text=Ask why").count()
        page.goto("/study?study=subject-inversion")
        page.click(".said summary")
        page.wait_for_selector(".said .tree")
        for link in page.locator(".places a").all():
            link.click()
            page.wait_for_load_state()
            assert not page.locator(".error:visible, [method=post]").count(), page.url
            assert os.path.dirname(db.store.path) not in page.content()
        assert page.request.get("/sql?query=select+1").status == 403
        assert page.request.post("/demo").status == 403


def test_query_by_example(page, db):
    page.goto(f"/search?corpus={CORPUS}&request={SUBJECTS}&_view=trees")
    page.locator("[data-arc]:text-is('subj')").first.click()
    page.check("label:has-text('as here') input")
    page.wait_for_selector(".built:has-text('<<')")
    page.locator("#tree [data-word]").last.press(" ")
    page.wait_for_selector(".built:has-text('upos=PUNCT')")
    page.reload()
    request = page.text_content(".built")
    assert "-[subj]->" in request and "upos=PUNCT" in request
    page.click("#found")
    assert matches(page) == db.count(request, corpus=CORPUS)["count"][0]


def test_asking_why_and_again(page, db):
    page.goto(f"/search?corpus={CORPUS}&request={SUBJECTS}")
    page.click("text=Groups")
    page.click("text=Ask why")
    page.click(".said summary")
    name = page.input_value("[name=name]")
    rule = db.run(name).outline[0].rule
    assert rule.statement in page.text_content(".said summary")
    page.wait_for_selector(".said .tree")
    page.click(".sides h4 a")
    assert matches(page) == rule.hits
    page.go_back()
    left_out = page.get_attribute("[name=exclude]", "value")
    page.check("[name=exclude]")
    page.fill("input[name=predictor]", "V -> D; D [upos=PUNCT]")
    page.fill("[name=name]", "mine")
    page.click("text=Rerun and save")
    page.uncheck("[name=exclude]:checked")
    mine = db.run("mine")
    assert (mine.settings.exclude, len(mine.settings.predictor)) == ([left_out], 1)
    assert not any(left_out in rule.pattern for rule in mine.rules)
    page.click("text=Rerun and save")
    page.wait_for_selector(".refine:not([aria-busy])")
    assert db.run("mine").settings.predictor and not db.run("mine").settings.exclude


def test_long_work_can_be_cancelled_and_blocks_no_other_tab(page):
    page.goto("/sql")
    page.fill("textarea", "select sum(hash(range)) from range(1000000000000)")
    page.keyboard.press("Control+Enter")
    page.wait_for_selector("progress")
    assert page.request.get("/api/count?request=le").json()["rows"]
    page.click("text=Cancel")
    assert "Cancelled" in page.text_content(".error")


def test_an_upload_stays_text_and_runs_in_the_direction_of_its_script(page):
    def sentence(a, b):
        return f"# sent_id = {a}\n# {a} = {b}\n1 {a} {a} VERB _ _ 0 root\n2 {b} {b} NOUN _ _ 1 obj"

    text = conllu(sentence("كتب", "رسالة"), *(sentence(word, word) for word in HOSTILE))
    page.click("text=Options")
    page.fill("[name=name]", HOSTILE[0])
    page.evaluate(DROP, f"{text}1\tshort\n")
    assert f"x.conllu, line {text.count(chr(10)) + 1}" in page.text_content(
        ".upload .error:visible"
    )
    page.check("[name=skip_bad]")
    page.click("button:text('Load')")
    page.wait_for_selector(".done")
    page.locator(".corpora a", has_text=HOSTILE[0]).click()
    page.fill("[type=search]", "VERB")
    page.keyboard.press("Enter")
    page.wait_for_selector(".concordance")
    assert page.locator(".middle").all_text_contents() == ["كتب", *HOSTILE]
    middle, right = (page.locator(f".kwic .{part}").first for part in ("middle", "right"))
    assert right.bounding_box()["x"] < middle.bounding_box()["x"]
    for tab, part in (("Trees", ".sentence mark"), ("Groups", None), ("X.form", "tbody bdi")):
        page.click(f"a:text-is('{tab}')")
        page.wait_for_load_state()
        assert not part or set(page.locator(part).all_text_contents()) == {"كتب", *HOSTILE}
        assert page.locator("main :is(script, img)").count() == 0


def test_a_point_and_a_confusion_open_their_examples(page, db):
    page.goto("/languages?study=subject-order&study=object-order")
    page.locator(".drawing a", has_text="Occitan").first.dispatch_event("click")
    page.click(".sides h3 a")
    assert matches(page) == db.compare("subject-order", corpus="other").n_sq[0]
    page.goto("/discourse")
    cell = page.locator(".confusions td:not(.hit) a").first
    errors = int(cell.text_content())
    cell.click()
    page.wait_for_selector(".rows")
    assert page.locator(".rows tbody tr").count() == errors


def test_a_sketch_is_learned_and_its_trees_lead_to_a_search(page):
    page.goto("/grammar")
    page.click("[aria-label='Learn the sketch of other']")
    assert "Occitan" in page.text_content("#top h1", timeout=120_000)
    page.locator(".stated:visible summary").first.click()
    page.locator("[data-word]:visible").first.click()
    assert "upos=" in page.text_content(".built")


def test_every_page_fits_a_phone_in_the_dark_and_a_sheet_of_paper(page):
    search = f"/search?corpus={CORPUS}&request={SUBJECTS}"
    page.emulate_media(color_scheme="dark")
    for address in (
        *("/", f"/corpus?corpus={CORPUS}", search, f"{search}&_view=trees", "/sentence/1?pick=1"),
        *(
            f"{search}&by=S.upos&by=V.Mood&_view=table",
            "/studies",
            "/study?study=subject-inversion",
        ),
        *(
            "/languages",
            f"/recount?study=subject-inversion&source={CORPUS}",
            "/discourse",
            "/grammar",
        ),
        *("/sql?query=from+corpora", "/commands", "/commands/count?request=le"),
    ):
        page.set_viewport_size({"width": 390, "height": 800})
        page.emulate_media(media="screen")
        assert page.goto(address).ok
        page.wait_for_selector(".waiting", state="detached")
        assert page.evaluate(FITS) and not page.locator(".error:visible").count(), address
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert max(map(int, paper[4:-1].split(","))) < 64
        page.set_viewport_size({"width": 720, "height": 1000})
        page.emulate_media(media="print")
        assert page.evaluate(FITS) and not page.is_visible(".top"), address
