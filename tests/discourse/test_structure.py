import gzip

import numpy as np
import pytest
from conllu import parse
from samples import conllu, write
from scipy import sparse
from sklearn.metrics import f1_score

from corpusdb import CorpusdbError, CorpusdbWarning
from corpusdb.learn import choices

HEADER = "doc\tunit1_toks\tunit2_toks\tdir\tlabel\n"
# Three units: 1-2 and 7-8, with a relative clause in the gap, and a cause after it.
SENTENCE = """
1 le le DET _ _ 2 det _ Seg=B-seg
2 {0} {0} NOUN _ _ 7 nsubj
3 ( ( PUNCT _ _ 5 punct _ Seg=B-seg
4 qui qui PRON _ _ 5 nsubj
5 lit lire VERB _ VerbForm=Fin 2 acl
6 ) ) PUNCT _ _ 5 punct
7 dort dormir VERB _ VerbForm=Fin 0 root _ Seg=B-seg
8 comme comme ADV _ _ 7 advmod
9 comme comme SCONJ _ _ 11 mark _ Seg=B-seg|Conn=B-conn
10 il il PRON _ _ 11 nsubj
11 pleut pleuvoir VERB _ VerbForm=Fin 7 advcl"""
ROWS = "{0}\t1-2,7-8\t3-6\t1<2\telaboration\n{0}\t1-2,7-8\t9-11\t1<2\tcause\n"


def regular(folder, documents):
    for split, count in documents.items():
        names = [f"{folder.name}{split}{n}" for n in range(count)]
        texts = [f"# newdoc id = {name}" + SENTENCE.format(name) for name in names]
        write(folder / f"x_{split}.conllu", conllu(*texts))
        write(folder / f"x_{split}.rels", HEADER + "".join(map(ROWS.format, names)))
    return folder


@pytest.fixture
def taught(db, tmp_path):
    db.load(regular(tmp_path / "c", {"train": 40, "dev": 2, "test": 2}), language="xx")
    return db


def f1(table, strategy, **more):
    for column, value in {"strategy": strategy, "tested_on": "test", **more}.items():
        table = table[table[column] == value]
    return table.f1.item()


def test_with_one_candidate_a_choice_is_logistic_regression():
    from sklearn.linear_model import LogisticRegression

    rng = np.random.default_rng(0)
    x, dense = (rng.random((300, 5)) < 0.3).astype("f"), rng.normal(2, 1, (300, 2)).astype("f")
    y = x[:, 0] + dense[:, 0] + rng.normal(size=300) > 2.3
    found = choices.fit(sparse.csr_array(x), dense, np.arange(300), y, c=0.5)
    expected = LogisticRegression(C=0.5, tol=1e-8).fit(np.hstack([x, dense]), y)
    assert found == pytest.approx([*expected.coef_[0], *expected.intercept_], abs=0.02)


def test_scores_stand_beside_their_baselines(taught):
    segments = taught.discourse.evaluate(task="segmentation")
    assert (f1(segments, "Sentences"), f1(segments, "Model")) == (2 / (4 + 1), 1)
    links = taught.discourse.evaluate(task="attachment")
    assert f1(links, "Previous", units="gold") == 0.5
    assert f1(links, "Model", units="predicted") == 1
    uses = taught.discourse.evaluate(task="connectives")
    assert (f1(uses, "Strings"), f1(uses, "Model")) == (2 / (1 + 2), 1)
    assert taught.discourse.scores("evaluation-1").equals(segments)


def test_a_parsed_text_gets_units_links_and_labels(taught, tmp_path):
    taught.discourse.train("m", task="segmentation")
    taught.drop("c")
    bare = "\n".join(" ".join(row.split()[:8]) for row in SENTENCE.format("chat").split("\n"))
    path = write(tmp_path / "new.conllu", conllu("# newdoc id = n" + bare))
    for name in ("p", "q"):
        table = taught.discourse.predict("m", path, name=name)
        assert table[["text1", "predicted", "text2"]].fillna("").values.tolist() == [
            ["", "no relation", "le chat <*> dort comme"],
            ["le chat <*> dort comme", "elaboration", "( qui lit )"],
            ["le chat <*> dort comme", "cause", "comme il pleut"],
        ]
    assert (table.unit.tolist(), table.governor[1:].tolist()) == ([1, 2, 3], [1, 1])
    rows = [row.split("\t") for row in taught.export("p").rels[0].splitlines()[1:]]
    assert [(*row[1:3], row[-1]) for row in rows] == [
        ("1-2,7-8", "3-6", "elaboration"),
        ("1-2,7-8", "9-11", "cause"),
    ]
    lines = taught.export("p", format="conllu").conllu[0].splitlines()
    assert [line[0] for line in lines if line.endswith("Seg=B-seg")] == list("1379")
    taught.discourse.drop(experiment=["p", "q"])
    assert not taught.store.value("SELECT (SELECT count(*) FROM spans) + count(*) FROM relations")


def test_segments_are_exported_in_misc_whatever_the_columns_were(taught, tmp_path):
    taught.discourse.train("m", task="segmentation")
    text = """# global.columns = ID FORM MISC NOTE
# newdoc id = n
1-2\tdu\t_\t_
1\tde\tSeg=O|Gloss=of\tx
2\tle\t_\ty

"""
    with pytest.warns(CorpusdbWarning, match="no trees"):
        taught.discourse.predict("m", write(tmp_path / "plus.conllu", text), name="p")
    comment, *lines = taught.export("p", format="conllu").conllu[0].strip().split("\n")
    assert comment == "# newdoc id = n"
    misc = [line.split("\t")[9] for line in lines]
    assert misc == ["_", "Gloss=of|NOTE=x|Seg=B-seg", "NOTE=y|Seg=O"]


