import gzip

import pytest
from samples import conllu, write

from corpusdb import CorpusdbError, CorpusdbWarning
from corpusdb.discourse.storage import with_words
from corpusdb.formats.source import Source

TEXT = conllu(
    """# newdoc id = d
    1 Il il PRON _ _ 2 nsubj
    2 sort sortir VERB _ _ 0 root
    3-4 du
    3 de de ADP _ _ 5 case
    4 le le DET _ _ 5 det
    5 bois bois NOUN _ _ 2 obl""",
    """1 Il il PRON _ _ 2 nsubj
    1.1 x x X
    2 pleut pleuvoir VERB _ _ 0 root""",
)
RELS = (
    "doc\tunit1_toks\tunit2_toks\tunit1_txt\tunit2_txt\tdir\tlabel\n"
    "d\t1-2,5\t6-7\tIl sort <*> bois\tIl pleut\t1<2\tcause\n"
)


def load(db, tmp_path, rels=RELS, name="fra.rst.x_dev.rels"):
    write(tmp_path / "c/x_dev.conllu", TEXT)
    write(tmp_path / "c" / name, rels)
    return db.load(tmp_path / "c")


def test_word_numbers_skip_ranges_and_empty_nodes(db, tmp_path):
    load(db, tmp_path)
    assert db.store.rows(
        "SELECT text1, text2, a.form, b.form, split FROM relation_texts "
        "JOIN tokens a ON a.node = head1 JOIN tokens b ON b.node = head2"
    ) == [("Il sort <*> bois", "Il pleut", "sort", "pleut", "dev")]


def test_a_label_typed_in_two_ways_is_one_label(db, tmp_path):
    row = RELS.splitlines(keepends=True)[1]
    load(db, tmp_path, RELS + row.replace("cause", "Cause.") + row)
    assert db.store.column("SELECT label FROM relations") == ["cause"] * 3


@pytest.mark.parametrize(
    ("name", "direction"), [("fra.rst.x.rels", "forward"), ("fra.sdrt.x.rels", "backward")]
)
def test_direction_has_one_meaning(db, tmp_path, name, direction):
    load(db, tmp_path, name=name)
    assert db.store.value("SELECT direction FROM relations") == direction


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\nd\t", "\ne\t", "newdoc id = e"),
        ("6-7", "6-999999999", "d has 7 words"),
        ("6-7", "5-6", "reads 'Il pleut', but its words are 'bois Il'"),
    ],
)
def test_relations_that_miss_their_words_load_nothing(db, tmp_path, old, new, message):
    with pytest.raises(CorpusdbError, match=f"line 2: .*{message}"):
        load(db, tmp_path, RELS.replace(old, new))
    assert db.store.value("SELECT count(*) FROM nodes") == 0


@pytest.mark.parametrize(
    ("folder", "documents", "words", "relations", "gapped"),
    [
        ("disrpt2021/fra.sdrt.annodis", 11, 5013, 528, 126),
        ("disrpt2023/fra.sdrt.annodis", 86, 32699, 3338, 693),
        ("disrpt2025/fra.sdrt.annodis", 86, 32699, 3338, 693),
        ("disrpt2025/eng.erst.gum", 24, 21603, 2252, 605),
        ("disrpt2025/eng.pdtb.gum", 24, 21603, 1019, 42),
        ("disrpt2025/eng.pdtb.tedm", 6, 8048, 529, 38),
        ("disrpt2025/por.pdtb.tedm", 6, 8190, 554, 38),
        ("disrpt2025/tur.pdtb.tedm", 6, 6143, 577, 34),
        ("disrpt2025/fas.rst.prstc", 30, 14385, 1091, 330),
    ],
)
@pytest.mark.filterwarnings("error::corpusdb.CorpusdbWarning")
def test_disrpt_corpora(db, shared, folder, documents, words, relations, gapped):
    db.load(shared / "discourse" / folder)
    [counts] = db.store.rows(
        """SELECT count(DISTINCT document), (SELECT count(*) FROM tokens), count(*),
                  count_if(contains(text1 || text2, '<*>')), avg((direction = 'forward')::INT) > 0.7
           FROM relation_texts"""
    )
    assert counts == (documents, words, relations, gapped, True)


def test_a_corpus_keeps_its_own_connectives(db, shared):
    folder = shared / "discourse/disrpt2025/eng.pdtb.tedm"
    db.load(folder)
    marked = sum(gzip.decompress(f.read_bytes()).count(b"B-conn") for f in folder.glob("*conllu*"))
    assert db.store.value("SELECT count(*) FROM spans WHERE kind = 'connective'") == marked > 0


