import pytest
from samples import write

from corpusdb import CorpusdbError, CorpusdbWarning


@pytest.fixture
def two(db, add):
    add("french", (3, 1), language="fr")
    add("chinese", (4, 0), language="zh")
    return db


@pytest.mark.parametrize(
    "text",
    [
        "code,family\nfr,Romance\nzh,Sinitic\n",
        "\ufeffMy languages\r\n\r\nLanguage;Family\r\nFrench;Romance\r\n;\r\nChinese;Sinitic\r\n",
        "ISO639P3code\tFamily\nfra\tRomance\ncmn\tSinitic\n",
        "code,name,family\nfre,French,Romance\nmnd,Chinese,Sinitic\n",
        "language,family\nfr,Romance\nfr,Romance\nZH,Sinitic\n",
    ],
)
def test_a_table_joins_however_it_names_languages(two, tmp_path, text):
    two.load(write(tmp_path / "My families.csv", text))
    assert two.store.rows(
        "SELECT DISTINCT corpus, family FROM corpora JOIN my_families USING (language) ORDER BY 1"
    ) == [("chinese", "Sinitic"), ("french", "Romance")]
    pooled = two.compare("subject-order", join="my_families", by="Family")
    assert pooled[["family", "n_s"]].values.tolist() == [["Romance", 4], ["Sinitic", 4]]


def test_long_and_wide_tables_give_the_same_column(two, tmp_path):
    long = write(tmp_path / "long.csv", "code,feature,value\nfr,82A,SV\nfr,87A,NA\n")
    wide = write(tmp_path / "wide.csv", "code,82A\nfr,SV\n")
    for path, column in ((long, "82A"), (wide, "82a")):
        table = two.compare("subject-order", join=path).set_index("language")
        assert table[column].dropna().to_dict() == {"fr": "SV"}
        assert table.attrs["notes"][0] == "Nothing to join for zh."
    assert two.compare("subject-order", join=long, by="87A")["87A"].tolist() == ["NA"]


def test_cells_keep_their_values(two, tmp_path, run):
    text = 'code,speakers,lat,id,"n_s",o\'dd\nfr,80,48.5,007,1,=1+1\nzh,,-3,12,2,"a,\'b"\n'
    run("load", write(tmp_path / "facts.csv", text))
    assert two.store.rows("FROM facts") == [
        ("fr", "fr", 80, 48.5, "007", 1, "=1+1"),
        ("zh", "zh", None, -3.0, "12", 2, "a,'b"),
    ]
    assert two.compare("subject-order", join="facts").n_s.tolist() == [4, 4]
    assert ",'=1+1," in run("compare", "subject-order", "--join", "facts", "--format", "csv").stdout


def test_no_table_is_overwritten_unasked(two, tmp_path):
    path = write(tmp_path / "facts.csv", "code,size\nfr,1\n")
    two.load(path)
    assert "loaded already" in two.load(path).attrs["notes"][0]
    write(path, "code,size\nfr,2\n")
    with pytest.raises(CorpusdbError, match="replace=True"):
        two.load(path)
    assert two.store.value("SELECT size FROM facts") == 1
    two.load(path, replace=True)
    assert two.store.value("SELECT size FROM facts") == 2
    two.sql("CREATE TABLE mine AS SELECT 1 AS one")
    for name in ("Rules", "tokens", "mine"):
        with pytest.raises(CorpusdbError, match="exists already"):
            two.load(path, name=name, replace=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header"),
        ("code,family\n", "no row"),
        ("code,family\nfr,a\nzh,b,c\n", "line 3"),
    ],
)
def test_bad_tables_are_refused(two, tmp_path, text, message):
    with pytest.raises(CorpusdbError, match=message):
        two.load(write(tmp_path / "bad.csv", text))
    assert not two.store.rows("FROM duckdb_tables() WHERE table_name = 'bad'")


def test_an_unknown_language_is_pointed_out(two, tmp_path):
    with pytest.warns(CorpusdbWarning, match="line 3: no language"):
        two.load(write(tmp_path / "facts.csv", "language,x\nFrench,1\nFrnech,2\n"))


def test_numbers_as_r_and_spreadsheets_write_them(two, tmp_path):
    text = '"","code","a","b","c"\n"1","fr",2.5E+01,2\u00a0400,NA\n"2","zh",NA,１２,NA\n'
    two.load(write(tmp_path / "r.csv", text))
    assert two.store.rows("SELECT unnamed, a, b, c FROM r") == [
        (1, 25.0, 2400, "NA"),
        (2, None, 12, "NA"),
    ]


@pytest.mark.parametrize("number", ["2.400", "2,400"])
def test_an_ambiguous_number_stays_text(two, tmp_path, number):
    with pytest.warns(CorpusdbWarning, match=f"line 3: {number} is"):
        two.load(write(tmp_path / "facts.csv", f"code;size\nfr;12\nzh;{number}\n"))
    assert two.store.column("SELECT size FROM facts") == ["12", number]
