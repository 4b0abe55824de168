"""Every request that the real Grew was asked."""

import json
import os
from pathlib import Path

import pytest

from corpusdb import RequestError

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

_FILES = Path(os.environ.get("CORPUSDB_TEST_DATA", "-")).glob("reference/grew_counts*.jsonl")
RECORDS = [json.loads(line) for f in sorted(_FILES) for line in f.read_text("utf-8").splitlines()]
for _record in RECORDS:
    # Grew counts these once or twice by the nodes' names. We always count them once.
    if _record["id"] in ("quirk-07", "quirk-08"):
        _record["plain_count"] = next(r["count"] for r in RECORDS if r["id"] == "quirk-08")


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["id"])
def test_counts_are_those_of_grew(treebanks, record):
    def count(**options):
        return treebanks.count(record["request"], corpus=record["corpus"], **options)

    if record.get("error"):
        with pytest.raises(RequestError):
            count(by=record.get("key"))
        return
    expected = record.get("plain_count", record["count"])
    assert count(enhanced=True)["count"].item() == expected
    if "basic_count" in record or record["corpus"] == "SUD_French-GSD":
        assert count()["count"].item() == record.get("basic_count", expected)
    if key := record.get("key"):
        for enhanced in {True, record["corpus"] != "SUD_French-GSD"}:
            found = count(enhanced=enhanced, by=[key])
            assert (
                dict(zip(map(str, found[key]), found["count"], strict=True)) == record["clusters"]
            )
