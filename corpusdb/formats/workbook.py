"""Excel workbooks, in which a cell is text or a number, and never a formula."""

import datetime
import math
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

from corpusdb.errors import CorpusdbError
from corpusdb.formats.delimited import as_text, without_controls
from corpusdb.result import Result

# Excel's own limits.
MAX_ROWS = 1_048_575
MAX_CHARACTERS = 32_767
_DIGITS = 15
# Excel reads _x0041_ as A.
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NOT_XML = re.compile("[\ufffe\uffff]")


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

    def save(self, path: str | Path) -> None:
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
