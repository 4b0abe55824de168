import random
import re
from collections import Counter
from itertools import combinations

import pytest
from request.brute_force import Request, random_sentence
from samples import conllu, write

from corpusdb import RequestError
from corpusdb.commands import Where
from corpusdb.query import stretches
from corpusdb.query.matches import Matches
from corpusdb.request.joins import STORED_COLUMNS
from corpusdb.request.parser import parse_request

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")


@pytest.mark.parametrize("seed", range(4))
def test_random_requests_agree_with_brute_force(db, tmp_path, seed):
    draw = random.Random(seed)
    sentences = [random_sentence(draw) for _ in range(25)]
    # A corpus on each side shows up any join that strays.
    for name, some in {"before": sentences[:3], "mine": sentences, "after": sentences[3:6]}.items():
        db.load(
            write(tmp_path / f"{name}.conllu", "".join(s[True].conllu for s in some)), scheme="sud"
        )
    matched = 0
    for _ in range(60):
        request, enhanced = Request(draw), draw.random() < 0.5
        expected = Counter(a for sentence in sentences for a in request.answers(sentence[enhanced]))
        found = db.count(request.text, by=request.whether.text, corpus="mine", enhanced=enhanced)
        counts = {answer: n for _, answer, n in found.itertuples(index=False) if n}
        assert counts == expected, (request.text, request.whether.text, enhanced)
        matched += bool(expected)
    assert matched > 18


def test_stretches_of_the_text_give_the_first_matches(db, tmp_path, monkeypatch):
    monkeypatch.setattr(stretches, "FIRST_SENTENCES", 2)
    draw, found = random.Random(0), 0
    db.load(
        write(tmp_path / "a.conllu", "".join(random_sentence(draw)[True].conllu for _ in range(25)))
    )
    with db.store.reading():
        for _ in range(25):
            where = Where(enhanced=draw.random() < 0.5)
            matches = Matches.of(db.store, parse_request(Request(draw).text), where)
            found += len(expected := db.store.rows(matches.page_query(30)))
            assert stretches.first_rows(matches, 30) == expected
    assert found > 100


def test_no_plan_pairs_words_across_sentences(treebanks):
    draw = random.Random(0)
    for _ in range(150):
        request = Request(draw)
        corpus = draw.choice([None, "UD_English-EWT", "UD_*"])
        options = {"by": request.whether.text, "corpus": corpus, "enhanced": draw.random() < 0.5}
        query = treebanks.count(request.text, explain=True, **options).sql[0]
        plan = treebanks.sql(f"explain (format json) {query}").iloc[0, 1]
        assert not re.search("NESTED_LOOP|NL_JOIN|CROSS_PRODUCT|MERGE_JOIN|IE_JOIN", plan), query


@pytest.mark.parametrize("enhanced", [False, True])
def test_random_chains_agree_with_their_nodes_told_apart_by_hand(db, tmp_path, enhanced):
    """A name in $ may share a word, so the compiler infers nothing about which of them differ."""
    draw = random.Random(0)
    text = "".join(random_sentence(draw)[True].conllu for _ in range(150))
    db.load(write(tmp_path / "random.conllu", text), scheme="sud")
    tests = ["", "", "upos=NOUN", "upos=NOUN|DET", "upos=VERB", "form=a", "Case=A", "Case=B"]
    ties = ["->", "->", "-[subj]->", "-[conj|punct]->", "-[1=subj]->", "<", "<<"]
    matched = 0
    for _ in range(40):
        names = "ABCD"[: draw.randint(3, 4)]
        clauses = [f"{name}# [{draw.choice(tests)}]" for name in names]
        for place in range(1, len(names)):
            a, b = draw.sample([names[place], draw.choice(names[:place])], 2)
            clauses.append(f"{a}# {draw.choice(ties)} {b}#")
        apart = [f"delta({a}#,{b}#) <> 0" for a, b in combinations(names, 2)]
        inferred, spelled = (
            db.count(f"pattern {{ {'; '.join(some).replace('#', end)} }}", enhanced=enhanced)
            for some, end in ((clauses, ""), (clauses + apart, "$"))
        )
        assert inferred.equals(spelled), clauses
        matched += inferred["count"][0] > 0
    assert matched > 20


def test_no_table_can_be_named_like_a_stored_column(db):
    tables = ["nodes", "sentences", "graph_edges"]
    assert {c for table in tables for c in db.sql(f"from {table}")} <= set(STORED_COLUMNS)


SENTENCES = conllu(
    """
    # speaker = Zoé
    1 Les le DET _ Number=Plur|PronType=Art,Dem 2 det _ Span=a=b=c|Duration=12.5
    2 étés été NOUN _ Number=Plur|Number[psor]=Sing 3 subj _ Case=Gen|Duration=3
    3 passent passer VERB _ _ 0 root _ bare|Lang=fr
    4 2 2 NUM _ _ 3 mod@x
    5 a\\b _ SYM _ _ 3 punct
    """,
    "1 l'été _ X _ _ 0 root",
)


@pytest.fixture
def small(db, tmp_path):
    db.load(write(tmp_path / "small.conllu", SENTENCES))
    return db


