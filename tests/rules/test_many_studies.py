"""`extract` with a glob: the same rules as one at a time, and no work done twice or lost."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from samples import DEMO, conllu, write

import corpusdb
from corpusdb import CorpusdbError, CorpusdbWarning
from corpusdb.query.selection import select
from corpusdb.rules import catalog
from corpusdb.rules.extraction.observe import Scopes, feature_entries
from corpusdb.rules.extraction.words import Words

TABLES = "rules rule_links attributes path_steps path_coefficients scope_matches rule_matches"
WIDE = "scope: 'pattern { X []; Y [] }'\nconclusion: X << Y"
GAPPED = conllu(
    """
    1 Sue Sue PROPN N Number=Sing 2 nsubj 2:nsubj
    2 likes like VERB V Mood=Ind|Number=Sing 0 root 0:root
    3 tea tea NOUN N Number=Sing 2 obj 2:obj Foreign=Yes
    3.1 likes like VERB V _ _ _ 2:conj
    4 ? ? PUNCT P _ 2 punct 2:punct
    """,
    "1 Go _ _ _ _ 0 root",
)


@pytest.fixture
def two(demo):
    demo.load(DEMO / "fr_demo-sud-train.conllu", name="other", language="oc")
    return demo


def stored(db):
    """Every row of the results, by the run's names in place of its number."""
    named = "(SELECT run, study AS s, corpus AS c FROM runs)"
    rows = {
        table: db.store.rows(
            f"SELECT * EXCLUDE (run) FROM {table} JOIN {named} USING (run) ORDER BY ALL"
        )
        for table in TABLES.split()
    }
    runs = db.store.rows("SELECT * EXCLUDE (run, created_at) FROM runs ORDER BY ALL")
    return rows | {"runs": runs}


def extracted(frame):
    return set(zip(frame.study[frame.extracted], frame.corpus[frame.extracted], strict=True))


@pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")
def test_other_processes_store_what_one_extraction_at_a_time_does(two):
    found = two.extract(["subject-[iv]*", "determiner-*", "object-case"], cores=2)
    together = stored(two)
    assert len(found) == 8 and together["rules"]
    for study, corpus in zip(found.study, found.corpus, strict=True):
        two.extract(study, corpus=corpus)
    assert stored(two) == together


@pytest.mark.parametrize("is_grex", [False, True])
@pytest.mark.parametrize("scope", ["X []", "X -> Y", "X$ -> Y; X$ -> Z", "X [upos=ADJ]"])
def test_words_read_once_give_the_rows_of_the_feature_query(demo, tmp_path, scope, is_grex):
    demo.load(write(tmp_path / "en.conllu", GAPPED * 2), scheme="ud")
    everything = {"method": "exclude", "regexp": "nothing"}
    places = dict.fromkeys(("own", "parent", "child", "prev", "next"), everything)
    asked = {"scope": f"pattern {{ {scope} }}", "conclusion": "meta.genre = a", "length": True}
    asked |= {"features": {"Y" if "Y" in scope else "X": places}} if is_grex else {}
    study = catalog.find_study(demo.store, write(tmp_path / "s.yaml", json.dumps(asked)))
    selection = select(demo.store).named(demo.store, "en")

    def cells(entries):
        pairs = zip(entries.rows.tolist(), entries.columns.tolist(), strict=True)
        return sorted((row, entries.features[column]) for row, column in pairs)

    with demo.store.reading():
        [found] = Scopes(demo.store).of(study, selection)
        gathered = Words(demo.store, selection.corpora[0]).gather(found).chosen(sorted)
        assert cells(gathered) == cells(feature_entries(demo.store, found, sorted))
    assert len(gathered.rows) or "ADJ" in scope


def test_it_redoes_only_what_has_changed(two, tmp_path, monkeypatch):
    both = {("numeral-order", "other"), ("numeral-order", "SUD_French-Demo")}
    assert extracted(two.extract("num*-order")) == both
    before = two.sql("FROM runs")
    assert not extracted(two.extract("num*-order"))
    assert two.sql("FROM runs").run.tolist() == before.run.tolist()

    changed = two.extract("num*-order", corpus="other", min_count=3)
    assert extracted(changed) == {("numeral-order", "other")}
    assert not extracted(two.extract("num*-order"))
    assert extracted(two.extract("num*-order", fresh=True)) == {("numeral-order", "other")}

    two.load(DEMO / "fr_demo-sud-test.conllu", name="other", replace=True, drop_results=True)
    assert extracted(two.extract("num*-order")) == {("numeral-order", "other")}

    revised = replace(catalog.catalog_study("numeral-order"), exclude=[r"X\.upos"])
    for module in ("catalog", "survey"):
        monkeypatch.setattr(f"corpusdb.rules.{module}.catalog_study", lambda name: revised)
    assert extracted(two.extract("num*-order")) == both
    assert not extracted(two.extract("num*-order"))


