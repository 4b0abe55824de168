"""Reads side by side."""

import threading
import time

import pytest

from corpusdb import Cancellation, Cancelled, CorpusdbError
from corpusdb.engine.alongside import alongside

ENDLESS = "SELECT count(*) FROM range(1000000000000) WHERE hash(range) = 7"


def test_reads_share_the_callers_state_where_others_could_write(demo):
    with alongside(demo.store) as reads:
        assert reads.begin(threading.get_ident)() != threading.get_ident()
    with demo.store.writing(), alongside(demo.store) as reads:
        demo.store.execute("CREATE TABLE uncommitted AS SELECT 7")
        assert reads.begin(demo.store.value, "FROM uncommitted")() == 7
        demo.store.execute("DROP TABLE uncommitted")


def test_an_error_or_a_time_limit_stops_every_read(demo):
    with pytest.raises(CorpusdbError, match="nowhere"), alongside(demo.store) as reads:
        reads.begin(demo.store.value, ENDLESS)
        time.sleep(0.05)
        reads.begin(demo.store.value, "FROM nowhere")()
    with pytest.raises(Cancelled), Cancellation(seconds=0.1), alongside(demo.store) as reads:
        reads.begin(demo.store.value, ENDLESS)()
    assert len(demo.corpora())
