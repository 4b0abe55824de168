"""Units on a real Spark are DuckDB's."""

import pytest
from pandas.testing import assert_frame_equal

pytestmark = pytest.mark.usefixtures("spark")


@pytest.mark.parametrize(
    ("conclusion", "unit"), [("X << Y", "block"), ("meta.text = /.*[?].*/", None)]
)
def test_units_are_the_same(demo_export, conclusion, unit):
    db, folder = demo_export
    asked = {"scope": "pattern { X -[1=subj]-> Y }", "predictor": "Y [upos=PRON]", "unit": unit}
    found = db.stats(conclusion=conclusion, spark=folder, **asked)
    assert found.unit[0].startswith("blocks" if unit else "runs")
    assert_frame_equal(found, db.stats(conclusion=conclusion, **asked))
