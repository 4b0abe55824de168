"""Who is let in, what an address can do, and what a public workbench keeps to itself."""

import io
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import closing, suppress

import pytest
import requests

from corpusdb import CorpusdbError
from corpusdb.cancellation import Cancelled, stoppable
from corpusdb.web import app, jobs, workbench
from corpusdb.web.server import serving

WORDS = "pattern { X [] }"
BROWSER = {"Accept": "text/html"}


def test_the_token_sets_a_cookie_and_nothing_is_sent_without_either(owner):
    stranger, token = owner.app.test_client(), owner.workbench.token
    for path in ("/", "/api/corpora", "/static/workbench.js", "/jobs/1", "/?token=é", "/nowhere"):
        response = stranger.get(path)
        assert response.status_code == 403 and "Demo" not in response.text
    entered = stranger.get(f"/search?request=x&token={token}", headers=BROWSER)
    assert entered.location == "/search?request=x"
    assert "HttpOnly" in entered.headers["Set-Cookie"]
    assert stranger.get("/").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "127.0.0.1.example.org:80"},
        {"Origin": "http://example.org"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_other_sites_are_refused(owner, headers):
    address = f"/api/sql?query=select+1&token={owner.workbench.token}"
    assert owner.client.get(address).status_code == 200
    for method in ("GET", "POST"):
        assert owner.client.open(address, method=method, headers=headers).status_code == 403


def test_an_address_changes_nothing(owner, served, tmp_path):
    target = tmp_path / "out.csv"
    owner.get("/api/drop", 403, corpus="other")
    owner.get("/api/sql", 403, query="create table mine as select 1")
    owner.get("/api/sql", 403, query=f"copy (select 1) to '{target}'")
    owner.get("/api/export", 403, name="corpora", output=target)
    owner.get("/commands/drop", corpus="other")
    owner.get("/sql", query="create table mine as select 1")
    owner.get("/api/compare", study="subject-inversion", rules="on")
    assert not target.exists() and "other" in served.corpora().corpus.tolist()
    assert served.sql("from duckdb_tables() where table_name = 'mine'").empty
    assert served.sql("from rule_counts").empty
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    page = owner.client.get("/sql?query=select+1234*2", headers=link).text
    assert "1234*2" in page and "2468" not in page


def test_a_public_workbench_needs_no_token_and_offers_only_reading(guest, served, tmp_path):
    stranger = guest.app.test_client()
    assert stranger.get("/api/count", query_string={"request": WORDS}).status_code == 200
    for path in ("/", "/demo", "/api/count", "/study/new"):
        guest.post(path, 403)
    for path in ("/sql", "/api/sql", "/api/export", "/commands/load", "/api/report", "/api/drop"):
        guest.get(path, 403, query="select 1")
    (secret := tmp_path / "secret.req").write_text("hidden {")
    assert "hidden" not in guest.get("/search", request=secret).text
    guest.get("/api/compare", 403, study=secret)
    guest.get("/api/compare", 403, study="subject-order", join=secret)
    guest.get("/api/catalog", 403, name="subject-order", copy="subject-order")
    guest.get("/api/count", 403, request=WORDS, spark=tmp_path)
    guest.get("/api/count", 403, request=WORDS, explain="on")
    source = served.corpora().source[0]
    for path in ("/", "/api/corpora", "/commands/corpora?_run=on", "/commands/corpora?_format=tsv"):
        assert "Demo" in (text := guest.get(path).text) and source not in text


def test_a_public_request_is_limited_in_rows_and_time(guest, monkeypatch):
    monkeypatch.setattr(workbench, "PUBLIC_ROWS", 20)
    assert len(guest.get("/api/find", request=WORDS, limit=20).json["rows"]) == 20
    assert "at most 20 rows" in guest.get("/api/find", 403, request=WORDS).json["error"]
    guest.get("/commands/find", 403, request=WORDS, _format="xlsx")
    monkeypatch.setattr(app, "PUBLIC_SECONDS", 0)
    assert "time limit" in guest.get("/search", 503, request=WORDS).text


def test_only_a_public_workbench_may_leave_loopback(served):
    with pytest.raises(CorpusdbError, match="--public"), serving(served.store, "0.0.0.0"):
        pass


def test_uploads_have_limits_and_stay_in_their_folder(owner, served, tmp_path):
    text = b"1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n\n"
    owner.post("/", files=(io.BytesIO(text), f"../../..{tmp_path}/fuite.conllu"), language="fr")
    assert not (tmp_path / "fuite.conllu").exists()
    assert served.corpora("fuite").source.tolist() == ["fuite.conllu"]
    owner.app.config["MAX_CONTENT_LENGTH"] = 100
    assert "at most 2 GB" in owner.post("/", 413, files=(io.BytesIO(text * 9), "a.conllu")).text


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C is sent as a signal")
def test_the_program_starts_a_database_offers_the_demo_and_stops_at_ctrl_c(tmp_path, process):
    command = [sys.executable, "-m", "corpusdb", "--db", tmp_path / "test.duckdb", "serve"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--no-browser", "--port=0"], **options) as server:
        try:
            address = server.stdout.readline().strip()
            port = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=[\w-]{32}", address)[1]
            session = requests.Session()
            session.trust_env = False
            assert "Try the demo" in session.get(address).text
            assert "SUD_French-Demo" in session.post(f"http://127.0.0.1:{port}/demo").text
            assert "in use" in process("serve", "--no-browser", "--port", port, status=1).stderr
            slow = {"query": "select sum(hash(range)) from range(1000000000000)"}
            page = session.get(f"http://127.0.0.1:{port}/sql", params=slow, headers=BROWSER)
            assert page.status_code == 202
        finally:
            server.send_signal(signal.SIGINT)
            errors = server.communicate(timeout=60)[1]
    assert (server.returncode, errors) == (0, "Ctrl-C stops it.\n")


def test_a_read_whose_page_was_left_is_stopped(monkeypatch):
    monkeypatch.setattr(jobs, "ABANDONED_SECONDS", 0.05)
    stopped = threading.Event()

    def work():
        with suppress(Cancelled), stoppable(stopped.set):
            stopped.wait(30)

    with closing(jobs.Jobs()) as running:
        running.add(jobs.Job(work, "/search"))
        assert stopped.wait(30)
