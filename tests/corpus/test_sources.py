"""Files, folders, releases, archives, pipes and token lists."""

import gzip
import io
import lzma
import subprocess
import sys
import tarfile
import zipfile

import conllu as library
import pytest
from samples import DEMO, conllu, write

from corpusdb import CorpusdbError, CorpusdbWarning, FormatError
from corpusdb.formats import archive

ONE = conllu("1 Owls owl NOUN _ _ 2 nsubj\n2 hunt hunt VERB _ _ 0 root")
RELEASE = {
    "UD_Wolof-WTB/wo_wtb-ud-train.conllu": ONE * 2,
    "UD_Wolof-WTB/wo_wtb-ud-test.conllu": ONE,
    "UD_Wolof-WTB/wo_wtb-ud-test.txt": "Owls hunt",
    "UD_Wolof-WTB/README.md": "# Summary\r\nLicense: CC BY-NC-SA 4.0 \r\nGenre: news\r\n",
    "UD_Wolof-WTB/._wo_wtb-ud-test.conllu": "\0\5\26\7",
    "UD_Wolof-WTB/not-to-release/all.conllu": ONE * 3,
    "UD_Wolof-WTB/SUD_Wolof-WTB/converted.conllu": ONE * 3,
    "UD_Old_French-PROFITEROLE/text.CONLLU": ONE,
    "__MACOSX/UD_Wolof-WTB/wo_wtb-ud-test.conllu": "\0",
    ".git/x.conllu": ONE,
}


def folder_of(path, files):
    for name, text in files.items():
        write(path / name, text)
    return path


