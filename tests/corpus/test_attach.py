"""Metadata of one's own: tables, Grew's metadata.json and derived keys."""

import json
import shutil

import openpyxl
import pytest
from samples import DEMO, conllu, write

from corpusdb import CorpusdbError, CorpusdbWarning

pytestmark = pytest.mark.filterwarnings("error::corpusdb.CorpusdbWarning")

TALK = conllu(
    "# newdoc id = news-1\n# topic = rain\n# speaker_id = A\n1 a a NOUN _ _ 0 root",
    "# speaker_id = B\n1 b b NOUN _ _ 0 root\n2 c c NOUN _ _ 1 nmod",
    "# newdoc id = chat-2\n# speaker_id = A\n1 d d VERB _ _ 0 root",
    "1 e e NOUN _ _ 0 root",
)
SPEAKERS = "Speaker,Age (years),Language\nA,31,Beja\nB,64,\n"
NOUNS = "pattern { X [upos=NOUN] }"


@pytest.fixture
def talk(db, tmp_path):
    db.load(write(tmp_path / "talk.conllu", TALK), language="fr")
    return db


def values(db, key):
    found = db.find("pattern {}", columns=f"value=meta.{key}")["value"]
    return [value if isinstance(value, str) else None for value in found]


def test_columns_work_as_comments_do_and_leave_the_text_alone(talk, tmp_path):
    before = talk.store.rows("FROM sentences"), talk.store.rows("FROM inventory ORDER BY ALL")
    talk.attach(write(tmp_path / "speakers.csv", SPEAKERS))
    talk.save("old", f"{NOUNS} with {{ meta.age_years > 40 }}")
    assert talk.sql("from old").X_form.tolist() == ["b", "c"]
    assert talk.count(NOUNS, meta={"age_years": 31}, per_thousand=True).per_thousand[0] == 500
    assert (values(talk, "language"), values(talk, "speaker_language")) == (
        ["fr"] * 4,
        ["Beja", None, "Beja", None],
    )
    with pytest.warns(CorpusdbWarning, match="no age_years=13. It has 31, 64"):
        talk.count(NOUNS, meta="age_years=13")
    assert "".join(talk.export("talk").conllu) == TALK
    talk.export("talk", format="parquet", output=tmp_path / "out")
    exported = f"select metadata['age_years'] as age from '{tmp_path}/out/sentences/*/*.parquet'"
    assert sorted(talk.sql(exported).age.dropna()) == ["31", "31", "64"]
    talk.detach("speakers.csv")
    assert before == (
        talk.store.rows("FROM sentences"),
        talk.store.rows("FROM inventory ORDER BY ALL"),
    )


@pytest.mark.parametrize(
    ("text", "by", "expected"),
    [
        ("Our speakers\n\nspeaker;x\nA;2,5\n;\nB;10\n", (), ["2.5", "10", "2.5", None]),
        ('"","who","x"\n"1","A",NA\n"2","B",7\n', "who=speaker", None),
        ("who\tx\nA\ty\nB\tz\nA\ty\nC\tw\n", (), ["y", "z", "y", None]),
        ("x,newdoc id\ny,news-1\nz,chat-2\n", (), ["y", "y", "z", "z"]),
        ("doc_id,speaker,x\nnews-1,A,1\nnews-1,B,2\nchat-2,A,3\nchat-2,C,4\n", (), None),
        ("speaker,x\nA,TRUE\nB,False\n", (), ["true", "false", "true", None]),
        ("language,x\nFrench,y\n", (), ["y"] * 4),
    ],
)
def test_a_table_finds_its_key(talk, tmp_path, text, by, expected):
    expected = expected or ([None, "7", None, None] if by else ["1", "2", "3", None])
    talk.attach(write(tmp_path / "table.csv", text), by=by)
    assert values(talk, "x") == expected


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("14/03/2020", "1/2/1999"),
        ("3/14/2020", "2/1/1999"),
        ("14.03.2020", "01.02.1999"),
        ("2020-03-14 00:00:00", "1999-02-01 00:00:00"),
        ('"March 14, 2020"', '"February 1, 1999"'),
    ],
)
def test_dates_are_the_same_however_they_were_saved(talk, tmp_path, a, b):
    talk.attach(write(tmp_path / "born.csv", f"speaker,born\nA,{a}\nB,{b}\nC,NA\n"))
    assert values(talk, "born") == ["2020-03-14", "1999-02-01", "2020-03-14", None]


