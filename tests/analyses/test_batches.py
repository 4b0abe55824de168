"""Many corpora are read a few at a time, which changes no result."""

import pytest
from pandas.testing import assert_frame_equal
from samples import DEMO


@pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")
def test_batches_give_the_rows_of_one_query(db, monkeypatch):
    for name, split in (("b", "test"), ("a", "train"), ("c", "test")):
        db.load(DEMO / f"fr_demo-sud-{split}.conllu", name=name, scheme="sud")

    def frames():
        yield db.describe()
        yield db.collocates("NOUN")
        yield db.compare(["subject-order", "number-agreement"], by="Y.upos")
        yield db.compare(scope="pattern { X [upos=VERB] }", conclusion="X.Tense")
        yield db.occurrences("subject-inversion")

    whole = list(frames())
    monkeypatch.setattr("corpusdb.query.selection.BATCH_WORDS", 10)
    for batched, expected in zip(frames(), whole, strict=True):
        assert len(expected)
        assert_frame_equal(batched, expected, check_like=True)
