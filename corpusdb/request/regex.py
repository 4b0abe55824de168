"""Grew's two regex syntaxes, rewritten for RE2 and for letters of any script."""

import re
from collections.abc import Iterator
from operator import itemgetter

from corpusdb.errors import RequestError
from corpusdb.request.syntax import Regex

LETTER = r"\p{L}\p{M}\p{N}_"
# RE2's \b knows only ASCII, so the value gets this mark at each edge of a word instead.
WORD_EDGE = "\x01"

_SHORTHANDS = {"w": LETTER, "d": "0-9", "s": r"\s\p{Z}", "n": r"\n", "t": r"\t", "r": r"\r"}
_NAMED_SETS = {
    "alpha": r"\p{L}\p{M}",
    "alnum": r"\p{L}\p{M}\p{N}",
    "upper": r"\p{Lu}",
    "lower": r"\p{Ll}",
    "word": LETTER,
    "punct": r"[:punct:]\p{P}",
    **{name: f"[:{name}:]" for name in "ascii blank cntrl digit graph print space xdigit".split()},  # noqa: SIM905
}
_STR_TOKEN = re.compile(r"\[\^?\]?[^\]]*\]|\\.|.", re.DOTALL)
_PERL_TOKEN = re.compile(
    r"\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]|\(\?.?|\{\d+(?:,\d*)?\}\??|[*+?]\??|\\x\w\w|\\.|.",
    re.DOTALL,
)
_SET_ITEM = re.compile(r"\[:\w+:\]|\\x\w\w|\\.|.", re.DOTALL)

# What a token becomes: one character of the value, or syntax around such characters.
_Piece = tuple[bool, str]


def from_str(source: str) -> Regex:
    r"""OCaml's Str syntax, as in `re"..."`.

    >>> print(from_str(r"\(a\|b\)+|").re2)
    (?:a|b)+\|
    """
    return _assemble(list(_str_pieces(source)), source, "")


def from_perl(source: str, ignore_case: bool = False) -> Regex:
    """Perl's syntax, as in `/.../`."""
    return _assemble(list(_perl_pieces(source)), source, "(?i)" if ignore_case else "")


def misread_signs(spelling: str) -> list[str]:
    r"""What Perl's syntax would act on, but is plain text in `re"..."`.

    >>> misread_signs(r're"(sing|dance)[|]\(s\|d\)"')
    ['(', '|']
    """
    tokens = _STR_TOKEN.findall(spelling[3:-1]) if spelling.startswith("re") else []
    is_group = "(" in tokens and ")" in tokens
    signs = ["("] * is_group + ["|", r"\d", r"\w", r"\s"]
    return [sign for sign in signs if sign in tokens]


def escape(text: str) -> str:
    return "".join(f"\\{c}" if c in r"\.+*?()|[]{}^$-&" else c for c in text)


def _str_pieces(source: str) -> Iterator[_Piece]:
    previous = r"\("
    for token in map(itemgetter(0), _STR_TOKEN.finditer(source)):
        if token in (r"\(", r"\)", r"\|", r"\b"):
            yield False, {r"\(": "(?:", r"\b": WORD_EDGE}.get(token, token[1])
        elif token in "*+?" and previous not in (r"\(", r"\|"):
            # Str has no lazy quantifiers: a second one repeats the first.
            yield False, token if previous not in "*+?" else f"\0{token}"
        elif token in "^$":
            yield False, token
        elif token == "[":
            raise _invalid(source, "a [ is never closed")
        elif token[0] == "[":
            negated, items = token[1] == "^", token[1:-1].removeprefix("^")
            yield True, f"[{'^' * negated}{''.join(c if c == '-' else escape(c) for c in items)}]"
        else:
            _refuse_back_reference(source, token)
            yield True, token if token == "." else escape(token[-1])
        previous = token


