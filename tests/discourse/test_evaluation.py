import json

import pytest
from samples import DEMO, write

from corpusdb import CorpusdbError, CorpusdbWarning
from corpusdb.learn.strategies import PAPER_SYSTEMS


def accuracy(table, strategy, tested_on="folds"):
    return table.set_index(["strategy", "tested_on"]).accuracy[strategy, tested_on]


def test_all_systems_run_and_their_scores_can_be_recounted_in_sql(sample):
    table = sample.discourse.evaluate(seeds=2, implicit="both-units").query("tested_on == 'folds'")
    assert table.strategy.tolist() == ["Majority", *PAPER_SYSTEMS]
    assert accuracy(table, "Majority") == pytest.approx(15 / 56)
    recounted = sample.store.rows(
        """SELECT strategy, avg((predicted = core_label)::INT)
           FROM predictions JOIN relations USING (corpus, relation)
           WHERE tested_on = 'folds' GROUP BY 1"""
    )
    assert dict(recounted) == pytest.approx(dict(zip(table.strategy, table.accuracy, strict=True)))
    matrix = sample.discourse.confusions(system="manonly").filter(like="as_").to_numpy()
    assert matrix.trace() / matrix.sum() == pytest.approx(accuracy(table, "ManOnly"))


def test_the_papers_protocol_shows_every_setting_and_says_it_is_optimistic(sample):
    table = sample.discourse.evaluate(protocol="paper", system="LinInt")
    mixes = table[table.strategy == "LinInt"]
    assert mixes.setting.tolist() == [f"alpha=0.{n}" for n in range(1, 10)]
    assert mixes[mixes.optimistic_best].accuracy.tolist() == [mixes.accuracy.max()]
    assert "optimistic" in table.attrs["notes"][0]


def test_the_same_seed_gives_the_same_result_and_names_are_not_reused(sample):
    first, second = (sample.discourse.evaluate(seeds=1, features="rich") for _ in range(2))
    assert first.accuracy.tolist() == second.accuracy.tolist()
    assert second.experiment[0] == "evaluation-2"
    with pytest.raises(CorpusdbError, match="replace=True"):
        sample.discourse.evaluate(name="evaluation-1")


def test_examples_mined_from_the_test_documents_are_not_used(sample):
    sample.drop("demo_text", drop_results=True)
    assert sample.discourse.mine(corpus="demo_discourse").available.sum() > 3
    with pytest.raises(CorpusdbError, match="other documents"):
        sample.discourse.evaluate(system="Union")


def test_rich_features_on_annodis(annodis):
    table = annodis.discourse.evaluate(features="rich", implicit="second-unit", seeds=2)
    assert set(table.n) == {234}
    assert accuracy(table, "Majority") == pytest.approx(70 / 234)
    assert accuracy(table, "ManAll") > 0.39
    spread = """SELECT count(DISTINCT fold) AS n FROM folds JOIN relations USING (relation)
                GROUP BY seed, document"""
    assert annodis.store.value(f"SELECT max(n) FROM ({spread})") == 1
    assert annodis.store.value("SELECT count(DISTINCT relation) FROM folds") > 234


def test_shuffled_labels_fall_to_chance(annodis):
    options = {"features": "rich", "implicit": "second-unit", "seeds": 1}
    assert annodis.discourse.evaluate(shuffle_labels=True, **options).accuracy.max() < 0.33


def test_the_test_split_has_no_say_in_training(annodis):
    table = annodis.discourse.evaluate(protocol="splits", features="rich", name="a")
    assert accuracy(table, "ManOnly", "test") >= 0.46
    with annodis.store.writing():
        annodis.store.execute("UPDATE relations SET label = 'frame' WHERE split = 'test'")
    annodis.discourse.evaluate(protocol="splits", features="rich", name="b")
    a, b = (
        annodis.store.rows(
            f"SELECT relation, predicted FROM predictions WHERE experiment = '{name}' ORDER BY ALL"
        )
        for name in "ab"
    )
    assert a == b


@pytest.mark.parametrize("corpus", ["eng.pdtb.gum", "tur.pdtb.tedm"])
def test_other_languages_run_through_the_same_commands(sample, shared, corpus):
    sample.load(shared / "discourse/disrpt2025" / corpus)
    folds = sample.discourse.evaluate(corpus=corpus, seeds=1)
    assert "AutoOnly" not in folds.strategy.tolist(), "French examples were used"
    splits = sample.discourse.evaluate(corpus=corpus, protocol="splits", features="rich")
    assert accuracy(splits, "ManOnly", "test") > accuracy(splits, "Majority", "test")


def test_a_corpus_that_cannot_be_evaluated_does_not_stop_the_others(sample, shared):
    sample.load(shared / "discourse/disrpt2025/fas.rst.prstc")
    with pytest.warns(CorpusdbWarning, match="fas.rst.prstc is not evaluated"):
        table = sample.discourse.evaluate(system="ManOnly", seeds=1, protocol="nested")
    assert set(table.corpus) == {"demo_discourse"}


def test_the_command_line(run, sample):
    arguments = ["--db", sample.store.path, "discourse"]
    rows = json.loads(run(*arguments, "evaluate", "--seeds", 1, "--format", "json").stdout)
    assert len(rows) >= 10
    assert "Nearest: AddPred" in run(*arguments, "evaluate", "--system", "AdPred", status=1).stderr


def relabelled(db, tmp_path, **names):
    folder = DEMO.parent / "discourse/demo_discourse"
    for path in folder.iterdir():
        text = path.read_text(encoding="utf-8")
        for old, new in names.items() if path.suffix == ".rels" else ():
            text = text.replace(f"\t{old}", f"\t{new}")
        write(tmp_path / "c" / path.name, text)
    db.load(tmp_path / "c")


@pytest.mark.parametrize("command", ["evaluate", "train"])
def test_a_task_that_has_lost_a_class_is_refused(db, tmp_path, command):
    relabelled(db, tmp_path, result="gevolg")
    run = getattr(db.discourse, command)
    with pytest.raises(CorpusdbError, match=r"no example of result left.*gevolg 19"):
        run(implicit="off")
    assert len(run(implicit="off", labels="orig_label"))


def test_spanish_rst_has_all_four_relations_and_says_what_is_left_out(db, shared):
    db.load(shared / "discourse/disrpt2025/spa.rst.rststb")
    table = db.discourse.evaluate(implicit="off", seeds=1)
    assert set(table.n) == {70 + 70 + 70 + 62}
    note = "leaves out 1,999 relations with no core label (elaboración 620,"
    assert note in table.attrs["notes"][1]
    assert db.discourse.scores().attrs["notes"][1] == table.attrs["notes"][1]


def test_a_language_is_the_same_under_any_of_its_codes(db):
    db.load(DEMO.parent / "discourse/demo_discourse", language="fra")
    db.load(DEMO.parent / "discourse/demo_text")
    db.discourse.lexicon("starter-fr", language="French")
    db.discourse.mine()
    assert "AutoOnly" in db.discourse.evaluate(seeds=1).strategy.tolist()
