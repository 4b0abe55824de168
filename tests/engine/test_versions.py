import gzip
from pathlib import Path

import duckdb
import pytest
from samples import DEMO

import corpusdb
from corpusdb import CorpusdbError
from corpusdb.engine import schema

SUBJECTS = "pattern { V -[1=subj]-> S }"


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.duckdb"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("version_1.duckdb.gz").read_bytes()))
    return path


@pytest.fixture
def next_version(monkeypatch):
    """Pretend that there are two more versions, and give their scripts to fill in."""
    version, bundled = schema.VERSION, schema.script
    steps = {f"migrations/{version + 1}.sql": "", f"migrations/{version + 2}.sql": ""}
    monkeypatch.setattr(schema, "VERSION", version + 2)
    monkeypatch.setattr(
        schema, "script", lambda name: steps[name] if name in steps else bundled(name)
    )

    def define(*scripts):
        steps.update(zip(list(steps), scripts, strict=True))
        return version

    return define


def version_of(path):
    with duckdb.connect(path, read_only=True) as plain:
        return plain.execute("SELECT version FROM corpusdb_format").fetchall()[0][0]


def test_a_database_of_the_first_version_still_works(old):
    with corpusdb.connect(old) as db:
        subjects = db.count(SUBJECTS)["count"][0]
        assert subjects == db.store.value("SELECT count(*) FROM subjects") > 100
        assert db.store.value("SELECT note FROM my_notes") == "kept"
        rule = db.sql("FROM rules JOIN runs USING (run) WHERE rank = 1").iloc[0]
        stats = db.stats(scope=rule.scope, conclusion=rule.conclusion, predictor=rule.predictor)
        assert (stats.n_sp[0], stats.n_spq[0]) == (rule.n_sp, rule.n_spq)
        assert len(db.examples("subject-inversion", 1))
        db.load(DEMO, name="again")
        assert len(db.extract("subject-inversion", corpus="again"))


def test_migrations_reach_the_schema_of_a_new_database(old, db):
    """If this fails, the schema has changed: raise its version and add sql/migrations/N.sql."""
    query = "SELECT table_name, column_name, data_type FROM information_schema.columns"
    with corpusdb.connect(old) as migrated:
        new, found = set(db.store.rows(query)), set(migrated.store.rows(query))
    tables = {table for table, *_ in new}
    assert {column for column in found if column[0] in tables} == new


def test_migrations_run_in_order_and_once(old, next_version):
    version = next_version("CREATE TABLE added AS SELECT 1 AS n;", "UPDATE added SET n = n + 1;")
    for _ in range(2):
        with corpusdb.connect(old) as db:
            assert db.store.column("FROM added") == [2]
    assert version_of(old) == version + 2


def test_a_failed_migration_changes_nothing(old, next_version):
    next_version("DELETE FROM corpora;", "SELECT error('no');")
    with pytest.raises(CorpusdbError):
        corpusdb.connect(old)
    assert version_of(old) == 1
    with duckdb.connect(old) as plain:
        assert plain.execute("SELECT corpus FROM corpora").fetchall() == [("SUD_French-Demo",)]


def test_a_read_only_database_is_migrated_in_a_copy(old, next_version):
    next_version("CREATE TABLE added AS SELECT 1 AS n;", "ALTER TABLE corpora ADD note VARCHAR;")
    before = old.read_bytes()
    with corpusdb.connect(old, read_only=True) as db:
        for _ in range(2):
            assert db.store.column("FROM added") == [1]
            assert db.count(SUBJECTS)["count"][0] == db.store.value("SELECT count(*) FROM subjects")
    assert old.read_bytes() == before


def test_a_newer_database_is_refused_untouched(old, run):
    with duckdb.connect(old) as plain:
        plain.execute("UPDATE corpusdb_format SET version = 99")
    before = old.read_bytes()
    assert "version 99, from a newer" in run("--db", old, "load", DEMO, status=1).stderr
    with pytest.raises(CorpusdbError, match="newer corpusdb"):
        corpusdb.connect(old)
    assert old.read_bytes() == before
