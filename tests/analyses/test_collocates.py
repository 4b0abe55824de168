"""Word sketches and collostructions, against counts made with pandas and SciPy's G²."""

import math

import pytest
from scipy.stats import chi2_contingency

from corpusdb import CorpusdbError

EDGES = """
select g.lemma as governor, d.lemma as dependent, d.deprel, g.node as g, d.node as d,
    g.upos as g_upos, g.node < d.node as follows
from tokens d join tokens g on g.node = d.governor
"""


def assert_measures(row, here, everywhere):
    """Each is a list of collocates."""
    a, r, c, n = (
        here.count(row.collocate),
        len(here),
        everywhere.count(row.collocate),
        len(everywhere),
    )
    assert (row.count, row.slot_total, row.collocate_total, row.total) == (a, r, c, n)
    assert row.log_dice == pytest.approx(14 + math.log(2 * a / (r + c), 2))
    assert row.mi == pytest.approx(math.log(a / n / (r / n * c / n), 2), abs=1e-9)
    if n > max(r, c):
        table = [[a, r - a], [c - a, n - r - c + a]]
        g2, _, _, expected = chi2_contingency(table, correction=False, lambda_="log-likelihood")
        assert (row.g2, row.expected) == pytest.approx((g2, expected[0][0]), abs=1e-9)
        assert row.delta_p == pytest.approx(a / r - table[1][0] / sum(table[1]))
        assert row.delta_p_reverse == pytest.approx(a / c - (r - a) / (n - c))


def test_a_sketch_has_every_partner_with_its_measures(demo):
    edges = demo.sql(EDGES).query("deprel != 'punct'")
    found = demo.collocates("le", min_count=1, limit=1000)
    assert found["count"].sum() == (edges[["governor", "dependent"]] == "le").sum().sum() > 50
    for row in found.itertuples():
        word, other = ["governor", "dependent"][:: -1 if row.relation.endswith(" of") else 1]
        alike = edges[edges["deprel"] == row.relation.removesuffix(" of")]
        assert_measures(row, list(alike[other][alike[word] == "le"]), list(alike[other]))
    for _, rows in found.groupby("relation"):
        assert rows["log_dice"].is_monotonic_decreasing


def test_a_block_of_the_request_may_hold_the_collocate(demo):
    request = "pattern { C [upos=VERB] } %s { C -[subj]-> e }"
    having, lacking = (
        demo.collocates(request % block, feature="upos", min_count=1)
        for block in ("with", "without")
    )
    subjects = demo.count("pattern { V [upos=VERB]; V -[subj]-> S }")["count"][0]
    assert having.query("relation == 'subj'")["count"].sum() == subjects
    assert "subj" not in set(lacking["relation"])


@pytest.mark.filterwarnings("ignore:.*none such")
def test_a_slot_is_compared_with_the_words_of_its_tag(demo):
    edges, words = demo.sql(EDGES), demo.sql("select lemma, upos from tokens")
    here = list(edges.query("g_upos == 'VERB' and follows").drop_duplicates("g")["governor"])
    for tag, compared in (
        ("V [upos=VERB]", words.query("upos == 'VERB'")),
        ("V.upos = VERB", words.query("upos == 'VERB'")),
        ('V [upos=VERB]|[form="none such"]', words),
    ):
        request = f"pattern {{ V -> D; V << D; {tag} }}"
        found = demo.collocates(request, slot="V", min_count=1, limit=1000)
        assert found["count"].sum() == len(here)
        for row in found[::7].itertuples():
            assert_measures(row, here, list(compared["lemma"]))
        assert (
            found["g2"] * found["mi"].map(lambda mi: -1 if mi < 0 else 1)
        ).is_monotonic_decreasing


def test_the_open_word_of_a_search_is_the_slot(demo):
    found = demo.collocates("le NOUN")
    assert len(found) and found.equals(demo.collocates("le NOUN", slot="X2"))
    with pytest.raises(CorpusdbError, match="Its nodes: X1, X2"):
        demo.collocates("ADJ NOUN")
    with pytest.raises(CorpusdbError, match="no node Y"):
        demo.collocates("ADJ NOUN", slot="Y")
