"""Tables in any notation, as one compact text form and as HTML."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape, unescape
from itertools import compress, zip_longest
from typing import NamedTuple

from lxml import etree

from structlift import limits
from structlift.readers.latex import latex_to_text
from structlift.readers.trees import Element, mark_up_inline, parse_html


class Cell(NamedTuple):
    text: str
    colspan: int = 1
    rowspan: int = 1


Rows = Sequence[Sequence[Cell]]
# A row's texts, and the (colspan, rowspan) of those cells, by position, that have one.
_Row = tuple[list[str], dict[int, tuple[int, int]]]


def table_text(rows: Rows) -> str:
    """One line per row with " | " between columns. Rows and columns that are empty throughout are left out."""
    limits.require_within(sum(map(len, rows)), limits.TABLE_CELLS, "cells in a table")
    return _text(
        [
            (
                [" ".join(cell.text.split()) for cell in row],
                {place: cell[1:] for place, cell in enumerate(row) if cell.colspan > 1 or cell.rowspan > 1},
            )
            for row in rows
        ]
    )


def _text(rows: list[_Row]) -> str:
    grid = [row for row in _grid(rows) if any(row)]
    _require_room(len(grid), max(map(len, grid), default=0))
    filled = list(map(any, zip_longest(*grid)))
    if not all(filled):
        grid = [list(compress(row, filled)) for row in grid]
    for row in grid:
        while not row[-1]:
            row.pop()
    return "\n".join([" | ".join(row).lstrip() for row in grid])


def _grid(rows: list[_Row]) -> Iterable[list[str]]:
    """Each row with an empty text wherever another cell's span lies."""
    covered_until: dict[int, int] = {}
    last_covered = 0
    widest = limits.TABLE_GRID // max(len(rows), 1)
    for number, (texts, spans) in enumerate(rows):
        if not spans and number >= last_covered:
            yield texts
            continue
        row: list[str] = []
        is_covered = number < last_covered
        for place, text in enumerate(texts):
            while is_covered and covered_until.get(len(row), 0) > number:
                row.append("")
            if place not in spans:
                row.append(text)
                continue
            colspan, rowspan = spans[place]
            if rowspan > 1:
                for column in range(len(row), len(row) + colspan):
                    covered_until[column] = number + rowspan
                last_covered = max(last_covered, number + rowspan)
            row += [text] + [""] * (colspan - 1)
            if len(row) > widest:
                _require_room(len(rows), len(row))
        yield row


def _require_room(rows: int, columns: int) -> None:
    limits.require_within(rows * columns, limits.TABLE_GRID, "places in a table, counting spans")


def table_html(rows: Rows) -> str:
    def cell_html(cell: Cell) -> str:
        colspan = f' colspan="{cell.colspan}"' if cell.colspan > 1 else ""
        rowspan = f' rowspan="{cell.rowspan}"' if cell.rowspan > 1 else ""
        return f"<td{colspan}{rowspan}>{escape(cell.text.strip(), quote=False)}</td>"

    return "<table>" + "".join(f"<tr>{''.join(map(cell_html, row))}</tr>" for row in rows) + "</table>"


def html_rows(html: str) -> list[list[Cell]]:
    root = parse_html(html)
    mark_up_inline(root)
    return element_rows(root, latex=True)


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


def element_text(cell: Element) -> str:
    if not len(cell):
        return cell.text or ""
    parts = []
    for event, element in etree.iterwalk(cell, events=("start", "end")):
        if element is not cell and element.tag in {"br", "hr", "p", "li", "div", "td", "th"}:
            parts.append(" ")
        parts.append((element.text if event == "start" else element is not cell and element.tail) or "")
    return "".join(parts)


def span_of(value: str | None) -> int:
    digits = value and re.match(r"\s*(\d{1,9})", value)
    return min(max(int(digits[1]), 1), limits.CELL_SPAN) if digits else 1


_PLAIN_TABLE = re.compile(
    r"\s*(?:<(?:html|body|table|thead|tbody)\b[^<>]*>\s*)+<tr>\s*(<t[dh]\b.*)</t[dh]>\s*</tr>\s*"
    r"(?:</(?:html|body|table|thead|tbody)>\s*)+",
    re.DOTALL,
)
_SPAN = re.compile(r"""\s(colspan|rowspan)=["']?(\d+)""")
_HEADER_CELL = re.compile(r"<th\b")
_LINE_BREAK = re.compile(r"<br ?/?>")
_TYPEFACE = re.compile(r"</?(?:[biu]|em|strong|sub)>")
_NO_SPANS = (" rowspan=1 colspan=1>", ' colspan="1" rowspan="1">', ' rowspan="1" colspan="1">')


def bare_table_text(html: str) -> str | None:
    """`table_text(html_rows(html))` without a tree, if `html` is only rows and cells, as most parsers' tables are."""
    rows = _plain_rows(html)
    return None if rows is None else _text(rows)


def _plain_rows(html: str) -> list[_Row] | None:
    if not (table := _PLAIN_TABLE.fullmatch(html)):
        return None
    body = table[1]
    if "span=" in body:
        for attributes in _NO_SPANS:
            body = body.replace(attributes, ">")
    if "<b" in body or "<s" in body or "<i>" in body:
        body = _TYPEFACE.sub("", _LINE_BREAK.sub(" ", body))
    if "\x00" in body or "\x01" in body:
        return None
    if " " in body or not body.isprintable():
        body = " ".join(body.split()).replace("> ", ">").replace(" <", "<")
    if "<th" in body:
        body = _HEADER_CELL.sub("<td", body.replace("</thead><tbody>", "")).replace("</th>", "</td>")
    body = body[len("<td") :].replace("</td></tr><tr><td", "\x01").replace("</td><td", "\x00")
    cells = body.count("\x00") + body.count("\x01") + 1
    if "<" in body or body.count(">") != cells:
        return None
    limits.require_within(cells, limits.TABLE_CELLS, "cells in a table")
    return list(map(_plain_row, body.split("\x01")))


