"""The short lines of a document, any of which may be a heading, and how each is set."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from structlift.model import Block, Document, Kind, Span, Style
from structlift.recovery.outline import wording
from structlift.text.folding import title_key
from structlift.text.numbering import RANKS, Number, split_number
from structlift.text.scripts import weight
from structlift.text.sections import LONGEST_TITLE

_TEXT_KINDS = frozenset({Kind.PARAGRAPH, Kind.HEADING, Kind.LIST_ITEM, Kind.CAPTION})
_GOES_ON_IN_LOWER_CASE = re.compile(r"\s{1,4}[a-z]{2,}[ ,.]")
_BULLETED_SECTION = re.compile(r"- \d+\.\d")
_RUN_IN = re.compile(
    r"(\d{1,2}(?:\.\d{1,2})+\.? [A-Z][^.:\n]{2,80}(?=[.:] )|\d\) [A-Z][^.:\n]{2,80}(?=:\s)"
    r"|[(（][一二三四五六七八九十]{1,3}[)）][^。；：\n]{2,25}(?=。))[.:。]"
)
_ORNAMENT = re.compile(r"^[^\w\s§(\[]{1,3} (?=\w)| [^\w\s]{0,2}[>\u2190-\u2bff]$")
_NEXT_LINE = re.compile(r"\s+([^\n]{1,240})")
_SHORTEST_PROSE = 80
_SHORTEST_TEXT = 36
_SHORTEST_RUN_IN = 108
# In thousandths of the page.
_FLUSH, _RIGHT_ABOVE = 2, 30
UNMARKED = -99
# As multiples of the text's size.
LARGER, DISPLAY = 1.08, 1.6


class Look(NamedTuple):
    """The greater look is the more prominent. `mark` is minus the level that a parser gave."""

    size: float
    mark: int
    capitals: bool
    bold: bool
    upright: bool


@dataclass(eq=False)
class Line:
    """`title` is `text` less its number, and `key` its letters. `alone` says that it fills its block."""

    span: Span
    block: Block
    text: str
    readings: tuple[Number, ...]
    title: str
    key: str
    look: Look
    alone: bool
    prominent: bool
    in_other_font: bool
    runs_in: bool = False
    runs_on: bool = False
    titles_a_table: bool = False
    number: Number | None = None

    @property
    def marked(self) -> bool:
        return self.block.kind is Kind.HEADING

    @property
    def is_clean(self) -> bool:
        """Fit to be a title though no line of the body bears it out."""
        return (
            self.plausible
            and wording.reads_as_title(self.title.rstrip("."))
            and ".." not in self.title.replace(" ", "")
        )

    @cached_property
    def plausible(self) -> bool:
        if self.readings and not self.title:
            return self.readings[0].scheme in RANKS
        return wording.may_be_title(self.title) and self.block.kind is not Kind.CAPTION


def body_style(document: Document) -> Style:
    """The largest of the common styles, since code, notes or labels in smaller type can outweigh the prose."""
    lengths: Counter[Style] = Counter()
    for block in document.blocks:
        if block.kind in _TEXT_KINDS and block.kind is not Kind.HEADING:
            length = block.end - block.start
            lengths[block.style or Style()] += length * (10 if length > LONGEST_TITLE else 1)
    most = max(lengths.values(), default=0)
    common = (style for style, length in lengths.items() if length >= most / 3)
    return max(common, key=lambda style: (style.size or 0, lengths[style]), default=Style())


def short_lines(document: Document, body: Style) -> list[Line]:
    lines: list[Line] = []
    for block in document.blocks:
        if block.kind not in _TEXT_KINDS:
            continue
        for span in _spans(document, block):
            if run_in := _run_in_heading(document, span.start, block, body):
                lines.append(run_in)
                continue
            if span.end - span.start > LONGEST_TITLE:
                continue
            line = make_line(_unwrapped(document.text_of(span)), span, block, body)
            if lines and (_goes_on(lines[-1], line) or _is_next_line(document, lines[-1], line, body)):
                first = lines.pop()
                main = line if not first.title and line.prominent else first
                line = make_line(f"{first.text} {line.text}", Span(first.span.start, span.end), main.block, body)
                line.alone = first.alone
            line.runs_on = bool(_GOES_ON_IN_LOWER_CASE.match(document.text, span.end))
            lines.append(line)
    return lines


def make_line(text: str, span: Span, block: Block, body: Style) -> Line:
    style, marked = block.style or Style(), block.kind is Kind.HEADING
    ratio = style.size / body.size if style.size and body.size else 1
    prominent = marked or LARGER < ratio < 6 or (style.bold and not body.bold and 0.87 < ratio < 6)
    # Where sizes are unknown, italics were marked on purpose.
    prominent |= style.italic and not style.size and not body.italic
    if prominent and block.kind is not Kind.LIST_ITEM:
        text = _ORNAMENT.sub("", text)
    readings, title = split_number(text)
    in_other_font = style.font != body.font and ratio > 0.87 and span == block.span
    capitals = title.isupper() and len(title) > 4 and weight(title) == len(title)
    mark = -(block.level or 1) if marked else UNMARKED
    look = Look(round(2 * (style.size or 0)) / 2, mark, capitals, style.bold, not style.italic)
    alone = span == block.span
    return Line(span, block, text, readings, title, title_key(title), look, alone, prominent, in_other_font)


def leads_to_text(document: Document, line: Line) -> bool:
    """Labels on a map or diagram, unlike headings, have only more labels after them."""
    block = document.block_at(line.span.end)
    if block.end - line.span.end > _SHORTEST_TEXT or _is_flush_above(block, document.block_at(block.end + 2)):
        return True
    for _ in range(5 if line.readings else 3):
        block = document.block_at(block.end + 2)
        text = document.text[block.start : min(block.end, block.start + 2 * _SHORTEST_TEXT)]
        is_prose = weight(text) > _SHORTEST_TEXT and not text.isupper()
        is_legible = not (block.style and block.style.size) or block.style.size > 0.2 * line.look.size
        if block.kind in (Kind.TABLE, Kind.FIGURE, Kind.LIST_ITEM, Kind.CODE) or (is_prose and is_legible):
            return True
    return False


def _is_flush_above(block: Block, after: Block) -> bool:
    """Right above smaller type that starts at the same margin."""
    if not (block.bbox and after.bbox and block.style and after.style) or block.page != after.page:
        return False
    is_flush = abs(block.bbox[0] - after.bbox[0]) < _FLUSH and 0 <= after.bbox[1] - block.bbox[3] < _RIGHT_ABOVE
    return is_flush and (after.style.size or 0) < 0.9 * (block.style.size or 0)


def shares_its_row(document: Document, line: Line) -> bool:
    """As the head of a column does."""
    block = line.block
    neighbours = {document.block_at(block.start - 2), document.block_at(block.end + 2)} - {block}
    boxes = (other.bbox for other in neighbours if other.bbox and other.page == block.page)
    return block.bbox is not None and any(abs(box[1] - block.bbox[1]) < _FLUSH for box in boxes)


def opens_text(document: Document, line: Line) -> bool:
    """With no type to go by, a heading comes after a finished paragraph, and before prose or a subheading and prose."""
    before = document.text[max(line.span.start - _SHORTEST_PROSE, 0) : line.span.start].rstrip()
    if not (line.span.start == line.block.start or line.readings or before.endswith((".", "。"))):
        return False
    position = line.span.end
    for _ in range(2):
        found = _NEXT_LINE.match(document.text, position)
        if (
            not found
            or found[1][0].islower()
            or (block := document.block_at(found.start(1))).kind is not Kind.PARAGRAPH
        ):
            return False
        # Lines may be wrapped, but only a paragraph of its own shows that by its length.
        is_wrapped = line.alone and found.start(1) == block.start and len(found[1]) > _SHORTEST_PROSE * 0.7
        if weight(document.text_of(block) if is_wrapped else found[1]) >= _SHORTEST_PROSE:
            return True
        if not (wording.may_be_title(found[1]) and wording.reads_as_title(found[1])):
            return False
        position = found.end()
    return False


def _run_in_heading(document: Document, start: int, block: Block, body: Style) -> Line | None:
    """A numbered title that opens a paragraph, as in "2.1.3 Scope. The text" or "1) Scope: The text"."""
    found = _RUN_IN.match(document.text, start, block.end)
    if not found or block.kind is Kind.HEADING:
        return None
    if weight(document.text[found.end() : min(found.end() + _SHORTEST_RUN_IN, block.end)]) < _SHORTEST_RUN_IN:
        return None
    line = make_line(found[1], Span(*found.span(1)), block, body)
    line.runs_in = True
    return line if all(not word[0].islower() or len(word) < 5 for word in line.title.split()) else None


def _spans(document: Document, block: Block) -> list[Span]:
    """A heading, or a block of known type, is one line however it wraps."""
    if block.kind is Kind.HEADING or (block.style and block.style.size):
        return [block.span] if block.end > block.start else []
    spans, start = [], block.start
    for text in document.text_of(block).split("\n"):
        if text.strip():
            bullet = 2 * bool(_BULLETED_SECTION.match(text))
            spans.append(Span(start + bullet, start + len(text.rstrip())))
        start += len(text) + 1
    return spans


def _unwrapped(text: str) -> str:
    """On one line. A number that hangs in the margin is often drawn, and so extracted, after its title."""
    above, _, last = text.rpartition("\n")
    if above and last.endswith((".", ")")) and not split_number(last)[1]:
        text = f"{last} {above}"
    return " ".join(text.split())


def _goes_on(first: Line, second: Line) -> bool:
    """A number above its title, or a heading cut in two where it wraps."""
    if second.span.start - first.span.end > 2 or first.block.page != second.block.page or not second.title:
        return False
    if len(first.text) + len(second.text) > LONGEST_TITLE:
        return False
    if first.readings and not first.title:
        if first.block.bbox and second.block.bbox and second.block.bbox[3] < first.block.bbox[1]:
            return False
        named = first.readings[0].scheme in RANKS
        numbered = bool(second.readings) and not second.text.startswith(("A ", "I "))
        set_alike = (
            second.prominent if first.prominent else named or (first.text.endswith(".") and not second.prominent)
        )
        is_whole = second.alone or second.prominent or second.block == first.block
        return not numbered and set_alike and is_whole and wording.reads_as_title(second.title)
    wraps = (second.text[0].islower() and len(first.text) > 25) or wording.is_unfinished(first.text)
    return wraps and first.prominent and not second.readings and first.look == second.look


def _is_next_line(document: Document, first: Line, second: Line, body: Style) -> bool:
    """A title in display type is broken where it looks best, and its lines stand closer than two titles would."""
    last, block = document.block_at(first.span.end - 1), second.block
    if not (last.bbox and block.bbox and body.size) or first.look.size < DISPLAY * body.size or second.readings:
        return False
    is_alike = (last.style, last.page) == (block.style, block.page) and second.span.start - first.span.end <= 2
    (left, top, right, bottom), box = last.bbox, block.bbox
    is_right_below = abs(box[1] - bottom) < min(bottom - top, box[3] - box[1]) / 3 and box[0] < right and left < box[2]
    return is_alike and is_right_below and len(first.text) + len(second.text) <= LONGEST_TITLE
