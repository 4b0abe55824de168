"""What every command that writes a file does with what is there already."""

import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from samples import conllu, write

from corpusdb import CorpusdbError
from corpusdb.formats.output import new_file

WRITERS = {
    "x.conllu": lambda db, path: db.export("SUD_French-Demo", output=path, replace=True),
    "x.csv": lambda db, path: db.export("corpora", output=path, replace=True),
    "x.xlsx": lambda db, path: db.export("corpora", output=path, replace=True),
    "x.parquet": lambda db, path: db.export("corpora", output=path, replace=True),
    "x.html": lambda db, path: db.report("subject-inversion", output=path, replace=True),
    "x.svg": lambda db, path: db.tree("pattern { X [] }").save(path, replace=True),
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", WRITERS)
def test_replacing_keeps_links_and_permissions_and_spares_databases(demo, tmp_path, name):
    real = write(tmp_path / "private" / "old", "mine")
    real.chmod(0o600)
    (link := tmp_path / name).symlink_to(real)
    WRITERS[name](demo, link)
    assert link.is_symlink()
    assert real.read_bytes() != b"mine"
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
    assert os.listdir(real.parent) == ["old"]

    other = tmp_path / "other"
    other.mkdir()
    shutil.copy(tmp_path / "test.duckdb", other / name)
    write(other / "theirs.db.wal", "a commit")
    with closing(sqlite3.connect(other / "lexicon")) as connection:
        connection.execute("CREATE TABLE words (form)")
    before = contents(other)
    for target in (*before, tmp_path / "test.duckdb", tmp_path / "test.duckdb.wal"):
        link.unlink()
        link.symlink_to(target)
        with pytest.raises(CorpusdbError, match="database"):
            WRITERS[name](demo, link)
    assert contents(other) == before


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("mine", ["corpora/a.conllu", "nodes", "corpora/corpus_id=1/data.parquet"])
def test_parquet_leaves_the_users_own_folders_alone(demo, tmp_path, mine, replace):
    path = write(tmp_path / "proj" / mine, "mine")
    with pytest.raises(CorpusdbError, match="not an earlier export") as refusal:
        demo.export(format="parquet", output=tmp_path / "proj", replace=replace)
    assert "replace=True" not in str(refusal.value)
    assert contents(tmp_path / "proj") == {path: b"mine"}


def test_parquet_replaces_an_earlier_export_and_nothing_beside_it(demo, tmp_path):
    demo.load(write(tmp_path / "small.conllu", conllu("1 Yes")))
    demo.export(format="parquet", output=(out := tmp_path / "out"))
    mine = ["notes.txt", "nodes/corpus_id=2/notes.txt", "nodes/corpus_id=9/data.parquet"]
    mine = {write(out / name, "mine") for name in mine}
    demo.export("SUD_French-Demo", format="parquet", output=out, replace=True)
    assert set(contents(out)) == mine | set(out.glob("*/corpus_id=1/data.parquet"))
    assert os.listdir(out / "corpora") == ["corpus_id=1"]


def test_a_folder_in_the_way_stops_the_export_before_any_file_changes(demo, tmp_path):
    demo.export(output=(out := tmp_path / "out"))
    first, *_, last = sorted(out.iterdir())
    first.write_text("corrected")
    last.unlink()
    write(last / "mine.txt", "mine")
    before = contents(out)
    with pytest.raises(CorpusdbError, match="not a plain file"):
        demo.export(output=out, replace=True)
    assert contents(out) == before


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    with pytest.raises(CorpusdbError, match="exists"), new_file(tmp_path / "x", False) as draft:
        draft.write_text("ours")
        write(tmp_path / "x", "theirs")
    assert contents(tmp_path) == {tmp_path / "x": b"theirs"}


def test_the_draft_of_a_killed_command_is_removed_but_not_that_of_a_running_one(tmp_path):
    script = """if True:
        import pathlib, sys
        from corpusdb.formats.output import new_file
        with new_file(pathlib.Path("big.csv"), False) as draft:
            draft.write_text("half")
            print(flush=True)
            sys.stdin.read()"""
    mine = write(tmp_path / ".corpusdb-notes" / "work" / "mine", "mine")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}

    def drafts_after_writing():
        with new_file(tmp_path / "x", True) as draft:
            draft.touch()
        return list(tmp_path.rglob("big.csv"))

    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        assert len(drafts_after_writing()) == 1
        process.kill()
    assert not drafts_after_writing()
    assert set(contents(tmp_path)) == {mine, tmp_path / "x"}
