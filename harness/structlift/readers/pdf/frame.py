"""Places on a page: from PDF's coordinates to those in which its text is read, and on to a block's box."""

from typing import Any

from pypdfium2 import PdfiumError

from structlift.model import Box

_LARGEST_PAGE = 1e6


class Frame:
    """The page as it is read: cropped, rotated, in points from the top left corner.

    `extra_turns` are quarter turns clockwise beyond those with which the page is shown. A page that is read from right
    to left is `mirrored`, so that the rules of layout need know only one direction.
    """

    def __init__(self, page: Any, extra_turns: int = 0) -> None:
        self.width, self.height = page.get_size()
        self.quarter_turns = page.get_rotation() // 90
        self.extra_turns, self.mirrored = extra_turns, False
        self._left, self._bottom, self._right, self._top = edges = page.get_bbox()
        if not (self.width > 0 < self.height and all(abs(edge) < _LARGEST_PAGE for edge in edges)):
            raise PdfiumError("a page has an impossible size")

    def box(self, left: Any, bottom: Any, right: Any, top: Any) -> tuple[Any, Any, Any, Any]:
        """Of numbers, or of arrays of them. It is never mirrored."""
        if self.quarter_turns == 0:
            return left - self._left, self._top - top, right - self._left, self._top - bottom
        if self.quarter_turns == 1:
            return bottom - self._bottom, left - self._left, top - self._bottom, right - self._left
        if self.quarter_turns == 2:
            return self._right - right, bottom - self._bottom, self._right - left, top - self._bottom
        return self._top - top, self._right - right, self._top - bottom, self._right - left

    def as_read(self, box: Box) -> Box:
        return (self.width - box[2], box[1], self.width - box[0], box[3]) if self.mirrored else box

    def shown(self, box: Box) -> Box:
        """On the 0-1000 scale of the page as it is shown."""
        left, top, right, bottom = self.as_read(box)
        across, down = 10_000 / self.width, 10_000 / self.height
        left, top, right, bottom = [
            int(tenths + 0.5) / 10 if 0 < tenths < 10_000 else 1000.0 if tenths > 0 else 0.0
            for tenths in (left * across, top * down, right * across, bottom * down)
        ]
        for _ in range(self.extra_turns):
            left, top, right, bottom = top, round(1000 - right, 1), bottom, round(1000 - left, 1)
        return left, top, right, bottom


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def holds(outer: Box, inner: Box) -> bool:
    return outer[0] < (inner[0] + inner[2]) / 2 < outer[2] and outer[1] < (inner[1] + inner[3]) / 2 < outer[3]
