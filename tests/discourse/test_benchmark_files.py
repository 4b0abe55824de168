import gzip
import re
import warnings

import pytest
from samples import conllu, write

import corpusdb
from corpusdb import CorpusdbError, CorpusdbWarning

HEADER = "doc\tunit1_toks\tunit2_toks\tdir\tlabel\n"
FINE = "1 il _ PRON _ _ 2 nsubj\n2 dort _ VERB _ _ 0 root"
RELATIONS = "SELECT document, text1, text2, direction, label FROM relation_texts ORDER BY ALL"


def folder(tmp_path, first, rows="d\t1-2\t3-4\t1<2\tresult\n"):
    write(tmp_path / "c/a.conllu", conllu(f"# newdoc id = d\n{first}", FINE))
    return write(tmp_path / "c/a.rels", HEADER + rows).parent


@pytest.mark.parametrize(
    ("first", "trees"),
    [
        ("1 a _ X _ _ 7 dep 7:dep\n2 b _ X _ _ 0 root", 1),
        ("1 a _ X _ _ 2 dep\n2 b _ X _ _ 1 dep", 1),
        ("1 a _ X _ _ x dep\n2 b _ X _ _ 0 root", 1),
        ("1-5 ab\n1 a _ X _ _ 2 dep\n2 b _ X _ _ 0 root", 2),
        ("1 a _ X _ _ 2 dep\n1-2 ab\n2 b _ X _ _ 0 root", 2),
        ("1-2 ab\n1 a _ X _ _ 2 dep\n2-2 b\n2 b _ X _ _ 0 root", 2),
    ],
)
def test_a_broken_tree_or_range_costs_no_word(db, tmp_path, first, trees):
    path = folder(tmp_path, first)
    with pytest.warns(CorpusdbWarning, match="a.conllu, line .*only its words are kept"):
        db.load(path)
    assert db.store.rows(RELATIONS) == [("d", "a b", "il dort", "forward", "result")]
    assert db.store.value("SELECT count_if(is_tree) FROM sentences") == trees
    assert db.store.value("SELECT count(*) FROM edges") == 2 * trees
    assert "".join(db.export("c").conllu) == (path / "a.conllu").read_text()
    with pytest.raises(CorpusdbError, match=r"a\.conllu, line"):
        db.load(path / "a.conllu", name="treebank")


def test_a_skipped_sentence_does_not_shift_the_units_after_it(db, tmp_path):
    path = folder(tmp_path, "1 a\n3 b", "d\t1\t2\t1<2\tresult\n")
    with pytest.warns(CorpusdbWarning):
        db.load(path, skip_bad=True)
    assert not db.store.rows(RELATIONS)
    assert db.store.column("SELECT file FROM rejected_sentences") == ["a.conllu", "a.rels"]


def test_a_row_may_lack_its_direction_or_a_span(db, tmp_path):
    path = folder(tmp_path, FINE, "d\t_\t3-4\t1<2\tcause\nd\t1-2\t3\t_\tresult\n")
    with pytest.warns(CorpusdbWarning, match="line 2: the relation has no span"):
        db.load(path)
    assert db.store.rows(RELATIONS) == [("d", "il dort", "il", None, "result")]
    assert db.store.rows("SELECT file, line FROM rejected_sentences") == [("a.rels", 2)]
    assert "arg2.size=1" in db.store.column("SELECT feature FROM relation_features")
    assert db.export("c", format="rels").rels[0] == (path / "a.rels").read_text()


@pytest.mark.parametrize(
    ("name", "rejected"), [("eng.sdrt.stac", 0), ("ita.pdtb.luna", 12), ("tha.pdtb.tdtb", 0)]
)
def test_irregular_corpora_load_and_come_back(db, shared, tmp_path, name, rejected):
    original = shared / "discourse/irregular" / name
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        db.load(original)
    db.export(name, output=tmp_path / "out")
    files = {path.stem: gzip.decompress(path.read_bytes()) for path in original.iterdir()}
    for file, data in files.items():
        # LUNA ends with comments that no sentence follows.
        expected = re.sub(rb"(\n#.*)+$", b"", data.strip()).strip()
        assert (tmp_path / "out" / file).read_bytes().strip() == expected, file
    rows = sum(len(data.splitlines()) - 1 for file, data in files.items() if ".rels" in file)
    assert db.store.value("SELECT count(*) FROM relations") == rows - rejected
    assert db.store.value("SELECT count(*) FROM rejected_sentences") == rejected


@pytest.mark.parametrize("output", ["out", "out/all.conllu"])
@pytest.mark.parametrize("as_read", [True, False])
def test_an_exported_corpus_loads_with_its_relations(sample, tmp_path, output, as_read):
    expected = sample.store.rows(RELATIONS.replace("ORDER", "WHERE source = 'annotated' ORDER"))
    if not as_read:
        with sample.store.writing():
            sample.store.execute("DELETE FROM rels_lines")
    sample.export("demo_discourse", output=tmp_path / output)
    with corpusdb.connect(":memory:") as again, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*most arrows")
        again.load(tmp_path / "out")
        assert again.store.rows(RELATIONS) == expected


def test_predictions_are_handed_in_row_for_row(sample):
    sample.discourse.evaluate(protocol="splits", labels="core", system="ManOnly", name="e")
    with pytest.raises(CorpusdbError, match="Choose a `split`"):
        sample.export("demo_discourse", format="rels")
    gold, ours = (
        [
            row.split("\t")
            for row in sample.export(x, format="rels", split="test").rels[0].split("\n")
        ]
        for x in ("demo_discourse", "e")
    )
    assert [row[:-2] for row in ours] == [row[:-2] for row in gold]
    answers = dict(
        sample.store.rows(
            """SELECT line, predicted FROM predictions JOIN relations USING (relation)
               WHERE tested_on = 'test' AND strategy = 'ManOnly'"""
        )
    )
    assert len(answers) > 10
    assert [row[-1] for row in ours[1:-1]] == [answers.get(n, "_") for n in range(2, len(gold))]
