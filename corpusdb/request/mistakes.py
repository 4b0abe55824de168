"""Syntax errors that point at their column and say what was expected."""

import re

from lark import Lark, UnexpectedInput, UnexpectedToken

from corpusdb.errors import RequestError

_WORDS = {
    "NAME": "a name",
    "FEATURE": "a feature",
    "LABEL": "a label",
    "NUMBER": "a number",
    "KEY": "a name",
    "FRAME": "a name",
    "STRING": "a quoted value",
    "STR_REGEX": "a regex",
    "PERL_REGEX": "a regex",
    "OP": "an operator",
    "SIGN": "+ or -",
    "$END": "the end",
    "<END-OF-FILE>": "the end",
}


class Mistake(Exception):
    def __init__(self, offset: int | None, cause: str) -> None:
        self.offset, self.cause = offset or 0, cause


def explain(text: str, error: UnexpectedInput, parser: Lark) -> Mistake:
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    offset = len(text.rstrip()) if at_end else error.pos_in_stream or 0
    names = error.interactive_parser.accepts()
    expected = sorted(
        {_WORDS.get(name) or f"'{parser.get_terminal(name).pattern.value}'" for name in names}
    )
    listed = ", ".join(expected[:-1]) + " or " * (len(expected) > 1) + expected[-1]
    return Mistake(offset, f"expected {listed}{_hint(text[:offset], text[offset:])}")


def describe(text: str, what: str, mistake: Mistake) -> RequestError:
    before = text[: mistake.offset].split("\n")
    line, column = len(before), len(before[-1]) + 1
    start = max(0, column - 70)
    excerpt = text.split("\n")[line - 1][start : start + 100].replace("\t", " ")
    return RequestError(
        f"Syntax error in the {what} at line {line}, column {column}: {mistake.cause}.\n"
        f"  {excerpt}\n  {' ' * (column - 1 - start)}^"
    )


def _hint(before: str, rest: str) -> str:
    if rest[:1] in ("“", "”", "«", "'"):
        return '. Values go in straight double quotes: "…"'
    if rest[:1].isalpha() and not rest[0].isascii():
        return ". Put a value with accents or other scripts in double quotes"
    if re.match(r"\[\w+\]", rest) and before[-1:].isalpha():
        return ". A layered feature is spelled Number__psor"
    if not before.strip() and "{" not in rest and "[" in rest:
        return ". Clauses go inside pattern { … }"
    if not rest.strip() and (name := before.strip()).isidentifier():
        return f". Say whose it is: meta.{name} for a sentence's, or X.{name} for the node X's"
    return ""
