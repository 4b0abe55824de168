"""Every request that the real Grew was asked."""

import json
import os
from pathlib import Path

import pytest

from corpusdb import RequestError

pytestmark = pytest.mark.filterwarnings("ignore::corpusdb.CorpusdbWarning")

_FILE = Path(os.environ.get("CORPUSDB_TEST_DATA", "-")) / "reference" / "grew_counts.jsonl"
RECORDS = list(map(json.loads, _FILE.read_text("utf-8").splitlines())) if _FILE.exists() else []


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
