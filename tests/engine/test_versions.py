import gzip
from pathlib import Path

import duckdb
import pytest
from samples import DEMO

import corpusdb
from corpusdb import CorpusdbError, CorpusdbWarning
from corpusdb.engine import schema, upgrade

SUBJECTS = "pattern { V -[1=subj]-> S }"


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.duckdb"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("version_1.duckdb.gz").read_bytes()))
    return path


@pytest.fixture
def next_version(monkeypatch):
    """Pretend that there are two more versions, and give their scripts to fill in."""
    version, bundled = schema.VERSION, upgrade.script
    steps = {f"migrations/{version + 1}.sql": "", f"migrations/{version + 2}.sql": ""}
    monkeypatch.setattr(schema, "VERSION", version + 2)
    monkeypatch.setattr(
        upgrade, "script", lambda name: steps[name] if name in steps else bundled(name)
    )

    def define(*scripts):
        steps.update(zip(list(steps), scripts, strict=True))
        return version

    return define


def version_of(path):
    with duckdb.connect(path, read_only=True) as plain:
        return plain.execute("SELECT version FROM corpusdb_format").fetchall()[0][0]


def contents(path, columns=None):
    """The rows of every table and view, as a plain client reads them."""
    listed = "SELECT table_name, list(column_name) FROM information_schema.columns GROUP BY 1"
    with duckdb.connect(path, read_only=True) as plain:
        columns = columns or dict(plain.execute(listed).fetchall())
        query = 'SELECT count(*), sum(hash(t)) FROM (SELECT "{}" FROM "{}") AS t'
        return columns, {
            name: plain.execute(query.format('", "'.join(names), name)).fetchall()[0]
            for name, names in columns.items()
        }


def test_an_upgrade_keeps_every_row(old):
    columns, before = contents(old)
    for name in ("rules", "rule_counts", "models", "predictions", "pool_features", "my_verbs"):
        assert before[name][0]
    corpusdb.connect(old).close()
    _, after = contents(old, columns)
    # Format 2 has a wider definition of a negated unit.
    redefined = {"corpusdb_format", "relation_attributes", "relation_features"}
    assert {name for name in before if before[name] != after[name]} <= redefined
    assert version_of(old) == schema.VERSION


def test_a_database_of_the_first_version_still_works(old):
    with corpusdb.connect(old) as db:
        subjects = db.count(SUBJECTS, corpus=["SUD*", "twin"])["count"].sum()
        assert subjects == db.store.value("SELECT count(*) FROM subjects") > 100
        for rule in db.sql("FROM rules JOIN runs USING (run) WHERE rank = 1").itertuples():
            assert len(db.examples(rule.study, 1))
            assert len(db.rules(rule.study))
            asked = {"scope": rule.scope, "conclusion": rule.conclusion}
            split = "train" if rule.study == "subject-inversion" else None
            stats = db.stats(
                **asked, predictor=rule.predictor, corpus=list(rule.pooled), split=split
            )
            assert (stats.n_sp.sum(), stats.n_spq.sum()) == (rule.n_sp, rule.n_spq)
        pool = "SELECT corpus FROM run_corpora JOIN corpora USING (corpus) WHERE study = 'pool'"
        assert sorted(db.store.column(pool)) == ["SUD_French-Demo", "twin"]
        assert len(db.compare("subject-inversion", rules=True, corpus="twin"))
        assert len(db.discourse.predict("four-way", corpus="demo_text", name="again"))
        db.load(DEMO, name="again")
        assert len(db.extract("subject-inversion", corpus="again"))


def test_rules_stored_without_a_sentence_are_shown_with_one(old, tmp_path):
    with corpusdb.connect(old) as db:
        assert db.store.value("SELECT count(statement) FROM rules") == 0
        assert db.rules().statement.str.startswith("When ").all()
        said = db.run("pool").rules[0].statement
        assert said in db.examples("pool", 1).attrs["notes"][0]
        db.report("pool", compare=False, output=tmp_path / "r.html")
        assert said.partition("“")[0] in (tmp_path / "r.html").read_text(encoding="utf-8")
        db.extract("*-inversion", corpus="twin")
        assert db.run("subject-inversion", corpus="twin").settings.space == "full"


def test_dropping_everything_leaves_no_row(old):
    with corpusdb.connect(old) as db:
        db.drop("*", drop_results=True)
        db.discourse.drop(model="four-way", lexicon=db.store.column("SELECT lexicon FROM lexicons"))
        assert not [t for t, by in schema.owners().items() if by and db.store.rows(f"FROM {t}")]


def test_an_upgrade_keeps_what_the_user_built_on_our_names(old):
    with duckdb.connect(old) as plain:
        plain.execute(
            "CREATE TABLE run_corpora AS SELECT 1 AS n; CREATE OR REPLACE VIEW edges AS SELECT 2;"
            "CREATE TABLE bundles (feats VARCHAR, number AS (feature(feats, 'Number')));"
            "INSERT INTO bundles VALUES ('Number=Plur'); CREATE INDEX lemmas ON nodes (lemma)"
        )
    with pytest.warns(CorpusdbWarning, match="yours is now called my_"):
        db = corpusdb.connect(old)
    with db:
        assert db.store.column("FROM my_run_corpora UNION ALL FROM my_edges") == [1, 2]
        assert db.store.column("SELECT number FROM bundles") == ["Plur"]
        assert db.store.rows("SELECT role FROM run_corpora")


def test_an_upgrade_keeps_a_macro_whose_name_it_takes(old, monkeypatch):
    had = upgrade._had
    monkeypatch.setattr(upgrade, "_had", lambda script: had(script) - {"full_match"})
    with duckdb.connect(old) as plain:
        plain.execute("CREATE OR REPLACE MACRO full_match(a, b) AS a + b")
    with pytest.warns(CorpusdbWarning, match="my_full_match"), corpusdb.connect(old) as db:
        assert db.store.rows("SELECT my_full_match(1, 2), full_match('a', '.')") == [(3, True)]


def test_migrations_reach_the_schema_of_a_new_database(old, db):
    """If this fails, the schema has changed: add the change to the last of sql/migrations/."""
    query = """
        SELECT table_name, column_name, data_type FROM information_schema.columns
        UNION ALL SELECT view_name, sql, comment FROM duckdb_views() WHERE NOT internal
        UNION ALL SELECT function_name, macro_definition, '' FROM duckdb_functions()
        WHERE NOT internal
    """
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
        assert plain.execute("SELECT count(*) FROM corpora").fetchall() == [(4,)]


def test_a_read_only_database_is_migrated_in_a_copy(old, next_version):
    next_version("CREATE TABLE added AS SELECT 1 AS n;", "ALTER TABLE corpora ADD note VARCHAR;")
    before = old.read_bytes()
    with corpusdb.connect(old, read_only=True) as db:
        for _ in range(2):
            assert db.store.column("FROM added") == [1]
            assert db.count(SUBJECTS, corpus=["SUD*", "twin"])["count"].sum() == db.store.value(
                "SELECT count(*) FROM subjects"
            )
    assert old.read_bytes() == before


def test_a_newer_database_is_refused_untouched(old, run):
    with duckdb.connect(old) as plain:
        plain.execute("UPDATE corpusdb_format SET version = 99")
    before = old.read_bytes()
    assert "version 99, from a newer" in run("--db", old, "load", DEMO, status=1).stderr
    with pytest.raises(CorpusdbError, match="newer corpusdb"):
        corpusdb.connect(old)
    assert old.read_bytes() == before
