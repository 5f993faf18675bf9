"""Tables in any notation, as one compact text form and as HTML."""

import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import lxml.html
from lxml import etree

from structlift import limits
from structlift.readers.latex import latex_to_text, superscript


class Cell(NamedTuple):
    text: str
    colspan: int = 1
    rowspan: int = 1


Rows = Sequence[Sequence[Cell]]


def table_text(rows: Rows) -> str:
    """One line per row with " | " between columns. Rows and columns that are empty throughout are left out."""
    limits.require_within(sum(map(len, rows)), limits.TABLE_CELLS, "cells in a table")
    filled: list[dict[int, str]] = []
    covered_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        texts, column = {}, 0
        for cell in row:
            while covered_until.get(column, 0) > number:
                column += 1
            if text := " ".join(cell.text.split()):
                texts[column] = text
            if cell.rowspan > 1:
                covered_until.update(dict.fromkeys(range(column, column + cell.colspan), number + cell.rowspan))
            column += cell.colspan
        if texts:
            filled.append(texts)
    columns = sorted({column for texts in filled for column in texts})
    return "\n".join(
        " | ".join([texts.get(column, "") for column in columns]).rstrip("| ").lstrip() for texts in filled
    )


def table_html(rows: Rows) -> str:
    def cell_html(cell: Cell) -> str:
        colspan = f' colspan="{cell.colspan}"' if cell.colspan > 1 else ""
        rowspan = f' rowspan="{cell.rowspan}"' if cell.rowspan > 1 else ""
        return f"<td{colspan}{rowspan}>{escape(cell.text.strip(), quote=False)}</td>"

    return "<table>" + "".join(f"<tr>{''.join(map(cell_html, row))}</tr>" for row in rows) + "</table>"


def html_rows(html: str) -> list[list[Cell]]:
    root = etree.HTML(html.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    if root is None:
        return []
    for element in root.iter("sup"):
        element.text = superscript(element.text or "")
    for element in root.iter("br", "p", "li", "div", "td", "th"):
        element.tail = " " + (element.tail or "")
    return [
        [
            Cell(latex_to_text("".join(cell.itertext())), _span(cell.get("colspan")), _span(cell.get("rowspan")))
            for cell in row.iterchildren("td", "th")
        ]
        for row in root.xpath("//tr[not(ancestor::td or ancestor::th)]")
    ]


def _span(value: str | None) -> int:
    digits = re.match(r"\s*(\d{1,9})", value or "")
    return min(max(int(digits[1]), 1), limits.CELL_SPAN) if digits else 1


_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_OPENER = re.compile(rf"\\begin\{{(?:tabular\*?|tabularx|longtable|array)\}}(?:\[\w\])?(?:{_GROUP})*")
_CLOSER = re.compile(r"\\end\{(?:tabular\*?|tabularx|longtable|array)\}")
_RULE = re.compile(r"\\(?:hline|toprule|midrule|bottomrule|(?:cline|cmidrule(?:\(\w*\))?)\s*\{[^{}]*\})")
_PIECE = re.compile(r"(\\begin\{|\\end\{|\\\\(?:\[[^\]]{0,10}\])?|\\.|&)", re.DOTALL)
_MULTI = re.compile(
    rf"\\multi(column|row)(?:\[\w\])?\s*\{{\s*(-?\d{{1,9}})\s*\}}\s*(?:{_GROUP}|\*)\s*\{{(.*)\}}$", re.S
)


def latex_rows(tabular: str) -> list[list[Cell]]:
    """The rows of a `tabular`. One nested in a cell is only a way to break lines, and becomes its text."""
    body = _RULE.sub("", _OPENER.sub("", tabular, count=1)).rpartition("\\end{")[0]
    raw_rows: list[list[str]] = [[""]]
    depth = 0
    for piece in _PIECE.split(body):
        depth += (piece == "\\begin{") - (piece == "\\end{")
        if piece != "&" and not piece.startswith("\\\\"):
            raw_rows[-1][-1] += piece
        elif depth > 0:
            raw_rows[-1][-1] += " "
        elif piece == "&":
            raw_rows[-1].append("")
        else:
            raw_rows.append([""])
    return _without_placeholders([list(map(_latex_cell, row)) for row in raw_rows if row[1:] or row[0].strip()])


def _latex_cell(raw: str) -> Cell:
    text, spans = raw.strip(), {"column": 1, "row": 1}
    while found := _MULTI.match(text):
        spans[found[1]], text = _span(found[2]), found[3].strip()
    if "\\begin{" in text:
        text = _CLOSER.sub(" ", _OPENER.sub(" ", text))
    return Cell(latex_to_text(text), spans["column"], spans["row"])


def _without_placeholders(rows: list[list[Cell]]) -> list[list[Cell]]:
    """LaTeX writes an empty cell under a multirow, where HTML writes none. A filled one ends the span."""
    kept: list[list[Cell]] = []
    spanning: dict[int, tuple[int, int]] = {}
    for number, row in enumerate(rows):
        kept.append([])
        column = 0
        for cell in row:
            top, place = spanning.get(column, (0, -1))
            covered = place >= 0 and top + kept[top][place].rowspan > number
            if covered and cell.text.strip():
                kept[top][place] = kept[top][place]._replace(rowspan=number - top)
            if cell.text.strip() or not covered:
                if cell.rowspan > 1:
                    spanning.update(dict.fromkeys(range(column, column + cell.colspan), (number, len(kept[-1]))))
                kept[-1].append(cell)
            column += cell.colspan
    return kept
