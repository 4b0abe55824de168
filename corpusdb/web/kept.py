"""Answers that took long, kept so that turning a page or going back does not ask again."""

import time
from collections.abc import Callable
from typing import TypeVar, cast

from corpusdb.engine.corpora import all_corpora
from corpusdb.errors import collected, warn
from corpusdb.shell.vocabulary import file_state
from corpusdb.web.calls import Call
from corpusdb.web.workbench import bench

T = TypeVar("T")

MOST_ANSWERS = 50
MOST_ROWS = 20_000
LONG_SECONDS = 0.1


def is_kept(call: Call) -> bool:
    return _key(call) in bench().answers


def answer(call: Call, work: Callable[[], T], rows: Callable[[T], int]) -> T:
    """What `work` gives for this call, with its warnings, until the database changes."""
    answers, key, started = bench().answers, _key(call), time.monotonic()
    if not (found := answers.get(key)):
        with collected() as warnings:
            found = (value := work()), warnings
        if time.monotonic() - started > LONG_SECONDS and rows(value) <= MOST_ROWS:
            answers[key] = found
            for old in list(answers)[:-MOST_ANSWERS]:
                answers.pop(old, None)
    for message in found[1]:
        warn(message)
    return cast(T, found[0])


def _key(call: Call) -> object:
    return call.line, file_state(store := bench().reader), tuple(all_corpora(store))
