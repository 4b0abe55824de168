"""Counts on a real Spark, against Grew's and DuckDB's."""

import warnings

import pytest
from pandas.testing import assert_frame_equal
from request.test_grew_counts import RECORDS as OF_GREW
from samples import conllu, write

from corpusdb import Cancellation, CorpusdbError, RequestError, TimedOut
from corpusdb.engine.spark.store import open_exports

pytestmark = [
    pytest.mark.usefixtures("spark"),
    pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning"),
]

RECORDS = [record for record in OF_GREW if record["topic"] != "parseme_nodes"]
# For each topic, a request with matches, if possible on a corpus whose two graphs differ.
SAMPLE = {
    record["topic"]: record
    for record in sorted(RECORDS, key=lambda r: (bool(r.get("count")), "basic_count" in r))
}


@pytest.fixture(scope="module")
def reference(shared, exported):
    return exported(*(shared / "treebanks" / name for name in {r["corpus"]: 0 for r in RECORDS}))[1]


@pytest.mark.parametrize("record", SAMPLE.values(), ids=lambda record: record["id"])
def test_counts_are_those_of_grew(db, reference, record):
    def count(**options):
        asked = {"corpus": record["corpus"], "by": record.get("key"), **options}
        return db.count(record["request"], spark=reference, **asked)

    if record.get("error"):
        with pytest.raises(RequestError):
            count()
        return
    expected = record.get("plain_count", record["count"])
    found = count(enhanced=True)
    assert found["count"].sum() == expected
    if key := record.get("key"):
        assert dict(zip(map(str, found[key]), found["count"], strict=True)) == record["clusters"]
    if "basic_count" in record or record["corpus"] == "SUD_French-GSD":
        assert count()["count"].sum() == record.get("basic_count", expected)


FORMS = "İz ız iz Iz ß ẞ ς Σ ſ K été ÉTÉ a&b & a\u2028b 7 ٣ 𐐀 𐐨 \U0001e4d0 ${env:HOME} a\\b l'`".split(" ")  # fmt: skip # noqa: E501, SIM905
NUMBERS = "1d 2F 0x1p3 1_000 12.5 -0.00002 25000000 1e16 1.5e-12 1e400 +3 .5 5. one".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def awkward(exported, tmp_path_factory):
    words = [f"1 {form} _ X _ _ 0 root" for form in FORMS]
    words += [f"1 n _ NUM _ _ 0 root _ Size={number}" for number in NUMBERS]
    cycle = "1 a _ A _ _ 0 root 0:root|3:x\n2 b _ B _ _ 1 y 1:y\n3 c _ C _ _ 2 y 2:y\n3.1 d _ D"
    # Not through conllu(), which would split a form at a line separator.
    lines = ("\t".join([*word.split(" "), *"__"][:10]) for word in words)
    text = conllu(cycle) + "".join(f"{line}\n\n" for line in lines)
    return exported(write(tmp_path_factory.mktemp("awkward") / "awkward.conllu", text))


def assert_alike(export, command, *arguments, **options):
    db, folder = export
    results, messages = [], []
    for spark in (None, folder):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            results.append(getattr(db, command)(*arguments, spark=spark, **options))
        messages.append(
            [str(w.message) for w in caught if w.category.__name__ == "CorpusdbWarning"]
        )
    assert_frame_equal(*results)
    assert messages[0] == messages[1]
    return results[0], messages[0]


def test_regexes_and_literals_mean_what_they_do_in_duckdb(awkward):
    tests = [
        *("/iz/i", "/ız/i", "/ß/i", "/σ/i", "/[a-z]/i", "/[^k]/i", "/été/i", "/𐐀/i", "/a.b/"),
        *("/[a&&b]+/", r"/\w+/", r"/\W/", r"/\d/", r"/a\s.*/", "/[[:upper:]]+/", "/./"),
        *("/[[:upper:]]/i", "/[[:punct:]]/", r"/.*\bb/", r're"[]\a]+b"', "/[[:graph:]]+/"),
        *('"${env:HOME}"', r'"a\\b"', '"l\'`"'),
    ]
    keys = ["X.form", *(f"{{ X [form={test}] }}" for test in tests)]
    found, _ = assert_alike(awkward, "count", "pattern { X [upos=X] }", by=keys)
    assert len(found) == len(FORMS)
    assert all(set(found[key]) == {"Yes", "No"} for key in keys[1:])


