"""Units on a real Spark are DuckDB's."""

from dataclasses import replace

import pytest
from pandas.testing import assert_frame_equal
from samples import DEMO

from corpusdb.engine.spark.store import open_exports
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import select
from corpusdb.query.tally import Tally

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


def test_a_copy_in_a_pool_shares_the_units_of_its_original(exported):
    db, folder = exported(DEMO, DEMO / "fr_demo-sud-test.conllu", language="fr")

    def sizes(store):
        pool = replace(select(store), is_pool=True)
        tallies = Matches(store, Question.parse("pattern { X -> Y }", "X << Y", pool)).tally()
        return sorted(Tally.total([tally for [tally] in tallies.values()]).sizes.values())

    with open_exports([str(folder)]) as exports:
        assert sizes(exports) == sizes(db.store)
    assert len(sizes(db.store)) == db.count("*", corpus="SUD_*", dispersion=True).units[0]
