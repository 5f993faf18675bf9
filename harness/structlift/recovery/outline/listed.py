"""Finding, in the body, the headings that the printed contents list."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from structlift.model import Block, Document, Kind, Span, Style
from structlift.recovery.outline import wording
from structlift.recovery.outline.contents import Contents
from structlift.recovery.outline.lines import Line, make_line
from structlift.text import sections as names
from structlift.text.captions import opens_with_label
from structlift.text.folding import title_key
from structlift.text.numbering import split_number
from structlift.text.sections import section_name

_MOST_NAMESAKES = 40
_MOST_COMPARED = 400
_CLOSE = 85
_SOMEWHAT_CLOSE = 62
_MOST_DRIFT = 3
_SHORTEST_PART = 15
_MOST_OF_TITLE = 0.85
_LINE = re.compile(r"[^\n]+")


@dataclass(slots=True, eq=False)
class Listing:
    """An entry of the contents, and the `line` that it points at."""

    entry: Line
    page: int | None
    line: Line | None = None


class Body:
    """The lines outside the contents, indexed by wording and place."""

    def __init__(self, document: Document, lines: list[Line], style: Style) -> None:
        self.document, self.lines, self.style = document, lines, style
        self.starts = [line.span.start for line in lines]
        self.by_key: defaultdict[str, list[Line]] = defaultdict(list)
        for line in lines:
            self.by_key[_key(line)].append(line)

    def namesakes(self, entry: Line, after: int) -> list[Line]:
        lines = self.by_key.get(_key(entry), [])
        first = bisect_left(lines, after, key=lambda line: line.span.start)
        return lines[first : first + _MOST_NAMESAKES]

    def between(self, start: int, end: int) -> list[Line]:
        first = bisect_left(self.starts, start)
        return self.lines[first : min(bisect_left(self.starts, end), first + _MOST_COMPARED)]


def find_listed(lists: list[Contents], body: Body) -> dict[Line, Listing]:
    """The lines that the contents point at. A line that lacks its number, or was cut, takes the entry's wording."""
    listings = {listing.line: listing for contents in lists for listing in _match(contents, body) if listing.line}
    for line, listing in listings.items():
        entry = listing.entry
        is_cut = entry.key != line.key and (entry.key.startswith(line.key) or line.key.startswith(entry.key))
        if bool(entry.readings) + (is_cut and entry.is_clean) > bool(line.readings):
            line.text, line.readings, line.title, line.key = entry.text, entry.readings, entry.title, entry.key
    return listings


def _match(contents: Contents, body: Body) -> list[Listing]:
    """Gives nothing if too few entries are found for this to be a list of headings."""
    span = contents.span
    listings = [listing for listing in _entries(contents, body) if not opens_with_label(listing.entry.text)]
    offset = _page_offset(listings, body, span)
    if offset is not None:
        _sort_by_page(listings)
    _match_exactly(listings, body, span, offset)
    if sum(listing.line is not None for listing in listings) < max(2, len(listings) / (3 if offset is None else 5)):
        return []
    _match_loosely(listings, body, span, offset)
    return listings


def _key(line: Line) -> str:
    return line.key or title_key(line.text)


def _entries(contents: Contents, body: Body) -> Iterator[Listing]:
    """A line with no page number is the start of the next entry, or else an entry that heads a group."""
    document, start = body.document, contents.span.start
    if start == contents.entries[0].span.start:
        opening = document.text.rfind("\n", 0, max(start - 2, 0)) + 1
        start = opening if start - opening < 100 else start
    for entry in contents.entries:
        pieces = [(found[0], found.start()) for found in _LINE.finditer(document.text, start, entry.span.start)]
        waiting: list[Line] = []
        for printed, place in [*pieces, (entry.text, entry.span.start)]:
            text = _without_page(" ".join(printed.replace("|", " ").split()).rstrip(" .…"), body)
            line = make_line(text, Span(place, place + len(printed)), document.block_at(place), body.style)
            hangs = bool(line.readings) and not line.title and place == entry.span.start
            while waiting and (hangs or _wraps(waiting[-1], line, body)):
                above = waiting.pop()
                text = f"{line.text}. {above.text}" if hangs else f"{above.text} {line.text}"
                line, hangs = make_line(text, above.span, above.block, body.style), False
            if line.key in names.OTHER_LISTS and place != entry.span.start:
                return
            if (line.key or line.readings) and not text.isdigit():
                waiting.append(line)
        for line in waiting:
            yield Listing(line, entry.page if line is waiting[-1] else None)
        start = entry.span.end


