"""Reports in headless Chromium."""

import pytest
from samples import HOSTILE, conllu, write


@pytest.fixture
def show(browser, tmp_path):
    """Open a report. It may load nothing else, and raise no error or dialog."""
    page, path, events = browser.new_page(), tmp_path / "report.html", []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("dialog", lambda dialog: (events.append("dialog"), dialog.dismiss()))

    def show(db, *arguments, **options):
        db.report(*arguments, output=path, **options)
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert events == [path.as_uri()]


def ranks(page):
    return [int(text) for text in page.locator(".rules .open:visible").all_text_contents()]


def test_rules_sort_filter_and_open(studied, show):
    page, rules = show(studied, "subject-inversion"), studied.rules().set_index("rank")
    outline = ranks(page)
    assert sorted(outline) == rules.index[rules.in_outline].tolist()
    page.select_option(".level", "0")
    assert ranks(page) == rules.index.tolist()
    for is_falling in (True, False):
        page.click(".rules th:text('Coverage')")
        assert rules.coverage[ranks(page)].tolist() == sorted(rules.coverage, reverse=is_falling)
    page.select_option(".level", "2")
    assert ranks(page) == outline
    page.fill(".run input", "x.CHILD")
    assert sorted(ranks(page)) == rules.index[rules.pattern.str.contains("X.child")].tolist() != []
    page.fill(".run input", "")
    page.select_option(".level", "0")
    page.select_option(".side", "no")
    assert ranks(page) == rules.index[rules.direction == "not Q"].tolist()

    rule = page.locator(".rules > tbody:visible").last
    rule.locator(".rule").click()
    tree = rule.locator("figure.example .tree").first
    assert tree.is_visible() and sorted(tree.locator(".match").all_text_contents()) == ["X", "Y"]
    rule.locator(".copy").first.click()
    request = page.evaluate("getSelection().toString()")
    assert studied.count(request, corpus="SUD*")["count"][0] == rules.n_sp[ranks(page)[-1]]


def test_a_point_leads_to_its_rule_and_comparisons_are_drawn(studied, show):
    page = show(studied, "subject-inversion")
    point = page.locator(".charts a").first
    rank = int(point.locator("title").text_content().partition(".")[0])
    point.dispatch_event("click")
    assert rank in ranks(page)
    assert "other" in page.locator(".heat text").all_text_contents()
    assert "Occitan" in page.locator("#comparison text").all_text_contents()
    page.fill("#comparison input", "oc")
    assert page.locator(".measures tbody:visible td").first.text_content() == "other"


def test_a_sketch_with_discourse_scores_fits_the_window(studied, show):
    page = show(studied)
    assert "no word has Case" in page.locator("#overview").text_content()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    broken = "links => links.filter(a => !document.querySelector(a.hash)).length"
    assert page.eval_on_selector_all("a[href]", broken) == 0
    cells = page.locator("details:has-text('ManOnly') .confusions td").all_text_contents()
    counted = studied.discourse.confusions(system="ManOnly").filter(like="as_").to_numpy()
    assert [int(cell.replace("·", "0")) for cell in cells] == counted.ravel().tolist()


def test_markup_in_a_corpus_stays_text(db, show, tmp_path):
    def sentence(i):
        word, tail = HOSTILE[i % 5], f"3 . . PUNCT _ _ {1 + i % 2} punct"
        lemma = HOSTILE[i % 2]
        verb, noun = f"v {lemma} VERB _ _ 0 root", f"{word} n NOUN _ _"
        lines = f"1 {noun} 2 nsubj\n2 {verb}" if i % 2 else f"1 {verb}\n2 {noun} 1 nsubj"
        return f"# sent_id = {word}{i}\n{lines}\n{tail}"

    path = write(tmp_path / "x.conllu", conllu(*map(sentence, range(40))))
    for name in (HOSTILE[0], '"><b>$^$'):
        db.load(path, name=name)
    db.extract("subject-inversion", corpus=HOSTILE[0], lemmas=True, name=HOSTILE[1])
    page = show(db, HOSTILE[1], examples=5, compare=True)
    assert set(HOSTILE) <= set(page.locator(".tree .words text").all_text_contents())
    assert set(HOSTILE) <= set(page.locator("mark").all_text_contents())
    assert HOSTILE[0] in page.locator(".heat text").all_text_contents()
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


@pytest.mark.parametrize(
    ("words", "is_rtl"),
    [("كتب الولد رسالة", True), ("孩子 写了 信", False), ("लड़के ने लिखा", False)],
)
def test_words_run_in_the_direction_of_their_script(db, show, tmp_path, words, is_rtl):
    a, b, c = words.split()
    text = conllu(f"1 {a} _ VERB _ _ 0 root\n2 {b} _ NOUN _ _ 1 nsubj\n3 {c} _ NOUN _ _ 1 obj")
    db.load(write(tmp_path / "x.conllu", text))
    page = show(db, "subject-inversion")
    for selector in (".tree .words text", "figure mark"):
        first, second = (box.bounding_box() for box in page.locator(selector).all()[:2])
        left, right = (second, first) if is_rtl else (first, second)
        assert left["x"] + left["width"] <= right["x"] + 1
    assert page.locator(".tree .words text").all_text_contents() == [a, b, c]
