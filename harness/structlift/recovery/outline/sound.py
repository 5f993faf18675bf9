"""Telling an outline that needs no repair."""

from itertools import pairwise

from structlift.model import Document, Kind
from structlift.recovery.outline.lines import Line
from structlift.recovery.outline.numbers import APPENDICES, RANKS, Number


def is_sound(document: Document, lines: list[Line], known: set[Line]) -> bool:
    """The marked headings nest, agree with their numbers, and take in nearly all that are listed or numbered.

    A text with no pages was probably marked up by its author, who may skip a level or choose an odd title.
    """
    blocks = [block for block in document.blocks if block.kind is Kind.HEADING]
    levels = [block.level or 1 for block in blocks]
    if len(set(levels if not document.pages else levels[1:])) < 2:
        return False
    marked = [line for line in lines if line.marked]
    # In an author's own markup, a line such as "1. Install" is an item of a list.
    missed = [line for line in known if not line.marked and (document.pages or not line.number or line.number.path[1:])]
    faults = _misnumbered(marked) + len(missed)
    oddities = sum(below > above + 1 for above, below in pairwise(levels))
    oddities += len(blocks) - sum(line.plausible for line in marked)
    return faults + (oddities if document.pages else oddities / 8) <= len(blocks) / 25


def _misnumbered(marked: list[Line]) -> int:
    """How many numbered headings are not on the level of their predecessor, or not below their parent."""
    faults = 0
    latest: dict[tuple[str, int], tuple[Number, int]] = {}
    previous = None
    for line in marked:
        if number := line.number:
            level = line.block.level or 1
            if number.kind in latest and not number.is_first and number.follows(latest[number.kind][0]):
                faults += level != latest[number.kind][1]
            elif previous and number.is_first and number.path[0] < APPENDICES and number.kind != previous[0].kind:
                faults += level <= previous[1] and RANKS.get(number.scheme, 9) > RANKS["chapter"]
            previous = latest[number.kind] = number, level
    return faults
