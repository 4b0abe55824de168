"""Counts that took long, kept so that turning a page does not count again."""

import time

from corpusdb.engine.corpora import all_corpora
from corpusdb.errors import collected, warn
from corpusdb.result import Result
from corpusdb.shell.vocabulary import file_state
from corpusdb.web.calls import Call
from corpusdb.web.workbench import bench

KEPT = 200
LONG_SECONDS = 0.1


def is_known(call: Call) -> bool:
    return _key(call) in bench().totals


def total(call: Call) -> Result:
    """Its result, with its warnings given again."""
    totals, key, started = bench().totals, _key(call), time.monotonic()
    if not (found := totals.get(key)):
        with collected() as warnings:
            found = call.run(), warnings
        if time.monotonic() - started > LONG_SECONDS:
            totals[key] = found
            for old in list(totals)[:-KEPT]:
                totals.pop(old, None)
    for message in found[1]:
        warn(message)
    return found[0]


def _key(call: Call) -> object:
    return call.line, file_state(store := bench().reader), tuple(all_corpora(store))
