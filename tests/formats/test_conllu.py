import codecs
import warnings

import pytest
from samples import DEMO, conllu

import corpusdb
from corpusdb import CorpusdbWarning, FormatError
from corpusdb.formats.conllu import chunks

OWLS = conllu("""
    # sent_id = a
    # text = Owls hunt été
    1 Owls owl NOUN _ Number=Plur 2 nsubj
    2 hunt hunt VERB _ _ 0 root
    3 été été NOUN _ _ 2 obl _ Gloss=summer
""")
BEES = conllu("# sent_id = b\n1 Bees bee NOUN _ _ 2 nsubj\n2 hum hum VERB _ _ 0 root")
CLEAN = OWLS + BEES
PLUS = "# global.columns = FORM ID HEAD NE\nOwls\t1\t2\tB\nhunt\t2\t0\t*\n\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Load bytes, and give the database."""
    path = tmp_path_factory.mktemp("read") / "file.conllu"
    with corpusdb.connect(":memory:") as db:

        def read(data, **options):
            if db.store.value("SELECT count(*) FROM corpora"):
                db.drop("file")
            path.write_bytes(data if isinstance(data, bytes) else data.encode())
            db.load(path, **options)
            return db

        yield read


def content(db):
    return db.store.rows(
        "SELECT sent_id, text, id, form, lemma, upos, feats, head, deprel, misc "
        "FROM tokens JOIN sentences USING (sentence, sent_id) ORDER BY node"
    )


def exported(db):
    return "".join(db.export().conllu)


SAVED = {
    "carriage returns alone": CLEAN.replace("\n", "\r"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CRLF converted twice": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": OWLS.replace("\n", "\r\n") + BEES,
    "joined files with marks": f"\ufeff{OWLS}\ufeff{BEES}",
    "two marks": f"\ufeff\ufeff{CLEAN}",
    "a mark on a blank line": f"{OWLS[:-1]}\ufeff\n{BEES}",
    "no last line end": CLEAN.rstrip(),
    "blank lines first": "\n \n" + CLEAN,
    "a no-break space on a blank line": f"{OWLS[:-1]}\u00a0\n{BEES}",
    "a spreadsheet's padding": "".join(
        line + "\t" * (9 - line.count("\t")) + "\n" for line in CLEAN.splitlines()
    ),
    "spaces at line ends": CLEAN.replace("\n", "  \n"),
    "spaces around tags": CLEAN.replace("\tNOUN\t", "\t NOUN \t").replace("\t2\t", "\t2 \t"),
    "spaces around every field": CLEAN.replace("\t", " \t "),
    "indented lines": CLEAN.replace("\n", "\n  "),
    "comments apart": CLEAN.replace("= b\n", "= b\n\n"),
    "comments at the end": CLEAN + "# the end\n",
    "a header that comes again": "".join(
        f"# global.columns = {' '.join(chunks.COLUMNS)}\n{part}" for part in (OWLS, BEES)
    ),
}


@pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")
@pytest.mark.parametrize("size", [1, 7, 1 << 20])
@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(read, monkeypatch, way, size):
    expected = content(read(CLEAN))
    assert len(expected) == 5
    monkeypatch.setattr(chunks, "CHUNK_BYTES", size)
    assert content(read(SAVED[way])) == expected


def test_chunk_boundaries_change_nothing(read, monkeypatch):
    data = b"".join(path.read_bytes() for path in sorted(DEMO.glob("*.conllu")))
    query = """
        SELECT s.* EXCLUDE (sentence, anchor, corpus_id), n.* EXCLUDE (corpus_id, sentence)
            REPLACE (node - anchor AS node, governor - anchor AS governor,
                     preorder - anchor AS preorder)
        FROM nodes AS n JOIN sentences AS s USING (sentence) ORDER BY n.node
    """
    whole = read(data).store.rows(query)
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 1999)
    assert (db := read(data)).store.rows(query) == whole
    assert exported(db).encode() == data


@pytest.mark.parametrize("size", [5, 1 << 20])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_line_of_a_fault_is_counted_through_the_file(read, monkeypatch, size, end):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", size)
    with pytest.raises(FormatError, match="line 13: head 9"):
        read((CLEAN + "\n\n" + conllu("1 x x X _ _ 9 dep")).replace("\n", end))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-16"),
        codecs.BOM_UTF16_BE + BEES.encode("utf-16-be"),
        BEES.encode("utf-16-le"),
    ],
)
@pytest.mark.parametrize("skip_bad", [False, True])
def test_utf_16_is_named_as_not_utf_8(read, data, skip_bad):
    with pytest.raises(FormatError, match=r"line 1: .*not UTF-8"):
        read(data, skip_bad=skip_bad)


def test_a_sentence_of_comments_alone_does_not_lend_them_to_the_next(read):
    with pytest.warns(CorpusdbWarning, match="line 1: .*no word"):
        db = read("# sent_id = gone\n# text = Nothing\n\n" + BEES)
    assert db.store.rows("SELECT sent_id, text FROM sentences") == [("b", "Bees hum")]


def test_files_joined_with_no_line_end_between_them_are_refused(read):
    with pytest.raises(FormatError, match=r"line [567]: a new sentence starts"):
        read(OWLS.rstrip() + BEES)


def test_several_roots_are_kept(read):
    db = read(conllu("1 a a X _ _ 0 root\n2 b b X _ _ 0 root"))
    assert db.count("pattern { X -[root]-> Y }")["count"].tolist() == [2]


