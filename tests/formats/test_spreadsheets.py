import csv
import datetime

import openpyxl
import pytest

from corpusdb import CorpusdbError
from corpusdb.formats import workbook
from corpusdb.formats.delimited import lines_of
from corpusdb.formats.rows import write_file
from corpusdb.result import Result

FORMS = ["=t", "-eːb", "@a", "=1+1", "#N/A", "007", "-6", " a ", "1-2", "<r>a</r>", "TRUE", "قالت"]


def test_csv_guards_text_but_not_numbers_and_says_so():
    rows = Result(["x"], [[-6], ["-6"], ["-0.5"], ["-6+A1"], ["=t"], ["a"]])
    cells = [cell for [cell] in csv.reader(lines_of(rows, "csv"))]
    assert cells == ["x", "-6", "-6", "-0.5", "'-6+A1", "'=t", "a"]
    [note] = rows.notes
    assert "2 cells" in note
    list(lines_of(plain := Result(["x"], [[-6]]), "csv"))
    assert not plain.notes


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    day = datetime.datetime(2020, 1, 2)
    others = [-6, 1e-300, True, day, None, float("nan"), float("inf"), 2**60, ["a"], "a\x1b"]
    write_file(
        Result(["=x"], [[value] for value in FORMS + others]), path := tmp_path / "x.xlsx", "xlsx"
    )
    header, *cells = (cell for [cell] in openpyxl.load_workbook(path).active.rows)
    assert {cell.data_type for cell in [header, *cells[: len(FORMS)]]} == {"s"}
    expected = [-6, 1e-300, True, day, None, None, "inf", str(2**60), '["a"]', "a␛"]
    assert [cell.value for cell in cells] == FORMS + expected


@pytest.mark.parametrize("rows", [[["a"]] * 3, [["a" * 40_000]]])
def test_what_a_sheet_cannot_hold_is_refused(tmp_path, monkeypatch, rows):
    monkeypatch.setattr(workbook, "MAX_ROWS", 2)
    with pytest.raises(CorpusdbError, match="at most"):
        write_file(Result(["x"], rows), tmp_path / "x.xlsx", "xlsx")
    assert not list(tmp_path.iterdir())


def test_export_says_when_it_guarded_and_writes_workbooks(demo, tmp_path):
    done = demo.export(query="SELECT '=t' AS form", output=tmp_path / "x.csv")
    assert "apostrophe" in done.attrs["notes"][0]
    best = demo.extract("subject-inversion").iloc[0]
    demo.export("subject-inversion", output=tmp_path / "rules.xlsx")
    header, first, *_ = openpyxl.load_workbook(tmp_path / "rules.xlsx").active.values
    assert first[header.index("n_sp")] == best.n_sp
