"""Workbooks: the cells of a user's, and ours, in which no cell is a formula."""

import datetime
import io
import math
import re
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from corpusdb.errors import CorpusdbError, FormatError, warn
from corpusdb.formats.delimited import as_text, without_controls
from corpusdb.formats.source import Source
from corpusdb.result import Result

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
# Excel's own limits.
MAX_ROWS = 1_048_575
MAX_CHARACTERS = 32_767
_DIGITS = 15
# Excel reads _x0041_ as A.
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NOT_XML = re.compile("[\ufffe\uffff]")


def read_cells(source: Source) -> list[list[str]]:
    """The first sheet that is visible and not empty, as text. A formula gives its saved value."""
    import python_calamine as calamine

    has_merges = source.suffix != ".ods"
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(source.read_bytes()))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=has_merges)
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
            and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
    except calamine.CalamineError as error:
        cause = f"cannot be read as a workbook ({error}); save it again, or as CSV"
        raise FormatError(source.name, None, cause) from None
    if not (sheets := [sheet for sheet in sheets if sheet.height]):
        return []
    # A sheet of one column, before a wider one, holds remarks.
    first, *others = sorted(sheets, key=lambda sheet: sheet.width == 1)
    if others:
        warn(
            f"{source.name}: only the sheet {first.name} was read. To read "
            f"{', '.join(sheet.name for sheet in others)}, save each in a file of its own."
        )
    rows = [list(map(_text, row)) for row in first.to_python(skip_empty_area=False)]
    # A family that is merged over the rows of its languages holds for each of them.
    for (top, left), (bottom, _) in first.merged_cell_ranges if has_merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _text(value: object) -> str:
    """Workbooks hold every number as a float, and show 15 digits of it."""
    return f"{value:.{_DIGITS}g}" if isinstance(value, float) else as_text(value)


class Workbook:
    """A sheet for each result. It can be saved once."""

    def __init__(self) -> None:
        import openpyxl

        self._book = openpyxl.Workbook(write_only=True)

    def add(self, rows: Result) -> None:
        sheet = self._book.create_sheet(f"Result {len(self._book.worksheets) + 1}")
        sheet.freeze_panes = "A2"
        try:
            sheet.append([_cell(sheet, column) for column in rows.columns])
            for number, row in enumerate(rows.rows, 1):
                if number > MAX_ROWS:
                    raise CorpusdbError(
                        f"A sheet holds {MAX_ROWS:,} rows at most. Ask for fewer, or for tsv."
                    )
                sheet.append([_cell(sheet, value) for value in row])
        except BaseException:
            self._book.remove(sheet)
            raise
        finally:
            sheet.close()

    def save(self, path: str | Path | IO[bytes]) -> None:
        self._book.save(path)


def _cell(sheet: Any, value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if _is_native(value):
        return value
    text = _NOT_XML.sub("\ufffd", _ESCAPE.sub("_x005F_", without_controls(as_text(value))))
    if len(text) > MAX_CHARACTERS:
        raise CorpusdbError(
            f"A cell holds {MAX_CHARACTERS:,} characters at most, and the text that begins "
            f"{text[:30]!r} has {len(text):,}. Ask for tsv."
        )
    if not text.startswith(("=", "#")):
        return text
    from openpyxl.cell import WriteOnlyCell

    # openpyxl takes these for formulas and error codes.
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.quotePrefix = "s", True
    return cell


def _is_native(value: Any) -> bool:
    """Whether Excel has a type that holds it exactly."""
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, int):
        return abs(value) < 10**_DIGITS
    if isinstance(value, Decimal):
        return len(value.as_tuple().digits) <= _DIGITS
    is_date = isinstance(value, datetime.date)
    return is_date and value.year >= 1900 and getattr(value, "tzinfo", None) is None
