"""The shell reading a pipe."""

import csv
import json
import os
import re

import duckdb
import pytest
from samples import conllu, write


@pytest.fixture
def script(run, file):
    return lambda text, *options, status=0: run("shell", *options, stdin=text, status=status)


def results(done):
    """Each JSON list that a script printed."""
    return [
        json.loads(text) for text in re.findall(r"^\[.*?\]\n(?=\[|\Z)", done.stdout, re.M | re.S)
    ]


def test_every_spelling_of_a_request_counts_the_same(script, file):
    request = 'pattern { X [upos=DET, form<>"l\'"] }'
    done = script(
        f"""\ufeff-- a comment\r
        {request}\r
        pattern {{ X [upos=DET] }}
        % no elision
        without {{ X [form="l'"] }}
        .count {request};
        .count "pattern {{ X [upos=DET, form<>\\"l'\\"] }}"
        corpusdb count \\
            {request}
        create temp table dets as from tokens where upos = 'DET' and form <> 'l''';
        select count(*) as count from dets""",
        "--format=json",
    )
    counts = [rows[0]["count"] for rows in results(done)]
    assert counts == [counts[-1]] * 6
    assert counts[-1] > 100


def test_the_first_error_stops_the_script_and_names_its_line(script, file):
    done = script(
        "begin;\ncreate table half (a int);\n\nselect\nnothing;\ncommit;\nselect 'after';", status=1
    )
    assert "line 4" in done.stderr
    assert "after" not in done.stdout
    with duckdb.connect(file) as connection:
        assert not connection.execute("from duckdb_tables() where table_name = 'half'").fetchall()


@pytest.mark.parametrize(
    ("text", "status"),
    [("pattern { X [", 1), (".count 'pattern", 1), (".show", 1), (".shell", 1), (".find", 2)],
)
def test_mistakes_fail(script, text, status):
    error = script(text, status=status).stderr
    assert "Error" in error
    assert "Internal" not in error


def test_use_is_the_default_corpus_but_not_for_drop(script, tmp_path):
    for name in ("One", "Two"):
        write(tmp_path / f"{name}.conllu", conllu(f"1 {name} _ INTJ _ _ 0 root"))
    done = script(
        ".load *.conllu\n.use One\npattern { X [] }\n.count pattern { X [] } --corpus Two\n"
        ".drop Two\n.use\n.corpora",
        "--format=json",
    )
    _, used, named, _, left = ([row.get("corpus") for row in rows] for rows in results(done))
    assert (used, named, left) == (["One"], ["Two"], ["One", "SUD_French-Demo"])


def test_use_does_not_add_to_an_export(script, tmp_path):
    other = conllu("# sent_id = 1\n# text = oui\n1 oui _ INTJ _ _ 0 root")
    write(tmp_path / "Other.conllu", other)
    script(".load Other.conllu\n.use SUD*\n.export Other --output out.conllu")
    assert (tmp_path / "out.conllu").read_text() == other


@pytest.mark.parametrize(
    "key", ["e.label", "X#Y", "Y.Number", "{ X << Y }", "'(X.upos,Y.upos)'", "'e.length[gap=2]'"]
)
def test_show_gives_as_many_sentences_as_the_row_counted(script, key):
    done = script(
        f"pattern {{ e: X -> Y; X [upos=VERB] }} --by {key}\n"
        ".show 1 --limit 9999\n.show 2 --limit 9999",
        "--format=json",
    )
    counted, first, second = results(done)
    assert [len(first), len(second)] == [row["count"] for row in counted[:2]]


def test_show_follows_rules_and_statistics(script):
    done = script(
        ".extract subject-inversion\n.show 2 --exceptions --limit 999\n"
        "select study, rank from rules where rank = 1;\n.show 1 --limit 999\n"
        ".stats --scope pattern { X -[1=subj]-> Y } --conclusion 'Y << X'\n"
        ".show --exceptions --limit 999",
        "--format=json",
    )
    rules, exceptions, _, occurrences, [stats], inverted = results(done)
    second = rules[1]
    assert len(exceptions) == round(second["n_sp"] * (1 - second["precision"]))
    assert len(occurrences) == rules[0]["n_sp"]
    assert len(inverted) == stats["n_s"] - stats["n_sq"] > 0


@pytest.mark.parametrize(
    ("command", "column"),
    [
        (".compare subject-order --corpus SUD*", "n_sq"),
        (".save nouns pattern { X [upos=NOUN] }", "matches"),
        ("relation { R [] } --by R.core_label --corpus demo_discourse", "count"),
        (".stats --scope pattern { X -[1=subj]-> Y } --conclusion Y.upos --corpus SUD*", "n_sq"),
    ],
)
def test_show_and_tree_follow_any_command(script, command, column):
    done = script(f".demo\n{command}\n.tree 1\n.show 1 --limit 9999\n.tree 2", "--format=json")
    _, rows, [first], shown, [second] = results(done)
    assert len(shown) == rows[0][column]
    for drawn, listed in zip((first, second), shown, strict=False):
        assert "\n" in drawn.pop("tree")
        assert drawn.items() <= listed.items()


def test_output_goes_to_a_file_in_its_format(script, tmp_path):
    done = script(".output out.csv\nselect '=1+1' as a;\n.output\nselect 'back' as b;")
    with open(tmp_path / "out.csv") as written:
        assert list(csv.reader(written)) == [["a"], ["'=1+1"]]
    assert "back" in done.stdout
    assert "--replace" in script(".output out.csv", status=1).stderr


@pytest.mark.parametrize("name", ["test.duckdb", "soft", "hard", "test.duckdb.wal", "other"])
def test_output_never_overwrites_a_database(script, file, tmp_path, name):
    before = file.read_bytes()
    os.symlink(file, tmp_path / "soft")
    os.link(file, tmp_path / "hard")
    (tmp_path / "other").write_bytes(before)
    assert "Choose another" in script(f".output {name} --replace\nselect 1;", status=1).stderr
    assert file.read_bytes() == (tmp_path / "other").read_bytes() == before


def test_read_runs_a_file_and_passes_on_its_failure(script, tmp_path):
    write(tmp_path / "good.sql", "create temp table t as select 'from a file' as a")
    write(tmp_path / "loop.sql", ".read loop.sql")
    assert "from a file" in script(".read good.sql\nfrom t").stdout
    assert "reads itself" in script(".read loop.sql\nselect 1;", status=1).stderr


def test_help_tables_and_schema(script):
    shown = script(".help\n.help find\n.tables\n.schema nodes\n.quit\nnonsense;").stdout
    for wanted in (".extract", "--sample", "One row per sentence", "the node of the head"):
        assert wanted in shown
