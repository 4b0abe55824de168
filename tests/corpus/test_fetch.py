"""`fetch`, against a server on the loopback address. Nothing here reaches the network."""

import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from samples import conllu

from corpusdb import CorpusdbError, CorpusdbWarning

GITHUB = "/UniversalDependencies/UD_Wolof-WTB/archive/refs/tags/r2.14.tar.gz"
RELEASED = "/download/SUD_2.17/SUD_Wolof-WTB.tgz"
WORKING = "/surfacesyntacticud/SUD_Wolof-WTB/archive/refs/tags/r2.17.tar.gz"


def archive(*folders):
    files = {"wo_wtb-ud-test.conllu": conllu("1 Waaw"), "README.md": "License: CC BY-SA 4.0\n"}
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as opened:
        for folder in folders:
            for name, text in files.items():
                (info := tarfile.TarInfo(f"{folder}/{name}")).size = len(text)
                opened.addfile(info, io.BytesIO(text.encode()))
    return data.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path, 404)
        body = body.pop(0) if isinstance(body, list) else body
        if isinstance(body, int):
            self.send_error(body)
            return
        self.send_response(200)
        if self.server.states_length:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.cut])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked = {GITHUB: archive("UD_Wolof-WTB-r2.14")}, []
        server.cut, server.states_length = None, True
        server.address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("CORPUSDB_MIRROR", server.address)
        monkeypatch.setenv("CORPUSDB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr("corpusdb.corpus.fetch.RETRY_SECONDS", 0)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_treebank_is_downloaded_once_and_its_origin_recorded(db, run, server):
    said = run("fetch", "UD_Wolof-WTB", "--release", "2.14").stderr
    assert hashlib.sha256(server.files[GITHUB]).hexdigest() in said
    checksum = hashlib.sha256(conllu("1 Waaw").encode()).hexdigest()
    assert db.store.rows("SELECT corpus, release, licence, source, checksum FROM corpora") == [
        ("UD_Wolof-WTB", "2.14", "CC BY-SA 4.0", server.address + GITHUB, checksum)
    ]
    assert db.fetch("UD_Wolof-WTB", release="r2.14", name="again").language[0] == "wo"
    assert server.asked == [GITHUB]


def test_several_treebanks_are_fetched_together_or_not_at_all(db, server):
    both = ["UD_Wolof-WTB", "SUD_Wolof-WTB"]
    with pytest.raises(CorpusdbError, match="SUD_Wolof-WTB was not found"):
        db.fetch(both, release="2.14")
    with pytest.raises(CorpusdbError, match="about one treebank"):
        db.fetch(both, release="2.14", name="one")
    with pytest.raises(CorpusdbError):
        db.fetch([])
    assert db.corpora().empty
    server.files[RELEASED.replace("2.17", "2.14")] = archive("anything")
    assert sorted(db.fetch(both, release="2.14").corpus) == sorted(both)
    assert server.asked.count(GITHUB) == 1


def test_the_release_of_a_sud_treebank_comes_first_though_it_be_busy_once(db, server):
    server.files |= {RELEASED: [503, archive("anything")], WORKING: archive("draft")}
    for _ in range(2):
        assert db.fetch("SUD_Wolof-WTB", release="2.17").corpus.tolist() == ["SUD_Wolof-WTB"]
    assert server.asked == [RELEASED, RELEASED]


@pytest.mark.parametrize("answer", [404, 403, 503, b"<html>Down for maintenance"])
def test_the_working_repository_serves_only_while_the_release_fails(db, server, answer):
    server.files |= {RELEASED: answer, WORKING: archive("draft")}
    with pytest.warns(CorpusdbWarning, match="working repository"):
        assert db.fetch("SUD_Wolof-WTB", release="2.17").source[0].endswith(WORKING)
    server.files[RELEASED] = archive("released")
    assert db.fetch("SUD_Wolof-WTB", release="2.17", name="later").source[0].endswith(RELEASED)


def test_every_failure_is_told(db, server):
    server.files[RELEASED] = 503
    with pytest.raises(CorpusdbError, match=r"tgz answered 503.*\n.*tar.gz answered 404"):
        db.fetch("SUD_Wolof-WTB", release="2.17")


def test_a_whole_release(db, server):
    path = "/repository/xmlui/bitstream/handle/11234/1-5502/ud-treebanks-v2.14.tgz"
    server.files[path.replace("xmlui/bitstream", "server/api/core/bitstreams")] = 503
    server.files[path] = archive("ud-treebanks-v2.14/UD_A-A", "ud-treebanks-v2.14/UD_B-B")
    assert db.fetch("UD", release="2.14").corpus.tolist() == ["UD_A-A", "UD_B-B"]


def test_a_missing_treebank(run, tmp_path):
    said = run("fetch", "UD_Wolof-Nope", "--release", "2.14", status=1).stderr
    assert "UD_Wolof-Nope was not found in release 2.14" in said
    assert not (tmp_path / "test.duckdb").exists()


@pytest.mark.parametrize("states_length", [True, False])
def test_a_cut_connection_leaves_nothing_in_the_cache(db, server, tmp_path, states_length):
    server.cut, server.states_length = -20, states_length
    with pytest.raises(CorpusdbError, match=r"cut short|cannot be unpacked"):
        db.fetch("UD_Wolof-WTB", release="2.14")
    assert not list((tmp_path / "cache").iterdir())
    server.cut = None
    assert db.fetch("UD_Wolof-WTB", release="2.14").words[0] == 1


@pytest.mark.parametrize(("body", "message"), [(503, "answered 503"), (b"<html>", "be unpacked")])
def test_other_answers(db, server, body, message):
    server.files[GITHUB] = body
    with pytest.raises(CorpusdbError, match=message):
        db.fetch("UD_Wolof-WTB", release="2.14")


def test_a_checksum_can_be_required(db, server):
    with pytest.raises(CorpusdbError, match="does not have the SHA-256"):
        db.fetch("UD_Wolof-WTB", release="2.14", sha256="0" * 64)
    right = hashlib.sha256(server.files[GITHUB]).hexdigest()
    assert len(db.fetch("UD_Wolof-WTB", release="2.14", sha256=right)) == 1


@pytest.mark.parametrize(
    ("name", "release"), [("../x", "2.14"), ("UD_A-B", "2/../3"), ("UD_A-B", 2.1), ("UD", "1.0")]
)
def test_odd_names_ask_for_nothing(db, server, name, release):
    with pytest.raises(CorpusdbError):
        db.fetch(name, release=release)
    assert server.asked == []