def packed(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as opened:
            for name, text in files.items():
                opened.writestr(name, text)
        return path
    with tarfile.open(path, "w:gz") as opened:
        for name, text in files.items():
            (info := tarfile.TarInfo(name)).size = len(text.encode())
            opened.addfile(info, io.BytesIO(text.encode()))
    return path


def sizes(frame):
    return dict(zip(frame.corpus, frame.sentences, strict=True))


@pytest.mark.filterwarnings("error::corpusdb.CorpusdbWarning")
@pytest.mark.parametrize("kind", ["", ".tgz", ".tar.gz", ".zip", "browser"])
def test_a_release_gives_a_corpus_per_treebank(db, tmp_path, kind):
    files = {f"ud-treebanks-v2.14/{name}": text for name, text in RELEASE.items()}
    if kind == "browser":
        inner = packed(tmp_path / "ud-treebanks-v2.14.tgz", files)
        path = packed(tmp_path / "all.zip", {inner.name: inner.read_bytes(), "ud-tools.tgz": "?"})
    else:
        path = packed(tmp_path / f"ud{kind}", files) if kind else folder_of(tmp_path / "ud", files)
    db.load(path)
    assert db.store.rows("SELECT corpus, sentences, language, release, licence FROM corpora") == [
        ("UD_Old_French-PROFITEROLE", 1, "fro", "2.14", None),
        ("UD_Wolof-WTB", 3, "wo", "2.14", "CC BY-NC-SA 4.0"),
    ]


@pytest.mark.parametrize(
    ("member", "name", "release"),
    [
        ("UD_Wolof-WTB-r2.14/a.conllu", "UD_Wolof-WTB", "2.14"),
        ("./UD_Wolof-WTB-master/a.conllu", "UD_Wolof-WTB", None),
        ("a.conllu", "download", None),
    ],
)
def test_an_archive_of_one_treebank_is_named_after_it(db, tmp_path, member, name, release):
    db.load(packed(tmp_path / "download.tar.gz", {member: ONE}))
    assert db.store.rows("SELECT corpus, release FROM corpora") == [(name, release)]


@pytest.mark.parametrize("kind", [".tgz", ".zip"])
def test_a_fault_in_an_archive_names_the_member_and_undoes_the_load(demo, tmp_path, kind):
    path = packed(tmp_path / f"ud{kind}", {"UD_A-A/a.conllu": ONE, "UD_B-B/b.conllu": ONE + "1\n"})
    with pytest.raises(FormatError, match=rf"ud{kind}/UD_B-B/b.conllu, line 4"):
        demo.load(path)
    assert demo.store.column("SELECT DISTINCT corpus FROM sentences") == ["SUD_French-Demo"]


def test_a_bad_file_undoes_replacements_too(db, tmp_path):
    folder = folder_of(tmp_path / "ud", {"UD_A-A/a.conllu": ONE, "UD_C-C/c.conllu": ONE})
    db.load(folder)
    folder_of(folder, {"UD_A-A/a.conllu": ONE * 2, "UD_B-B/b.conllu": ONE, "UD_C-C/c.conllu": "1"})
    with pytest.raises(FormatError):
        db.load(folder, replace=True)
    assert sizes(db.corpora()) == {"UD_A-A": 1, "UD_C-C": 1}


@pytest.mark.parametrize("kind", [".tgz", ".zip"])
@pytest.mark.parametrize("member", ["../out.conllu", "a/../../out.conllu", "..\\out.conllu", "/"])
def test_an_archive_cannot_write_outside_its_folder(db, tmp_path, kind, member):
    member = str(tmp_path / "out.conllu") if member == "/" else member
    with pytest.raises(FormatError, match="outside the archive's folder"):
        db.load(packed(tmp_path / f"x{kind}", {member: ONE}))
    assert not (tmp_path / "out.conllu").exists()


def test_links_in_an_archive_are_not_followed(db, tmp_path):
    with tarfile.open(path := tmp_path / "x.tar", "w") as opened:
        link = tarfile.TarInfo("a.conllu")
        link.type, link.linkname = tarfile.SYMTYPE, str(write(tmp_path / "private.conllu", ONE))
        opened.addfile(link)
    with pytest.raises(FormatError, match="is a link"):
        db.load(path)


@pytest.mark.parametrize("kind", [".tgz", ".zip"])
def test_the_unpacked_size_is_limited(db, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(archive, "ALWAYS_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(FormatError, match="more than the limit of 1,048,576 bytes"):
        db.load(packed(tmp_path / f"x{kind}", {"a.conllu": "\n" * (2 << 20)}))


@pytest.mark.parametrize("kind", [".tgz", ".zip", ".conllu.gz"])
@pytest.mark.parametrize("kept", [0.0, 0.5, 0.98])
def test_a_truncated_archive_is_refused(db, tmp_path, kind, kept):
    path = packed(tmp_path / f"x{kind}", {"a.conllu": ONE, "b.conllu": ONE})
    data = gzip.compress(ONE.encode()) if kind == ".conllu.gz" else path.read_bytes()
    path.write_bytes(data[: 1 + int(kept * (len(data) - 2))])
    with pytest.raises(FormatError, match="cannot be"):
        db.load(path)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["a-train.conllu", "a-dev.conllu"], {"a": 2}),
        (["a-train.conllu", "a-dev.conllu", "b_test.conllu"], {"a": 2, "b_test": 1}),
        (["x/train.conllu", "x/dev.conllu"], {"x": 2}),
        (["UD_Beja-NSC/shelter.conllu", "UD_Beja-NSC/camel.conllu"], {"UD_Beja-NSC": 2}),
        (["fr.conllu", "wo.conllu"], {"fr": 1, "wo": 1}),
        (["a.conllu", "a.conllu", "x/../a.conllu"], {"a": 1}),
    ],
)
def test_the_splits_of_one_treebank_make_one_corpus(db, tmp_path, files, expected):
    assert sizes(db.load([write(tmp_path / name, ONE) for name in files])) == expected


def test_two_corpora_of_one_name_are_refused_or_joined(db, tmp_path):
    paths = [write(tmp_path / "a/x.conllu", ONE), write(tmp_path / "b/x.conllu", ONE * 2)]
    with pytest.raises(CorpusdbError, match="two corpora called x"):
        db.load(paths, replace=True)
    assert sizes(db.load(paths, name="both")) == {"both": 3}
    assert db.store.column("SELECT file FROM sentences") == ["a/x.conllu", *["b/x.conllu"] * 2]


def test_folders_of_splits_are_one_corpus(db, tmp_path):
    db.load(folder_of(tmp_path / "mine", {"train/a.conllu": ONE, "test/b.conllu": ONE}))
    assert db.store.rows("SELECT corpus, split FROM sentences") == [
        ("mine", "test"),
        ("mine", "train"),
    ]


def test_a_subfolder_that_is_left_out_is_named(db, tmp_path):
    with pytest.warns(CorpusdbWarning, match="more was not read"):
        db.load(folder_of(tmp_path / "mine", {"a.conllu": ONE, "more/b.conllu": ONE}))