def test_numbers_are_read_and_written_as_in_duckdb(awkward):
    keys = ["X.Size", "X.Size + X.Size", "(X.Size + X.Size, X.upos)", "X.Size[gap=0.3]"]
    keys += ['X.Size[sep=".", index=1]', 'X.Size[sep="0", index=-1]', "{ X.Size > 2 }"]
    found, _ = assert_alike(awkward, "count", "pattern { X [Size] }", by=keys)
    assert {"(50000000.0,NUM)", "(-4e-05,NUM)", "(2e+16,NUM)"} < set(found[keys[2]])


def test_subqueries_and_cycles_of_the_enhanced_graph(awkward):
    request = "pattern { X [upos=A|B|C|D]; Y$ []; X ->> Y$ } without { X -> Z; Z [upos=B]; Z -> * }"
    keys = ["X.form", "Y$.form", "X <-> Y$", "X.__out__", "frame(X)", "frame(X, dep|obj)"]
    keys.append('{ key(frame(X)) = "__none__" }')
    found, _ = assert_alike(awkward, "count", request, by=keys, enhanced=True)
    assert set(found["X.form"] + found["Y$.form"]) == {"ba", "bb", "bc", "ca", "cb", "cc", "dd"}


def test_subcorpora_rates_and_warnings(demo_export):
    request = "pattern { V -[subj|sujet]-> S; S [lemma=lui|luy] }"
    options = {"by": "meta.language", "split": "train", "per_thousand": True}
    found, messages = assert_alike(demo_export, "count", request, **options)
    assert found["count"].item()
    assert len(messages) == 2


def test_plain_words_and_text_read_as_a_number(demo_export):
    assert assert_alike(demo_export, "count", "du NOUN")[0]["count"].item()
    _, messages = assert_alike(demo_export, "count", "pattern { meta.sent_id < 3 }")
    assert "no number in sent_id" in messages[0]


def test_stats(demo_export):
    rule = {"scope": "pattern { X -[1=subj]-> Y }", "conclusion": "X.Number = Y.Number"}
    found, _ = assert_alike(demo_export, "stats", **rule, predictor="with { Y -[det]-> D }")
    assert 0 < found.n_spq[0] < found.n_sq[0]


def test_exports_with_the_same_numbers_stay_apart(db, spark, awkward, demo_export):
    spark.range(3).createOrReplaceTempView("nodes")
    settings, request = spark.conf.getAll, "pattern { X [upos] }"
    key = "{ X -> Y; Y [upos] }"
    found = db.count(request, by=key, spark=[awkward[1], demo_export[1]])
    apart = [source.count(request, by=key).values.tolist() for source, _ in (demo_export, awkward)]
    assert found.values.tolist() == apart[0] + apart[1]
    assert spark.table("nodes").count() == 3
    assert [table.name for table in spark.catalog.listTables()] == ["nodes"]
    assert spark.conf.getAll == settings


def test_an_address_is_read_by_spark_alone(demo_export):
    db, folder = demo_export
    request = "pattern { X [upos=NOUN] }"
    assert_frame_equal(db.count(request, spark=f"file://{folder}"), db.count(request))
    with pytest.raises(CorpusdbError, match=r"Spark failed: .*PATH_NOT_FOUND"):
        db.count(request, spark=f"file://{folder}/missing")
    with pytest.raises(CorpusdbError, match=r"already running on local\[2\]"):
        db.count(request, spark=folder, master="local[1]")


def test_a_time_limit_stops_spark(demo_export):
    # It must end by itself, since Spark gives up a cancelled job before its cross join stops.
    endless = """SELECT max(md5(a.form || b.form || c.form))
        FROM nodes AS a, nodes AS b, (SELECT form FROM nodes LIMIT 10) AS c"""
    with pytest.raises(TimedOut), Cancellation(seconds=4), open_exports(demo_export[1]) as exports:
        exports.rows(endless)


def test_endless_work_is_refused(demo_export):
    nodes = "; ".join(f"N{number} []" for number in range(12))
    with pytest.raises(CorpusdbError, match="combinations"):
        demo_export[0].count(f"pattern {{ {nodes} }}", spark=demo_export[1])
