"""Dividing the sections that still run for many pages, however sparing the author's own outline is."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise

from structlift.model import Document, Kind, Span, Style
from structlift.recovery.outline import wording
from structlift.recovery.outline.lines import Line, opens_text, shares_its_row
from structlift.text import sections as names

_OVERLONG = 20_000
_FEWEST_ALIKE = 3
_MOST_REPEATS = 6
_SMALLEST = 0.8
_CITES_OR_QUOTES = re.compile(r"[\[\]\\]|: |\.$")


def divide_overlong(document: Document, lines: list[Line], found: set[Line], body: Style) -> set[Line]:
    """A section's most prominent series of titles divides it, and so on down."""
    repeats = Counter(line.key for line in lines)
    places = [line.span.start for line in lines]
    lists = {line.span.start for line in found if line.key in names.MATTER}
    starts = [0, *sorted(line.span.start for line in found), len(document.text)]
    waiting = [Span(start, end) for start, end in pairwise(starts) if start not in lists]
    added: set[Line] = set()
    while waiting:
        start, end = waiting.pop()
        inside = lines[bisect_right(places, start) : bisect_left(places, end)] if end - start > _OVERLONG else []
        titles = [line for line in inside if repeats[line.key] <= _MOST_REPEATS and _may_divide(document, line, body)]
        looks = Counter(line.look for line in titles)
        if top := max((look for look, count in looks.items() if count >= _FEWEST_ALIKE), default=None):
            tier = [line for line in titles if line.look >= top]
            added.update(tier)
            waiting += (Span(*edges) for edges in pairwise([start, *(line.span.start for line in tier), end]))
    return added


def _may_divide(document: Document, line: Line, body: Style) -> bool:
    look = line.look
    is_own_paragraph = line.alone and line.block.kind is not Kind.LIST_ITEM and not shares_its_row(document, line)
    if not is_own_paragraph or look.size < _SMALLEST * (body.size or 0):
        return False
    is_set_apart = line.prominent or look.bold or not look.upright or wording.is_capitalised(line.title)
    is_title = line.plausible and wording.reads_as_title(line.title) and wording.is_worded(line.text)
    return is_set_apart and is_title and not _CITES_OR_QUOTES.search(line.title) and opens_text(document, line)
