"""A page's paragraphs arranged as text, tables and figures, in reading order."""

from typing import NamedTuple

from structlift.model import Box, Kind, Style, around
from structlift.readers.pdf.fragments import Fragment
from structlift.readers.pdf.frame import area, holds
from structlift.readers.pdf.glyphs import mend
from structlift.readers.pdf.grid import grid
from structlift.readers.pdf.pages import Page
from structlift.readers.pdf.paragraphs import BULLET, Typesetting, paragraphs
from structlift.readers.pdf.rows import Row, rows_of, tables, tagged_rows
from structlift.readers.tables import table_html, table_text
from structlift.text.captions import opens_with_label

# Ordering and matching compare everything on a page with everything else, so a crowded page is left as drawn.
_MOST_COMPARED = 300
_MOST_TITLE_ROWS = 3


class Item(NamedTuple):
    kind: Kind
    text: str
    box: Box
    style: Style | None = None
    markup: str = ""


def arrange(page: Page, typesetting: Typesetting) -> list[Item]:
    """Boxes are on the 0-1000 scale of the page as it is shown."""
    shown = page.frame.shown
    items = [
        Item(kind, text, shown(box), style, markup) for kind, text, box, style, markup in _items(page, typesetting)
    ]
    for part in page.turned:
        if turned := arrange(part, typesetting):
            top = min(item.box[1] for item in turned)
            place = next((index for index, item in enumerate(items) if item.box[1] > top), len(items))
            items[place:place] = turned
    return items


def _items(page: Page, typesetting: Typesetting) -> list[Item]:
    fragments, tagged = page.fragments, []
    for cell_boxes in page.tagged_tables[:_MOST_COMPARED]:
        if rows := tagged_rows(cell_boxes, fragments, typesetting):
            tagged.append(_table(rows, typesetting))
            taken = {line for row in rows for cell in row.cells for line in cell[0].lines}
            fragments = [fragment for fragment in fragments if fragment not in taken]
    fragments, figures = _take_figures(page, fragments)
    rows = rows_of(paragraphs(fragments, typesetting))
    items: list[Item] = []
    start = 0
    for found in tables(rows, typesetting):
        table = _table(rows[found.start : found.stop], typesetting)
        for row in rows[max(start, found.start - _MOST_TITLE_ROWS) : found.start]:
            if len(row.cells) == 1 and not opens_with_label(row.text):
                row.cells[0] = typesetting.unwrapped(row.cells[0][0], table.box[2] - table.box[0])
        items += [*(item for row in rows[start : found.start] for item in _texts(row, typesetting)), table]
        start = found.stop
    items += [item for row in rows[start:] for item in _texts(row, typesetting)]
    return _in_reading_order(items + tagged + figures)


def _take_figures(page: Page, fragments: list[Fragment]) -> tuple[list[Fragment], list[Item]]:
    """A drawing takes the labels inside it as its text. An image with text all over it is a background."""
    figures: list[Item] = []
    for box, is_image in sorted(page.pictures, key=lambda picture: -area(picture.box))[:_MOST_COMPARED]:
        inside = [fragment for fragment in fragments if holds(box, fragment.box)]
        covered = sum(area(fragment.box) for fragment in inside) / area(box)
        if covered > (0.05 if is_image else 0.4) or any(holds(figure.box, box) for figure in figures):
            continue
        labels = [] if is_image else inside
        if labels:
            fragments = [fragment for fragment in fragments if not holds(box, fragment.box)]
        figures.append(Item(Kind.FIGURE, mend(" ".join(label.text for label in labels)), box))
    return fragments, sorted(figures, key=lambda figure: figure.box[:2])


def _table(rows: list[Row], typesetting: Typesetting) -> Item:
    cells = grid(rows, typesetting)
    return Item(Kind.TABLE, table_text(cells), around(row.box for row in rows), markup=table_html(cells))


def _texts(row: Row, typesetting: Typesetting) -> list[Item]:
    """A row outside a table: one line with gaps in it, or else paragraphs that happen to stand side by side."""
    parts = [part for cell in row.cells for part in cell]
    lines = [line for part in parts for line in part.lines]
    ends_in_page_number = len(parts) == len(row.cells) and lines[-1].text.isdecimal() and len(lines) <= 5
    if len(parts) > 1 and (
        ends_in_page_number or (len(lines) == len(row.cells) and len({line.size for line in lines}) == 1)
    ):
        parts = [typesetting.paragraph(lines)]
    items = []
    for part in parts:
        text, style = part.text, part.style
        kind = Kind.LIST_ITEM if BULLET.match(text) else Kind.PARAGRAPH
        items.append(Item(kind, text, part.box, style if style.size else None))
    return items


def _in_reading_order(items: list[Item]) -> list[Item]:
    """The order of drawing, which follows columns, except that nothing comes after what lies right below it."""
    if len(items) > _MOST_COMPARED:
        return items
    ordered: list[Item] = []
    for item in items:
        left, top, right, bottom = item.box
        middle = (top + bottom) / 2
        below = (
            index
            for index, (_, _, box, _, _) in enumerate(ordered)
            if box[1] > middle and box[0] < right and box[2] > left
        )
        ordered.insert(next(below, len(ordered)), item)
    return ordered
