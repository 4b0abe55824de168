"""Which sentences make a unit, and that every command allows for them alike."""

import pytest

from corpusdb import CorpusdbError, CorpusdbWarning

SUBJECTS = "pattern { V -[nsubj]-> S }"
ASKED = {"scope": SUBJECTS, "conclusion": "V << S", "predictor": "S [upos=PRON]"}


def sentence(sent_id, comments=(), inverted=False, tag="NOUN"):
    verb, subject = (1, 2) if inverted else (2, 1)
    words = [f"{verb}\tv\tv\tVERB\t_\t_\t0\troot", f"{subject}\ts\ts\t{tag}\t_\t_\t{verb}\tnsubj"]
    lines = [f"# {comment}" for comment in (*comments, f"sent_id = {sent_id}")]
    return "\n".join([*lines, *(f"{word}\t_\t_" for word in sorted(words))]) + "\n\n"


@pytest.fixture
def load(db, tmp_path):
    """Load texts of 20 sentences, in each of which one order and one tag prevail."""

    def load(marked, texts=20, name="talk", files=1):
        folder = tmp_path / name
        folder.mkdir()
        for text in range(texts):
            habit = text % 2 == 1
            favourite = "PRON" if habit == (text < 14) else "NOUN"
            with (folder / f"{name}{text % files}.conllu").open("a") as file:
                for line in range(20):
                    tag = favourite if line % 10 else "PROPN"
                    file.write(sentence(*marked(text, line), habit, tag))
        db.load(folder)

    return load


def unmarked(text, line):
    return f"s{20 * text + line}", []


def documents(text, line):
    return f"s{20 * text + line}", [f"newdoc id = d{text}"] * (line == 0)


@pytest.mark.parametrize(
    ("marked", "files", "expected"),
    [
        (documents, 1, ("documents", 20)),
        (unmarked, 20, ("files", 20)),
        (lambda t, n: (f"s{20 * t + n}", [f"sound_url = {t}.wav"]), 1, ("recordings", 20)),
        (lambda t, n: (f"Talk_D{t}-{n}bis", []), 1, ("texts (by sent_id)", 20)),
        (unmarked, 2, ("blocks of 10 sentences", 40)),
        (lambda t, n: (f"dev_{t}{n}", [f"sound_url = {t}.{n}"]), 1, ("blocks of 10 sentences", 40)),
        (lambda t, n: documents(t, n if t == 0 else 1), 1, ("blocks of 10 sentences", 40)),
        (lambda t, n: documents(t, n if t >= 5 else 1), 1, ("documents", 15 + 10)),
    ],
    ids=["newdoc", "files", "sound", "sent_id", "nothing", "clips", "one text", "some newdoc"],
)
def test_the_unit_is_the_best_that_the_corpus_marks(db, load, marked, files, expected):
    load(marked, files=files)
    found = db.stats(**ASKED)
    assert (found.unit[0], found.units_s[0]) == expected
    assert f"{expected[1]} {expected[0]}" in found.attrs["notes"][0]


def test_habits_of_documents_are_no_evidence_in_any_command(db, load):
    load(documents)
    found, plain = db.stats(**ASKED), db.stats(**ASKED, unit="none")
    assert plain.p_value[0] < 1e-4 and found.p_value[0] > 0.05
    low, high = found.share_low[0], found.share_high[0]
    assert high - low > 3 * (plain.share_high[0] - plain.share_low[0])
    counted = db.count(SUBJECTS, by="{ V << S }", shares=True).set_index("{ V << S }").loc["Yes"]
    compared = db.compare(scope=SUBJECTS, conclusion="V << S").iloc[0]
    for other in (counted, compared):
        assert (other.share_low, other.share_high) == pytest.approx((low, high))
    assert counted.units == found.units_sq[0] == found.n_sq[0] / 20


@pytest.mark.parametrize("learner", ["lasso", "tree"])
def test_rules_have_the_figures_that_stats_gives(db, load, learner):
    load(documents)
    asked = {"scope": SUBJECTS, "conclusion": "V << S"}
    options = {"name": "habit", "learner": learner, "space": "paper"}
    assert db.extract(**asked, **options, unit="none").significant.any()
    rules = db.extract(**asked, **options)
    assert len(rules) and not rules.significant.any()
    for rule in rules.itertuples():
        again = db.stats(**asked, predictor=rule.predictor).iloc[0]
        for column in ("p_value", "precision_low", "units_sp", "units_hits"):
            assert getattr(rule, column) == pytest.approx(again[column])


