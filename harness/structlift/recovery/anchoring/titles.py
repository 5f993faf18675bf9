"""The places where one heading may be, each scored by wording, what follows it, page and box."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from rapidfuzz import fuzz

from structlift.model import Block, Document, Heading, Kind, Overlay, Section, Span, iou
from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.recovery.anchoring.lines import Lines, Listings, Title
from structlift.recovery.anchoring.locator import exact_hits
from structlift.recovery.anchoring.matching import best_match
from structlift.recovery.anchoring.order import MOST_PLACES, Place, near_rank, ranks
from structlift.recovery.anchoring.printing import Printed, exact_printings, inexact_printings, numbers_agree
from structlift.recovery.outline import contents_spans
from structlift.text.folding import fold, margins
from structlift.text.furniture import RECURS_AFTER
from structlift.text.scripts import weight

# A whole line, with every cue that the heading gives in agreement, reaches this.
CERTAIN = 2.9

_FOLLOWING = 12
_KIND_SCORES = {Kind.HEADING: 0.2, Kind.TABLE: -0.4, Kind.CODE: -0.4, Kind.FIGURE: -0.3, Kind.LIST_ITEM: -0.05}


class _Sought(NamedTuple):
    number: int
    heading: Heading
    title: Title
    starts: str
    page: int | None


class TitleFinder:
    def __init__(self, outline: Sequence[Heading], document: Document, shift: int | None) -> None:
        self._document = document
        self._index = TextIndex.of(document)
        self._lines = Lines.of(document)
        self._sought = [
            _Sought(
                number,
                heading,
                Title.of(heading.title),
                fold(heading.starts),
                None if shift is None or heading.page is None else heading.page + shift,
            )
            for number, heading in enumerate(outline)
        ]
        self._readings = {title: self._lines.reading(title) for title in {sought.title for sought in self._sought}}
        titles = [sought.title for sought in self._sought]
        readings = [
            [] if rank else self._readings[title] for title, (rank, _) in zip(titles, ranks(titles), strict=True)
        ]
        self._listings = Listings(self._lines, readings, [heading.level for heading in outline])
        self._by_following: dict[Title, dict[str, list[Stretch]]] = {}
        self._ranks = ranks([(sought.title, sought.starts[:_FOLLOWING], sought.page) for sought in self._sought])
        self._repeats = Counter(sought.title.bare for sought in self._sought)

    def page(self, number: int) -> int | None:
        """The heading's page as the text counts it."""
        return self._sought[number].page

    def page_window(self, number: int) -> Stretch | None:
        page = self._sought[number].page
        return None if page is None else self._index.pages(page - 1, page + 1)

    def whole_lines(self, number: int) -> list[Place]:
        """The quick look: lines that are the title."""
        sought = self._sought[number]
        if not sought.title.key:
            blocks = self._wordless.get((sought.heading.title, sought.heading.starts), [])
            blocks = [block for block in blocks if sought.page in (None, block.page)]
            return [Place(block.span, 4, taken=True) for block in near_rank(blocks, *self._ranks[number])]
        lines = self._readings[sought.title]
        if len(lines) > MOST_PLACES and sought.page is not None:
            window = self._index.pages(sought.page, sought.page)
            lines = lines[bisect_left(lines, (window.start,)) : bisect_left(lines, (window.end,))]
        if len(lines) > MOST_PLACES:
            lines = self._followed(sought) or lines
        whole = (self._with_number(sought.title, line) for line in near_rank(lines, *self._ranks[number]))
        return self._places(sought, ((line, 1.0) for line in whole))

    def search(self, number: int, window: Stretch) -> list[Place]:
        """The thorough look: titles that are wrapped, run in, misread or lost."""
        sought = self._sought[number]
        places = self._places(sought, exact_printings(self._document, sought.title, window))
        if sought.title.key and not any(place.score >= CERTAIN for place in places):
            # A bookmark, which has a page and no `starts`, is worded more freely than a parser's heading.
            least = 0.8 if sought.page is None or sought.starts else 0.75
            places += self._places(sought, inexact_printings(self._document, self._lines, sought.title, window, least))
        if sought.starts:
            places += self._before_starts(sought, window)
        return sorted(places, key=lambda place: -place.score)[:MOST_PLACES]

    def _with_number(self, title: Title, line: Stretch) -> Stretch:
        """A number may stand on the line above its title."""
        start = line.end - len(title.key)
        is_above = start < line.start and self._index.folded.endswith(title.key, 0, line.end)
        return Stretch(start, line.end) if is_above and self._index.is_line_edge(start) else line

    def _followed(self, sought: _Sought) -> list[Stretch]:
        if sought.title not in self._by_following:
            groups = self._by_following[sought.title] = {}
            for line in self._readings[sought.title]:
                groups.setdefault(self._index.folded[line.end : line.end + _FOLLOWING], []).append(line)
        return self._by_following[sought.title].get(sought.starts[:_FOLLOWING], [])

    def _before_starts(self, sought: _Sought, window: Stretch) -> list[Place]:
        index, key = self._index, sought.starts
        found = [(hit.start, 1.0) for hit in islice(exact_hits(index, key, window), MOST_PLACES)]
        if not found and (match := best_match(index, key, window, 0.6)):
            head = match.pieces[0]
            line = index.line_at(head.start)
            found = [(line.start if head.start - line.start <= head.first + 3 else head.start, match.share)]
        places = []
        for position, share in found:
            offset = index.line_span(Stretch(position, position + 1), sought.heading.starts).start
            block = self._document.block_at(offset)
            offset = block.start if block.kind is Kind.TABLE else offset
            away = 0 if sought.page is None or block.page is None else block.page - sought.page
            if share == 1 and sought.title.key and (described := self._described_at(sought.heading, offset)):
                places.append(Place(described, 2.3))
            elif away in (0, 1):
                score = 0.3 + 0.6 * share + 0.2 * index.is_line_edge(position) - 0.1 * away
                places.append(Place(Span(offset, offset), score))
        return places

    def _described_at(self, heading: Heading, offset: int) -> Span | None:
        """An empty span near `offset` that has the heading's very page, box and following characters."""
        document = self._document
        spans = [Span(at, at) for at in (offset, offset - 1, offset - 2) if at >= 0]
        sections = tuple(Section(heading.level, heading.title, span, heading.ignorable) for span in spans)
        described = document.describe(Overlay(sections)).outline or ()
        return spans[described.index(heading)] if heading in described else None

    def _places(self, sought: _Sought, printings: Iterable[Printed]) -> list[Place]:
        return [place for printed in printings if (place := self._place(sought, *printed))]

    def _place(self, sought: _Sought, stretch: Stretch, wording: float) -> Place | None:
        index, heading = self._index, sought.heading
        following = index.folded[stretch.end : stretch.end + len(sought.starts)]
        likeness = fuzz.ratio(sought.starts, following, score_cutoff=80) / 100 if sought.starts else 0.0
        is_followed = likeness > 0 and (weight(sought.starts) >= 8 or likeness == 1)
        block = self._document.block_at(index.offset(stretch.start))
        away = 0 if sought.page is None or block.page is None else abs(block.page - sought.page)
        printed = index.folded[stretch.start : stretch.end]
        if wording == 1 and printed != sought.title.key:
            wording = 0.95 if numbers_agree(sought.title.number, printed[: -len(sought.title.bare)]) else 0.0
        if not is_followed and not self._is_plausible(sought, stretch, block, wording, away):
            return None
        score = (wording or -0.2) + (likeness if sought.starts else 1) + (1.0, 0.2, 0.0)[min(away, 2)]
        score += _KIND_SCORES.get(block.kind, 0.0)
        if heading.bbox and block.bbox and not away:
            score += iou(heading.bbox, block.bbox) / 2
        if stretch.start == self._lines.page_edges.get(printed, {}).get(block.page or 0):
            score -= 0.06
        if not (is_followed and likeness == 1) and self._listings.holds(stretch, sought.number):
            score -= 0.3
        span = self._span(heading, stretch)
        score += 0.03 * (self._document.text_of(span).split() == heading.title.split())
        return Place(span, max(score, 0.1))

    def _is_plausible(self, sought: _Sought, stretch: Stretch, block: Block, wording: float, away: int) -> bool:
        is_on_its_page = sought.page is not None and not away
        if not wording or (away and wording < 0.7) or (away > 1 and len(self._readings[sought.title]) != 1):
            return False
        if block.kind in (Kind.TABLE, Kind.CODE) and not (is_on_its_page and wording > 0.9):
            return False
        if block.kind is not Kind.HEADING and self._is_running_header(sought, stretch, block.page or 0):
            return False
        # In a run of titles that end in rising numbers, the numbers are not pages.
        if is_on_its_page or (wording == 1 and sought.title.key[-1].isdigit()):
            return True
        is_entry = self._lines.has_leader(stretch.start) or self._lines.has_leader(stretch.end)
        return not is_entry and not self._is_in_contents(self._index.offset(stretch.start))

    def _is_running_header(self, sought: _Sought, stretch: Stretch, page: int) -> bool:
        """The line repeats an earlier page's edge, and more often than the outline repeats the title."""
        pages = self._lines.page_edges.get(self._index.folded[stretch.start : stretch.end], {})
        is_repeat = pages.get(page) == stretch.start and any(page - back in pages for back in RECURS_AFTER)
        return is_repeat and len(pages) > self._repeats[sought.title.bare] + 2

    def _is_in_contents(self, offset: int) -> bool:
        at = bisect_left(self._contents, (offset + 1,))
        return at > 0 and offset < self._contents[at - 1].end

    def _span(self, heading: Heading, stretch: Stretch) -> Span:
        """The title takes the punctuation beside it, except what the heading itself shows to lie outside."""
        start, end = self._index.line_span(stretch, heading.title)
        quoted = self._index.quoted_span(stretch, heading.title)
        if heading.starts and (start, end) != quoted:
            text = self._document.text
            if text[quoted.start : quoted.end].split() == heading.title.split():
                start = quoted.start
            left_over = "".join(text[quoted.end : self._index.offset(stretch.end)].split())
            if left_over == margins(heading.starts)[0]:
                end = quoted.end
        return Span(start, end)

    @cached_property
    def _contents(self) -> list[Span]:
        return sorted(contents_spans(self._document))

    @cached_property
    def _wordless(self) -> dict[tuple[str, str], list[Block]]:
        """The text's own headings that have no letters, by title and following words."""
        document = self._document
        blocks = [
            block for block in document.blocks if block.kind is Kind.HEADING and not fold(document.text_of(block))
        ]
        sections = tuple(Section(1, " ".join(document.text_of(block).split()), block.span) for block in blocks)
        found: dict[tuple[str, str], list[Block]] = {}
        for block, heading in zip(blocks, document.describe(Overlay(sections)).outline or (), strict=True):
            found.setdefault((heading.title, heading.starts), []).append(block)
        return found
