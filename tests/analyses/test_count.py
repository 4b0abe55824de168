import warnings

import duckdb
import pytest
from samples import DEMO, conllu, write
from scipy.stats import binomtest

from corpusdb import CorpusdbError, CorpusdbWarning

NOUNS = "pattern { X [upos=NOUN] }"
ADJECTIVES = "pattern { N -[mod]-> A; A [upos=ADJ] }"


def one(db, query):
    return db.sql(query).iloc[0, 0]


def test_each_corpus_gets_a_row_even_with_no_match(demo, tmp_path):
    demo.load(write(tmp_path / "verbs.conllu", conllu("1 go go VERB _ _ 0 root")))
    with pytest.warns(CorpusdbWarning, match="verbs has no upos=NOUN"):
        plain, clustered = demo.count(NOUNS), demo.count(NOUNS, by="X.upos")
    nouns = one(demo, "select count(*) from tokens where upos = 'NOUN'")
    assert plain.to_numpy().tolist() == [["SUD_French-Demo", nouns], ["verbs", 0]]
    assert clustered["count"].tolist() == [nouns, 0]
    assert demo.count(NOUNS, corpus="SUD_*").corpus.tolist() == ["SUD_French-Demo"]
    with pytest.raises(CorpusdbError, match="Nearest: verbs"):
        demo.count(NOUNS, corpus="verb")


@pytest.mark.parametrize(
    ("options", "condition"),
    [
        ({"split": "test"}, "split = 'test'"),
        ({"file": "*-train.conllu"}, "split = 'train'"),
        ({"file": DEMO.name + "/fr_demo-sud-test.conllu.gz"}, "split = 'test'"),
        ({"document": ["match", "v*"]}, "document = 'match' or document like 'v%'"),
        ({"meta": "sent_id=village-0?"}, "s.sent_id like 'village-0_'"),
        ({"meta": {"newdoc id": "match"}}, "metadata['newdoc id'] = 'match'"),
    ],
)
def test_a_subcorpus_has_its_own_frequency(demo, options, condition):
    words = f"from tokens join sentences s using (sentence) where {condition}"
    nouns, total = demo.sql(f"select count_if(upos = 'NOUN'), count(*) {words}").iloc[0]
    found = demo.count(NOUNS, per_thousand=True, **options)
    assert found["count"][0] == nouns > 0
    assert found.per_thousand[0] == pytest.approx(1000 * nouns / total)


def test_shares_are_within_the_outer_key(demo):
    found = demo.count(ADJECTIVES, by=["A.Number", "A#N"], shares=True, unit="none")
    for _, group in found.groupby("A.Number"):
        for row in group.itertuples():
            interval = binomtest(row.count, group["count"].sum()).proportion_ci(method="wilson")
            assert row.share == pytest.approx(row.count / group["count"].sum())
            assert (row.share_low, row.share_high) == pytest.approx(interval)


def test_a_cross_table_holds_the_same_counts(demo):
    keys = ["X.upos", "X.Gender"]
    long = demo.count("pattern { X [Number] }", by=keys)
    wide = demo.count("pattern { X [Number] }", by=keys, cross=True).set_index("X.upos")
    assert all(wide.loc[upos, gender] == n for _, upos, gender, n in long.itertuples(index=False))
    assert wide.total.sum() == long["count"].sum()


def test_explained_sql_runs_in_a_plain_client(demo):
    request = f"{ADJECTIVES} without {{ N [Number=Plur] }}"
    expected, query = demo.count(request)["count"][0], demo.count(request, explain=True).sql[0]
    demo.close()
    with duckdb.connect(demo.store.path, read_only=True) as plain:
        assert plain.execute(query).fetchall()[0][-1] == expected > 0