@pytest.mark.parametrize("date", ["01/02/1999", "14/03/20"])
def test_a_date_that_can_be_read_in_two_ways_is_not_guessed(talk, tmp_path, date):
    with pytest.warns(CorpusdbWarning, match=f"line 3: {date} could be two dates"):
        talk.attach(write(tmp_path / "born.csv", f"speaker,born\nA,\nB,{date}\n"))
    assert values(talk, "born") == [None, date, None, None]


def test_a_long_corpus_keeps_its_order(talk, tmp_path, monkeypatch):
    monkeypatch.setattr("corpusdb.corpus.attached._STRETCH", 3)
    talk.load(write(tmp_path / "other.conllu", TALK), language="fr")
    talk.derive("genre", "document", regex="^[a-z]+", corpus="talk")
    query = "SELECT corpus, sentence, metadata['genre'] FROM sentences"
    assert talk.store.rows(query) == [
        *(("other", number, None) for number in range(5, 9)),
        *(("talk", n, genre) for n, genre in enumerate(["news", "news", "chat", "chat"], 1)),
    ]


def test_spaces_and_numbers_are_spelled_as_a_request_would(talk, tmp_path):
    talk.attach(write(tmp_path / "towns.csv", "speaker,town\nA,Port\u00a0Sudan\nB,Sinkat\n"))
    text = '{"speaker_id": {"A": {"share": 5E-01}, "B": {"share": 1.0}}}'
    talk.attach(write(tmp_path / "shares.json", text))
    assert (values(talk, "town")[0], values(talk, "share")[:2]) == ("Port Sudan", ["0.5", "1"])


def test_a_workbook(talk, tmp_path):
    book = openpyxl.Workbook()
    for row in [["speaker_id", "age"], ["A", 31.0], ["B", 6.5]]:
        book.active.append(row)
    book.save(tmp_path / "speakers.xlsx")
    talk.attach(tmp_path / "speakers.xlsx")
    assert values(talk, "age") == ["31", "6.5", "31", None]


@pytest.mark.parametrize(
    ("name", "text", "by", "message"),
    [
        ("a.csv", "speaker,x\nA,1\nB,2\nA,3\n", (), "line 4: A has a row on line 2"),
        ("a.csv", "speaker,x\nZ,1\n", (), "not clear which sentences"),
        ("a.csv", "speaker,x\nZ,1\n", "speaker", "a.csv has Z, and the sentences A, B"),
        ("a.csv", "who,x\nA,1\n", "speaker", "no column speaker"),
        ("a.csv", "who,x\nA,1\n", "who", "sentences have no who"),
        ("a.csv", "speaker\nA\n", (), "no column besides"),
        ("a.json", '{"speaker_id":\n{"A": }}', (), "line 2: not JSON"),
        ("a.json", '{"speaker_id": {"A": "30"}}', (), "speaker_id.A is no such object"),
    ],
)
def test_a_table_that_does_not_fit_changes_nothing(talk, tmp_path, name, text, by, message):
    with pytest.raises(CorpusdbError, match=message):
        talk.attach(write(tmp_path / name, text), by=by)
    assert talk.store.rows("FROM attached_metadata") == []


def test_speakers_with_no_row_are_named(talk, tmp_path):
    with pytest.warns(CorpusdbWarning, match="says nothing of B, .* Nearest: b"):
        talk.attach(write(tmp_path / "a.csv", "speaker,x\nA,1\nb,2\n"))


def test_speakers_of_two_corpora_are_not_taken_for_the_same(talk, tmp_path):
    talk.load(tmp_path / "talk.conllu", name="other")
    with pytest.raises(CorpusdbError, match="fits other, talk"):
        talk.attach(write(tmp_path / "a.csv", SPEAKERS))
    assert set(talk.attach(tmp_path / "a.csv", corpus="talk").corpus) == {"talk"}


def test_a_comment_wins_and_outlasts_the_table(talk, tmp_path):
    with pytest.warns(CorpusdbWarning, match="another topic in 1 of"):
        talk.attach(write(tmp_path / "a.csv", "document,topic\nnews-1,x\nchat-2,y\n"))
    assert values(talk, "topic") == ["rain", "x", "y", "y"]
    talk.detach("topic")
    assert values(talk, "topic") == ["rain", None, None, None]


