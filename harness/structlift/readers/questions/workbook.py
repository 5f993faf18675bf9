"""Excel workbooks, with each cell read as it is shown."""

import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from structlift import limits
from structlift.errors import InputError, LimitError
from structlift.readers.questions.columns import asks_questions, is_header
from structlift.readers.sheets import LINES_ABOVE_HEADER, column_name

Rows = list[tuple[str, list[str]]]

_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')  # In a number format, text that is not a placeholder.


def tables_of(path: Path) -> Iterator[Rows]:
    """Each visible sheet that has a header: its rows from the header on, with their places."""
    as_typed = _open(path, data_only=False)
    for sheet in _open(path, data_only=True).worksheets:
        if sheet.sheet_state != "visible":
            continue
        limits.require_within(sheet.max_row * sheet.max_column, limits.TABLE_GRID, "cells")
        rows = [[_shown(cell.value, cell.number_format) for cell in row] for row in sheet.iter_rows()]
        starts = (n for n, row in enumerate(rows[:LINES_ABOVE_HEADER]) if is_header(set(map(column_name, row))))
        if (start := next(starts, None)) is None:
            continue
        for merged in sheet.merged_cells.ranges:  # A document's name is often merged down its questions.
            for row in rows[max(merged.min_row, start + 1) : merged.max_row]:
                row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
        for cell in chain.from_iterable(sheet.iter_rows(min_row=start + 2)):
            is_unset = cell.value is None and cell.data_type == "n"
            if cell.data_type == "e" or (is_unset and as_typed[sheet.title][cell.coordinate].data_type == "f"):
                cause = "this formula has no value; mend it or recalculate the workbook, and save"
                raise InputError(path, cause, f"sheet {sheet.title}, cell {cell.coordinate}")
        yield [(f"sheet {sheet.title}, row {n}", row) for n, row in enumerate(rows[start:], start + 1) if any(row)]


def holds_questions(path: Path) -> bool:
    try:
        book = _open(path, read_only=True)
    except InputError:
        return False
    tops = [row for sheet in book.worksheets for row in islice(sheet.values, LINES_ABOVE_HEADER)]
    book.close()
    return any(asks_questions({column_name(str(value)) for value in row}) for row in tops)


def _open(path: Path, **options: bool) -> Any:
    from openpyxl import load_workbook

    try:
        with ZipFile(path) as archive:
            limits.require_within(sum(part.file_size for part in archive.infolist()), limits.FILE_BYTES, "bytes")
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions that it does not keep.
            return load_workbook(path, **options)
    except LimitError as error:
        raise InputError(path, str(error)) from None
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError(path, "this cannot be opened as a workbook; save it as .xlsx, without a password") from None


def _shown(value: object, number_format: str) -> str:
    """0.125 formatted as a percentage is the answer "12.5%", and 7 formatted as 000 is the id "007"."""
    pattern = _LITERAL.sub("", number_format.partition(";")[0]).lower()
    if isinstance(value, date):
        if {"y", "m", "d"}.intersection(pattern) == {"y", "m"}:
            return f"{value:%B %Y}"
        return value.isoformat()[:10] if not isinstance(value, datetime) or value.time() == time() else str(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    if not (digits := re.fullmatch(r"[^0#]*([#,]*)(0+)(?:\.(0+))?[^0#e]*", pattern)):
        return f"{value:.15g}"
    is_share = "%" in pattern
    return f"{value * 100 if is_share else value:.{len(digits[3] or '')}f}".zfill(len(digits[2])) + "%" * is_share
