"""What lies above and below a block: by boxes where there are any, else by reading order."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from structlift.model import Block, Box, Document, Kind, Span
from structlift.text.furniture import LINE, furniture_spans

OBJECTS = (Kind.TABLE, Kind.FIGURE)

_NEARBY_BLOCKS = 30


class Line(NamedTuple):
    """A line of block number `at`. A table or figure is one line, with no text."""

    at: int
    span: Span
    text: str


class Layout:
    def __init__(self, document: Document) -> None:
        self.document, self.blocks = document, document.blocks
        self.objects = [at for at, block in enumerate(self.blocks) if block.kind in OBJECTS]
        self._starts = [block.start for block in self.blocks]
        self._lines: dict[int, list[Line]] = {}

    def number_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def lines(self, at: int) -> list[Line]:
        if at not in self._lines:
            block = self.blocks[at]
            found = () if block.kind in OBJECTS else LINE.finditer(self.document.text, block.start, block.end)
            lines = [Line(at, Span(*line.span()), line[0]) for line in found]
            self._lines[at] = lines or [Line(at, block.span, "")]
        return self._lines[at]

    def lines_beside(self, at: int, step: int) -> Iterator[Line]:
        """Outwards from block `at`: downwards if `step` is 1, upwards if -1. Page furniture is left out."""
        for other in self._blocks_beside(at, step):
            yield from (line for line in self.lines(other)[::step] if line.span not in self.furniture)

    def gap(self, one: int, other: int) -> float | None:
        """The distance between two blocks' boxes, if they are on one page."""
        a, b = self.blocks[one], self.blocks[other]
        if not a.bbox or not b.bbox or a.page != b.page:
            return None
        across = max(a.bbox[0] - b.bbox[2], b.bbox[0] - a.bbox[2], 0)
        return across + max(a.bbox[1] - b.bbox[3], b.bbox[1] - a.bbox[3], 0)

    def is_next_line(self, upper: int, lower: int) -> bool:
        """Whether two blocks are consecutive lines of one paragraph, from a source that gives a block per line."""
        a, b = self.blocks[upper], self.blocks[lower]
        if not a.bbox or not b.bbox or a.page != b.page or b.kind in OBJECTS or not share_columns(a.bbox, b.bbox):
            return False
        heights = a.bbox[3] - a.bbox[1], b.bbox[3] - b.bbox[1]
        return max(heights) < 25 and -min(heights) / 2 < b.bbox[1] - a.bbox[3] < 0.6 * max(heights)

    @cached_property
    def body_size(self) -> float:
        """The type size of most of the text, or 0 if unknown."""
        sizes: Counter[float] = Counter()
        for block in self.blocks:
            if block.kind is Kind.PARAGRAPH and block.style and block.style.size:
                sizes[block.style.size] += block.end - block.start
        return max(sizes, key=sizes.__getitem__, default=0.0)

    @cached_property
    def footnotes(self) -> dict[int | None, list[int]]:
        by_page: dict[int | None, list[int]] = {}
        for at, block in enumerate(self.blocks):
            if block.kind is Kind.FOOTNOTE:
                by_page.setdefault(block.page, []).append(at)
        return by_page

    @cached_property
    def furniture(self) -> frozenset[Span]:
        return furniture_spans(self.document)

    def _blocks_beside(self, at: int, step: int) -> Iterator[int]:
        block, blocks = self.blocks[at], self.blocks
        onwards = range(at + 1, len(blocks)) if step > 0 else range(at - 1, -1, -1)
        nearby = range(max(at - _NEARBY_BLOCKS, 0), min(at + _NEARBY_BLOCKS + 1, len(blocks)))
        on_page = [other for other in nearby if blocks[other].page == block.page] if block.bbox else []
        if not on_page:
            yield from islice(onwards, _NEARBY_BLOCKS)
            return
        depths = {other: _depth(block, blocks[other], step) for other in on_page if other != at}
        # A block with no box of its own, such as a caption that a parser nested in its table, goes by order.
        yield from takewhile(lambda other: other in depths and not blocks[other].bbox, onwards)
        yield from (
            other for _, other in sorted((depth, other) for other, depth in depths.items() if depth is not None)
        )
        yield from (other for other in islice(onwards, _NEARBY_BLOCKS) if other not in depths)


def share_columns(a: Box, b: Box) -> bool:
    return min(a[2], b[2]) - max(a[0], b[0]) > 0.3 * min(a[2] - a[0], b[2] - b[0])


def _depth(block: Block, other: Block, step: int) -> tuple[int, float] | None:
    """How far `other` lies straight below or above `block`; blocks on one row go from left to right."""
    if not block.bbox or not other.bbox:
        return None
    # A short caption or unit may sit in the margin beside a centred object.
    slack = (
        0
        if other.kind in OBJECTS or other.bbox[2] - other.bbox[0] > 300 or block.bbox[2] - block.bbox[0] < 500
        else 150
    )
    left, top, right, bottom = block.bbox
    middle = (other.bbox[1] + other.bbox[3]) / 2
    is_beyond = middle > bottom - 0.1 * (bottom - top) if step > 0 else middle < top + 0.1 * (bottom - top)
    if not is_beyond or not share_columns((left - slack, top, right + slack, bottom), other.bbox):
        return None
    return round((other.bbox[1] - bottom if step > 0 else top - other.bbox[3]) / 4), step * other.bbox[0]
