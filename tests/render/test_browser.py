"""Reports in headless Chromium."""

import pytest
from samples import HOSTILE, conllu, write

from corpusdb.analyses.typology.verdicts import VERDICTS
from corpusdb.render.heat import VERDICT_COLOURS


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
    return [int(text) for text in page.locator(".rules .rank:visible").all_text_contents()]


def forms(page):
    return page.locator(".tree .words text").evaluate_all("all => all.map(e => e.firstChild.data)")


def test_rules_sort_filter_and_open(studied, show):
    rules = studied.extract("subject-inversion", corpus="SUD*", space="paper").set_index("rank")
    page = show(studied, "subject-inversion", corpus="SUD*", compare=False)
    outline = ranks(page)
    assert sorted(outline) == rules.index[rules.in_outline].tolist()
    page.select_option(".level", "all")
    assert ranks(page) == rules.index.tolist()
    page.select_option(".order", "coverage")
    assert rules.coverage[ranks(page)].tolist() == sorted(rules.coverage, reverse=True)
    page.select_option(".order", "")
    page.fill(".run input", "x.CHILD")
    wanted = rules.pattern.str.contains("X.child")
    assert ranks(page) == rules.index[wanted].tolist() != []
    page.select_option(".level", "significant")
    assert (
        ranks(page)
        == rules.index[wanted & rules.significant].tolist()
        != rules.index[wanted].tolist()
    )
    page.fill(".run input", "")
    page.select_option(".level", "all")
    page.select_option(".side", "no")
    assert ranks(page) == rules.index[rules.direction == "not Q"].tolist()

    rule = page.locator(".stated:visible").last
    rule.locator("summary").first.click()
    tree = rule.locator("figure.example .tree").first
    assert tree.is_visible() and sorted(tree.locator(".match").all_text_contents()) == ["X", "Y"]
    rule.locator(".copy").first.click()
    request = page.evaluate("getSelection().toString()")
    assert studied.count(request, corpus="SUD*")["count"][0] == rules.n_sp[ranks(page)[-1]]


def test_after_back_the_rules_are_those_that_the_controls_ask_for(studied, browser, tmp_path):
    studied.report("subject-inversion", corpus="SUD*", compare=False, output=tmp_path / "r.html")
    page = browser.new_page()
    page.goto((tmp_path / "r.html").as_uri())
    outline = ranks(page)
    page.select_option(".level", "all")
    chosen = ranks(page)
    page.goto("about:blank")
    page.go_back()
    page.wait_for_timeout(100)
    assert chosen != outline and ranks(page) == (
        chosen if page.input_value(".level") == "all" else outline
    )
    page.close()


@pytest.mark.parametrize(("width", "media"), [(390, "screen"), (1024, "screen"), (688, "print")])
def test_nothing_is_cut_off_on_a_phone_or_on_paper(studied, show, width, media):
    page = show(studied, "subject-inversion", corpus="SUD*", experiment="evaluation-1")
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    page.evaluate("document.querySelectorAll('.stated').forEach(rule => rule.open = true)")
    parts = page.locator(":is(td, .statement, .copy, figcaption, .contents a):visible")
    assert (
        0
        < parts.evaluate_all("all => Math.max(...all.map(e => e.getBoundingClientRect().right))")
        <= width
    )
    assert page.locator(".contents").is_visible() == (media == "screen")


def test_recounts_are_printed_at_a_readable_size_whatever_their_verdict(studied, show):
    with studied.store.writing():
        studied.store.execute("UPDATE rule_counts SET verdict = 'too few units' WHERE rank = 1")
    page = show(studied, "subject-inversion", corpus="SUD*", compare=False)
    page.set_viewport_size({"width": 688, "height": 800})
    page.emulate_media(media="print")
    cell = page.locator(".recounts td[title='too few units']").first
    assert cell.evaluate("cell => parseFloat(getComputedStyle(cell).fontSize)") * 0.75 >= 9
    assert VERDICTS.keys() <= VERDICT_COLOURS.keys()


def test_a_long_tree_is_printed_in_lines(db, show, tmp_path):
    lines = ["1 sleeps sleep VERB _ _ 0 root", "2 Kim Kim NOUN _ _ 1 nsubj"]
    lines += [f"{n} soundly soundly ADV _ _ {n - 1} advmod" for n in range(3, 41)]
    db.load(write(tmp_path / "x.conllu", conllu("\n".join(lines))))
    page = show(db, "subject-inversion")
    assert page.locator(".words title").first.text_content() == "sleep"
    page.set_viewport_size({"width": 688, "height": 800})
    page.pdf()
    page.emulate_media(media="print")
    words = page.locator(".strip:visible .words text")
    assert page.locator(".strip:visible").count() > 2 and words.first.bounding_box()["height"] > 12


def test_a_point_leads_to_its_rule_and_comparisons_are_drawn(studied, show):
    page = show(studied, "subject-inversion")
    point = page.locator(".charts a").first
    rank = int(point.locator("title").text_content().partition(".")[0])
    point.dispatch_event("click")
    assert rank in ranks(page)
    assert "other" in page.locator(".recounts th").all_text_contents()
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
    counted = studied.discourse.confusions(system="ManOnly").set_index("gold").filter(like="as_")
    counted = counted.reindex([name[3:] for name in counted], fill_value=0).to_numpy()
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
    assert set(HOSTILE) <= set(forms(page))
    assert set(HOSTILE) <= set(page.locator("mark").all_text_contents())
    assert HOSTILE[0] in page.locator(".recounts th").all_text_contents()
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
    assert forms(page) == [a, b, c]