def test_a_key_chooses_the_unit_and_other_corpora_keep_theirs(db, load):
    load(lambda t, n: (f"s{t}.{n}", [f"speaker = {t % 7}"]))
    load(documents, name="written")
    with pytest.warns(CorpusdbWarning, match="speaker in written"):
        found = db.stats(**ASKED, unit="speaker")
        assert db.stats(**ASKED, unit="speaker", corpus="written").unit[0] == "documents"
    assert list(zip(found.unit, found.units_s, strict=True)) == [
        ("groups by speaker", 7),
        ("documents", 20),
    ]
    with pytest.raises(CorpusdbError, match="Nearest: speaker"):
        db.stats(**ASKED, unit="speakr")
    with pytest.raises(CorpusdbError, match="property of sentences"):
        db.stats(**ASKED, unit="V.lemma")


def test_with_too_few_units_it_cannot_be_told(db, load):
    load(documents, texts=4)
    found = db.stats(**ASKED)
    assert found.p_value.isna().all() and found.share_high[0] - found.share_low[0] > 0.6
    assert "cannot be told" in found.attrs["notes"][1]
    assert db.stats(**ASKED, unit="block").p_value.notna().all()


def test_a_run_of_sentences_with_one_answer_is_never_two_units(db, load):
    load(lambda t, n: (f"s{20 * t + n}", [f"label = {(20 * t + n) // 57 % 2}"]))
    found = db.stats(**ASKED | {"conclusion": "meta.label"})
    assert (found.unit[0], found.units_s[0]) == ("runs of sentences", 8)


def test_documents_are_run_together_unless_they_are_filed_by_the_answer(db, load):
    def marked(text, line):
        sent_id, comments = documents(text, line)
        return sent_id, [*comments, f"genre = {text // 10}", f"author = {text // 2 % 2}"]

    load(marked)
    units = [
        db.stats(**ASKED | {"conclusion": f"meta.{k}"}).units_s[0] for k in ("genre", "author")
    ]
    assert units == [20, 10]


def test_corpora_that_are_contrasted_keep_their_units(db, load):
    load(unmarked)
    load(documents, name="written")
    db.extract(scope=SUBJECTS, contrast="corpus", name="modes")
    assert set(db.sql("SELECT units_s FROM runs").units_s) == {40 + 20}


def test_very_many_units_are_taken_in_batches(db, load, monkeypatch):
    monkeypatch.setattr("corpusdb.query.cuts.MOST_UNITS", 10)
    load(documents)
    found = db.stats(**ASKED)
    assert (found.unit[0], found.units_s[0]) == ("batches of documents", 10)


def test_dispersion_is_the_number_of_documents_with_a_match(demo):
    found = demo.count("pattern { X [upos=ADJ] }", by="X.lemma", dispersion=True)
    expected = demo.sql(
        "SELECT lemma, count(DISTINCT document) FROM tokens JOIN sentences USING (sentence) "
        "WHERE upos = 'ADJ' GROUP BY lemma"
    )
    assert dict(zip(found["X.lemma"], found.units, strict=True)) == dict(expected.values)
    assert found.units.max() > 1


def test_held_out_figures_come_with_their_base_and_a_verdict(demo):
    rules = demo.extract("subject-inversion", held_out="test", unit="block", space="paper")
    run = demo.run("subject-inversion")
    for rule in rules.itertuples():
        again = demo.stats(
            scope=run.definition.on("sud")[0],
            conclusion=run.conclusion,
            predictor=rule.predictor,
            split="test",
            unit="block",
        ).iloc[0]
        base = again.share if rule.direction == "Q" else 1 - again.share
        assert rule.held_out_base == pytest.approx(base)
        is_clear = again.n_sp >= 5 and again.p_value < 0.05 and again.direction == rule.direction
        assert (rule.held_out_verdict == "confirmed") == is_clear
    assert {"confirmed", "too rare"} <= set(rules.held_out_verdict)


def test_a_balanced_model_is_checked_at_the_natural_rate(demo):
    first = "SELECT held_out_log_loss FROM path_steps WHERE step = 1"
    demo.extract("subject-inversion", held_out="test", space="paper")
    natural = demo.sql(first).iloc[0, 0]
    demo.extract("subject-inversion", held_out="test", space="paper", balance=True)
    assert demo.sql(first).iloc[0, 0] == pytest.approx(natural, abs=1e-4)