def test_a_paragraph_starts_a_segment_even_if_sentences_seldom_do(db, tmp_path):
    sentence = "\n1 a a NOUN _ _ 0 root"
    texts = [
        text
        for n in range(8)
        for text in [f"# newdoc id = d{n}{sentence} _ Seg=B-seg", *[f"# c{sentence}"] * 9]
    ]
    db.load(write(tmp_path / "c.conllu", conllu(*texts)))
    db.discourse.train(task="segmentation")
    texts = [f"# {comment}{sentence}" for comment in ("newdoc id = n", "c", "newpar", "c", "c")]
    table = db.discourse.predict("model-1", write(tmp_path / "new.conllu", conllu(*texts)))
    assert table.text2.tolist() == ["a a", "a a a"]


def test_a_stored_model_finds_connectives_in_use(taught):
    taught.discourse.train("m", task="connectives")
    table = taught.discourse.predict("m", split="test")
    assert table[["connective", "right"]].values.tolist() == [["comme", "il pleut"]] * 2
    assert "100.0% for connectives (every occurrence of a form: 66.7%)" in table.attrs["notes"][0]


@pytest.mark.parametrize("task", ["relations", "segmentation", "connectives"])
def test_a_corpus_with_only_a_test_split_is_tested_on_others(taught, tmp_path, task):
    taught.load(regular(tmp_path / "only", {"test": 3}), language="yy")
    taught.load(regular(tmp_path / "small", {"dev": 3}), language="zz")
    with pytest.raises(CorpusdbError, match="only a test split"):
        taught.discourse.evaluate(task=task, corpus="only", protocol="splits")
    table = taught.discourse.evaluate(task=task, corpus="only", train_on="*", features="rich")
    assert table.iloc[-1]["accuracy" if task == "relations" else "f1"] == 1
    assert "trained on c (train), small (dev)" in table.attrs["notes"][0]


@pytest.mark.parametrize("task", ["relations", "segmentation"])
def test_a_tested_document_does_not_come_back_through_another_corpus(taught, tmp_path, task):
    for suffix in ("conllu", "rels"):
        write(tmp_path / f"copy/x_train.{suffix}", (tmp_path / f"c/x_test.{suffix}").read_text())
    taught.load(tmp_path / "copy", language="xx")
    with pytest.raises(CorpusdbError, match=r"no example of|needs examples to train on"):
        taught.discourse.evaluate(task=task, corpus="c", train_on="copy")


def test_a_pooled_model_knows_what_it_has_seen(taught, tmp_path):
    taught.load(regular(tmp_path / "other", {"dev": 3, "test": 1}), language="yy")
    assert taught.discourse.train("m", corpus="*", c=1).examples[0] == 2 * (40 + 3)
    notes = taught.discourse.predict("m", corpus="other").attrs["notes"]
    assert "100.0% right on 2 labelled pairs new to the model (test)" in notes[0]
    assert "gets 50.0%" in notes[0]
    assert "6 labelled pairs are from its training data" in notes[1]


def test_with_no_lexicon_the_splits_are_used_and_a_weak_test_says_so(taught):
    table = taught.discourse.evaluate()
    assert table.tested_on.tolist() == ["dev", "test"] * 2
    assert table.majority.tolist() == [0.5] * 4
    assert "only 2 documents in test, p cannot fall below 0.5" in " ".join(table.attrs["notes"])


def test_a_corpus_without_splits_is_cross_validated(db, tmp_path):
    db.load(regular(tmp_path / "c", {"all": 6}) / "x_all.conllu", language="xx")
    table = db.discourse.evaluate(task="segmentation", folds=3)
    assert (set(table.tested_on), set(table.gold)) == ({"folds"}, {24})
    assert db.discourse.train(task="segmentation").steps[0] == "segmentation"
    assert len(db.discourse.predict()) >= 6
    with pytest.raises(CorpusdbError, match="relations between its segments"):
        db.discourse.evaluate(task="attachment")


def test_annodis_is_segmented_and_linked_better_than_by_the_baselines(annodis, shared):
    annodis.discourse.train("m", task="segmentation")
    table = annodis.discourse.predict("m", split="test", name="p")
    file = shared / "discourse/disrpt2025/fra.sdrt.annodis/fra.sdrt.annodis_test.conllu.gz"
    texts = (
        gzip.decompress(file.read_bytes()).decode(),
        annodis.export("p", format="conllu").conllu[0],
    )
    gold, ours = (
        [word["misc"]["Seg"] for sentence in parse(text) for word in sentence] for text in texts
    )
    score = f1_score(gold, ours, pos_label="B-seg")
    assert score > 0.8
    assert f"{score:.1%} for segments" in table.attrs["notes"][0]
    governor = dict(
        annodis.store.rows(
            """SELECT if(direction = 'forward', span2, span1),
                      if(direction = 'forward', span1, span2)
               FROM relations WHERE source = 'predicted'"""
        )
    )
    assert len(governor) == (table.predicted != "no relation").sum() > 500
    for span in governor:
        above = [span]
        while above[-1] in governor:
            above.append(governor[above[-1]])
            assert above[-1] not in above[:-1]


def test_pooled_corpora_keep_their_own_conventions(taught, tmp_path):
    other = regular(tmp_path / "other", {"train": 10, "test": 2})
    for path in other.glob("*.rels"):
        write(path, path.read_text().replace("cause", "reason"))
    for path in other.iterdir():
        write(path, path.read_text().replace("othert", "ct").replace("ctest", "ctrain9"))
    taught.load(other, language="xx")
    taught.discourse.train("m", corpus="*", c=1)
    table = taught.discourse.predict("m", split="test")
    assert set(table.gold) == {"elaboration", "cause", "reason"}
    assert table.predicted.tolist() == table.gold.tolist()
