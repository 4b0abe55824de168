"""RE2's regexes as Java's.

The two differ in case folding, Unicode version, named classes, `&&`, `.` and `\\s`, which are all
ways to name a set of characters. So RE2 is asked what each set holds, and Java is given the list.
"""

import re
import sys
from functools import cache
from math import isqrt

from corpusdb.engine.connection import Connection, scratch, translated_errors

_TOKEN = re.compile(
    r"""(?xs)
      (?P<syntax> \(\?i\) | \(\?: | [()|*+?^$] | \{\d+(?:,\d*)?\} )
    | (?P<set> \[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\] | \\[pP]\{\w+\} | \\x\w\w | \\[A-Za-z] | \. )
    | \\?(?P<character> . )
    """
)
# Java's $ would also match before a final line separator.
_SYNTAX = {"(?i)": "", "^": r"\A", "$": r"\z"}

_Range = tuple[int, int]


def to_java(re2: str) -> str:
    r"""`(?i)` holds to the end, as it does in the compiler's regexes.

    >>> print(to_java("(?i)^i[[:digit:]&]+$"))
    \A[Ii][\x{26}0-9]+\z
    """
    # Java would accept some regexes that RE2 refuses, and give them a meaning of its own.
    _ask("SELECT regexp_matches('', $1)", re2)
    flags, parts = "", []
    for token in _TOKEN.finditer(re2):
        if token["syntax"]:
            flags = token[0] if token[0] == "(?i)" else flags
            parts.append(_SYNTAX.get(token[0], token[0]))
        elif token["set"] or (flags and token[0].lower() != token[0].upper()):
            parts.append(_java_set(f"{flags}(?:{token[0]})"))
        else:
            parts.append(escape(token["character"]))
    return "".join(parts)


def escape(text: str) -> str:
    return "".join(c if c.isascii() and c.isalnum() else rf"\x{{{ord(c):x}}}" for c in text)


@cache
def _java_set(re2: str) -> str:
    ranges = _ask(
        "SELECT unicode(run), unicode(run[-1]) "
        "FROM (SELECT unnest(regexp_extract_all(characters, $1)) AS run FROM unicode) ORDER BY 1",
        f"{re2}+",
    )
    if len(ranges) < 20:
        return _listed(ranges) if ranges else "(?:(?!))"
    # Java tries ranges one by one, and the letters are some 700 of them.
    size = isqrt(len(ranges))
    groups = [ranges[start : start + size] for start in range(0, len(ranges), size)]
    return f"[{''.join(f'[{_listed([(g[0][0], g[-1][1])])}&&{_listed(g)}]' for g in groups)}]"


def _listed(ranges: list[_Range]) -> str:
    spelled = ("-".join(escape(chr(end)) for end in dict.fromkeys(ends)) for ends in ranges)
    return f"[{''.join(spelled)}]"


def _ask(query: str, re2: str) -> list[_Range]:
    with translated_errors(), _unicode().cursor() as cursor:
        return cursor.execute(query, [re2]).fetchall()


@cache
def _unicode() -> Connection:
    """A database of one text, which has every character in order."""
    characters = "".join(map(chr, [*range(0xD800), *range(0xE000, sys.maxunicode + 1)]))
    connection = scratch()
    connection.execute("CREATE TABLE unicode AS SELECT $1 AS characters", [characters]).fetchall()
    return connection
