"""What is refused, or answered, before Spark starts."""

import shutil
import subprocess
import sys

import pytest

from corpusdb import CorpusdbError, RequestError
from corpusdb.engine.spark import session
from corpusdb.engine.spark.store import open_exports
from corpusdb.engine.spark.translate import expanded, translate

NOUNS = "pattern { X [upos=NOUN] }"


@pytest.fixture(autouse=True)
def no_spark(monkeypatch):
    monkeypatch.setattr(session, "start", lambda master: pytest.fail("Spark was started"))


def test_constructs_are_refused_by_name(db, demo_export):
    folder = demo_export[1]
    with pytest.raises(RequestError, match="__out__"):
        db.count("pattern { X [] } with { Y []; X.__out__ > Y.__out__ }", spark=folder)
    with pytest.raises(RequestError, match="relation scope"):
        db.stats(scope="relation { R [] }", conclusion="R [implicit=yes]", spark=folder)
    with pytest.raises(RequestError, match="the function hash"):
        translate(expanded("SELECT hash(form) FROM nodes"))


def test_a_query_is_routed_by_its_tables_and_not_its_words(demo_export):
    with open_exports(demo_export[1]) as exports:
        query = "WITH nodes AS (FROM corpora WHERE corpus <> 'relations') SELECT corpus FROM nodes"
        assert exports.column(query) == ["SUD_French-Demo"]
        with pytest.raises(CorpusdbError, match="nodes does not exist"):
            exports.rows("SELECT count(*) FROM tokens")


def test_a_regex_that_only_java_would_accept_is_refused(db, demo_export):
    with pytest.raises(CorpusdbError, match="repetition"):
        db.count("pattern { X [form=/a*+/] }", spark=demo_export[1])


def test_folders_that_are_no_export(db, demo_export, tmp_path):
    def count(*folders, **options):
        return db.count(NOUNS, spark=folders, **options)

    copy = shutil.copytree(demo_export[1], tmp_path / "shards" / "copy")
    with pytest.raises(CorpusdbError, match="There is no folder"):
        count(tmp_path / "missing")
    with pytest.raises(CorpusdbError, match="holds no exported corpus"):
        count(tmp_path)
    with pytest.raises(CorpusdbError, match="Nearest: SUD_French-Demo"):
        count(copy.parent, corpus="French-Demo")
    with pytest.raises(CorpusdbError, match=r"Both .* hold a corpus called SUD_French-Demo"):
        count(copy, demo_export[1])
    part = copy / "corpora" / "corpus_id=1"
    shutil.copy(part / "data.parquet", part / "more.parquet")
    with pytest.raises(CorpusdbError, match="mixes several exports"):
        count(copy)
    (part / "more.parquet").write_text("cut short")
    with pytest.raises(CorpusdbError, match="Cannot read"):
        count(copy)
    (part / "more.parquet").unlink()
    shutil.rmtree(copy / "nodes")
    with pytest.raises(CorpusdbError, match="is missing or empty"):
        count(copy)


def test_options_that_need_spark(demo):
    with pytest.raises(CorpusdbError, match="`master` goes with `spark`"):
        demo.count(NOUNS, master="local[2]")
    with pytest.raises(CorpusdbError, match="`sample` goes with `spark`"):
        demo.extract("subject-inversion", sample=10)


def test_explain_needs_no_database(process, demo_export, tmp_path):
    done = process("count", "pattern { X [Case] }", "--spark", demo_export[1], "--explain")
    assert "REGEXP_EXTRACT(feats" in done.stdout
    assert not list(tmp_path.iterdir())


def test_duckdb_alone_imports_nothing_of_spark(demo):
    program = (
        f"import corpusdb, sys; corpusdb.connect({demo.store.path!r}).count({NOUNS!r});"
        "assert not [name for name in sys.modules if 'spark' in name]"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