def _plain_row(row: str) -> _Row:
    """`row` is cells, each as `attributes>text`, with NUL between them."""
    texts, spans = f"\x00{row}".replace("\x00>", "\x00")[1:].split("\x00"), {}
    if row[0] != ">" or "\x00 " in row:
        for place, text in enumerate(texts):
            if text[:1] == " ":
                attributes, _, texts[place] = text.partition(">")
                spans[place] = _spans(attributes)
    if "&" in row or "$" in row or "\\" in row:
        texts = [" ".join(latex_to_text(unescape(text)).split()) for text in texts]
    return texts, spans


@lru_cache(maxsize=1024)
def _spans(attributes: str) -> tuple[int, int]:
    spans = dict(_SPAN.findall(attributes.lower().replace(" =", "=").replace("= ", "=")))
    return span_of(spans.get("colspan")), span_of(spans.get("rowspan"))


_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_OPENER = re.compile(rf"\\begin\{{(?:tabular\*?|tabularx|longtable|array)\}}(?:\[\w\])?(?:{_GROUP})*")
_CLOSER = re.compile(r"\\end\{(?:tabular\*?|tabularx|longtable|array)\}")
_RULE = re.compile(r"\\(?:hline|toprule|midrule|bottomrule|(?:cline|cmidrule(?:\(\w*\))?)\s*\{[^{}]*\})")
_NESTED_EDGE = re.compile(r"\\(begin|end)\{(\w+\*?)\}|\$\$")
_LINES_OF_MATH = re.compile(
    r"\$\$? ?\\begin\{(aligned|gathered)\}((?:[^$\\]++|\\(?!end\{\1).)*+)(?:\\end\{\1\} ?)?\$\$?", re.DOTALL
)
_ROW_END = re.compile(r"\\\\(?:\[[^\]]{0,10}\])?")
_CELL_END = re.compile(r"&(?<!\\&)")
_SPANNING = rf"\\multi(column|row)(?:\[\w\])?\s*\{{\s*(-?\d{{1,9}})\s*\}}\s*(?:{_GROUP}|\*)\s*"
_MULTI = re.compile(_SPANNING + r"\{(.*)\}$", re.DOTALL)
_STRAY_MULTI = re.compile(_SPANNING + r"\{((?:[^{}]++|\{(?:[^{}]++|" + _GROUP + r")*+\})*+)\}")


def latex_rows(tabular: str) -> list[list[Cell]]:
    """The rows of a `tabular`. One nested in a cell is only a way to break lines, and becomes its text."""
    body = _RULE.sub("", _OPENER.sub("", tabular, count=1)).rpartition("\\end{")[0]
    limits.require_within(body.count("&") + body.count("\\\\"), limits.TABLE_CELLS, "cells in a table")
    if "\\begin{" in body:
        body = _flattened(body)
    rows = [_CELL_END.split(row) if "\\&" in row else row.split("&") for row in _ROW_END.split(body)]
    cells = [list(map(_latex_cell, row)) for row in rows if len(row) > 1 or row[0].strip()]
    return _without_placeholders(cells) if "\\multirow" in body else cells


def _flattened(body: str) -> str:
    """With each row of a nested environment as a plain line. `$$` closes an environment that was left open."""
    nested: list[tuple[int, int]] = []
    opened: list[re.Match[str]] = []
    for edge in _NESTED_EDGE.finditer(body):
        if edge[1] == "begin":
            opened.append(edge)
        elif opened and (edge[1] or not opened[-1][2].startswith("tabular")):
            start = opened.pop().start()
            while nested and nested[-1][0] > start:
                nested.pop()
            nested.append((start, edge.start()))
    parts, taken = [], 0
    for start, end in nested:
        parts += [body[taken:start], _CELL_END.sub(" ", _ROW_END.sub("\n", body[start:end].replace("\n", " ")))]
        taken = end
    return "".join([*parts, body[taken:]])


@lru_cache(maxsize=4096)
def _latex_cell(raw: str) -> Cell:
    text = raw.strip()
    if "\\" not in text and "$" not in text:
        return Cell(text)
    spans = {"column": 1, "row": 1}
    for _ in spans:
        if found := _MULTI.match(text):
            spans[found[1]], text = span_of(found[2]), found[3].strip()
    if "\\multi" in text:  # The parser left out the `&` before it.
        text = _STRAY_MULTI.sub(r"\3", _STRAY_MULTI.sub(r"\3", text))
    if "\\begin{" in text:
        text = " ".join(_LINES_OF_MATH.sub(_line_by_line, _CLOSER.sub(" ", _OPENER.sub(" ", text))).split())
    return Cell(latex_to_text(text), spans["column"], spans["row"])


def _line_by_line(formula: re.Match[str]) -> str:
    return " ".join(f"${line}$" for line in map(str.strip, formula[2].split("\n")) if line)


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
            if cell.rowspan > 1:
                _require_room(len(rows), column)
    return kept