@pytest.mark.parametrize(
    ("request_text", "warning"),
    [
        ("pattern { X -[nsubj]-> Y }", "no edge labelled nsubj. The scheme is SUD. Nearest: subj"),
        ("pattern { X -[1=mod|mood]-> Y }", "no edge labelled 1=mood. Nearest: mod"),
        ("pattern { X [upos=Noun] }", "no upos=Noun. Nearest: NOUN"),
        (
            "pattern { X [upos=VERB] } without { X [Numbr=Sing] }",
            "no feature Numbr. Nearest: Number",
        ),
        ('pattern { X [lemma="vilage"] }', "no lemma=vilage. Nearest: village"),
        ("pattern { X [deprel=subj] }", "A relation is an edge clause"),
        ("pattern { X -[E:subj]-> Y }", "need `enhanced=True`"),
        ("global { genr = news }", "no metadata key genr. Nearest: genre"),
    ],
)
def test_what_the_corpus_lacks_is_named(demo, request_text, warning):
    with pytest.warns(CorpusdbWarning, match=warning):
        assert len(demo.count(request_text)) == 1


def test_text_that_is_read_as_a_number_is_named(db, tmp_path):
    text = conllu("# date = 2009-03-14\n# year = 2009\n1 go go VERB _ _ 0 root")
    db.load(write(tmp_path / "dated.conllu", text), language="en")
    for request, by in [("meta.date < 2010", ()), ("meta.year", "meta.date[gap=10]")]:
        with pytest.warns(CorpusdbWarning, match="no number in date, only text such as 2009-03-14"):
            db.count(f"pattern {{ {request} }}", by=by)
    with warnings.catch_warnings():
        warnings.simplefilter("error", CorpusdbWarning)
        request = 'pattern { meta.year < 2010; key(meta.date[sep="-", index=0]) < 2010 }'
        assert db.count(request)["count"][0] == 1


def test_a_label_for_each_scheme_gives_no_warning(demo, tmp_path):
    text = conllu("1 I I PRON _ _ 2 nsubj\n2 go go VERB _ _ 0 root")
    demo.load(write(tmp_path / "ud.conllu", text), language="en")
    with warnings.catch_warnings():
        warnings.simplefilter("error", CorpusdbWarning)
        assert demo.count("pattern { V -[1=nsubj|subj]-> S }")["count"].all()
    with pytest.warns(CorpusdbWarning, match="^ud has no edge labelled csubj"):
        demo.count("pattern { V -[nsubj|csubj|subj]-> S }")


def test_a_true_zero_gives_no_warning(demo):
    with warnings.catch_warnings():
        warnings.simplefilter("error", CorpusdbWarning)
        request = 'pattern { X -[1=subj, !deep]-> Y; Y [upos=PUNCT, lemma="village"] }'
        assert demo.count(request)["count"][0] == 0


def test_stats_warns_when_the_conclusions_feature_is_missing(demo):
    scope, conclusion = "pattern { X -[subj]-> Y }", "X.Number = Y.Number"
    missing = demo.count(f"{scope} with {{ Y [!Number] }}")["count"][0]
    with pytest.warns(CorpusdbWarning, match=f"Y.Number, which is absent from {missing} of"):
        demo.stats(scope=scope, conclusion=conclusion)


def test_stats_gives_the_counts_of_grew(treebanks):
    found = treebanks.stats(
        scope="pattern { X -[1=subj]-> Y; X[upos=VERB|AUX] }",
        conclusion="X << Y",
        predictor="with { G -[mod@relcl]-> X } with { Y -[1=det]-> D }",
        corpus="SUD_French-GSD",
    ).iloc[0]
    assert found[["n_s", "n_sq", "n_sp", "n_spq"]].tolist() == [2726, 103, 67, 18]
    assert (found.precision, found.coverage) == (18 / 67, 18 / 103)


def test_stats_on_an_empty_scope_has_no_share(demo):
    found = demo.stats(scope="pattern { X -[det]-> Y; Y [upos=VERB] }", conclusion="X << Y")
    assert found.n_s[0] == 0
    assert found.share.isna().all()


