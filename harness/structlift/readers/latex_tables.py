"""The rows of a LaTeX `tabular`."""

import re
from functools import lru_cache

from structlift import limits
from structlift.readers.latex import latex_to_text
from structlift.readers.tables import Cell, require_room, span_of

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
                require_room(len(rows), column)
    return kept
