"""Places: in a text, and on a page."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    """Characters `start` to `end` (exclusive) of a document's text."""

    start: int
    end: int

    def moved(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)


# Left, top, right, bottom, from the page's top left corner, on a 0-1000 scale per axis.
Box = tuple[float, float, float, float]


def on_page(box: Box) -> Box | None:
    """`box` cut to the page. One that lies more than a page away, or holds no number, says nothing."""
    left, top, right, bottom = box
    if 0 <= left <= right <= 1000 and 0 <= top <= bottom <= 1000:
        return box
    if not all(-1000 <= edge <= 2000 for edge in box):
        return None
    left, top, right, bottom = (min(max(edge, 0), 1000) for edge in box)
    return min(left, right), min(top, bottom), max(left, right), max(top, bottom)


def around(boxes: Iterable[Box]) -> Box:
    left, top, right, bottom = zip(*boxes, strict=True)
    return min(left), min(top), max(right), max(bottom)


def iou(a: Box, b: Box) -> float:
    shared = max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)
    union = (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared
    return shared / union if union > 0 else 0.0