def test_derived_keys_follow_what_they_are_made_from(talk, tmp_path):
    talk.derive("genre", "document", regex="^[a-z]+")
    talk.attach(write(tmp_path / "genres.csv", "genre,size\nnews,14\nchat,3\n"))
    talk.derive("band", "meta.size[gap=10]")
    talk.derive("topic", "topic", per_document=True)
    assert values(talk, "band") == ["[10, 20["] * 2 + ["[0, 10["] * 2
    assert values(talk, "topic") == ["rain", "rain", None, None]
    write(tmp_path / "genres.csv", "genre,size\nnews,1\nchat,3\n")
    for refused, message in {
        lambda: talk.attach(tmp_path / "genres.csv"): "attached already",
        lambda: talk.detach("genre"): "size is made from genre",
        lambda: talk.derive("genre", "band", replace=True): "from each other",
        lambda: talk.derive("size", "meta.size[gap=5]", replace=True): "from itself",
        lambda: talk.derive("x", "document", regex="z"): "finds nothing in chat-2, news-1",
        lambda: talk.derive("x", "document", regex="("): "not a regular expression",
        lambda: talk.derive("split", "document"): "own keys",
    }.items():
        with pytest.raises(CorpusdbError, match=message):
            refused()
    talk.attach(tmp_path / "genres.csv", replace=True)
    assert values(talk, "band") == ["[0, 10["] * 4


def test_keys_survive_a_correction_and_go_with_their_corpus(talk, tmp_path):
    talk.attach(write(tmp_path / "a.csv", SPEAKERS))
    talk.derive("genre", "document", regex="(.*)-")
    talk.load(write(tmp_path / "talk.conllu", TALK.replace("= B", "= A")), replace=True)
    assert values(talk, "age_years") == ["31", "31", "31", None]
    assert values(talk, "genre") == ["news", "news", "chat", "chat"]
    talk.drop("talk")
    assert talk.store.rows("FROM attached_metadata") == []


@pytest.mark.parametrize("given", ["Talk", "Talk/talk.conllu", "Talk.zip"])
def test_grews_file_beside_a_corpus(db, tmp_path, given):
    def load(age, **options):
        speakers = {
            "speaker_id": {
                "A": {"age": age},
                "B": {"age": "7", "sex": None, "height": float("nan")},
            }
        }
        write(tmp_path / "Talk/metadata.json", json.dumps(speakers))
        shutil.make_archive(tmp_path / "Talk", "zip", tmp_path, "Talk")
        db.load(tmp_path / given, **options)
        return values(db, "age")

    (tmp_path / "Talk").mkdir()
    write(tmp_path / "Talk/talk.conllu", TALK)
    assert load(30.0) == load("30") == ["30", "7", "30", None]
    with pytest.raises(CorpusdbError, match="replace"):
        load(31)
    assert load(31, replace=True) == ["31", "7", "31", None]


def test_another_tools_metadata_does_not_stop_a_load(db, tmp_path):
    write(tmp_path / "metadata.json", '{"version": 2}')
    with pytest.warns(CorpusdbWarning, match="not attached"):
        assert db.load(write(tmp_path / "talk.conllu", TALK)).sentences[0] == 4


@pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")
@pytest.mark.parametrize("reads", [{"meta": "part=train"}, {"contrast": "part"}, {"unit": "part"}])
def test_rules_never_outlive_the_values_that_they_counted(db, reads):
    db.load(DEMO)
    db.derive("part", "split")
    scope = "pattern { X -[1=subj]-> Y }"
    db.extract("subject-inversion")
    asked = {} if "contrast" in reads else {"conclusion": "X << Y"}
    db.extract(scope=scope, name="mine", **asked, **reads)
    db.derive("other", "file")
    db.derive("part", "file", regex="train|test", replace=True)
    with pytest.raises(CorpusdbError, match=r"rest on part .*: the rules of mine\."):
        db.derive("part", "split", regex="t.", replace=True)
    assert set(values(db, "part")) == {"train", "test"}
    db.detach("part", drop_results=True)
    assert db.store.column("SELECT DISTINCT study FROM runs") == ["subject-inversion"]
