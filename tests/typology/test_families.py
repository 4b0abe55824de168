import re

import pytest
from samples import DEMO, write

from corpusdb import CorpusdbError
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.render import comparison_plots

SUBJECTS = "pattern { X -[1=nsubj|subj]-> Y }"


@pytest.fixture
def world(db, add):
    """The first study asks whether the subject is first, and the second whether it is past."""
    add("UD_English-A", (90, 0), language="en")
    add("UD_English-B", (10, 0), language="en")
    add("UD_Welsh", (0, 0), (0, 10), language="cy")
    add("UD_Wolof-WTB", (10, 0), language="wo")
    add("turkish", (10, 0), language="tr", scheme="sud")
    add("finnish", (0, 0), (10, 0), language="fi")
    add("german", (6, 4), language="de")
    return db


def test_corpora_know_their_language_and_are_chosen_by_it(world):
    [row] = world.corpora(language="wol").itertuples()
    assert (row.language_name, row.family, row.genus) == (
        "Wolof",
        "Niger-Congo",
        "Northern Atlantic",
    )

    def chosen(language, **options):
        return world.count(SUBJECTS, language=language, **options).corpus.tolist()

    assert chosen(["Welsh", "fi"]) == ["UD_Welsh", "finnish"]
    assert chosen("germanic") == ["UD_English-A", "UD_English-B", "german"]
    assert chosen("English", corpus="*-B") == ["UD_English-B"]
    with pytest.raises(CorpusdbError, match=r"No corpus is in Wolf\. Nearest: Wolof"):
        chosen("Wolf")
    with pytest.raises(CorpusdbError, match="In Wolof: UD_Wolof-WTB"):
        world.count(SUBJECTS, corpus="Wolof")


def test_in_a_family_each_language_has_one_voice(world, run, tmp_path):
    family = world.compare("subject-order", by="family").set_index("family").loc["Indo-European"]
    assert (family.corpora, family.languages, family.share) == (4, 3, 106 / 120)
    assert (family.language_share, family.lowest) == (pytest.approx((1 + 0 + 0.6) / 3), 0)
    for options in ([], ["--wide"]):
        shown = run("compare", "subject-order", "--by", "family", *options).stdout
        assert "53.3%" in shown and "88.3%" not in shown
    own = write(tmp_path / "mine.csv", "language,family\nen,Mine\n")
    assert world.compare("subject-order", by="family", join=own).family.tolist() == ["Mine"]


def test_an_implication_counts_languages_and_families_and_names_exceptions(world):
    asked = {"scope": SUBJECTS, "conclusion": "X [Tense=Past]", "name": "past"}
    table = world.compare("subject-order", **asked, implication=True)
    assert table[["languages", "families", "is_exception", "names"]].values.tolist() == [
        [3, 3, False, "English, Turkish, Wolof"],
        [1, 1, True, "Finnish"],
        [0, 0, True, ""],
        [1, 1, False, "Welsh"],
    ]
    first, _, mixed = table.attrs["notes"]
    assert first == (
        "If the subject precedes the verb, past holds: 3 languages in 3 families. "
        "Exceptions: Finnish."
    )
    assert mixed.endswith("as the other in German.")
    assert "Wolof" in world.plot("implication", ["subject-order", "subject-inversion"]).svg()
    with pytest.raises(CorpusdbError, match="two studies"):
        world.compare("subject-order", implication=True)


def test_every_point_of_a_crowd_is_named_and_has_its_link():
    records = [
        Measurement(100, n_sq, study=study, corpus=f"<c{i}>", language=None, scheme="ud")
        for i, n_sq in enumerate([100] * 40 + [50] * 6)
        for study in "xy"
    ]
    pooled = comparison_plots.by_language(records)
    plot = comparison_plots.scatter_plot(
        pooled, {"x": "", "y": ""}, link=lambda r: f"/{r.n_sq}?a&b"
    )
    drawn = plot.inline("plot")
    texts = " ".join(re.findall(r"<text[^>]*>([^<]*)", drawn))
    assert all(f"&lt;c{i}&gt;" in texts for i in range(46)) and "40, named below" in texts
    assert drawn.count('href="/100?a&amp;b"') == 40 and "<title>&lt;c0&gt;\nx: 100.0%" in drawn


def test_a_text_that_two_corpora_hold_counts_once(db):
    db.load(DEMO)
    alone = db.compare("adjective-order", by="language")
    db.load(DEMO / "fr_demo-sud-test.conllu", name="part", language="fr")
    pooled = db.compare("adjective-order", by="language")
    assert pooled.equals(alone)
    assert "part (in SUD_French-Demo)" in pooled.attrs["notes"][0]
    assert db.compare("adjective-order").n_s.min() > 0


def test_a_copy_in_a_pool_is_no_new_evidence(db):
    db.load(DEMO)
    db.extract("subject-inversion")
    alone = db.run("subject-inversion")
    db.load(DEMO, name="copy")
    db.extract("subject-inversion", pool=True)
    pool = db.run("subject-inversion", corpus="*+*")
    assert (pool.n_s, pool.units_s) == (2 * alone.n_s, alone.units_s)


def test_stored_rules_and_exports_are_chosen_by_language(db, add):
    db.load(DEMO)
    add("welsh", (2, 18), (10, 0), language="cy")
    db.extract("subject-inversion", corpus="*")
    french = db.rules("subject-inversion", corpus="SUD_*")
    assert len(french) and db.rules("subject-inversion", language="Romance").equals(french)
    assert set(db.examples("subject-inversion", 1, language="fr").corpus) == {"SUD_French-Demo"}
    assert set(db.export("subject-inversion", language="French").corpus) == {"SUD_French-Demo"}
    assert len(db.export("tokens", language="Welsh")) == 60
    assert str(db.export("*", language="cy")) == str(db.export("welsh"))
    with pytest.raises(CorpusdbError, match="No rules are stored for cy"):
        db.rules(corpus="SUD_*", language="cy")
