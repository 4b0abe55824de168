"""The shell through a real terminal."""

import re
import stat
import time

import duckdb
import pytest
from samples import conllu, write

NOUNS = "pattern { X [upos=NOUN] }"
ENDLESS = "select count(*) from range(100000000000000) where range % 7 = 3;"


def value(file, query):
    """Connecting to write fails at once if the shell holds the file."""
    with duckdb.connect(file) as connection:
        return connection.execute(query).fetchall()[0][0]


def test_sql_runs_at_its_semicolon_and_can_be_edited(terminal):
    shell = terminal()
    shell.press("select 'a;b' as s,\r")
    shell.wait("…")
    shell.press("40 + 3 as n;" + "\x1b[D" * 6 + "\x7f2\r")
    assert re.search(r"a;b +42\n1 row, \d", shell.wait("1 row"))
    line = next(n for n, text in enumerate(shell.screen.display) if "> select" in text)
    assert shell.screen.buffer[line][len("corpusdb> ")].fg == "blue"


def test_an_empty_line_runs_sql_that_lacks_its_semicolon(terminal):
    shell = terminal()
    shell.press("select 6 * 7 as n\r")
    shell.wait("…")
    shell.press("\r")
    assert "42" in shell.wait("1 row")


def test_from_a_count_to_its_sentences_to_a_tree(terminal, file):
    plurals = value(
        file, "select count(*) from tokens where upos='NOUN' and feats['Number']='Plur'"
    )
    shell = terminal(columns=120)
    row = re.search(
        rf"(\d) +SUD_French-Demo +Plur +{plurals}\n", shell.ask(f"{NOUNS} --by X.Number")
    )
    words = re.findall(r"\[(\w+)\]", shell.ask(f".show {row[1]} --limit 3"))
    assert len(words) == 3
    assert all(word[-1] in "sx" for word in words)
    assert re.search(rf"{words[2]}  NOUN \S+  ◀ X", shell.ask(".tree 3", "◀"))


def test_a_pasted_request_keeps_its_without_block(terminal, file):
    bare = value(
        file,
        "select count(*) from tokens n where upos = 'NOUN' and not exists "
        "(from tokens d where d.governor = n.node and d.deprel = 'det')",
    )
    request = f"{NOUNS}\rwithout {{ X -[det]-> D }}"
    shell = terminal()
    for keys in (request, f"\x1b[200~{request}\x1b[201~"):
        assert re.findall(r"Demo +(\d+)", shell.ask(keys)) == [str(bare)]
    shell.ask(NOUNS)
    assert re.findall(r"Demo +(\d+)", shell.ask("without { X -[det]-> D }")) == [str(bare)]


def test_tab_completes(terminal):
    shell = terminal()
    shell.press(".us\t dem\t\r")
    shell.wait("SUD_French-Demo>")
    shell.press("pattern { X -[comp:ob")
    assert "comp:obj" in shell.wait("comp:obl")
    shell.press("j]-> Y; Y [upos=NO\t, Gen\t=Fe\t] }")
    shell.wait("Y [upos=NOUN, Gender=Fem] }")
    shell.press("\x03")
    shell.prompt()
    shell.ask("create temp table scratchpad (quantity int);")
    shell.press("from scratchp\t select quan\t")
    shell.wait("from scratchpad select quantity")


def test_errors_and_ctrl_c_return_to_the_prompt(terminal, file):
    shell = terminal()
    shell.ask("create temp table kept as select 'still here' as a;")
    for line, message in [
        ("select nothing from tokens;", "nothing"),
        ("pattern { X [upos=] }", "line 1"),
        (".cuont", "Nearest: .count"),
        (".count --bogus", "No such option"),
        (".use Nowhere", "No corpus is called Nowhere"),
    ]:
        assert message in shell.ask(line, "Error")
    # The query falls to the main thread or to a worker, and each is stopped in its own way.
    for attempt in range(1, 5):
        shell.press(f"{ENDLESS}\r")
        shell.wait(lambda text, attempt=attempt: text.count("= 3;") == attempt)
        time.sleep(0.5)
        shell.press("\x03")
        shell.wait(lambda text, attempt=attempt: text.count("Interrupted.") == attempt)
        shell.prompt()
    assert value(file, "select 1") == 1
    assert "still here" in shell.ask("from kept;")
    shell.press("\x04")
    assert shell.status() == 0


