"""`report --site`: a grammar for each language, linked to the comparisons and back."""

import re
from html import unescape

import pytest
from samples import HOSTILE, conllu, write

import corpusdb
from corpusdb import CorpusdbError

STUDIES = ["subject-order", "nominal-object-order", "adposition-order", "subject-case"]
WORDS = {
    "S": "Kim Kim PROPN _ _ {V} nsubj _ Gloss=KIM",
    "V": "eats eat VERB _ _ 0 root _ Gloss=" + HOSTILE[0],
    "O": "rice rice NOUN _ _ {V} obj _ Gloss=RICE",
    "P": "of of ADP _ _ {O} case",
}
CORPORA = {
    "big": ("en", ["SVPO"] * 20),
    "../small": ("en", ["SVPO"] * 12),
    "final": ("ja", ["SOPV"] * 19 + ["OPVS"]),
    HOSTILE[1]: (None, ["SVPO", "SPOV"] * 10),
    "few": ("de", ["SVO"]),
}


def sentence(number, order):
    ids = {letter: i for i, letter in enumerate(order, 1)}
    lines = [f"{i} {WORDS[letter].format(**ids)}" for letter, i in ids.items()]
    return "\n".join([f"# sent_id = s{number}", f"# text_en = Meal {number}", *lines])


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with corpusdb.connect(folder / "test.duckdb") as db:
        for name, (language, orders) in CORPORA.items():
            path = write(folder / "x.conllu", conllu(*map(sentence, range(99), orders)))
            db.load(path, name=name, language=language, scheme="ud")
        yield db, folder / "site", db.report(STUDIES, site=folder / "site")


def read(path):
    text = re.sub(r"(?s)<(style|script)>.*?</\1>", "", path.read_text(encoding="utf-8"))
    return " ".join(unescape(re.sub("<[^>]*>", "", text)).split())


def test_each_language_has_a_grammar_in_sentences(built):
    _, site, made = built
    assert (made.languages[0], made.grammars[0]) == (3, 4)
    assert "nothing could be measured there: few" in " ".join(made.attrs["notes"])
    assert "big · UD" in read(site / "grammar-english.html")
    assert "basic order is SVO, with prepositions" in read(site / "grammar-english-small.html")
    japanese = read(site / "grammar-japanese.html")
    assert "basic order is verb-final, with postpositions" in japanese
    assert "The subject (95%) and object (100%) precede the verb." in japanese
    assert re.search("one case where the subject follows the verb: ?riceRICE.*‘Meal 19’", japanese)
    [unnamed] = site.glob("grammar-svg*")
    assert "The subject (100%) precedes the verb; the object (50% before) stands" in read(unnamed)
    compared = read(site / "compare-nominal-object-order.html")
    assert f"precedes the verb in Japanese. It varies in {HOSTILE[1]}." in compared


def test_every_link_leads_somewhere_and_no_page_is_a_dead_end(built):
    pages = {path.name: path.read_text(encoding="utf-8") for path in built[1].iterdir()}
    reached = {}
    for name, text in pages.items():
        links = re.findall(r'<a [^>]*href="([^"#]*)#?([^"]*)"', text)
        for file, place in links:
            assert not place or f'id="{place}"' in pages[file or name], (name, file, place)
        reached[name] = {file for file, _ in links if file}
    grammars = {name for name in pages if name.startswith("grammar-")}
    comparisons = {name for name in pages if name.startswith("compare-")}
    assert len(comparisons) == len(STUDIES) and reached["index.html"] == set(pages)
    assert all(reached[name] > comparisons for name in grammars)
    assert all(reached[name] > grammars for name in comparisons)


def test_pages_fit_a_phone_and_paper_and_ask_for_nothing(built, browser):
    page, events = browser.new_page(), []
    page.on("request", lambda request: events.append(request.url))
    for kind in ("console", "pageerror", "dialog"):
        page.on(kind, lambda event: events.append(event))
    names = ["index.html", "compare-subject-order.html", next(built[1].glob("grammar-svg*")).name]
    for name in names:
        page.goto((built[1] / name).as_uri())
        assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
        for width, media in ((390, "screen"), (1024, "screen"), (688, "print")):
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(media=media)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, (name, width)
    page.close()
    assert events == [(built[1] / name).as_uri() for name in names]


def test_it_replaces_an_earlier_site_and_nothing_else(built, tmp_path):
    db, site = built[0], tmp_path / "site"
    db.report("subject-order", site=site, language=["en", "ja"])
    db.report("subject-order", corpus="big", compare=False, output=site / "grammar-mine.html")
    write(site / "compare-notes.html", "mine")
    db.report("subject-order", site=site, corpus="final")
    kept = {"grammar-mine", "compare-notes", "index", "grammar-japanese", "compare-subject-order"}
    assert {path.stem for path in site.iterdir()} == kept
    write(site / "index.html", "mine")
    with pytest.raises(CorpusdbError, match="exists already"):
        db.report("subject-order", site=site)
    assert (site / "index.html").read_text() == "mine"
