"""What the pages say, against what the commands give."""

import io
import re
import shlex
from html import unescape
from urllib.parse import parse_qsl

import pandas as pd
import pytest
from samples import DEMO

from corpusdb.commands import index
from corpusdb.web import kept

CORPUS = "SUD_French-Demo"
SUBJECTS = "pattern { V -[1=subj]-> S }"


def test_every_command_has_a_form_and_json(owner, served):
    names = [entry.name for entry in index.entries().values() if not entry.python_only]
    assert sorted(owner.get("/api").json) == names
    for name in names:
        assert "<form" in owner.get(f"/commands/{name.replace(' ', '/')}").text
    options = {"request": SUBJECTS, "by": ["S.upos", "S#V"], "shares": True, "corpus": "S*"}
    expected = served.count(**options).to_dict("records")
    assert owner.client.post("/api/count", json=options).json["rows"] == expected
    assert owner.get("/api/count", **options).json["rows"] == expected
    assert "whole number" in owner.get("/api/find", 400, request="x", limit="a").json["error"]
    assert "Nearest: limit" in owner.get("/api/find", 400, request="x", limt=1).json["error"]


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("/search", {"request": SUBJECTS, "corpus": CORPUS, "by": "S.Gender"}),
        ("/search", {"request": SUBJECTS, "by": ["S.Number", "S#V"], "_view": "table"}),
        ("/corpus", {"corpus": CORPUS}),
        ("/corpus", {"corpus": CORPUS, "name": "subj"}),
        ("/commands/count", {"request": "le *", "by": "X2.upos", "split": "test"}),
    ],
)
def test_a_number_opens_as_many_matches(owner, path, values):
    numbers = owner.numbers(path, **values)
    for n, address in numbers[:: len(numbers) // 4 + 1] + numbers[-1:]:
        assert owner.matches(address) == n, address


def test_pages_and_downloads_hold_every_match(owner, served, run):
    asked = {"request": SUBJECTS, "corpus": CORPUS, "sort": "right"}
    expected = served.find(**asked)
    pages = [
        owner.get("/search", _page=n + 1, **asked).text for n in range(len(expected) // 50 + 1)
    ]
    assert len(pages) > 1
    assert re.findall(r"<cite [^>]*>(.*?)</cite>", "".join(pages)) == expected.sent_id.tolist()
    links = {text: unescape(to) for to, text in re.findall(r'href="([^"]*)">([\w-]+)<', pages[0])}
    assert pd.read_excel(io.BytesIO(owner.get(links["Excel"]).data), na_filter=False).equals(
        expected
    )
    assert pd.read_csv(io.BytesIO(owner.get(links["TSV"]).data), sep="\t", na_filter=False).equals(
        expected
    )
    assert owner.get(links["CoNLL-U"]).text == "".join(served.find(**asked, conllu=True).conllu)
    line, python = map(unescape, re.findall(r"<pre>(.*?)</pre>", pages[0], re.S))
    assert eval(python, {"db": served}).equals(expected)
    assert run(*shlex.split(line)[1:], "--format=tsv").stdout == owner.get(links["TSV"]).text


def test_pages_run_on_from_one_corpus_to_the_next(owner, served):
    expected = served.find("le/DET */ADJ")
    assert len(expected) > 10 and expected.corpus.nunique() > 1
    asked = {"request": "le/DET */ADJ", "_view": "trees"}
    pages = [owner.get("/search", _page=n + 1, **asked) for n in range(len(expected) // 10 + 2)]
    shown = re.findall(r'class="source"[^>]*>(.*?)<', "".join(page.text for page in pages))
    assert shown == (expected.corpus + " · " + expected.sent_id).tolist()


def test_every_kind_of_link_leads_to_a_page(owner, guest):
    for visitor in (owner, guest):
        waiting, seen = ["/"], set()
        while waiting:
            page = visitor.get(waiting.pop())
            for link in map(
                unescape,
                re.findall(r'href="(/[^"#]*)', page.text if page.mimetype == "text/html" else ""),
            ):
                path, _, query = link.partition("?")
                values = dict(parse_qsl(query))
                kind = (
                    path.rstrip("0123456789"),
                    values.get("_view"),
                    values.get("_format"),
                    "by" in values,
                )
                if kind not in seen:
                    seen.add(kind)
                    waiting.append(link)
        assert {"/study/rule", "/recount", "/discourse/document"} <= {path for path, *_ in seen}


def test_a_sentence_matches_the_request_made_from_all_of_it(owner, served):
    for number in served.sql("select sentence from sentences order by words limit 3").sentence:
        words = "&".join(f"pick={i}" for i in range(1, 4))
        offered = owner.get(f"/sentence/{number}?{words}").text
        picks = re.findall(r'name="pick" value="([^"]*)"', offered)
        page = owner.get(f"/sentence/{number}", pick=picks, order="adjacent").text
        request = unescape(re.search(r'class="built">(.*?)</pre>', page, re.S)[1])
        assert "lemma=" in request and "]->" in request and " < " in request
        own = served.sql(f"from sentences where sentence = {number}").iloc[0]
        assert own.sent_id in served.find(request, corpus=own.corpus).sent_id.tolist()


def test_subtrees_are_those_of_one_corpus_at_a_time(owner, served):
    search = {"request": "pattern { V -> X; X [upos=NOUN] }", "_view": "subtrees"}
    for corpus, chosen in ((CORPUS, {}), ("other", {"_in": "other"})):
        expected = served.subtrees(head="NOUN", corpus=corpus, min_count=2)["count"].tolist()
        found = [n for n, to in owner.numbers("/search", **search | chosen) if "behind" in to]
        assert found == expected


def test_a_long_count_is_kept_until_the_database_changes(owner, served, monkeypatch):
    monkeypatch.setattr(kept, "LONG_SECONDS", 0)
    address = "/search?request=pattern { X [upos=NOUN|NON] }&corpus=other"
    before = owner.matches(address)
    assert len(owner.workbench.answers) == 1 and "no upos=NON" in owner.get(address).text
    served.load(DEMO, name="other", replace=True)
    assert owner.matches(address) > before


def test_a_bad_file_is_refused_at_its_line(owner, served):
    text = b"1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n\n1\tb\tb\n\n"
    page = owner.post("/", 400, files=(io.BytesIO(text), "notes é.conllu")).text
    assert "<p>notes é.conllu, line 3" in page
    owner.post("/", files=(io.BytesIO(text), "notes é.conllu"), skip_bad="on")
    assert served.corpora("notes é").words.tolist() == [1]


def test_sql_leaves_nothing_open_and_the_server_locks_no_one_out(owner, process):
    assert "2 rows changed" in owner.post("/sql", query="create table t as from range(2)").text
    assert "COMMIT" in owner.post("/sql", 400, query="begin; insert into t values (7)").text
    process("sql", "insert into t values (5)")
    rows = owner.get("/api/sql", query="select sum(range) as n from t").json["rows"]
    assert rows == [{"n": 6}]


@pytest.mark.parametrize(
    "address",
    [
        "/search?request=pattern+{",
        "/search?request=x&corpus=nothing",
        "/search?request=le&by=Z.upos",
        "/search?request=le&_page=99999999999999999999999&context=-4&sort=up",
        "/search?request=le&by=X.upos&_page=7",
        "/search?request=global+{+is_projective+}&sort=left",
        "/search?request=relation+{+R+[]+}&_view=trees",
        "/search?request=%00",
        "/search?request=le&cross=on&against=rest&explain=on",
        "/search?request=relation+{+R+[]+}&by=R.label&sort=left",
        "/search?request=le+ADJ&_view=subtrees&slot=X2&corpus=other",
        "/study?study=subject-inversion&corpus=nothing",
        "/study/rule?study=subject-inversion&rank=0",
        "/languages?study=nothing",
        "/languages/examples?study=subject-case&corpus=other",
        "/recount?study=nothing",
        "/discourse?experiment=nothing",
        "/discourse/document?corpus=other",
        "/behind/count?request=le&_row=[1]",
        "/behind/count?request=le&by=X.upos&_row={%22X.upos%22:[]}",
        "/behind/corpora",
        "/corpus?corpus=nothing",
        "/sentence/99999999",
        "/sentence/1?pick=0&pick=99.head&pick=x",
        "/commands/nothing",
        "/commands/find?request=le&_format=exe",
        "/sql?query=selec",
        "/api/complete?before=pattern+{+X+[lemma=%22",
    ],
)
def test_a_wrong_address_gets_a_message(owner, address):
    assert owner.client.get(address, follow_redirects=True).status_code in (200, 400, 404)
