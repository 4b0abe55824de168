import json

import pytest
from samples import write
from scipy.stats import binomtest

from corpusdb import CorpusdbError, CorpusdbWarning
from corpusdb.rules.catalog import catalog_names

ORDERS = ["subject-order", "nominal-object-order", "adposition-order", "adjective-order"]
# Dependent first and total, as an independent script counted them.
WORD_ORDER = {
    "UD_Welsh-CCG": [(9, 1002), (3, 342), (4792, 4796), (352, 2245)],
    "UD_Turkish-PUD": [(641, 644), (511, 512), (0, 523), (878, 879)],
    "UD_German-PUD": [(696, 895), (387, 668), (1878, 1886), (1065, 1066)],
    "UD_Spanish-PUD": [(803, 941), (4, 679), (3122, 3124), (370, 1248)],
    "UD_Korean-PUD": [(490, 490), (540, 540), (0, 0), (156, 156)],
    "UD_Wolof-WTB": [(1067, 1070), (51, 1807), (2081, 2081), (0, 10)],
}


def test_word_orders_are_those_of_an_independent_count(treebanks):
    table = treebanks.compare(ORDERS, unit="none")
    for corpus, expected in WORD_ORDER.items():
        rows = table[table.corpus == corpus]
        assert list(zip(rows.n_sq, rows.n_s, strict=True)) == expected
    wolof = table.set_index(["corpus", "study"]).loc["UD_Wolof-WTB", "adjective-order"]
    interval = binomtest(0, 10).proportion_ci(method="wilson")
    assert (wolof.share_low, wolof.share_high) == pytest.approx(tuple(interval))


def test_every_catalog_study_runs_on_every_treebank_or_says_why_not(treebanks):
    table = treebanks.compare()
    assert len(table) == len(catalog_names()) * len(treebanks.corpora())
    assert table[table.status == "measured"].share.notna().all()
    assert table[table.share.isna()].caveat.notna().all()
    assert table.reason.notna().equals(table.n_s == 0)
    assert (table.groupby(["study", "scheme"]).n_s.sum() > 0).all()
    reasons = table.set_index(["corpus", "study"]).reason
    assert reasons["UD_Korean-PUD", "adposition-order"] == "no word has upos=ADP"
    assert reasons["SUD_French-GSD", "case-agreement"] == "no word has Case"


def test_wals_values_join_and_agree_with_the_counts(treebanks, shared):
    table = treebanks.compare("nominal-object-order", join=shared / "reference/wals.csv")
    assert len(table) == len(treebanks.corpora())
    assert (table[table["83A"] == "OV"].share > 0.9).tolist() == [True] * 5
    assert table[table["83A"] == "VO"].share.max() < 0.25


def test_an_empty_scope_is_no_data_and_never_zero(db, add, run):
    add("one", (3, 1))
    shown = run("compare", "adposition-order", "subject-order").stdout
    assert "no data" in shown and "no edge has 1=case" in shown and " 0.0%" not in shown
    assert "no data" in run("compare", "adposition-order", "--wide").stdout
    [row] = json.loads(run("compare", "adposition-order", "--format", "json").stdout)
    assert (row["n_s"], row["share"], row["share_high"]) == (0, None, None)


def test_each_corpus_is_counted_in_its_scheme_and_pools_keep_schemes_apart(db, add):
    add("a", (3, 1), language="fr")
    add("b", (1, 15), language="fr")
    add("c", (2, 0), language="fr", scheme="sud")
    add("d", (1, 1))
    assert db.compare("subject-order").share.tolist() == [0.75, 1 / 16, 1, 0.5]
    pooled = db.compare("subject-order", by="language")
    assert pooled[["scheme", "corpora", "n_s", "n_sq"]].values.tolist() == [
        ["sud", 1, 2, 2],
        ["ud", 2, 20, 4],
    ]
    assert pooled.mean_share[1] == (0.75 + 1 / 16) / 2
    assert "pooled separately" in pooled.attrs["notes"][0]
    assert pooled.attrs["notes"][1] == "Left out, with no language: d."


def test_globs_files_and_the_wide_layout(db, add, tmp_path):
    add("a", (3, 1))
    add("b", (1, 0), scheme="sud")
    text = "scope:\n  ud: pattern { X -[nsubj]-> Y }\nconclusion: X << Y\n"
    mine = write(tmp_path / "mine.yaml", text)
    wide = db.compare(["subject-[io]*n", mine], wide=True).set_index("corpus")
    assert wide.loc["a", ["subject-inversion", "mine", "n_mine"]].tolist() == [0.25, 0.25, 4]
    assert "subject-omission" in wide
    assert db.compare(mine).reason[1] == "the study is not defined for SUD"


def test_a_conclusion_with_several_values_gives_a_measure_each(db, add):
    add("a", (3, 1), (2, 2))
    add("b", (1, 0))
    add("c", (1, 0), scheme="sud")
    table = db.compare(scope="pattern { X -[nsubj]-> Y }", conclusion="X.Tense", name="tense")
    assert table[["value", "corpus", "n_s", "n_sq"]].values.tolist() == [
        *(["Past", "a", 8, 4], ["Past", "b", 1, 1], ["Past", "c", 0, 0]),
        *(["Pres", "a", 8, 4], ["Pres", "b", 1, 0], ["Pres", "c", 0, 0]),
    ]
    assert table.reason[2] == "no edge has label=nsubj"


def test_a_conclusion_in_the_other_schemes_labels_is_pointed_out(db, add):
    add("a", (3, 1), scheme="sud")
    with pytest.warns(CorpusdbWarning, match="no edge labelled nsubj"):
        db.compare(scope="pattern { X[upos=VERB] }", conclusion="X -[nsubj]-> Y")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"study": "subjet-order"}, "Nearest: subject-order"),
        ({"scope": "pattern { X [] }"}, "both `scope` and `conclusion`"),
        ({"by": "area"}, "no column area"),
        ({"by": "family"}, "No corpus has a value for family"),
        ({"join": "families"}, "No table called families"),
        ({"rules": True}, "No rules are stored"),
        ({"distances": True}, "at least two"),
    ],
)
def test_mistakes_are_named(db, add, options, message):
    add("a", (3, 1))
    with pytest.raises(CorpusdbError, match=message):
        db.compare(**{"study": None if "rules" in options else "subject-order", **options})
