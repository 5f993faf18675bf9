"""A table's rows: from HTML, and as one compact text form or as HTML again."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from itertools import compress, zip_longest
from typing import NamedTuple

from lxml import etree

from structlift import limits
from structlift.readers.latex import latex_to_text
from structlift.readers.trees import Element, element_text, shown_html


class Cell(NamedTuple):
    text: str
    colspan: int = 1
    rowspan: int = 1


Rows = Sequence[Sequence[Cell]]


def table_text(rows: Rows) -> str:
    """One line per row with " | " between columns. Rows and columns that are empty throughout are left out."""
    limits.require_within(sum(map(len, rows)), limits.TABLE_CELLS, "cells in a table")
    grid = [row for row in _grid(rows) if any(row)]
    require_room(len(grid), max(map(len, grid), default=0))
    filled = list(map(any, zip_longest(*grid)))
    if not all(filled):
        grid = [list(compress(row, filled)) for row in grid]
    for row in grid:
        while not row[-1]:
            row.pop()
    return "\n".join([" | ".join(row).lstrip() for row in grid])


def _grid(rows: Rows) -> Iterable[list[str]]:
    """Each row with an empty text wherever another cell's span lies."""
    covered_until: dict[int, int] = {}
    for number, cells in enumerate(rows):
        row: list[str] = []
        for text, colspan, rowspan in cells:
            while covered_until.get(len(row), 0) > number:
                row.append("")
            if rowspan > 1:
                covered_until.update(dict.fromkeys(range(len(row), len(row) + colspan), number + rowspan))
            row.append(" ".join(text.split()))
            if colspan > 1 or rowspan > 1:
                row += [""] * (colspan - 1)
                require_room(len(rows), len(row))
        yield row


def require_room(rows: int, columns: int) -> None:
    limits.require_within(rows * columns, limits.TABLE_GRID, "places in a table, counting spans")


def table_html(rows: Rows) -> str:
    def cell_html(cell: Cell) -> str:
        colspan = f' colspan="{cell.colspan}"' if cell.colspan > 1 else ""
        rowspan = f' rowspan="{cell.rowspan}"' if cell.rowspan > 1 else ""
        return f"<td{colspan}{rowspan}>{escape(cell.text.strip(), quote=False)}</td>"

    return "<table>" + "".join(f"<tr>{''.join(map(cell_html, row))}</tr>" for row in rows) + "</table>"


def html_rows(html: str) -> list[list[Cell]]:
    return element_rows(shown_html(html), latex=True)


def element_rows(table: Element, *, latex: bool) -> list[list[Cell]]:
    """The rows under `table`. A table within a cell is that cell's text, and a cell outside any row gets one."""
    rows: list[list[Cell]] = []
    parent = None
    walker = etree.iterwalk(table, events=("start",), tag=("tr", "td", "th"))
    for _, element in walker:
        if element.tag == "tr":
            rows.append([])
            parent = element
            continue
        if element.getparent() is not parent and (not rows or element.getparent().tag in {"table", "thead", "tbody"}):
            rows.append([])
            parent = element.getparent()
        text = element_text(element)
        spans = span_of(element.get("colspan")), span_of(element.get("rowspan"))
        rows[-1].append(Cell(latex_to_text(text) if latex else text, *spans))
        walker.skip_subtree()
    if not any(rows) and table.find(".//caption") is None and (text := element_text(table).strip()):
        return [[Cell(text)]]
    return rows


@lru_cache(maxsize=256)
def span_of(value: str | None) -> int:
    digits = value and re.match(r"\s*(\d{1,9})", value)
    return min(max(int(digits[1]), 1), limits.CELL_SPAN) if digits else 1
