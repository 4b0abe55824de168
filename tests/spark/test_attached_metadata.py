"""Attached keys and plain searches on a real Spark, against DuckDB's."""

import pytest
from pandas.testing import assert_frame_equal
from samples import DEMO

from corpusdb import CorpusdbError

pytestmark = [
    pytest.mark.usefixtures("spark"),
    pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning"),
]


def test_an_export_has_the_keys_of_its_time(db, tmp_path):
    db.load(DEMO)
    db.derive("initial", "document", regex=".")
    db.export(format="parquet", output=(folder := tmp_path / "export"))
    expected = db.count("du *", by="meta.initial")
    assert expected["count"].sum() > 1
    assert_frame_equal(db.count("du *", by="meta.initial", spark=folder), expected)
    assert len(db.extract("subject-inversion", meta="initial=v", spark=folder))
    db.derive("initial", "document", regex="..", replace=True, drop_results=True)
    with pytest.raises(CorpusdbError, match="differ on initial"):
        db.extract("subject-inversion", meta="initial=v", spark=folder)
