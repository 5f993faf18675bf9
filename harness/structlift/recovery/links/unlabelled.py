"""The caption of a table or figure that has no label: the sentence that announces it, or a title, with any units."""

import re
from itertools import islice

from structlift.model import Block, Kind, Span
from structlift.recovery.links.layout import Layout, Line
from structlift.recovery.outline import wording
from structlift.text import apparatus
from structlift.text.numbering import split_number
from structlift.text.scripts import weight

_MOST_LINES_ABOVE = 8
# In characters.
_LONGEST_TITLE = 140
_LONGEST_LEAD_IN = 400
_LONGEST_ROW_NAME = 30
# In thousandths of the page.
_FARTHEST = 120
_STACKED = 12
_OFF_CENTRE = 30
_SENTENCE_BREAK = re.compile(r"(?<=[a-z)\d]{2}[.!?])\s+(?=[A-Z])|(?<=[。！？])")


def unlabelled_caption(layout: Layout, at: int, taken: set[Span]) -> list[Line]:
    """Lines are read upwards. A parser often leaves a table's first rows outside it, and those are passed over."""
    block = below = layout.blocks[at]
    units: list[Line] = []
    titles: list[Line] = []
    for line in islice(layout.lines_beside(at, -1), _MOST_LINES_ABOVE):
        other, text = layout.blocks[line.at], line.text
        if line.span in taken or not text or _space_between(other, below) > _FARTHEST:
            break
        below = other
        if apparatus.is_units(text):
            units.append(line)
        if apparatus.is_units(text) or apparatus.is_tick_boxes(text) or apparatus.is_bare_mark(text):
            continue
        # Units show that what a parser calls a heading is the table's title.
        has_units = bool(units) or apparatus.ends_with_units(text)
        is_text = other.kind in (Kind.PARAGRAPH, Kind.CAPTION) or (other.kind is Kind.HEADING and has_units)
        if not is_text or apparatus.is_apparatus(text):
            break
        if lead_in := _lead_in(layout, line, block.kind is Kind.TABLE):
            return sorted([lead_in, *titles[-1:], *units])
        if block.kind is Kind.FIGURE or other.page != block.page or _is_prose(text):
            break
        if _heads_columns(text, other, block):
            titles = [title for title in titles if weight(title.text) > _LONGEST_ROW_NAME]
        elif not titles or _is_stacked_on(layout, line, titles[-1]):
            titles += [line] if wording.reads_as_title(text) else []
        else:
            break
    return sorted([*titles, *units])


def _space_between(upper: Block, lower: Block) -> float:
    return lower.bbox[1] - upper.bbox[3] if upper.bbox and lower.bbox and upper.page == lower.page else 0


def _is_prose(text: str) -> bool:
    is_sentence = apparatus.ends_sentence(text) and not text.endswith((":", "："))
    return len(text) > _LONGEST_TITLE or is_sentence


def _heads_columns(text: str, block: Block, table: Block) -> bool:
    """Mostly figures, or set over the table's right-hand side. A title starts at the left, or is centred."""
    if sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)):
        return True
    if not block.bbox or not table.bbox:
        return False
    (left, _, right, _), (start, _, end, _) = block.bbox, table.bbox
    return left > start + (end - start) / 4 and left + right - start - end > 2 * _OFF_CENTRE


def _is_stacked_on(layout: Layout, upper: Line, lower: Line) -> bool:
    """As a title is on its subtitle. A numbered line heads a section instead."""
    gap = layout.gap(upper.at, lower.at)
    return gap is not None and gap < _STACKED and not split_number(upper.text)[0]


def _lead_in(layout: Layout, line: Line, is_table: bool) -> Line | None:
    """The sentence of the line's paragraph that announces the object; in any language, a colon leads to a table."""
    text, lines = layout.document.text, layout.lines(line.at)
    first = lines.index(line)
    while first and lines[first].text[0].islower():
        first -= 1
    start = lines[first].span.start
    sentences = [one for one in _SENTENCE_BREAK.split(text[start : line.span.end]) if one]
    for sentence in sentences:
        leads_on = is_table and sentence.endswith((":", "：")) and weight(sentence) > _LONGEST_ROW_NAME
        if (leads_on or apparatus.is_lead_in(sentence)) and len(sentence) <= _LONGEST_LEAD_IN:
            start = text.index(sentence, start)
            return Line(line.at, Span(start, start + len(sentence)), sentence)
    return None
