"""Colours for what is being typed."""

import re
from collections.abc import Callable

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from corpusdb.shell.sql_completion import SQL_WORDS
from corpusdb.shell.statements import BLOCKS, SQL_TEXT, split

# The terminal's own sixteen colours suit its background, dark or light.
STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "corpus": "ansicyan",
        "keyword": "ansiblue bold",
        "string": "ansigreen",
        "number": "ansimagenta",
        "comment": "ansibrightblack italic",
        "edge": "ansiyellow",
        "option": "ansicyan",
        "auto-suggestion": "ansibrightblack",
    }
)
_SQL = re.compile(
    rf"(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z))|(?P<string>{SQL_TEXT})"
    rf"|(?P<keyword>\b(?:{'|'.join(SQL_WORDS)})\b)|(?P<number>\b\d+(?:\.\d+)?\b)",
    re.S | re.I,
)
_REQUEST = re.compile(
    rf"(?P<keyword>\A\.[\w-]*|\b(?:{'|'.join(BLOCKS)})(?=\s*\{{))|(?P<comment>%[^\n]*)"
    r"|(?P<option>(?<=\s)--[\w-]+)|(?P<edge>-\[[^\]]*\]->|->>?|<<|>>)"
    r'|(?P<string>(?:\bre)?"(?:[^"\\]|\\.)*"?|(?<=[=|])[\w:@]+)',
    re.S,
)


class Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        text, position = document.text, 0
        fragments: StyleAndTextTuples = []
        finished, begun = split(text)
        for kind, statement, start in [*finished, begun] if begun else finished:
            for token in (_SQL if kind == "sql" else _REQUEST).finditer(statement):
                fragments.append(("", text[position : start + token.start()]))
                fragments.append((f"class:{token.lastgroup}", token[0]))
                position = start + token.end()
        lines = list(split_lines([*fragments, ("", text[position:])]))
        return lambda number: lines[number] if number < len(lines) else []
