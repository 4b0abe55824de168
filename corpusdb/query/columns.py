"""The columns of a list of matches: any key, under any name, and what only a list can show."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

from sqlglot import exp, parse_one

from corpusdb.commands import Names, Option
from corpusdb.engine.corpora import as_list
from corpusdb.engine.text import script
from corpusdb.errors import CorpusdbError
from corpusdb.query.question import parse_any_key
from corpusdb.request.compiler import Match
from corpusdb.request.syntax import META, Key

Columns = Annotated[
    Names,
    Option("KEYS", "Columns to add, such as verb=V.lemma,S.deprel,text(S).", aliases=("--column",)),
]

_NODE = r"[A-Za-z_][\w'$-]*"
_FIELD = re.compile(rf"(?!{META}\.)({_NODE})\.(id|head|deprel|deps|feats|misc)")
_TEXT = re.compile(rf"text\s*\(\s*(?!{META}\b)({_NODE})\s*\)")
_NAMED = re.compile(r"(\w[\w -]*?)\s*=\s*(.+)", re.DOTALL)


@dataclass(frozen=True)
class Field:
    """A CoNLL-U column of a node, the `text` of its subtree, or a sentence's own column."""

    node: str
    name: str


Column = Key | Field


def parse_columns(columns: Names) -> dict[str, Column]:
    """Given one by one or joined by commas, each perhaps after a name and `=`.

    >>> list(parse_columns("verb=X.lemma,length(X,Y),X.Number=Y.Number"))
    ['verb', 'length(X,Y)', 'X.Number=Y.Number']
    """
    found: dict[str, Column] = {}
    for item in filter(None, (item.strip() for text in as_list(columns) for item in _items(text))):
        name, text = named.groups() if (named := _NAMED.fullmatch(item)) else (item, item)
        if found.setdefault(name, column := _column(text)) != column:
            raise CorpusdbError(f"Two columns are called {name}.")
    return found


def keys_among(columns: Mapping[str, Column] | None) -> list[Key]:
    return [column for column in (columns or {}).values() if not isinstance(column, Field)]


def column_value(match: Match, column: Column) -> exp.Expr:
    if not isinstance(column, Field):
        return match.value(column)
    node = match.sentences() if column.node == META else match.word(column.node)
    if column.name != "text":
        return node[column.name]
    query = parse_one(script("subtree_text.sql"), read="duckdb")
    for placeholder in list(query.find_all(exp.Placeholder)):
        placeholder.replace(node[placeholder.name])
    return exp.Subquery(this=query)


def _column(text: str) -> Column:
    if field := _FIELD.fullmatch(text):
        return Field(field[1], field[2])
    if subtree := _TEXT.fullmatch(text):
        return Field(subtree[1], "text")
    return parse_any_key(text)


def _items(text: str) -> Iterator[str]:
    item, depth = "", 0
    for character in re.findall(r'"(?:[^"\\]|\\.)*"|.', text, re.DOTALL):
        depth += (character in "([{") - (character in ")]}")
        if character == "," and not depth:
            yield item
            item = ""
        else:
            item += character
    yield item
