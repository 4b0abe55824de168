"""Which column of a table says what a row is about, and which key of the sentences it is."""

import re
from collections.abc import Collection, Mapping, Sequence

from corpusdb.corpus.attached import attached_to, basis_values
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.formats.languages import language_code
from corpusdb.formats.sheet import Sheet
from corpusdb.formats.source import Source
from corpusdb.request.printer import key_text
from corpusdb.request.syntax import META, Combined, Feature

Join = dict[str, str]
"""From each column that identifies a row to the key that sentences have for it."""

_OTHER_NAMES = {"doc": "document", "newdoc": "document", "filename": "file", "file_name": "file"}
_IMPLIED = ("document", "sent_id", "file", "corpus", "language", "split")


def basis_of(keys: Collection[str]) -> str:
    # Only a document's first sentence has `# newdoc id`.
    names = ("document" if key.startswith("newdoc") else key for key in keys)
    first, *others = parts = tuple(Feature(META, (name,)) for name in names)
    return key_text(Combined(",", parts) if others else first)


def sentence_keys(store: Store, corpus: Corpus) -> list[str]:
    """What a table can join on. Its own keys come first, then those attached."""
    stated = store.column(
        f"SELECT DISTINCT name FROM inventory WHERE corpus = {literal(corpus.name)} "
        "AND kind = 'meta' AND name NOT IN ('text', 'newdoc id') ORDER BY 1"
    )
    return list(dict.fromkeys([*_IMPLIED, *stated]))


def named_join(source: Source, sheet: Sheet, by: Sequence[str], keys: Sequence[str]) -> Join:
    """Each of `by` is COLUMN=KEY, or one name that stands for both."""
    join, columns = {}, column_names(sheet)
    for item in by:
        column, _, key = (part.strip() for part in item.partition("="))
        key = (key or column).removeprefix(f"{META}.")
        column = column.removeprefix(f"{META}.")
        found = [c for c in columns if plain_name(c) == plain_name(column)] or _namesakes(
            column, columns
        )
        if not found:
            raise CorpusdbError(
                f"{source.name} has no column {column}. It has {', '.join(filter(None, columns))}. "
                "Write `--by COLUMN=KEY`."
            )
        if not (known := [key] if key in keys else _namesakes(key, keys)):
            hint = nearest(key, keys) or f" They have {', '.join(keys[:20])}."
            raise CorpusdbError(f"The sentences have no {key}.{hint} Write `--by COLUMN=KEY`.")
        join[found[0]] = known[0]
    return join


def likely_join(store: Store, corpus: Corpus, sheet: Sheet) -> Join | None:
    """By the names of columns, else by the values of the first. None if nothing is sure."""
    keys, columns = sentence_keys(store, corpus), list(filter(None, column_names(sheet)))

    def shared(column: str, key: str) -> int:
        found = basis_values(store, corpus, basis_of([key]))
        return len(found.keys() & row_ids(sheet, {column: key}))

    # A column that was attached before has a namesake now, but it identifies nothing.
    from_tables = {key.name for key in attached_to(store, corpus.name) if key.lookup}
    join: Join = {}
    for column in columns:
        # A speaker's language is not the corpus's.
        usable = [k for k in keys if column == columns[0] or k not in (*from_tables, "language")]
        if key := next((k for k in _namesakes(column, usable) if shared(column, k)), None):
            join[column] = key
            if column != columns[0] and key in ("corpus", "split"):
                continue
            # Speakers who are numbered within each document need both columns.
            for tried in ({column: key}, join):
                if _tells_rows_apart(sheet, tried):
                    return tried
    if join and (columns[0] in join or set(join.values()) - {"corpus", "split"}):
        return join
    # 1, 2, 3 would fit many a key by chance.
    if all(row.get(columns[0], "").isdigit() for _, row in sheet.rows):
        return None
    fitting = [key for key in keys if key != "language" and shared(columns[0], key)]
    return {columns[0]: fitting[0]} if len(fitting) == 1 else None


def column_names(sheet: Sheet) -> list[str]:
    return list(dict.fromkeys(name for _, row in sheet.rows for name in row))


def row_ids(sheet: Sheet, join: Mapping[str, str]) -> list[str]:
    """As the join's basis spells them. A row that lacks a part has none."""
    ids = []
    for _, row in sheet.rows:
        parts = [_as_stored(row.get(column, ""), key) for column, key in join.items()]
        ids.append("" if not all(parts) else f"({','.join(parts)})" if parts[1:] else parts[0])
    return ids


def plain_name(name: str) -> str:
    """
    >>> plain_name("Age (years)")
    'age_years'
    """
    return re.sub(r"[\s_!-/:-@\[-^`{-~]+", "_", name.lower()).strip("_")


def _as_stored(cell: str, key: str) -> str:
    if key == "language":
        return language_code(cell) or cell
    return cell.removesuffix(".gz") if key == "file" else cell


def _tells_rows_apart(sheet: Sheet, join: Join) -> bool:
    rows = {
        (id, *(cell for name, cell in row.items() if name))
        for id, (_, row) in zip(row_ids(sheet, join), sheet.rows, strict=True)
        if id
    }
    return len({row[0] for row in rows}) == len(rows)


def _namesakes(name: str, names: Sequence[str]) -> list[str]:
    def core(text: str) -> str:
        plain = re.sub(r"_?id$", "", plain_name(text)) or "id"
        return _OTHER_NAMES.get(plain, plain)

    found = (each for each in names if core(each) == core(name))
    return sorted(found, key=lambda each: plain_name(each) != plain_name(name))