def test_masked_text_gives_no_word_features_and_is_not_trained_on(db, shared):
    with pytest.warns(CorpusdbWarning, match="underscores"):
        db.load(shared / "discourse/disrpt2025/underscored")
    assert db.store.rows("SELECT masked, count(*) FROM relations GROUP BY 1") == [(True, 252)]
    features = db.store.column("SELECT DISTINCT feature FROM relation_features")
    assert "arg1.head.upos=VERB" in features
    assert not [f for f in features if "lemma" in f or ".first=" in f or "negation" in f]
    with pytest.raises(CorpusdbError, match="Underscores hide"):
        db.discourse.train()


def test_rst_trees_have_their_counts_and_give_disrpts_relations(db, shared):
    db.load(sorted((shared / "discourse/gum").glob("*.gz")), name="trees")
    db.load(shared / "discourse/disrpt2025/eng.erst.gum", name="table")
    assert db.store.rows(
        """SELECT count_if(kind = 'segment'), count_if(kind = 'group'), count_if(kind = 'signal')
           FROM spans WHERE corpus = 'trees' GROUP BY document ORDER BY document"""
    ) == [(110, 106, 178), (91, 82, 109), (125, 116, 166), (124, 112, 158), (101, 87, 111)]
    assert db.store.value("SELECT count_if(kind = 'secondary') FROM relations") == 21
    ours, theirs = (
        set(
            db.store.rows(
                f"""SELECT document, text1, text2, orig_label, direction FROM relation_texts
                    WHERE corpus = '{corpus}' AND kind IS DISTINCT FROM 'secondary'"""
            )
        )
        for corpus in ("trees", "table")
    )
    assert len(ours) > 490
    # Where a pair also has a secondary edge, DISRPT may keep that one alone.
    assert [text2 for _, _, text2, _, _ in ours - theirs] == ['( hence " draconian " ) .']


def test_rs3_with_or_without_its_conllu(db, shared, tmp_path):
    folder = shared / "discourse/gum/v9.0"
    db.load(folder, name="parsed")
    for source in with_words([Source.of_path(path) for path in folder.glob("*.rs3.gz")]):
        write(tmp_path / "alone" / source.filename, source.read_text())
    db.load(tmp_path / "alone")
    parsed, alone = (
        sorted(
            db.store.rows(f"SELECT text1, text2, label FROM relation_texts WHERE corpus = '{c}'")
        )
        for c in ("parsed", "alone")
    )
    assert len(parsed) == 228
    assert parsed == alone


def test_dropping_a_corpus_needs_leave_and_leaves_nothing_behind(sample):
    sample.discourse.evaluate(seeds=1, system="AutoOnly", name="kept")
    with pytest.raises(CorpusdbError, match="experiment kept"):
        sample.drop("demo_discourse")
    sample.drop("demo_*", drop_results=True)
    for table in ("spans", "relations", "predictions", "scores", "experiments"):
        assert sample.store.value(f"SELECT count(*) FROM {table}") == 0


RS3 = """<rst><header><relations><rel name="cause" type="rst"/></relations></header><body>
<segment id="1">{}</segment><segment id="2" parent="1" relname="cause">It rained</segment>
</body></rst>"""


def test_a_bad_rst_file_is_refused_or_skipped(db, tmp_path):
    write(tmp_path / "c/good.rs3", RS3.format("We stayed"))
    write(tmp_path / "c/empty.rs3", "<rst><body/></rst>")
    with pytest.raises(CorpusdbError, match=r"empty\.rs3, line 1"):
        db.load(tmp_path / "c")
    with pytest.warns(CorpusdbWarning, match=r"empty\.rs3.*skipped"):
        db.load(tmp_path / "c", skip_bad=True)
    assert db.store.column("SELECT core_label FROM relations") == ["explanation"]
    assert db.store.column("SELECT file FROM rejected_sentences") == ["empty.rs3"]


def test_rst_files_of_one_name_keep_their_own_words_and_splits(db, tmp_path):
    for split in ("train", "test"):
        write(tmp_path / "c" / split / "1.rs3", RS3.format(f"A {split}"))
    db.load(tmp_path / "c")
    found = db.store.rows("SELECT split, text1 FROM relation_texts ORDER BY 1")
    assert found == [("test", "A test"), ("train", "A train")]
