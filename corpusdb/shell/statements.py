"""Where a statement ends, and the arguments of a dot command."""

import re
from typing import Literal, NamedTuple

from corpusdb.errors import CorpusdbError

Kind = Literal["sql", "request", "command"]

BLOCKS = ("pattern", "relation", "with", "without", "global")
# What hides braces inside a block: a string, a /regex/ or a comment.
GREW_TEXT = r'"(?:[^"\\]|\\.)*(?:"|\\?\Z)|[=>]\s*/(?:[^/\\\n]|\\.)+/|%[^\n]*'
# What hides a semicolon in SQL, apart from block comments, which nest.
SQL_TEXT = (
    r"(?<![\w$])[eE]'(?:[^'\\]|\\.|'')*(?:'|\\?\Z)|'[^']*(?:'|\Z)|\"[^\"]*(?:\"|\Z)"
    r"|(?<![\w$])(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?:(?P=tag)|\Z)|--[^\n]*"
)
_GAP = r"(?:\s|%[^\n]*+)*+"
_KEYWORD = f"(?:{'|'.join(BLOCKS)})"
_BLOCK = re.compile(rf"({_KEYWORD}){_GAP}\{{")
_NEXT_BLOCK = re.compile(rf"{_GAP}({_KEYWORD}){_GAP}\{{")
_UNDECIDED = re.compile(rf"{_GAP}(?:{_KEYWORD}{_GAP})?\Z")
_GREW = re.compile(rf"{GREW_TEXT}|[{{}}]", re.S)
_SQL = re.compile(rf"{SQL_TEXT}|/\*|;", re.S)
_FILLER = re.compile(r"(?:[\s;]|(?:--|%|#)[^\n]*+)*+")
_COMMAND = re.compile(r"\.|corpusdb[ \t]|(?:help|quit|exit)[ \t;]*(?:\n|\Z)")
_SPACE = re.compile(r"(?:[^\S\n]|\\\r?\n)*")
_WORD = re.compile(r"""(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+""", re.S)
# Backslashes are part of a Windows path, even at its end.
_DRIVE = r"(?:[A-Za-z]:|\.\.?|~|\\\\[\w.$-]+)\\"
_WINDOWS_PATH = re.compile(rf"""(?:--[\w-]+=)?(?:{_DRIVE}[^\s'"]*|"{_DRIVE}[^"\n]*")(?![^\s;])""")
# Elsewhere they escape only what would otherwise end or begin something.
_QUOTED = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|\\([\s'"\\;%{}])""", re.S)


class Statement(NamedTuple):
    kind: Kind
    text: str
    start: int


def split(text: str, *, patient: bool = False) -> tuple[list[Statement], Statement | None]:
    """The finished statements, and the one that has only begun.

    If `patient`, a request is unfinished until what follows shows that it has no more blocks.

    >>> [s.text for s in split("select ';'; pattern { X }\\nwithout { X -> Y }\\n.tables")[0]]
    ["select ';';", 'pattern { X }\\nwithout { X -> Y }', '.tables']
    """
    finished: list[Statement] = []
    position = 0
    while True:
        position = _after(_FILLER, text, position)
        if position == len(text):
            return finished, None
        if text.startswith("/*", position) and (end := _comment_end(text, position)):
            position = end
            continue
        kind = kind_of(text, position)
        end = _sql_end(text, position) if kind == "sql" else _scan(text, position, patient)[1]
        if end is None:
            return finished, Statement(kind, text[position:], position)
        finished.append(Statement(kind, text[position:end].rstrip(), position))
        position = end


def kind_of(text: str, position: int = 0) -> Kind:
    if _COMMAND.match(text, position):
        return "command"
    return "request" if _BLOCK.match(text, position) else "sql"


def begins_filter(text: str) -> bool:
    """Whether the text opens a block that narrows a request and cannot stand alone."""
    block = _NEXT_BLOCK.match(text)
    return block is not None and block[1] in ("with", "without")


def arguments(text: str) -> list[str]:
    """Words as a POSIX shell splits them, except that blocks in braces need no quotes,
    and that the backslashes of a Windows path stay.

    >>> arguments(".count pattern { X [lemma=\\"l'\\"] } --by 'X -> Y';")
    ['.count', 'pattern { X [lemma="l\\'"] }', '--by', 'X -> Y']
    >>> arguments("corpusdb count x --by S#V  # pasted from a page"), arguments(".find #")
    (['corpusdb', 'count', 'x', '--by', 'S#V'], ['.find', '#'])
    """
    found, end = _scan(text, 0, patient=False)
    if end is None:
        raise CorpusdbError("A quotation mark or a brace is not closed.")
    return found


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _scan(text: str, position: int, patient: bool) -> tuple[list[str], int | None]:
    """The arguments up to the end of the line, and that end if they are complete."""
    found: list[str] = []
    # After a dot, # may be a word to search for.
    endings = "\n;%#" if text.startswith("corpusdb", position) else "\n;%"
    while True:
        start = position = _after(_SPACE, text, position)
        if position == len(text):
            return found, None if text.endswith(("\\\n", "\\\r\n")) else position
        if text[position] in endings:
            return found, position
        if text[position] == "{" or _BLOCK.match(text, position):
            end = _request_end(text, position)
            if end is None or (patient and _UNDECIDED.match(text, end)):
                return found, None
            found.append(text[start:end])
            position = end
        elif path := _WINDOWS_PATH.match(text, position):
            found.append(path[0].removesuffix(";").replace('"', ""))
            position = path.end() - path[0].endswith(";")
        elif word := _WORD.match(text, position):
            position = word.end() - (word[0].endswith(";") and not word[0].endswith("\\;"))
            found.append(_QUOTED.sub(_unquoted, text[start:position].removesuffix("\\\n")))
        else:
            return found, None


def _unquoted(found: re.Match[str]) -> str:
    single, double, escaped = found.groups()
    return re.sub(r'\\(["\\])', r"\1", double) if double else single or escaped or ""


def _request_end(text: str, position: int) -> int | None:
    """The end of a run of blocks. A second `pattern` on a new line starts another request."""
    has_pattern = False
    while True:
        if block := _NEXT_BLOCK.match(text, position):
            has_pattern |= block[1] in ("pattern", "relation")
        end = _brace_end(text, position)
        following = _NEXT_BLOCK.match(text, end) if end else None
        if end is None or following is None:
            return end
        is_new = following[1] in ("pattern", "relation") and "\n" in text[end : following.start(1)]
        if is_new and has_pattern:
            return end
        position = end


def _brace_end(text: str, position: int) -> int | None:
    depth = 0
    for token in _GREW.finditer(text, position):
        depth += (token[0] == "{") - (token[0] == "}")
        if token[0] == "}" and depth <= 0:
            return token.end()
    return None


def _sql_end(text: str, position: int) -> int | None:
    while token := _SQL.search(text, position):
        if token[0] == ";":
            return token.end()
        end = _comment_end(text, token.start()) if token[0] == "/*" else token.end()
        if end is None:
            break
        position = end
    return None


def _comment_end(text: str, position: int) -> int | None:
    depth = 0
    for token in re.compile(r"/\*|\*/").finditer(text, position):
        depth += 1 if token[0] == "/*" else -1
        if not depth:
            return token.end()
    return None
