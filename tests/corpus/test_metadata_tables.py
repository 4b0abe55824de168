"""Tables that are not about languages, and workbooks."""

import openpyxl
import pytest
from samples import conllu, write

from corpusdb import CorpusdbError, CorpusdbWarning


@pytest.mark.parametrize(
    "text",
    [
        "speaker,age,name\nS1,31,Ana\nS2,64,Bo\n",
        "Speakers, spring 2020\n\nSpeaker;Age;Name\nS1;31;Ana\n;;\nS2;64;Bo\n",
        "Speakers,,\nspeaker,age,name\nS1,31,Ana\nS2,64,Bo\n",
        'speaker\tage\t"name\n"\nS1\t31\tAna\nS2\t64\tBo\n',
    ],
)
def test_a_table_of_speakers_says_how_it_joins(db, tmp_path, text):
    db.load(write(tmp_path / "talk.conllu", "# Speaker = S2\n" + conllu("1 Yes")))
    [_, note] = db.load(write(tmp_path / "speakers.csv", text)).attrs["notes"]
    assert db.store.rows("FROM speakers") == [("S1", 31, "Ana"), ("S2", 64, "Bo")]
    assert db.store.column(f"SELECT age {note.partition(': ')[2]}") == [64]


def test_compare_joins_only_tables_of_languages(demo, tmp_path):
    with pytest.raises(CorpusdbError, match="needs a column named language"):
        demo.compare("subject-order", join=write(tmp_path / "a.csv", "speaker,age\nS1,31\n"))


def test_a_workbook_is_read_as_it_is_seen(db, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Facts")
    for row in [
        ["My languages"],
        [],
        ["Family", "Language", "Speakers", "Share", "Id"],
        ["Romance", "French", 80_000_000, 0.1 + 0.2, "007"],
        [None, "Italian", None, 1.234, "12"],
    ]:
        sheet.append(row)
    sheet.merge_cells("A4:A5")
    book.create_sheet("Sources").append(["WALS"])
    book.save(tmp_path / "facts.xlsx")
    with pytest.warns(
        CorpusdbWarning, match="only the sheet Facts was read. To read Sheet, Sources"
    ):
        db.load(tmp_path / "facts.xlsx")
    assert db.store.rows("SELECT language, family, speakers, share, id FROM facts") == [
        ("fr", "Romance", 80_000_000, 0.3, "007"),
        ("it", "Romance", None, 1.234, "12"),
    ]


@pytest.mark.parametrize("text", ["", "language,x\nfr,1\n", "PK\x03\x04cut"])
def test_a_file_that_is_no_workbook_is_refused(db, tmp_path, text):
    with pytest.raises(CorpusdbError, match="cannot be read as a workbook"):
        db.load(write(tmp_path / "facts.xlsx", text))


def test_a_comma_is_the_decimal_mark_between_semicolons(db, tmp_path):
    db.load(write(tmp_path / "t.csv", "speaker;hours\nS1;2,5\nS2;1,250\nS3;NA\nS4;-3\n"))
    assert db.store.column("SELECT hours FROM t") == [2.5, 1.25, None, -3]
