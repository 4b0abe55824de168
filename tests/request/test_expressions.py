import pytest
from samples import conllu, write

CUPT = """# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE
1 She she PRON _ _ 2 nsubj _ _ *
2 gave give VERB _ _ 0 root _ _ 1:VPC.full;2:LVC.full
3 it it PRON _ _ 2 obj _ _ *
4 up up ADP _ _ 2 compound:prt _ _ 1
5 tries try NOUN _ _ 2 obj _ _ 2

1 Take take VERB _ _ 0 root _ _ 1:VID
2 place place NOUN _ _ 1 obj _ SpaceAfter=No 1

1 Sleep sleep VERB _ _ 0 root _ _ _

"""


@pytest.fixture
def cupt(db, tmp_path):
    header, _, body = CUPT.partition("\n")
    db.load(write(tmp_path / "en_x.cupt", header + "\n" + body.replace(" ", "\t")))
    return db


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pattern { E [label] }", 3),
        ('pattern { E [label=re".*full"]; E -> W; W [upos=VERB] }', 2),
        ("pattern { E -[parseme=MWE]-> W }", 6),
        ("pattern { V [upos=VERB] } without { * -[parseme=MWE]-> V }", 1),
        ("pattern { V [upos=VERB] } without { E [label=VID]; E -> V }", 2),
        ("pattern { A [label]; B [label]; A -> W; B -> W; A.__id__ < B.__id__ }", 1),
        ("pattern { E [label]; E -> A; E -> B; A < B } without { E -> C }", 1),
        ("pattern { E [label, !upos]; E.__out__ = 2; E -> V; E -> N; V -[obj]-> N }", 2),
    ],
)
@pytest.mark.parametrize("enhanced", [False, True])
def test_expressions_are_nodes(cupt, text, expected, enhanced):
    assert cupt.count(text, enhanced=enhanced)["count"].item() == expected


def test_an_expression_is_a_span_and_is_shown_whole(cupt):
    stored = cupt.store.rows("SELECT label, text, discontinuous FROM spans ORDER BY span")
    assert stored[0] == ("VPC.full", "gave <*> up", True)
    assert cupt.find('pattern { E [label="VPC.full"] }').sentence[0] == "She [gave] it [up] tries"
    lines = cupt.find("pattern { E [label] }", concordance=True, sort="left")
    assert lines.match.tolist() == ["Take place", "gave it up", "gave it up tries"]
    cupt.save("idioms", "pattern { E [label=VID] }")
    assert cupt.store.rows("SELECT E_text FROM idioms") == [("Take place",)]


def test_without_expressions_a_label_is_a_feature_like_any(db, tmp_path):
    db.load(write(tmp_path / "en_x.conllu", conllu("1 go go VERB _ _ 0 root _ label=VID")))
    assert db.count("pattern { X [label=VID, upos=VERB] }")["count"].item() == 1


@pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")
def test_rules_about_expressions_recount(treebanks):
    question = {
        "scope": "pattern { E [label]; E -> V; V [upos=VERB] }",
        "conclusion": "E [discontinuous=yes]",
        "corpus": "PARSEME_English-EWT",
    }
    rules = treebanks.extract(**question, name="gaps").head(4)
    assert len(rules)
    for rule in rules.itertuples():
        found = treebanks.stats(**question, predictor=rule.predictor)
        assert (found.n_sp[0], found.n_spq[0]) == (rule.n_sp, rule.n_spq)
