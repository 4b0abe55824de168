import csv
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcwidth

from corpusdb.render.output import PAGE_ROWS, TABLE_ROWS, write_rows
from corpusdb.render.table import Screen
from corpusdb.result import Kind, Marked, Result

texts = st.text(alphabet="a =+\"',;\t\r\n\x1b\x9b\u202e\\é中")


def written(rows, format="table", width=None, colour=False):
    stream = io.StringIO(newline="")
    write_rows(rows, format, stream, Screen(width, colour))
    return stream.getvalue()


def parsed(text, delimiter):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))[1:]


def cells(line):
    return sum(map(wcwidth, line))


@given(st.lists(st.lists(texts, min_size=2, max_size=2), max_size=4))
def test_tsv_and_json_are_exact(table):
    rows = Result(["a", "b"], table)
    assert parsed(written(rows, "tsv"), "\t") == table
    assert [list(row.values()) for row in json.loads(written(rows, "json"))] == table


@given(texts)
def test_nothing_is_obeyed(text):
    rows = Result([text], [[text]])
    for format in ("table", "csv", "tsv", "json"):
        assert not set(written(rows, format, 80)) & set("\x1b\x9b\r\u202e")
    [[cell]] = parsed(written(rows, "csv"), ",")
    assert not re.match(r"\s*[=+]", cell)
    assert not set(cell) & set("\x1b\x9b")


def test_csv_guards_formulas_but_not_numbers():
    rows = Result(["a", "b", "c"], [["=1+1", -2, "[/x]<script>"]])
    assert written(rows, "csv") == "a,b,c\n'=1+1,-2,[/x]<script>\n"


def test_numbers_line_up():
    rows = Result(
        ["n", "share", "g"], [[7, 0.5, 163.123], [1200, None, 4.0]], kinds={"share": Kind.SHARE}
    )
    assert written(rows).splitlines() == [
        "   n  share      g",
        "────  ─────  ─────",
        "   7  50.0%  163.1",
        "1200           4.0",
    ]


def test_only_all_is_100_percent_and_only_none_is_0():
    shares = [[6804 / 6807], [1.0], [3 / 6807], [0.0]]
    printed = written(Result(["share"], shares, kinds={"share": Kind.SHARE})).split()[2:]
    assert printed == ["99.96%", "100.0%", "0.04%", "0.0%"]


def test_a_column_is_printed_by_its_kind_and_not_by_its_name():
    assert written(Result(["sql"], [["a"]])) == "sql\n───\na\n"
    assert written(Result(["text"], [["a"]], kinds={"text": Kind.DOCUMENT})) == "a\n"
    assert "<1e-300" in written(Result(["p"], [[0.0]], kinds={"p": Kind.P_VALUE}))


@pytest.mark.parametrize("width", [40, 80, 120])
@pytest.mark.parametrize("word", ["maison ", "出生證明", "الانتقال ", "e\u0301", "a.b=c,"])
def test_text_wraps_within_the_terminal_and_loses_nothing(word, width):
    lines = written(Result(["text", "n"], [[word * 60, 1], [word, 2]]), width=width).splitlines()
    assert max(map(cells, lines)) <= width
    assert cells(lines[2]) == cells(lines[-1]) == cells(lines[0])
    assert re.sub("[ 12\u200e]", "", "".join(lines[2:])) == word.strip() * 61


def test_a_spacing_vowel_takes_a_cell():
    assert written(Result(["a"], [["जाती"]])).splitlines()[1] == "─" * 4


@pytest.mark.parametrize("width", [80, 120, None])
def test_wide_rows_are_split_into_panels_that_repeat_the_key(width):
    names = [f"column_{index}" for index in range(40)]
    table = [["same", f"key{row}", *(f"v{row}x{i}." for i in range(40))] for row in range(3)]
    text = written(Result(["study", "name", *names], table), width=width)
    assert max(map(len, text.splitlines())) <= (width or 180)
    for row in table:
        mine = " ".join(line for line in text.splitlines() if row[1] in line)
        assert all(cell in mine for cell in row)


def test_tsv_leaves_no_bare_quotation_mark_for_r_to_open_a_field_with():
    assert written(Result(["s"], [['a 3" nail']]), "tsv") == 's\n"a 3"" nail"\n'


def test_a_further_panel_lists_only_the_rows_that_have_something_in_it():
    table = [[f"key{row}", 10**35, 10**35, "why " * 9 * (row == 1) or None] for row in range(3)]
    first, second = written(Result(["name", "a", "b", "why"], table), width=80).split("\n\n")
    assert [re.findall(r"key\d", panel) for panel in (first, second)] == [
        ["key0", "key1", "key2"],
        ["key1"],
    ]


def test_a_pipe_gets_whole_lines_under_a_short_rule():
    lines = written(Result(["id", "sentence"], [[1, "word " * 80 + "end"]])).splitlines()
    assert [len(lines), len(lines[1]) < 50, lines[2][-3:]] == [3, True, "end"]


def test_only_a_terminal_cuts_a_table_and_it_says_so():
    table = [[number] for number in range(PAGE_ROWS + 5)]
    piped, shown = Result(["n"], table), Result(["n"], table)
    assert len(re.findall(r"\d+", written(piped))) == len(table)
    assert len(re.findall(r"\d+", written(shown, width=80))) == TABLE_ROWS
    assert not piped.notes
    assert "Only the first" in shown.notes[0]


def test_the_match_is_coloured_even_after_a_wrap():
    sentence = Marked("[a] " + "word " * 10 + "[match]")
    sentence.spans = [(54, 61)]
    text = written(Result(["sentence"], [[sentence]]), width=30, colour=True)
    assert re.findall("\x1b\\[1;36m(.*?)\x1b", text) == ["[match]"]