def _perl_pieces(source: str) -> Iterator[_Piece]:
    for token in map(itemgetter(0), _PERL_TOKEN.finditer(source)):
        if token in ("(", "(?:"):
            yield False, "(?:"
        elif token.startswith("(?"):
            raise _invalid(source, "lookarounds and inline flags are not supported; for case, /…/i")
        elif token[0] in "*+?)|^$" or (token[0] == "{" and len(token) > 1):
            yield False, token
        elif token == r"\b":
            yield False, WORD_EDGE
        elif token in (r"\A", r"\z", r"\Z"):
            yield False, "^" if token == r"\A" else "$"
        elif token == "[":
            raise _invalid(source, "a [ is never closed")
        elif token[0] == "[":
            yield True, _perl_set(source, token)
        elif token in (r"\W", r"\D", r"\S"):
            yield True, f"[^{_SHORTHANDS[token[1].lower()]}]"
        elif token[0] == "\\" and token[1:] in _SHORTHANDS:
            yield True, f"[{_SHORTHANDS[token[1]]}]"
        else:
            yield True, token if token == "." else _perl_character(source, token)


def _perl_set(source: str, token: str) -> str:
    negated, body = token[1] == "^", ""
    for item in _SET_ITEM.findall(token[1:-1].removeprefix("^")):
        if item.startswith("[:"):
            if item[2:-2] not in _NAMED_SETS:
                raise _invalid(source, f"{item} is not a character class")
            body += _NAMED_SETS[item[2:-2]]
        elif item[0] == "\\" and item[1:] in _SHORTHANDS:
            body += _SHORTHANDS[item[1]]
        elif item == r"\W":
            body += r"\p{P}\p{S}\p{Z}\p{C}"
        else:
            body += item if item in ("-", r"\D", r"\S") else _perl_character(source, item)
    return f"[{'^' * negated}{body}]"


def _perl_character(source: str, token: str) -> str:
    _refuse_back_reference(source, token)
    if re.fullmatch(r"\\x[0-9a-fA-F]{2}", token):
        return str(token)
    if re.match(r"\\[A-Za-z0-9]", token):
        raise _invalid(source, f"{token} is not supported")
    return escape(token[-1])


def _refuse_back_reference(source: str, token: str) -> None:
    if re.fullmatch(r"\\[1-9]", token):
        raise _invalid(source, "back-references are not supported by DuckDB's regex engine, RE2")


def _assemble(pieces: list[_Piece], source: str, flags: str) -> Regex:
    marks_words = (False, WORD_EDGE) in pieces
    parts: list[str] = []
    for is_character, text in pieces:
        if text[0] == "\0":
            parts[-1] = text[1] if parts[-1] == text[1] else "*"
        elif marks_words and is_character:
            character = re.sub(r"^\[\^-?", lambda m: m[0].replace("-", r"\-") + WORD_EDGE, text)
            character = f"[^{WORD_EDGE}]" if text == "." else character
            parts.append(f"(?:{WORD_EDGE}?{character})")
        elif marks_words and text == "$":
            parts.append(f"{WORD_EDGE}?$")
        else:
            parts.append(text)
    body = "".join(parts)
    _check(body, source)
    return Regex(flags + (f"(?:{body}){WORD_EDGE}?" if marks_words else body), marks_words)


def _check(re2: str, source: str) -> None:
    """Python's parser finds the same mistakes as RE2's, before any query runs."""
    try:
        re.compile(re.sub(r"\\\\|\\p\{\w+\}|\[:\w+:\]|--+|~", _stand_in, re2))
    except (re.error, OverflowError, RecursionError) as error:
        raise _invalid(source, getattr(error, "msg", str(error))) from None


def _stand_in(found: re.Match[str]) -> str:
    """For what Python lacks, and for the doubled signs that it warns of inside a set."""
    return {"\\\\": found[0], "~": r"\x7e"}.get(found[0]) or (
        "-" + r"\-" * (len(found[0]) - 1) if found[0][0] == "-" else "a-a"
    )


def _invalid(source: str, cause: str) -> RequestError:
    return RequestError(f"The regex {source[:200]} cannot be run: {cause}.")
