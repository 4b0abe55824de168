"""SQL can read corpusdb's tables, views and macros, and change only the user's."""

import pytest
from samples import DEMO

import corpusdb
from corpusdb import CorpusdbError

CATALOG = """
SELECT sql, comment FROM duckdb_tables() WHERE NOT temporary
UNION ALL SELECT sql, comment FROM duckdb_views() WHERE NOT internal
UNION ALL SELECT sum(hash(nodes))::VARCHAR, feature('A=b', 'A') FROM nodes
UNION ALL SELECT count(*)::VARCHAR, NULL FROM mine ORDER BY ALL
"""


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    with corpusdb.connect(tmp_path_factory.mktemp("own") / "own.duckdb") as db:
        db.load(DEMO)
        db.sql("CREATE TABLE mine AS FROM nodes LIMIT 3")
        yield db


@pytest.fixture
def db(loaded):
    yield loaded
    loaded.close()


@pytest.mark.parametrize(
    "statement",
    [
        "update nodes set deprel = 'x'",
        "UPDATE /* all */ \"NODES\" AS n SET deprel = 'x'",
        "update 'nodes' set deprel = 'x'",
        "update main . nodes set deprel = 'x'",
        "update corpusdb.nodes set deprel = 'x'",
        "update \"corpusdb\".main.nodes set deprel = 'x'",
        "with é as (select 1) update nodes set deprel = 'x'",
        "with gone as (delete from nodes returning *) from gone",
        "explain analyze delete from nodes",
        "insert into nodes from mine",
        "insert into nodes(node) values (1)",
        "insert or replace into nodes from mine",
        "delete from -- all\n rules",
        "truncate nodes",
        "truncate table nodes",
        "copy nodes from 'x.csv'",
        "copy nodes (form) from 'x.csv'",
        "merge into nodes using mine using (node) when matched then delete",
        "drop table nodes",
        "drop table if exists main.nodes cascade",
        "drop view tokens",
        "drop macro feature",
        "drop function if exists feature",
        "drop macro table rich_features",
        "alter table nodes add column note text",
        "alter table if exists nodes rename to theirs",
        "alter view tokens rename to theirs",
        "create or replace table nodes as from mine",
        "create or replace view tokens as from mine",
        "create or replace macro feature(a, b) as 1",
        "create unique index one on nodes (node)",
        "comment on table nodes is 'x'",
        "comment on column nodes.form is 'x'",
        "update corpusdb_format set version = 7",
        "prepare p as delete from nodes",
        "delete from mine; select ';'; delete from nodes",
        "create temp table nodes (n int); drop table nodes; drop table nodes",
        "create temp table nodes (n int); delete from corpusdb.nodes",
        "create temp table nodes (n int); create or replace table nodes (n int)",
        "create schema other; use other; delete from nodes",
        "use memory; delete from corpusdb.main.nodes",
        "begin; delete from nodes; commit",
    ],
)
def test_a_write_to_what_is_ours_is_refused(db, statement):
    before = db.store.rows(CATALOG)
    with pytest.raises(CorpusdbError, match="is corpusdb's, and SQL can only read it"):
        db.sql(statement)
    db.close()
    assert db.store.rows(CATALOG) == before


def test_the_refusal_says_how_to_correct_a_corpus(db):
    with pytest.raises(CorpusdbError, match=r"To correct a corpus, export it .*edit the files"):
        db.sql("UPDATE nodes SET deprel = 'x'")


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("create macro lower(x) as x", "would replace DuckDB's function"),
        ("use memory; detach corpusdb", "the corpusdb database"),
        (
            "attach ':memory:' as m; copy from database m to corpusdb (data)",
            "the corpusdb database",
        ),
    ],
)
def test_other_ways_to_break_the_database_are_refused(db, statement, said):
    with pytest.raises(CorpusdbError, match=said):
        db.sql(statement)


@pytest.mark.filterwarnings("ignore:The temporary")
@pytest.mark.parametrize(
    "statement",
    [
        "insert into mine from nodes limit 1",
        "update mine set form = nodes.form from nodes where nodes.node = mine.node",
        "delete from mine using nodes where nodes.node < 0",
        "merge into mine using nodes using (node) when matched then update set id = nodes.id",
        "alter table mine add column rules int; alter table mine drop column rules",
        "create table feature (n int); drop table feature",
        "create macro nodes() as 1; drop macro nodes",
        "create view v as from tokens; comment on view v is 'delete from nodes'; drop view v",
        "create index i on mine (node); drop index i",
        "select 'update nodes set x = 1' as \"delete from nodes\" -- drop table nodes",
        "select comment, 1 as copy from duckdb_tables()",
        "create temp table rules (n int); insert into rules values (1); drop table rules",
        "create schema s; create table s.nodes (n int); use s; delete from nodes",
        "attach ':memory:' as m; create table m.nodes as from nodes; truncate m.nodes",
        "copy nodes to '{folder}/n.csv'; copy (from nodes) to '{folder}/n.parquet'",
        "pivot nodes on upos using count(*) group by corpus_id",
        "describe nodes; summarize corpora; checkpoint",
    ],
)
def test_all_else_is_allowed(db, statement, tmp_path):
    words = db.store.value("SELECT count(*) FROM nodes")
    db.sql(statement.format(folder=tmp_path))
    assert db.store.value("SELECT count(*) FROM nodes") == words
