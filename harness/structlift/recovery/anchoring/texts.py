"""Finding a caption, note or source near its table or figure."""

from collections.abc import Collection
from itertools import islice

from structlift.model import Document, Kind, Span
from structlift.recovery.anchoring.folding import fold, weight
from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.recovery.anchoring.locator import exact_hits
from structlift.recovery.anchoring.matching import REACH, best_match

_MOST_HITS = 400
_TELLING = 20
_LEAST_FOUND = 0.7
_LEAST_FOUND_FAR_AWAY = 0.85


def printed_spans(document: Document, text: str, window: Stretch, most: int = _MOST_HITS) -> list[Span]:
    """Exact occurrences that stand most apart: lines of their own, or else the starts of lines, or else any."""
    index, key = TextIndex.of(document), fold(text)
    by_edges: dict[int, list[Span]] = {}
    for hit in islice(exact_hits(index, key, window), most):
        edges = 2 * index.is_line_edge(hit.start) + index.is_line_edge(hit.end)
        if edges >= 2 or weight(key) >= _TELLING:
            by_edges.setdefault(edges, []).append(index.line_span(hit, text))
    return by_edges[max(by_edges)] if by_edges else []


def misread_span(document: Document, text: str, window: Stretch, least: float = _LEAST_FOUND) -> Span | None:
    index, key = TextIndex.of(document), fold(text)
    match = best_match(index, key, window, least)
    if match is None:
        return None
    start, end = match.extent
    if end - start > 2 * len(key):
        _, _, start, end, _ = max(match.pieces, key=lambda piece: piece.matched)
    # The unmatched ends of the text are the ends of these lines, misread.
    slack = round((1 - match.share) * len(key)) + 3
    first, last = index.line_at(start).start, index.line_at(end - 1).end
    stretch = Stretch(first if start - first <= slack else start, last if last - end <= slack else end)
    return index.line_span(stretch, text) if stretch.start == first or len(key) >= 2 * _TELLING else None


def find_text(document: Document, text: str, beside: Span, follows: bool, used: Collection[Span]) -> Span | None:
    """The occurrence nearest to the object at `beside`, looking first on the side where such a text belongs."""
    index = TextIndex.of(document)

    def remoteness(span: Span) -> tuple[bool, float]:
        is_after = span.start >= beside.end
        distance = span.start - beside.end if is_after else max(beside.start - span.end, 0)
        is_cell = span.start < beside.end and span.end > beside.start
        block = document.block_at(span.start)
        penalty = 0 if is_after == follows or span.start == beside.start else 3 * distance + 200
        return is_cell or block.kind is Kind.TABLE, distance + penalty + (block.span != span) + 3 * (
            document.text_of(span) != text
        )

    near = index.around(index.stretch(beside), REACH + len(text))
    if not fold(text):
        start = max(beside.start - REACH, 0)
        found = (
            document.text.find(text, beside.end, beside.end + REACH),
            document.text.rfind(text, start, beside.start),
        )
        return min((Span(at, at + len(text)) for at in found if at >= 0), key=remoteness, default=None)
    for window, least in ((near, _LEAST_FOUND), (index.whole, _LEAST_FOUND_FAR_AWAY)):
        spans = printed_spans(document, text, window)
        if spans:
            return min(spans, key=lambda span: (span in used, remoteness(span)))
        span = misread_span(document, text, window, least)
        # A near miss close by may be a sibling's text, with the true one printed far away.
        exact = printed_spans(document, text, index.whole, 2) if span and window is near else []
        if span:
            return exact[0] if len(exact) == 1 and document.text_of(exact[0]) == text else span
    return None