def test_a_text_is_rebuilt_from_surface_tokens(read):
    db = read(conllu("1 Va\n2-3 al _ _ _ _ _ _ _ SpaceAfter=No\n2 a\n3 el\n3.1 gone\n4 ."))
    assert db.store.value("SELECT text FROM sentences") == "Va al."


def test_plus_columns_may_be_fewer_and_in_any_order(read):
    db = read(PLUS)
    rows = db.store.rows("SELECT id, form, head, upos, misc['NE'] FROM tokens ORDER BY id")
    assert rows == [(1, "Owls", 2, None, "B"), (2, "hunt", 0, None, "*")]
    assert exported(db) == PLUS


def test_a_header_may_be_typed_with_no_break_spaces(read):
    assert read(PLUS.replace(" ", "\u00a0")).store.column("SELECT misc['NE'] FROM tokens") == [
        "B",
        "*",
    ]


def test_plus_files_need_no_id(read):
    db = read("# global.columns = FORM UPOS\nOwls\tNOUN\nhunt\tVERB\n\nYes\tINTJ\n\n")
    assert db.store.column("SELECT id FROM tokens ORDER BY node") == [1, 2, 1]


@pytest.mark.parametrize("size", [3, 1 << 20])
def test_a_later_header_changes_the_columns(read, monkeypatch, size):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", size)
    swapped = "# global.columns = NE ID HEAD FORM\nO\t1\t0\tYes\n\n"
    db = read(BEES + PLUS + swapped + PLUS)
    forms = db.store.column("SELECT form FROM tokens ORDER BY node")
    assert forms == ["Bees", "hum", "Owls", "hunt", "Yes", "Owls", "hunt"]
    assert exported(db) == BEES + PLUS + swapped + PLUS


def test_found_sentences_of_a_plus_file_come_with_its_header(read):
    db = read(PLUS + "Yes\t1\t0\t*\n\n")
    found = "".join(db.find("pattern { X [form=Yes] }", conllu=True).conllu)
    assert found == "# global.columns = FORM ID HEAD NE\nYes\t1\t0\t*\n\n"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("1 a\n3 b", "line 2: ID 3 is out of order"),
        ("0 a\n1 b", "line 1: ID 0 is out of order"),
        ("one a", "line 1: 'one' is not a word ID"),
        ("1 a a X _ _ x", "line 1: head 'x' is not a word ID"),
        ("1 a a X _ _ -1", "line 1: head '-1' is not a word ID"),
        ("1 a a X _ _ 1", "line 1: word 1 is its own head"),
        ("1-3 ab\n1 a\n2 b", "line 1: the range 1-3 covers no such words"),
        ("1-2 ab\n1 a\n2-3 bc\n2 b\n3 c", "line 3: the range 2-3 overlaps"),
        ("1 a\n1.1 b\n1.1 c", "line 3: ID 1.1 is used twice"),
        ("0.1 a", "line 1: the sentence has no word"),
    ],
)
def test_faults_are_named(read, lines, message):
    with pytest.raises(FormatError, match=message):
        read(conllu(lines))


def test_skip_bad_keeps_each_rejected_sentence_with_its_reason(read):
    cycle, short = conllu("# newdoc id = d\n1 a a X _ _ 2 x\n2 b b X _ _ 1 x"), "1\tonly\n\n"
    with pytest.warns(CorpusdbWarning, match="2 bad sentences were skipped"):
        db = read(OWLS + cycle + short + BEES, skip_bad=True)
    kept = db.store.rows("SELECT sent_id, document FROM sentences ORDER BY sentence")
    assert kept == [("a", None), ("b", "d")]
    assert db.store.rows("SELECT line, reason, conllu FROM rejected_sentences ORDER BY line") == [
        (8, "words 1 and 2 govern each other in a cycle", cycle.rstrip()),
        (11, "2 columns where 10 are expected", "1\tonly"),
    ]


@pytest.mark.parametrize(("stray", "kept"), [(b"\0", "\0"), (b"\xc3", "\\xc3")])
def test_skip_bad_skips_a_sentence_of_stray_bytes(read, stray, kept):
    bad = conllu("1 ?").encode().replace(b"?", stray)
    with pytest.warns(CorpusdbWarning, match="1 bad sentence was"):
        db = read(OWLS.encode() + bad + BEES.encode(), skip_bad=True)
    assert exported(db) == CLEAN
    assert db.store.value("SELECT conllu FROM rejected_sentences").startswith(f"1\t{kept}\t")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a" * (20 << 20), "line 1: the line is longer than the limit"),
        (CLEAN.encode() + b"# " + b"a" * (2 << 20) + b"\n" + BEES.encode(), "line 11: the line is"),
        (conllu("\n".join(f"{n} a" for n in range(1, 10_002))).encode(), "limit of 10,000 words"),
        (b"#\n" * (20 << 20), "no sentence ends within the limit"),
        (b"\r" * (40 << 20), "no sentence ends within the limit"),
    ],
    ids=range(5),
)
def test_limits(read, data, message):
    with pytest.raises(FormatError, match=message):
        read(data)


def test_the_longest_sentence_may_be_one_chain(read):
    chain = conllu("\n".join(f"{n} a a X _ _ {n - 1} dep" for n in range(1, 10_001)))
    with warnings.catch_warnings(action="error"):
        assert exported(read(chain)) == chain
