"""The paths that need spaCy or an encoder, each with a tiny model made on the spot."""

import os
from importlib import import_module

import numpy as np
import pytest
from samples import write

from corpusdb.discourse import encoder


def extra(name):
    # Where the extras were asked for, a missing one must fail rather than skip.
    return (
        import_module(name) if os.environ.get("CORPUSDB_TEST_EXTRAS") else pytest.importorskip(name)
    )


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    transformers, folder = extra("transformers"), tmp_path_factory.mktemp("bert")
    extra("torch").manual_seed(0)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "il", "dor", "##t", ".", ",", "le"]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 8}
    config = transformers.BertConfig(vocab_size=len(pieces), num_hidden_layers=3, **sizes)
    model = transformers.BertModel(config).eval()
    model.save_pretrained(folder)
    return model, str(folder)


def test_a_real_transformer_gives_each_word_its_own_pieces(bert):
    torch, (model, folder) = extra("torch"), bert
    with torch.no_grad():
        states = model(torch.tensor([[2, 5, 6, 7, 3]]), output_hidden_states=True).hidden_states
    expected = np.stack([states[2][0, 1], states[2][0, 2:4].mean(0)])
    loaded = encoder.Encoder(folder)
    assert loaded.encode(["il", "dort"]) == pytest.approx(expected, abs=1e-5)
    assert loaded.encode(["il", "dort", "\u200b"] * 400).shape == (1200, 8)


def test_the_encoder_never_reads_a_mined_connective(sample, bert, monkeypatch):
    read, encode = [], encoder.Encoder.encode
    monkeypatch.setattr(
        encoder.Encoder, "encode", lambda self, words: read.append(words) or encode(self, words)
    )
    options = {"features": "encoder", "encoder": bert[1], "seeds": 1, "folds": 3, "c": 0.1}
    table = sample.discourse.evaluate(system=["Union", "AddProb"], **options)
    assert {"Union", "AddProb"} < set(table.strategy)
    pairs = sample.store.rows("SELECT text1, text2 FROM relation_texts WHERE source = 'mined'")
    texts = {" ".join(words).lower() for words in read}
    assert len(read) == 12 + len(pairs)
    for one, other in pairs:
        assert {f"{one} {mark} {other} .".lower() for mark in ",."} & texts


def test_raw_text_gets_units_links_and_labels_with_an_encoder(sample, bert, tmp_path):
    spacy = extra("spacy")
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("fr")
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    parse = {"heads": [1, 1, 1, 1], "deps": ["nsubj", "ROOT", "advmod", "punct"]}
    example = spacy.training.Example.from_dict(nlp.make_doc("Il dort bien."), parse)
    nlp.initialize(lambda: [example])
    nlp.to_disk(tmp_path / "parser")
    text = "Le phare n’a plus de gardien. Une machine allume la lampe.\n\nLe logement est vide."
    sample.discourse.train("m", task="segmentation", features="encoder", encoder=bert[1])
    path = write(tmp_path / "phare.txt", text)
    table = sample.discourse.predict("m", path, parser=str(tmp_path / "parser"))
    assert "".join(table.text2).replace(" ", "") == "".join(text.split())
    assert table.predicted[0] == "no relation"
    assert table.text1.notna().any()
    assert sample.store.value("SELECT count_if(contains(comments, '# newpar')) FROM sentences") == 2
    assert sample.store.value("SELECT sentences FROM corpora WHERE corpus = 'phare'") == 3
    vectors = "SELECT count(*) FROM model_weights WHERE starts_with(feature, '(vector)=')"
    assert sample.store.value(vectors) == 2 * 8
