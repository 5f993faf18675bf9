"""Laying continuations over a text."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import islice

from structlift.model import Block, Continuation, Document, Kind, Span
from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.recovery.anchoring.locator import exact_hits
from structlift.recovery.anchoring.matching import REACH, best_match
from structlift.recovery.anchoring.result import Unanchored
from structlift.text.folding import fold

_MOST_HITS = 50


def anchor_continuations(
    continuations: Sequence[Continuation], document: Document, shift: int | None
) -> tuple[tuple[tuple[Span, Span], ...], list[Unanchored]]:
    """A continuation that this text has already mended is found, and needs no join."""
    finder = _PartFinder(document, shift)
    joins: dict[Span, Span] = {}
    missing = []
    for continuation in continuations:
        pair = next((pair for pair in finder.pairs(continuation) if pair[0].span not in joins), None)
        if pair is None:
            missing.append(Unanchored("continuation", continuation.starts or continuation.ends, continuation.page))
        elif pair[0] != pair[1]:
            joins[pair[0].span] = pair[1].span
    return tuple(joins.items()), missing


class _PartFinder:
    def __init__(self, document: Document, shift: int | None) -> None:
        self._document, self._index, self._shift = document, TextIndex.of(document), shift
        # A parser that merges a table's parts leaves an empty table where each later part was.
        self._stubs = [block for block in document.blocks if block.kind is Kind.TABLE and block.start == block.end]

    def pairs(self, continuation: Continuation) -> list[tuple[Block, Block]]:
        """Blocks that end and start with the quotations, best first."""
        index, shift = self._index, self._shift
        page, next_page = (
            None if shift is None or at is None else at + shift for at in (continuation.page, continuation.next_page)
        )
        window = index.whole if page is None else index.pages(page, max(page, next_page or page))
        opening = self._document.page_spans.get(page or 0, Span(0, 0)).start
        rated = []
        for first, last in self._quoting(continuation.ends, window, opening - 1):
            ahead = Stretch(last.end, index.around(last, 3 * REACH).end)
            for second, head in self._quoting(continuation.starts, ahead, first.start):
                is_off_page = page is not None and (first.page, second.page) != (page, next_page or second.page)
                if is_off_page and not (continuation.ends and continuation.starts):
                    continue
                looseness = abs(index.position(first.end) - last.end) + abs(head.start - index.position(second.start))
                is_part = index.position(second.end) > head.end
                order = (0 if first == second else looseness, is_off_page, is_part, second.start - first.start)
                rated.append((order, first, second))
        return [(first, second) for _, first, second in sorted(rated, key=lambda pair: pair[0])]

    def _quoting(self, quotation: str, window: Stretch, after: int) -> list[tuple[Block, Stretch]]:
        index, key = self._index, fold(quotation)
        if not key:
            at = bisect_right(self._stubs, after, key=lambda block: block.start)
            return [(block, index.stretch(block.span)) for block in self._stubs[at : at + _MOST_HITS]]
        hits = list(islice(exact_hits(index, key, window), _MOST_HITS))
        if not hits and (match := best_match(index, key, window, 0.7)):
            hits = [match.extent]
        return [(self._document.block_at(index.offset((hit.start + hit.end) // 2)), hit) for hit in hits]
