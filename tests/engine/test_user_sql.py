from contextlib import nullcontext

import duckdb
import pytest
from samples import DEMO

from corpusdb import CorpusdbError, CorpusdbWarning


@pytest.fixture(params=[False, True], ids=["alone", "beside a notebook's connection"])
def own(db, request):
    db.sql("CREATE TABLE t (n INTEGER)")
    with duckdb.connect(db.store.path) if request.param else nullcontext():
        yield db


def numbers(db):
    return db.sql("FROM t ORDER BY n").n.tolist()


def test_several_statements_are_one_transaction(own):
    with pytest.raises(CorpusdbError, match="nowhere"):
        own.sql("INSERT INTO t VALUES (1); INSERT INTO nowhere VALUES (2)")
    assert numbers(own) == []
    assert own.sql("INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); FROM t").n.sum() == 3


@pytest.mark.parametrize(("end", "kept"), [("COMMIT", [1]), ("ROLLBACK", [])])
def test_a_transaction_lasts_across_calls(own, end, kept):
    own.sql("BEGIN")
    own.sql("INSERT INTO t VALUES (1)")
    assert numbers(own) == [1]
    with pytest.raises(CorpusdbError, match="COMMIT or ROLLBACK"):
        own.load(DEMO)
    own.sql(end)
    assert numbers(own) == kept
    assert len(own.load(DEMO)) == 1


def test_a_failed_transaction_can_be_rolled_back(own):
    own.sql("BEGIN; INSERT INTO t VALUES (1)")
    with pytest.raises(CorpusdbError):
        own.sql("INSERT INTO t VALUES ('x')")
    own.sql("ROLLBACK")
    assert numbers(own) == []


def test_closing_rolls_back(own):
    own.sql("BEGIN; INSERT INTO t VALUES (1)")
    own.close()
    assert numbers(own) == []


def test_temporary_objects_and_settings_last(own):
    own.sql("SET default_order = 'DESC'")
    assert own.sql("FROM range(2) ORDER BY 1").range.tolist() == [1, 0]
    own.sql("RESET default_order")
    own.sql("CREATE TEMP MACRO twice(n) AS 2 * n")
    own.sql("SET VARIABLE wanted = 21")
    assert own.sql("SELECT twice(getvariable('wanted')) AS n").n[0] == 42
    own.sql("CREATE TEMP TABLE mine AS SELECT 5 AS n")
    own.load(DEMO)
    assert own.sql("FROM mine").n[0] == 5


def test_a_variable_lasts_and_leaves_the_file_writable(own):
    own.sql("SET VARIABLE wanted = 21")
    own.load(DEMO)
    assert own.sql("SELECT getvariable('wanted') AS n").n[0] == 21


def test_the_users_tables_do_not_get_in_the_way(own):
    own.sql("CREATE TABLE incoming AS SELECT 1 AS n; CREATE TEMP TABLE mine AS SELECT 1")
    assert own.load(DEMO).words[0] > 0
    assert own.sql("FROM incoming").n.tolist() == [1]


def test_a_saved_view_never_replaces_the_users_own(own):
    own.load(DEMO)
    with pytest.raises(CorpusdbError, match="exists already"):
        own.save("T", "pattern { X [] }", replace=True)
    assert numbers(own) == []


VERBS = "pattern { X [upos=VERB] }"


@pytest.mark.parametrize(
    "made",
    [
        "TEMP TABLE rules AS FROM rules",
        "TEMP TABLE sentences AS FROM sentences LIMIT 1",
        "TEMP VIEW nodes AS SELECT 1 AS n",
        "TEMP TABLE counters AS SELECT 1 AS n",
        "TEMP MACRO feature(a, b) AS 'Sing'",
    ],
)
def test_a_temporary_object_captures_neither_reads_nor_writes(own, made):
    plural = "pattern { X [Number=Plur] }"
    with pytest.warns(CorpusdbWarning, match="hides corpusdb's own"):
        own.sql(f"CREATE {made}")
    words = own.load(DEMO).words[0]
    own.extract("subject-inversion")
    counted = own.count(plural)["count"][0]
    own.close()
    stored = own.sql(
        "SELECT count(*), count(*) FILTER (feats['Number'] = 'Plur'), (SELECT count(*) FROM rules) "
        "FROM tokens WHERE sent_id IS NOT NULL"
    ).iloc[0]
    assert stored.tolist()[:2] == [words, counted]
    assert stored.all()


def test_the_users_settings_and_names_change_no_answer(own):
    own.load(DEMO)

    def answers():
        lemmas = own.count("pattern { X [form=Le] }", by="X.lemma")
        return own.find(VERBS, limit=5).to_dict(), lemmas.to_dict()

    before = answers()
    own.sql("SET default_order = 'DESC'; SET default_collation = 'nocase'")
    own.sql("CREATE SCHEMA mine; CREATE TABLE mine.nodes (n INT); USE mine")
    own.sql("CREATE TEMP TABLE incoming (n INT); CREATE TEMP MACRO count_star() AS 0")
    assert answers() == before
    assert own.load(DEMO, name="again").words[0] > 0


def test_commands_that_name_a_table_see_temporary_ones(own, tmp_path):
    own.load(DEMO)
    own.sql("CREATE TEMP TABLE mine AS SELECT 'SUD_French-Demo' AS corpus, 5 AS n")
    for file in (tmp_path / "mine.csv", tmp_path / "mine.parquet"):
        own.export(table="mine", corpus="SUD*", output=file)
        assert own.sql(f"FROM '{file}'").n.tolist() == [5]
    with pytest.raises(CorpusdbError, match="exists already"):
        own.save("mine", VERBS)
