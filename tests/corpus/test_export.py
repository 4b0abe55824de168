import gzip
import json
import os

import duckdb
import pyarrow.parquet as pq
import pytest
from samples import DEMO, conllu, write

from corpusdb import CorpusdbError
from corpusdb.corpus import writers

FILES = {path.name: path.read_bytes() for path in sorted(DEMO.glob("*.conllu"))}
WHOLE = b"".join(FILES.values())
PLUS = "# global.columns = ID FORM NE\n" + "1\tYes\t*\n\n" * 5


def test_a_corpus_goes_to_standard_output_a_file_or_its_own_files(demo, process, tmp_path):
    assert process("export").stdout.encode() == WHOLE
    process("export", "SUD_French-Demo", "--output", "all.conllu")
    assert (tmp_path / "all.conllu").read_bytes() == WHOLE
    demo.export(corpus="SUD*", output=tmp_path / "all.conllu.gz")
    assert gzip.decompress((tmp_path / "all.conllu.gz").read_bytes()) == WHOLE
    demo.export("SUD_French-Demo", output=tmp_path / "new" / "out")
    assert {path.name: path.read_bytes() for path in (tmp_path / "new/out").iterdir()} == FILES


def test_one_stream_of_files_with_different_columns_can_be_loaded(db, tmp_path, monkeypatch):
    monkeypatch.setattr("corpusdb.query.sentences.BATCH_SENTENCES", 2)
    plain = conllu("1 No")
    db.load([write(tmp_path / "a.cupt", PLUS), write(tmp_path / "b.conllu", plain)], name="both")
    db.export(output=(path := tmp_path / "both.conllu"))
    assert path.read_text().startswith(PLUS + "# global.columns = ID FORM LEMMA")
    assert db.load(path, name="again").words[0] == 6
    found = db.find("pattern { X [] }", corpus="both", conllu=True)
    assert "".join(found.conllu) == path.read_text()


@pytest.mark.parametrize(
    ("name", "output", "format"),
    [
        (None, "x.conllu", None),
        (None, "x", None),
        (None, "x", "parquet"),
        ("tokens", "x.parquet", None),
    ],
)
def test_nothing_is_overwritten_unasked(demo, tmp_path, name, output, format):
    asked = {"output": (out := tmp_path / "out") / output, "format": format}
    demo.export(name, **asked)
    files = sorted((path for path in out.rglob("*") if path.is_file()), reverse=True)
    written = [path.read_bytes() for path in files]
    files[0].write_text("mine")
    with pytest.raises(CorpusdbError, match=r"exists already.*replace=True"):
        demo.export(name, **asked)
    assert files[0].read_text() == "mine"
    demo.export(name, **asked, replace=True)
    assert [path.read_bytes() for path in files] == written
    assert os.listdir(out) == [output]


def test_a_failed_export_leaves_the_old_file(demo, tmp_path):
    path = write(tmp_path / "out" / "x.parquet", "mine")
    with pytest.raises(CorpusdbError, match="no good"):
        demo.export(query="SELECT error('no good') FROM tokens", output=path, replace=True)
    assert path.read_text() == "mine"
    assert os.listdir(path.parent) == ["x.parquet"]


def test_a_corpus_name_cannot_lead_out_of_the_folder(demo, tmp_path):
    demo.load(DEMO, name="../up")
    demo.export(output=tmp_path / "out")
    assert sorted(os.listdir(tmp_path / "out")) == [".._up", "SUD_French-Demo"]


def test_every_table_and_view_exports_as_parquet(demo, tmp_path):
    demo.extract("subject-inversion")
    for table in demo.store.column("SELECT table_name FROM information_schema.tables"):
        demo.export(table=table, output=(path := tmp_path / f"{table}.parquet"))
        assert pq.read_metadata(path).num_rows == demo.store.value(
            f'SELECT count(*) FROM "{table}"'
        )
    first = pq.read_table(tmp_path / "tokens.parquet").sort_by("node").to_pylist()[0]
    assert dict(first["feats"]) == demo.store.value("SELECT feats FROM tokens ORDER BY node")


def test_a_query_or_part_of_a_table(demo, run, tmp_path):
    demo.load(write(tmp_path / "small.conllu", conllu("1 =Yes")))
    run("export", "--query", "SELECT length('é;') - 1 AS n; -- one", "-o", "q.parquet")
    assert pq.read_table(tmp_path / "q.parquet").to_pylist() == [{"n": 1}]
    run("export", "tokens", "--corpus", "small", "-o", "t.json")
    assert [row["form"] for row in json.loads((tmp_path / "t.json").read_text())] == ["=Yes"]
    assert ",'=Yes," in run("export", "--table", "tokens", "--corpus", "small").stdout
    demo.export("tokens", corpus="small", output=tmp_path / "t.csv")
    assert ",'=Yes," in (tmp_path / "t.csv").read_text()


def test_corpora_as_partitioned_parquet(demo, tmp_path):
    demo.load(write(tmp_path / "small.conllu", conllu("1 Yes")))
    demo.export(format="parquet", output=tmp_path / "out")
    for table in writers.PARQUET_TABLES:
        assert sorted(os.listdir(tmp_path / "out" / table)) == ["corpus_id=1", "corpus_id=2"]
        columns = ", ".join(demo.store.column(f"DESCRIBE {table}"))
        query = f"SELECT {columns} FROM '{tmp_path}/out/{table}/*/*.parquet' ORDER BY ALL"
        assert duckdb.sql(query).fetchall() == demo.store.rows(f"FROM {table} ORDER BY ALL")


def test_a_study_takes_its_format_from_the_file_name(demo, run, tmp_path):
    best = demo.extract("subject-inversion").iloc[0]
    demo.export("subject-inversion", output=tmp_path / "rules.json")
    assert json.loads((tmp_path / "rules.json").read_text())["s_occs"] == best.n_s
    demo.export(study="subject-inversion", output=tmp_path / "rules.tex")
    assert (tmp_path / "rules.tex").read_text().startswith("\\begin{table}")
    demo.export("subject-inversion", output=tmp_path / "rules.csv")
    assert run("export", "subject-inversion").stdout == (tmp_path / "rules.csv").read_text()


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"name": "token"}, "No corpus, study or table is called token. Nearest: tokens"),
        ({"table": "tokens; DROP TABLE nodes"}, "No table or view"),
        ({"query": "DELETE FROM nodes"}, "one SELECT"),
        ({"format": "parquet"}, "`output"),
        ({"format": "latex"}, "A corpus exports as conllu, rels or parquet"),
        ({"table": "tokens", "study": "x"}, "one thing"),
        ({"output": "test.duckdb", "replace": True}, "the database itself"),
        ({"table": "tokens", "output": ".", "replace": True}, "not a plain file"),
        ({"table": "tokens", "output": "x.ods"}, "`format"),
    ],
)
def test_refusals(demo, tmp_path, monkeypatch, asked, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CorpusdbError, match=message):
        demo.export(**asked)
