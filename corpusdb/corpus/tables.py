"""A user's CSV about languages, as a table that joins to `corpora` on `language`."""

import os
import re
from collections.abc import Collection, Sequence
from typing import Any
from unicodedata import normalize

from corpusdb.engine.store import Store
from corpusdb.engine.text import identifier, literal
from corpusdb.errors import CorpusdbError, FormatError, warn
from corpusdb.formats.languages import language_code
from corpusdb.formats.sheet import read_sheet
from corpusdb.formats.source import Source, checksum
from corpusdb.result import Result

Record = dict[str, Any]
# Columns that may name the language, the surest first.
KEYS = (
    *("iso639_3", "iso_639_3", "iso639p3code", "iso_code", "iso", "language_code", "code"),
    *("language", "lang", "language_name", "name"),
)
_COMMENT = "Loaded by corpusdb from a file with the checksum "
# A leading zero marks an identifier, such as 007.
_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]{0,17})(\.[0-9]+)?([eE][+-][0-9]{1,2})?")
_GROUPED = re.compile(r"-?(0|[1-9][0-9]{0,2}(\.[0-9]{3})?)")
_DIGIT_GAP = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "?", "-")


def is_table(path: object) -> bool:
    is_path = isinstance(path, str | os.PathLike)
    return is_path and Source.of_path(str(path)).suffix in (".csv", ".tsv")


def load_tables(store: Store, paths: Sequence[Any], name: str | None, replace: bool) -> Result:
    if not all(map(is_table, paths)):
        raise CorpusdbError("Load tables and corpora in separate commands.")
    if name is not None and (len(paths) > 1 or not name.strip()):
        raise CorpusdbError("--name gives one name to one table.")
    rows, notes = [], []
    with store.writing(create=True):
        languages = set(store.column("SELECT language FROM corpora WHERE language IS NOT NULL"))
        for path in paths:
            source = Source.of_path(os.path.expanduser(path))
            table, records = name or table_name(source), read_table(source, languages)
            if not _write(store, table, records, _COMMENT + checksum([source]), replace):
                notes.append(f"{table} is loaded already, from the same file.")
            listed = {record["language"] for record in records} - {None}
            rows.append([table, len(records), len(listed), ", ".join(records[0])])
            if absent := sorted(languages - listed):
                notes.append(f"{table} has no row for {', '.join(absent)}.")
    return Result(["table", "rows", "languages", "columns"], rows, notes)


def table_name(source: Source) -> str:
    return re.sub(r"\W+", "_", source.stem).strip("_").lower() or "languages"


def read_table(source: Source, languages: Collection[str]) -> list[Record]:
    """The rows, with `language` first. The column that names most of `languages` gives it."""
    rows = _read_rows(source)
    # R and pandas write a first column with no name.
    columns = list(dict.fromkeys(name for _, row in rows for name in row if name or row[name]))

    def codes(key: str) -> list[str | None]:
        cells = [row.get(key, "") for _, row in rows]
        return [cell if cell in languages else language_code(cell) for cell in cells]

    options = [codes(key) for key in KEYS if key in columns]
    options.sort(key=lambda found: -len(set(found).intersection(languages)))
    typed = {"language": [next(filter(None, row), None) for row in zip(*options, strict=True)]}
    for column in columns:
        cells = [row.get(column) or None for _, row in rows]
        if column == "language" and cells == typed["language"]:
            continue
        name = {"language": "language_name", "": "unnamed"}.get(column, column)
        while name in typed or (name != column and name in columns):
            name += "_"
        typed[name] = _typed(source, column, cells, [line for line, _ in rows])
    if unknown := [row[0] for row, code in zip(rows, typed["language"], strict=True) if not code]:
        warn(
            f"{source.name}, line {unknown[0]}: no language is recognised, in {len(unknown)} "
            "rows in all. They join to no corpus; an ISO 639 code would."
        )
    return [dict(zip(typed, cells, strict=True)) for cells in zip(*typed.values(), strict=True)]


def _read_rows(source: Source) -> list[tuple[int, dict[str, str]]]:
    for key in KEYS:
        try:
            rows = list(read_sheet(source, [key]))
        except FormatError as error:
            if error.cause.startswith("the header needs"):
                continue
            raise
        if not rows:
            raise FormatError(source.name, None, "there is no row under the header")
        return rows
    raise FormatError(source.name, 1, "the header needs a column named language, code or iso")


def _typed(source: Source, column: str, cells: list[Any], lines: Sequence[int]) -> list[Any]:
    """Numbers if every cell is one or is missing, and otherwise the text as it stands."""
    plain = [_DIGIT_GAP.sub("", normalize("NFKC", cell or "")).replace("−", "-") for cell in cells]
    filled = {i: text for i, text in enumerate(plain) if text.lower() not in _MISSING}
    wrong = [i for i, text in filled.items() if not _NUMBER.fullmatch(text)]
    cause = "is not a number"
    # Spreadsheets that separate cells with semicolons write a thousand as 1.000.
    may_be_grouped = all(_GROUPED.fullmatch(text) for text in filled.values())
    if may_be_grouped and ";" in source.read_text().splitlines()[lines[0] - 1]:
        wrong, cause = [i for i, text in filled.items() if "." in text], "is ambiguous"
    if filled and not wrong:
        kind = int if all(text.lstrip("+-").isdigit() for text in filled.values()) else float
        return [kind(filled[i]) if i in filled else None for i in range(len(cells))]
    numeric = [text for text in filled.values() if re.fullmatch(r"-?(?!0\d)[\d.,]+", text)]
    if wrong and 2 * len(numeric) > len(filled):
        warn(
            f"{source.name}, line {lines[wrong[0]]}: {cells[wrong[0]]} {cause}, so {column} is "
            "kept as text. Write numbers as 1234.5."
        )
    return cells


def _write(store: Store, table: str, records: list[Record], comment: str, replace: bool) -> bool:
    """Whether there was anything to write."""
    here = "database_name IN (current_database(), 'temp') AND schema_name = 'main'"
    wanted = f"lower({literal(table)})"
    taken = store.column(
        f"SELECT comment FROM duckdb_tables() WHERE {here} AND lower(table_name) = {wanted} "
        f"UNION ALL SELECT NULL FROM duckdb_views() WHERE {here} AND lower(view_name) = {wanted}"
    )
    if not all((old or "").startswith(_COMMENT) for old in taken):
        raise CorpusdbError(f"A table or view called {table} exists already. Choose a --name.")
    if taken and not replace:
        if taken == [comment]:
            return False
        raise CorpusdbError(
            f"A different table is already called {table}. "
            "Use --replace to replace it, or --name to keep both."
        )
    kinds = {int: "BIGINT", float: "DOUBLE"}
    columns = []
    for column in records[0]:
        first = next((r[column] for r in records if r[column] is not None), None)
        columns.append(f"{identifier(column)} {kinds.get(type(first), 'VARCHAR')}")
    store.execute(
        f"CREATE OR REPLACE TABLE {identifier(table)} ({', '.join(columns)});"
        f"COMMENT ON TABLE {identifier(table)} IS {literal(comment)}"
    )
    store.insert_records(identifier(table), records)
    return True