def test_no_run_outlives_the_units_that_it_rests_on(db, tmp_path):
    db.load(write(tmp_path / "en.conllu", "# sent_id = a\n" + GAPPED), scheme="ud")
    db.extract("subject-o[r]*")
    with pytest.raises(CorpusdbError, match="Results rest on sound_url"):
        db.attach(write(tmp_path / "m.csv", "sent_id,sound_url\na,a.wav\n"))


def test_an_edited_file_is_redone_and_the_catalog_never_takes_its_place(demo, tmp_path):
    path = tmp_path / "adjective-order.yaml"
    demo.catalog("adjective-order", copy=path)
    write(tmp_path / "ud.yaml", "scope: {ud: 'pattern { X [] }'}\nconclusion: {ud: 'X [upos=X]'}")
    first = demo.extract(f"{tmp_path}/*.yaml")
    assert first.status.tolist() == ["measured", "not defined"]
    assert not extracted(demo.extract(f"{tmp_path}/*.yaml"))
    path.write_text(path.read_text() + "predictors: {plural: 'X [Number=Plur]'}\n")
    assert extracted(demo.extract(f"{tmp_path}/*.yaml"))
    demo.extract("adjective-order")
    assert not extracted(demo.extract("adjective-*"))


def test_it_says_what_was_not_measured_and_why(demo, run, recwarn):
    found = demo.extract("subject-[ci]*").set_index("study")
    assert found.status.to_dict() == {"subject-case": "no data", "subject-inversion": "measured"}
    assert not [warning for warning in recwarn if warning.category is CorpusdbWarning]
    done = run("shell", stdin=".extract 'subject-[ci]*'\n")
    assert "no word has Case" in done.stdout and "2 already up to date" in done.stderr


@pytest.mark.parametrize("given", [{"name": "x"}, {"conclusion": "X << Y"}, {"spark": "folder"}])
def test_options_of_one_study_are_refused(demo, given):
    with pytest.raises(CorpusdbError, match="goes with one study"):
        demo.extract("*", **given)


def test_an_error_names_its_study_and_corpus(demo, monkeypatch):
    monkeypatch.setattr("corpusdb.rules.extraction.observe.MOST_OCCURRENCES", 1)
    path = write(Path(demo.store.path).with_name("wide.yaml"), WIDE)
    with pytest.raises(CorpusdbError, match="wide on SUD_French-Demo: The request has more than"):
        demo.extract(["numeral-order", path])


@pytest.mark.skipif(os.name == "nt", reason="It signals a process group.")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_script_with_no_main_guard_keeps_what_it_finished_when_stopped(demo, tmp_path, stop):
    slow = "scope: 'pattern { X -> Y }'\nconclusion: X << Y\n"
    slow += "settings: {stability: 10000}"
    script = """
import corpusdb
from corpusdb.rules.extraction import jobs
print("started", flush=True)
def store_runs(*given, store=jobs.store_runs):
    return store(*given), print("stored", flush=True)
jobs._STORE_SECONDS, jobs.store_runs = 0, lambda *given: store_runs(*given)[0]
corpusdb.connect("test.duckdb").extract(["subject-inversion", "slow.yaml"], cores=2)
"""
    write(tmp_path / "slow.yaml", slow)
    demo.close()
    command = [sys.executable, write(tmp_path / "script.py", script)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **pipes) as child:
        try:
            assert [child.stdout.readline() for _ in "12"] == [b"started\n", b"stored\n"]
            child.send_signal(getattr(signal, stop))
            child.wait(30)
            deadline = time.monotonic() + 30
            while running_in(child.pid):
                assert time.monotonic() < deadline, "a worker outlived its parent"
                time.sleep(0.05)
        finally:
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
    with corpusdb.connect(tmp_path / "test.duckdb") as db:
        assert db.sql("SELECT DISTINCT study FROM rules").study.tolist() == ["subject-inversion"]


def running_in(group):
    listed = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True)
    rows = map(str.split, listed.stdout.splitlines())
    return any(int(number) == group and state[0] != "Z" for number, state in rows)


@pytest.mark.parametrize("python", ["", "no-such-python"])
def test_where_no_process_can_start_this_one_learns(demo, monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    assert len(extracted(demo.extract(["copula-order", "negation-order"], cores=2))) == 2
