import pytest
from samples import conllu, write

from corpusdb import CorpusdbError, CorpusdbWarning

TAGS = {
    "PRON _ _ 0 nsubj": "il elle on",
    "VERB _ VerbForm=Fin 0 root": "dort lit part pleut sort est",
    "VERB _ Mood=Sub|VerbForm=Fin 0 root": "dorme",
    "VERB _ VerbForm=Part 0 advcl": "lisant",
    "CCONJ _ _ 0 cc": "mais car et",
    "SCONJ _ _ 0 mark": "parce que qu' puisqu'",
    "PUNCT _ _ 0 punct": ", . ( )",
}


def mined(db, tmp_path, text, header="# newdoc id = d\n"):
    tags = {word: tag for tag, words in TAGS.items() for word in words.split()}
    sentences = [
        "\n".join(
            f"{n} {word} {word.lower()} {tags.get(word.lower(), 'ADV _ _ 0 advmod')}"
            for n, word in enumerate(sentence.split(), 1)
        )
        for sentence in text.split("|")
    ]
    db.load(write(tmp_path / "text.conllu", header + conllu(*sentences)), language="fr")
    db.discourse.mine()
    return db.store.rows("SELECT text1, label, text2 FROM relation_texts ORDER BY relation")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Il dort bien . | Cependant , elle lit tard .", "contrast"),
        ("Il dort bien . | Mais en revanche , elle lit tard .", "contrast"),
        ("Il dort bien , mais elle lit tard .", "contrast"),
        ("Il dort bien . | Elle lit donc tard .", "result"),
        ("Il dort bien . | Elle lit , par conséquent , tard !", "result"),
        ("Il dort bien . | Et donc , elle lit tard .", "result"),
        ("Il dort bien parce qu' elle lit tard .", "explanation"),
        ("Puisqu' il dort bien , elle lit tard .", "explanation"),
        ("Il dort bien . | Et elle lit tard .", "continuation"),
    ],
)
def test_no_trace_of_the_connective_is_left(db, tmp_path, text, label):
    assert mined(db, tmp_path, text) == [("il dort bien", label, "elle lit tard")]


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("Il dort bien , elle lit donc tard .", "elle lit tard"),
        ("Il dort bien et elle lit donc tard .", "elle lit tard"),
        ("Il dort bien et lit donc très tard .", "lit très tard"),
        ("Il dort bien et donc lit très tard .", "lit très tard"),
        ("Il dort bien , lisant ainsi très tard .", "lisant très tard"),
    ],
)
def test_a_result_is_found_in_the_second_clause_of_a_sentence(db, tmp_path, text, second):
    assert mined(db, tmp_path, text) == [("il dort bien", "result", second)]


@pytest.mark.parametrize(
    "text",
    [
        "Il dort peu mais bien .",
        "Il dort bien , elle lit ainsi tard .",
        "Il dort bien et elle lit tard .",
        "Il dort bien . | De plus en plus tard elle lit .",
        "Il dort bien . | Elle lit ainsi tard .",
        "Il dort bien . | Alors , elle lit tard .",
        "Il dort bien , mais parce qu' elle lit tard .",
        "Il dort bien . | Mais par conséquent , elle lit tard .",
        "Il dort bien ( car elle lit tard ) .",
        "Elle lit bas de sorte qu' il dorme bien .",
        "Cependant , elle lit tard .",
    ],
)
def test_doubtful_uses_give_no_example(db, tmp_path, text):
    assert mined(db, tmp_path, text) == []


def test_two_connectives_give_two_examples_if_their_arguments_differ(db, tmp_path):
    found = mined(db, tmp_path, "Il dort bien . | Mais elle lit tard , car on part tôt .")
    assert [(first, label) for first, label, _ in found] == [
        ("il dort bien", "contrast"),
        ("elle lit tard", "explanation"),
    ]


def test_sentences_outside_a_document_are_not_paired(db, tmp_path):
    with pytest.warns(CorpusdbWarning, match="newdoc"):
        assert mined(db, tmp_path, "Il dort bien . | Mais elle lit tard .", header="") == []


def test_mining_again_changes_nothing_unasked(sample):
    before = sample.store.rows("FROM relations")
    sample.discourse.mine()
    with pytest.raises(CorpusdbError, match="replace=True"):
        sample.discourse.mine(seed=1)
    assert sample.store.rows("FROM relations") == before
    sample.discourse.mine(seed=1, replace=True)
    assert sample.store.value("SELECT count(*) FROM spans WHERE kind = 'argument'") == 2 * 45


def test_real_text_is_balanced_and_split_by_document(db, shared):
    folder = shared / "discourse"
    table = db.discourse.mine(
        folder / "french_autoparsed/europarl_1.conllu.gz",
        lexicon=folder / "lexicons/Lexconn.xml.gz",
    )
    [(train, dev, test)] = set(zip(table.train, table.dev, table.test, strict=True))
    assert train > 300
    assert (dev / train, test / train) == pytest.approx((1 / 8, 1 / 8), abs=0.03)
    splits = "SELECT count(DISTINCT split) AS n FROM relations GROUP BY document"
    assert db.store.value(f"SELECT max(n) FROM ({splits})") == 1


def test_raw_text(db, tmp_path):
    pytest.importorskip("fr_core_news_md")
    text = "Le four est en panne.\r\nCependant, la boutique\r\nouvre aujourd’hui.\r\n"
    db.discourse.mine(write(tmp_path / "brève.txt", text))
    assert db.store.rows("SELECT corpus, text1, label, text2 FROM relation_texts") == [
        ("brève", "le four est en panne", "contrast", "la boutique ouvre aujourd’hui")
    ]
