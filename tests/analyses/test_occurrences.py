"""A study as a table for regression, and examples to correct."""

import pytest
from samples import DEMO, conllu, write

import corpusdb

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")


@pytest.fixture(scope="module")
def learned():
    with corpusdb.connect(":memory:") as db:
        db.load(DEMO)
        db.extract("subject-inversion")
        yield db


def test_a_row_holds_factors_weights_and_speakers(db, tmp_path):
    text = conllu(
        """
        # newdoc id = d1
        # speaker = A
        # gloss = a big dog
        1 un un DET _ _ 3 det
        2 gros gros ADJ _ Gender=Masc 3 amod
        3 chien chien NOUN _ Number[psor]=Sing 0 root
        """,
        """
        # speaker = B
        # gloss = a very old cat
        1 chat chat NOUN _ _ 0 root
        2 très très ADV _ _ 3 advmod
        3 vieux vieux ADJ _ _ 1 amod
        """,
    )
    db.load(write(tmp_path / "fr.conllu", text))
    db.attach(write(tmp_path / "speakers.csv", "speaker,age,q\nA,30,x\nB,64,y\n"))
    study = "scope: pattern { N -[amod]-> A }\nconclusion: A << N"
    found = db.occurrences(write(tmp_path / "order.yaml", study), columns="phrase=text(A)")
    expected = {
        "document": ["d1", "d1"],
        "speaker": ["A", "B"],
        "age": [30, 64],
        "q": ["Yes", "No"],
        "q_2": ["x", "y"],
        "N_lemma": ["chien", "chat"],
        "N_Number__psor": ["Sing", ""],
        "A_id": [2, 3],
        "A_deprel": ["amod", "amod"],
        "A_weight": [1, 2],
        "N_A_distance": [1, 2],
        "sentence_words": [3, 3],
        "phrase": ["gros", "très vieux"],
    }
    assert found[list(expected)].fillna("").to_dict("list") == expected
    assert "gloss" not in found


def test_the_rows_add_up_to_the_stored_rules(learned):
    found, run = learned.occurrences("subject-inversion"), learned.run("subject-inversion")
    assert (len(found), sum(found.q == "Yes")) == (run.n_s, run.n_sq)
    rules = [rule for rule in run.rules if rule.in_outline]
    assert rules
    for rule in rules:
        under = found[found[f"rule_{rule.rank}"] == "Yes"]
        assert (len(under), sum(under.q == "Yes")) == (rule.n_sp, rule.n_spq)


def test_a_conclusion_with_several_values(learned, tmp_path):
    scope = "pattern { V -[1=subj]-> S }"
    study = write(tmp_path / "person.yaml", f"scope: {scope}\nconclusion: S.Person")
    counted = learned.count(f"{scope} with {{ S.Person }}", by="S.Person", split="test")
    found = learned.occurrences(study, split="test").q.value_counts()
    assert found.to_dict() == dict(zip(counted["S.Person"], counted["count"], strict=True))


def test_examples_lead_to_their_lines(learned):
    found = learned.examples("subject-inversion", 1, limit=2)
    blocks = learned.examples("subject-inversion", 1, limit=2, conllu=True).conllu.tolist()
    text = "".join(path.read_text("utf-8") for path in DEMO.glob("*.conllu"))
    assert len(blocks) == found.sent_id.nunique() > 0
    for row in found.to_dict("records"):
        [block] = [block for block in blocks if f"sent_id = {row['sent_id']}\n" in block]
        [line] = [line for line in block.splitlines() if line.startswith(f"{row['Y.id']}\t")]
        assert block in text
        assert line.split("\t")[6:8] == [str(row["X.id"]), "subj"]


def test_a_note_says_what_the_outcome_is(demo):
    said = demo.occurrences("subject-inversion").attrs["notes"]
    assert said == ["q is Yes where the subject follows the verb."]
