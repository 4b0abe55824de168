from math import log

import pytest
from samples import conllu, write

TEXT = conllu(
    """# newdoc id = d
    1 Le le DET _ _ 2 det
    2 chat chat NOUN _ Number=Sing 7 nsubj:pass
    3 noir noir ADJ _ _ 2 amod
    4 n' ne ADV _ Polarity=Neg 7 advmod
    5 est être AUX _ Number=Sing|Person=3|Tense=Pres 7 aux:pass
    6 pas pas ADV _ _ 7 advmod
    7 vu voir VERB _ Number=Sing|Tense=Past|VerbForm=Part 0 root
    8 par par ADP _ _ 9 case
    9 Léa Léa PROPN _ _ 7 obl""",
    """1 Elle elle PRON _ _ 2 nsubj
    2 cherche chercher VERB _ Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin 0 root
    3 le le DET _ _ 4 det
    4 chat chat NOUN _ _ 2 obj
    5 de de ADP _ _ 6 case
    6 Max Max PROPN _ _ 4 nmod""",
)
ONCE = log(2)
FIRST = {
    **dict.fromkeys(["head.upos=VERB", "head.tag=VERB-Part", "head.tense=Past"], 1),
    **dict.fromkeys(["head.number=Sing", "negation=ne", "negation=pas", "agent"], 1),
    **dict.fromkeys(["aux.tense=Pres", "aux.person=3", "aux.number=Sing"], 1),
    **dict.fromkeys(["head.modifier", "head.modifier=ADV", "head.prepositional"], 1),
    **dict.fromkeys(["head.prepositional=PROPN", "subject.modifier", "subject.modifier=ADJ"], 1),
    **dict.fromkeys(["aux.lemma=être", "phrases.verbal", "phrases.adjectival"], ONCE),
    "phrases.prepositional": ONCE,
    "phrases.nominal": log(3),
    "phrases.adverbial": log(3),
}
SECOND = {
    **dict.fromkeys(["head.upos=VERB", "head.tag=VERB-Fin-Ind", "head.tense=Pres"], 1),
    **dict.fromkeys(["head.number=Sing", "head.person=3", "object"], 1),
    **dict.fromkeys(["object.prepositional", "object.prepositional=PROPN"], 1),
    "phrases.verbal": ONCE,
    "phrases.prepositional": ONCE,
    "phrases.nominal": log(4),
}
PAIR = {
    **dict.fromkeys(["inter_sentential", "tenses=Past+Pres", "numbers=Sing+Sing"], 1),
    "overlap.lemmas": 2 / 13,
    "overlap.open_class": 1 / 8,
}


def test_the_papers_features_on_a_worked_example(db, tmp_path):
    write(tmp_path / "c/a.conllu", TEXT)
    write(tmp_path / "c/a.rels", "doc\tunit1_toks\tunit2_toks\tdir\tlabel\nd\t1-9\t10-15\t1<2\tx\n")
    db.load(tmp_path / "c")
    found = db.store.rows(
        "SELECT feature, value FROM relation_features WHERE feature_set = 'paper'"
    )
    expected = {f"arg1.{k}": v for k, v in FIRST.items()} | PAIR
    expected |= {f"arg2.{k}": v for k, v in SECOND.items()}
    assert len(found) == len(expected)
    assert dict(found) == pytest.approx(expected)


def test_no_feature_reads_a_label(sample):
    sample.discourse.project()
    query = "FROM relation_features ORDER BY ALL"
    before = sample.store.rows(query)
    with sample.store.writing():
        sample.store.execute(
            "UPDATE relations SET label = 'x', orig_label = 'x', core_label = 'x', "
            "connective = 'x', rel_type = 'x', implicit = NULL"
        )
    assert len(before) > 5000
    assert sample.store.rows(query) == before


def test_a_mined_example_does_not_show_how_its_clause_was_attached(sample):
    sample.discourse.project(corpus="demo_text")
    features = sample.store.column(
        "SELECT DISTINCT feature FROM relation_features WHERE corpus = 'demo_text'"
    )
    telling = ("head.rel", "attached", "connective", "=mais", "first=,", "last=,", "discontinuous")
    assert features
    assert not [name for name in features if any(part in name for part in telling)]


@pytest.mark.parametrize(
    ("verb", "other", "negation"),
    [
        ("_", "ne ADV _ _", "ne"),
        ("_", "nikdy ADV _ PronType=Neg", "nikdy"),
        ("Polarity=Neg", "dnes ADV _ _", "head"),
        ("Polarity=Pos", "dnes ADV _ _", None),
    ],
)
def test_features_and_attributes_agree_on_negation(db, tmp_path, verb, other, negation):
    text = f"""# newdoc id = d
    1 x {other} 2 advmod
    2 v v VERB _ {verb} 0 root
    3 w w VERB _ _ 2 conj"""
    write(tmp_path / "c/a.conllu", conllu(text))
    write(tmp_path / "c/a.rels", "doc\tunit1_toks\tunit2_toks\tdir\tlabel\nd\t1-2\t3\t1<2\tx\n")
    db.load(tmp_path / "c")
    features = db.store.column("SELECT feature FROM relation_features WHERE feature ^@ 'arg1.neg'")
    assert features == ([f"arg1.negation={negation}"] if negation else [])
    negated = db.store.rows("SELECT unit1_negated, unit2_negated FROM relation_attributes")
    assert negated == [("yes" if negation else "no", "no")]
