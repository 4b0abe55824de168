import pytest
from samples import DEMO

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.engine.store import Store


@pytest.fixture(params=[False, True], ids=["python", "shell"])
def own(db, request):
    db.sql("CREATE TABLE t (n INTEGER)")
    with corpusdb.Database(Store(db.store.path, attach=request.param)) as opened:
        yield opened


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
