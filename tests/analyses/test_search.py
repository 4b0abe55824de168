"""Plain searches, request files, the concordance and the columns of a list."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import DEMO, conllu, write

import corpusdb
from corpusdb import CorpusdbError, CorpusdbWarning
from corpusdb.analyses.find import find
from corpusdb.commands import Where
from corpusdb.errors import RequestError
from corpusdb.query.requests import without_files
from corpusdb.query.search import is_plain, read_search, request_for
from corpusdb.render.output import write_rows
from corpusdb.render.table import Screen
from corpusdb.request.parser import parse_request

TEXT = conllu(
    """
    1 Give give VERB VB _ 0 root
    2 up up ADP RP _ 1 compound:prt _ SpaceAfter=No
    3 ? ? PUNCT . _ 1 punct
    """,
    """
    1 Zoe Zoe PROPN NNP _ 2 nsubj
    2 gave give VERB VBD _ 0 root
    3 it it PRON PRP _ 2 obj
    4 up up ADP RP _ 2 compound:prt
    5 today today NOUN NN _ 2 obl
    """,
    """
    1 A a DET DT _ 2 det
    2 give give NOUN NN _ 3 nsubj
    3 came come VERB VBD _ 0 root
    4-5 du
    4 de de ADP IN _ 6 case
    5 le le DET DT _ 6 det
    6 nord nord NOUN NN _ 2 nmod
    """,
    """
    1 l’ le DET DT _ 2 det _ SpaceAfter=No
    2 Été été NOUN NN _ 0 root
    """,
)
NOUNS = "pattern { X [upos=NOUN] }"


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with corpusdb.connect(":memory:") as db:
        db.load(write(tmp_path_factory.mktemp("search") / "en.conllu", TEXT))
        yield db


@pytest.mark.parametrize(
    ("search", "count"),
    {
        "give": 3,
        "GAVE": 1,
        '"Give"': 1,
        "give/VERB": 2,
        "give/VBD|NN": 2,
        "give up": 1,
        "give * up": 1,
        "give ... up": 2,
        "give PRON|ADP": 2,
        "g?ve|c*": 4,
        "*": 16,
        "?????": 1,
        "?": 1,
        "* give": 2,
        "e\u0301te\u0301": 1,
        "l'été": 1,
        "du": 1,
        "du nord": 1,
        "came du *": 1,
        "de le nord": 1,
    }.items(),
)
def test_a_search_counts_what_its_request_counts(small, search, count):
    found = small.count(search)
    assert found["count"].tolist() == [count]
    request = found.attrs["notes"][0].partition("\n")[2]
    assert small.count(request)["count"].tolist() == [count]


@settings(max_examples=300)
@given(st.text(alphabet="aé/|*?\"\\ .%$^-'X(", max_size=12))
def test_any_search_is_a_request(text):
    if is_plain(text):
        words = read_search(text)
        assert len(parse_request(request_for(words, ["a"])).nodes) == len(words)


@pytest.mark.parametrize(
    ("search", "hint"), [("give_VERB", "give/VERB"), ("upos=NOUN", "Grew"), ("it|gvie", "gvie")]
)
def test_an_unknown_word_is_named(small, search, hint):
    with pytest.warns(CorpusdbWarning, match=hint):
        small.count(search)


def test_clauses_without_their_block_are_no_search(small):
    with pytest.raises(RequestError, match="inside pattern"):
        small.count("X [upos=NOUN]")


def test_files_give_corpora_by_requests(small, tmp_path):
    (tmp_path / "nouns.req").write_bytes(f"\ufeff% été\r\n{NOUNS}\r\n".encode())
    write(tmp_path / "verbs.req", "pattern { X [upos=VERB] }")
    found = small.count([tmp_path / "*.req", "up"])
    assert found.to_dict("records") == [{"corpus": "en", "nouns": 4, "verbs": 3, "up": 2}]
    found = small.count(["give", "up"], by="X.upos")
    assert found.iloc[:, 1:].to_numpy().tolist() == [
        ["give", "VERB", 2],
        ["give", "NOUN", 1],
        ["up", "ADP", 2],
    ]
    with without_files(), pytest.warns(CorpusdbWarning, match="No word"):
        assert small.count(tmp_path / "verbs.req")["count"].tolist() == [0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "a.req: cannot be read"),
        (b"% nothing\n", "holds no request"),
        (b"pattern {\r X [ }", r"a.req: Syntax error in the request at line 2"),
        (NOUNS.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_file_is_named(small, tmp_path, data, message):
    if data is not None:
        (tmp_path / "a.req").write_bytes(data)
    with pytest.raises(CorpusdbError, match=message):
        small.find(tmp_path / "a.req")


def test_standard_input_and_the_shell(db, run, tmp_path):
    db.load(write(tmp_path / "en.conllu", TEXT))
    db.close()
    assert run("count", "-", "--format", "csv", stdin=NOUNS).stdout.split() == [
        "corpus,count",
        "en,4",
    ]
    script = ".count give\nwithout { X [upos=NOUN] }\n.find give --sort right\n.tree 3\n"
    printed = run("shell", stdin=script).stdout
    assert " 2\n" in printed
    assert "[Give] up?\n" in printed


@pytest.mark.parametrize(
    ("sort", "matches"),
    [
        ("left", ["Give", "give", "gave"]),
        ("right", ["give", "gave", "Give"]),
        ("match", ["gave", "give", "Give"]),
        ("length", ["Give", "gave", "give"]),
    ],
)
def test_a_concordance_is_sorted_before_it_is_cut(small, sort, matches):
    assert small.find("give", concordance=True, sort=sort)["match"].tolist() == matches
    assert small.find("give", concordance=True, sort=sort, limit=2)["match"].tolist() == matches[:2]


@pytest.mark.parametrize(
    ("search", "line"),
    [
        ("give up", ["", "Give up", "?"]),
        ("gave ... up", ["Zoe", "gave", "it [up] today"]),
        ("le nord", ["A give came", "du nord", ""]),
        ("pattern { V -[obj]-> O; S []; S < V }", ["", "Zoe gave", "[it] up today"]),
    ],
)
def test_the_parts_of_a_line(small, search, line):
    assert small.find(search, concordance=True).iloc[:, 2:].to_numpy().tolist() == [line]


def test_a_concordance_is_aligned_within_the_screen(db):
    db.load(DEMO)
    stream = io.StringIO()
    write_rows(find(db.store, "NOUN", sort="left", where=Where()), "table", stream, Screen(50))
    header, _, *lines = stream.getvalue().splitlines()
    at, nouns = header.index("match"), db.find("NOUN", sort="left")["match"].tolist()
    assert [line[at:].split()[0] for line in lines] == nouns != []
    assert max(map(len, lines)) == 50


def test_columns_take_names_fields_and_subtrees(small):
    columns = "noun=X.lemma,X.deprel,X.id,X.head,phrase=text(X),plain=X.upos=NOUN"
    assert small.find(NOUNS, columns=columns).iloc[:, 2:-1].to_numpy().tolist() == [
        ["today", "obl", 5, 2, "today", "Yes"],
        ["give", "nsubj", 2, 3, "A give … du nord", "Yes"],
        ["nord", "nmod", 6, 2, "du nord", "Yes"],
        ["été", "root", 2, 0, "l’Été", "Yes"],
    ]
    assert small.find("de", columns="text(X)")["text(X)"].tolist() == ["de"]
    for columns in ("a=X.form,a=X.lemma", "sentence=X.form"):
        with pytest.raises(CorpusdbError, match="column"):
            small.find(NOUNS, columns=columns)


def test_a_backslash_is_a_letter_like_another(db, tmp_path):
    db.load(write(tmp_path / "en.conllu", conllu("# path = a\\d1\n1 o\\w _ SYM _ _ 0 root")))
    assert db.count("o\\w", meta="path=a\\d*")["count"].tolist() == [1]