def _without_page(text: str, body: Body) -> str:
    """An entry such as "Facing pages 7" was not seen to end in its page, which the body's own line shows."""
    title, _, page = text.rpartition(" ")
    is_page = page.isdigit() and section_name(title) in body.by_key and section_name(text) not in body.by_key
    return title if is_page and section_name(title) else text


def _wraps(above: Line, line: Line, body: Body) -> bool:
    if line.readings and not line.text.startswith("A "):
        return False
    if above.key + line.key in body.by_key:
        return True
    return not above.title or (above.key not in body.by_key and line.key not in body.by_key and len(above.text) > 35)


def _sort_by_page(listings: list[Listing]) -> None:
    """Some contents list whole groups out of order. An entry with no page stays before the one that it heads."""
    pages, page, lowest = {}, 0, None
    for listing in reversed(listings):
        page = pages[listing] = listing.page if listing.page is not None else page
        lowest = page if lowest is None else min(page, lowest)
        if listing.entry.readings and listing.entry.readings[0].scheme == "part":
            pages[listing], lowest = lowest, None
    falls = sum(pages[above] > pages[below] + 10 for above, below in pairwise(listings))
    if falls and not any(listing.page == 1 for listing in listings[len(listings) // 2 :]):
        listings.sort(key=pages.__getitem__)


def _page_offset(listings: list[Listing], body: Body, span: Span) -> int | None:
    """What must be added to a printed page number to give the page of the file, if enough entries agree."""
    votes: Counter[int] = Counter()
    for listing in listings:
        if listing.page:
            namesakes = body.namesakes(listing.entry, span.end)
            votes.update({line.block.page - listing.page for line in namesakes if line.block.page})
    agreed = (offset for offset, count in votes.most_common(1) if count >= max(3, len(listings) / 4))
    return next(agreed, None)


def _weight(listing: Listing, line: Line, offset: int | None) -> float:
    on_its_page = bool(listing.page and line.block.page and line.block.page - listing.page == offset)
    numbers = listing.entry.readings[:1], line.readings[:1]
    agreement = 1 if numbers[0] == numbers[1] else -0.9 * all(numbers)
    display = min(line.look.size, 40) / 50 + 0.1 * line.marked / (line.block.level or 1)
    return 1 + 2 * on_its_page + line.prominent + line.alone / 4 + agreement + display


def _match_exactly(listings: list[Listing], body: Body, span: Span, offset: int | None) -> None:
    """The heaviest chain of pairs that is in order both in the contents and in the body."""
    ends: list[int] = []
    chains: list[tuple[float, _Link]] = []
    for listing in listings:
        for line in reversed(body.namesakes(listing.entry, _earliest(listing, body, span, offset))):
            place = bisect_left(ends, line.span.start)
            weight, before = chains[place - 1] if place else (0.0, None)
            weight += _weight(listing, line, offset)
            stop = bisect_right(chains, weight, lo=place, key=lambda chain: chain[0])
            if stop > place or place == len(ends) or ends[place] > line.span.start:
                ends[place:stop], chains[place:stop] = [line.span.start], [(weight, _Link(listing, line, before))]
    link = chains[-1][1] if chains else None
    while link:
        link.listing.line, link = link.line, link.before


@dataclass(slots=True)
class _Link:
    listing: Listing
    line: Line
    before: "_Link | None"


def _earliest(listing: Listing, body: Body, span: Span, offset: int | None) -> int:
    """Front matter may come before the contents; a common title is sought from near its page."""
    if listing.page == 0 or listing.entry.key in names.MATTER:
        return 0
    if listing.page and offset is not None and len(body.by_key.get(_key(listing.entry), ())) > _MOST_NAMESAKES:
        return body.document.page_spans.get(listing.page + offset - 1, Span(span.end, 0)).start
    return span.end


def _match_loosely(listings: list[Listing], body: Body, span: Span, offset: int | None) -> None:
    """Seek each remaining entry between its neighbours. If it is lost from the text, mark the start of its page."""
    document = body.document
    limits: list[tuple[int, int | None]] = []
    end, printed = len(document.text), None
    for listing in reversed(listings):
        printed = listing.page if listing.page is not None else printed
        limits.append((end, printed))
        end = listing.line.span.start if listing.line else end
    start = span.end
    for listing, (end, printed) in zip(listings, reversed(limits), strict=True):
        page = document.page_spans.get(printed + offset) if printed and offset is not None else None
        line = listing.line = listing.line or _seek(listing, Span(start, end), page, body)
        if line:
            start = max(start, line.span.end)
            if offset is not None and listing.page and line.block.page and _are_worded_alike(listing.entry, line):
                drift = line.block.page - listing.page - offset
                offset += drift if abs(drift) <= _MOST_DRIFT else 0


def _seek(listing: Listing, within: Span, page: Span | None, body: Body) -> Line | None:
    entry = listing.entry
    if page and (line := _with_more_or_fewer_words(entry, within, page, body)):
        return line
    on_page = Span(max(within.start, page.start), min(within.end, page.end)) if page else None
    if not on_page or on_page.start > on_page.end:
        return _closest(entry, body.between(*within), False)
    found = _closest(entry, body.between(*on_page), True) or _closest(entry, body.between(*within), False)
    if found or not entry.is_clean or not (listing.page or entry.readings):
        return found
    start = _opening(entry, on_page, body.document)
    block = Block(Kind.PARAGRAPH, start, start, body.document.block_at(start).page)
    return make_line(entry.text, block.span, block, body.style)


def _are_worded_alike(entry: Line, line: Line) -> bool:
    """The page may add an owner's name or units to a title, and the contents a date."""
    shorter, longer = sorted((entry.key, line.key), key=len)
    is_part = len(shorter) >= max(_SHORTEST_PART, len(longer) / 3) and shorter in longer
    return shorter == longer or (is_part and line.plausible and wording.reads_as_title(line.title))


def _with_more_or_fewer_words(entry: Line, within: Span, page: Span, body: Body) -> Line | None:
    """The likest near `page`, which may be a little out: a printed page can spill over two pages of the file."""
    number, spans = body.document.block_at(page.start).page or 0, body.document.page_spans
    nearby = (spans.get(number + drift, (0, 0)) for drift in sorted(range(-_MOST_DRIFT, _MOST_DRIFT + 1), key=abs))
    lines = (line for start, end in nearby for line in body.between(max(start, within.start), min(end, within.end)))
    alike = (line for line in lines if entry.key and _are_worded_alike(entry, line))
    return min(alike, key=lambda line: abs(len(line.key) - len(entry.key)), default=None)


def _opening(entry: Line, on_page: Span, document: Document) -> int:
    """Where a paragraph or table opens with the entry's words, or else the page."""
    for found in _LINE.finditer(document.text, *on_page):
        if entry.key and title_key(split_number(found[0][: 2 * len(entry.text)])[1]).startswith(entry.key):
            block = document.block_at(found.start())
            return max(block.start, on_page.start) if block.kind is Kind.TABLE else found.start()
    return on_page.start


def _start_alike(entry: Line, line: Line) -> bool:
    shared = Prefix.similarity(entry.key, line.key)
    return line.plausible and shared >= max(_SHORTEST_PART, _MOST_OF_TITLE * min(len(entry.key), len(line.key)))


def _is_sentence(line: Line) -> bool:
    return line.text.endswith(".") and not (line.prominent or line.readings)


def _closest(entry: Line, lines: list[Line], on_page: bool) -> Line | None:
    keys = [line.key if line.plausible and not _is_sentence(line) else "" for line in lines]
    found = process.extractOne(entry.key, keys, scorer=fuzz.ratio, score_cutoff=_SOMEWHAT_CLOSE) if entry.key else None
    if found and (found[1] >= _CLOSE or (on_page and lines[found[2]].prominent)):
        return lines[found[2]]
    for line in lines:
        same_number = bool(entry.readings) and entry.readings[:1] == line.readings[:1]
        shorter, longer = sorted((entry.key, line.key), key=len)
        opens = longer.startswith(shorter) and len(shorter) > max(10, len(longer) / 4)
        if opens + same_number + (line.prominent and line.plausible) >= 2 or (on_page and _start_alike(entry, line)):
            return line
    return None
