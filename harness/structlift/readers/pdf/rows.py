"""Paragraphs that stand side by side, and the runs of them that make a table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from structlift.model import Box, around
from structlift.readers.pdf.fragments import CURRENCY, Fragment
from structlift.readers.pdf.frame import holds
from structlift.readers.pdf.paragraphs import Paragraph, Typesetting
from structlift.text.apparatus import is_lead_in, is_source, is_units, marker_of, opens_note
from structlift.text.captions import opens_with_label

_AMOUNT = re.compile(r"[^\w]*\d[\W\d]*(?:\(?[a-z]\)?)?|[$€£¥ ]*[—–-]")
YEAR = re.compile(r"\b(?:19|20)\d\d\b(?![.,]\d)")
_LONGEST_LABEL, _LONGEST_SUBHEADING = 90, 300
_MOST_LABELS_BETWEEN_ROWS, _MOST_SUBHEADINGS, _MOST_HEADER_ROWS = 2, 6, 12
_FEWEST_CELLS = 6
_DISPLAY = 1.15


@dataclass
class Row:
    """Each cell is one or more paragraphs, and has its box in `boxes`."""

    cells: list[list[Paragraph]]
    boxes: list[Box]

    @property
    def text(self) -> str:
        return self.cells[0][0].text

    @property
    def size(self) -> float:
        return self.cells[0][0].lines[0].size

    @cached_property
    def box(self) -> Box:
        return around(self.boxes) if self.boxes[1:] else self.boxes[0]

    @cached_property
    def has_amounts(self) -> bool:
        """Years are not amounts."""
        return any(_AMOUNT.fullmatch(cell[0].text) and not YEAR.match(cell[0].text) for cell in self.cells[1:])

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


def tagged_rows(cell_boxes: list[list[Box]], fragments: list[Fragment], typesetting: Typesetting) -> list[Row]:
    """The rows that the author tagged. None if they leave text out or give signs cells of their own."""
    whole = around(box for boxes in cell_boxes for box in boxes)
    waiting = [fragment for fragment in fragments if fragment.style.size and holds(whole, fragment.box)]
    rows = []
    for boxes in cell_boxes:
        band, cells = around(boxes), defaultdict(list)
        for line in [line for line in waiting if band[1] < (line.top + line.bottom) / 2 < band[3]]:
            if own := [box for box in boxes if holds(box, line.box)]:
                cells[own[0]].append(line)
                waiting.remove(line)
        if cells:
            rows.append(Row([[typesetting.paragraph(cells[box])] for box in sorted(cells)], sorted(cells)))
    has_signs = any(cell[0].text in CURRENCY for row in rows for cell in row.cells)
    return [] if has_signs or waiting or len(rows) < 2 else rows


def tables(rows: list[Row], typesetting: Typesetting) -> Iterator[range]:
    """Which of the rows make each table."""
    start = floor = 0
    while start < len(rows):
        end = _end(rows, start, typesetting)
        full = [row for row in rows[start:end] if len(row.cells) > 1]
        if full and not _is_contents(full):
            first = _start_of_header(rows, floor, start, full)
            above = [row for row in rows[first:start] if len(row.cells) > 1]
            if len(above + full) >= 2 and sum(len(row.cells) for row in above + full) >= _FEWEST_CELLS - bool(above):
                yield range(first, end)
                floor = end
        start = max(end, start + 1)


def _end(rows: list[Row], start: int, typesetting: Typesetting) -> int:
    """Where the table that opens at `start` ends; `start` if none does. Rows of one cell may lie inside it."""
    if len(rows[start].cells) < 2:
        return start
    end, is_interrupted = start, False
    left, top, right, bottom = rows[start].box
    for index in range(start, len(rows)):
        row, box = rows[index], rows[index].box
        if box[1] - bottom > 3 * typesetting.body_size or box[3] < top or box[0] > right or box[2] < left:
            break
        if row.size > _DISPLAY * max(typesetting.body_size, rows[end - 1].size if end > start + 1 else 0):
            break
        if len(row.cells) > 1:
            if (
                index > end
                and (is_interrupted or rows[end - 1].has_amounts)
                and not _resumes(row, rows[end - 1], is_interrupted)
            ):
                break
            end, is_interrupted = index + 1, False
        elif index - end >= _MOST_SUBHEADINGS or _is_caption_or_note(row.text):
            break
        elif index - end >= _MOST_LABELS_BETWEEN_ROWS or len(without_leader(row.text)) > _LONGEST_LABEL:
            if not _is_subheading(row, rows[end - 1].boxes[-1][0]):
                break
            is_interrupted = True
        left, top, right, bottom = min(left, box[0]), min(top, box[1]), max(right, box[2]), max(bottom, box[3])
    return end


def _resumes(row: Row, last: Row, is_interrupted: bool) -> bool:
    """After subheadings come more amounts in the same columns, and not the header of another table."""
    if is_interrupted:
        return row.has_amounts and abs(row.boxes[-1][2] - last.boxes[-1][2]) < 3 * row.size
    return row.has_amounts or not any(YEAR.search(cell[0].text) for cell in row.cells[1:])


def _is_subheading(row: Row, amounts_left: float) -> bool:
    """A text in the first column, such as "Current assets:"."""
    text = without_leader(row.text)
    is_sentence = (text.endswith(".") and len(text) > _LONGEST_LABEL) or is_lead_in(text)
    return row.box[2] < amounts_left and len(text) <= _LONGEST_SUBHEADING and not is_sentence


def _start_of_header(rows: list[Row], floor: int, start: int, full: list[Row]) -> int:
    """Headings over the columns of amounts belong to the table, with any subheadings below them. Its title does not."""
    if not (counted := [row for row in full if row.has_amounts]):
        return start
    first, em = start, counted[0].size
    left, top, right, _ = around([row.box for row in full])
    edge = min(row.boxes[1][0] for row in counted)
    stub = min(max(row.boxes[0][2] for row in counted), edge)
    boundary = max((stub + edge) / 2, edge - 4 * em) if edge > stub else edge - em
    for index in reversed(range(max(floor, start - _MOST_HEADER_ROWS), start)):
        row, box = rows[index], rows[index].box
        is_near = -4 * em < top - box[3] < 2.5 * em and box[2] < right + 4 * em and box[0] > left - 6 * em
        if not is_near or row.size > _DISPLAY * em + 1 or row.has_amounts or _is_caption_or_note(row.text):
            break
        is_centred = len(row.cells) == 1 and abs(box[0] + box[2] - left - right) < 3 * em
        is_over_amounts = row.boxes[-1][0] > boundary - em and not is_centred
        if is_over_amounts and all(len(cell[0].text) <= _LONGEST_LABEL for cell in row.cells):
            first = first if len(row.cells) == 1 and is_units(row.text) else index
        elif len(row.cells) > 1 or not (_is_subheading(row, edge) or is_units(row.text)):
            break
        elif first == index + 1 and box[1] > top - em / 2:  # The heading of the first column
            first = index
        elif first < start and len(rows[first].cells) > 1:
            break
        top = min(top, box[1])
    return first


def header_length(rows: list[Row]) -> int:
    """The rows above the first amounts, less the subheadings that end them."""
    count = next((index for index, row in enumerate(rows) if row.has_amounts), 0)
    if count > _MOST_HEADER_ROWS:
        return 0
    while count and len(rows[count - 1].cells) == 1 and rows[count - 1].box[0] < _first_column_right(rows):
        count -= 1
    return count


def _first_column_right(rows: list[Row]) -> float:
    return max(row.boxes[0][2] for row in rows if row.has_amounts)


def _is_contents(rows: list[Row]) -> bool:
    """Titles with rising page numbers are read line by line, since their type and indents tell their levels."""
    lasts = [row.cells[-1][-1].text for row in rows]
    pages = [int(text) for text in lasts if text.isdecimal() and len(text) <= 4]
    is_narrow = all(len(row.cells) <= 3 and not row.cells[-2][0].text[:1].isdigit() for row in rows if row.cells[2:])
    return is_narrow and len(pages) >= max(4, 0.8 * len(lasts)) and pages == sorted(pages) and pages[0] < 1000


def without_leader(text: str) -> str:
    return text.rstrip(". ") if text.endswith(("...", ". . .")) else text


def _is_caption_or_note(text: str) -> bool:
    is_marked_note = marker_of(text) is not None and ") " in text[:5]
    return opens_with_label(text) or is_source(text) or opens_note(text) or is_marked_note
