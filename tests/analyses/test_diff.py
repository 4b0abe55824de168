"""`diff` against UD's own evaluation, and what it says of texts that differ."""

import gzip
import io

import pytest
from perturbation import perturbed
from samples import DEMO, conllu, write
from udtools import udeval

from corpusdb import CorpusdbError
from corpusdb.query import alignment, batches

OFFICIAL = ["Sentences", "Tokens", "Words", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS"]
DOG = "1 The the DET _ _ 2 det\n2 dog dog NOUN _ Number=Sing 3 nsubj\n3 ran run VERB _ _ 0 root"
WRONG = "1 The the DET _ _ 3 det\n2 dog dog VERB _ Number=Plur 3 nsubj:x\n3 ran run VERB _ _ 0 root"
CAT, OWL = DOG.replace("dog", "cat"), DOG.replace("dog", "owl")


def load(db, folder, gold, other):
    for name, text in (("Gold", gold), ("Other", other)):
        db.load(write(folder / f"{name}.conllu", text), name=name, language="en")


def assert_official(db, folder, gold, other):
    load(db, folder, gold, other)
    found = db.diff("Gold", "Other").set_index("measure")
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(t), "", {}) for t in (gold, other)))
    assert official["LAS"].f1 < 0.95
    for measure in OFFICIAL:
        ours, theirs = found.loc[measure], official[measure]
        counts = [theirs.gold_total, theirs.system_total, theirs.correct]
        assert list(ours[["gold", "other", "same"]]) == counts, measure
        scores = [theirs.precision, theirs.recall, theirs.f1]
        assert list(ours[["precision", "recall", "f1"]]) == pytest.approx(scores)
    assert found["accuracy"]["LAS"] == pytest.approx(official["LAS"].aligned_accuracy)


@pytest.mark.parametrize(("recut", "is_swapped"), [(0, False), (0.6, False), (0.6, True)])
def test_scores_are_the_official_ones(db, tmp_path, monkeypatch, recut, is_swapped):
    monkeypatch.setattr(batches, "BATCH_NODES", 1500)
    monkeypatch.setattr(alignment, "BATCH_CHARACTERS", 3000)
    gold = (DEMO / "fr_demo-sud-train.conllu").read_text(encoding="utf-8")
    assert_official(db, tmp_path, *[gold, perturbed(gold, recut=recut)][:: -1 if is_swapped else 1])


@pytest.mark.parametrize("treebank", ["UD_English-EWT", "UD_French-GSD"])
def test_scores_on_real_treebanks(db, tmp_path, shared, treebank):
    path = min((shared / "treebanks" / treebank).glob("*.conllu.gz"))
    gold = "\n\n".join(gzip.decompress(path.read_bytes()).decode().split("\n\n")[:400]) + "\n\n"
    assert_official(db, tmp_path, gold, perturbed(gold, recut=0.5))


def test_confusions_and_sentences(db, tmp_path):
    load(db, tmp_path, conllu(DOG, CAT, DOG), conllu(WRONG, CAT, WRONG))
    assert sorted(db.diff("Gold", "Other", confusions=True).values.tolist()) == [
        ["deprel", "nsubj", "nsubj:x", 2, 1],
        ["feats", "Number=Sing", "Number=Plur", 2, 1],
        ["head", "NOUN >det", "VERB >det", 2, 1],
        ["upos", "NOUN", "VERB", 2, 1],
    ]
    differ = db.diff("Gold", "Other").set_index("measure")["differ"]
    assert list(differ[["Features", "LAS", "LAS with subtypes"]]) == [2, 2, 4]
    found = db.diff("Gold", "Other", sentences=True, layer="head")
    expected = [["1 The: head dog → ran", "[The] dog ran"]] * 2
    assert found[["differences", "sentence"]].values.tolist() == expected
    assert len(db.diff("Gold", "Other", tree=True, limit=1)) == 1


def test_a_study_can_ask_where_they_disagree(db, tmp_path):
    load(db, tmp_path, conllu(*[DOG, CAT] * 30), conllu(*[WRONG, CAT] * 30))
    marked = "".join(db.diff("Gold", "Other", conllu=True)["conllu"])
    db.load(write(tmp_path / "marked.conllu", marked), name="Marked", language="en")
    assert not db.diff("Gold", "Marked")["differ"].any()
    assert "".join(db.diff("Marked", "Other", conllu=True)["conllu"]) == marked
    found = db.count("pattern { X [SameUpos=No] }", corpus="Marked", by="X.OtherUpos")
    assert found.values.tolist() == [["Marked", "VERB", 30]]
    scope, conclusion = "pattern { X [SameUpos] }", "X.SameUpos = No"
    rules = db.extract(corpus="Marked", name="tags", scope=scope, conclusion=conclusion)
    assert len(rules) and not rules["predictor"].str.contains("Same|Other").any()


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ([DOG, OWL], r"Gold.conllu, line 5, .*word 2: The \[cat\] ran\n.*The \[owl\] ran"),
        ([DOG], r"line 5, .*word 1: \[The\] cat ran\n  Other has ended"),
        ([DOG, CAT, OWL], r"Gold has ended\n.*Other.conllu, line 9"),
    ],
)
def test_another_text_is_refused_with_its_place(db, tmp_path, other, message):
    load(db, tmp_path, conllu(DOG, CAT), conllu(*other))
    with pytest.raises(CorpusdbError, match=message):
        db.diff("Gold", "Other")


def test_shared_sentences_are_found_in_any_order(db, tmp_path):
    cut = "1 The the DET _ _ 2 det\n2 c c NOUN _ _ 4 nsubj\n3 at at X _ _ 2 dep"
    cut += "\n4 ran run VERB _ _ 0 root"
    load(db, tmp_path, conllu(OWL, DOG, CAT, DOG), conllu(cut, WRONG, "1 No no X _ _ 0 root"))
    found = db.diff("Gold", "Other", shared=True)
    assert "Left out: 2 of Gold and 1 of Other." in found.attrs["notes"][-1]
    rows = found.set_index("measure").loc[["Words", "UPOS", "UAS"], ["gold", "other", "same"]]
    assert rows.values.tolist() == [[6, 7, 5], [6, 7, 4], [6, 7, 3]]


def test_a_split_of_the_gold_meets_a_whole_output(demo, tmp_path):
    text = perturbed((DEMO / "fr_demo-sud-test.conllu").read_text(encoding="utf-8"))
    demo.load(write(tmp_path / "out.conllu", text), name="Parsed", language="fr")
    assert demo.diff(DEMO.name, "Parsed", split="test")["f1"][2] == 1
    for arguments, message in [((DEMO.name, "*"), "names 2"), (("Parsed", "a.conllu"), "load")]:
        with pytest.raises(CorpusdbError, match=message):
            demo.diff(*arguments)


def test_two_like_multiword_tokens_are_not_taken_for_none(db, tmp_path):
    words = ["1 do do X _ _ 0 root", "2 n't not X _ _ 1 dep", "3 do do X _ _ 1 dep"]
    words.append("4 n't not X _ _ 3 dep")
    joined = ["1-2 don't", *words[:2], "3-4 don't", *words[2:]]
    load(db, tmp_path, conllu("\n".join(joined)), conllu("\n".join(words)))
    assert list(db.diff("Gold", "Other")["same"][:3]) == [1, 0, 4]