def test_a_compressed_copy_counts_once(db, tmp_path):
    folder = folder_of(tmp_path / "mine", {"a.conllu": ONE})
    (folder / "a.conllu.gz").write_bytes(gzip.compress(ONE.encode()))
    (folder / "b.conllu.xz").write_bytes(lzma.compress(ONE.encode()))
    assert sizes(db.load(folder)) == {"mine": 2}
    write(folder / "a.conllu", ONE * 2)
    with pytest.raises(CorpusdbError, match="one name but different contents"):
        db.load(folder, replace=True)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("nowhere", "does not exist"),
        (".", "holds no CoNLL-U file"),
        ("a.rels", "with its CoNLL-U"),
        ([], "is empty"),
        ("", "is empty"),
        ([3], "item 1"),
    ],
)
def test_paths_that_hold_nothing(db, tmp_path, monkeypatch, given, message):
    monkeypatch.chdir(write(tmp_path / "empty" / "notes.txt", "").parent)
    if given == "a.rels":
        write(tmp_path / "empty" / given, "")
    with pytest.raises(CorpusdbError, match=message):
        db.load(given)


def test_loading_again_changes_nothing_and_other_data_needs_replace(db, tmp_path):
    path = write(tmp_path / "a.conllu", ONE)
    db.load(path)
    before = db.store.rows("FROM corpora, nodes")
    for replace in (False, True):
        assert "loaded already" in db.load(path, replace=replace).attrs["notes"][0]
    write(path, ONE * 2)
    with pytest.raises(CorpusdbError, match="replace=True"):
        db.load(path)
    assert db.store.rows("FROM corpora, nodes") == before
    assert sizes(db.load(path, replace=True)) == {"a": 2}
    assert db.store.value("SELECT count(*) FROM nodes") == 6


def test_results_go_only_when_told_to(demo, tmp_path):
    rules = len(demo.extract("subject-inversion"))
    other = {"paths": write(tmp_path / "a.conllu", ONE), "name": "SUD_French-Demo", "replace": True}
    for command in (lambda: demo.load(**other), lambda: demo.drop("SUD_French-Demo")):
        with pytest.raises(CorpusdbError, match=r"rules of subject-inversion.*drop_results=True"):
            command()
    assert len(demo.rules("subject-inversion")) == rules > 0
    demo.load(**other, drop_results=True)
    demo.drop("SUD_French-Demo")
    tables = demo.store.column("SELECT table_name FROM duckdb_tables()")
    filled = [table for table in tables if demo.store.value(f"SELECT count(*) FROM {table}")]
    assert sorted(filled) == ["corpusdb_format", "counters"]


def test_options_override_detection(db):
    assert db.load(DEMO, language="frm", scheme="UD").loc[0, ["language", "scheme"]].tolist() == [
        "frm",
        "ud",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere names are always Unicode")
def test_names_that_are_not_utf_8(db, tmp_path):
    db.load(write(tmp_path / "\udce9t\udce9" / "caf\udce9.conllu", ONE).parent)
    assert db.store.rows("SELECT corpus, file FROM sentences") == [("%e9t%e9", "caf%e9.conllu")]


def test_standard_input(db, process):
    process("load", "-", "--name", "piped", stdin=ONE)
    assert "stdin.conllu, line 1" in process("load", "-", stdin="words\n", status=1).stderr
    assert sizes(db.corpora()) == {"piped": 1}


def test_token_lists_go_in_and_come_out(db):
    text = min(DEMO.glob("*.conllu")).read_text(encoding="utf-8")
    sentences = library.parse(text)
    db.load(library.parse_incr(io.StringIO(text)), name="all")
    assert "".join(db.export("all").conllu) == text
    expected = [each for each in sentences if each.filter(upos="ADJ")]
    assert 0 < len(expected) < len(sentences)
    assert list(db.find("pattern { X [upos=ADJ] }", tokenlists=True)) == expected
    assert sizes(db.load(sentences[0], name="one")) == {"one": 1}


def test_token_lists_may_be_made_by_hand(db):
    db.load([library.TokenList([{"form": "Yes", "upos": "INTJ", "id": 1}])], name="mine")
    assert db.store.rows("SELECT id, form, upos, head FROM tokens") == [(1, "Yes", "INTJ", None)]


def test_token_lists_keep_plus_columns(db):
    db.load(library.parse("# global.columns = ID FORM NE\n1\ta\tO\n\n1\tb\tPER\n\n"), name="plus")
    [found] = db.find("pattern { X [form=b] }", tokenlists=True)
    assert found[0] == {"id": 1, "form": "b", "ne": "PER"}


def test_load_imports_no_pandas(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "corpusdb", "--db", tmp_path / "x.duckdb"]
    done = subprocess.run([*command, "load", DEMO], capture_output=True, text=True, check=True)
    assert "pyarrow" in done.stderr
    assert "pandas" not in done.stderr