@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        ("X [form=02.0]", 1),
        (r'X [form="a\\b"]', 1),
        ('X [lemma="e\u0301te\u0301"]', 1),
        ("X [PronType=Dem]", 0),
        ("X [PronType~Dem]", 1),
        ("X [Case]", 0),
        ("X [__MISC__Case=Gen]", 1),
        ('X [__RAW_MISC__="bare|Lang=fr", Lang=fr]', 1),
        ("X [Number__psor=Sing, Number=Plur,]", 1),
        ("X []; X.Duration > 4", 1),
        ("X []; 2 < proj_size(X)", 2),
        ("X []; X.__out__ = 0", 4),
        ("X []; X.__id__ = 1", 2),
        (r"X [form=/\w+/, upos]", 4),
        (r"X [form=/.*\bété\b.*/]", 1),
        (r'X [form=re".*\bt.*"]', 0),
        (r"X [form=/[[:upper:]][^\d]{2}/]", 1),
        (r'X [form=re"[]\a]+b"]', 1),
        (r'X [form=re"pas+?e\(nt\|z\)$"]', 1),
        ("X -[/mod.*/]-> Y", 1),
        ("X [form=/.*été.*/]", 2),
        ("X [form=/pas.*nt/]", 1),
        ("X [form=/l.*/]", 1),
        ("X [form=/é_é.*/]", 0),
        ('X []; Y [form="__0__"]; X < Y', 0),
        ('X [upos]; meta.speaker = "Zoé" % of the first sentence\n', 5),
        ("X [upos]; meta.file = /small.*/; !meta.speaker", 1),
        ('X [form="\'); drop table nodes; --"]', 0),
    ],
)
def test_details_of_the_language(small, clauses, expected):
    assert small.count(f"pattern {{ {clauses} }}")["count"][0] == expected


@pytest.mark.parametrize(
    ("key", "clusters"),
    [
        ('Y.Span[sep="=", index=1]', {"b": 1, "__undefined__": 3}),
        ("Y.Duration[gap=5]", {"[10, 15[": 1, "[0, 5[": 1, "__undefined__": 2}),
        ("e.delta[gap=2, min=0, max=2]", {"]-∞, 0[": 2, "[0, 2[": 1, "[2, +∞[": 1}),
        ("proj_size(X) - proj_size(Y) + height(Y)", {2: 1, 4: 3}),
        ("(X.upos, e.deep)", {"(NOUN,__undefined__)": 1, "(VERB,__undefined__)": 2, "(VERB,x)": 1}),
        ("X.__out__", {1: 1, 3: 3}),
        ("Y <-> X", {"-det": 1, "-subj": 1, "-mod@x": 1, "-punct": 1}),
        ("Y -> X", {"__none__": 4}),
        ("meta.speaker", {"Zoé": 4}),
    ],
)
@pytest.mark.parametrize("enhanced", [False, True])
def test_clustering_keys(small, key, clusters, enhanced):
    found = small.count("pattern { e: X -> Y; X [upos] }", by=key, enhanced=enhanced)
    assert dict(zip(found[key], found["count"], strict=True)) == clusters


@pytest.mark.parametrize(
    ("request_text", "message"),
    [
        ("pattern { X [upos=NOUN]; X [upos=VERB] }", "contradict"),
        ("pattern { X [] } with { X [Case]; X [!Case] }", "contradict"),
        ('pattern { X [form=re"a.*"]; X [form<>ab] }', "Move one"),
        ("pattern { e: X -> Y; e: Y -> Z }", "used twice"),
        ("pattern { X -> Y; X <> Y }", "named edges"),
        ("pattern { meta [] }", "reserved"),
        ("pattern { X []; X.Person > 1 }", "not a number"),
        ("pattern { X []; length(X,Y) = 1 }", "Y is not declared"),
        ("pattern { X []; height(X) = tall }", "A number is needed"),
        (r'pattern { X [form=re"\(a\)\1"] }', "back-references"),
        (r"pattern { X [form=/(a)\1/] }", "back-references"),
        ("pattern { X [form=/a(?=b)/] }", "lookarounds"),
        ("pattern { X [form=/(a/] }", "cannot be run"),
        ("pattern { X [form=/[" + "\\" * 200 + "/] }", "never closed"),
        ('pattern { X [form=re"' + "[" * 90_000 + '"] }', "never closed"),
        ("pattern { X [form=with] }", "keyword"),
        ("pattern {" + "; ".join(f"N{i} []" for i in range(21)) + "}", "limit of 20 nodes"),
        ("pattern { X [] }" + " with { X -> Y }" * 300, "limit of 200 clauses"),
        ("pattern { X [form=" + "a|" * 60_000 + "b] }", "limit of 100,000 characters"),
    ],
    ids=lambda value: value[:50],
)
def test_refusals(small, request_text, message):
    with pytest.raises(RequestError, match=message):
        small.count(request_text)


def test_a_without_that_contradicts_itself_is_dropped(small):
    request = "pattern { X [upos] } without { X [upos=NOUN]; X [upos=VERB] }"
    assert small.count(request)["count"][0] == 6


def test_a_key_past_the_limit_is_refused(small):
    with pytest.raises(RequestError, match="limit of 30 parts"):
        small.count("pattern { X [] }", by="+".join(["height(X)"] * 3000))
