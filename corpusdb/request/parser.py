"""From the text of a request to its syntax tree."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import cache_from_source
from typing import cast

from lark import Lark, UnexpectedInput

from corpusdb.errors import RequestError
from corpusdb.request import syntax
from corpusdb.request.builder import Builder
from corpusdb.request.kinds import KINDS, WORDS
from corpusdb.request.mistakes import Mistake, describe, explain

MAX_REQUEST_CHARACTERS = 100_000


def parse_request(text: str) -> syntax.Request:
    return cast(syntax.Request, _parse(text, "request"))


def parse_condition(text: str) -> syntax.Condition:
    """A conclusion or a predictor: clauses, or `with` and `without` blocks."""
    return cast(syntax.Condition, _parse(text, "condition"))


def parse_key(text: str) -> syntax.Key:
    return cast(syntax.Key, _parse(text, "key"))


@lru_cache(maxsize=512)
def _parse(text: str, start: str) -> object:
    if len(text) > MAX_REQUEST_CHARACTERS:
        raise RequestError(
            f"The {start} is past the limit of {MAX_REQUEST_CHARACTERS:,} characters."
        )
    if re.search("[\0\ud800-\udfff]", text):
        raise RequestError(f"The {start} holds bytes that are not text.")
    text = unicodedata.normalize("NFC", text)
    try:
        return _parser().parse(text, start)
    except UnexpectedInput as error:
        raise describe(text, start, explain(text, error, _parser())) from None
    except Mistake as mistake:
        raise describe(text, start, mistake) from None


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("request.lark").read_text(encoding="utf-8")
    openings = " | ".join(
        f'"{opening}"' for opening, kind in KINDS.items() if kind.can_open and kind is not WORDS
    )
    return Lark(
        f"{grammar}\nKIND: {openings}",
        parser="lalr",
        start=["request", "condition", "key"],
        transformer=Builder(),
        # Building the tables takes a seventh of a quick command. They are kept with the bytecode.
        cache=cache_from_source(__file__).removesuffix("pyc") + "tables",
    )
