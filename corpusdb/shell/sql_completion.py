"""What can come next in SQL."""

import re

from corpusdb.shell.statements import SQL_TEXT
from corpusdb.shell.suggestions import Suggestion, offer, tail
from corpusdb.shell.vocabulary import Vocabulary

SQL_WORDS = """
    select from where group order by all having qualify limit offset join left right full inner
    cross anti semi on using as and or not in is null like ilike glob between exists distinct case
    when then else end with recursive union except intersect asc desc over partition filter window
    true false cast create temporary temp table view macro replace insert into values update set
    delete drop alter copy to describe summarize explain analyze pivot unpivot exclude sample
    begin commit rollback
""".split()  # noqa: SIM905
_FUNCTIONS = """
    count sum avg min max median round length lower upper list string_agg unnest coalesce feature
    regexp_matches full_match row_number
""".split()  # noqa: SIM905
# Columns of the tables whose values the inventory lists.
_LISTED = {
    "upos": ("node", "upos"),
    "xpos": ("node", "xpos"),
    "deprel": ("edge", "label"),
    "label": ("edge", "label"),
    "rel": ("edge", "1"),
    "subrel": ("edge", "2"),
    "deep": ("edge", "deep"),
}


def complete_sql(text: str, after: str, vocabulary: Vocabulary) -> list[Suggestion]:
    # With a letter added, a string or a comment that is still open reaches the end.
    for hidden in re.finditer(SQL_TEXT, f"{text}x", re.S):
        if hidden.end() > len(text):
            is_string = hidden[0].startswith("'")
            return _string(text[: hidden.start()], hidden[0][1:-1], vocabulary) if is_string else []
    typed = tail(r"\w*", text)
    head = text[: len(text) - len(typed)]
    if not typed and head.endswith(tuple("'\")]*")):
        return []
    known = {name.lower(): columns for name, columns in vocabulary.tables.items()}
    tables = [(_identifier(name), "table") for name in vocabulary.tables]
    if re.search(r"\b(?:from|join|into|update|table|view|describe|summarize)\s+$", head, re.I):
        return offer(typed, tables)
    used: dict[str, list[str]] = {}
    mention = r'(?:\b(?:from|join|update|into)\s|,)\s*"?(\w+)"?(?=(?:\s+(?:as\s+)?(\w+))?)'
    for table, alias in re.findall(mention, f"{text}{after}".lower()):
        if table in known:
            used[table] = used[alias or table] = known[table]
    if owner := re.search(r"(\w+)\.$", head):
        columns = used.get(owner[1].lower()) or known.get(owner[1].lower(), [])
        return offer(typed, map(_identifier, columns))
    words = [word.upper() if typed.isupper() else word for word in (*SQL_WORDS, *_FUNCTIONS)]
    if not head.strip():
        return offer(typed, [*words, "pattern {", "without {", "global {"])
    sources = used.values() or [known.get("tokens", []), *known.values()]
    found = [(_identifier(column), "column") for columns in sources for column in columns]
    return offer(typed, [*found, *words, *tables])


def _identifier(name: str) -> str:
    is_bare = re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in SQL_WORDS
    return name if is_bare else '"' + name.replace('"', '""') + '"'


def _string(head: str, typed: str, vocabulary: Vocabulary) -> list[Suggestion]:
    """Inside a string literal, from what it is compared with."""
    compared = r"\s*(?:=|<>|!=|\b(?:not\s+)?in\s*\((?:\s*'[^']*'\s*,)*)\s*$"
    found: list[tuple[str, int]] = []
    names: list[str] = []
    if re.search(r"(?:feats|misc)\s*\[$|feature\([\w.]+,\s*$", head, re.I):
        names = [name for name in vocabulary.names("node") if name not in _LISTED]
    elif re.search(r"metadata\s*\[$", head, re.I):
        names = vocabulary.names("meta")
    elif feature := re.search(rf"'(\w+)'\s*[\])]{compared}", head, re.I):
        found = vocabulary.values("node", feature[1]) or vocabulary.values("meta", feature[1])
    elif column := re.search(rf"(\w+){compared}", head, re.I):
        name = column[1].lower()
        names = {"corpus": vocabulary.corpora, "study": vocabulary.studies}.get(name, [])
        found = vocabulary.values(*_LISTED.get(name.rpartition("_")[2], ("", "")))
    choices = [*((name, "") for name in names), *((value, f"{n:,}") for value, n in found)]
    closed = [(value.replace("'", "''") + "'", about) for value, about in choices]
    return offer(typed, closed, anywhere=bool(names))
