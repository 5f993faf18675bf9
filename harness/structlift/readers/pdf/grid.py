"""The cells of a table: which column each text belongs to, and which columns a heading spans."""

import re
from bisect import bisect_left
from itertools import pairwise, zip_longest

from structlift.readers.pdf.fragments import Fragment
from structlift.readers.pdf.paragraphs import Typesetting
from structlift.readers.pdf.rows import YEAR, Row, header_length, without_leader
from structlift.readers.tables import Cell

# Left and right.
Column = tuple[float, float]
# The lines of each heading, by its first column and the number that it spans.
Tier = dict[tuple[int, int], list[Fragment]]

_AMOUNT = re.compile(r"[^\w]*\d[\W\d]*")
_MOST_COLUMNS = 200


def grid(rows: list[Row], typesetting: Typesetting) -> list[list[Cell]]:
    heads = header_length(rows)
    columns = _columns(rows, heads)
    lines = [line for row in rows[:heads] for cell in row.cells for part in cell for line in part.lines]
    table = [_header_row(tier, len(columns), typesetting) for tier in _tiers(lines, columns)]
    label_width = (columns[1][0] if columns[1:] else columns[0][1]) - columns[0][0]
    for row in rows[heads:]:
        if len(row.cells) == 1 and _column(row.boxes[0][::2], columns) == 0:
            parts = (part for whole in row.cells[0] for part in typesetting.unwrapped(whole, label_width))
            table += ([Cell(without_leader(part.text)), *[Cell("")] * (len(columns) - 1)] for part in parts)
            continue
        texts = [""] * len(columns)
        for position, (cell, box) in enumerate(zip(row.cells, row.boxes, strict=True)):
            column = position if len(row.cells) == len(columns) else _column(box[::2], columns)
            for part in cell:
                texts[column] += f" {without_leader(part.text)}"
        table.append(list(map(Cell, texts)))
    return table


def _columns(rows: list[Row], heads: int) -> list[Column]:
    """Those of the fullest rows, and one more wherever an amount stands clear of them all."""
    most = max(len(row.cells) for row in rows)
    fullest = zip(*(row.boxes for row in rows if len(row.cells) == most), strict=True)
    columns = [(min([box[0] for box in boxes]), max([box[2] for box in boxes])) for boxes in fullest]
    if any(left < right for (_, right), (left, _) in pairwise(columns)):
        columns = [box[::2] for box in next(row.boxes for row in reversed(rows) if len(row.cells) == most)]
    for row in rows[heads:]:
        if 1 < len(row.cells) < len(columns) < _MOST_COLUMNS:
            for cell, (left, _, right, _) in zip(row.cells, row.boxes, strict=True):
                at, em = bisect_left(columns, left, key=lambda column: column[1]), cell[0].lines[0].size
                is_clear = (at == 0 or columns[at - 1][1] < left - em) and (
                    at == len(columns) or right + 2 * em < columns[at][0]
                )
                if is_clear and (at == 0 or _AMOUNT.fullmatch(cell[0].text)):
                    columns.insert(at, (left, right))
    return columns


def _column(text: Column, columns: list[Column]) -> int:
    """The one that it overlaps most, or else is nearest to."""
    first = bisect_left(columns, text[0], key=lambda column: column[1])
    near = range(max(first - 1, 0), min(first + 2, len(columns)))
    return max(near, key=lambda index: min(columns[index][1], text[1]) - max(columns[index][0], text[0]))


def _tiers(lines: list[Fragment], columns: list[Column]) -> list[Tier]:
    """Files draw a header in any order, so it is rebuilt from the bottom up out of its lines."""
    levels: list[list[Fragment]] = []
    for line in sorted(lines, key=lambda line: -line.bottom):
        if not levels or levels[-1][0].bottom - line.bottom > line.size / 2:
            levels.append([])
        levels[-1].append(line)
    tiers: list[Tier] = []
    for below, level in pairwise([[], *levels]):
        level.sort(key=lambda line: line.left)
        spans = _spans(level, below, columns)
        for line, span in reversed(list(zip(level, spans, strict=True))):
            crossed = [tier for tier in tiers if any(_overlap(span, other) for other in tier)]
            if crossed and span in crossed[-1] and crossed[-1][span][0].top - line.bottom < line.size * 0.7:
                crossed[-1][span].insert(0, line)
                continue
            free = tiers.index(crossed[-1]) + 1 if crossed else 0
            if free == len(tiers):
                tiers.append({})
            tiers[free][span] = [line]
    return tiers[::-1]


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[0] < sum(other) and other[0] < sum(one)


def _spans(level: list[Fragment], below: list[Fragment], columns: list[Column]) -> list[tuple[int, int]]:
    """A heading spans the columns that it is centred over, or else those that it touches."""
    if len(level) == len(columns):
        return [(index, 1) for index in range(len(columns))]
    spans: list[tuple[int, int]] = []
    for line, following in zip_longest(level, level[1:]):
        own, free = _column((line.left, line.right), columns), max(sum(spans[-1]) if spans else 1, 1)
        limit = _column((following.left, following.right), columns) if following else len(columns)
        room = range(free, limit)
        touched = [at for at in room if columns[at][0] + 1 < line.right and line.left < columns[at][1] - 1]
        centred = _centred_over(line, room, columns) if below and own else range(0)
        if len(centred) > 1 and not any(_goes_on_in(line, other, len(centred)) for other in below):
            spans.append((centred.start, len(centred)))
        else:
            spans.append((touched[0], len(touched)) if own and len(touched) > 1 else (own, 1))
    return spans


def _centred_over(line: Fragment, room: range, columns: list[Column]) -> range:
    """The columns that reach furthest left. It may be centred over the blank before the first of them too."""
    for first in room:
        slack = min((columns[first][0] - columns[first - 1][1]) / 2, 2 * line.size)
        middle = (line.left + line.right) / 2 + slack / 2
        error, last = min(
            (abs((columns[first][0] + columns[at][1]) / 2 - middle), at) for at in range(first, room.stop)
        )
        if error < line.size + slack / 2:
            return range(first, last + 1)
    return range(0)


def _goes_on_in(line: Fragment, below: Fragment, span: int) -> bool:
    """As two lines of one heading. But "Fiscal year" stands over the middle one of three years."""
    is_aligned = (
        min(abs(line.right - below.right), abs(line.left + line.right - below.left - below.right)) < line.size / 2
    )
    return is_aligned and not (span % 2 and YEAR.search(below.text))


def _header_row(tier: Tier, width: int, typesetting: Typesetting) -> list[Cell]:
    cells: list[Cell] = []
    filled = 0
    for (first, span), lines in sorted(tier.items()):
        cells += [*[Cell("")] * (first - filled), Cell(typesetting.paragraph(lines).text, span)]
        filled = first + span
    return cells + [Cell("")] * (width - filled)
