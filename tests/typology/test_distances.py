import pytest

STUDIES = ["subject-order", "adposition-order"]


@pytest.fixture
def five(db, add):
    for name, first in {"sv1": 20, "sv2": 18, "vs1": 2, "vs2": 1}.items():
        add(name, (first, 20 - first))
    add("tiny", (2, 1))
    return db


def test_a_distance_rests_on_what_both_corpora_have(five):
    pairs = five.compare(STUDIES, distances=True).set_index(["corpus", "other_corpus"])
    assert pairs.distance["sv1", "vs1"] == pytest.approx(0.9)
    assert pairs.in_common["sv1", "vs1"] == 1
    assert pairs.distance.isna().sum() == 4 and pairs.in_common["sv1", "tiny"] == 0
    matrix = five.compare(STUDIES, distances=True, wide=True, min_count=3).set_index("corpus")
    assert matrix.tiny["sv1"] == matrix.sv1["tiny"] == pytest.approx(1 / 3)


def test_clusters_leave_out_what_cannot_be_compared(five, run):
    table = five.compare(STUDIES, cluster=True).set_index("corpus")
    assert table.cluster.sv1 == table.cluster.sv2 != table.cluster.vs1 == table.cluster.vs2
    assert table.joins_at[["sv1", "vs1"]].tolist() == pytest.approx([0.1, 0.05])
    assert table.cluster.isna().tiny and table.attrs["notes"][-1].endswith(": tiny.")
    assert five.compare(STUDIES, clusters=3).cluster.nunique() == 3
    assert "┬┬" in run("compare", *STUDIES, "--cluster").stdout


def test_rule_profiles_bring_alike_corpora_together(db, add):
    add("source", (20, 80), (190, 10))
    add("alike", (10, 40), (95, 5))
    add("unlike", (40, 10), (5, 45))
    db.extract("subject-inversion", corpus="source")
    nearest, farther, _ = db.compare(rules=True, distances=True).itertuples()
    assert (nearest.corpus, nearest.other_corpus) == ("alike", "source")
    assert nearest.distance == pytest.approx(0) and farther.distance > 1


def test_word_order_sets_the_verb_final_languages_apart(treebanks):
    table = treebanks.compare("*-order", by="language", clusters=2).set_index("language")
    assert table.cluster[["ja", "ko", "tr", "hi"]].nunique() == 1
    assert table.cluster["ja"] not in table.cluster[["en", "fr", "ar", "cy"]].tolist()
