"""A user's table about languages, speakers or documents, to join to the corpora."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from shlex import quote
from typing import Any
from unicodedata import normalize

from corpusdb.engine.store import Store
from corpusdb.engine.text import identifier, literal
from corpusdb.engine.views import comments_on
from corpusdb.errors import CorpusdbError, FormatError, warn
from corpusdb.formats import workbook
from corpusdb.formats.languages import find_language, language_code
from corpusdb.formats.sheet import column_name, read_any_sheet
from corpusdb.formats.source import Source, checksum
from corpusdb.result import Result

Record = dict[str, Any]
# Columns that may name the language, the surest first.
KEYS = (
    *("iso639_3", "iso_639_3", "iso639p3code", "iso_code", "iso", "language_code", "code"),
    *("language", "lang", "language_name", "name"),
)
# These may as well name a speaker or a text.
_VAGUE_KEYS = ("code", "name")
_SENTENCE_COLUMNS = ("sent_id", "document", "file", "corpus")
_COMMENT = "Loaded by corpusdb from a file with the checksum "
# A leading zero marks an identifier, such as 007.
_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]{0,17})(\.[0-9]+)?([eE][+-][0-9]{1,2})?")
_GROUPED = re.compile(r"-?(0|[1-9][0-9]{0,2}(\.[0-9]{3})?)")
_DECIMAL_COMMA = re.compile(r"^(-?[0-9]+),([0-9]+)$")
_DIGIT_GAP = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "?", "-")


def is_table(path: object) -> bool:
    is_path = isinstance(path, str | os.PathLike)
    return is_path and Source.of_path(str(path)).suffix in (".csv", ".tsv", *workbook.SUFFIXES)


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
            table, records = name or table_name(source), _read_records(source, languages)
            if not _write(store, table, records, _COMMENT + checksum([source]), replace):
                notes.append(f"{table} is loaded already, from the same file.")
            listed = {record.get("language") for record in records} - {None}
            rows.append([table, len(records), len(listed), ", ".join(records[0])])
            if join := _join_to_sentences(store, records[0]):
                notes.append(
                    f"For keys such as meta.age, run `corpusdb attach {quote(source.name)}`."
                )
                notes.append(f"To join it: FROM sentences JOIN {identifier(table)} AS t ON {join}")
            elif "language" not in records[0]:
                notes.append(f"{table} has no column of languages: join it in SQL.")
            elif absent := sorted(languages - listed):
                notes.append(f"{table} has no row for {', '.join(absent)}.")
    return Result(["table", "rows", "languages", "columns"], rows, notes)


def table_name(source: Source) -> str:
    return re.sub(r"\W+", "_", source.stem).strip("_").lower() or "languages"


def read_table(source: Source, languages: Collection[str]) -> list[Record]:
    """The rows of a table about languages, with `language` first."""
    records = _read_records(source, languages)
    if "language" not in records[0]:
        raise FormatError(source.name, 1, "the header needs a column named language, code or iso")
    return records


def _read_records(source: Source, languages: Collection[str]) -> list[Record]:
    rows, delimiter = read_any_sheet(source, KEYS)
    if not rows:
        raise FormatError(source.name, None, "there is no row under the header")
    lines = [line for line, _ in rows]
    # R and pandas write a first column with no name.
    names = dict.fromkeys(name for _, row in rows for name in row if name or row[name])
    columns = {name: [row.get(name) or None for _, row in rows] for name in names}
    table: dict[str, list[Any]] = {}
    if codes := _language_codes(columns, languages):
        table["language"] = codes
        if unknown := [line for line, code in zip(lines, codes, strict=True) if not code]:
            warn(
                f"{source.name}, line {unknown[0]}: no language is recognised, in {len(unknown)} "
                "rows in all. They join to no corpus; an ISO 639 code would."
            )
    for column, cells in columns.items():
        if column == "language" and cells == codes:
            continue
        name = {"language": "language_name", "": "unnamed"}.get(column, column)
        while name in table or (name != column and name in columns):
            name += "_"
        table[name] = typed(source, column, cells, lines, delimiter)
    return [dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True)]


def _language_codes(
    columns: Mapping[str, list[str | None]], languages: Collection[str]
) -> list[str | None]:
    """For each row, if any column names languages. The one with most of `languages` leads."""
    options: list[list[str | None]] = []
    for key in (key for key in KEYS if key in columns):
        cells = [cell or "" for cell in columns[key]]
        codes = [cell if cell in languages else language_code(cell) for cell in cells]
        if key not in _VAGUE_KEYS or options or _are_languages(key, cells, languages):
            options.append(codes)
    options.sort(key=lambda found: -len(set(found).intersection(languages)))
    return [next(filter(None, row), None) for row in zip(*options, strict=True)]


def _are_languages(key: str, cells: Sequence[str], loaded: Collection[str]) -> bool:
    # Ana, Bo and most other short names are also those of small languages.
    found = [
        language
        for cell in cells
        if (language := find_language(cell)) and (key == "code" or language.family or len(cell) > 4)
    ]
    codes = {*cells, *(language.code for language in found)}
    return 2 * len(found) > sum(map(bool, cells)) or not codes.isdisjoint(loaded)


def _join_to_sentences(store: Store, columns: Collection[str]) -> str | None:
    """The condition, if a column is named like a comment or a column of the sentences."""
    keys = store.column("SELECT DISTINCT name FROM inventory WHERE kind = 'meta' ORDER BY 1")
    known = {column_name(key): f"metadata[{literal(key)}]" for key in keys if key != "text"}
    known |= {column: f"sentences.{column}" for column in _SENTENCE_COLUMNS}
    column = next((name for name in columns if name in known and name not in KEYS), None)
    return column and f"{known[column]} = t.{identifier(column)}::VARCHAR"


def typed(
    source: Source, column: str, cells: list[Any], lines: Sequence[int], delimiter: str | None
) -> list[Any]:
    """Numbers if every cell is one or is missing, and otherwise the text as it stands."""
    plain = [_DIGIT_GAP.sub("", normalize("NFKC", cell or "")).replace("−", "-") for cell in cells]
    plain = _ungrouped(plain)
    # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    if delimiter == ";" and _have_decimal_commas(plain):
        plain, delimiter = [_DECIMAL_COMMA.sub(r"\1.\2", text) for text in plain], None
    filled = {i: text for i, text in enumerate(plain) if text.lower() not in MISSING}
    wrong = [i for i, text in filled.items() if not _NUMBER.fullmatch(text)]
    cause = "is not a number"
    # Spreadsheets that separate cells with semicolons write a thousand as 1.000.
    may_be_grouped = all(_GROUPED.fullmatch(text) for text in filled.values())
    if may_be_grouped and delimiter == ";":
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


def _have_decimal_commas(cells: list[str]) -> bool:
    """Three digits after each comma might be thousands."""
    decimals = [found[2] for cell in cells if (found := _DECIMAL_COMMA.match(cell))]
    is_mixed = any(re.search(r"[0-9]\.", cell) for cell in cells)
    return not is_mixed and any(len(digits) != 3 for digits in decimals)


def _ungrouped(cells: list[str]) -> list[str]:
    """A number in the millions shows which mark parts the thousands.

    >>> _ungrouped(["5.500.000", "37.000", "NA"]), _ungrouped(["37,000"])
    (['5500000', '37000', 'NA'], ['37,000'])
    """
    for mark in ",.":
        grouped = re.compile(rf"-?[0-9]{{1,3}}([{mark}][0-9]{{3}})+")
        marked = [cell for cell in cells if "," in cell or "." in cell]
        if all(map(grouped.fullmatch, marked)) and any(cell.count(mark) > 1 for cell in marked):
            return [cell.replace(mark, "") for cell in cells]
    return cells


def _write(store: Store, table: str, records: list[Record], comment: str, replace: bool) -> bool:
    """Whether there was anything to write."""
    taken = comments_on(store, table)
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