def test_an_idle_shell_lets_another_process_load(terminal, run, tmp_path, file):
    shell = terminal(PAGER="sh -c 'head -3; read reply </dev/tty; cat >/dev/null'")
    shell.ask("create temp view loaded as select count(*) * 111 as n from corpora;")
    shell.press("from tok")
    shell.wait("tokens")
    assert value(file, "select 1") == 1
    shell.press("\x03")
    shell.prompt()
    # More rows than a table shows, so that the query is left unfinished.
    shell.press("select a.form as paged from tokens a, tokens b;\r")
    shell.wait("───")
    run("load", write(tmp_path / "Other.conllu", conllu("1 oui oui INTJ _ _ 0 root")))
    shell.press("\r")
    shell.wait("Only the first 1,000 rows")
    shell.prompt()
    assert "222" in shell.ask("from loaded;")
    shell.press(".use Ot\t")
    shell.wait(".use Other")


def test_completion_does_not_wait_for_a_writer(terminal, file):
    shell = terminal()
    with duckdb.connect(file):
        shell.press(".cou\t pattern { X } --per-t\t")
        # A command would wait five seconds for the lock.
        shell.wait(".count pattern { X } --per-thousand", seconds=4)
    shell.press(" --corpus SU\t")
    shell.wait("SUD_French-Demo")


def test_a_transaction_keeps_the_file_until_it_ends(terminal, file):
    shell = terminal()
    assert shell.ask("begin;").endswith("corpusdb*>")
    shell.ask("create table mine as select 7 as a;")
    with pytest.raises(duckdb.IOException, match="lock"):
        value(file, "select 1")
    assert shell.ask("commit;").endswith("corpusdb>")
    assert value(file, "from mine") == 7
    shell.ask("begin;")
    shell.ask("update mine set a = 8;")
    shell.press(".quit\r")
    assert shell.status() == 0
    assert "rolled back" in shell.text
    assert value(file, "from mine") == 7


def test_commit_after_an_error_says_that_nothing_was_kept(terminal):
    shell = terminal()
    shell.ask("begin; create table lost (a int);")
    shell.ask("select nothing;", "Error")
    assert shell.ask("commit;", "Nothing was committed").endswith("corpusdb>")


def test_history_is_private_and_comes_back(terminal, tmp_path):
    first = terminal()
    first.ask("select 12345 as remembered;")
    first.press("\x04")
    assert first.status() == 0
    assert stat.S_IMODE((tmp_path / "state" / "history").stat().st_mode) == 0o600
    second = terminal()
    second.press("\x12remem")
    second.wait("select 12345 as remembered;")


def test_tokens_stay_text(terminal):
    shell = terminal()
    text = shell.ask("select '<script>[/x]' a, chr(27) || '[2J=1+1' b;")
    assert "<script>[/x]  ␛[2J=1+1" in text
    assert "select" in text


@pytest.mark.parametrize("command", ["count", "find", "sql"])
def test_ctrl_c_stops_a_long_command(terminal, command):
    nodes = "; ".join(f"{name} []" for name in "ABCDEFG")
    request = ENDLESS if command == "sql" else f"pattern {{ {nodes} }}"
    program = terminal(command, request, *["--limit=1"] * (command == "find"))
    time.sleep(2)
    assert program.child.isalive()
    program.press("\x03")
    assert "Traceback" not in program.wait("Interrupted.", seconds=15)
    assert program.status() == 130
