"""Telling an outline that needs no repair."""

from itertools import pairwise

from structlift.model import Document, Kind
from structlift.recovery.outline.lines import Line
from structlift.text.numbering import APPENDICES, RANKS, Number

_HEADINGS_PER_FAULT = 25
# An author may skip a level or choose an odd title, so in their own markup that is only a slight fault.
_ODDITY_BY_AUTHOR = 1 / 8


def is_sound(document: Document, lines: list[Line], known: set[Line]) -> bool:
    """The marked headings nest, agree with their numbers, and take in nearly all that are listed or numbered."""
    is_by_author = not document.pages  # A parser's output has pages.
    levels = [block.level or 1 for block in document.blocks if block.kind is Kind.HEADING]
    levels_below_title = levels if is_by_author else levels[1:]
    if len(set(levels_below_title)) < 2:
        return False
    marked = [line for line in lines if line.marked]
    missed = sum(not line.marked and not (is_by_author and _may_be_list_item(line)) for line in known)
    skipped_levels = sum(below > above + 1 for above, below in pairwise(levels))
    odd_titles = len(levels) - sum(line.plausible for line in marked)
    oddities = (skipped_levels + odd_titles) * (_ODDITY_BY_AUTHOR if is_by_author else 1)
    return _misnumbered(marked) + missed + oddities <= len(levels) / _HEADINGS_PER_FAULT


def _may_be_list_item(line: Line) -> bool:
    """As "1. Install" may, and "1.2 Install" may not."""
    return line.number is not None and len(line.number.path) == 1


def _misnumbered(marked: list[Line]) -> int:
    """How many numbered headings are not on the level of their predecessor, or not below their parent."""
    faults = 0
    latest: dict[tuple[str, int], tuple[Number, int]] = {}
    previous = None
    for line in marked:
        if number := line.number:
            level, sibling = line.block.level or 1, latest.get(number.kind)
            if sibling and not number.is_first and number.follows(sibling[0]):
                faults += level != sibling[1]
            elif previous and _opens_subdivision(number, previous[0]):
                faults += level <= previous[1]
            previous = latest[number.kind] = number, level
    return faults


def _opens_subdivision(number: Number, previous: Number) -> bool:
    is_chapter_or_larger = number.scheme in RANKS and RANKS[number.scheme] <= RANKS["chapter"]
    is_appendix = number.path[0] >= APPENDICES
    return number.is_first and number.kind != previous.kind and not (is_appendix or is_chapter_or_larger)
