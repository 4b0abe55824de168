import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and reference results."""
    folder = os.environ.get("CORPUSDB_TEST_DATA")
    if not folder:
        pytest.skip("CORPUSDB_TEST_DATA is not set")
    return Path(folder).resolve()
