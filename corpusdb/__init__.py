"""Treebanks, discourse corpora and the rules learned from them, in one DuckDB file."""

from typing import TYPE_CHECKING

from corpusdb.cancellation import Cancellation, Cancelled, TimedOut
from corpusdb.errors import CorpusdbError, CorpusdbWarning, FormatError, RequestError
from corpusdb.version import VERSION

if TYPE_CHECKING:
    from corpusdb.api import Database, connect

__version__ = VERSION
__all__ = [
    "Cancellation",
    "Cancelled",
    "CorpusdbError",
    "CorpusdbWarning",
    "Database",
    "FormatError",
    "RequestError",
    "TimedOut",
    "connect",
]


def __getattr__(name: str) -> object:
    # The command line lives in this package too, and must not pay for importing the API.
    if name in ("Database", "connect"):
        from corpusdb import api

        return getattr(api, name)
    raise AttributeError(f"module 'corpusdb' has no attribute {name!r}")
