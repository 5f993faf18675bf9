"""CSV as spreadsheets and people save it: any common separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from structlift import limits
from structlift.errors import InputError
from structlift.readers.fences import unfenced
from structlift.readers.files import File

SEPARATORS = ",;\t|"
LINES_ABOVE_HEADER = 50
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,9})(?:[.,]0{0,2})?|(\d{1,3}(?:[, \u00a0\u202f']\d{3}){1,2})")


class Sheet(NamedTuple):
    """`header` has the column names as typed, and `lines` are the lines below it, from line number `start`."""

    header: list[str]
    separator: str
    lines: list[str]
    start: int


def column_name(name: str) -> str:
    return "_".join(name.replace("-", " ").casefold().split())


def whole_number(text: str) -> int | None:
    """`3`, or `3.0` and `1,200` as a spreadsheet shows them."""
    found = _WHOLE_NUMBER.fullmatch(text.strip())
    return int(found[1] or re.sub(r"\D", "", found[2])) if found else None


def lines_of(file: File) -> list[str]:
    return io.StringIO(unfenced(file.text).replace("\0", ""), newline=None).readlines()


def find_sheet(file: File, is_header: Callable[[set[str]], bool]) -> Sheet | None:
    """The table under the first line whose column names, with some separator, satisfy `is_header`."""
    lines = lines_of(file)
    for number, line in enumerate(islice(lines, LINES_ABOVE_HEADER), 1):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            names = [name.strip() for name in cells_of(line, separator)]
            if is_header(set(map(column_name, names))):
                return Sheet(names, separator, lines[number:], number + 1)
    return None


def cells_of(line: str, separator: str) -> list[str]:
    csv.field_size_limit(limits.FILE_BYTES)
    return next(csv.reader([line.rstrip("\n")], delimiter=separator, skipinitialspace=True), [])


def rows_of(file: File, sheet: Sheet) -> Iterator[tuple[str, list[str]]]:
    """Each row's place and cells, without empty rows and repeats of the header."""
    reader = csv.reader(sheet.lines, delimiter=sheet.separator, skipinitialspace=True, strict=True)
    place = f"line {sheet.start}"
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and cells != sheet.header:
                yield place, cells
            place = f"line {sheet.start + reader.line_num}"
    except csv.Error:
        cause = 'a quotation mark is not closed, or text follows it; inside quotes, write it twice ("")'
        raise InputError(file.path, cause, place) from None
