"""Paragraphs that stand side by side, and the runs of them that make a table."""

from bisect import bisect_left
from dataclasses import dataclass

from structlift.model import Box
from structlift.readers.pdf.frame import around
from structlift.readers.pdf.paragraphs import Paragraph, Typesetting
from structlift.readers.tables import Cell
from structlift.text.apparatus import is_source, marker_of, opens_note
from structlift.text.captions import opens_with_label

_LONGEST_LABEL = 90
_MOST_LABELS_BETWEEN_ROWS = 2
_FEWEST_CELLS = 6
_DISPLAY = 1.15


@dataclass(slots=True)
class Row:
    """Each cell is one or more paragraphs, and has its box in `boxes`."""

    cells: list[list[Paragraph]]
    boxes: list[Box]

    @property
    def box(self) -> Box:
        return around(self.boxes)

    def take(self, paragraph: Paragraph) -> bool:
        """Add the paragraph if it opens the next cell or goes on with the last."""
        (left, top, right, bottom), box = self.boxes[-1], paragraph.box
        if box[0] >= right - 1 and box[1] < bottom - 1 and box[3] > min(top, self.boxes[0][1]) + 1:
            self.cells.append([paragraph])
            self.boxes.append(box)
            return True
        size = paragraph.lines[0].size
        is_under = left - size < box[0] < left + 3 * size and -size / 2 < box[1] - bottom < size
        if is_under and len(self.cells) > 1 and box[0] > self.boxes[-2][2]:
            self.cells[-1].append(paragraph)
            self.boxes[-1] = around([self.boxes[-1], box])
            return True
        return False


def rows_of(paragraphs: list[Paragraph]) -> list[Row]:
    rows: list[Row] = []
    for paragraph in paragraphs:
        if not rows or not rows[-1].take(paragraph):
            rows.append(Row([[paragraph]], [paragraph.box]))
    return rows


def table_end(rows: list[Row], start: int, typesetting: Typesetting) -> int:
    """Where the table that opens at `start` ends; `start` if none does. Rows of one cell may lie inside it."""
    if len(rows[start].cells) < 2:
        return start
    end, full_rows, cells = start, 0, 0
    left, top, right, bottom = rows[start].box
    for index in range(start, len(rows)):
        row, box = rows[index], rows[index].box
        if box[1] - bottom > 3 * typesetting.body_size or box[3] < top or box[0] > right or box[2] < left:
            break
        if row.cells[0][0].lines[0].size > _DISPLAY * typesetting.body_size:
            break
        if len(row.cells) > 1:
            end, full_rows, cells = index + 1, full_rows + 1, cells + len(row.cells)
        elif index - end >= _MOST_LABELS_BETWEEN_ROWS or not _is_label(row.cells[0][0].text):
            break
        left, top, right, bottom = around([(left, top, right, bottom), box])
    return end if full_rows >= 2 and cells >= _FEWEST_CELLS else start


def is_contents(rows: list[Row]) -> bool:
    """Titles with rising page numbers are read line by line, since their type and indents tell their levels."""
    lasts = [row.cells[-1][-1].text for row in rows if len(row.cells) > 1]
    pages = [int(text) for text in lasts if text.isdecimal() and len(text) <= 4]
    is_narrow = all(len(row.cells) <= 3 and not row.cells[-2][0].text[:1].isdigit() for row in rows if row.cells[2:])
    return is_narrow and len(pages) >= max(4, 0.8 * len(lasts)) and pages == sorted(pages) and pages[0] < 1000


def grid(rows: list[Row], typesetting: Typesetting) -> list[list[Cell]]:
    """The fullest row sets the columns; a cell of another row goes to the one that it overlaps most."""
    columns = max((row.boxes for row in rows), key=len)
    table = []
    for row in rows:
        texts = [""] * len(columns)
        for position, (cell, box) in enumerate(zip(row.cells, row.boxes, strict=True)):
            column = position if len(row.cells) == len(columns) else _column(box, columns)
            texts[column] += "".join(f" {_without_leader(paragraph.text)}" for paragraph in cell)
        table.append(list(map(Cell, texts)))
    return table


def _without_leader(text: str) -> str:
    return text.rstrip(". ") if text.endswith("...") else text


def _is_label(text: str) -> bool:
    return len(_without_leader(text)) <= _LONGEST_LABEL and not _is_caption_or_note(text)


def _is_caption_or_note(text: str) -> bool:
    is_marked_note = marker_of(text) is not None and ") " in text[:5]
    return opens_with_label(text) or is_source(text) or opens_note(text) or is_marked_note


def _column(box: Box, columns: list[Box]) -> int:
    first = bisect_left(columns, box[0], key=lambda column: column[2])
    near = range(max(first - 1, 0), min(first + 2, len(columns)))
    return max(near, key=lambda index: min(columns[index][2], box[2]) - max(columns[index][0], box[0]))
