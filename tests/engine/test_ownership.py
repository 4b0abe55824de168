from samples import DEMO

from corpusdb.engine import schema


def test_every_table_says_who_owns_its_rows(db):
    columns = "SELECT table_name, list(column_name) FROM duckdb_columns() SEMI JOIN duckdb_tables()"
    tables = dict(db.store.rows(f"{columns} USING (table_oid) GROUP BY 1"))
    assert tables.keys() == schema.owners().keys()
    assert all(set(owners) <= set(tables[name]) for name, owners in schema.owners().items())


def test_a_pool_joins_to_its_corpora(db):
    for name in ("a+b", "c", "d"):
        words = db.load(DEMO, name=name).words[0]
    db.extract("subject-inversion", corpus=["a+b", "c"], pool=True, held_out="d")
    joined = db.store.rows(
        "SELECT pool, corpus, role, words FROM run_corpora JOIN corpora USING (corpus) ORDER BY 2"
    )
    roles = {"a+b": "learned", "c": "learned", "d": "held out"}
    assert joined == [("a+b+c", name, role, words) for name, role in roles.items()]