@pytest.mark.parametrize(
    ("by", "group"),
    [
        ("meta.split", "split"),
        (["X.Number", "meta.document"], "document"),
        ('meta.sent_id[sep="-", index=0]', "split_part(s.sent_id, '-', 1)"),
        ("{ meta.split = test }", "if(split = 'test', 'Yes', 'No')"),
        ("(X.upos, meta.split)", "'(NOUN,' || split || ')'"),
    ],
)
def test_a_key_on_sentences_divides_by_its_own_words(demo, by, group):
    words = dict(demo.store.rows(f"select {group}, sum(words) from sentences s group by 1"))
    found = demo.count(NOUNS, by=by, per_thousand=True)
    assert len(words) > 1
    for *_, value, n, rate in found.itertuples(index=False):
        assert rate == pytest.approx(1000 * n / words[value])


def test_a_key_on_words_divides_by_all_the_words(demo):
    found = demo.count(NOUNS, by="X.Number", per_thousand=True)
    assert found.per_thousand.sum() == pytest.approx(
        demo.count(NOUNS, per_thousand=True).iloc[0, 2]
    )


def test_metadata_in_the_request_chooses_the_words_as_an_option_does(demo):
    expected = demo.count(NOUNS, split="test", per_thousand=True)
    for request in (
        f"global {{ split = test }} {NOUNS}",
        f"{NOUNS} without {{ meta.split = train }}",
    ):
        assert demo.count(request, per_thousand=True).equals(expected)


@pytest.mark.parametrize("key", ["delta(N,A)", "e.delta", "A.__id__ - N.__id__"])
def test_numbers_are_numbers(demo, run, key):
    request = "pattern { e: N -[mod]-> A }"
    found = demo.count(request, by=key)
    assert found[key].dtype == "int64"
    assert found[key].is_monotonic_increasing
    assert demo.stats(scope=request, conclusion=key).value.tolist() == found[key].tolist()
    assert demo.compare(scope=request, conclusion=key).value.tolist() == found[key].tolist()
    demo.close()
    assert f",{found[key][0]}," in run("count", request, "--by", key, "--format", "csv").stdout


def test_signs_that_are_literal_in_a_regex_are_pointed_out(demo):
    with pytest.warns(CorpusdbWarning, match=r"\| is literal text.*write /être\|avoir/"):
        assert demo.count('pattern { X [lemma=re"être|avoir"] }')["count"][0] == 0


def test_filename_is_grews_name_for_the_file(demo):
    request = f'global {{ _filename = "fr_demo-sud-test.conllu" }} {NOUNS}'
    with warnings.catch_warnings():
        warnings.simplefilter("error", CorpusdbWarning)
        assert demo.count(request).equals(demo.count(NOUNS, split="test"))


@pytest.mark.parametrize("end", ["\r", "\r\n", "\n"])
def test_a_comment_ends_with_its_line_however_that_is_saved(demo, end):
    assert demo.count(f"\ufeff% nouns{end}{NOUNS}{end}").equals(demo.count(NOUNS))


def test_matches_that_parallel_edges_multiply_are_also_counted_by_their_words(db, tmp_path):
    text = conllu("1 we we PRON _ _ 2 nsubj 2:nsubj\n2 go go VERB _ _ 0 root 0:root")
    db.load(write(tmp_path / "en_two.conllu", text))
    found = db.count("pattern { V -[1=nsubj]-> S }", enhanced=True)
    assert found["count"][0] == 2
    assert "2 matches. Distinct sets of words: 1." in found.attrs["notes"][0]
    assert db.count("pattern { V -[1=nsubj]-> S; S < V }", enhanced=True)["count"][0] == 1


def test_a_bare_name_as_a_key_says_how_to_write_it(demo):
    with pytest.raises(CorpusdbError, match=r"meta\.genre for a sentence's, or X\.genre"):
        demo.count("NOUN", by="genre")
