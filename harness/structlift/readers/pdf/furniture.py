"""Running heads, feet, page numbers, logos and stamps: what belongs to the page and not to the text."""

import re
from collections import Counter, defaultdict
from heapq import nlargest
from itertools import pairwise
from operator import attrgetter

from structlift.readers.pdf.fragments import Fragment
from structlift.readers.pdf.pages import Page, Picture
from structlift.readers.pdf.rows import YEAR
from structlift.text.apparatus import is_units
from structlift.text.furniture import RECURS_AFTER, is_page_number, masked

_EDGE_SHARE = 0.14
_SIDE_SHARE = 0.09
_ROWS_AT_AN_EDGE = 4
_MOST_NUMBERS = 8
_MOST_PARTS = 3
_SMALLEST_SHARE = 0.15


class _Row:
    """The fragments on one line near the top or the foot of a page."""

    def __init__(self, page: int, fragments: list[Fragment], distance: float) -> None:
        self.page, self.fragments = page, fragments
        self.size = max(fragment.size for fragment in fragments)
        text = " ".join(fragment.text for fragment in sorted(fragments, key=lambda fragment: fragment.left))
        shape = masked(text)
        # A statement repeats its units and its column headings on each page, and its rows mean nothing without them.
        has_years = len(fragments) > 1 and sum(bool(YEAR.search(part.text)) for part in fragments) > 1
        self.heads_table = (
            has_years or (is_units(text) and text.lower() != "(unaudited)") or len(fragments) > _MOST_PARTS
        )
        self.is_page_number = is_page_number(text)
        self.slot = round(distance / 4), round(self.size)
        self.wording = text if shape.count("#") > _MOST_NUMBERS else shape.strip("# ")
        self.numbers = [int(number) for number in re.findall(r"\d{1,9}", text)]

    def repeats(self, earlier: "_Row") -> bool:
        """The same but for a page number: rows of a table and numbered headings differ in other ways."""
        changes = [b - a for a, b in zip(earlier.numbers, self.numbers, strict=False) if a != b]
        turned = self.page - earlier.page
        swapped_sides = any(number - turned in earlier.numbers for number in self.numbers)
        return turned in RECURS_AFTER and abs(self.slot[0] - earlier.slot[0]) <= 1 and (not changes or swapped_sides)


def drop_furniture(pages: list[Page], body_size: float) -> None:
    for page in pages:
        page.fragments = [fragment for fragment in page.fragments if not _is_stray(fragment, page, body_size)]
    dropped: set[int] = set()
    for at_top in (True, False):
        edges = [_edge_rows(number, page, at_top, body_size) for number, page in enumerate(pages)]
        running = _running([row for rows in edges for row in rows], len(pages), body_size)
        for rows in edges:
            for depth, row in enumerate(rows):
                if (row not in running or (at_top and row.heads_table)) and not (row.is_page_number and depth == 0):
                    break
                dropped.update(map(id, row.fragments))
    dropped.update(map(id, _closing_page_numbers(pages)))
    places = Counter(place for page in pages for place in set(map(_place, page.pictures)))
    for page in pages:
        page.fragments = [part for part in page.fragments if id(part) not in dropped]
        page.pictures = [part for part in page.pictures if places[_place(part)] < max(3, len(pages) / 3)]


def _closing_page_numbers(pages: list[Page]) -> list[Fragment]:
    """Where a web page was printed, the number follows the text, however high on the sheet that ends."""
    numbers = []
    for index, page in enumerate(pages):
        if len(page.fragments) > 1:
            last, above = nlargest(2, page.fragments, key=attrgetter("bottom"))
            if last.text.isdecimal() and len(last.text) <= 4 and last.top > above.bottom:
                numbers.append((index, last))
    pairs = (pair for pair in pairwise(numbers) if int(pair[1][1].text) - int(pair[0][1].text) == 1)
    return [number for pair in pairs if pair[1][0] - pair[0][0] in RECURS_AFTER for _, number in pair]


def _edge_rows(number: int, page: Page, at_top: bool, body_size: float) -> list[_Row]:
    """From the edge inwards, as far as the first row in display type."""
    near = [
        (distance, fragment)
        for fragment in page.fragments
        if (distance := fragment.bottom if at_top else page.frame.height - fragment.top)
        < _EDGE_SHARE * page.frame.height
        and fragment.style.size
    ]
    lines: list[tuple[float, list[Fragment]]] = []
    for distance, fragment in sorted(near, key=lambda pair: pair[0]):
        if not lines or distance - lines[-1][0] > fragment.size / 2:
            lines.append((distance, []))
        lines[-1][1].append(fragment)
    rows = (_Row(number, fragments, distance) for distance, fragments in lines[:_ROWS_AT_AN_EDGE])
    return [row for row in rows if row.size <= 1.3 * body_size or row.is_page_number]


def _running(rows: list[_Row], pages: int, body_size: float) -> set[_Row]:
    """Rows that recur on nearby pages, and the others of a place where most rows do."""
    latest: dict[str, _Row] = {}
    recurring: set[_Row] = set()
    slots: defaultdict[tuple[int, int], list[_Row]] = defaultdict(list)
    for row in rows:
        if row.wording in latest and row.repeats(latest[row.wording]):
            recurring.update((row, latest[row.wording]))
        latest[row.wording] = row
        slots[row.slot].append(row)
    wordings = Counter(row.wording for row in recurring)
    running = {row for row in recurring if wordings[row.wording] >= max(min(pages / 2, 6), 2)}
    for alike in slots.values():
        if len(alike) >= max(3, pages / 4) and sum(row in recurring for row in alike) >= 0.6 * len(alike):
            # The title of a page may stand there too, but it is not small and bears no page number.
            offsets = Counter(number - row.page for row in alike for number in row.numbers)
            for row in alike:
                is_numbered = any(offsets[number - row.page] > len(alike) / 3 for number in row.numbers)
                if row in recurring or row.size < body_size or is_numbered:
                    running.add(row)
    return running


def _is_stray(fragment: Fragment, page: Page, body_size: float) -> bool:
    """Off the page, too small to see, or stamped sideways in the margin."""
    if (
        fragment.right < 0
        or fragment.left > page.frame.width
        or fragment.bottom < 0
        or fragment.top > page.frame.height
    ):
        return True
    in_margin = fragment.right < _SIDE_SHARE * page.frame.width or fragment.left > (1 - _SIDE_SHARE) * page.frame.width
    return fragment.style.size < _SMALLEST_SHARE * body_size if fragment.style.size else in_margin


def _place(picture: Picture) -> tuple[int, ...]:
    return tuple(map(round, picture.box))
