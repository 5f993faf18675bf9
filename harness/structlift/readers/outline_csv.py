"""An outline as a CSV of level, title and page, with or without that header."""

import re
from collections.abc import Iterator

from structlift.errors import InputError
from structlift.model import Heading, Structure
from structlift.readers.fields import counted_from_one, is_absent, is_true, refuse_misspelt
from structlift.readers.files import File
from structlift.readers.sheets import (
    SEPARATORS,
    Sheet,
    cells_of,
    column_name,
    find_sheet,
    lines_of,
    rows_of,
    whole_number,
)
from structlift.validation import wrong

_SYNONYMS = {"heading": "title", "depth": "level", "page_number": "page", "page_no": "page", "pages": "page"}
_COLUMNS = ("level", "title", "page", "ignorable")
_ROW = re.compile(rf'\s*"?\d+"?\s*([{SEPARATORS}])')


def recognises(file: File) -> bool:
    return True


def read(file: File, id: str) -> Structure:
    sheet = find_sheet(file, lambda names: len({_SYNONYMS.get(name, name) for name in names} & {*_COLUMNS}) > 1)
    sheet = sheet or _without_header(file)
    names = [_SYNONYMS.get(name, name) for name in map(column_name, sheet.header)]
    refuse_misspelt(file.path, names, _COLUMNS, required=("level", "title"), place=f"line {sheet.start - 1}")
    headings = []
    title = names.index("title")
    for place, cells in _rows(file, sheet):
        while len(cells) > len(names) and not cells[-1].strip() and whole_number(cells[len(names) - 1]) is not None:
            cells.pop()
        if (extra := len(cells) - len(names)) > 0:  # Separators in a title that was not quoted.
            cells[title : title + extra + 1] = [sheet.separator.join(cells[title : title + extra + 1])]
        row = dict(zip(names, cells, strict=False))
        if (level := whole_number(row.get("level", ""))) is None or level < 0:
            raise InputError(file.path, wrong(["level"], row.get("level", ""), "a whole number"), place)
        page = _page(file, row.get("page", "").strip(), place)
        headings.append(Heading(level, " ".join(row.get("title", "").split()), page, is_true(row.get("ignorable"))))
    return Structure(counted_from_one(headings))


def _without_header(file: File) -> Sheet:
    lines = lines_of(file)
    first = next((number for number, line in enumerate(lines[:50]) if _ROW.match(line)), None)
    if first is None:
        raise InputError(file.path, "an outline needs the columns level, title and page")
    separator = _ROW.findall(lines[first])[0]
    has_pages = any(whole_number(line.rpartition(separator)[2].strip('"\n')) is not None for line in lines[first:])
    return Sheet(list(_COLUMNS[: 2 + has_pages]), separator, lines[first:], first + 1)


def _rows(file: File, sheet: Sheet) -> Iterator[tuple[str, list[str]]]:
    """Typed outlines have stray quotes and bare commas, so a line that opens with a level is a row by itself."""
    filled = [(number, line) for number, line in enumerate(sheet.lines, sheet.start) if line.strip(f"{SEPARATORS} \n")]
    if not all(_ROW.match(line) for _, line in filled):
        yield from rows_of(file, sheet)
        return
    for number, line in filled:
        is_quoted = '"' in line and line.count('"') % 2 == 0
        cells = cells_of(line, sheet.separator) if is_quoted else line.rstrip("\n").split(sheet.separator)
        yield f"line {number}", cells


def _page(file: File, text: str, place: str) -> int | None:
    """PDF libraries write -1 for a bookmark that points nowhere."""
    if is_absent(text) or text == "-1":
        return None
    if (page := whole_number(text)) is None or page < 1:
        raise InputError(file.path, wrong(["page"], text, "a whole number from 1"), place)
    return page
