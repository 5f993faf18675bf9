"""Finding a caption, note or source near its table or figure."""

from collections.abc import Collection
from itertools import islice

from structlift.model import Document, Kind, Span
from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.recovery.anchoring.locator import exact_hits
from structlift.recovery.anchoring.matching import REACH, best_match
from structlift.text.folding import fold
from structlift.text.scripts import weight

_MOST_HITS = 400
_TELLING = 20
# What these cost an occurrence, in characters of distance.
_WRONG_SIDE = 200
_LOOSE_EDGE = 90
_LEAST_FOUND = 0.7
_LEAST_FOUND_FAR_AWAY = 0.85


def printed_spans(document: Document, text: str, window: Stretch, most: int = _MOST_HITS) -> list[Span]:
    """The exact occurrences that stand most apart from other text."""
    found = _loose_edges(document, text, window, most)
    fewest = min(found.values(), default=0)
    return [span for span, edges in found.items() if edges == fewest]


def _loose_edges(document: Document, text: str, window: Stretch, most: int = _MOST_HITS) -> dict[Span, int]:
    """Each exact occurrence, with 2 if it starts in mid-line and 1 more if it ends there."""
    index, key = TextIndex.of(document), fold(text)
    found = {}
    for hit in islice(exact_hits(index, key, window), most):
        edges = 2 * (not index.is_line_edge(hit.start)) + (not index.is_line_edge(hit.end))
        span = index.line_span(hit, text)
        if edges < 2 or weight(key) >= _TELLING or (edges == 2 and document.text_of(span) == text):
            found[span] = edges
    return found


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

    def remoteness(span: Span, loose_edges: int = 0) -> tuple[bool, bool, int]:
        is_after = span.start >= beside.end
        distance = span.start - beside.end if is_after else max(beside.start - span.end, 0)
        if is_after != follows and span.start != beside.start:
            distance = 4 * distance + _WRONG_SIDE
        block = document.block_at(span.start)
        is_cell = block.kind is Kind.TABLE or (span.start < beside.end and span.end > beside.start)
        unlikeness = (block.span != span) + 3 * (document.text_of(span) != text) + _LOOSE_EDGE * loose_edges
        is_used = any(span.start < other.end and other.start < span.end for other in used)
        return is_used, is_cell, distance + unlikeness

    if not fold(text):
        after = document.text.find(text, beside.end, beside.end + REACH)
        before = document.text.rfind(text, max(beside.start - REACH, 0), beside.start)
        return min((Span(at, at + len(text)) for at in (after, before) if at >= 0), key=remoteness, default=None)
    near = index.around(index.stretch(beside), REACH + len(text))
    if found := _loose_edges(document, text, near):
        return min(found, key=lambda span: remoteness(span, found[span]))
    misread, far = misread_span(document, text, near), printed_spans(document, text, index.whole)
    # A near miss close by may be a sibling's text, if the very words are printed once, far away.
    if misread and [document.text_of(span) for span in far] != [text]:
        return misread
    return min(far, key=remoteness, default=None) or misread_span(document, text, index.whole, _LEAST_FOUND_FAR_AWAY)
